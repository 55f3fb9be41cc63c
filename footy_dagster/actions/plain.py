"""A user's own table of actions, checked and brought to the conventions of ACTIONS."""

import numpy as np
import pandas as pd

from footy_dagster.actions import spadl
from footy_dagster.actions.spadl import PITCH_LENGTH, PITCH_WIDTH
from footy_dagster.actions.tables import ACTIONS
from footy_dagster.errors import FootyError

NEEDED = ("period", "seconds", "team_id", "action_type", "result", "start_x", "start_y")
NUMBERS = ("period", "seconds", "start_x", "start_y", "end_x", "end_y")
WORDS = {"action_type": spadl.ACTION_TYPES, "result": spadl.RESULTS, "body_part": spadl.BODY_PARTS}
LAST_PERIOD = 4
# Providers put a throw-in or a ball that went out a little beyond the line.
MARGIN, MOST_OUTSIDE = 3.0, 0.02
# In metres, added up over the actions that belong at one end: two or three of them at the wrong one.
CLEARLY_LEFT = -100
# In Wyscout's open data, most shots from a cross this near to goal are headers.
HEADER_METRES = 14.0


def plain_actions(given: pd.DataFrame) -> pd.DataFrame:
    """The columns of ACTIONS in order of play, with each row's position in `given` as its index.

    Shoot-out kicks, and rows with no type, time or place, are left out. A foul can do without a place.
    """
    if missing := [name for name in NEEDED if name not in given]:
        raise FootyError(f"The actions have no column {', '.join(missing)}.")
    rows = _typed(given.reset_index(drop=True).reindex(columns=ACTIONS.columns))
    rows = rows[rows["period"] <= LAST_PERIOD].dropna(subset=["period", "seconds", "team_id", "action_type"])
    # Ties are broken by what the rows hold, so the order that they came in never matters.
    rows = rows.sort_values(["match_id", "period", "seconds", "action_id", "action_type", "team_id", "start_x"])
    rows = _with_fouls_placed(rows).dropna(subset=["start_x", "start_y"])
    _check(rows)
    rows["action_id"] = rows["action_id"].fillna(rows.groupby("match_id").cumcount()).astype(int)
    for axis, size in (("x", PITCH_LENGTH), ("y", PITCH_WIDTH)):
        rows[[f"start_{axis}", f"end_{axis}"]] = rows[[f"start_{axis}", f"end_{axis}"]].clip(0, size)
    rows["body_part"] = rows["body_part"].fillna(_likeliest_body_part(rows))
    rows.loc[rows["result"] == "owngoal", "action_type"] = "bad_touch"
    rows.loc[(rows["action_type"] == "foul") & (rows["result"] == "success"), "result"] = "fail"
    # A beaten keeper's dive is no action.
    return _with_ends(rows[(rows["action_type"] != "keeper_save") | (rows["result"] == "success")])


def _typed(rows: pd.DataFrame) -> pd.DataFrame:
    for name in NUMBERS:
        if rows[name].dtype.kind == "m":
            rows[name] = rows[name].dt.total_seconds()
        try:
            rows[name] = rows[name].astype(float).replace([np.inf, -np.inf], np.nan)
        except (TypeError, ValueError) as error:
            raise FootyError(f"The actions' {name} must be numbers: {error}.") from None
    for name in (*WORDS, "technique"):
        rows[name] = rows[name].astype("string").str.strip().str.lower().replace("", pd.NA)
    return rows.assign(
        **{name: rows[name].astype("string") for name in ("team_id", "player_id")},
        match_id=rows["match_id"].astype("string").fillna("match"),
        action_id=pd.to_numeric(rows["action_id"], errors="coerce").astype(float),
        inferred=rows["inferred"].astype("boolean").fillna(False).astype(bool),
    )


def _check(rows: pd.DataFrame) -> None:
    if rows["result"].isna().any():
        raise FootyError(f"The action in row {rows['result'].isna().idxmax()} has no result.")
    for name, words in WORDS.items():
        if unknown := sorted(set(rows[name].dropna()) - set(words)):
            raise FootyError(f"There is no {name} {unknown[0]!r}. Choose from: {', '.join(words)}.")
    x, y = rows["start_x"], rows["start_y"]
    inside = x.between(-MARGIN, PITCH_LENGTH + MARGIN) & y.between(-MARGIN, PITCH_WIDTH + MARGIN)
    if (~inside).mean() > MOST_OUTSIDE or max(x.max(), y.max()) <= 1.1:
        raise FootyError(
            f"The actions start between x = {x.min():g} and {x.max():g}, and y = {y.min():g} and {y.max():g}. "
            "Give metres on a pitch of 105 x 68, from the bottom left."
        )
    wrong = rows[rightwards(rows, ["match_id", "team_id", "period"]) < CLEARLY_LEFT]
    if len(wrong):
        first = wrong.iloc[0]
        raise FootyError(
            f"{first['team_id']} attacks to the left in period {first['period']:g} of {first['match_id']}. "
            "Give each action with its team attacking to the right."
        )


