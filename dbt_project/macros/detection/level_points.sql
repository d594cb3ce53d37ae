{#
Each measurement on a log scale, with run shifts removed and spikes clipped, beside its series'
noise and the running sums from which any stretch's mean and variance follow.
#}
{% macro level_points(points, series, shifts) %}
with shifted as (
    select
        points.series_id,
        points.position,
        series.cohort_id,
        ln(points.value) as raw_level,
        shifts.extra_scatters[series.size_third] as extra_scatter,
        coalesce(ln({{ after_shift('points.previous_value') }} / points.previous_value), 0)
            * (shifts.scale is not null)::int as shift_step,
        coalesce(ln(shifts.scale) - shift_step, 0) as dilution_step,
        abs(ln(points.value / points.previous_value) - shift_step) as jitter
    from {{ points }} as points
    inner join {{ series }} as series on points.series_id = series.series_id
    left join {{ shifts }} as shifts
        on series.cohort_id = shifts.cohort_id and points.run_key = shifts.run_key
),

{# From differences between neighbours, so that steps barely count. 1.048 makes it a deviation. #}
own_noise as (
    select
        series_id,
        cohort_id,
        count(*) as run_count,
        greatest(count(jitter) - 1, 0) as weight,
        1.048 * quantile_disc(jitter, 0.5) as noise
    from shifted
    group by all
),

cohort_noise as (
    select cohort_id, quantile_cont(noise, 0.5) as noise
    from own_noise
    group by all
    having count(noise) >= {{ var('min_shift_series') }}
),

{# A short series borrows from its cohort; a long one speaks for itself. #}
noise as (
    select
        own.series_id,
        own.run_count,
        greatest(
            sqrt(
                (
                    own.weight ** 2 * coalesce(own.noise, 0) ** 2
                    + 2 * coalesce(cohort.noise, {{ var('default_noise') }}) ** 2
                ) / (own.weight ** 2 + 2)
            ),
            {{ var('min_noise') }}
        ) as noise
    from own_noise as own
    left join cohort_noise as cohort on own.cohort_id = cohort.cohort_id
),

unshifted as (
    select
        series_id,
        position,
        raw_level,
        extra_scatter,
        sum(shift_step) over so_far as total_shift,
        sum(dilution_step) over so_far as dilution,
        raw_level - total_shift as measured
    from shifted
    window so_far as (partition by series_id order by position rows unbounded preceding)
),

{# A series' ends repeat outward, so that its newest run is never clipped. #}
neighbours as (
    select
        *,
        lag(measured, 1, measured) over in_order as back_1,
        coalesce(lag(measured, 2) over in_order, back_1) as back_2,
        lead(measured, 1, measured) over in_order as ahead_1,
        coalesce(lead(measured, 2) over in_order, ahead_1) as ahead_2
    from unshifted
    window in_order as (partition by series_id order by position)
),

clipped as (
    select
        series_id,
        position,
        raw_level,
        extra_scatter,
        total_shift,
        dilution,
        measured,
        noise.run_count,
        noise.noise,
        {{ median_of_five('back_2', 'back_1', 'ahead_1', 'ahead_2', 'measured') }} as middle,
        least(greatest(measured, middle - 2 * noise.noise), middle + 2 * noise.noise) as level
    from neighbours
    inner join noise using (series_id)
)

select
    series_id,
    position,
    run_count,
    noise,
    level,
    total_shift,
    dilution,
    extra_scatter,
    abs(measured - middle) as spike,
    sum(level) over so_far as level_sum,
    sum(level * level) over so_far as square_sum,
    sum(raw_level) over so_far as raw_sum
from clipped
window so_far as (partition by series_id order by position rows unbounded preceding)
{% endmacro %}


{# Many times faster than a windowed median. #}
{% macro median_of_five(a, b, c, d, e) -%}
    {%- set low = 'greatest(least(%s, %s), least(%s, %s))' % (a, b, c, d) -%}
    {%- set high = 'least(greatest(%s, %s), greatest(%s, %s))' % (a, b, c, d) -%}
    greatest(least({{ low }}, {{ high }}), least(greatest({{ low }}, {{ high }}), {{ e }}))
{%- endmacro %}
