"""What a test said each time that it failed in one run."""

from collections.abc import Mapping

from laptime.core.errors import LaptimeError
from laptime.core.tabular import Record
from laptime.core.text import shown
from laptime.findings.names import Subject, find_subjects
from laptime.findings.points import SEPARATOR, TEST_KEY
from laptime.warehouse.published import Database, records

_FAILED_TESTS = f"""
    select project, 'test', {TEST_KEY}, max(name) from test_failures
    where project = coalesce($project, project)
        and (contains($name, test_name) or contains(test_file, $stem))
    group by all
"""
_RUN = ("project", "run_id", "run_on", "commit", "branch")
_FAILURES = f"""
    select
        project, run_id, run_on, commit, branch, failures.job, failures.config, test_file,
        test_class, test_name, name, failures.attempt, is_retried, failures.job_url,
        reports.started_at, load_id, case_number
    from test_failures as failures
    inner join (select run_key, commit, branch from runs) using (run_key)
    inner join (select load_id, started_at from run_reports) as reports using (load_id)
    where list_contains($keys, project || chr(31) || {TEST_KEY})
    order by name, job, config, attempt, started_at, load_id, case_number
"""
_SAID = (
    "select message, details from test_failures where (run_on, load_id, case_number) = (?, ?, ?)"
)


def read_failures(
    database: Database, name: str, project: str | None, wanted: Mapping[str, str]
) -> tuple[list[Record], list[str]]:
    """Its failed attempts in the newest run that has the `wanted` labels, and other such runs' ids.

    A test file stands for all its tests.
    """
    keys = [test.project + SEPARATOR + test.key for test in _failed_tests(database, name, project)]
    if not keys:
        # This raises an error that suggests names, if nothing has this one.
        known = find_subjects(database, name, project)
        raise LaptimeError(f"{shown(known[0].name, 200)} has failed in no stored report.")
    every = records(database, _FAILURES, {"keys": keys})
    rows = [row for row in every if all(row[label] == value for label, value in wanted.items())]
    newest_first = sorted(rows or every, key=lambda row: row["started_at"], reverse=True)
    ids = list(dict.fromkeys(row["run_id"] for row in newest_first))
    if not rows:
        labels = " and ".join(f"the {x.removesuffix('_id')} {shown(wanted[x])}" for x in wanted)
        raise LaptimeError(
            f"It has no failure with {labels}. It last failed in the run {shown(ids[0])}."
        )
    own = [row for row in rows if all(row[label] == newest_first[0][label] for label in _RUN)]
    for row in own:
        row |= records(database, _SAID, [row["run_on"], row["load_id"], row.pop("case_number")])[0]
    return own, ids[1:]


def _failed_tests(database: Database, name: str, project: str | None) -> list[Subject]:
    plain = name.removeprefix("./")
    wanted = {"project": project, "name": name, "stem": plain.removesuffix(".py")}
    tests = [Subject(*row) for row in database.execute(_FAILED_TESTS, wanted).fetchall()]

    def file_of(test: Subject) -> Subject:
        return test._replace(key=test.key.partition(SEPARATOR)[0])

    return (
        [test for test in tests if test.name == name]
        or [test for test in tests if plain in test.spellings]
        or [test for test in tests if plain in file_of(test).spellings]
    )
