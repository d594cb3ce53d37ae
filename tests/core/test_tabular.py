import csv
import io

from hypothesis import example, given
from hypothesis import strategies as st

from laptime.core import tabular

AWKWARD = st.text(st.sampled_from("\r\n\t\0\x85\u2028 ,;\"'=+-@a日"), max_size=6)
NAMES = AWKWARD | st.text()


def table(names, rows, width=None):
    out = io.StringIO()
    tabular.write_table(names, rows, out, width)
    return out.getvalue().split("\n")[:-1]


@given(st.lists(st.lists(NAMES, min_size=2, max_size=2), min_size=1))
@example([["name", "a\rb"], ["ends\r", "\r\n"]])
def test_names_come_back_from_csv_and_none_starts_a_formula(rows):
    out = io.StringIO(newline="")
    tabular.write_csv(rows[0], rows[1:], out)
    out.seek(0)
    for row, read in zip(rows, csv.reader(out), strict=True):
        for name, cell in zip(row, read, strict=True):
            is_formula = name.lstrip(" ")[:1] in list("=+-@\t\r\n")
            assert cell == (f"'{name}" if is_formula else name)


def test_a_table_has_a_rule_and_aligned_columns_with_nothing_after_them():
    assert table(["name", "n", "note"], [("日本語", 1.5, None), ("a", 100, "x"), (None,) * 3]) == [
        "name      n  note",
        "------  ---  ----",
        "日本語  1.5",
        "a       100  x",
        "",
    ]
    assert table(["name"], []) == ["name", "----"]


def test_users_text_stays_text():
    rows = [("[bold]t[/x] :smile:",), ("a\r\n\x1b[2J",)]
    assert table(["\x07"], rows) == ["\\x07", "-" * 19, "[bold]t[/x] :smile:", "a\\r\\n\\x1b[2J"]


def test_piped_output_is_never_cut_wrapped_or_coloured(monkeypatch):
    for name, value in {"COLUMNS": "20", "TERM": "dumb", "FORCE_COLOR": "1"}.items():
        monkeypatch.setenv(name, value)
    text = "word " * 1000 + "end"
    assert table(["a", "b"], [(text, text)] * 100)[2:] == [f"{text}  {text}"] * 100


def test_on_a_terminal_wide_text_is_folded_and_nothing_is_lost():
    assert table(["kernel", "us"], [(f"a{'x' * 30}z", 1), ("日本語" * 5, 22)], width=30)[2:] == [
        "axxxxxxxxxxxxxxxxxxxxxxxxx   1",
        "xxxxxz",
        "日本語日本語日本語日本語日  22",
        "本語",
    ]
    assert table(list("abcdefgh"), [[123456] * 8], width=20)[2].split() == ["123456"] * 8
