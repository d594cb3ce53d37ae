import pytest


@pytest.fixture(autouse=True)
def outside_any_checkout(tmp_path, monkeypatch):
    """A gate looks at the checkout in which it is started."""
    monkeypatch.chdir(tmp_path)
