import socket

import pytest
from pydantic import ValidationError

from laptime.archive.loads import Archive
from laptime.core.labels import Labels
from laptime.core.settings import describe
from laptime.core.settings.sources import Source
from laptime.formats.parsing import limits
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.intake.sources.buckets import take_objects
from laptime.intake.sources.local import take_paths
from laptime.intake.sources.pull import pull_source
from tests.buckets.server import SECRET_KEY
from tests.formats.examples import DOCUMENTS
from tests.support import as_bytes, free_port, junit, laptime


def report(number):
    return junit(("C", f"test_{number}", 1))


def pull(home, url, key="glob", **settings):
    intake = Intake(home)
    state = pull_source(home, Source(name="ci", **{key: url, "retries": 0, **settings}), intake)
    return intake.receipt, state


def names(loads):
    return sorted(load.name for load in loads)


def branches(home):
    return {load.name: load.labels.branch for load in Archive(home).loads()}


def test_an_address_is_a_pattern_a_folder_or_an_object(home, bucket):
    keys = ["r/a.xml", "r/run-1/b.xml", "r/run-1/x/c d#é.xml", "r/[1].xml", "r/.hidden/e.xml"]
    bucket.put({name: report(i) for i, name in enumerate([*keys, "r-old/f.xml"])})
    bucket.put({"r/run-1/log.txt": "Some words."})
    everything = ["[1].xml", "a.xml", "run-1/b.xml", "run-1/x/c d#é.xml"]
    for path, expected in {
        "r/**/*.xml": everything,
        "r/**.xml": everything[:2],
        "r/run-?": everything[2:],
        "r/*.json": [],
        "r": [f"r/{name}" for name in everything],
        "r/run-1/x/": ["x/c d#é.xml"],
        "r/a.xml": ["a.xml"],
        "r/[1].xml": ["[1].xml"],
    }.items():
        for load_id in Archive(home).ids():
            Archive(home).remove(load_id)
        receipt, state = pull(home, f"{bucket.url}/{path}", "glob" if "*" in path else "url")
        assert (names(receipt.accepted), state.error) == (expected, None), path


def test_after_an_outage_among_many_keys_the_next_pull_takes_exactly_the_rest(home, bucket, relay):
    keys = [f"runs/{number:04}.xml" for number in range(1010)]
    bucket.put({key: report(key) for key in keys})
    relay.drops = lambda request: len(relay.requests) > 60
    first, state = pull(home, f"{bucket.url}/runs")
    assert 0 < len(first.accepted) < 60
    assert state.condition == "failed, stale"
    assert f"leaves {1010 - len(first.accepted)} files of 1,010 unread" in state.error

    relay.drops = lambda request: False
    relay.requests.clear()
    _, state = pull(home, f"{bucket.url}/runs")
    assert sorted(relay.keys("GET")) == sorted(set(keys) - set(names(first.accepted)))
    assert (state.condition, names(Archive(home).loads())) == ("ok", keys)

    # Half a listing must not pass for the whole.
    relay.drops = lambda request: "continuation-token" in request
    assert pull(home, f"{bucket.url}/runs")[1].condition == "failed, stale"
    relay.drops = lambda request: False
    assert pull(home, f"{bucket.url}/runs")[1].condition == "ok"
    assert relay.keys("GET") == []


def test_only_an_object_that_changes_is_downloaded_again(home, bucket, relay):
    bucket.put({"a.xml": report(1), "b.xml": report(2)})
    pull(home, bucket.url)
    relay.requests.clear()
    # One changes and keeps its size. The other is uploaded again as it was.
    bucket.put({"a.xml": report(3), "b.xml": report(2)})
    assert names(pull(home, bucket.url)[0].accepted) == relay.keys("GET") == ["a.xml"]


def test_an_object_that_grows_after_the_listing_is_not_taken_in_part(home, bucket, relay):
    bucket.put({"a.xml": report(1)})
    relay.drops = lambda request: request.endswith("/a.xml") and bucket.put({"a.xml": report(1000)})
    receipt, state = pull(home, bucket.url)
    assert receipt.handled == 0
    assert "changed while it was being read" in state.error
    relay.drops = lambda request: False
    assert names(pull(home, bucket.url)[0].accepted) == ["a.xml"]


