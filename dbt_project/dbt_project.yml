name: footy
profile: footy

flags:
  send_anonymous_usage_stats: false

models:
  footy:
    marts:
      +materialized: table
      +persist_docs: { relation: true, columns: true }
      tracking:
        # So a match day of events alone redoes none of them.
        +meta: { matches_in: [tracked_matches, framed_spells, action_links] }
    staging:
      # A view would cost each build as much as a small table, and point out of the warehouse.
      +materialized: ephemeral
