"""Dagster's web server, as a person starts it and as its pages ask it."""

import os
import signal
import subprocess
import time
from contextlib import contextmanager

import httpx

from tests.support import free_port, wait_for

_RUNS = """{
  runsOrError { ... on Runs {
    results { id jobName status assetMaterializations { assetKey { path } } }
  } }
}"""
# Each new client would load the system's certificates, which is slow enough to matter in a poll.
HTTP = httpx.Client(timeout=60, headers={"Connection": "close"})


@contextmanager
def running(command, log, **options):
    """Yields its address. It is stopped as by Ctrl-C, which reaches all of its processes."""
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, "--port", str(port)],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
            # A shell starts background jobs with SIGINT ignored.
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **options,
        ) as server,
    ):

        def is_up():
            assert server.poll() is None, log.read_text()
            try:
                return HTTP.get(f"{url}/server_info").is_success
            except httpx.TransportError:
                return False

        try:
            wait_for(is_up, seconds=300)
            yield url
        finally:
            os.killpg(server.pid, signal.SIGINT)
            try:
                server.wait(60)
            except subprocess.TimeoutExpired:
                os.killpg(server.pid, signal.SIGKILL)
                raise


def runs(url):
    """The newest first."""
    answer = HTTP.post(f"{url}/graphql", json={"query": _RUNS}).json()
    return answer["data"]["runsOrError"]["results"]


def sends_telemetry(url):
    setting = '"telemetryEnabled": '
    return not HTTP.get(url).text.split(setting)[1].startswith("false")


def wait_for_runs(url, count):
    """Until there have been this many, and all have succeeded."""

    def have_ended():
        time.sleep(1)
        statuses = [run["status"] for run in runs(url)]
        assert "FAILURE" not in statuses
        return statuses == ["SUCCESS"] * count

    wait_for(have_ended, seconds=400)
