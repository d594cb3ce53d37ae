import os
import signal
import subprocess

import httpx
import pytest

from tests.support import free_port, laptime, marts, start, wait_for

LAUNCH = """
mutation ($day: String!) {
  launchRun(executionParams: {
    selector: {
      repositoryLocationName: "laptime", repositoryName: "__repository__", jobName: "daily"
    }
    executionMetadata: {tags: [{key: "dagster/partition", value: $day}]}
  }) { __typename ... on LaunchRunSuccess { run { id } } }
}
"""
RUNS = "{ runsOrError { ... on Runs { results { id status } } } }"


@pytest.fixture
def ui(demo_copy):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with start(demo_copy, "ui", "--port", port, start_new_session=True, **quiet) as server:

        def is_up():
            assert server.poll() is None
            try:
                return httpx.get(f"{url}/server_info").is_success
            except httpx.TransportError:
                return False

        try:
            wait_for(is_up)
            yield url
        finally:
            server.send_signal(signal.SIGINT)
            try:
                server.wait(60)
            except subprocess.TimeoutExpired:
                os.killpg(server.pid, signal.SIGKILL)


def test_the_ui_shows_cli_runs_and_reruns_a_partition(ui, demo_copy, browser):
    def ask(query, **variables):
        body = {"query": query, "variables": variables}
        return httpx.post(f"{ui}/graphql", json=body, timeout=60).json()["data"]

    def statuses():
        return {run["id"]: run["status"] for run in ask(RUNS)["runsOrError"]["results"]}

    assert "SUCCESS" in statuses().values()
    before, generation = marts(demo_copy), demo_copy.warehouse.resolve()
    run_id = ask(LAUNCH, day=str(demo_copy.created_on()))["launchRun"]["run"]["id"]

    page = browser.new_page()
    page.goto(f"{ui}/locations/laptime/asset-groups/published/lineage")
    page.get_by_text("notifications").first.wait_for(timeout=120_000)
    page.close()

    # One from the command line meets it, and they take turns.
    laptime(demo_copy, "run")
    wait_for(lambda: statuses()[run_id] in ("SUCCESS", "FAILURE"), seconds=300)
    assert statuses()[run_id] == "SUCCESS"
    assert demo_copy.warehouse.resolve() != generation
    assert marts(demo_copy) == before
