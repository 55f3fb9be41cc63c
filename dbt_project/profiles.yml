footy:
  target: draft
  outputs:
    draft:
      type: duckdb
      path: "{{ env_var('FOOTY_DRAFT', ':memory:') }}"
      threads: 2
      settings:
        enable_progress_bar: false
