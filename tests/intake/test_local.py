import os
import time

from laptime.archive.loads import Archive
from laptime.core.settings.sources import Source
from laptime.intake.acceptance import Intake
from laptime.intake.sources import inbox
from laptime.intake.sources.finished import MIN_SETTLE_S
from laptime.intake.sources.pull import pull_all, pull_source
from tests.support import junit

REPORT = junit(("C", "t", 1))


def settled(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (1, 1))
    return path


def test_a_glob_takes_each_file_once_with_its_labels(home):
    def pull():
        intake = Intake(home)
        pull_source(home, Source(name="ci", glob="ci/**/*.xml", project="p", job="linux"), intake)
        return intake.receipt

    settled(home.root / "ci/2026-01-05/a.xml", REPORT)
    settled(home.root / "ci/bad.xml", REPORT[:-3])
    first = pull()
    [load] = first.accepted
    assert (load.labels.job, str(load.measured_on), len(first.refused)) == (
        "linux",
        "2026-01-05",
        1,
    )
    assert pull().handled == 0


def test_a_glob_refuses_a_file_with_faulty_labels_once_and_reads_it_when_they_are_mended(home):
    def pull(labels):
        settled(home.root / "ci/pr/laptime.json", labels)
        intake = Intake(home)
        pull_source(home, Source(name="ci", glob="ci/**/*.xml", project="p"), intake)
        return intake.receipt

    settled(home.root / "ci/pr/a.xml", REPORT)
    assert len(pull('{"branch": ').refused) == 1
    assert pull('{"branch": ').handled == 0
    assert [load.labels.branch for load in pull('{"branch": "pr"}').accepted] == ["pr"]
    # The labels of the folder's next run do not reach back to this one.
    assert pull('{"branch": "next"}').handled == 0


def test_the_inbox_leaves_half_written_files_alone(home):
    settled(home.inbox / "p/.test_durations", '{"a.py::t": 1}')
    settled(home.inbox / "p/download.xml.part", REPORT[:9])
    (home.inbox / "p/growing.xml").write_text(REPORT[:9])
    stray = settled(home.inbox / "$bad/a.xml", REPORT)
    intake = Intake(home)
    with settled(home.inbox / "p/paused.xml", REPORT[:9]).open("a"):
        inbox.drain(home, intake, settle_s=30)

    assert [(x.labels.project, x.format) for x in intake.receipt.accepted] == [
        ("p", "test-durations")
    ]
    assert len(list((home.inbox / "p").iterdir())) == 3
    [refused] = intake.receipt.refused
    assert intake.refusals.content_path(refused).read_text() == REPORT
    assert not stray.exists()


def test_a_file_dropped_just_before_a_run_is_taken_by_it(home):
    (home.inbox / "a.xml").write_text(REPORT)
    os.utime(home.inbox / "a.xml", (0, time.time() - MIN_SETTLE_S + 0.2))
    assert len(pull_all(home, []).receipt.accepted) == 1


def test_labels_that_come_just_after_a_report_apply_to_it_and_not_to_old_ones(home):
    settled(home.root / "ci/old.xml", junit(("C", "old", 1)))
    os.utime(settled(home.root / "ci/new.xml", REPORT), (time.time() - 60,) * 2)
    for labels in (None, '{"branch": "topic"}', '{"branch": "next"}'):
        if labels:
            (home.root / "ci/laptime.json").write_text(labels)
        pull_source(home, Source(name="ci", glob="ci/*.xml"), Intake(home))
    loads = Archive(home).loads()
    assert [(x.name, x.labels.branch) for x in loads] == [("old.xml", None), ("new.xml", "topic")]
