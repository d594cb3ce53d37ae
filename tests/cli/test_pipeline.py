"""The commands that start Dagster, run as users run them."""

from tests.support import ingest, kernel_csv, laptime, value


def test_the_demo_shows_what_it_found(demo_output):
    assert "Fused_Transpose_split_5250600446647218235_kernel" in demo_output
    assert "inductor/test_torchinductor_opinfo" in demo_output


def test_the_demo_keeps_out_of_a_users_project(home):
    ingest(home, kernel_csv({"k": [1]}), "mine.csv", project="akg")
    assert "your own data (mine.csv)" in laptime(home, "demo", status=1).stderr


def test_forgetting_what_is_not_there_is_an_error(demo):
    assert "no project or load 'nope'" in laptime(demo, "forget", "nope", status=1).stderr
    assert value(demo, "select count(*) from loads") == 5


def test_the_demo_ends_with_the_reports_path(demo, demo_output):
    assert demo_output.splitlines()[-1].endswith(str(demo.report / "index.html"))
