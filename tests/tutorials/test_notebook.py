import polars as pl

from tests.tutorials import runner


def test_the_page_shows_what_is_printed_and_the_answer_is_saved(tmp_path_factory):
    folder = tmp_path_factory.mktemp("notebook")
    steps = runner.follow((runner.PAGES / "notebook.md").read_text(), folder)

    # The samples never change, so neither may any figure.
    runner.check_output(steps, exact=True)
    saved = pl.read_csv(folder / "work/test-hours.csv")
    assert (saved.columns, saved.height) == (["test_file", "hours"], 1097)
    kept = "select count(*) as n from test_hours where project = 'pytorch'"
    assert runner.query(folder / "work", kept) == [{"n": 1097}]
