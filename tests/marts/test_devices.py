"""Only the devices that a file touches are judged again, and the marts are a clean build's."""

import random
import shutil
from datetime import timedelta
from graphlib import TopologicalSorter

from laptime.archive.loads import Archive
from laptime.core.clock import midnight
from laptime.warehouse.writer import open_writer
from tests.in_process import build_nodes
from tests.support import arrival, build, day, git, ingest_all, marts, rows

HEADER = "kernel,device,run_id,run_at,commit,branch,mean_us,peak_memory_bytes"
COMMITS = 6
# Each project has its own luck, so that one build tries many orders.
PROJECTS = [f"p{number}" for number in range(7)]
# Luck seldom brings these. Device b's run comes late, and changes what a's runs mean.
# A run is its device, its day and its commit.
STORIES = {
    "reordered": [("a", 1, "c1"), ("a", 2, "c2"), ("b", 0, "c2")],
    "renumbered": [("a", 1, "c1"), ("a", 2, "c2"), ("b", 0, "c0")],
    "stood_still": [*(("a", night, "c1") for night in range(5)), ("b", 5, "c1")],
    "outdated": [("a", 0, "c1"), ("a", 2, "c1"), ("b", 1, "c2")],
}


def upload(chance, project):
    """A run on one or two devices. Runs share ids, commits and moments, on and across devices."""
    night = chance.randrange(8)
    run_id = chance.choice(["nightly", f"r{night}", f"r{night}", *["abcdefab", "fedcbafe"] * 2])
    run_at = midnight(day(night if run_id[0] in "nr" else 3))
    if chance.random() < 0.1:
        run_at += timedelta(days=40)
    commit = chance.choice(["", "c0", "c0", f"c{chance.randrange(COMMITS)}"])
    branch = chance.choice(["main", "topic", "gh-readonly-queue/main/pr-1", *[""] * 12])
    lines = [
        f"{kernel},{device},{run_id},{run_at},{commit},{branch},"
        f"{chance.choice([10.1234567, 20, 21, 40, 80])},{chance.choice(['', 0, 100, 200])}"
        for device in chance.sample("abc", chance.choice([1, 1, 1, 2]))
        for kernel in chance.sample("klm", chance.randint(2, 3))
    ]
    return arrival("\n".join([HEADER, *lines]), project=project)


def run_of(project, device, night, commit, branch="main", run_id=None):
    run = f"{device},{run_id or f'r{night}'},{day(night)},{commit},{branch}"
    return arrival(f"{HEADER}\nk,{run},{10 + night},100", project=project)


def make_repository(home, order):
    shutil.rmtree(home.root / "code", ignore_errors=True)
    git(home.root, "init", "-qb", "main", "code")
    for number in order:
        git(home.root / "code", "commit", "--allow-empty", "-qm", f"c{number}")
        git(home.root / "code", "tag", f"c{number}")
    git(home.root / "code", "branch", "topic")


def configure(home, main_branch="main", more=""):
    """Every third project has the repository."""
    sections = (
        f'[projects.{name}]\nmain_branch = "{main_branch}"\n'
        + ('repository = "code"\n' if number % 3 == 0 else "")
        for number, name in enumerate(PROJECTS)
    )
    home.settings_file.write_text("".join(sections) + more)


def build_half(home, last):
    """Stops after this model, and loses its draft as a killed build does."""
    with open_writer(home) as writer:
        writer.load_all()
        stale = writer.stale()
        order = TopologicalSorter(writer.project.manifest["parent_map"]).static_order()
        ids = [id for id in order if id in stale]
        build_nodes(writer, set(ids[: ids.index(f"model.laptime.{last}") + 1]))
    home.draft_database.unlink()


def everything(home):
    """Few changes of a history are enough to change a mart."""
    with open_writer(home) as writer, writer.connect() as work:
        steps = {
            name: work.execute(f"from intermediate.int_kernel_{name} order by all").fetchall()
            for name in ("points", "histories")
        }
    return marts(home, without=()) | steps


def test_building_after_each_step_ends_as_a_clean_build(new_home):
    chance, home = random.Random(0), new_home()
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
    ingest_all(home, (run_of(name, *run) for name, runs in STORIES.items() for run in runs[:-1]))
    # Runs with such ids go by the arrival of their first file, which will be forgotten.
    first, *others = (
        run_of("forgotten", device, 0, "", run_id=run_id)
        for device, run_id in [("b", "abcdefab"), ("a", "fedcbafe"), ("a", "abcdefab")]
    )
    ingest_all(home, [first, *others])
    build(home)
    configure(home)
    build(home)
    configure(home, more="[[thresholds]]\nmin_change = 0.1")
    build(home)
    add(1)
    build(home)
    forget(chance.choice)
    build_and_compare()

    add(1)
    ingest_all(home, (run_of(name, *runs[-1]) for name, runs in STORIES.items()))
    archive.remove(first.identity)
    build_half(home, last="int_kernel_devices")
    forget(lambda loads: loads[-1] if chance.random() < 0.5 else loads[0])
    build_half(home, last="kernel_baselines")
    make_repository(home, chance.sample(range(COMMITS), COMMITS))
    build_and_compare()
    assert rows(home, "from kernel_baselines") and rows(home, "from kernel_changes")


def test_a_file_has_no_other_device_judged_again(new_home):
    home = new_home()
    make_repository(home, range(COMMITS))
    home.settings_file.write_text('[projects.default]\nrepository = "code"')

    def run(device, night, **more):
        return run_of("default", device, night, f"c{night}", **more)

    def judged_after(*runs):
        """What is built again loses its mark."""
        ingest_all(home, runs)
        with open_writer(home) as writer, writer.connect() as work:
            work.execute("update intermediate.int_kernel_levels set usual_spike = -1")
        build(home)
        with open_writer(home) as writer, writer.connect() as work:
            found = work.execute("""
                select distinct device from intermediate.int_kernel_series
                join intermediate.int_kernel_levels using (series_id) where usual_spike != -1
            """)
            return {device for (device,) in found.fetchall()}

    ingest_all(home, (run(device, night) for device in "ab" for night in (0, 2, 3)))
    build(home)
    assert judged_after(run("a", 4)) == {"a"}, "the first run of a new commit"
    assert judged_after(run("b", 4, run_id="own")) == {"b"}, "another run of that commit"
    late, of_a_branch = run("a", 1), run("b", 5, branch="topic")
    assert judged_after(late, of_a_branch) == {"a"}, "the others are only renumbered"
