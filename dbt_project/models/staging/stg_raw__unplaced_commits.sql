select project, branch, commit, is_on_main from {{ source('raw', 'unplaced_commits') }}
