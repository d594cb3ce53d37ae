{# Sorts runs at one moment: by the numbers in their ids (`_0`, `_1`, `r9`, `r10`). Commit hashes
   and words have no order of their own, so they go by arrival. #}
{% macro run_order(run_id, arrived_at) -%}
    case
        when
            regexp_matches({{ run_id }}, '\d')
            and not regexp_matches(regexp_extract({{ run_id }}, '[0-9a-f]{7,}$'), '[a-f]')
            then regexp_replace(
                regexp_replace({{ run_id }}, '(\d+)', '000000000000\1', 'g'), '0*(\d{12})', '\1', 'g'
            )
        else strftime({{ arrived_at }}, '%Y%m%d%H%M%S%f') || {{ run_id }}
    end
{%- endmacro %}


{#
Puts main's runs in the order of their commits. A commit's place comes from the repository, else
from its stated time, else from its first run. A run with no commit goes by its own time.

runs: project, run_hash, run_name, run_at, arrived_at, run_order, commit, committed_at
line: the columns that part runs which follow each other, as those of one job do

Adds `run_number`, which orders a project's runs; `run_key`, which is shared by the runs that make
one point of a series; `point_number`, which orders those points; the repository's `commit_hash`; and
`night`, the last day up to this run on which its commit was run while it was still the newest.
#}
{% macro in_commit_order(runs, known_commits, line='project') %}
with neighboured as (
    select
        *,
        if(run_at < arrived_at, run_at, null) as believed_at,
        max(believed_at) over (in_turn rows unbounded preceding) as before_at,
        first_value(believed_at ignore nulls) over (
            in_turn rows between 1 following and unbounded following
        ) as after_at,
        {# An id that has the run's date in it is as wrong as the clock, and cannot say what follows. #}
        if(
            run_at > arrived_at
            and contains(regexp_replace(run_name, '\D', '', 'g'), strftime(run_at, '%Y%m%d')),
            min(believed_at) over (
                partition by {{ line }} order by least(run_at, arrived_at) desc
                range unbounded preceding
            ),
            null
        ) as overtaken_at,
        {# A job's build numbers rise with time, so a run that is out of step with them has a wrong time. #}
        {{ line != 'project' }}
        and bool_and(regexp_full_match(run_name, '\d+')) over (in_turn rows between 1 preceding and 1 following)
        and coalesce(lag(run_at, 2) over in_turn <= lag(run_at) over in_turn, true)
        and lag(run_at) over in_turn < lead(run_at) over in_turn
        and coalesce(lead(run_at) over in_turn <= lead(run_at, 2) over in_turn, true)
        and run_at < lead(run_at) over in_turn + interval {{ var('far_ahead_days') }} day as has_steady_neighbours
    from {{ runs }}
    window in_turn as (partition by {{ line }} order by run_order, run_at, run_hash)
),

named as (
    select
        runs.* exclude (believed_at, before_at, after_at, overtaken_at, has_steady_neighbours),
        {# A fast clock must not put a run after those that follow it. If it was far ahead, the
           run has its arrival for a time, and may have been made at any time before that. #}
        if(
            has_steady_neighbours or (
                believed_at is null
                and after_at > if(run_at = arrived_at, coalesce(before_at, '-infinity'), arrived_at)
            ),
            after_at,
            null
        ) as followed_at,
        least(run_at, least(followed_at, overtaken_at) - interval 1 microsecond) as placed_at,
        known.commit_hash,
        known.commit_position,
        known.committed_at as known_at,
        coalesce(known.commit_hash, runs.commit) as commit_key
    from neighboured as runs
    left join {{ known_commits }} as known using (project, commit)
),

commits as (
    select
        project,
        commit_key,
        coalesce(min(known_at), min(committed_at) filter (where committed_at <= arrived_at), min(placed_at))
            as commit_at,
        min((placed_at, run_order)) as first_run,
        count(distinct run_at::date) >= {{ var('standing_commit_days') }} as has_stood_still
    from named
    where commit_key is not null
    group by all
),

numbered as (
    select
        named.* exclude (followed_at, commit_position, known_at, commit_key),
        row_number() over (
            partition by project
            order by
                coalesce(commit_at, placed_at), commit_position, coalesce(first_run, (placed_at, run_order)),
                commit_key, placed_at, run_order, run_hash
        ) as run_number,
        if(
            commit_key is null,
            hash(run_name),
            hash(commit_key, if(has_stood_still, run_at::date, null))
        ) as run_key
    from named
    left join commits using (project, commit_key)
),

in_points as (
    select *, min(run_number) over (partition by project, run_key) as point_number
    from numbered
),

timed as (
    select
        *,
        min(placed_at) over (
            partition by {{ line }} order by point_number
            range between 1 following and unbounded following
        ) as outdated_at
    from in_points
)

select
    * exclude (placed_at, outdated_at),
    max(if(placed_at > outdated_at, null, run_at::date)) filter (where commit is not null) over (
        partition by {{ line }}, run_key order by placed_at
    ) as night
from timed
{% endmacro %}
