# laptime runs dbt from a folder in `<home>/build/dbt`. Paths that never change keep partial
# parsing alive.
laptime:
  target: build
  outputs:
    build:
      type: duckdb
      path: ../../work.duckdb
      attach:
        - path: ../../draft.duckdb
          alias: draft
      # DuckDB spreads each query over the cores itself. Only a small home's run asks for two.
      threads: 1
      config_options:
        storage_compatibility_version: v1.4.0
      settings:
        # See `macros/ref.sql`.
        search_path: work.main,draft.marts,draft.triage,draft.internal
        memory_limit: "{{ env_var('LAPTIME_MEMORY_LIMIT', '2GB') }}"
