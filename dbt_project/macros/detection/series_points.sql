{#
A series has a point for each commit, or for each run that has none. Runs of one commit are samples
of it. Their lower median is a time that was measured, and one slow rerun does not move it.

While a commit is the newest, each further night of it is a point too: machines change by themselves.

samples: series_id, run_hash, run_key, run_number, run_at, has_reruns, night, calls, value
#}
{% macro series_points(samples) %}
select
    series_id,
    run_key,
    run_number,
    run_at,
    run_hash,
    run_hash as last_run_hash,
    1 as sample_count,
    calls,
    value
from {{ samples }}
where not has_reruns
union all
select
    series_id,
    run_key,
    min(run_number),
    min(run_at),
    arg_min(run_hash, run_number),
    arg_max(run_hash, run_number),
    count(*)::int,
    arg_min(calls, run_number),
    quantile_disc(value, 0.5)
from (
    select * replace (
        if(night > min(night) over (partition by series_id, run_key), hash(run_key, night), run_key) as run_key
    )
    from {{ samples }}
    where has_reruns
)
group by series_id, run_key
{% endmacro %}


{# The points of one kind of series, beside what is known of their first and last runs. #}
{% macro named_points(kind) -%}
    {%- set runs = ref('int_' ~ kind ~ '_runs') -%}
    (
        select
            points.* exclude (run_number),
            runs.run_name as run_id,
            runs.commit,
            if(points.run_key = runs.run_key, runs.point_number, runs.run_number) as point_number,
            runs.id_names,
            last_runs.run_name as last_run_id
        from {{ ref('int_' ~ kind ~ '_points') }} as points
        inner join {{ runs }} as runs on points.run_hash = runs.run_hash
        inner join {{ runs }} as last_runs on points.last_run_hash = last_runs.run_hash
    )
{%- endmacro %}
