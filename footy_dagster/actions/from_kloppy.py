"""A kloppy event dataset as a plain table of actions, through the conversion that files go through."""

from typing import Any

import duckdb
import numpy as np
import pandas as pd
from kloppy import domain as kl

from footy_dagster.actions.convert import convert_events
from footy_dagster.actions.plain import CLEARLY_LEFT, LAST_PERIOD, rightwards, turned
from footy_dagster.actions.recorded import EVENTS, RECORDED_ACTIONS
from footy_dagster.actions.spadl import PITCH_LENGTH, PITCH_WIDTH
from footy_dagster.actions.tables import INCIDENTS

# For each type of event, its kind by the first of these qualifiers that it has, and otherwise.
KINDS: dict[str, tuple[dict[str, str], str | None]] = {
    "PASS": (
        {
            "THROW_IN": "throw_in",
            "GOAL_KICK": "goalkick",
            "CORNER_KICK": "corner",
            "FREE_KICK": "freekick",
            "CROSS": "cross",
        },
        "pass",
    ),
    "SHOT": ({"PENALTY": "shot_penalty", "FREE_KICK": "shot_freekick", "CORNER_KICK": "shot_freekick"}, "shot"),
    "GOALKEEPER": (
        {
            "SAVE": "keeper_save",
            "CLAIM": "keeper_claim",
            "SMOTHER": "keeper_claim",
            "PUNCH": "keeper_punch",
            "PICK_UP": "keeper_pick_up",
        },
        None,
    ),
    "DUEL": (
        {"LOOSE_BALL": "", "AERIAL": "", "TACKLE": "tackle", "SLIDING_TACKLE": "tackle", "GROUND": "tackle"},
        None,
    ),
    "CARRY": ({}, "dribble"),
    "TAKE_ON": ({}, "take_on"),
    "INTERCEPTION": ({}, "interception"),
    "CLEARANCE": ({}, "clearance"),
    "FOUL_COMMITTED": ({}, "foul"),
    "MISCONTROL": ({}, "touch"),
    "RECOVERY": ({}, "recovery"),
}
RESULTS = {
    **dict.fromkeys(("COMPLETE", "GOAL", "WON"), "success"),
    **dict.fromkeys(("INCOMPLETE", "OUT", "LOST", "OFF_TARGET", "POST"), "fail"),
    **{name.upper(): name for name in ("offside", "saved", "blocked")},
}
TECHNIQUES = {
    **dict.fromkeys(("THROUGH_BALL", "SMART_PASS"), "through"),
    "LAUNCH": "launch",
    **dict.fromkeys(("HIGH_PASS", "CHIPPED_PASS", "CROSS"), "lofted"),
}
BODY_PARTS = {"HEAD": "head", "HEAD_PASS": "head", "HAND_PASS": "other", "KEEPER_ARM": "other", "OTHER": "other"}
SHORTEST_CARRY = 3.0
WYSCOUT_ATTACKING_DUEL, WYSCOUT_TAKE_ONS = 11, (503, 504)


def _first(words: dict[str, str], tags: set[str], otherwise: str | None = None) -> str | None:
    return next((word for tag, word in words.items() if tag in tags), otherwise) or None


def _metres(point: kl.Point | None) -> tuple[float, float]:
    """kloppy's own coordinates run from 0 to 1, with y down."""
    return (point.x * PITCH_LENGTH, (1 - point.y) * PITCH_WIDTH) if point else (np.nan, np.nan)


def _wyscout_duel(raw: dict[str, Any], won: bool) -> str | None:
    """Wyscout has both sides of each of a match's 150 ground duels, and kloppy does not say who had the ball."""
    duel = raw.get("groundDuel") or {}
    take_on = duel.get("takeOn") or any(tag["id"] in WYSCOUT_TAKE_ONS for tag in raw.get("tags") or [])
    if raw.get("subEventId") == WYSCOUT_ATTACKING_DUEL or duel.get("duelType") == "offensive_duel":
        return "take_on" if take_on else None
    return "tackle" if won or take_on else None


