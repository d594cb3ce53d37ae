"""`laptime explain` on real repositories, with py-spy and with commands that profile themselves."""

import json
import random
import sys

import pytest

from laptime.experiments.profiling import profilers
from laptime.experiments.profiling.growth import LOOKS, Profiles, Source
from laptime.formats.profiles.profile import Frame, Profile
from tests.support import git, laptime

WORK = """import functools, time

{decorator}
def lookup(key):
    return slow(key)

def slow(key):
    time.sleep(0.01)

def steady():
    time.sleep(0.25)

steady()
for _ in range(20):
    lookup(1)
"""


def commits(folder, *versions):
    folder.mkdir()
    git(folder, "init", "--quiet", "--initial-branch=main")
    for files in versions:
        for name, text in files.items():
            (folder / name).write_text(text)
        git(folder, "add", ".")
        git(folder, "commit", "--quiet", "--allow-empty", "-m", "Change")
    return ["HEAD~", "HEAD", "--repo", folder]


def explain(home, ends, *command, status=0):
    return laptime(home, "explain", *ends, "--format=json", "--", *command, status=status)


def test_py_spy_finds_a_lost_cache_and_leaves_nothing_behind(home, tmp_path):
    versions = ({"work.py": WORK.format(decorator=text)} for text in ("@functools.cache", ""))
    done = explain(home, commits(tmp_path / "it's a $repo", *versions), sys.executable, "work.py")
    edited, callee = sorted(json.loads(done.stdout)[:2], key=lambda row: row["name"])
    assert (edited["name"], edited["is_edited"], edited["place"]) == ("lookup", True, "work.py:5")
    assert (callee["name"], callee["is_edited"]) == ("slow", False)
    assert callee["after_s"] > 4 * callee["before_s"]
    assert not list(home.experiments.glob("checkouts-*"))


def test_a_command_may_go_on_after_its_python_has_ended(home, tmp_path):
    versions = ({"work.py": WORK.format(decorator=text)} for text in ("@functools.cache", ""))
    command = ("sh", "-c", '"$0" work.py; sleep 0.2', sys.executable)
    done = explain(home, commits(tmp_path / "repo", *versions), *command)
    assert "lookup" in [row["name"] for row in json.loads(done.stdout)]


def test_a_command_may_have_several_lines(home, tmp_path):
    versions = ({"work.py": WORK.format(decorator=text)} for text in ("@functools.cache", ""))
    script = "count = 3\nimport work\r\n\npass\n"
    done = explain(home, commits(tmp_path / "repo", *versions), sys.executable, "-c", script)
    assert "lookup" in [row["name"] for row in json.loads(done.stdout)]


def folding(**counts):
    lines = "".join(f"main;{name} {count}\n" for name, count in counts.items())
    return {
        "profile.txt": lines,
        "a.c": "".join(f"int {n}(void)\n{{\n  return {c};\n}}\n" for n, c in counts.items()),
    }


def test_a_command_may_write_its_own_profile(home, tmp_path):
    ends = commits(tmp_path / "repo", folding(read=500, parse=200), folding(read=500, parse=600))
    done = laptime(home, "explain", *ends, "--unit=ms", "--", "cp", "profile.txt", "{output}")
    assert done.stdout.splitlines()[2].split() == [
        "parse",
        "200",
        "ms",
        "600",
        "ms",
        "400",
        "ms",
        "yes",
    ]
    assert "parse grew from 200 ms to 600 ms. The commit edited it." in done.stdout


def test_identical_code_is_given_no_cause(home, tmp_path):
    ends = commits(tmp_path / "repo", folding(read=500), {})
    done = explain(home, ends, "cp", "profile.txt", "{output}")
    assert json.loads(done.stdout) == []
    assert f"Nothing clears the noise in {LOOKS[-1]} pairs" in done.stderr


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["sleep", "0.2"], "wrote no profile to {output}, and py-spy saw no Python run in it"),
        ([sys.executable, "-c", "raise SystemExit(3)"], "the command exited with 3"),
        (
            ["sh", "-c", 'printf "a;b 1\nb;" >"$0"', "{output}"],
            "line 2: 'b;' is no stack and count",
        ),
    ],
)
def test_a_command_that_gives_no_profile_is_an_error(command, message, home, tmp_path):
    ends = commits(tmp_path / "repo", folding(read=1), {})
    assert message in explain(home, ends, *command, status=1).stderr


