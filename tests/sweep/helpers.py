import json
import sys
from pathlib import Path

import psutil

SUITE = Path(__file__).with_name("suite.py")


def configure(home, ops, **settings):
    """A sweep of `suite.py`, which runs in the home folder."""
    (home.root / "ops.csv").write_text("op,op_file\n" + "".join(f"{op},{op}\n" for op in ops))
    command = [sys.executable, "-S", str(SUITE), "{op}", "{device}", "{output}", "--dtypes={dtype}"]
    defaults = {
        "inventory": "ops.csv",
        "runner": "command",
        "command": command,
        "directory": ".",
        "devices": ["cpu"],
    }
    lines = [f"{name} = {json.dumps(value)}" for name, value in (defaults | settings).items()]
    home.settings_file.write_text("\n".join(["[sweep]", *lines, ""]))


def results(home):
    """The newest sweep's operators, by name."""
    newest = max(home.sweeps.glob("*/*/results.json"))
    return {entry["op"]: entry for entry in json.loads(newest.read_text())["operators"]}


def starts(home):
    return [line.split() for line in (home.root / "starts.log").read_text().splitlines()]


def survivors(home):
    pids = [int(pid) for path in home.root.glob("*.pids") for pid in path.read_text().split()]
    assert pids
    alive = [process for process in psutil.process_iter(["status"]) if process.pid in pids]
    return [process for process in alive if process.info["status"] != psutil.STATUS_ZOMBIE]
