footy:
  target: draft
  outputs:
    draft:
      type: duckdb
      path: footy.duckdb
      threads: 2
      config_options:
        # So that older clients can open the warehouse.
        storage_compatibility_version: v1.4.0
        # Past this DuckDB spills to disk, so that a build of any size fits in 8 GB.
        memory_limit: 3GB
