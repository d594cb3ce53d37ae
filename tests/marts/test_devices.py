"""Only the devices that a file touches are judged again, and the marts are a clean build's."""

import random
import shutil
from datetime import timedelta
from graphlib import TopologicalSorter

import pytest

from laptime.archive.loads import Archive
from laptime.core.clock import midnight
from laptime.warehouse.writer import open_writer
from tests.in_process import build_nodes
from tests.support import arrival, build, day, git, ingest, ingest_all, marts, rows

HEADER = "kernel,device,run_id,run_at,commit,branch,mean_us,peak_memory_bytes"
COMMITS = 6
# Each project has its own luck, so that one build tries many orders.
PROJECTS = [f"p{number}" for number in range(24)]


def upload(chance, project):
    """A run on one or two devices. Runs share ids, commits and moments, on and across devices."""
    night = chance.randrange(8)
    run_id = chance.choice(["nightly", f"r{night}", f"r{night}", *["abcdefab", "fedcbafe"] * 2])
    run_at = midnight(day(night if run_id[0] in "nr" else 3))
    if chance.random() < 0.1:
        run_at += timedelta(days=40)
    commit = chance.choice(["", "c0", "c0", f"c{chance.randrange(COMMITS)}"])
    branch = chance.choice(["topic", "gh-readonly-queue/main/pr-1", *["main"] * 6])
    lines = [
        f"{kernel},{device},{run_id},{run_at},{commit},{branch},"
        f"{chance.choice([10.1234567, 20, 21, 40, 80])},{chance.choice(['', 0, 100, 200])}"
        for device in chance.sample("abc", chance.choice([1, 1, 1, 2]))
        for kernel in chance.sample("klm", chance.randint(2, 3))
    ]
    return arrival("\n".join([HEADER, *lines]), project=project)


def make_repository(home, order):
    shutil.rmtree(home.root / "code", ignore_errors=True)
    git(home.root, "init", "-qb", "main", "code")
    for number in order:
        git(home.root / "code", "commit", "--allow-empty", "-qm", f"c{number}")
        git(home.root / "code", "tag", f"c{number}")


def configure(home, main_branch="main", more=""):
    """Every other project has the repository."""
    sections = (
        f'[projects.{name}]\nmain_branch = "{main_branch}"\n'
        + ('repository = "code"\n' if number % 2 else "")
        for number, name in enumerate(PROJECTS)
    )
    home.settings_file.write_text("".join(sections) + more)


def build_half(home, chance):
    """Stops among the kernels' models, and may lose its draft as a killed build does."""
    with open_writer(home) as writer:
        writer.load_all()
        stale = writer.stale()
        order = TopologicalSorter(writer.project.manifest["parent_map"]).static_order()
        ids = [id for id in order if id in stale]
        first = ids.index("model.laptime.int_kernel_devices")
        build_nodes(writer, set(ids[: chance.randint(first + 1, len(ids))]))
    if chance.random() < 0.5:
        home.draft_database.unlink()


def everything(home):
    """Few changes of a history are enough to change a mart."""
    with open_writer(home) as writer, writer.connect() as work:
        steps = {
            name: work.execute(f"from intermediate.int_kernel_{name} order by all").fetchall()
            for name in ("points", "histories")
        }
    return marts(home, without=()) | steps


@pytest.mark.parametrize("seed", range(1))
def test_building_after_each_step_ends_as_a_clean_build(new_home, seed):
    chance, home = random.Random(seed), new_home()
    archive = Archive(home)

    def add(count):
        ingest_all(home, (upload(chance, name) for name in PROJECTS for _ in range(count)))

    def forget(pick):
        loads = archive.loads()
        for name in PROJECTS:
            archive.remove(pick([x for x in loads if x.labels.project == name]).load_id)

    def build_and_compare():
        build(home)
        clean = new_home()
        shutil.copytree(home.archive, clean.archive, dirs_exist_ok=True)
        shutil.copytree(home.root / "code", clean.root / "code")
        shutil.copy(home.settings_file, clean.root)
        build(clean)
        ours = everything(home)
        for name, expected in everything(clean).items():
            assert ours[name] == expected, name

    make_repository(home, range(COMMITS))
    configure(home, main_branch="topic")
    add(14)
    build(home)
    configure(home)
    build(home)
    configure(home, more="[[thresholds]]\nmin_change = 0.1")
    build(home)
    add(1)
    build_and_compare()

    forget(chance.choice)
    build_and_compare()

    add(1)
    build_half(home, chance)
    forget(lambda loads: loads[-1] if chance.random() < 0.5 else loads[0])
    build_half(home, chance)
    make_repository(home, chance.sample(range(COMMITS), COMMITS))
    build_and_compare()
    assert rows(home, "from kernel_baselines") and rows(home, "from kernel_changes")


def night_of(device, night, branch="main"):
    line = f"k,{device},r{night},{day(night)},c{night},{branch},{10 + night},100"
    return f"{HEADER}\n{line}"


def test_a_file_has_no_other_device_judged_again(new_home):
    home = new_home()
    make_repository(home, range(COMMITS))
    home.settings_file.write_text('[projects.default]\nrepository = "code"')

    def judged_again():
        """What is built again loses its mark."""
        with open_writer(home) as writer, writer.connect() as work:
            work.execute("update intermediate.int_kernel_levels set usual_spike = -1")
        build(home)
        with open_writer(home) as writer, writer.connect() as work:
            found = work.execute("""
                select distinct device from intermediate.int_kernel_series
                join intermediate.int_kernel_levels using (series_id) where usual_spike != -1
            """)
            return {device for (device,) in found.fetchall()}

    ingest_all(home, (arrival(night_of(d, night)) for d in "ab" for night in (0, 2, 3)))
    build(home)
    ingest(home, night_of("a", 4))
    assert judged_again() == {"a"}, "the first run of a new commit"
    ingest(home, night_of("b", 4).replace("r4", "own"))
    assert judged_again() == {"b"}, "another run of that commit"
    ingest(home, night_of("a", 1))
    ingest(home, night_of("b", 5, "topic"))
    assert judged_again() == {"a"}, "a late run, which renumbers the others, and a branch's"
