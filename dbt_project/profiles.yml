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
