import json

from laptime.sweep.results import entry_for
from laptime.sweep.worker.protocol import Operator, Outcome, SweepFolder
from tests.gates.helpers import google


def test_a_command_that_exits_with_0_has_failed_if_its_output_says_so(tmp_path):
    folder, operator = SweepFolder(tmp_path), Operator("add", "ops")
    folder.operator(operator.key).mkdir(parents=True)
    (folder.operator(operator.key) / "out").write_text(json.dumps(google(small=1, large=None)))
    entry = entry_for(folder, operator, Outcome("passed", output="out"))
    assert (entry["status"], entry["reason"]) == ("failed", "large: it failed (no GPU)")
    assert [row["kernel"] for row in entry["measurements"]] == ["small"]
