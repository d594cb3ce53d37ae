"""The demo's marts, against what is known of the samples."""

import pytest

from tests.support import rows, value


@pytest.mark.parametrize(
    ("sql", "expected"),
    [
        (
            "count(*), count(distinct job), count(distinct test_file) from test_file_timings",
            (30_899, 35, 1_097),
        ),
        ("count(*) from slow_tests", (34,)),
        (
            "count(*), count(distinct issue_url), count_if(platforms = []) from disabled_tests",
            (314, 311, 6),
        ),
        (
            "count(*), count(distinct series_id), count(distinct run_id) from kernel_timings",
            (11_842, 1_701, 7),
        ),
        ("count_if(is_carried_over) from kernel_timings where run_id = '20230913_1'", (1_477,)),
        ("count(*), count_if(is_marked_skip), count(op_names) from operators", (1_015, 3, 993)),
    ],
)
def test_counts(demo, sql, expected):
    assert rows(demo, f"select {sql}") == [expected]


@pytest.mark.parametrize(
    ("suite", "kernel", "runs"),
    [
        ("transformer", "Fused_Transpose_split_5250600446647218235_kernel", ["20230918"]),
        ("bert_base", "Fused_Reshape_Transpose_split_2202986300204861848_kernel", ["20230918"]),
        ("bert_base", "Fused_Reciprocal_split_9715664751193780275_kernel", []),
        ("deepspeech2", "Fused_Tanh_fusion_13338471314311102235_kernel", []),
    ],
)
def test_real_regressions_are_found_and_steady_kernels_are_not(demo, suite, kernel, runs):
    sql = "select run_id from kernel_regressions where suite = ? and kernel = ?"
    assert [run for (run,) in rows(demo, sql, f"output_gpu/{suite}", kernel)] == runs


def test_the_run_that_moved_as_a_whole_is_one_shift(demo):
    assert rows(demo, "select run_id, offset_us, scale from kernel_run_shifts") == [
        ("20230919", pytest.approx(1.92, abs=0.05), pytest.approx(1.01, abs=0.01))
    ]
    assert value(demo, "select count(*) from kernel_regressions where run_id = '20230919'") <= 25


def test_averages_and_residue_are_not_evidence(demo):
    sql = "select count(*) from shard_weights where config = '' or job = 'default' and last_s > 0"
    assert value(demo, sql) == 0


def test_every_mart_and_column_is_described_in_the_file(demo):
    undescribed = """
        select table_name, null from duckdb_tables() where schema_name = 'marts' and comment is null
        union all
        select view_name, null from duckdb_views() where schema_name = 'marts' and comment is null
        union all
        select table_name, column_name from duckdb_columns()
        where schema_name = 'marts' and coalesce(comment, '') = ''
    """
    assert rows(demo, undescribed) == []


def test_the_names_in_the_largest_table_are_compressed_with_zstd(full_demo):
    methods = """
        select distinct column_name, compression
        from pragma_storage_info('internal.int_test_cases')
        where column_name in ('test_name', 'node_id') and segment_type = 'VARCHAR' order by all
    """
    assert rows(full_demo, methods) == [("node_id", "ZSTD"), ("test_name", "ZSTD")]
