"""Helpers that many tests share."""

import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, nullcontext, suppress
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from laptime.core.errors import BadInput
from laptime.core.labels import Labels
from laptime.explorer.parts import Parts
from laptime.formats import reading, registry
from laptime.formats.parsing.document import Document
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.warehouse.load import counts
from laptime.warehouse.published import connect
from laptime.warehouse.writer import open_writer
from tests import forked
from tests.in_process import build_nodes

ROOT = Path(__file__).parents[1]
WORKER_PYTHON = ROOT / ".venv-worker/bin/python"
CASES = ROOT / "tests/cases"
LAPTIME = [sys.executable, "-m", "laptime"]


def corpus(path):
    """A file of other people's real data, which is not part of this repository."""
    if not os.environ.get("LAPTIME_CORPUS"):
        pytest.skip("LAPTIME_CORPUS is not set")
    return Path(os.environ["LAPTIME_CORPUS"], path)


def day(number):
    return date(2026, 1, 1) + timedelta(days=number)


def as_bytes(content):
    if isinstance(content, Path):
        return content.read_bytes()
    if isinstance(content, dict | list):
        content = json.dumps(content)
    return content.encode() if isinstance(content, str) else content


def read(content, name="file", **labels):
    document = Document(name, as_bytes(content), Labels(**labels))
    return reading.read(document, registry.detect(document), day(0))


def frame(content, name="file", **labels):
    found = read(content, name, **labels)
    return found.frames[registry.FORMATS[found.format].table]


def warnings(content, name="file", **labels):
    return "\n".join(read(content, name, **labels).warnings)


def refusal(content, name="file", **labels):
    with pytest.raises(BadInput) as caught:
        read(content, name, **labels)
    return str(caught.value)


def offer(home, content, name="file", **labels):
    intake = Intake(home)
    intake.take(arrival(content, name, **labels))
    return intake.receipt


def ingest(home, content, name="file", **labels):
    receipt = offer(home, content, name, **labels)
    assert not receipt.refused
    return (receipt.accepted or receipt.known)[0]


def arrival(content, name="file", **labels):
    return Arrival(name, as_bytes(content), Labels(**labels), "ingest")


def offer_all(home, arrivals):
    """As `offer` for each in turn, in a quarter of the time: they are validated together."""
    intake, arrivals = Intake(home), list(arrivals)
    # More at once would start a pool of readers, whose imports take longer than these files.
    for first in range(0, len(arrivals), 100):
        intake.take_all(arrivals[first : first + 100])
    return intake.receipt


def ingest_all(home, arrivals):
    assert not offer_all(home, arrivals).refused


def kernel_csv(series, first_run=0):
    """`series` maps a kernel to its value in each daily run; None is a run that it missed."""
    lines = [
        f"{kernel},r{run},{day(run)},{value}"
        for kernel, values in series.items()
        for run, value in enumerate(values, first_run)
        if value is not None
    ]
    return "\n".join(["kernel,run_id,run_at,mean_us", *lines])


def build(home):
    """What a run does, in process and from dbt's compiled SQL: a tenth of the time.

    Returns how many partitions each stage built.
    """
    with open_writer(home) as writer:
        writer.load_all()
        built = build_nodes(writer, writer.stale())
        writer.publish()
    return built


def raw_rows(writer, name):
    with writer.connect() as database:
        return counts.rows(database, name)


def rows(home, sql, *parameters):
    with connect(home.root) as database:
        return database.execute(sql, parameters).fetchall()


def value(home, sql, *parameters):
    [(only,)] = rows(home, sql, *parameters)
    return only


def explorer_text(home):
    """The home's explorer as it stands: its page, and all its data as JSON."""
    parts = Parts(home.report_data, version="")
    data = [parts.read(path.stem) for path in home.report_data.glob("*.js")]
    return (home.report / "index.html").read_text() + json.dumps(data, ensure_ascii=False)


def keeping_open(home):
    """Until the next build, each connection shares this one's database and need not open it."""
    return connect(home.root) if home.warehouse.exists() else nullcontext()


def marts(home, without=("loads",)):
    """Every row of every mart, in an order that can be compared."""
    with connect(home.root) as database:
        names = "select table_name from information_schema.tables where table_schema = 'marts'"
        return {
            name: database.execute(f"from marts.{name} order by all").fetchall()
            for (name,) in database.execute(names).fetchall()
            if name not in without
        }


def start(home, *arguments, **options):
    command = [*LAPTIME, "--home", str(home.root), *map(str, arguments)]
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, text=True, **{**pipes, **options})


def laptime(home, *arguments, status=0, fresh=False, **options):
    """Run the real command, and check its exit status and that it shows no traceback.

    A test's command is spared its imports, unless it is `fresh`. A benchmark's never is.
    """
    if not fresh and "PYTEST_CURRENT_TEST" in os.environ and forked.can_run(**options):
        done = forked.run(["--home", str(home.root), *map(str, arguments)], 900, **options)
    else:
        with start(home, *arguments, **options) as process:
            said = process.communicate(timeout=900)
        done = subprocess.CompletedProcess(process.args, process.returncode, *said)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def run_pytest(folder, *options, **variables):
    """In a process of its own, which knows nothing of the CI that runs these tests."""
    command = [sys.executable, "-m", "pytest", "-p", "no:hypothesispytest", *map(str, options)]
    environment = {"PATH": os.environ["PATH"], "PYTHONDONTWRITEBYTECODE": "1", **variables}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)
    return result


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def git(repository, *arguments, at="2026-01-01T00:00:00Z"):
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    environment = {**os.environ, "GIT_COMMITTER_DATE": at}
    command = ["git", *identity, *arguments]
    return subprocess.check_output(command, cwd=repository, env=environment, text=True).strip()


def touch(folder, *paths):
    for path in paths:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).touch()


def junit(*cases, suite="pytest", timestamp=None, **properties):
    """Each case is a class, a name, seconds, and optionally the XML inside it."""
    stamp = f' timestamp="{timestamp}"' if timestamp else ""
    body = "".join(
        f'<testcase classname="{cls}" name="{name}" time="{seconds}">{"".join(inner)}</testcase>\n'
        for cls, name, seconds, *inner in cases
    )
    if properties:
        named = (f'<property name="laptime.{k}" value="{v}"/>' for k, v in properties.items())
        body = f"<properties>{''.join(named)}</properties>{body}"
    return f'<testsuites><testsuite name="{suite}"{stamp}>\n{body}</testsuite></testsuites>'


@contextmanager
def serving(*replies):
    """A loopback server that gives these replies in turn, and then repeats the last.

    A reply is a status, headers and a body, or a function of the request handler.
    """
    requests = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.at = time.monotonic()
            reply = replies[min(len(requests), len(replies) - 1)]
            requests.append(self)
            status, headers, body = reply(self) if callable(reply) else reply
            with suppress(ConnectionError):
                self.send_response(status)
                for name, text in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, str(text))
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_PUT = do_GET

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", requests
        finally:
            server.shutdown()
