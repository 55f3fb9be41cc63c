footy:
  target: dev
  outputs:
    # For trying things out. Nothing in it is published.
    dev:
      type: duckdb
      path: "{{ env_var('FOOTY_HOME') }}/built/dbt/footy.duckdb"
      threads: 2
      config_options: &options
        # So that older clients can open the warehouse.
        storage_compatibility_version: v1.4.0
        # Past this DuckDB spills to disk, so that a build of any size fits in 8 GB.
        memory_limit: 3GB
        # One checkpoint, as the file is closed.
        checkpoint_threshold: 1GB
    # The draft of `footy build`, which alone sets FOOTY_DRAFT and makes stored_tables() and is_changed().
    publish:
      type: duckdb
      path: "{{ env_var('FOOTY_DRAFT') }}"
      threads: 2
      config_options: *options
