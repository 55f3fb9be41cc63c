"""The tables made from tracking data. Those about a match have one part for each match.

Positions are metres from the bottom left of the match's real pitch, and `seconds` count from the period's
start. A track is one column of a match's arrays: a player, or a run of sightings of unidentified ones.
"""

from footy_dagster.actions.tables import ACTION_DETAILS
from footy_dagster.storage.tables import Table, metrics_table, problems_table

TRACKED_MATCHES = Table(
    "tracked_matches",
    "One row for each match with tracking data.",
    """match_id varchar, competition varchar, season varchar, kickoff timestamp, home_team_id varchar,
    away_team_id varchar, home_goals integer, away_goals integer, simulated boolean, provider varchar,
    pitch_length double, pitch_width double, frames integer, frame_rate double, coverage varchar,
    live_seconds double""",
)

TRACKED_TEAMS = Table("tracked_teams", "The teams of each tracked match.", "team_id varchar, team varchar")

TRACKED_PLAYERS = Table(
    "tracked_players",
    "The identified players of each tracked match.",
    """player_id varchar, player varchar, full_name varchar, position varchar, birth_date date,
    match_id varchar, team_id varchar, shirt integer, role varchar""",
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

# Cells count from the bottom left, for a team that attacks to the right.
PITCH_VALUE = Table(
    "pitch_value",
    "The value of each cell to the team with the ball, for each cell that the ball can be in.",
    "ball_row smallint, ball_column smallint, cell_row smallint, cell_column smallint, value float",
)

# A spell is at most ten seconds. Each sum is over frames, weighted by the seconds that they stand for.
SPACE_SPELLS = Table(
    "space_spells",
    "How long each player was seen in each short spell, and the space he owned while his team had the ball.",
    """match_id varchar, period integer, seconds double, team_id varchar, player_id varchar,
    seconds_tracked double, seconds_seen double, seconds_attacking double, owned_space_sum double,
    valued_share_sum double, seconds_played double, seconds_team_attacking double, danger_offered_sum double""",
)

# `x` and `y` are where he ended, on a 105 x 68 pitch with his team attacking to the right.
SPACE_WINDOWS = Table(
    "space_windows",
    "Each player's gain in owned space over each three seconds that began at a teammate's feet.",
    """match_id varchar, frame integer, period integer, seconds double, team_id varchar, player_id varchar,
    gain double, speed double, outcome varchar, is_active boolean, x float, y float""",
)

SPACE_GENERATIONS = Table(
    "space_generations",
    "Each time that a player drew an opponent away from a teammate, and his share of the gain.",
    """match_id varchar, frame integer, period integer, seconds double, team_id varchar, generator_id varchar,
    receiver_id varchar, credit double""",
)

ZONE_CONTROL = Table(
    "zone_control",
    "Each team's mean control of each third and channel, in each phase of possession.",
    """match_id varchar, team_id varchar, phase varchar, third varchar, channel varchar, seconds double,
    control double""",
)

# Zones and phases are the team's own. Each amount is a sum over frames, weighted by the seconds that they stand for:
# `in_view` and `territory` are shares of the zone's grass.
SPELL_COLUMNS = """match_id varchar, period integer, seconds double, team_id varchar, phase varchar, third varchar,
    channel varchar, seconds_live float, in_view float, territory float, danger float, danger_conceded float"""

CONTROL_SPELLS = Table(
    "control_spells",
    "Each team's territory and danger in each short spell, phase and ninth of the pitch.",
    SPELL_COLUMNS,
)

FRAMED_SPELLS = Table("framed_spells", "The same as control_spells, from StatsBomb's 360 frames.", SPELL_COLUMNS)

# Places are on a 105 x 68 pitch, with the runner's team attacking to the right.
RUNS = Table(
    "runs",
    "Each run off the ball in attack, with the danger that it opened.",
    """match_id varchar, frame integer, period integer, seconds double, end_seconds double, team_id varchar,
    player_id varchar, kind varchar, danger_opened double, ball_came boolean, freed_player_id varchar,
    top_speed float, start_x float, start_y float, end_x float, end_y float""",
)

DANGEROUS_MOMENTS = Table(
    "dangerous_moments",
    "The peaks of each team's danger, with who had the ball and who was best placed to get it.",
    """match_id varchar, frame integer, period integer, seconds double, team_id varchar, phase varchar, danger double,
    carrier_id varchar, ball_to_goal float, player_id varchar, player_danger double, player_to_goal float,
    player_to_opponent float""",
)

FIXTURE_LINKS = Table(
    "fixture_links",
    "Each tracked team's id in the match of the event tables that is the same fixture.",
    "match_id varchar, team_id varchar, event_match_id varchar, event_team_id varchar",
)

# `match_id` and `action_id` are those of the actions table.
ACTION_LINKS = Table(
    "action_links",
    "Each action's frame, and the acting team's control at its start and its target in that frame.",
    """match_id varchar, action_id integer, tracked_match_id varchar, frame integer, linked_by varchar,
    ball_distance float, tracked_player_id varchar, start_control float, target_control float,
    receive_frame integer, confidence float""",
)

# The acting team attacks to the right on 105 x 68. `source` is three_sixty, shot or tracking. `area_x` and `area_y` are
# the corners of the picture, outside which nothing is known. The other lists have an entry for each player in it, and
# only tracking gives velocities and ids. A match is a part, but a season's matches with shots' frames alone share one.
# `run_x` and `run_y` are the metres that each player has moved in the `run_seconds` since an earlier 360 frame.
PLACES = Table(
    "places",
    "Where the players were at each action, as far as a camera saw them.",
    f"""match_id varchar, action_id integer, source varchar, area_x float[], area_y float[], x float[], y float[],
    vx float[], vy float[], teammate boolean[], keeper boolean[], actor boolean[], tracked_ids varchar[],
    run_seconds float, run_x float[], run_y float[], {ACTION_DETAILS}""",
)

LINK_PROBLEMS = problems_table("link")
TRACKING_PROBLEMS = problems_table("tracking")
PITCH_VALUE_METRICS = metrics_table("pitch_value")

MOTION_TABLES = (TRACKED_MATCHES, TRACKS, TRACKED_FRAMES, TRACK_POSITIONS)
READ_TABLES = (TRACKED_MATCHES, TRACKED_TEAMS, TRACKED_PLAYERS, TRACKS, TRACKED_FRAMES, TRACK_POSITIONS)
SPACE_TABLES = (SPACE_SPELLS, ZONE_CONTROL, SPACE_WINDOWS, SPACE_GENERATIONS, CONTROL_SPELLS, RUNS, DANGEROUS_MOMENTS)
