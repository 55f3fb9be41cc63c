sources:
  - name: built
    tables:
      - name: tracked_matches
      - name: tracked_teams
      - name: tracked_players
      - name: tracks
      - name: tracked_frames
      - name: track_positions
      - name: frame_control
      - name: pitch_value
      - name: pitch_value_metrics
      - name: space_spells
      - name: space_windows
      - name: space_generations
      - name: zone_control
      - name: fixture_links
      - name: action_links
      - name: tracking_problems
      - name: link_problems
