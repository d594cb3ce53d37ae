from laptime.findings import triage
from laptime.formats.kernels import nvbench
from laptime.intake.renamed_devices import carry_over_acknowledgements
from tests.gates import helpers
from tests.support import build, day, ingest, rows

STATES = "select kind, state, note from findings order by all"


def test_acknowledgements_outlive_the_index_in_a_devices_name(new_home, monkeypatch):
    home = new_home()
    with monkeypatch.context() as patch:
        patch.setattr(nvbench, "_device_names", lambda *_: {1: "H100 (1)"})
        for number in range(14):
            one = 2 if number > 3 else 1
            all_ = (1.5 if number > 8 else 1) * (1 + number / 1e4)
            times = {f"{name}_{name}": all_ * size for size, name in enumerate("bcdefghijklmn", 2)}
            ingest(home, helpers.nvbench(1, 2, a=one * all_, **times), date=day(number))
        build(home)
    assert rows(home, "select distinct device from kernel_series") == [("H100 (1)",)]
    triage.acknowledge(home, [id for (id,) in rows(home, "select finding_id from findings")], "ok")

    carry_over_acknowledgements(home)
    # As a new version of the reader does.
    for path in (home.work_database, *home.archive.glob("rows/*/*.parquet")):
        path.unlink()
    build(home)
    assert rows(home, "select distinct device from kernel_series") == [("H100",)]
    assert rows(home, STATES) == [
        ("kernel", "acknowledged", "ok"),
        ("kernel_shift", "acknowledged", "ok"),
    ]
