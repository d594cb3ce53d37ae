import json
import os

from laptime.archive.loads import Archive
from tests.support import build, kernel_csv, laptime, marts, rows

AKG = ("--project", "akg")
KERNEL = "Fused_Tanh_fusion_13338471314311102235_kernel"


def listed(home, *options, status=0):
    return json.loads(
        laptime(home, "regressions", "--format", "json", *options, status=status).stdout
    )


def test_filters_and_formats(demo):
    [finding] = listed(demo, "--name", "Fused_Transpose_split_5250600446647218235*")
    assert (finding["previous_run_id"], finding["run_id"]) == ("20230914", "20230918")
    members = laptime(demo, "regressions", finding["finding_id"], "--format", "markdown").stdout
    assert "| `Fused_Transpose_split_5250600446647218235_kernel` |" in members
    assert listed(demo, "--kind", "test", "--fail-on-new") == []
    assert "no project 'akk'" in laptime(demo, "regressions", "--project", "akk", status=1).stderr


def test_a_shift_gates_until_it_is_acknowledged_and_that_survives_a_rebuild(demo_copy):
    gate = (*AKG, "--since", "2023-09-19", "--fail-on-new")
    findings = listed(demo_copy, *gate, status=1)
    assert findings[0]["kind"] == "kernel_shift"
    change_id = rows(demo_copy, "select change_id from kernel_regressions limit 1")[0][0]
    ids = [change_id, *(finding["finding_id"] for finding in findings)]
    said = laptime(demo_copy, "ack", *ids, "--note", "it's known").stderr
    assert "Starting the run" not in said
    assert listed(demo_copy, *gate) == []
    page = (demo_copy.report / "index.html").read_text()
    assert f'"finding_id":"{findings[0]["finding_id"]}","state":"acknowledged"' in page
    assert "Nothing new" in laptime(demo_copy, "run").stdout

    before = marts(demo_copy)
    demo_copy.work_database.unlink()
    build(demo_copy)
    assert marts(demo_copy) == before
    assert rows(demo_copy, "select state, note from kernel_run_shifts") == [
        ("acknowledged", "it's known")
    ]
    sql = "select change_id from kernel_regressions where state = 'acknowledged'"
    assert rows(demo_copy, f"{sql} and run_id < '20230919'") == [(change_id,)]
    assert "no finding 'nope'" in laptime(demo_copy, "ack", "nope", status=1).stderr
    not_text = ("--note", os.fsdecode(b"caf\xe9"))
    assert "not valid UTF-8" in laptime(demo_copy, "ack", change_id, *not_text, status=1).stderr


def test_compare_judges_without_storing(demo, tmp_path):
    path = tmp_path / "pr.csv"

    def verdicts(mean_us, status):
        path.write_text(kernel_csv({KERNEL: [mean_us], "new": [1]}))
        options = ("--suite", "output_gpu/deepspeech2", "--format", "json", "--fail-on-new")
        options += ("--allow-missing", "Fused_*")
        found = json.loads(laptime(demo, "compare", path, *AKG, *options, status=status).stdout)
        return {row["name"]: row["verdict"] for row in found if row["verdict"] != "allowed"}

    assert verdicts(340, 0) == {KERNEL: "unchanged", "new": "no baseline"}
    assert verdicts(420, 1)[KERNEL] == "slower"
    assert "there is no baseline" in laptime(demo, "compare", path, *AKG).stdout
    assert len(Archive(demo).ids()) == 5


def test_compare_takes_test_times(demo, tmp_path):
    path = tmp_path / "times.json"
    path.write_text(json.dumps({"linux-jammy-py3.10-gcc11": {"default": {"test_nn": 99_999}}}))
    assert "1 slower" in laptime(demo, "compare", path, "--project", "pytorch").stdout