def test_a_passing_fault_is_retried(home, bucket, relay):
    bucket.put({"a.xml": report(1)})
    # The HTTP client itself tries once more when a kept connection is closed.
    faults = iter([True, True])
    relay.drops = lambda request: request.endswith("/a.xml") and next(faults, False)
    receipt, state = pull(home, bucket.url, retries=2)
    assert (names(receipt.accepted), state.error) == (["a.xml"], None)


def test_a_folder_gives_the_loads_that_it_gives_on_disk(home, bucket, tmp_path):
    files = {
        "laptime.json": {"branch": "outside"},
        "2026-02-03/a.xml": report(1),
        "2026-02-03/pr/laptime.json": {"branch": "pr"},
        "2026-02-03/pr/deep/b.xml": report(2),
        "2026-02-03/pr/own/laptime.json": {"job": "own"},
        "2026-02-03/pr/own/c.xml": report(3),
        "2026-02-03/pr/sweep/summary.json": DOCUMENTS["flaggems-sweep"],
        "2026-02-03/pr/sweep/abs/performance_result.json": DOCUMENTS["flaggems-record"],
        "2026-02-03/pr/sweep/abs/stray.xml": report(4),
    }
    bucket.put(files)
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(as_bytes(content))
    template = Arrival("", b"", Labels(), "ingest")
    remote, local = Intake(home), Intake(home)
    take_objects(remote, [f"{bucket.url}/2026-02-03"], template)
    take_paths(local, [tmp_path / "2026-02-03"], template)
    assert branches(home) == {
        "2026-02-03/a.xml": None,
        "2026-02-03/pr/deep/b.xml": "pr",
        "2026-02-03/pr/own/c.xml": None,
        "sweep.tar": "pr",
    }
    assert (len(local.receipt.known), local.receipt.handled) == (4, 4)


@pytest.mark.parametrize("path", ["pr/shard-1.xml", "pr/shard-*.xml"])
def test_the_labels_beside_what_is_named_apply(home, bucket, path):
    bucket.put({"pr/laptime.json": {"branch": "pr"}, "pr/shard-1.xml": report(1)})
    pull(home, f"{bucket.url}/{path}")
    assert branches(home) == {"shard-1.xml": "pr"}


@pytest.mark.parametrize("fault", ["drops", "denies"])
def test_files_wait_for_labels_that_cannot_be_downloaded(home, bucket, relay, fault):
    bucket.put({"pr/laptime.json": {"branch": "pr"}, "pr/a.xml": report(1)})
    setattr(relay, fault, lambda request: request.endswith("/laptime.json"))
    assert "leaves 1 file of 1 unread" in pull(home, bucket.url)[1].error
    assert branches(home) == {}
    setattr(relay, fault, lambda request: False)
    assert pull(home, bucket.url)[1].error is None
    assert branches(home) == {"pr/a.xml": "pr"}


def test_files_with_faulty_labels_are_refused_once_and_read_when_those_are_mended(home, bucket):
    bucket.put({"pr/laptime.json": '{"branch": ', "pr/a.xml": report(1)})
    [refusal] = pull(home, bucket.url)[0].refused
    assert f"labels cannot be read from {bucket.url}/pr/laptime.json" in refusal.reason
    assert pull(home, bucket.url)[0].handled == 0
    bucket.put({"pr/laptime.json": {"branch": "pr"}})
    pull(home, bucket.url)
    # The labels of the folder's next run do not reach back to this one.
    bucket.put({"pr/laptime.json": {"branch": "next"}})
    assert pull(home, bucket.url)[0].handled == 0
    assert branches(home) == {"pr/a.xml": "pr"}


def test_labels_that_are_uploaded_just_after_their_reports_still_apply(home, bucket):
    bucket.put({"pr/a.xml": report(1)})
    pull(home, bucket.url)
    bucket.put({"pr/laptime.json": {"branch": "pr"}})
    assert [pull(home, bucket.url)[0].handled for _ in range(2)] == [1, 0]
    assert [load.labels.branch for load in Archive(home).loads()] == ["pr"]


