telemetry:
  enabled: false
nux:
  enabled: false
concurrency:
  pools:
    granularity: run
    default_limit: 1
retention:
  sensor:
    purge_after_days: 7
