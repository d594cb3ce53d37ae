"""A published warehouse with a new day waiting, and the ways to kill what works on it.

The crash benchmark uses this too.
"""

import os
import shutil
import signal
import subprocess
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from laptime.archive.loads import Archive
from laptime.core.home import Home
from laptime.core.labels import Labels
from laptime.intake.acceptance import Intake
from laptime.intake.arrivals import Arrival
from laptime.intake.sources.local import take_paths
from tests.support import build, day, ingest, junit, kernel_csv, marts, start


def files_of(days):
    """Each kind of incremental model gets rows, and things slow down from the fourth day."""
    for number in days:
        time_s = (100 + number / 8) * (2 if number >= 3 else 1)
        yield f"kernels-{day(number)}.csv", kernel_csv({"k": [time_s], "steady": [5]}, number)
        yield f"times-{day(number)}.json", f'{{"linux": {{"cpu": {{"test_a": {time_s}}}}}}}'
        yield f"report-{day(number)}.xml", junit(("tests.test_b.TestB", "test_c", time_s))


@dataclass(frozen=True)
class Scene:
    published: Home
    new_files: Path
    old: dict
    new: dict
    """The marts of a clean build of everything."""
    load_ids: set

    @classmethod
    def make(cls, published, clean, folder):
        for home, days in ((published, range(3)), (clean, range(6))):
            for name, content in files_of(days):
                ingest(home, content, name)
            build(home)
        for name, content in files_of(range(3, 6)):
            (folder / name).write_text(content)
        return cls(published, folder, marts(published), marts(clean), Archive(clean).ids())

    def copy(self, folder):
        return Home(shutil.copytree(self.published.root, folder, symlinks=True))

    def ingest(self, home):
        take_paths(Intake(home), [self.new_files], Arrival("", b"", Labels(), "ingest"))

    def check_whole(self, home):
        assert marts(home) in (self.old, self.new)
        archive = Archive(home)
        assert all(archive.is_intact(archive.get(load_id)) for load_id in archive.ids())

    def check_recovered(self, home):
        assert Archive(home).ids() == self.load_ids
        assert marts(home) == self.new


@contextmanager
def killed(home, *arguments, with_children=True):
    """Starts a command, and sends it kill -9 when the block ends."""
    options = {"start_new_session": True, "stdout": subprocess.DEVNULL}
    with start(home, *arguments, **options) as process:
        try:
            yield process
        finally:
            with suppress(ProcessLookupError):
                (os.killpg if with_children else os.kill)(process.pid, signal.SIGKILL)


def until_it_says(process, text):
    assert any(text in line for line in process.stderr), f"it never said {text}"


def until_it_adds(process, folder, pattern):
    before = set(folder.glob(pattern))
    while set(folder.glob(pattern)) <= before:
        assert process.poll() is None, process.stderr.read()
        time.sleep(0.0005)
