models:
  - name: penalties
    description: One row for each penalty kick, in play or in a shoot-out.
    columns:
      - { name: match_id, data_type: varchar, description: The match. }
      - { name: action_id, data_type: integer, description: "The action, or null in a shoot-out." }
      - { name: kick, data_type: integer, description: "Its place in the shoot-out, from 1. Null in play." }
      - { name: team_id, data_type: varchar, description: The taker's team. }
      - &player_id { name: player_id, data_type: varchar, description: The taker. }
      - { name: in_shoot_out, data_type: boolean, description: Whether it was in a shoot-out. }
      - { name: minute, data_type: float, description: "The match clock, or null in a shoot-out." }
      - { name: goal_difference, data_type: integer, description: "His team's lead before the kick, in the match (on aggregate in a second leg) or in the shoot-out." }
      - { name: scored, data_type: boolean, description: Whether the kick itself went in. }
      - { name: pressure, data_type: double, description: "In play, the pressure on his team. In a shoot-out, its pre-game pressure times its chance of winning if he scores less that if he misses." }
      - { name: pressure_band, data_type: varchar, description: "low, normal or high: see band_limits." }
      - &player { name: player, data_type: varchar, description: His name. }

  - name: penalty_takers
    description: One row for each player who took a penalty, the likeliest to score first.
    columns:
      - *player_id
      - *player
      - { name: kicks, data_type: integer, description: "His penalties, shoot-outs included." }
      - { name: goals, data_type: integer, description: Those that he scored. }
      - { name: high_kicks, data_type: integer, description: His penalties under high pressure. }
      - { name: high_goals, data_type: integer, description: "Of those, the ones that he scored." }
      - { name: shoot_out_kicks, data_type: integer, description: His penalties in shoot-outs. }
      - { name: usual_rate, data_type: double, description: "The share that all takers score, drawn towards 75% in a small home." }
      - { name: expected_rate, data_type: double, description: "His chance of scoring the next: his own kicks and 40 more at the usual rate." }
      - { name: rate_low, data_type: double, description: The lower end of its 90% interval. }
      - { name: rate_high, data_type: double, description: The upper end. }

unit_tests:
  - name: a_kick_is_worth_the_chance_of_winning_that_rides_on_it
    description: >-
      All score but the eighth and ninth. The ninth would have won it, and after his miss the tenth has a chance of 3/4
      to make it an even one, so 3/8 rode on it. Each kick after that is worth a half, and b has half a's stake.
    model: penalties
    given:
      - input: ref('stg_shoot_out_kicks')
        format: sql
        rows: |
          select 'm' as match_id, kick::integer as kick, if(kick % 2 = 1, 'a', 'b') as team_id, 'p' as player_id,
              kick not in (8, 9) as scored
          from range(1, 13) as kicks(kick)
      - input: ref('stg_pregame_pressure')
        format: sql
        rows: select 'm' as match_id, unnest(['a', 'b']) as team_id, unnest([1.0, 0.5]) as pressure
      - input: ref('stg_band_limits')
        format: sql
        rows: select 0.13 as low_limit, 0.3 as high_limit
      - { input: ref('actions'), rows: [] }
      - { input: ref('action_ratings'), rows: [] }
      - { input: ref('team_pressure'), rows: [] }
      - { input: ref('players'), rows: [] }
    expect:
      rows:
        - { kick: 1, goal_difference: 0, pressure: 0.2786712646484375, pressure_band: normal }
        - { kick: 2, goal_difference: -1, pressure: 0.13933563232421875, pressure_band: normal }
        - { kick: 3, goal_difference: 0, pressure: 0.3077392578125, pressure_band: high }
        - { kick: 4, goal_difference: -1, pressure: 0.15386962890625, pressure_band: normal }
        - { kick: 5, goal_difference: 0, pressure: 0.34765625, pressure_band: high }
        - { kick: 6, goal_difference: -1, pressure: 0.173828125, pressure_band: normal }
        - { kick: 7, goal_difference: 0, pressure: 0.40625, pressure_band: high }
        - { kick: 8, goal_difference: -1, pressure: 0.203125, pressure_band: normal }
        - { kick: 9, goal_difference: 1, pressure: 0.375, pressure_band: high }
        - { kick: 10, goal_difference: -1, pressure: 0.25, pressure_band: normal }
        - { kick: 11, goal_difference: 0, pressure: 0.5, pressure_band: high }
        - { kick: 12, goal_difference: -1, pressure: 0.25, pressure_band: normal }

  - name: seven_of_eight_ranks_above_one_of_one
    description: The usual rate is 3/4, so these are (1 + 30) / 41, (7 + 30) / 48 and (1 + 30) / 43.
    model: penalty_takers
    given:
      - input: ref('penalties')
        format: sql
        rows: |
          select player_id, 'Pau' as player, kick < goals as scored, 'normal' as pressure_band, false as in_shoot_out
          from (values ('lucky', 1, 1), ('good', 8, 7), ('poor', 3, 1)) as takers(player_id, kicks, goals),
              range(kicks) as taken(kick)
    expect:
      rows:
        - { player_id: lucky, expected_rate: 0.7560975609756098 }
        - { player_id: good, expected_rate: 0.7708333333333334 }
        - { player_id: poor, expected_rate: 0.7209302325581395 }
