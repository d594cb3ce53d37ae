"""An outside benchmark suite whose operators misbehave by name. It writes FlagGems' records."""

import argparse
import ctypes
import json
import os
import subprocess
import sys
import time
from pathlib import Path

parser = argparse.ArgumentParser()
for name in ("op", "device", "output"):
    parser.add_argument(name)
parser.add_argument("--dtypes", action="append")
given = parser.parse_args()

with Path("starts.log").open("a+") as log:
    log.seek(0)
    attempt = 1 + [line.split()[0] for line in log].count(given.op)
    print(
        given.op,
        given.device,
        os.environ.get("SLURMD_NODENAME"),
        os.environ.get("REPLAY_FROM"),
        file=log,
    )

if given.op == "hang" or (given.op.startswith("gate") and not Path("open").exists()):
    # One grandchild stays in the process group, and one leaves it.
    sleepers = [
        subprocess.Popen(["sleep", "600"], start_new_session=flag)
        for flag in (False, given.op == "hang")
    ]
    Path(f"{given.op}.pids").write_text(
        " ".join(str(pid) for pid in (os.getpid(), *(s.pid for s in sleepers)))
    )
    time.sleep(600)
if given.op == "segfault":
    ctypes.string_at(0)
if given.op == "silent":
    sys.exit(0)
if given.op == "flaky" and attempt == 1:
    sys.exit("lost the connection")
if given.op == "picky" and given.dtypes:
    sys.exit(f"{given.dtypes[0]} can't be supported by this op")
if given.device in os.environ.get("DEAD_DEVICES", ""):
    sys.exit("No CUDA GPUs are available")

row = {"shape_detail": [[8]], "latency": 1.0, "latency_base": 2.0}
details = [
    {"op_name": given.op, "dtype": dtype, "result": [row]} for dtype in given.dtypes or ["int32"]
]
entry = (
    {"result": "skipped", "reason": "needs vllm"} if given.op == "skip" else {"details": details}
)
Path(given.output).write_text(json.dumps({given.op: entry}))
