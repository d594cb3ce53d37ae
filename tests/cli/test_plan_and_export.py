import gzip
import json
import os

import polars as pl
import pytest

from laptime.demo.real_samples import SAMPLES
from tests.support import laptime, rows

PYTORCH = ("--project", "pytorch")


def test_a_plan_is_repeatable_and_needs_neither_dagster_nor_dbt(demo):
    def plan(seed):
        environment = {**os.environ, "PYTHONPROFILEIMPORTTIME": "1", "PYTHONHASHSEED": seed}
        return laptime(demo, "plan", *PYTORCH, "--job", "new", "--shards", 8, env=environment)

    first = plan("1")
    assert first.stdout == plan("2").stdout
    assert "No recent times for job 'new'" in first.stderr
    imported = {line.rpartition("|")[2].strip() for line in first.stderr.splitlines()}
    assert {"duckdb", "dagster", "dbt"} & imported == {"duckdb"}


def test_listed_files_keep_their_names_and_unknown_ones_get_a_weight(demo, tmp_path):
    (tmp_path / "tests.txt").write_text("test/test_ops.py\r\n\r\ntest/test_new.py\r\n", "utf-16")
    options = ("--shards", 2, "--split-over", 0, "--tests", tmp_path / "tests.txt")
    plan = json.loads(laptime(demo, "plan", *PYTORCH, *options).stdout)
    [known], [unknown] = (shard["items"] for shard in plan["shards"])
    assert (known["name"], unknown["name"]) == ("test/test_ops.py", "test/test_new.py")
    assert known["predicted_s"] > 1000 > unknown["predicted_s"] > 1


def test_the_mart_and_the_files_hold_one_plan(demo):
    folder = demo.exports / "pytorch/plans/cuda"
    plan = json.loads((folder / "plan.json").read_text())
    sql = "select distinct plan_id, shard_count from shard_plans where plan_name = 'cuda'"
    assert rows(demo, sql) == [(plan["plan_id"], 8)]
    assert len(json.loads((folder / "matrix.json").read_text())["include"]) == 8
    assert sorted(path.name for path in folder.iterdir()) == ["matrix.json", "plan.json"]


@pytest.mark.parametrize(("options", "folder"), [(PYTORCH, "."), ((), "pytorch")])
def test_the_samples_come_back_as_they_went_in(demo, tmp_path, options, folder):
    laptime(demo, "export", *options, "--output", tmp_path)
    for name in ("test-times.json", "slow-tests.json", "disabled-tests.json"):
        original = json.loads(gzip.decompress((SAMPLES / f"{name}.gz").read_bytes()))
        assert json.loads((tmp_path / folder / name).read_text()) == original


def test_marts_export_as_parquet_and_csv(demo, tmp_path):
    for format, read in (("parquet", pl.read_parquet), ("csv", pl.read_csv)):
        laptime(demo, "export", "--mart", "operators", "--format", format, "--output", tmp_path)
        assert read(tmp_path / f"operators.{format}").height == 1015
    assert "no mart 'x; drop'" in laptime(demo, "export", "--mart", "x; drop", status=1).stderr
