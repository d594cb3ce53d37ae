select project, path from {{ source('raw', 'repository_files') }}
