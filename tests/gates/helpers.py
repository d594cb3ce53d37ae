"""What the tests of the gates share: commands in this process, and benchmark tools' files."""

import io
import json
import subprocess
from contextlib import chdir, nullcontext, redirect_stderr, redirect_stdout
from pathlib import Path
from urllib.parse import unquote

import typer

from laptime.cli import app
from laptime.core.errors import LaptimeError
from laptime.core.files import write_atomically
from laptime.core.settings import read_settings
from laptime.exports.summary import summary_file
from laptime.warehouse.published import connect
from tests.support import as_bytes, git

_COMMAND = typer.main.get_command(app)


def command(home, *arguments, status=0):
    """As `tests.support.laptime`, but in this process, which is quicker still."""
    out, err = io.StringIO(), io.StringIO()
    with redirect_stdout(out), redirect_stderr(err):
        try:
            words = [*map(str, arguments), *(["--home", str(home.root)] if home else [])]
            found = _COMMAND.main(words, standalone_mode=False) or 0
        except LaptimeError as error:
            found = 1
            err.write(str(error))
    assert found == status, out.getvalue() + err.getvalue()
    return subprocess.CompletedProcess(arguments, status, out.getvalue(), err.getvalue())


def written(project, content, name="pr"):
    path = project.home.root / "files" / project.name / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(as_bytes(content))
    return path


def compare(project, *arguments, status=0):
    """Files are judged by the exported summary too, which must give the same answer."""
    has_files = any(isinstance(argument, Path) for argument in arguments)
    arguments = ("compare", "--project", project.name, "--fail-on-new", *arguments)
    done = command(project.home, *arguments, status=status)
    if has_files and done.stdout:
        repository = read_settings(project.home).project(project.name).repository
        checkout = project.home.root / unquote((repository or "").removeprefix("file://"))
        with chdir(checkout) if repository else nullcontext():
            again = command(None, *arguments, "--against", summary_of(project), status=status)
        assert again.stdout.replace("the checkout", "the repository") == done.stdout.replace(
            "the checkout", "the repository"
        )
    return done


def summary_of(project):
    home = project.home
    path = home.warehouse.resolve().parent.name
    path = home.root / "summaries" / project.name / f"{path}.json.gz"
    if not path.exists():
        with connect(home.root) as database:
            kept = path.with_name("pieces")
            summary = summary_file(database, read_settings(home), project.name, kept)
        write_atomically(path, summary.to_bytes())
    return path


def ledger(project, *arguments, status=0):
    return json.loads(compare(project, *arguments, "--format", "json", status=status).stdout)


def repository_of(project):
    git(project.home.root, "init", "-qb", "main", project.name)
    return project.home.root / project.name


def commit(repository):
    git(repository, "add", "--all")
    git(repository, "commit", "--allow-empty", "-qm", git(repository, "branch", "--show-current"))
    return git(repository, "rev-parse", "HEAD")


def verdicts(project, *arguments, status=0):
    """Under the strictest gate."""
    return {
        " ".join(filter(None, (row["name"], row["metric"]))): row["verdict"]
        for row in ledger(project, *arguments, "--fail-on-missing", status=status)
    }


def google(date=None, **times):
    """A benchmark with no time has failed."""
    failure = {"error_occurred": True, "error_message": "no GPU"}
    rows = [
        {"name": name, "time_unit": "us", **(failure if time is None else {"real_time": time})}
        for name, time in times.items()
    ]
    return {"context": {"date": date}, "benchmarks": rows}


def hyperfine(**times):
    return {
        "results": [
            {"command": name, "mean": time or 0.001, "exit_codes": [0, 0 if time else 139]}
            for name, time in times.items()
        ]
    }


def asv(**times):
    results = {
        f"m.time_{name}": [time and [time, time], [["1", "2"]]] for name, time in times.items()
    }
    return {"commit_hash": "", "result_columns": ["result", "params"], "results": results}


def go(**times):
    lines = [
        f"Benchmark_{name}/n-8 \t100\t{time} ns/op" if time else f"--- FAIL: Benchmark_{name}"
        for name, time in times.items()
    ]
    return "\n".join(["goos: linux", "goarch: amd64", "pkg: example/a", *lines, ""])


def nvbench(used=0, visible=1, **times):
    def state(time):
        if time is None:
            return {"is_skipped": True, "skip_reason": "Unexpected error: bad_alloc"}
        mean = {"tag": "nv/cold/time/gpu/mean", "data": [{"name": "value", "value": time}]}
        return {"summaries": [mean]}

    return {
        "devices": [{"id": index, "name": "H100"} for index in range(visible)],
        "benchmarks": [
            {"name": name, "states": [{"name": f"Device={used}", "device": used, **state(time)}]}
            for name, time in times.items()
        ],
    }


def flaggems(**times):
    """Each operator's rows are filed under a name that is not its mark."""
    return {
        f"{name}_mark": {
            "result": "passed" if time else "failed",
            "reason": None if time else "CUDA error",
            "test_case": f"benchmark/test_{name}.py::test_perf",
            "details": [
                {"op_name": name, "dtype": "float16", "result": [{"latency": time}] if time else []}
            ],
        }
        for name, time in times.items()
    }


def akg(**times):
    lines = (f"net,{name},{time or 'Failed'}" for name, time in times.items())
    return "\n".join(["Network,Name,Avg(us)_1", *lines, ""])


def sweep(id, at, **operators):
    """Each operator is its status and the fields of each of its cases."""
    case = {"dtype": "float32", "shape": "8", "method": "cuda", "device": "H100"}
    return {
        "laptime_sweep": 1,
        "sweep_id": id,
        "started_at": f"{at}T00:00:00",
        "operators": [
            {
                "repo": "",
                "op": op,
                "op_file": "ops",
                "status": status,
                "measurements": [{**case, "kernel": op, **own} for own in cases],
            }
            for op, (status, *cases) in operators.items()
        ],
    }
