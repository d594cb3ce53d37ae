"""The runner must fail a page that is wrong."""

import pytest
from nbclient.exceptions import CellExecutionError

from tests.tutorials import runner


def check(shown, printed, **options):
    runner.check_output([runner.Step("sh", "command", shown, printed)], **options)


@pytest.mark.parametrize(
    ("shown", "printed"),
    [
        ("9 passed in 4.45s", "....\n9 passed in 61.02s (0:01:01)"),
        ("load bdf6867472e4ca18, 2026-12-28", "load 0123456789abcdef, 2031-01-02"),
        ("a   b\n--- ---\nx 134.3 us", "a b\n----- ----\nx     12 ms"),
        ("first\n...\nlast ...", "first\nlast of all"),
    ],
)
def test_what_varies_is_free(shown, printed):
    check(shown, printed)


@pytest.mark.parametrize(
    ("shown", "printed"),
    [
        ("9 passed in 4.45s", "8 passed in 4.45s"),
        ("Shard 2 is green", "Shard 2 is red"),
        ("1 flaky", "11 flaky"),
        ("first\nsecond", "second\nfirst"),
        ("twice\ntwice", "twice"),
        ("a.c", "abc"),
    ],
)
def test_all_else_must_match(shown, printed):
    with pytest.raises(AssertionError, match="The page shows"):
        check(shown, printed)


def test_an_exact_page_keeps_its_figures():
    with pytest.raises(AssertionError, match="The page shows"):
        check("7.549", "7.55", exact=True)


def test_blocks_share_a_shell_and_keep_their_own_output(tmp_path):
    page = "```sh\nword=one\n```\n```yaml\nnot: run\n```\n```sh\necho $word >&2\n```\n"
    assert [step.printed for step in runner.follow(page, tmp_path)] == ["", "one\n"]


def test_a_command_that_fails_stops_the_page(tmp_path):
    with pytest.raises(AssertionError, match="stopped with\nbefore\n"):
        runner.follow("```sh\necho before\nfalse | cat\necho after\n```\n", tmp_path)


def test_a_cell_that_fails_stops_the_page(tmp_path_factory):
    with pytest.raises(CellExecutionError, match="ZeroDivisionError"):
        runner.follow("```python\n1 / 0\n```\n", tmp_path_factory.mktemp("cell"))
