import pytest

from tests.faults.scene import Scene


@pytest.fixture(scope="session")
def scene(new_home, tmp_path_factory):
    return Scene.make(new_home(), new_home(), tmp_path_factory.mktemp("new"))


@pytest.fixture
def pending(scene, tmp_path):
    """The scene's home, with its new files accepted and not yet loaded."""
    home = scene.copy(tmp_path / "home")
    scene.ingest(home)
    return home
