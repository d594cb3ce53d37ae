import json

from tests.support import kernel_csv, laptime


def test_ingest_takes_the_good_files_and_names_the_bad(home, tmp_path):
    (tmp_path / "good.csv").write_text(kernel_csv({"k": [1]}))
    (tmp_path / "bad.csv").write_text(kernel_csv({"k": ["NaN"]}))
    paths = [tmp_path / name for name in ("bad.csv", "missing.csv", "good.csv")]
    result = laptime(home, "ingest", *paths, status=1)
    assert "Accepted good.csv: kernel-csv, 1 row" in result.stdout
    assert "Refused bad.csv: line 2" in result.stderr
    assert "missing.csv: No such file" in result.stderr
    assert not home.warehouse.exists()

    status = laptime(home, "status").stdout
    assert "Pending:   1 file" in status
    assert "mean_us is nan" in status


def test_wrong_usage_exits_with_2(home):
    assert (
        "cannot name a project"
        in laptime(home, "ingest", "f", "--project", "../x", status=2).stderr
    )


def test_query_formats(demo):
    sql = "select '=1+1' as text, -1.5 as n, date '2026-01-02' as day, ['a'] as list, null as nil"
    assert json.loads(laptime(demo, "query", sql, "--format", "json").stdout) == [
        {"text": "=1+1", "n": -1.5, "day": "2026-01-02", "list": ["a"], "nil": None}
    ]
    csv = laptime(demo, "query", sql, "--format", "csv").stdout
    assert csv == 'text,n,day,list,nil\n\'=1+1,-1.5,2026-01-02,"[""a""]",\n'
    assert laptime(demo, "query", sql).stdout.splitlines()[2] == "=1+1  -1.5  2026-01-02  a"


def test_query_without_sql_lists_the_marts(demo):
    assert "A test on the project's newest disabled list." in laptime(demo, "query").stdout


def test_query_cannot_write_and_explains_errors(demo, home):
    assert "read-only" in laptime(demo, "query", "drop table marts.loads", status=1).stderr
    assert "no warehouse" in laptime(home, "query", "select 1", status=1).stderr


def test_bad_settings_name_their_place(home):
    home.settings_file.write_text("[[thresholds]]\nmin_chnage = 1")
    message = laptime(home, "ui", status=1).stderr
    assert "laptime.toml: thresholds[1].min_chnage: there is no such setting" in message
