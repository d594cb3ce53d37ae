import pytest

from tests.experiments.repository import Repository


@pytest.fixture
def repository(tmp_path):
    return lambda *states: Repository(tmp_path / "it's a $repo", *states)
