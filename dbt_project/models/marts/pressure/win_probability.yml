models:
  - name: win_probability
    description: >
      One row for each match and frame: the score, each result's probability and both teams' in-game pressure
      at the frame's start. The result is that after 90 minutes or, once extra time has begun, after 120.
    data_tests:
      - grain:
          arguments: { columns: [match_id, frame], by_match: true }
    columns:
      - name: match_id
        data_type: varchar
        description: The match.
      - name: frame
        data_type: integer
        description: 0 to 49 in the first half, 50 to 99 in the second, and 100 to 133 in extra time.
      - name: period
        data_type: integer
        description: 1 and 2 are the halves, and 3 and 4 are extra time.
      - name: start_seconds
        data_type: double
        description: When the frame starts, in seconds from the start of its period.
      - name: end_seconds
        data_type: double
        description: When the frame ends, which is when the next one starts or the period ends.
      - name: minute
        data_type: double
        description: The match clock at the frame's start. It restarts from 45, 90 and 105, so sort by frame.
      - name: home_goals
        data_type: integer
        description: The home team's goals before the frame.
      - name: away_goals
        data_type: integer
        description: The away team's goals before the frame.
      - name: p_home
        data_type: double
        description: The probability of a home win, averaged over the model's posterior.
      - name: p_draw
        data_type: double
        description: The probability of a draw, which in a cup leads to extra time or a shoot-out.
      - name: p_away
        data_type: double
        description: The probability of an away win.
      - name: p_home_sd
        data_type: double
        description: The posterior standard deviation of p_home, from doubt about the model's weights.
      - name: p_draw_sd
        data_type: double
        description: The posterior standard deviation of p_draw.
      - name: p_away_sd
        data_type: double
        description: The posterior standard deviation of p_away.
      - name: home_pressure
        data_type: double
        description: The rise in the home team's P(win) plus that in P(draw) if it scored now, each at least 0.
      - name: away_pressure
        data_type: double
        description: The rise in the away team's P(win) plus that in P(draw) if it scored now, each at least 0.
      - name: home_defending_pressure
        data_type: double
        description: The fall in the home team's P(win) plus that in P(draw) if it conceded now, each at least 0.
      - name: away_defending_pressure
        data_type: double
        description: The fall in the away team's P(win) plus that in P(draw) if it conceded now, each at least 0.
      - name: first_leg_lead
        data_type: integer
        description: In a second leg, the home team's lead from the first. The four pressures then go by the aggregate score. Null otherwise.
