import json
import os
from unittest import mock

import pytest

from laptime.core.errors import LaptimeError
from laptime.core.settings import read_settings
from laptime.explorer.page import write_report
from laptime.exports import upkeep
from laptime.exports.folder import WRITTEN, written_names
from laptime.orchestration.names import BUCKET
from laptime.orchestration.run_history import instance_of
from tests.buckets.server import SECRET_KEY
from tests.gates.helpers import command
from tests.support import build, ingest, junit, kernel_csv, laptime, value

PLAN = "exports/default/plans/ci"


def prepare(home, bucket, shards, name="ci"):
    """All of a run but the upload."""
    home.settings_file.write_text(
        f'[publish]\nurl = "{bucket.url}/out/"\nretries = 0\n'
        f'[[plans]]\nname = "{name}"\njob = "j"\nconfig = "c"\nshards = {shards}\n'
    )
    build(home)
    upkeep.refresh(home, read_settings(home))
    write_report(home)
    return read_settings(home)


@pytest.fixture
def home(new_home):
    home = new_home()
    ingest(home, {"j": {"c": {f"file_{number}": 10 for number in range(12)}}})
    return home


def test_the_bucket_follows_the_exports_and_keeps_what_others_wrote(home, bucket, relay):
    bucket.put({f"out/{PLAN}/notes.txt": "Not laptime's."})
    settings = prepare(home, bucket, shards=9)
    (home.exports / "private.txt").write_text("Not laptime's either.")
    assert upkeep.is_upload_due(home, settings)
    upkeep.upload(home, settings)
    assert not upkeep.is_upload_due(home, settings)
    for name in written_names(home.exports):
        assert bucket.get(f"out/exports/{name}") == (home.exports / name).read_bytes()
    assert bucket.client.info(f"{bucket.url}/out/report/index.html")["ContentType"] == "text/html"
    assert "private.txt" not in bucket.keys("out/exports/")

    # An upload of another plan is cut short, and the next no longer has that one.
    relay.drops = lambda request: request.endswith("/plan.json")
    with pytest.raises(LaptimeError, match="The next run tries again"):
        upkeep.upload(home, prepare(home, bucket, shards=10, name="other"))
    assert upkeep.is_upload_due(home, settings)
    relay.drops = lambda request: False
    relay.requests.clear()
    upkeep.upload(home, prepare(home, bucket, shards=8))
    plans = bucket.keys("out/exports/default/plans/")
    assert plans == ["ci/matrix.json", "ci/notes.txt", "ci/plan.json"]
    sent = relay.keys("PUT")
    assert "out/exports/default/test-times.json" not in sent
    assert bucket.keys("out/report/data/") == sorted(p.name for p in home.report_data.glob("*.js"))
    *parts, page = (key for key in sent if key.endswith((".js", ".html")))
    assert (len(parts) > 0, page) == (True, "out/report/index.html")


def test_a_gate_reads_the_summary_from_the_bucket(home, bucket, tmp_path):
    upkeep.upload(home, prepare(home, bucket, shards=2))
    (report := tmp_path / "report.xml").write_text(junit(("test_a", "test_x", 1), job="new"))
    gate = ("compare", report, "--fail-on-new", "--against")
    address = f"{bucket.url}/out/exports/default/main.json.gz"
    assert "may merge" in command(None, *gate, address).stdout
    said = command(None, *gate, address.replace("default", "other"), status=1).stderr
    assert "Nothing is judged" in said and "no such object" in said


def test_a_failed_upload_fails_its_run_and_the_next_run_makes_it(home, bucket, relay):
    ingest(home, kernel_csv({"k": [10] * 8 + [20] * 4}))
    prepare(home, bucket, shards=2)
    relay.denies = lambda request: request.startswith("PUT")
    said = laptime(home, "run", status=1).stderr
    assert f"The upload to {bucket.url}/out/ failed" in said
    assert "Bucket:    behind" in laptime(home, "status").stdout
    assert "access is denied" in said

    relay.denies = lambda request: False
    said = laptime(home, "run").stdout
    assert "Nothing new" in said
    assert f"changed files to {bucket.url}/out/" in said
    assert len(json.loads(bucket.get(f"out/{PLAN}/plan.json"))["shards"]) == 2
    with mock.patch.dict(os.environ), instance_of(home) as instance:
        assert [run.status.value for run in instance.get_runs()] == ["SUCCESS", "FAILURE"]
        assert instance.get_latest_materialization_event(BUCKET)
    stored = (path.read_bytes() for path in home.root.rglob("*") if path.is_file())
    assert not any(SECRET_KEY.encode() in content for content in stored)

    relay.requests.clear()
    done = laptime(home, "run", env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert (relay.requests, {"s3fs", "dagster"} & imported) == ([], set())

    old = bucket.get("out/report/index.html")
    laptime(home, "ack", value(home, "select finding_id from findings"), "--note", "new driver")
    assert bucket.get("out/report/index.html") == (home.report / "index.html").read_bytes() != old


def test_commands_write_to_a_bucket(demo, bucket, relay, tmp_path):
    laptime(demo, "export", "--output", tmp_path)
    bucket.put({"all/old.txt": "x", "all/theirs.txt": "x", f"all/{WRITTEN}": ["old.txt"]})
    printed = laptime(demo, "export", "--output", f"{bucket.url}/all").stdout.splitlines()
    assert printed == [f"{bucket.url}/all/{name}" for name in written_names(tmp_path)]
    laptime(demo, "export", "--mart", "operators", "--output", f"{bucket.url}/all/")
    others = [WRITTEN, "theirs.txt", "operators.parquet"]
    assert bucket.keys("all/") == sorted([*written_names(tmp_path), *others])

    plan = ("plan", "--project", "pytorch", "--shards", 2)
    laptime(demo, *plan, "--output", f"{bucket.url}/plan.json")
    assert len(json.loads(bucket.get("plan.json"))["shards"]) == 2
    relay.denies = lambda request: request.endswith("/locked.json")
    said = laptime(demo, *plan, "--output", f"{bucket.url}/locked.json", status=1).stderr
    assert "locked.json: access is denied" in said

    url = f"{bucket.url}/akg.html"
    assert laptime(demo, "report", "--project", "akg", "--output", url).stdout == f"{url}\n"
    assert b"Fused_Transpose" in bucket.get("akg.html")


@pytest.mark.parametrize(
    ("output", "cause"), [("s3://ci/r/", "directory"), (".", "directory"), ("gs://ci/r", "gs://")]
)
def test_an_output_that_cannot_be_written_is_wrong_usage(demo, output, cause):
    assert cause in laptime(demo, "report", "--output", output, status=2).stderr
