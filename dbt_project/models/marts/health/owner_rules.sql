select project, line, pattern, owners, section, is_exclusion, regex
from {{ ref('stg_raw__owner_rules') }}
