{{ config(database='draft', schema='triage') }}
-- depends_on: {{ source('triage', 'acknowledgements') }}

select
    id,
    arg_max(note, acknowledged_at) as note,
    max(acknowledged_at) filter (where not names_runs) as day_acknowledged_at
from triage.acknowledgements
group by id
