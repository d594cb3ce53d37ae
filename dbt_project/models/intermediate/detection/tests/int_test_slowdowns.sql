with own as (
    select changes.*, series.formers
    from {{ ref('int_test_changes') }} as changes
    inner join {{ ref('int_test_series') }} as series on changes.series_id = series.series_id
    where changes.direction = 'slower' and not changes.is_hop and not series.has_moved
),

-- Ids go by the name that a file had at the time, so that a move keeps its acknowledgements.
{% set series_then -%}
    coalesce(
        list_filter(formers, lambda x: x['last_point'] >= points.point_number)[1]['series_id'],
        changes.series_id
    )
{%- endset %}
changes as (
    {{ place_changes('test', 'own', series_then) }}
),

slower as (
    select
        changes.*,
        series.project,
        series.job,
        series.config,
        series.test_file,
        series.test_class,
        series.test_name,
        series.name,
        series.min_change,
        series.has_vanished,
        series.test_hash is not null as is_single_test,
        first_bad.is_labelled,
        first_bad.run_on as started_on,
        last_good.run_on as last_good_on,
        changes.first_seen_at::date as first_seen_on,
        {{ change_id('changes.id_series', 'changes.first_seen_at::date') }} as day_id,
        list_filter(changes.formers, lambda x: x['series_id'] = changes.id_series)[1] as former,
        coalesce(former['test_file'], series.test_file) as file_then
    from changes
    inner join {{ ref('int_test_series') }} as series on changes.series_id = series.series_id
    inner join {{ ref('int_test_runs') }} as first_bad on changes.run_hash = first_bad.run_hash
    inner join {{ ref('int_test_runs') }} as last_good
        on changes.previous_run_hash = last_good.run_hash
),

-- A test that slowed with its file is part of the file's change, and no finding of its own.
in_members as (
    select
        slower.*,
        coalesce(files.change_id, slower.change_id) as member_id,
        coalesce(files.day_id, slower.day_id) as member_day_id
    from slower
    left join slower as files
        on
            slower.is_single_test
            and not files.is_single_test
            and (slower.project, slower.job, slower.config, slower.test_file)
            = (files.project, files.job, files.config, files.test_file)
            and slower.point_number between files.first_nearby_point and files.last_nearby_point
            and (slower.is_recovered or not files.is_recovered)
    qualify row_number() over (
        partition by slower.change_id
        order by abs(slower.point_number - files.point_number), files.change_id
    ) = 1
),

members as (
    {{ with_same_cause(
        '(select * from in_members where member_id = change_id)', 'project, file_then'
    ) }}
),

grouped as (
    select
        in_members.*,
        members.finding_on,
        {{ stable_id(['members.project', 'members.file_then', 'members.finding_name']) }}
            as group_id,
        if(members.is_labelled and members.commit is not null, members.point_number, null)
            as blamed_point
    from in_members
    inner join members on in_members.member_id = members.change_id
)

select * from ({{ one_finding_per_commit('grouped', 'not is_sharp') }}) as led
