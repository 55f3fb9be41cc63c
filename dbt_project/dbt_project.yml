name: footy
profile: footy

flags:
  send_anonymous_usage_stats: false

models:
  footy:
    staging:
      +materialized: view
      +schema: staging
    marts:
      +materialized: table