def _event(event: Any, provider: kl.Provider) -> dict[str, Any]:
    tags = {qualifier.value.name for qualifier in event.qualifiers or [] if hasattr(qualifier.value, "name")}
    result = event.result.name if event.result else ""
    words, otherwise = KINDS.get(event.event_type.name, ({}, None))
    kind = "own_goal" if result == "OWN_GOAL" else _first(words, tags, otherwise)
    if kind == "tackle" and provider is kl.Provider.WYSCOUT and "SLIDING_TACKLE" not in tags:
        kind = _wyscout_duel(event.raw_event or {}, result == "WON")
    ends = (getattr(event, f"{name}_coordinates", None) for name in ("receiver", "result", "end"))
    start, end = _metres(event.coordinates), _metres(next(filter(None, ends), None))
    if kind == "dribble" and not np.hypot(*np.subtract(end, start)) >= SHORTEST_CARRY:
        kind = None
    card = getattr(event, "card_type", None)
    return {
        "period": event.period.id,
        "seconds": event.timestamp.total_seconds(),
        "team_id": str(event.team.team_id),
        "player_id": event.player and str(event.player.player_id),
        "kind": kind,
        "result": None if kind == "interception" else RESULTS.get(result),
        "body_part": _first(BODY_PARTS, tags),
        **dict(zip(("start_x", "start_y", "end_x", "end_y"), (*start, *end), strict=True)),
        "technique": _first(TECHNIQUES, tags),
        "card": card and ("yellow_card" if card is kl.CardType.FIRST_YELLOW else "red_card"),
    }


def from_kloppy(dataset: kl.EventDataset) -> pd.DataFrame:
    """A row for each event, by its id. Those that are no actions are empty."""
    ids = pd.Index([event.event_id for event in dataset.events], name="event_id")
    directed = dataset.metadata.orientation is not kl.Orientation.NOT_SET
    positions = [number for number, event in enumerate(dataset.events) if event.team]
    dataset = dataset.filter(lambda event: bool(event.team)).transform(
        to_coordinate_system="kloppy", to_orientation=kl.Orientation.ACTION_EXECUTING_TEAM if directed else None
    )
    rows = [_event(event, dataset.metadata.provider) for event in dataset.events]
    events = pd.DataFrame(rows, positions).reindex(columns=EVENTS.columns)
    events = events.assign(match_id=str(dataset.metadata.game_id), play_order=events.index)
    events = events[events["period"] <= LAST_PERIOD]
    # For some providers kloppy's orientation is a guess, and the play overrules it.
    score = rightwards(events.assign(action_type=events["kind"]), ["team_id", "period"])
    events = turned(events, score < (CLEARLY_LEFT if directed else 0))
    home, away = (str(team.team_id) for team in dataset.metadata.teams)
    with duckdb.connect() as connection:
        connection.from_df(events).select(EVENTS.casts).create("events")
        connection.execute(
            "create table matches as select ? as match_id, ? as home_team_id, ? as away_team_id",
            [str(dataset.metadata.game_id), home, away],
        )
        connection.sql(RECORDED_ACTIONS.empty_query).create("converted_actions")
        connection.sql(INCIDENTS.empty_query).create("recorded_incidents")
        convert_events(connection)
        # A tackle takes the place in play after the take-on that it meets, so its event is found by its time.
        actions = connection.sql("""
            select
                converted.*, rank() over (order by converted.play_order) as action_id,
                if(converted.play_order % 1 = 0, converted.play_order, events.play_order)::integer as event
            from converted_actions as converted
            left join events on kind = 'tackle' and action_type = 'tackle'
                and (events.period, events.seconds, events.team_id)
                    = (converted.period, converted.seconds, converted.team_id)
            order by action_id, event
        """).df()
    actions = actions.drop_duplicates("action_id").dropna(subset="event").drop_duplicates("event")
    return actions.set_index("event").reindex(range(len(ids))).set_axis(ids)
