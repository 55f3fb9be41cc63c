"""The plain tables that every event provider is turned into.

All have one part for each competition and season. `seconds` count from the period's start. Periods 3 and 4
are extra time, and shoot-outs are left out.
"""

from footy_dagster.storage.tables import Table, problems_table

# A cup's `stage` is group, early_round, round_of_16, quarter_final, semi_final, third_place or final. It is null in
# a league, and where the round cannot be told. `winner_team_id` counts a shoot-out, and is null for a draw.
# `kickoff` is in UTC. An unknown coach is null.
MATCHES = Table(
    "matches",
    "One row for each match with event data.",
    """match_id varchar, competition varchar, season varchar, kickoff timestamp, home_team_id varchar,
    away_team_id varchar, home_goals integer, away_goals integer, is_cup boolean, stage varchar,
    neutral boolean, home_coach_id varchar, away_coach_id varchar, home_coach varchar, away_coach varchar,
    simulated boolean, winner_team_id varchar, gameweek integer""",
)
TEAMS = Table("teams", "The teams of each competition and season.", "team_id varchar, team varchar")

# `position` is goalkeeper, defender, midfielder, forward or null. `role` is the one that the provider states, if any.
PLAYERS = Table(
    "players",
    "The players of each competition and season.",
    "player_id varchar, player varchar, full_name varchar, position varchar, birth_date date, role varchar",
)

PERIODS = Table(
    "periods",
    "How long each period lasted, and how many seconds of the match had elapsed when it began.",
    "match_id varchar, period integer, length double, elapsed_before double",
)

APPEARANCES = Table(
    "appearances",
    "When each player came on and went off, in elapsed seconds. One who came back has a row for each spell.",
    """match_id varchar, player_id varchar, team_id varchar, started boolean, elapsed_on double,
    elapsed_off double""",
)

# `kind` is goal, own_goal, yellow_card, red_card or duel_won. For both kinds of goal, `team_id` is the team
# that it counts for. A second yellow is a red_card, and cards shown off the pitch are left out.
INCIDENTS = Table(
    "incidents",
    "Goals, cards and duels won.",
    "match_id varchar, period integer, seconds double, team_id varchar, player_id varchar, kind varchar",
)

# Rows are stored by match_id and action_id. An end that is not known is null. A dribble that fills a gap
# between two recorded actions is `inferred`.
ACTIONS = Table(
    "actions",
    "SPADL actions on a 105 x 68 pitch, with the acting team attacking to the right.",
    """match_id varchar, action_id integer, period integer, seconds double, team_id varchar,
    player_id varchar, action_type varchar, result varchar, body_part varchar, start_x float,
    start_y float, end_x float, end_y float, technique varchar, inferred boolean""",
)

SHOOT_OUT_KICKS = Table(
    "shoot_out_kicks",
    "The kicks of each shoot-out, numbered from 1 in the order taken.",
    "match_id varchar, kick integer, team_id varchar, player_id varchar, scored boolean",
)

# What a provider of frames says of the action, beyond SPADL. `height` is a pass's: ground, low or high. `foot` is left
# or right, and `strike` a shot's technique. `held_seconds` are those that the player had the ball for. `meant_x` and
# `meant_y` are where the teammate waited for a pass, which is known only afterwards.
ACTION_DETAILS = "height varchar, foot varchar, strike varchar, held_seconds float, meant_x float, meant_y float"
# The `earlier` lists are the 360 frame of `earlier_seconds` before, seen from the same side.
FREEZE_FRAMES = Table(
    "freeze_frames",
    "The players in the picture at each action that has a 360 frame, or a shot's own.",
    f"""match_id varchar, action_id integer, source varchar, area_x float[], area_y float[], x float[], y float[],
    teammate boolean[], keeper boolean[], actor boolean[], {ACTION_DETAILS},
    earlier_seconds float, earlier_x float[], earlier_y float[], earlier_teammate boolean[]""",
)

ASSEMBLED = [MATCHES, PERIODS, APPEARANCES, INCIDENTS, SHOOT_OUT_KICKS, ACTIONS, FREEZE_FRAMES]

_IDENTITY = "kind varchar, provider_id varchar, id varchar, linked_by varchar, name varchar"
EVENT_IDENTITIES = Table(
    "event_identities", "The id that each event provider's player, team or competition goes by.", _IDENTITY
)
IDENTITIES = Table("identities", "The id that each provider's player, team or competition goes by.", _IDENTITY)

SEASON_ROLES = Table(
    "season_roles",
    "Each player's role in each competition and season, and whether a provider stated it.",
    "player_id varchar, role varchar, stated boolean, actions integer",
)
# `role_from` is provider or actions.
PLAYER_ROLES = Table("player_roles", "Each player's usual role.", "player_id varchar, role varchar, role_from varchar")

IDENTITY_PROBLEMS = problems_table("identity")
EVENT_PROBLEMS = problems_table("event")