def test_a_forbidden_object_harms_only_itself(home, bucket, relay):
    bucket.put({"a.xml": report(1), "b.xml": report(2), "c.xml": report(3)})
    relay.denies = lambda request: request.endswith("/b.xml")
    receipt, state = pull(home, bucket.url)
    assert names(receipt.accepted) == ["a.xml", "c.xml"]
    assert state.error.startswith(f"{bucket.url}/b.xml: access is denied")


def test_a_huge_object_is_refused_undownloaded(home, bucket, relay, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 1000)
    bucket.put({"a.xml": report(1), "huge.xml": report("x" * 1000)})
    [refusal] = pull(home, bucket.url)[0].refused
    assert f"It is still at {bucket.url}/huge.xml" in refusal.reason
    assert relay.keys("GET") == ["a.xml"]


def test_what_laptime_published_does_not_come_back_in(home, bucket):
    home.settings_file.write_text(f'[publish]\nurl = "{bucket.url}/out"')
    bucket.put({"a.xml": report(1), "out/exports/mine/test-times.json": {"j": {"c": {"f": 1}}}})
    assert names(pull(home, bucket.url)[0].accepted) == ["a.xml"]


@pytest.mark.parametrize(
    ("path", "variables", "cause"),
    [
        ("-typo/r", {}, "there is no such bucket"),
        ("/typo", {}, "There is nothing at"),
        ("/typo/*.xml", {}, "There is nothing in"),
        ("", {"AWS_ACCESS_KEY_ID": "hunter2"}, "does not know the access key"),
        ("", {"AWS_SECRET_ACCESS_KEY": "hunter2"}, "the secret key is wrong"),
        ("", {"AWS_ACCESS_KEY_ID": "hunter2\nx"}, "the request failed"),
        ("", {"AWS_ACCESS_KEY_ID": "", "AWS_SECRET_ACCESS_KEY": ""}, "there are no credentials"),
        ("", {"AWS_PROFILE": "nope"}, "(nope) could not be found"),
        ("", {"AWS_ENDPOINT_URL": "http://127.0.0.1:{port}/hunter2"}, "cannot connect to http"),
    ],
)
def test_a_wrong_set_up_is_named_without_secrets(home, bucket, monkeypatch, path, variables, cause):
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(port=free_port()))
    assert cause in pull(home, bucket.url + path)[1].error
    assert not [p for p in home.root.rglob("*") if p.is_file() and b"hunter2" in p.read_bytes()]


def test_a_server_that_never_answers_times_out(home, relay, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        _, state = pull(home, "s3://reports", timeout_s=0.3, retries=1)
    assert state.error == "s3://reports: timed out (attempt 2)."


def test_ingest_takes_what_it_can_and_names_the_rest(home, bucket):
    bucket.put({"r/a.xml": report(1), "logs/log.txt": "Some words."})
    paths = [f"{bucket.url}/{path}" for path in ("nope.xml", "logs", "logs/log.txt", "r")]
    done = laptime(home, "ingest", *paths, f"s3://key:{SECRET_KEY}@ci/r", status=1)
    assert "Accepted r/a.xml: junit" in done.stdout
    for message in ("nothing at s3://", "logs holds no file", "Refused log.txt", "Credentials"):
        assert message in done.stderr
    assert SECRET_KEY not in done.stderr


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"glob": "s3://key:hunter2@ci/r"}, "s3://BUCKET/PATH"),
        ({"url": "s3://ci/r", "token_env": "TOKEN"}, "not token_env"),
    ],
)
def test_credentials_have_no_place_in_the_settings(settings, cause):
    with pytest.raises(ValidationError) as caught:
        Source(name="ci", **settings)
    [message] = describe(caught.value)
    assert cause in message
    assert "hunter2" not in message


def test_a_source_of_an_earlier_release_is_not_read_from_its_start(home):
    assert pull(home, "inbox/*.xml")[1].settings_hash == "2a13505b97bf8503"