def rightwards(rows: pd.DataFrame, keys: list[str]) -> pd.Series:
    """For each row's group, how far right of the middle its shots are, and how far left its keeper's actions."""
    kind = rows["action_type"].astype("string").fillna("")
    shoots = kind.str.startswith("shot") & ~rows["result"].isin(["owngoal"])
    side = shoots.astype(int) - kind.str.startswith(("keeper", "goalkick")).astype(int)
    return (side * (rows["start_x"] - PITCH_LENGTH / 2)).groupby([rows[key] for key in keys]).transform("sum")


def turned(rows: pd.DataFrame, which: pd.Series) -> pd.DataFrame:
    """With those rows seen from the other end."""
    sizes = {
        f"{spot}_{axis}": size for spot in ("start", "end") for axis, size in (("x", PITCH_LENGTH), ("y", PITCH_WIDTH))
    }
    return rows.assign(
        **{name: rows[name].mask(which, size - rows[name]) for name, size in sizes.items() if name in rows}
    )


def _likeliest_body_part(rows: pd.DataFrame) -> pd.Series:
    kind = rows["action_type"]
    before = rows.groupby(["match_id", "period"])[["team_id", "action_type"]].shift(fill_value="")
    crossed = before["action_type"].str.contains("cross") & (before["team_id"] == rows["team_id"])
    near = np.hypot(PITCH_LENGTH - rows["start_x"], PITCH_WIDTH / 2 - rows["start_y"]) < HEADER_METRES
    headed = crossed & near & (kind == "shot")
    by_hand = kind.str.startswith(("keeper", "throw_in"))
    return by_hand.map({True: "other", False: "foot"}).mask(headed, "head")


def _with_fouls_placed(rows: pd.DataFrame) -> pd.DataFrame:
    """A foul with no place was where play goes on from."""
    coming = rows.groupby(["match_id", "period"])[["team_id", "start_x", "start_y"]].shift(-1)
    coming = turned(coming, (coming["team_id"] != rows["team_id"]).fillna(False))
    lost = (rows["action_type"] == "foul") & rows["start_x"].isna()
    spots = {f"{spot}_{axis}": coming[f"start_{axis}"] for spot in ("start", "end") for axis in "xy"}
    return rows.assign(**{name: rows[name].mask(lost, found) for name, found in spots.items()})


def _with_ends(rows: pd.DataFrame) -> pd.DataFrame:
    """In a match that gives no ends, a ball ends where it is next played, as Wyscout's do."""
    coming = rows.groupby(["match_id", "period"])[["team_id", "action_type", "start_x", "start_y"]].shift(-1)
    theirs = (coming["team_id"] != rows["team_id"]).fillna(False)
    coming, kind = turned(coming, theirs), coming["action_type"].fillna("")
    x, y, shot = rows["end_x"], rows["end_y"], rows["action_type"].isin(spadl.SHOTS)

    out = kind.str.startswith(("corner", "goalkick"))
    line = PITCH_LENGTH * (kind.str.startswith("corner") != theirs).astype(float)
    unknown = (x.groupby(rows["match_id"]).transform("count") == 0) & ~shot & (rows["result"] != "owngoal")
    x = x.mask(unknown, coming["start_x"].mask(out, line))
    y = y.mask(unknown, coming["start_y"].mask(out, rows["start_y"]))
    still = unknown & (rows["action_type"] == "foul")
    x, y = x.mask(still, rows["start_x"]), y.mask(still, rows["start_y"])

    # A shot ends at the keeper, or on the goal line within 6 m of the middle. One that got to neither was blocked.
    missed = shot & (rows["result"] != "success")
    saved = missed & ((x == spadl.SAVED_AT_X) | ((kind == "keeper_save") & theirs & (x < PITCH_LENGTH)))
    blocked = missed & ~saved & (x < spadl.SAVED_AT_X)
    x = x.mask(shot & x.notna(), PITCH_LENGTH).mask(saved, spadl.SAVED_AT_X).mask(blocked)
    return rows.assign(end_x=x, end_y=y.mask(shot, y.clip(28, 40)).mask(blocked))


def incidents(actions: pd.DataFrame) -> pd.DataFrame:
    """Goals, cards and duels won, as far as actions show them. Each match must have two teams."""
    won, kind = actions["result"] == "success", actions["action_type"]
    kinds = {
        "goal": won & kind.isin(spadl.SHOTS),
        "own_goal": actions["result"] == "owngoal",
        "yellow_card": actions["result"] == "yellow_card",
        "red_card": actions["result"] == "red_card",
        "duel_won": won & kind.isin(["take_on", "tackle"]),
    }
    teams = actions.groupby("match_id")["team_id"]
    first, last = teams.transform("min"), teams.transform("max")
    opponent = first.where(first != actions["team_id"], last)
    found = actions.assign(
        kind=np.select([rows.to_numpy(bool) for rows in kinds.values()], list(kinds), ""),
        team_id=opponent.where(kinds["own_goal"], actions["team_id"]),
    )
    return found[found["kind"] != ""]
