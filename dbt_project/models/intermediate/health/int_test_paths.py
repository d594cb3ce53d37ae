"""Finds each test file in its project's repository, by the gates' rule."""

import json
from typing import Any

_JOBS = """
    select job, config, list(test_file), list(test_file) filter (where not is_current)
    from files_to_find where project = ? group by all
"""
_PATHS = "select project, list(path) from repository_files group by all"
_COLUMNS = dict.fromkeys(("project", "job", "config", "test_file", "path"), "varchar")


def model(dbt: Any, session: Any) -> Any:
    from laptime.gates.checkout import Checkout

    files, repositories = dbt.ref("int_files_to_find"), dbt.ref("stg_raw__repository_files")
    session.register("files_to_find", files)
    session.register("repository_files", repositories)
    rows = []
    for project, paths in session.execute(_PATHS).fetchall():
        checkout = Checkout(paths.copy)
        for job, config, names, gone in session.execute(_JOBS, [project]).fetchall():
            found = checkout.locate(names, f"{job} {config}", gone or ())
            rows += [(project, job, config, name, found.get(name)) for name in names]
    session.execute(
        "create or replace temporary table found_paths as "
        f"select unnest(from_json(?, '{json.dumps([_COLUMNS])}'), max_depth := 2)",
        [json.dumps([dict(zip(_COLUMNS, row, strict=True)) for row in rows])],
    )
    return session.table("found_paths")
