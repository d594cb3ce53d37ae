"""What the wheels hold. `.ci/installs` goes further, and installs them with their dependencies."""

import ast
import os
import subprocess
import sys
import zipfile
from importlib.metadata import Distribution, packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.formats.examples import ALL
from tests.support import ROOT, as_bytes, ingest, rows

PLUGIN, CLIENT = ROOT / "plugins/pytest-laptime", ROOT / "plugins/laptime-client"
CLIENT_PYTHON = ROOT / ".venv-client/bin/python"


def unpacked_wheel(project, folder):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=project, check=True, capture_output=True)
    zipfile.ZipFile(next(folder.glob("*.whl"))).extractall(folder / "site")
    return folder / "site"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return unpacked_wheel(ROOT, tmp_path_factory.mktemp("wheel"))


@pytest.fixture(scope="module")
def plugin_site(tmp_path_factory):
    return unpacked_wheel(PLUGIN, tmp_path_factory.mktemp("plugin-wheel"))


def files(folder, without=()):
    paths = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {p for p in paths if "__pycache__" not in p.parts and p.parts[0] not in without}


def packages(site):
    return {path.name for path in site.iterdir() if path.suffix != ".dist-info"}


def distribution(site):
    return Distribution.at(next(site.glob("*.dist-info")))


def imported_packages(folder):
    for path in folder.rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.split(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.split(".")[0]


def undeclared_imports(site):
    """Packages that the code imports, and that an install without extras does not ask for."""
    requirements = map(Requirement, distribution(site).requires)
    declared = {canonicalize_name(each.name) for each in requirements if not each.marker}
    providers = packages_distributions()
    return {
        name
        for name in set(imported_packages(site)) - sys.stdlib_module_names - packages(site)
        if declared.isdisjoint(map(canonicalize_name, providers.get(name, ())))
    }


def test_the_wheel_has_every_file_of_the_source(site):
    """A file that git ignores works in a checkout, and is missing from every install."""
    assert packages(site) == {"laptime", "laptime_assets"}
    assert files(site / "laptime", without=["dbt_project"]) == files(ROOT / "pipeline/laptime")
    assert files(site / "laptime_assets") == files(ROOT / "assets/laptime_assets")
    dbt_source = files(ROOT / "dbt_project", without=["target", "logs", ".user.yml"])
    assert files(site / "laptime/dbt_project") == dbt_source


def test_the_wheel_declares_what_it_imports(site):
    # Only the sweep's worker imports torch, in an environment of its own.
    # pydantic brings its core, and pins it to one version. Dask is the extra `cluster`.
    assert undeclared_imports(site) == {"torch", "pydantic_core", "dask", "distributed"}


def test_the_plugins_wheel_is_whole_and_needs_only_pytest(plugin_site):
    assert packages(plugin_site) == {"pytest_laptime"}
    assert files(plugin_site / "pytest_laptime") == files(PLUGIN / "pytest_laptime")
    assert [Requirement(text).name for text in distribution(plugin_site).requires] == ["pytest"]
    assert undeclared_imports(plugin_site) == set()
    [entry] = distribution(plugin_site).entry_points
    assert (entry.group, entry.value) == ("pytest11", "pytest_laptime.plugin")


def test_the_clients_wheel_has_the_same_source_and_none_of_the_warehouses_libraries(site, tmp_path):
    client = unpacked_wheel(CLIENT, tmp_path)
    assert packages(client) == {"laptime"}
    for path in (ROOT / "pipeline").rglob("*.py"):
        if "samples" not in path.parts:
            assert (client / path.relative_to(ROOT / "pipeline")).read_bytes() == path.read_bytes()
    own, full = distribution(client), distribution(site)
    assert own.version == full.version and set(own.requires) < set(full.requires)
    assert not [x for x in own.requires if x.startswith(("dagster", "dbt", "duckdb", "scipy"))]


@pytest.mark.skipif(not CLIENT_PYTHON.exists(), reason="`make test-slow` installs the client")
def test_the_client_reads_every_format_and_names_what_it_lacks(tmp_path):
    def run(*arguments):
        command = [CLIENT_PYTHON, *arguments]
        done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
        assert "Traceback" not in done.stderr, done.stderr
        return done

    for number, (_, text) in enumerate(ALL):
        (tmp_path / str(number)).write_bytes(as_bytes(text))
    script = f"""
from pathlib import Path
from laptime.core.labels import Labels
from laptime.intake.preview import read_each
for number in range({len(ALL)}):
    [(_, reading)] = read_each([Path(str(number))], Labels())
    print(reading.format)
"""
    assert run("-c", script).stdout.split() == [name for name, _ in ALL]
    for arguments in (["run", "--verbose"], ["compare", "0"]):
        done = run("-m", "laptime", *arguments)
        assert done.returncode == 1 and "needs the full install" in done.stderr


def test_a_wheel_works_outside_the_checkout(site, demo_copy, tmp_path):
    # Had the wheel's models differed from these, the run would load every file again.
    home = demo_copy
    ingest(home, "op,op_file\nabs,abs", project="mine")
    script = "from laptime.core.installation import BUNDLED; print(BUNDLED)\n"
    script += "import laptime.__main__"
    done = subprocess.run(
        [sys.executable, "-c", script, "run", "--home", home.root],
        env={**os.environ, "PYTHONPATH": str(site)},
        cwd=tmp_path,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    assert done.stdout.startswith(str(site))
    assert "Loaded 1 file" in done.stdout
    assert not list(site.rglob("target"))
    assert rows(home, "select op from operators where project = 'mine'") == [("abs",)]
