"""Files as people save them read as the clean ones do."""

import csv
import io
import re
from datetime import date
from functools import cache

import pytest

from tests.formats.examples import ALL, DOCUMENTS, TABLES
from tests.support import frame, junit, read, refusal

ENCODINGS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "windows": lambda text: text.replace("\n", "\r\n").encode("cp1252"),
}


def rewritten(text, delimiter=",", header=str, cell=str):
    names, *rows = csv.reader(io.StringIO(text))
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter).writerows(
        [map(header, names), *(map(cell, r) for r in rows)]
    )
    return out.getvalue()


LAYOUTS = {
    "semicolons": lambda t: rewritten(t, ";", cell=lambda c: re.sub(r"^(\d+)\.", r"\1,", c)),
    "tabs": lambda text: rewritten(text, "\t"),
    "headers": lambda text: rewritten(text, header=lambda h: f" {h.upper().replace('_', ' ')} "),
    "title": lambda text: "Nightly results,,\n\n" + text,
    "empty rows": lambda text: text.replace("\n", "\n\n,,,\n"),
}


clean_frame = cache(frame)


@pytest.mark.parametrize("form", ENCODINGS)
@pytest.mark.parametrize("text", [text for _, text in ALL], ids=[name for name, _ in ALL])
def test_encodings(text, form):
    assert frame(ENCODINGS[form](text)).equals(clean_frame(text))


@pytest.mark.parametrize("form", LAYOUTS)
@pytest.mark.parametrize("format", TABLES)
def test_layouts(format, form):
    assert frame(LAYOUTS[form](TABLES[format])).equals(clean_frame(TABLES[format]))


def one_row(run_at="2026-03-25", mean="1", delimiter=","):
    return rewritten(f'kernel,run_at,mean_us\nk,"{run_at}","{mean}"', delimiter)


@pytest.mark.parametrize(
    "spelling",
    [
        "25.03.2026",
        "3/25/26",
        "25/03/2026",
        "2026/3/25",
        "Mar 25, 2026",
        "25-Mar-26",
        "20260325",
        "46106",
        "2026-03-24T23:00:00-02:00",
    ],
)
def test_spellings_of_a_date(spelling):
    assert read(one_row(spelling)).measured_on == date(2026, 3, 25)


def test_an_ambiguous_date_needs_its_option_or_a_telling_neighbour():
    assert "--date-order" in refusal(one_row("03/04/2026"))
    assert read(one_row("03/04/2026"), date_order="dmy").measured_on == date(2026, 4, 3)
    assert read(one_row("03/04/2026") + "k,02/13/2026,1").measured_on == date(2026, 3, 4)


@pytest.mark.parametrize("spelling", ["Fri 03/04/2026", "10:30 03/04/2026"])
def test_a_date_is_as_ambiguous_after_a_weekday_or_a_time(spelling):
    assert "--date-order" in refusal(one_row(spelling))
    assert read(one_row(spelling), date_order="dmy").measured_on == date(2026, 4, 3)


@pytest.mark.parametrize(("number", "delimiter"), [("1,234", ","), ("1,234", "\t"), ("1.234", ";")])
def test_an_ambiguous_number_needs_its_option(number, delimiter):
    text = one_row(mean=number, delimiter=delimiter)
    assert "--decimal" in refusal(text)
    found = {frame(text, decimal=mark)["mean_us"][0] for mark in ("point", "comma")}
    assert found == {1.234, 1234}


@pytest.mark.parametrize("number", ["1,234.5", "1.234,5", "1 234,5", "1'234.5", "1.2345E+03"])
def test_spellings_of_a_number(number):
    assert frame(one_row(mean=number))["mean_us"].to_list() == [1234.5]


@pytest.mark.parametrize("name", ["a→b", "±", "\x1b[31mred", "[[1,2],[3,4]]<>", "Größe", "日本語"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"])
def test_no_name_makes_a_file_pass_for_another_encoding(name, encoding):
    for padding in ("", "\n"):
        content = f'kernel,mean_us\n"{name}",1\n{padding}'.encode(encoding)
        assert frame(content)["kernel"].to_list() == [name]


@pytest.mark.parametrize("start", ["→ ±", "µs", "É", "日本語", "\x1b[1m"])
def test_no_title_makes_utf_8_pass_for_another_encoding(start):
    found = read(f"{start}\nkernel,mean_us\na→b,1\n")
    assert [rows["kernel"][0] for rows in found.frames.values()] == ["a→b"]


def test_an_encoding_may_show_only_late_in_a_file():
    text = junit(("C", "t" * 3_000_000, 1), ("C", "café", 1))
    assert frame(text.encode("cp1252"))["test_name"][1] == "café"


def test_a_report_may_declare_its_encoding():
    text = '<?xml version="1.0" encoding="windows-1251"?>' + junit(("C", "тест", 1))
    for encoding in ("cp1251", "utf-8", "utf-16"):
        assert frame(text.encode(encoding))["test_name"][0] == "тест"


@pytest.mark.parametrize("label", ["Total", "TOTAL:", "Grand Total", "Sum", "Summe"])
@pytest.mark.parametrize("format", TABLES)
def test_a_total_row_is_nothing(format, label):
    text = TABLES[format]
    empty_cells = "," * text.partition("\n")[0].count(",")
    for ending in (f"{label}{empty_cells}\n", f"{label}," + "9" * (label != "Sum")):
        assert frame(text + ending).equals(clean_frame(text))


@pytest.mark.parametrize(
    ("row", "is_kernel"),
    [
        ("bert,Total,r1,99", False),
        ("bert Total,,,3.5", False),
        (",sum,,99", False),
        ("bert,sum,r1,3.5", False),
        ("bert,sum,r1,99", True),
        ("total,neg,r1,99", True),
        ("bert,running total,r1,99", True),
    ],
)
def test_a_total_is_told_from_a_kernel_of_its_name(row, is_kernel):
    found = read(f"suite,kernel,run_id,mean_us\nbert,add,r1,1.5\nbert,mul,r1,2\n{row}\n")
    assert next(iter(found.frames.values())).height == 2 + is_kernel
    assert found.warnings == (() if is_kernel else ("line 4: a total row, which is left out",))


@pytest.mark.parametrize("padding", ["", " "])
def test_a_log_may_begin_with_a_colour_code(padding):
    log = DOCUMENTS["flaggems-stdout"]
    assert frame(f"\x1b[1m====== test session starts{padding}\x1b[0m\n{log}").equals(frame(log))
