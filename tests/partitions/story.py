"""A seeded history of a few jobs, with something in it for every mart of tests."""

import random
import shutil
from datetime import timedelta

from laptime.archive.loads import Archive
from laptime.core.clock import midnight
from tests.support import arrival, day, git, ingest_all, junit, touch

JOBS = [("linux", "default"), ("linux", "asan"), ("mac", "default"), ("win's", "default")]
FILES, NAMES, COMMITS = 12, "abc", 20
SETTINGS = """
[tests]
health_days = 12
history_days = 16
max_age_days = 6

[projects.default]
repository = "{repository}"
quarantine = ["tests/test_9.py::T::a9"]

[[plans]]
name = "mac"
job = "mac"
shards = 2
"""


class Story:
    """Files arrive in one home. Others get a copy of its archive, so that all dates agree."""

    def __init__(self, seed, home, repository):
        self.chance, self.home, self.repository = random.Random(seed), home, repository
        touch(repository, *(f"tests/test_{file}.py" for file in [*range(FILES), "moved"]))
        git(repository, "init", "-b", "main")
        git(repository, "add", ".")
        self.commits = []
        for number in range(COMMITS):
            git(repository, "commit", "--allow-empty", "-m", "c", at=f"{day(number)}T00:00:00Z")
            self.commits.append(git(repository, "rev-parse", "HEAD"))

    def give(self, home, more_settings=""):
        home.settings_file.write_text(SETTINGS.format(repository=self.repository) + more_settings)
        for load_id in Archive(home).ids() - Archive(self.home).ids():
            Archive(home).remove(load_id)

        def copy_if_new(source, target):
            if not (home.root / target).exists():
                shutil.copy2(source, target)

        shutil.copytree(
            self.home.archive, home.archive, dirs_exist_ok=True, copy_function=copy_if_new
        )

    def chapters(self):
        """Yields after each, which is when to build."""
        runs = [(number, job) for number in range(COMMITS) for job in JOBS]
        late = self.chance.sample(runs[:56], 6)
        self.add(run for run in runs[:56] if run not in late and run[1] != JOBS[3])
        self.add_lists()
        yield
        self.add(run for run in runs[:72] if run[1] == JOBS[3] and run not in late)
        self.add(run for run in runs[56:72] if run[1] != JOBS[3])
        self.add([(17, JOBS[0]), (17, JOBS[2])], branch="topic", run_id="9000")
        yield
        self.add(late)
        self.add([(17, JOBS[1]), self.chance.choice(runs[40:72])], attempt=2)
        self.add([(3, JOBS[0])], project="other")
        yield
        for load in self.chance.sample(Archive(self.home).loads(), 5):
            Archive(self.home).remove(load.load_id)
        self.add(runs[72:75] + runs[76:])
        yield

    def add(self, runs, **labels):
        ingest_all(self.home, [file for run in runs for file in self._shards(*run, **labels)])

    def add_lists(self):
        disabled = {f"{name} (m.T)": ["1", "url", []] for name in ("a5", "nobody")}
        times = {"mac": {"default": {"tests/test_0.py": 50}}, "gpu": {"x": {"tests/test_1.py": 9}}}
        durations = {"tests/test_0.py::T::a0": 80, "tests/test_q.py::T::q": 70}
        files = [
            arrival(disabled, date=day(8)),
            *(arrival(times | {str(n): times["gpu"]}, date=day(n)) for n in (4, 13)),
            arrival(durations, date=day(13), job="split"),
        ]
        ingest_all(self.home, files)

    def _shards(self, number, job, attempt=1, **labels):
        at = midnight(day(number)) + timedelta(minutes=self.chance.randrange(1400))
        labels = {"run_id": str(100 + number), "commit": self.commits[number], **labels}
        for shard in range(2 if attempt == 1 else 1):
            cases = [
                self._case(number, JOBS.index(job), file, name)
                for file in range(shard, FILES, 2)
                for name in NAMES
                if not (file == 11 and job == JOBS[0] and number > 14)
            ]
            report = junit(*cases, timestamp=at + timedelta(seconds=shard), attempt=attempt)
            yield arrival(report, f"{shard}.xml", job=job[0], config=job[1], **labels)

    def _case(self, number, job, file, name):
        seconds = (4 + 6 * file) * self.chance.uniform(0.99, 1.01)
        seconds *= 3 if (file, name) == (3, "b") and job < 2 and number > 9 + job else 1
        seconds *= 1.4 if job == 2 and number > 11 else 1
        has_failed = (
            ((file, name) == (1, "a") and job != 2 and self.chance.random() < 0.3)
            or ((file, name) == (2, "c") and job % 2 and number > 14 + job // 2)
            or ((file, name) == (4, "a") and job == 0 and number > 1)
            or (file in (6, 8) and job < 2 and number == 12)
        )
        module = "moved" if file == 1 and number > 12 else file
        inside = '<failure message="no luck"/>' if has_failed else ""
        return f"tests.test_{module}.T", f"{name}{file}", round(seconds, 3), inside
