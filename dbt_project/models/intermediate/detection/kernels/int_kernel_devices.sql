{{ config(materialized='incremental', incremental_predicates=['true']) }}

-- Runs are ordered for a whole project, so one device's file can move another's runs or merge them.
-- Each device has a hash of all that its verdicts rest on, and another of its runs' numbers.
with runs as (
    select
        *,
        min(run_number) filter (where commit_hash is not null)
            over (partition by project, run_key, night) as night_number,
        max(commit_hash) over (partition by project, run_key) as point_hash
    from {{ ref('int_kernel_runs') }}
),

hashed as (
    select
        own.project,
        own.device,
        hash(
            row_number() over (partition by own.project, own.device order by runs.run_number),
            own.run_hash,
            own.results_hash,
            runs.run_key,
            -- Nights part only a device's own reruns.
            if(count(*) over (partition by own.project, own.device, runs.run_key) > 1, night, null)
        ) as evidence,
        hash(
            own.run_hash, runs.run_number, runs.point_number, runs.night_number, runs.point_hash
        ) as numbers
    from {{ ref('int_kernel_device_runs') }} as own
    inner join runs on own.run_hash = runs.run_hash
),

published as (select coalesce(generation, '') as generation from raw.build),

devices as (
    select
        project,
        device,
        {{ set_hash('evidence') }} as evidence_hash,
        {{ set_hash('numbers') }} as numbers_hash,
        (select published.generation from published) as generation
    from hashed
    group by project, device
),

-- A build may have failed half way, so what it found stale stays so until the next publish.
earlier as (
    {% if is_incremental() %}
        select
            project,
            device,
            if(is_stale and is_unpublished, null, evidence_hash) as evidence_hash,
            if(is_renumbered and is_unpublished, null, numbers_hash) as numbers_hash
        from (
            select *, generation = (select published.generation from published) as is_unpublished
            from {{ this }}
        ) as built
    {% else %}
        select * from devices
        where false
    {% endif %}
),

compared as (
    select
        devices.*,
        coalesce(devices.evidence_hash != earlier.evidence_hash, true)
        or {{ has_changed('thresholds') }} as is_stale,
        coalesce(devices.numbers_hash != earlier.numbers_hash, true) as has_other_numbers
    from devices
    left join earlier using (project, device)
)

select * exclude (has_other_numbers), is_stale or has_other_numbers as is_renumbered
from compared
