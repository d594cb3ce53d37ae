{# The results of the loads in a relation. Joining on the date lets DuckDB skip the rest unread. #}
{% macro results_of(loads, results=none) %}
    select loads.*, results.* exclude (load_hash, measured_on)
    from {{ results or ref('int_test_results') }} as results
    inner join {{ loads }} as loads using (measured_on, load_hash)
{% endmacro %}

{# The results of a few tests, on the days of some loads. Materialize them before any other join,
   or DuckDB builds its hash table from all results. The names tell it that the tests are few. #}
{% macro few_results(tests, loads) %}
    select * from {{ ref('int_test_results') }}
    where
        measured_on >= (select min(measured_on) from {{ loads }})
        and test_hash in (
            select test_hash from {{ ref('int_test_names') }} semi join {{ tests }} using (test_hash)
        )
{% endmacro %}

{# The loads that lie within a project's `health_days`. #}
{% macro health_loads() %}
    select loads.*
    from {{ ref('int_test_loads') }} as loads
    inner join {{ ref('int_test_horizons') }} as horizons
        on loads.project = horizons.project and loads.run_on >= horizons.health_from
{% endmacro %}

{#
The result of each test in each of these runs, with its names. `only` may hold the few
tests that are wanted.

Across reports a test counts once, as `int_shared_results` has it.
#}
{% macro tests_of_runs(runs, only=none) %}
    with loads as (
        select loads.*, coalesce(reports.shares_tests, false) as shares_tests
        from {{ ref('int_test_loads') }} as loads
        left join {{ ref('int_run_reports') }} as reports using (load_hash)
        where loads.run_hash in (select run_hash from {{ runs }})
    ),

    {% if only -%}
    chosen as materialized ({{ few_results(only, 'loads') }}),
    {%- endif %}

    tests as (
        select
            run_hash,
            test_hash,
            node_hash,
            duration_s,
            attempts = 0 as is_skipped,
            has_failed,
            1 as leg_count
        from ({{ results_of('(select * from loads where not shares_tests)', only and 'chosen') }})
        union all
        select run_hash, test_hash, node_hash, test_s, not has_run, has_failed, leg_count
        from {{ ref('int_shared_results') }}
        where
            speaks
            and run_hash in (select run_hash from loads where shares_tests)
            {% if only -%} and test_hash in (select test_hash from chosen) {%- endif %}
    )

    select tests.*, names.test_file, names.test_class, names.test_name, names.node_id
    from tests
    inner join {{ ref('int_test_names') }} as names using (test_hash, node_hash)
{% endmacro %}

{#
The time of each test file in each of main's runs and snapshots, from a day on for each, as
in `main_runs`. A file that a run did not finish has `is_finished` false.
#}
{% macro file_samples(snapshots_from, reports_from) %}
    {%- set horizons = ref('int_test_horizons') %}
    select
        runs.* exclude (job, config),
        timings.job,
        timings.config,
        timings.test_file,
        timings.duration_s,
        null::double as setup_s,
        timings.is_carried_over,
        true as is_finished
    from {{ ref('int_test_file_timings') }} as timings
    inner join {{ main_runs(snapshots_from) }} as runs on timings.snapshot_hash = runs.run_hash
    {# The bound on the day lets DuckDB skip older rows unread. #}
    where not timings.is_aggregate and timings.snapshot_date >= (select min({{ snapshots_from }}) from {{ horizons }})
    union all by name
    select
        runs.*,
        files.test_file,
        files.duration_s,
        files.setup_s,
        false as is_carried_over,
        unfinished.run_hash is null as is_finished
    from {{ ref('int_run_files') }} as files
    inner join {{ main_runs(reports_from) }} as runs on files.run_hash = runs.run_hash
    left join {{ ref('int_unfinished_files') }} as unfinished
        on files.run_hash = unfinished.run_hash and files.test_file = unfinished.test_file
    where runs.is_report and files.run_on >= (select min({{ reports_from }}) from {{ horizons }})
{% endmacro %}

{# Main's runs and snapshots, from a day on, such as a column of `int_test_horizons`. #}
{% macro main_runs(first_day) -%}
    (
        select runs.*, horizons.weights_from, horizons.history_from
        from {{ ref('int_test_runs') }} as runs
        inner join {{ ref('int_test_horizons') }} as horizons
            on runs.project = horizons.project and runs.placed_on >= {{ first_day }}
    )
{%- endmacro %}

{# The series of whole files. The others are of single tests. #}
{% macro file_series() -%}
    (select * from {{ ref('int_test_series') }} where test_hash is null)
{%- endmacro %}

{#
What a test is called everywhere: its node id, or else `class::name`. Jest gives a test's title as
its class too, and then its file stands in. The gates read no warehouse, so `gates/run/tests.py` has
this rule too, and `tests/marts/test_test_names.py` holds both to the same cases.
#}
{% macro full_name(row=none) -%}
    {%- set of = row ~ '.' if row else '' -%}
    {%- set own = of ~ 'test_name' -%}
    {%- set holder = "case when %stest_class in ('', %s) then %stest_file else %stest_class end" % (of, own, of, of) -%}
    coalesce(
        {{ of }}node_id,
        case
            when starts_with({{ own }} || '.', {{ holder }} || '.') then {{ own }}
            else {{ holder }} || '::' || {{ own }}
        end
    )
{%- endmacro %}

{#
The times that some series were measured at, within `history_days`, or else from `older_from` until then.

names: series_id, project, job, config, test_file, test_hash (null for a whole file), is_former
#}
{% macro test_samples(names, older_from=none) %}
    {%- set first_day = older_from or 'history_from' %}
    {%- set is_in_reach = 'placed_on < history_from' if older_from else 'true' %}
    {%- set of_run = 'run_hash, run_key, run_number, run_at, placed_on, has_reruns, night' %}
    with single_tests as (select * from {{ names }} where test_hash is not null),

    runs as (
        select * from {{ main_runs(first_day) }}
        where
            is_report
            and {{ is_in_reach }}
            and project in (select project from single_tests)
            and run_hash in (select run_hash from {{ ref('int_run_sizes') }} where not mostly_failed)
    )

    select series_id, is_former, {{ of_run }}, 1 as calls, duration_s as value
    from ({{ file_samples(first_day, first_day) }})
    inner join {{ names }} using (project, job, config, test_file)
    where test_hash is null and is_finished and not is_carried_over and duration_s > 0 and {{ is_in_reach }}
    union all
    select series_id, is_former, {{ of_run }}, 1 as calls, duration_s as value
    from ({{ tests_of_runs('runs', 'single_tests') }})
    inner join runs using (run_hash)
    inner join single_tests using (job, config, test_hash)
    where not is_skipped and not has_failed and duration_s > 0
{% endmacro %}
