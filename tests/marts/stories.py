"""Stories: a project's runs, and what the marts must make of them.

A story is a generator. It ingests, yields to have the marts built, and then asserts. Each has a
project of its own in one home, so the stories of a file share their builds.
"""

import json
from datetime import datetime, timedelta

import pytest

from laptime.exports.lists import list_files
from laptime.sharding.planner import Layout, make_plan
from laptime.sharding.workload import read_workload
from laptime.warehouse.published import connect
from tests.support import arrival, build, ingest, ingest_all, junit, keeping_open, rows

FAILED, SKIPPED = "<failure/>", "<skipped/>"
START = datetime(2026, 1, 1)  # noqa: DTZ001


def file(name, *seconds):
    """The cases of `tests/test_<name>.py`. Each is its seconds, or those and its outcome."""
    return [
        (f"tests.test_{name}", f"test_{number}", *(case if isinstance(case, tuple) else [case]))
        for number, case in enumerate(seconds)
    ]


class Project:
    def __init__(self, home, name):
        self.home, self.name, self.run_count = home, name, 0

    def ingest(self, content, name="file", **labels):
        return ingest(self.home, content, name, project=self.name, **labels)

    def send(self, content, name="file", **labels):
        """As `ingest`, but it returns nothing, so a story's many files can go in together."""
        self.ingest(content, name, **labels)

    def run(self, *reports, times=1, **labels):
        """Run `rN` of commit `cN`, two hours after the last one, with a report for each shard."""
        for _ in range(times):
            self.run_count += 1
            self.report(*reports, **labels)

    def report(self, *reports, minutes=0, properties=None, **labels):
        """More reports of the last run."""
        labels = {"run_id": f"r{self.run_count}", "commit": f"c{self.run_count}", **labels}
        for shard, cases in enumerate(reports):
            at = START + timedelta(hours=2 * self.run_count, minutes=minutes, seconds=shard)
            self.send(junit(*cases, timestamp=at, **properties or {}), **labels)

    def configure(self, **settings):
        """Replaces the project's table in `laptime.toml`."""
        path, title = self.home.root / "laptime.toml", f'[projects."{self.name}"]'
        tables = path.read_text().split("\n\n") if path.exists() else []
        own = "\n".join([title, *(f"{key} = {value!r}" for key, value in settings.items())])
        path.write_text("\n\n".join([*(t for t in tables if not t.startswith(title)), own]))

    def select(self, columns, mart, where="true", order="all"):
        sql = f"select {columns} from {mart} where project = ? and {where} order by {order}"
        found = rows(self.home, sql, self.name)
        return found if "," in columns else [only for (only,) in found]

    @property
    def weights(self):
        name = r"regexp_extract(test_file, 'test_(.*)\.py', 1)"
        return dict(self.select(f"{name}, weight_s", "shard_weights", "basis = 'job_config'"))

    @property
    def statuses(self):
        """The first letter of the status of each of main's runs."""
        return "".join(self.select("status[1]", "runs", "is_main", "run_number"))

    @property
    def findings(self):
        return self.select("name, previous_commit, commit, state", "findings")

    @property
    def flaky(self):
        return self.select("test_name", "flaky_tests")

    @property
    def failing(self):
        return self.select("test_name, previous_commit, commit, failing_runs", "failing_tests")

    @property
    def quarantined(self):
        return [test["test_name"] for test in json.loads(self.exports["quarantine.json"])["tests"]]

    @property
    def exports(self):
        with connect(self.home.root) as database:
            return list_files(database, self.name)

    def plan(self, shard_count, job="default"):
        with connect(self.home.root) as database:
            workload = read_workload(database, self.name, job, "default")
        return make_plan(workload, shard_count, Layout())


class _BatchingProject(Project):
    """What it is sent waits until the story yields or looks at the home."""

    def __init__(self, home, name):
        self._home, self._waiting, self.name, self.run_count = home, [], name, 0

    @property
    def home(self):
        self.deliver()
        return self._home

    def send(self, content, name="file", **labels):
        self._waiting.append(arrival(content, name, project=self.name, **labels))

    def deliver(self):
        waiting, self._waiting = self._waiting, []
        ingest_all(self._home, waiting)


class Stories:
    def __init__(self):
        self._stories = {}

    def __call__(self, story):
        self._stories[story.__name__] = story

    def as_test(self):
        """A test for each story. Call this after the last one."""
        failures, homes = {}, []

        @pytest.mark.parametrize("name", self._stories)
        def test(new_home, name):
            if not homes:
                homes.append(new_home())
                failures.update(dict.fromkeys(self._stories, AssertionError("a build has failed")))
                self._tell(homes[0], failures)
            if name in failures:
                raise failures[name]

        return test

    def _tell(self, home, failures):
        going = {name: self._steps(home, name) for name in self._stories}
        while going:
            with keeping_open(home):
                for name, steps in list(going.items()):
                    try:
                        next(steps)
                    except StopIteration:
                        del going[name], failures[name]
                    except (Exception, pytest.fail.Exception) as error:
                        failures[name] = error
                        del going[name]
            if going:
                build(home)

    def _steps(self, home, name):
        project = _BatchingProject(home, name)
        for _ in self._stories[name](project):
            project.deliver()
            yield
        project.deliver()
