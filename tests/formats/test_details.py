"""All that a report says of a failure is kept, up to a size, and without its secrets."""

import pytest

from tests.support import frame, junit

TOKEN = "ghp_" + "a1B2" * 9


def details(*insides):
    cases = [("tests.test_a", f"test_{n}", 1, inside) for n, inside in enumerate(insides)]
    return frame(junit(*cases))["details"].to_list()


def test_a_failure_has_its_message_its_trace_and_its_output_and_a_pass_has_none():
    printed = "<system-out>paying</system-out><system-err><![CDATA[<oh>]]></system-err>"
    failed = '<failure message="total is 4">test_a.py:3\n    assert total == 3</failure>'
    whole = (
        "total is 4\n\ntest_a.py:3\n    assert total == 3\n\n"
        "--- Standard output ---\npaying\n\n--- Standard error ---\n<oh>"
    )
    assert details(failed + printed, printed + failed, printed) == [whole, whole, None]


def test_each_try_of_a_rerun_keeps_its_own():
    tries = "".join(
        f'<flakyFailure message="try {n}"><stackTrace>at line {n}</stackTrace>'
        f"<system-out>printed {n}</system-out></flakyFailure>"
        for n in (1, 2)
    )
    text = "\n".join(filter(None, details(tries)))
    said = [f"{what} {n}" for n in (1, 2) for what in ("try", "at line", "printed")]
    assert sorted(said, key=text.index) == said


@pytest.mark.parametrize("line_count", [10_000, 200_000])
def test_a_long_text_keeps_both_ends(line_count):
    text = "".join(f"line {number}\n" for number in range(line_count)) + "the cause"
    [kept] = details(f"<failure>{text}</failure>")
    left_out = f"\n[... {len(text) - 64_000:,} characters are left out ...]\n"
    assert kept == text[:32_000] + left_out + text[-32_000:]


@pytest.mark.parametrize("before", [0, 31_980, 99_980, 168_000])
def test_a_secret_is_masked_even_where_the_text_is_cut(before):
    text = f"{'.' * before} {TOKEN} ".ljust(200_020, ".")
    [kept] = details(f"<failure/><system-out>{text}</system-out>")
    assert "a1B2" not in kept and "ghp_" not in kept


def test_an_outage_takes_bounded_room():
    kept = details(*[f"<failure>{'a line ' * 10_000}the cause</failure>"] * 200)
    assert [len(text) // 1_000 for text in (kept[0], kept[-1])] == [64, 2]
    assert all(text.endswith("the cause") for text in kept)
