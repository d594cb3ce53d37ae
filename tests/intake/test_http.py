import time

import pytest

from laptime.core.settings.sources import Source
from laptime.intake.acceptance import Intake
from laptime.intake.sources.pull import pull_source
from tests.support import laptime, serving

A, B = b'{"j": {"c": {"f": 1}}}', b'{"j": {"c": {"f": 2}}}'
GOOD = (200, {}, A)


def pull(home, url, **settings):
    intake = Intake(home)
    state = pull_source(home, Source(name="stats", url=url, **{"retries": 1, **settings}), intake)
    return len(intake.receipt.accepted), state.error


def slow(request):
    time.sleep(1)
    return GOOD


def test_unchanged_and_changed(home):
    replies = [(200, {"ETag": '"a"'}, A), (304, {}, b""), (200, {}, B), (200, {}, B), GOOD]
    with serving(*replies) as (url, requests):
        assert [pull(home, url) for _ in replies] == [(n, None) for n in (1, 0, 1, 0, 1)]
    assert requests[1].headers["If-None-Match"] == '"a"'


@pytest.mark.parametrize(
    ("bad", "cause"),
    [
        ((500, {}, b""), "HTTP 500"),
        ((200, {"Content-Length": 999}, A), "truncated"),
        (slow, "timed out"),
    ],
)
def test_a_passing_fault_is_retried_and_a_lasting_one_is_reported(home, bad, cause):
    timeout_s = 0.5 if bad is slow else 30
    with serving(bad, bad, bad, GOOD) as (url, _):
        accepted, error = pull(home, url, timeout_s=timeout_s)
        assert not accepted
        assert cause in error
        assert pull(home, url, timeout_s=timeout_s, retries=3) == (1, None)


def test_a_missing_file_is_not_retried(home):
    with serving((404, {}, b"")) as (url, requests):
        assert "HTTP 404" in pull(home, url)[1]
    assert len(requests) == 1


def test_retry_after_is_respected(home):
    with serving((429, {"Retry-After": 1}, b""), GOOD, (503, {"Retry-After": 3600}, b"")) as (
        url,
        seen,
    ):
        assert pull(home, url) == (1, None)
        assert seen[1].at - seen[0].at >= 1
        assert "asked to wait 3600 s" in pull(home, url)[1]


def test_secrets_stay_with_their_host(home, monkeypatch):
    monkeypatch.setenv("STATS_TOKEN", "hunter2")
    with (
        serving(GOOD, (403, {}, b"")) as (elsewhere, followed),
        serving((302, {"Location": elsewhere}, b"")) as (url, asked),
    ):
        for expected in (1, 0):
            assert pull(home, f"{url}/t.json?key=hunter2", token_env="STATS_TOKEN")[0] == expected
    assert asked[0].headers["Authorization"] == "Bearer hunter2"
    assert "Authorization" not in followed[0].headers
    assert not [p for p in home.root.rglob("*") if p.is_file() and b"hunter2" in p.read_bytes()]


def test_ingest_takes_a_url(home):
    with serving(GOOD) as (url, _):
        assert "1 row, 2026-02-03" in laptime(home, "ingest", f"{url}/2026-02-03.json").stdout


def test_a_source_whose_reply_was_refused_fails_until_it_brings_something_usable(home):
    sign_in = (200, {"ETag": '"s"'}, b"<html><body>Sign in</body></html>")
    replies = [GOOD, sign_in, (304, {}, b""), sign_in, GOOD, GOOD]
    with serving(*replies) as (url, _):
        errors = [pull(home, url)[1] for _ in replies]
    assert ["was refused" in (error or "") for error in errors] == [0, 1, 1, 1, 0, 0]
