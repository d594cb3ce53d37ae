from laptime.demo.real_samples import SAMPLES
from tests.support import corpus, frame, warnings

CSV = """\
repo,op,op_file,file,marked_skip,collected,op_names
main,abs,abs,benchmark/test_abs.py,,yes,abs
main,abs,FLA/abs,benchmark/FLA/test_abs.py,yes,yes,
"""
PAGE = """\
ops/inventory.csv at main

A commit message, with "quotes
1\trepo\top\top_file\tfile\tmarked_skip\tcollected\top_names
2\tmain\tabs\tabs\tbenchmark/test_abs.py\t\tyes\tabs
3\tmain\tabs\tFLA/abs\tbenchmark/FLA/test_abs.py\tyes\tyes

80 KiB Raw Permalink Blame History
"""


def test_a_saved_web_page_reads_as_the_csv():
    assert frame(CSV)["is_marked_skip"].to_list() == [False, True]
    assert frame(PAGE).equals(frame(CSV))


def test_the_real_page_reads_as_the_bundled_sample():
    page = frame(corpus("samples/inventory_main.page.txt"))
    assert page.equals(frame(SAMPLES / "inventory_main.csv"))


def test_a_repeated_key_is_left_out():
    twice = CSV + CSV.splitlines()[1]
    assert frame(twice).equals(frame(CSV))
    assert warnings(twice).startswith("line 4 (op 'abs'): duplicate key")
