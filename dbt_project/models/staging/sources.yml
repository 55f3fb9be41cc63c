sources:
  - name: built
    description: The tables that the Python assets store in the home, each a folder of Parquet files.
    config:
      meta:
        # A bracket in the home's path would be taken for a pattern.
        external_location: >-
          read_parquet({% if target.name == 'publish' %}stored_tables(){% else
          %}'{{ env_var('FOOTY_HOME') | replace("'", "''") | replace('[', '[[]') | replace('{', '{{') | replace('}', '}}') }}/built/tables'{% endif
          %} || '/{name}/*.parquet', hive_partitioning = false)
    tables:
      # Matches
      - name: matches
        description: One row for each match with event data.
      - name: teams
        description: The teams of each competition and season.
      - name: players
        description: The players of each competition and season.
      - name: identities
        description: The id that each provider's player, team or competition goes by.
      - name: player_roles
        description: Each player's usual role.
      - name: periods
        description: How long each period lasted, and how many seconds of the match had elapsed when it began.
      - name: appearances
        description: When each player came on and went off, in elapsed seconds.
      - name: incidents
        description: Goals, cards and duels won.
      - name: actions
        description: SPADL actions on a 105 x 68 pitch, with the acting team attacking to the right.
      - name: shoot_out_kicks
        description: The kicks of each shoot-out, numbered from 1 in the order taken.
      # Pressure
      - name: pregame_pressure
        description: The pressure on each team before each kick-off, with the features behind it.
      - name: win_probability
        description: Each result's probability, and both teams' in-game pressure, at the start of each time bin of each match.
      - name: time_bin_pressure
        description: The pressure on each team in each time bin of each match, and its band.
      - name: action_time_bins
        description: The time bin of the match that each action falls in.
      - name: band_limits
        description: Pressure is low up to `low_limit`, and high above `high_limit`.
      # Ratings
      - name: action_values
        description: Contribution, decision and execution of every action, from models that did not train on its match.
      - name: places
        description: Where the players were at each action, as far as a camera saw them.
      - name: action_options
        description: "What the player on the ball could do: each option's chances of success and of being chosen, and its value."
      - name: placed_values
        description: The ratings that need the players' places, from models that did not train on the action's match.
      - name: nerve_or_marking
        description: What pressure does to the options, the choice and the execution of passes, before and after allowing for places.
      - name: option_metrics
        description: Held-out figures of the option models, each beside a baseline.
      - name: option_calibration
        description: Held-out predictions of the option models against what happened, in bins.
      - name: shots_faced
        description: Each shot on target, with its post-shot xG and the keeper who faced it.
      - name: eligibility
        description: "The minutes that make a player eligible: in all, and in each of the high and low bands."
      - name: own_effects
        description: How much more than a typical one each player and team changes, for each measure and kind of pressure.
      - name: common_effects
        description: How the players of each position change as a whole, for each measure and kind of pressure.
      - name: pressure_forecasts
        description: Each player's and team's contribution per 90 to come, in all minutes and under high pressure.
      - name: match_halves
        description: A split of the matches into two random halves, to see what repeats.
      - name: half_estimates
        description: The estimates again, from each half of the matches alone.
      # Tracking
      - name: tracked_matches
        description: One row for each match with tracking data.
      - name: tracked_teams
        description: The teams of each tracked match.
      - name: tracked_players
        description: The identified players of each tracked match.
      - name: tracks
        description: Whose each track is. An unidentified one has a team and no player.
      - name: tracked_frames
        description: The clock, the ball and the state of play in every frame with players.
      - name: track_positions
        description: Where each track is, and its smoothed velocity, in every frame in which it is seen.
      - name: frame_control
        description: The home team's mean control of the pitch in every frame with players.
      - name: pitch_value
        description: The value of each cell to the team with the ball, for each cell that the ball can be in.
      - name: space_spells
        description: How long each player was seen in each short spell, and the space he owned while his team had the ball.
      - name: space_windows
        description: Each player's gain in owned space over each three seconds that began at a teammate's feet.
      - name: space_generations
        description: Each time that a player drew an opponent away from a teammate, and his share of the gain.
      - name: zone_control
        description: Each team's mean control of each third and channel, in each phase of possession.
      - name: control_spells
        description: Each team's territory and danger in each short spell, phase and ninth of the pitch.
      - name: framed_spells
        description: The same as control_spells, from StatsBomb's 360 frames.
      - name: runs
        description: Each run off the ball in attack, with the danger that it opened.
      - name: dangerous_moments
        description: The peaks of each team's danger, with who had the ball and who was best placed to get it.
      - name: fixture_links
        description: Each tracked team's id in the match of the event tables that is the same fixture.
      - name: action_links
        description: Each action's frame, and the acting team's control at its start and its target in that frame.
      # Quality
      - name: raw_files
        description: The files that were added to the home.
      - name: file_problems
        description: What was wrong with the file data.
      - name: event_problems
        description: What was wrong with the event data.
      - name: identity_problems
        description: What was wrong with the identity data.
      - name: result_problems
        description: What was wrong with the result data.
      - name: pregame_problems
        description: What was wrong with the pregame data.
      - name: judgment_problems
        description: What was wrong with the judgment data.
      - name: tracking_problems
        description: What was wrong with the tracking data.
      - name: link_problems
        description: What was wrong with the link data.
      - name: rating_metrics
        description: Held-out figures of the rating models, each beside a baseline.
      - name: win_probability_metrics
        description: Held-out figures of the win probability models, each beside a baseline.
      - name: pregame_metrics
        description: Held-out figures of the pregame models, each beside a baseline.
      - name: pitch_value_metrics
        description: Held-out figures of the pitch value models, each beside a baseline.
      - name: rating_calibration
        description: Held-out predictions of the rating models against what happened, in bins.
      - name: win_probability_calibration
        description: Held-out predictions of the win probability models against what happened, in bins.