def test_a_profiler_that_is_forbidden_says_what_to_do(home, tmp_path):
    (tmp_path / "py-spy").write_text("#!/bin/sh\necho 'Error: Permission Denied' >&2; exit 1")
    (tmp_path / "py-spy").chmod(0o755)
    ends = commits(tmp_path / "repo", folding(read=1), {})
    path = {"PATH": f"{tmp_path}:/usr/bin:/bin"}
    done = laptime(home, "explain", *ends, "--", "true", status=1, env=path)
    assert "py-spy may not read the command's memory here" in done.stderr


def test_a_run_that_py_spy_loses_is_repeated(home, tmp_path):
    stand_in = tmp_path / "py-spy"
    stand_in.write_text(
        '#!/bin/sh\nrm "$0.lost" 2>/dev/null || { touch "$0.lost"; exit; }\n'
        'echo "process 1;process 2;f (a.py:1) 9" >"${7#--output=}"; shift 8; exec "$@"'
    )
    stand_in.chmod(0o755)
    ends, path = commits(tmp_path / "repo", folding(read=1), {}), f"{tmp_path}:/usr/bin:/bin"
    assert (
        "Nothing clears" in laptime(home, "explain", *ends, "--", "true", env={"PATH": path}).stdout
    )


def test_a_profiler_that_is_missing_says_what_to_do(monkeypatch):
    monkeypatch.setattr(profilers.shutil, "which", lambda _: None)
    with pytest.raises(profilers.LaptimeError, match="pip install py-spy"):
        profilers._find_py_spy()


def noisy(chance, planted):
    """Two hundred functions, on a machine whose speed varies from run to run."""
    speed = chance.lognormvariate(0, 0.05)
    times = {
        (Frame("main"), Frame(f"f{n}")): speed * chance.gauss(1, 0.1) / (n + 1) for n in range(200)
    }
    times[Frame("main"), Frame("f9")] += planted
    return Profile(times)


@pytest.mark.parametrize(("planted", "named"), [(0, range(3)), (0.6, [40])])
def test_noise_is_seldom_named_and_a_tenth_more_always_is(planted, named):
    chance = random.Random(1)
    found = [
        Profiles(*([noisy(chance, more) for _ in range(LOOKS[0])] for more in (0, planted))).grown(
            Source()
        )
        for _ in range(40)
    ]
    assert sum(bool(rows) and (not planted or rows[0].name == "f9") for rows in found) in named


@pytest.mark.parametrize("wrapper", [(), (Frame("retrying"),)])
def test_thin_growth_is_given_to_the_function_that_is_called_more(wrapper):
    def profile(calls, around):
        parsing = (Frame("main"), *around, Frame("parse"), Frame("tokens"))
        leaves = {(*parsing, Frame(f"leaf{n}")): calls * 0.01 for n in range(20)}
        return Profile({(Frame("main"),): 0.2, **leaves})

    profiles = Profiles([profile(1, ())] * 10, [profile(2, wrapper)] * 10)
    grown = profiles.grown(Source(is_edited=lambda frame: frame in wrapper))
    assert [row.name for row in grown if row.includes_callees] == [
        *(frame.name for frame in wrapper),
        "parse",
    ]


def test_a_function_that_the_commit_names_is_given_beside_its_busy_callee():
    def profile(calls):
        leaf = (Frame("main"), Frame("highlight"), Frame("format"), Frame("tokens"))
        return Profile({(Frame("main"),): 0.2, leaf: 0.2 * calls})

    profiles = Profiles([profile(1)] * 10, [profile(2)] * 10)
    grown = profiles.grown(Source(is_named=lambda frame: frame.name == "highlight"))
    assert [row.name for row in grown] == ["highlight", "tokens"]
