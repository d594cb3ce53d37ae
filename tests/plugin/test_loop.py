"""Results in, a plan out, pytest runs it, and results in again, all with real processes."""

import json
from collections import Counter

from tests.support import build, frame, laptime, rows

SUITE = """
import time, pytest

@pytest.mark.parametrize("n", range(12))
def test_many(n):
    time.sleep(0.03)

class TestKept:
    def test_a(self): pass
    def test_b(self): pass
"""


def test_the_loop(pytester, new_home):
    home = new_home()
    pytester.makepyfile(test_long=SUITE, test_short="def test_old(): pass")
    pytester.runpytest_subprocess("--junitxml=first.xml").assert_outcomes(passed=15)
    laptime(home, "ingest", "first.xml")
    build(home)
    laptime(home, "plan", "--shards", 3, "--output", "plan.json")
    plan = json.loads((pytester.path / "plan.json").read_text())
    assert all(any(item.get("tests") for item in shard["items"]) for shard in plan["shards"])

    pytester.makepyfile(
        test_long=SUITE.replace("12", "14"),
        test_short="def test_renamed(): pass",
        test_new="def test_new(): pass",
    )
    ran = Counter()
    for shard, extra in (
        (1, []),
        (2, ["-n2"]),
        (3, ["test_short.py", "test_new.py", "test_long.py"]),
    ):
        options = [
            "--laptime-plan=plan.json",
            f"--laptime-shard={shard}/3",
            f"--junitxml=r/{shard}.xml",
        ]
        result = pytester.runpytest_subprocess(*options, *extra)
        assert result.ret == 0
        assert plan["plan_id"] in result.stdout.str()
        ran.update(frame(pytester.path / f"r/{shard}.xml")["node_id"])
    assert (len(ran), set(ran.values())) == (18, {1})

    laptime(home, "ingest", "r", "--job", "sharded")
    build(home)
    sql = "select test_file || '::' || test_id from test_weights where job = 'sharded'"
    assert {node_id for (node_id,) in rows(home, sql)} == ran.keys()
    planned = [(f"{n}/3", round(s["predicted_s"], 3)) for n, s in enumerate(plan["shards"], 1)]
    sql = "select shard, predicted_s from run_reports where job = 'sharded' order by shard"
    assert rows(home, sql) == planned
