{{ config(materialized='view') }}

with findings as (select * from {{ ref('int_findings') }}),

bisections as (
    select
        findings.finding_id,
        case when searches.is_finished then searches.verdict else 'unfinished' end as bisection,
        searches.culprit,
        searches.subject as culprit_subject,
        searches.candidates,
        searches.evidence,
        searches.experiment_id
    from findings
    inner join {{ ref('experiments') }} as searches using (project)
    where
        -- A culprit stands while the finding does. That nothing was found says nothing of other
        -- commits, so it lapses if new results move the finding.
        (searches.verdict = 'found' and list_contains(findings.group_ids, searches.finding_id))
        or (
            searches.finding_range = findings.previous_commit || '..' || findings.commit
            and (
                list_contains(findings.group_ids, searches.finding_id)
                or searches.name = findings.name
            )
        )
    -- A machine that cannot show the change does not outweigh one that did.
    qualify row_number() over (
        partition by findings.finding_id
        order by
            list_position(['found', 'ambiguous', 'not-reproduced'], bisection) asc nulls last,
            searches.finished_at desc, searches.experiment_id asc
    ) = 1
)

select
    findings.*,
    bisections.* exclude (finding_id)
from findings
left join bisections using (finding_id)
order by findings.time_lost_s desc, findings.worse_by desc
