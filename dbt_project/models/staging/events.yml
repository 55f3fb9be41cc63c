sources:
  - name: built
    description: The Parquet tables that the Python assets write.
    tables:
      - name: matches
      - name: teams
      - name: players
      - name: periods
      - name: appearances
      - name: incidents
      - name: actions
      - name: action_values
      - name: action_frames
      - name: frame_pressure
      - name: band_limits
      - name: eligibility
      - name: raw_files
      - name: file_problems
      - name: event_problems
      - name: pregame_problems
      - name: judgment_problems
      - name: rating_metrics
      - name: pregame_metrics
      - name: win_probability_metrics
      - name: rating_calibration
      - name: win_probability_calibration

models:
  - name: stg_matches
    description: One row for each match with event data.
  - name: stg_appearances
    description: One row for each match and player, on the elapsed clock in minutes.
  - name: stg_action_values
    description: One row for each action, with its ratings.
  - name: stg_frame_pressure
    description: One row for each match, frame and team, on the elapsed clock in minutes.
