"""The tables made from tracking data. Those about a match have one part for each match.

Positions are metres from the bottom left of the match's real pitch, and `seconds` count from the period's
start. A track is one column of a match's arrays: a player, or a run of sightings of unidentified ones.
"""

from footy_dagster.tables import Table, metrics_table, problems_table

TRACKED_MATCHES = Table(
    "tracked_matches",
    "One row for each match with tracking data.",
    """match_id varchar, competition varchar, season varchar, kickoff timestamp, home_team_id varchar,
    away_team_id varchar, home_goals integer, away_goals integer, simulated boolean, provider varchar,
    pitch_length double, pitch_width double, frames integer, frame_rate double""",
)

TRACKED_TEAMS = Table("tracked_teams", "The teams of each tracked match.", "team_id varchar, team varchar")

TRACKED_PLAYERS = Table(
    "tracked_players",
    "The identified players of each tracked match.",
    """player_id varchar, player varchar, full_name varchar, position varchar, birth_date date,
    match_id varchar, team_id varchar, shirt integer""",
)

TRACKS = Table(
    "tracks",
    "Whose each track is. An unidentified one has a team and no player.",
    """match_id varchar, track smallint, team_id varchar, player_id varchar, is_home boolean,
    is_keeper boolean""",
)

# `possession` is 1 for the home team, -1 for the away team and 0 if unknown.
TRACKED_FRAMES = Table(
    "tracked_frames",
    "The clock, the ball and the state of play in every frame with players.",
    """match_id varchar, frame integer, period integer, seconds double, ball_x float, ball_y float,
    possession tinyint, in_play boolean, home_attacks_right boolean""",
)

TRACK_POSITIONS = Table(
    "track_positions",
    "Where each track is, and its smoothed velocity, in every frame in which it is seen.",
    "match_id varchar, frame integer, track smallint, x float, y float, vx float, vy float",
)

FRAME_CONTROL = Table(
    "frame_control",
    "The home team's mean control of the pitch in every frame with players.",
    "match_id varchar, frame integer, period integer, seconds double, home_share float",
)

TRACKING_PROBLEMS = problems_table("tracking")
PITCH_VALUE_METRICS = metrics_table("pitch_value")
