"""Secrets of each kind are planted wherever text enters, and looked for wherever it leaves."""

import json
from xml.sax.saxutils import escape, quoteattr

from tests.gates.helpers import google, hyperfine, sweep
from tests.planted import SECRET, SHAPES, files_that_hold
from tests.support import day, git, junit, laptime, serving
from tests.sweep.helpers import configure

OURS = "ACME-31415926"
LEAK = f"postgres://app:{SECRET}@db {OURS}"
PARTS = (SECRET[:10], SECRET[-10:])


def report(number, is_broken, **labels):
    insides = [f"<failure message={quoteattr(shape)}/>" for shape in (*SHAPES, LEAK)]
    insides += [
        f'<failure message="Failed">{escape(LEAK)}</failure>',
        f'<flakyFailure message="{LEAK}"/>',
        # The place where a message is cut short lies within this one.
        f'<failure message="{"x" * 470} {LEAK}"/>',
    ]
    cases = [("tests.test_a", f"test_{n}", 1, x * is_broken) for n, x in enumerate(insides)]
    steady = [("tests.test_b", f"test_{n}", 1) for n in range(60)]
    return junit(*cases, *steady, timestamp=day(number), commit=f"c{number}", **labels)


def plant(folder):
    crashed = google(k=None, other=1)
    crashed["benchmarks"][0]["error_message"] = LEAK
    swept = sweep("1", day(1), a=("failed",))
    swept["operators"][0]["reason"] = LEAK
    stray = f'<error message="{LEAK}"/></testsuite>'
    files = {
        "1.xml": report(1, False),
        "2.xml": report(2, True),
        "pull.xml": report(3, True, branch="topic"),
        "stray.xml": report(4, False, job="j").replace("</testsuite>", stray),
        "tests.csv": f"test_name,duration_s,outcome,message,job\na,1,failed,{LEAK},k",
        "odd.csv": f"kernel,mean_us\na,1\nb,2\nc,{LEAK}",
        "refused.csv": f"kernel,mean_us\nc,{LEAK}",
        "google.json": json.dumps(crashed),
        "sweep.json": json.dumps(swept),
        "hyperfine.json": json.dumps(hyperfine(**{f"psql {LEAK}": 1})),
    }
    folder.mkdir()
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def test_nothing_that_laptime_prints_sends_publishes_or_logs_has_a_secret(new_home, tmp_path):
    home, files, printed = new_home(), plant(tmp_path / "files"), []

    def run(*arguments, status=0):
        done = laptime(home, *arguments, status=status)
        printed.append(done.stdout + done.stderr)

    def echo(request):
        said = f"no access for {SECRET} to {request.path} {OURS}"
        return 403, {"Content-Type": "text/plain"}, said.encode()

    (script := tmp_path / "crash.sh").write_text(f"echo 'RuntimeError: {LEAK}' >&2; exit 1")
    with serving((200, {}, b"")) as (hook, sent), serving(echo) as (server, _):
        configure(home, ["op"], command=["sh", str(script)], retries=0)
        url = server.replace("//", f"//me:{SECRET}@") + f"/a.git?private_token={SECRET}"
        settings = (
            f'notifications.webhook_url = "{hook}"\nexports.marts = ["all"]\n'
            f'projects.default.repository = "{url}"\n{home.settings_file.read_text()}'
            f'[[sources]]\nname = "s"\ngit = "{url}"\npath = "a.json"\n'
        )
        home.settings_file.write_text(settings)
        run("ingest", files, status=1)
        run("sweep", status=1)
        git(tmp_path, "init", "-qb", "main")
        for _ in range(2):
            git(tmp_path, "commit", "--allow-empty", "-qm", "work")
        run(
            "ab",
            "HEAD~",
            "HEAD",
            "--repo",
            tmp_path,
            "--",
            "sh",
            "-c",
            f"echo '{LEAK}' >&2",
            status=1,
        )
        run("run", status=1)
        run("compare", files / "pull.xml", "--fail-on-new")
        run("diff", files / "1.xml", files / "2.xml")
        quarantine = home.exports / "default/quarantine.json"
        run("check", files / "2.xml", "--quarantine", quarantine, status=1)
        for command in ("health", "regressions", "status"):
            run(command)
        said = "\n".join([*printed, *(request.body.decode() for request in sent)])
        assert "app:***@db" in said and "The source s failed" in said
        assert not [part for part in PARTS if part in said]
        assert files_that_hold(home, *PARTS) == []

        # What laptime did not know to be a secret is everywhere, until a pattern names it.
        holders = {name.split("/")[0] for name in files_that_hold(home, OURS)}
        assert holders >= {"archive", "generations", "build", "exports", "report", "dagster"}
        run("export", "--mart", "failing_tests", "--format", "csv")
        run("report", "--project", "default")
        home.settings_file.write_text(f"secrets.patterns = ['ACME-\\d+']\n{settings}")
        printed.clear()
        run("run", status=1)
        run("compare", files / "pull.xml", "--fail-on-new")
        run("status")
    assert OURS not in "".join(printed)
    assert files_that_hold(home, OURS) == []
