{#
Runs from which on a whole cohort has moved, as new = shift_offset + scale * old.

series: series_id, cohort_id, kernel_key, vote, duration_band, min_change. A cohort's duration bands
are thirds: 1 holds its shortest series, and 3 its longest.
#}
{% macro find_run_shifts(histories, series) %}
with moves as materialized (
    select
        series_id, cohort_id, kernel_key, vote, min_change, duration_band, run_key, position, old_log,
        new_log - old_log as move
    from ({{ moves(histories) }})
    inner join {{ series }} using (series_id)
),

jumps as materialized ({{ moved_together('moves') }}),

{# A kernel is represented by the one of its series that moved most typically. #}
representatives as materialized (
    select moves.*, {{ lasting_move() }} as lasting_move
    from moves
    semi join jumps using (cohort_id, run_key)
    inner join {{ histories }} using (series_id)
    window same_kernel as (partition by cohort_id, run_key, kernel_key)
    qualify
        row_number() over (same_kernel order by move, series_id) = (count(*) over same_kernel + 1) // 2
),

shifted as (
    select cohort_id, run_key, jumps.min_change
    from jumps
    inner join representatives using (cohort_id, run_key)
    group by cohort_id, run_key, jumps.move, jumps.min_change
    having median(lasting_move) * sign(jumps.move) >= ln(1 + jumps.min_change)
),

pairs as materialized (
    select
        cohort_id,
        run_key,
        exp(old_log) as old,
        exp(old_log + move) as new,
        duration_band,
        row_number() over (partition by cohort_id, run_key order by old_log, move) as size_rank,
        count(*) over (partition by cohort_id, run_key) as kernel_count
    from representatives
    semi join shifted using (cohort_id, run_key)
),

{# Tukey's resistant line: each of the shorter half is paired with one of the longer half. #}
slopes as (
    select
        short.cohort_id,
        short.run_key,
        median((long.new - short.new) / (long.old - short.old)) as scale
    from pairs as short
    inner join pairs as long
        on short.cohort_id = long.cohort_id
        and short.run_key = long.run_key
        and short.size_rank + (short.kernel_count + 1) // 2 = long.size_rank
    where long.old > short.old
    group by all
    having scale > 0
),

{# Each run gets two explanations: a scale alone, and a scale with an offset. #}
fits as (
    select cohort_id, run_key, 0.0::double as shift_offset, median(new / old) as scale
    from pairs
    group by all
    union all
    select cohort_id, run_key, median(new - scale * old) as shift_offset, scale
    from pairs
    inner join slopes using (cohort_id, run_key)
    where 2 * size_rank <= kernel_count
    group by all
),

scored as (
    select
        cohort_id,
        run_key,
        shift_offset,
        scale,
        median(new / old) as median_ratio,
        median(abs(ln(new / {{ after_shift('old') }}))) as misfit
    from pairs
    inner join fits using (cohort_id, run_key)
    group by all
),

chosen as (
    select * exclude (misfit) from scored
    qualify row_number() over (
        partition by cohort_id, run_key
        order by misfit * if(shift_offset = 0, 1, {{ var('offset_penalty') }}), abs(shift_offset)
    ) = 1
),

{# A shift treats series unevenly, and short ones more so. 1.15 makes a quartile a deviation. #}
unshifted as (
    select cohort_id, duration_band, quantile_cont(abs(move), 0.75) / 1.15 as scatter
    from moves
    anti join shifted using (cohort_id, run_key)
    where cohort_id in (select shifted.cohort_id from shifted)
    group by all
),

scatters as (
    select
        cohort_id,
        run_key,
        duration_band,
        quantile_cont(abs(ln(new / {{ after_shift('old') }})), 0.75) / 1.15 as scatter
    from pairs
    inner join chosen using (cohort_id, run_key)
    group by all
)

select
    chosen.*,
    shifted.min_change,
    map(
        list(duration_band order by duration_band),
        list(sqrt(greatest(scatters.scatter ** 2 - coalesce(unshifted.scatter, 0) ** 2, 0)) order by duration_band)
    ) as extra_scatters
from chosen
inner join shifted using (cohort_id, run_key)
inner join scatters using (cohort_id, run_key)
left join unshifted using (cohort_id, duration_band)
where abs(ln(median_ratio)) >= ln(1 + shifted.min_change)
group by all
{% endmacro %}


{# What a shift makes of a value. It is kept positive, since its logarithm is taken. #}
{% macro after_shift(value) -%}
    greatest(shift_offset + scale * {{ value }}, 1e-9)
{%- endmacro %}
