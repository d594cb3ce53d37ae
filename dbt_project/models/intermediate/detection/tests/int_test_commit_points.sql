{{ config(database='draft', schema='internal') }}

{{ commit_points('test') }}
