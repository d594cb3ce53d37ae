"""What a repository and the environment add to the pages, and what a page must tell apart."""

import pytest

from laptime.explorer.links import link
from laptime.explorer.page import write_report
from tests.marts.stories import FAILED, Project, file
from tests.support import build, day, git, touch
from tests.sweep.made_up import sweep

SETUP = '<properties><property name="laptime_file_setup_s" value="2.4"/></properties>'
OWNERS = "tests/test_a.py @org/a\ntests/test_b.py @org/b\ntests/test_c.py @org/calm\n"


def with_a_repository(project):
    """Main is tested at every second commit. One test breaks, and one file is no longer run."""
    folder = project.home.root / "code"
    git(project.home.root, "init", "-qb", "main", "code")
    touch(folder, *(f"tests/test_{name}.py" for name in "abc"))
    (folder / "CODEOWNERS").write_text(OWNERS)
    git(folder, "add", ".")
    project.configure(repository="code")
    for number in range(10):
        git(folder, "commit", "--allow-empty", "-qm", f"Change <{number}>")
        if number % 2:
            cases = file("a", (1, FAILED) if number == 9 else 1) + file("c", *[1] * 30)
            project.run(cases + file("b", 1) * (number < 7), commit=git(folder, "rev-parse", "@"))


def nights(project, **later):
    for night in range(12):
        case = {"time_us": 100 + night % 2, "baseline_us": 50, "driver": "570"}
        project.send(sweep(night, {"gemm": [case | later if night > 7 else case]}, commit="c"))


@pytest.fixture(scope="module")
def site(new_home):
    home = new_home()
    with_a_repository(Project(home, "owned"))
    nights(Project(home, "upgraded"), time_us=300, driver="580")
    nights(Project(home, "threads"), time_us=190, device="cpu: X, 1 threads")
    for branch, time_us in (("one", 11), ("two", 22)):
        Project(home, "forked").send(sweep(0, {"add": [{"time_us": time_us}]}, branch=branch))
    Project(home, "long").run(file("a", (2.5, SETUP)), times=101)
    for number in range(2):
        times = {job: {"default": {"test_x": 5 + number}} for job in ("default", "linux")}
        Project(home, "averaged").send(times, date=day(number))
    build(home)
    write_report(home)
    return home


def test_search_finds_an_owner_whose_page_has_only_their_trouble(site, visit, over):
    visitor = visit(site.report_page, over=over).search("@org/a")
    assert (visitor.title, visitor.column("Test")) == ("@org/a", ["tests/test_a.py::test_0"])
    assert visitor.search("@org/b").column("File") == ["tests/test_b.py"]
    assert "Nothing is listed for this owner" in visitor.search("@org/calm").text


def test_a_misspelt_owner_is_not_told_that_all_is_well(site, visit):
    assert "has no owner @org/z" in visit(site.report_page, link("owner", "owned", "@org/z")).text


def test_the_grid_has_subjects_and_counts_commits_that_no_job_ran(site, visit):
    text = visit(site.report_page, link("main", "owned")).text
    assert "Change <9>" in text and "Change <8>" not in text
    assert text.count("1 commit not run") == 4


def test_one_file_says_that_its_grid_lacks_older_commits(site, visit, tmp_path):
    visitor = visit(write_report(site, "long", tmp_path / "long.html"), link("main", "long"))
    visitor.page.get_by_role("button", name="Show older commits").click()
    assert "This file holds the recent runs only" in visitor.settled().text


def test_a_finding_says_how_the_environment_changed(site, visit):
    text = visit(site.report_page, link("findings", project="upgraded")).follow("gemm").text
    assert "The environment changed: driver 570 to 580" in text
    assert "No commit is to blame" in text


def test_a_series_that_began_anew_is_told_of_beside_the_findings(site, visit):
    assert "threads 2 to 1" in visit(site.report_page, link("findings", project="threads")).text


def test_two_branches_sweeps_of_one_name_and_day_have_their_own_pages(site, visit):
    visitor = visit(site.report_page)
    for branch, time in (("one", "11 us"), ("two", "22 us")):
        visitor.go(link("branch", "forked", branch)).follow("Run s0")
        assert visitor.column("Time", -1) == [time]


def test_a_shards_prediction_includes_set_up(site, visit):
    visitor = visit(site.report_page, link("runs", "long")).follow("r101")
    assert visitor.column("Predicted") == visitor.column("Actual") == ["2.5 s"]


def test_real_jobs_come_before_pytorchs_average(site, visit):
    page = visit(site.report_page, link("file", "averaged", "test_x")).page
    assert page.locator("h3").all_inner_texts() == ["linux / default", "default / default"]
