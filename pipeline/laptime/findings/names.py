"""Finds the test files, tests and kernels that a name stands for."""

import re
from collections.abc import Collection
from difflib import get_close_matches
from typing import NamedTuple

from laptime.core.errors import LaptimeError
from laptime.core.text import shown
from laptime.findings.points import OF_A_SNAPSHOT, SEPARATOR, TEST_KEY
from laptime.warehouse.published import Database

_OF_PROJECT = "project = coalesce($project, project)"
_FILES_AND_KERNELS = f"""
    select distinct project, kind, key, key from (
        select project, 'file' as kind, test_file as key
        from test_file_timings where {OF_A_SNAPSHOT}
        union all select project, 'file', test_file from run_file_timings
        union all select project, 'kernel', kernel from kernel_timings
        union all select project, 'kernel', kernel from measurements
    )
    where {_OF_PROJECT}
"""
_TESTS = f"""
    select project, 'test', {TEST_KEY}, name from (
        select project, test_file, test_class, test_name, max(name) as name
        from test_case_results where {_OF_PROJECT} and {{}} group by all
    )
"""
_NAMED_TESTS = _TESTS.format("contains($name, test_name)")
_LIKENESS = "jaro_similarity(test_name, $name)"
_IS_ALIKE = f"(contains(lower(test_name), lower($name)) or {_LIKENESS} > 0.85)"
_ALIKE_TESTS = f"{_TESTS.format(_IS_ALIKE)} order by {_LIKENESS} desc limit 200"

_BY_FILE = r"""concat_ws(
    '::', test_file,
    nullif(regexp_extract(nullif(test_class, test_file), '(?:^|\.)([A-Z][^.]*)$', 1), ''), test_name
)"""
IS_NAMED = "(name glob $name or name = $name)"
IS_TEST_NAMED = f"({IS_NAMED} or {_BY_FILE} glob $name or {_BY_FILE} = $name)"
"""`--name` takes a test's `name`, and also `file::Class::name` where that differs."""
FILES_OF_NAMED_TESTS = f"""
    select (project, test_file)
    from (select distinct project, test_file, test_class, test_name, name from test_case_results)
    where {IS_TEST_NAMED}
"""


class Subject(NamedTuple):
    project: str
    kind: str
    """`file`, `test` or `kernel`."""
    key: str
    """As in `points`."""
    name: str

    @property
    def spellings(self) -> set[str]:
        """The names that people and other tools give it."""
        if self.kind == "kernel":
            return {self.key}
        file, *rest = self.key.split(SEPARATOR)
        files = {file, f"{file}.py", file.removesuffix(".py")}
        if not rest:
            return files
        test_class, name = rest
        module = file.removesuffix(".py").replace("/", ".")
        in_module = test_class.rpartition(f"{module}.")[2]
        classes = {test_class, test_class.rpartition(".")[2], in_module}
        within = {
            name,
            self.name.removeprefix(f"{file}::"),
            f"{in_module.replace('.', '::')}::{name}",
        }
        within |= {f"{own}{between}{name}" for own in classes for between in ("::", ".", "#")}
        within |= {f"{name} ({prefix}{own})" for own in classes for prefix in ("", "__main__.")}
        return within | {f"{file}::{test}" for file in files for test in within}


def find_subjects(database: Database, name: str, project: str | None) -> list[Subject]:
    def read(sql: str, **parameters: str) -> list[Subject]:
        rows = database.execute(sql, {"project": project, **parameters}).fetchall()
        return sorted(Subject(*row) for row in rows)

    subjects = read(_FILES_AND_KERNELS) + read(_NAMED_TESTS, name=name)
    exact = [subject for subject in subjects if subject.name == name]
    if found := exact or [s for s in subjects if name.removeprefix("./") in s.spellings]:
        return found
    subjects += read(_ALIKE_TESTS, name=name.rpartition("::")[2])
    message = f"No test file, test or kernel is named {shown(name, 200)}"
    message += f" in {project}." if project else "."
    meant = {re.split(r"::|/", subject.name)[-1]: subject.name for subject in subjects}
    meant |= {subject.name: subject.name for subject in subjects}
    alike = list(dict.fromkeys(meant[miss] for miss in near_misses(name, meant)))
    raise LaptimeError(f"{message} {did_you_mean(alike)}".rstrip())


def near_misses(pattern: str, names: Collection[str]) -> list[str]:
    text = pattern.strip("*").lower()
    containing = sorted((name for name in names if text in name.lower()), key=lambda n: (len(n), n))
    return containing[:3] or get_close_matches(pattern, names)


def did_you_mean(names: list[str]) -> str:
    return f"Did you mean {' or '.join(shown(name, 200) for name in names)}?" if names else ""
