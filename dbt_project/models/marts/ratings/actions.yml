models:
  - name: action_ratings
    description: One row for each action, by match_id and action_id, rated by models that did not train on its match.
    data_tests:
      - grain: { arguments: { columns: [match_id, action_id], by_match: true } }
    columns:
      - &match_id { name: match_id, data_type: varchar, description: The match. }
      - { name: action_id, data_type: integer, description: The action. }
      - &frame { name: frame, data_type: integer, description: "The frame of the match, as in win_probability." }
      - &pressure { name: pressure, data_type: double, description: The team's pre-game pressure times its in-game pressure. }
      - &band { name: pressure_band, data_type: varchar, description: "low, normal or high: see band_limits." }
      - { name: p_scores, data_type: float, description: "The chance that the team scores within ten actions, this one included." }
      - { name: p_concedes, data_type: float, description: The chance that it concedes within them. }
      - { name: p_success, data_type: float, description: "The chance that the action would succeed. 0 or 1 for a type with one result." }
      - { name: contribution, data_type: float, description: "The change in p_scores less the change in p_concedes, in goals (VAEP)." }
      - { name: decision, data_type: float, description: "The contribution expected of this action, less that expected of whatever players do from there: among the options that he had, where decision_kind says so. Null for what nobody chose: a bad touch or an inferred dribble." }
      - { name: execution, data_type: float, description: "1 if it succeeded and otherwise 0, less p_success." }
      - { name: xg, data_type: float, description: "A shot's chance of a goal, without knowing where it went, and with the players' places if they are known. Null for other actions." }
      - { name: xt, data_type: float, description: "The expected threat that a pass, cross or dribble added, and 0 if it failed. Null for other actions." }
      - { name: threat_stopped, data_type: float, description: "For a defensive action, what the pass, shot or take-on that it cut out was expected to be worth, beyond its worth once it had failed, in goals. Null for other actions." }
      - { name: open_play, data_type: boolean, description: "False for a throw-in, goal kick, corner, free kick or penalty." }
      - &game_state { name: game_state, data_type: varchar, description: "chasing if the team was behind when the frame began, protecting if it was ahead, and else level. A second leg goes by the aggregate score." }
      - { name: physical_pressure, data_type: float, description: "How closely opponents pressed the player, from 0 to 1. Null where the players' places are unknown." }
      - { name: regret, data_type: float, description: "The best option's value less the chosen one's, in goals. Null for an action without action_options." }
      - { name: decision_kind, data_type: varchar, description: "options if the decision was judged against action_options, and events if against what players usually do from that spot." }
      - { name: event_decision, data_type: float, description: "The decision from events alone, which players' and teams' ratings average, so that the mix of kinds moves no rank." }

  - name: team_pressure
    description: One row for each match, frame and team. A row describes the moment at which its frame starts.
    columns:
      - <<: *match_id
        data_tests:
          - relationships: { arguments: { to: ref('matches'), field: match_id } }
      - *frame
      - &team_id { name: team_id, data_type: varchar, description: The team. }
      - { name: period, data_type: integer, description: The period. }
      - { name: start_seconds, data_type: double, description: "When the frame starts, in seconds since the period began." }
      - { name: end_seconds, data_type: double, description: When it ends. }
      - { name: goal_difference, data_type: integer, description: "The team's goals less its opponent's, on aggregate in a second leg." }
      - { name: pregame_pressure, data_type: double, description: "The pressure on the team before kick-off, from 0.25 to 1." }
      - { name: in_game_pressure, data_type: double, description: "scoring_pressure, or defending_pressure if the team leads and that is larger." }
      - { name: defending_pressure, data_type: double, description: How much its chances of a win and a draw would fall if it conceded now. }
      - *pressure
      - <<: *band
        data_tests:
          - accepted_values: { arguments: { values: [low, normal, high] } }
      - { name: minute_start, data_type: double, description: "When the frame starts, in minutes of play elapsed." }
      - { name: minute_end, data_type: double, description: When it ends. }
      - { name: scoring_pressure, data_type: double, description: How much its chances of a win and a draw would rise if it scored now. }
      - <<: *game_state
        data_tests:
          - accepted_values: { arguments: { values: [chasing, level, protecting] } }

  - name: band_limits
    description: One row, with the limits of the pressure bands.
    columns:
      - { name: low_limit, data_type: double, description: Pressure up to this is low. }
      - { name: high_limit, data_type: double, description: Pressure above this is high. }
      - { name: taken_from, data_type: varchar, description: "The actions whose quantiles these are: this home's, or the reference's." }

  - name: team_band_minutes
    description: One row for each match, team and band that it was in.
    columns:
      - *match_id
      - *team_id
      - &any_band { name: pressure_band, data_type: varchar, description: "low, normal, high or all." }
      - { name: minutes, data_type: double, description: The minutes that the team spent in the band. }

  - name: player_band_minutes
    description: One row for each match, player and band that his team was in.
    columns:
      - *match_id
      - { name: player_id, data_type: varchar, description: The player. }
      - *team_id
      - *any_band
      - { name: minutes, data_type: double, description: The minutes that his team spent in the band while he was on the pitch. }

  - name: match_action_totals
    description: One row for each match, team, player, band and type of action. All the ratings are summed from it.
    columns:
      - *match_id
      - *team_id
      - { name: player_id, data_type: varchar, description: "The player, or null for the actions that name none." }
      - *band
      - { name: action_type, data_type: varchar, description: The type. }
      - { name: actions, data_type: integer, description: The number of actions. }
      - { name: contribution, data_type: double, description: "The sum of their contributions. That of keeper_save includes the goals prevented in shots_faced." }
      - { name: decision, data_type: double, description: The sum of their decision ratings. }
      - { name: execution, data_type: double, description: The sum of their execution ratings. }
      - { name: execution_variance, data_type: double, description: The variance that luck alone gives that sum. }
      - { name: decisions, data_type: integer, description: The number of actions that have a decision rating. }
      - { name: open_play, data_type: double, description: The part of contribution that comes from open play. }
      - { name: successes, data_type: integer, description: The number of actions that succeeded. }
      - { name: threat_stopped, data_type: double, description: The sum of the threat that they stopped. }

unit_tests:
  - name: a_substitute_gets_the_minutes_of_each_band_that_he_was_on_for
    model: player_band_minutes
    overrides: { macros: { is_incremental: false } }
    given:
      - input: ref('stg_appearances')
        format: sql
        rows: select 'm' as match_id, 'p' as player_id, 't' as team_id, 50 as minute_on, 85 as minute_off
      - input: ref('team_pressure')
        rows:
          - { match_id: m, team_id: t, frame: 0, pressure_band: high, minute_start: 0, minute_end: 60 }
          - { match_id: m, team_id: t, frame: 1, pressure_band: low, minute_start: 60, minute_end: 80 }
          - { match_id: m, team_id: t, frame: 2, pressure_band: high, minute_start: 80, minute_end: 95 }
          - { match_id: m, team_id: other, frame: 0, pressure_band: normal, minute_start: 0, minute_end: 95 }
    expect:
      rows:
        - { pressure_band: high, minutes: 15 }
        - { pressure_band: low, minutes: 20 }
        - { pressure_band: all, minutes: 35 }
