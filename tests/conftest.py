import gc
import os
import shutil

import pytest
from hypothesis import HealthCheck, settings

from laptime.core import masking
from laptime.core.home import Home
from laptime.core.lock import locked
from laptime.demo.real_samples import ingest_samples

pytest.register_assert_rewrite("tests.support", "tests.marts.stories")

from tests.support import ROOT, WORKER_PYTHON, laptime  # noqa: E402

gc.set_threshold(100_000)

pytest_plugins = ["pytester"]

_LONG_FILES = (
    "test_ui",
    "test_dev_server",
    "test_same_marts",
    "test_github",
    "test_cluster",
    "test_kills",
    "test_damage",
    "test_gitlab",
    "test_slurm",
    "test_scheduling",
    "test_torch_runner",
    "test_definitions",
    "test_publishing",
)

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def pytest_make_parametrize_id(val, argname):
    """Keeps bytes out of test ids: gzip and zip hold the time, and xdist's workers must agree."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    """One worker builds the demo while the others run what needs none. Long files follow."""
    files_needing_demo = {item.path for item in items if "demo" in item.fixturenames}

    def order(item):
        name = item.path.stem
        is_first = name == _LONG_FILES[0]
        rank = _LONG_FILES.index(name) if name in _LONG_FILES else len(_LONG_FILES)
        return (not is_first, item.path in files_needing_demo, rank)

    items.sort(key=order)


@pytest.fixture(scope="session", autouse=True)
def no_real_home():
    os.environ.pop("LAPTIME_HOME", None)
    os.environ.pop("DAGSTER_HOME", None)


@pytest.fixture(scope="session", autouse=True)
def no_ci_system():
    """The pull request whose CI runs these tests must not label their files."""
    for name in ("GITHUB_ACTIONS", "GITLAB_CI", "BUILDKITE", "CIRCLECI", "JENKINS_URL"):
        os.environ.pop(name, None)
    for name in ("GITHUB_EVENT_NAME", "GITHUB_EVENT_PATH", "GITHUB_HEAD_REF"):
        os.environ.pop(name, None)


@pytest.fixture(autouse=True)
def no_other_homes_secrets():
    masking.use_patterns(())


@pytest.fixture(scope="session")
def shared_folder(tmp_path_factory):
    base = tmp_path_factory.getbasetemp()
    return base.parent if os.environ.get("PYTEST_XDIST_WORKER") else base


@pytest.fixture(scope="session")
def demo(shared_folder):
    """The demo's real samples, built once for all workers. Tests that write take a `demo_copy`."""
    output = shared_folder / "demo.txt"
    with locked(shared_folder / "demo.lock", "the demo"):
        home = Home.create(shared_folder / "demo")
        if not output.exists():
            ingest_samples(home)
            output.write_text(laptime(home, "run", fresh=True).stdout)
    return home


@pytest.fixture(scope="session")
def full_demo(shared_folder):
    """What `laptime demo` makes: the real samples and the made-up project."""
    output = shared_folder / "full-demo.txt"
    with locked(shared_folder / "full-demo.lock", "the full demo"):
        home = Home.create(shared_folder / "full-demo")
        if not output.exists():
            output.write_text(laptime(home, "demo", fresh=True).stdout)
    return home


@pytest.fixture(scope="session")
def demo_output(full_demo):
    return (full_demo.root.parent / "full-demo.txt").read_text()


@pytest.fixture
def demo_copy(demo, tmp_path):
    return Home(shutil.copytree(demo.root, tmp_path / "demo", symlinks=True))


@pytest.fixture(scope="session")
def new_home(demo, tmp_path_factory):
    """Makes empty homes in which the dbt project is already parsed."""

    def make():
        home = Home.create(tmp_path_factory.mktemp("home") / "it's [1] *=é %2F")
        unneeded = shutil.ignore_patterns("run", "compiled", "*manifest.json", "graph*")
        shutil.copytree(demo.build / "dbt", home.build / "dbt", symlinks=True, ignore=unneeded)
        shutil.copy(next(demo.build.glob("charts-*.js")), home.build)
        return home

    return make


@pytest.fixture
def home(tmp_path):
    return Home.create(tmp_path / "home")


@pytest.fixture(scope="session")
def torch_python():
    if not WORKER_PYTHON.exists():
        pytest.skip("`make test` creates the worker's environment")
    return WORKER_PYTHON


@pytest.fixture(scope="session")
def engines_python():
    if not (python := ROOT / ".venv-engines/bin/python").exists():
        pytest.skip("`make .venv-engines/.installed` installs ClickHouse and an old DuckDB")
    return python


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        pytest.skip("Chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])
