{# Whether a row's branch is its project's main line. A row with no branch always is, and so
   is one of a merge queue whose commit has been merged. #}
{% macro is_main(branch='branch') -%}
    {%- set lines -%}
        (select map(list(known.project), list(known.main_branches)) from {{ ref('stg_raw__projects') }} as known)
    {%- endset -%}
    if(
        {{ branch }} is null,
        true,
        coalesce(list_contains(coalesce({{ lines }}[project], {{ lines }}['']), {{ branch }}), false)
        or hash(project, {{ branch }}, commit) in (
            select hash(merged.project, merged.branch, merged.commit)
            from {{ ref('stg_raw__unplaced_commits') }} as merged
            where merged.is_on_main
        )
    )
{%- endmacro %}

{# A link to the commits that a row blames, from its `project`, `previous_commit` and `commit`. #}
{% macro range_url(row) -%}
    replace(
        replace(
            (
                select known.range_url from {{ ref('stg_raw__projects') }} as known
                where known.project = {{ row }}.project
            ),
            '{good}', url_encode(nullif({{ row }}.previous_commit, {{ row }}.commit))
        ),
        '{bad}', url_encode({{ row }}.commit)
    )
{%- endmacro %}

{#
An aggregate: how many different pull requests these branches are known to be. A pull request's own
branch need not have its number, and so may be the same as any that a merge queue names.
#}
{% macro pull_request_count(branch) -%}
    {%- set name = "regexp_replace(" ~ branch ~ ", '^(refs/heads/|refs/remotes/origin/|origin/)', '')" -%}
    {%- set number -%}
        nullif(regexp_extract({{ name }}, '(?:(?:^|/)(?:pr-|PR-|pull/|merge-requests/)|^)(\d+)(?:/|-[0-9a-f]{7,}$|$)', 1), '')
    {%- endset -%}
    greatest(
        count(distinct {{ number }}),
        count(distinct {{ name }}) filter (
            where {{ number }} is null and {{ branch }} not in (
                select unplaced.branch from {{ ref('stg_raw__unplaced_commits') }} as unplaced
            )
        )
    )
{%- endmacro %}
