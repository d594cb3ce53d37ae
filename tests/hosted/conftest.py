import shutil

import pytest

from tests.buckets.server import ACCESS_KEY, BUCKET, SECRET_KEY, WEED, seaweedfs
from tests.hosted.machines import Machines
from tests.hosted.monorepo import Monorepo
from tests.hosted.recipe import TOOLS
from tests.support import ROOT

_NAME = BUCKET.removeprefix("s3://")
_READING = [f"Read:{_NAME}/laptime/exports/*", f"List:{_NAME}"]


@pytest.fixture
def tools():
    if not (TOOLS / ".installed").exists():
        pytest.skip("`make .venv-hosted/.installed` installs actionlint, aws, gh and Jest")
    return TOOLS / "bin"


@pytest.fixture
def keys():
    return {
        "WRITER_KEY_ID": ACCESS_KEY,
        "WRITER_KEY": SECRET_KEY,
        "READER_KEY_ID": "reader",
        "READER_KEY": "readers-secret",
    }


@pytest.fixture
def machines(tools, keys, tmp_path_factory):
    programs = (WEED, ROOT / ".venv-client/bin/laptime", "go", "gotestsum", "curl", "jq")
    if lacking := [str(program) for program in programs if not shutil.which(program)]:
        pytest.skip(f"`.ci/run` installs {', '.join(lacking)}")
    credentials = [{"accessKey": keys["READER_KEY_ID"], "secretKey": keys["READER_KEY"]}]
    reader = {"name": "reader", "credentials": credentials, "actions": _READING}
    anyone = {"name": "anonymous", "actions": _READING}
    with seaweedfs(tmp_path_factory.mktemp("seaweedfs"), reader, anyone) as (port, _):
        yield Machines(tmp_path_factory.mktemp("machines"), port)


@pytest.fixture
def repository(tmp_path):
    return Monorepo(tmp_path / "origin")
