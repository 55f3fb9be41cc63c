"""What a provider recorded, as the plain tables that the conversion to SPADL reads."""

from dataclasses import replace

from footy_dagster.actions.tables import ACTION_DETAILS, ACTIONS
from footy_dagster.storage.tables import Table

# As ACTIONS, but without the dribbles that fill gaps, and `play_order` only has to sort a period's rows.
RECORDED_ACTIONS = Table(
    "recorded_actions",
    "The actions that the provider recorded.",
    """match_id varchar, period integer, play_order double, seconds double, team_id varchar,
    player_id varchar, action_type varchar, result varchar, body_part varchar, start_x float,
    start_y float, end_x float, end_y float, technique varchar""",
)

# What a provider may give in place of RECORDED_ACTIONS and INCIDENTS. convert.sql explains and converts them.
EVENTS = Table(
    "events",
    "Events in words that no provider owns.",
    """match_id varchar, period integer, play_order double, seconds double, team_id varchar,
    player_id varchar, kind varchar, result varchar, body_part varchar, start_x float, start_y float,
    end_x float, end_y float, technique varchar, card varchar, won_duel boolean, intercepts boolean""",
)

RECORDED_KICKS = Table(
    "recorded_kicks",
    "The kicks of shoot-outs.",
    "match_id varchar, play_order double, team_id varchar, player_id varchar, scored boolean",
)

GIVEN_ACTIONS = replace(ACTIONS, name="given_actions", description="Actions that a club gave, to keep as they are.")

PERIOD_LENGTHS = Table(
    "period_lengths", "How long each period lasted.", "match_id varchar, period integer, length double"
)

# A starter comes on at second 0 of period 1. A player who is sent off has nobody coming on for him.
LINEUP_CHANGES = Table(
    "lineup_changes",
    "Who came on and who went off.",
    """match_id varchar, team_id varchar, period integer, seconds double, player_on varchar,
    player_off varchar, sent_off boolean""",
)

# The lists of a freeze frame have an entry for each player, and `area_x` and `area_y` for each corner of the picture.
_PLAYERS = "x float[], y float[], teammate boolean[], keeper boolean[]"
RECORDED_FRAMES = Table(
    "recorded_frames",
    "The players in the camera's picture at an event.",
    f"event_id varchar, area_x float[], area_y float[], {_PLAYERS}, actor boolean[]",
)
FRAMED_EVENTS = Table(
    "framed_events",
    "The events that may have a recorded frame, and the other players around each shot.",
    f"""match_id varchar, event_id varchar, period integer, seconds double, team_id varchar, player_id varchar,
    kind varchar, start_x float, start_y float, {ACTION_DETAILS}, {_PLAYERS},
    earlier_id varchar, earlier_seconds float, earlier_is_turned boolean""",
)
