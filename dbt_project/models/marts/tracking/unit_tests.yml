unit_tests:
  - name: space_is_summed_in_the_band_of_its_moment
    model: player_space_by_band
    given:
      - input: source('built', 'space_spells')
        rows:
          - { match_id: t, period: 1, seconds: 5, team_id: h, player_id: a, seconds_seen: 60, seconds_attacking: 10, owned_space_sum: 1 }
          - { match_id: t, period: 1, seconds: 65, team_id: h, player_id: a, seconds_seen: 120, seconds_attacking: 30, owned_space_sum: 9 }
      - input: source('built', 'space_windows')
        rows:
          - { match_id: t, period: 1, seconds: 5, team_id: h, player_id: a, gain: 0.25, outcome: gain, is_active: true }
          - { match_id: t, period: 1, seconds: 61, team_id: h, player_id: a, gain: 0.5, outcome: gain, is_active: false }
          - { match_id: t, period: 1, seconds: 64, team_id: h, player_id: a, gain: -0.125, outcome: loss, is_active: true }
          - { match_id: t, period: 1, seconds: 67, team_id: h, player_id: a, gain: 0.0625, outcome: neither, is_active: true }
      - input: source('built', 'space_generations')
        rows:
          - { match_id: t, period: 1, seconds: 61, team_id: h, generator_id: null, receiver_id: a, credit: 0.5 }
          - { match_id: t, period: 1, seconds: 5, team_id: h, generator_id: a, receiver_id: null, credit: 0.375 }
      - input: source('built', 'fixture_links')
        rows:
          - { match_id: t, team_id: h, event_match_id: e, event_team_id: x }
      - input: source('built', 'frame_pressure')
        rows:
          - { match_id: e, team_id: x, period: 1, start_seconds: 0, pressure_band: low }
          - { match_id: e, team_id: x, period: 1, start_seconds: 60, pressure_band: high }
          - { match_id: e, team_id: y, period: 1, start_seconds: 61, pressure_band: normal }
    expect:
      rows:
        - { pressure_band: all, minutes_seen: 3, owned_space: 0.25, gains: 2, occupation_gain: 0.75, active_gain: 0.25, occupation_loss: 0.125, generation_gain: 0.375, received_gain: 0.5 }
        - { pressure_band: low, minutes_seen: 1, owned_space: 0.1, gains: 1, occupation_gain: 0.25, active_gain: 0.25, occupation_loss: 0, generation_gain: 0.375, received_gain: 0 }
        - { pressure_band: high, minutes_seen: 2, owned_space: 0.3, gains: 1, occupation_gain: 0.5, active_gain: 0, occupation_loss: 0.125, generation_gain: 0, received_gain: 0.5 }

  - name: space_per_90_goes_by_the_time_seen
    model: player_space_ratings
    given:
      - input: ref('player_space_by_band')
        rows:
          - { player_id: a, pressure_band: all, minutes_seen: 15, minutes_attacking: 5, owned_space: 0.5, occupation_gain: 1 }
          - { player_id: a, pressure_band: all, minutes_seen: 30, minutes_attacking: 15, owned_space: 0.25, occupation_gain: 2 }
          - { player_id: b, pressure_band: all, minutes_seen: 90, minutes_attacking: 40, owned_space: 0.5, occupation_gain: 4 }
          - { player_id: c, pressure_band: all, minutes_seen: 9, minutes_attacking: 4, owned_space: 0.5, occupation_gain: 9 }
      - input: source('built', 'tracked_players')
        rows: []
    expect:
      rows:
        - { player_id: a, eligible: true, owned_space: 0.3125, occupation_gain_p90: 6, occupation_gain_percentile: 100 }
        - { player_id: b, eligible: true, owned_space: 0.5, occupation_gain_p90: 4, occupation_gain_percentile: 0 }
        - { player_id: c, eligible: false, owned_space: 0.5, occupation_gain_p90: 90, occupation_gain_percentile: null }
