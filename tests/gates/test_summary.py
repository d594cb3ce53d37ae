"""`compare --against`. The other tests of the gates check that its verdicts are a home's."""

import gzip
import json
import shutil
from contextlib import chdir

import pytest

from laptime.core import masking
from laptime.core.settings import read_settings
from laptime.exports import summary, upkeep
from laptime.exports.summary import runs, series
from laptime.warehouse.published import connect
from tests.gates.helpers import command, commit, repository_of, summary_of, written
from tests.marts.stories import Stories, file
from tests.support import build, git, ingest, junit, serving

story = Stories()


def cases(message=None, seconds=1):
    return file("a", seconds, (1, f'<failure message="{message}"/>') if message else 1, 1, 1)


def against(address, report, *options, status):
    arguments = ("compare", report, "--against", address, "--fail-on-new", *options)
    done = command(None, *arguments, status=status)
    return done.stdout + done.stderr


def made(project, kept=None):
    with connect(project.home.root) as database:
        own = summary.summary_file(database, read_settings(project.home), project.name, kept)
    return own.to_bytes()


def with_history(project, *runs):
    """Main has a commit for each run. Returns the repository and those commits."""
    repository, hashes = repository_of(project), []
    project.configure(repository=project.name)
    for own in runs:
        (repository / "file").write_text(str(len(hashes)))
        hashes.append(commit(repository))
        project.run(own, commit=hashes[-1])
    return repository, hashes


def branched(project, repository, base, cases):
    git(repository, "switch", "-qC", "topic", base)
    return written(project, junit(*cases, branch="topic", commit=commit(repository)))


@story
def a_summary_that_cannot_be_trusted_is_an_error(project):
    project.run(cases())
    yield
    report, whole = written(project, junit(*cases())), summary_of(project).read_bytes()
    stored = json.loads(text := gzip.decompress(whole))
    for content, cause in (
        (b"", "empty"),
        (whole[:-4], "truncated"),
        (whole[: len(whole) // 2], "truncated"),
        (text[:-1], "truncated"),
        (b"<html>Sign in</html>", "not the main.json.gz"),
        ({"tests": []}, "not the main.json.gz"),
        (stored | {"version": 2}, "newer laptime"),
        (stored | {"tables": stored["tables"] | {"files": {}}}, "damaged"),
    ):
        said = against(written(project, content, "bad.gz"), report, status=1)
        assert "Nothing is judged" in said and "bad.gz" in said and cause in said, said
    assert "No such file" in against("nowhere.gz", report, status=1)
    assert "not of 'other'" in against(summary_of(project), report, "--project=other", status=1)


@story
def it_is_read_over_http(project):
    project.run(cases("no route"))
    yield
    report = written(project, junit(*cases("no route"), branch="topic"))
    whole = summary_of(project).read_bytes()
    unpacking = {"Content-Encoding": "gzip"}
    with serving((200, {}, whole), (200, unpacking, whole), (404, {}, b"")) as (url, _):
        for _ in range(2):
            assert "broken on main" in against(f"{url}/main.json.gz", report, status=0)
        said = against(f"{url}/main.json.gz?signature=hunter2", report, status=1)
    assert "HTTP 404" in said and "hunter2" not in said


@story
def a_shallow_clone_is_judged_at_its_merge_base_if_it_reaches_it(project):
    repository, hashes = with_history(project, cases(), cases("no route"), cases())
    yield
    report = branched(project, repository, hashes[1], cases("no route"))
    for depth, status, note in ((2, 0, hashes[1][:10]), (1, 1, "main's present level")):
        clone = repository.with_name(f"{project.name}-{depth}")
        git(repository, "clone", "-q", f"--depth={depth}", repository.as_uri(), clone)
        with chdir(clone):
            assert note in against(summary_of(project), report, status=status)


@story
def what_no_longer_fits_excuses_nothing_and_says_so(project):
    repository, hashes = with_history(project, cases("no route"), cases(), cases())
    yield
    report = branched(project, repository, hashes[0], cases("no route"))
    with pytest.MonkeyPatch.context() as patch, chdir(repository):
        patch.setattr(runs, "_FAILURES_SIZE", 1)
        assert "Rebase" in against(written(project, made(project), "small"), report, status=1)


@story
def thinned_levels_still_know_a_step(project):
    levels = [100, 101, 99, 100, 101, 100, 300, 301, 299, 300, 301, 300]
    repository, hashes = with_history(project, *(cases(seconds=level) for level in levels))
    yield
    exact = summary_of(project)
    with pytest.MonkeyPatch.context() as patch, chdir(repository):
        patch.setattr(series, "_EXACT_LEVELS", 1)
        thinned = written(project, made(project), "thinned")
        sizes = [len(gzip.decompress(x.read_bytes())) for x in (thinned, exact)]
        assert sizes[0] < sizes[1]
        for base, seconds, status in ((4, 101, 0), (4, 300, 1), (10, 300, 0)):
            report = branched(project, repository, hashes[base], cases(seconds=seconds))
            assert ("slower" in against(thinned, report, status=status)) == bool(status)


@story
def kept_pieces_give_what_a_fresh_export_does(project):
    kept = project.home.root / "kept"
    for job in ("linux", "mac"):
        project.run(cases(), job=job)
    yield
    before = made(project, kept)
    project.report(cases("no route"), minutes=5, job="mac", attempt=2)
    yield
    assert before != made(project, kept) == made(project)


test_story = story.as_test()


def test_messages_are_withheld_without_the_homes_own_secrets(new_home, tmp_path):
    home = new_home()
    settings = home.root / "laptime.toml"
    settings.write_text("[secrets]\npatterns = ['ACME-\\d+']\n[projects.empty]")
    ingest(home, junit(*cases()))
    build(home)
    upkeep.refresh(home, read_settings(home))
    exported, report = home.exports / "default/main.json.gz", tmp_path / "report.xml"
    assert b"ACME" not in gzip.decompress(exported.read_bytes())

    report.write_text(junit(*cases("bad key ACME-123"), branch="topic"))
    masking.use_patterns(())
    said = against(exported, report, "--format=markdown", status=1)
    assert "ACME" not in said and "messages are left out" in said
    shutil.copy(settings, tmp_path)
    assert "bad key ***" in against(exported, report, "--home", tmp_path, status=1)

    # A project's first day.
    first = home.exports / "empty/main.json.gz"
    assert "1 test failed" in against(first, report, status=1)
    report.write_text(junit(*cases(), branch="topic"))
    assert "nothing can be found missing" in against(first, report, status=0)
