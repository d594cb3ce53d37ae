"""However the jobs are dealt out, the marts are the same."""

import pytest

from tests.partitions.story import Story
from tests.support import build, marts

# If the story gave none of these a row, it would prove little.
FILLED = """
    failing_tests flaky_tests incidents missing_files moved_tests quarantined_tests returnable_tests
    run_verdicts shard_plans slow_tests test_baselines test_failures test_finding_histories
    test_regression_causes test_regressions test_case_regressions test_run_shifts test_weights
    unmatched_skips
""".split()  # noqa: SIM905


@pytest.mark.parametrize(("seed", "counts"), [(0, [9, 9, 9, 9]), (1, [2, 3, 1, 2])])
def test_partitions_give_the_marts_of_one_database(new_home, tmp_path, seed, counts):
    story = Story(seed, new_home(), tmp_path / "repository")
    whole, split, filled = new_home(), new_home(), set()
    for _, count in zip(story.chapters(), counts, strict=True):
        story.give(whole)
        story.give(split, f"[storage]\npartitions = {count}")
        assert not build(whole)
        assert bool(build(split)) == (count > 1)
        expected, found = marts(whole, without=()), marts(split, without=())
        for name, rows in expected.items():
            assert found[name] == rows, name
        filled |= {name for name, rows in expected.items() if rows}
    assert filled >= set(FILLED)
