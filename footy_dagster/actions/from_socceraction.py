"""socceraction's SPADL as a plain table of actions."""

import pandas as pd

from footy_dagster.actions import spadl
from footy_dagster.actions.plain import rightwards, turned
from footy_dagster.errors import FootyError

NAMES = {"game_id": "match_id", "period_id": "period", "time_seconds": "seconds"}
# Each column's prefix there, and its words in the order of their ids.
CODES = {
    "action_type": ("type", (*spadl.ACTION_TYPES[:20], "non_action", *spadl.ACTION_TYPES[20:])),
    "result": ("result", spadl.RESULTS),
    "body_part": ("bodypart", ("foot", "head", "other", "head/other", "foot_left", "foot_right")),
}
OUR_WORDS = {"non_action": None, "head/other": "head", "foot_left": "foot", "foot_right": "foot"}


def is_socceraction(rows: pd.DataFrame) -> bool:
    return "time_seconds" in rows and "action_type" not in rows


def _results(rows: pd.DataFrame) -> pd.Series:
    """As the models know them, for actions from socceraction's converters.

    Those call every clearance or interception of some providers a success, and a parry back into play a failure.
    """
    order = [name for name in ("period", "seconds", "action_id") if name in rows]
    play = rows.dropna(subset="action_type").sort_values(order, kind="stable")
    kind, won, team = play["action_type"], play["result"].isin(["success"]), play["team_id"].astype("string")
    match = play.get("match_id", pd.Series(0, play.index))
    period = [match, play["period"]]
    # Tackles settle nothing, and a foul gives the ball to the other team.
    coming = pd.DataFrame({"team": team, "kind": kind}).mask(kind == "tackle").groupby(period).shift(-1)
    coming = coming.groupby(period).bfill()
    lost = ((coming["team"] == team) == (coming["kind"] == "foul")).fillna(False)
    unjudged = kind.isin(["clearance", "interception"]) & won.groupby([match, kind]).transform("all")
    after_goal = (won & kind.isin(spadl.SHOTS)).groupby(period).shift(fill_value=False)
    parried = (kind == "keeper_save") & play["result"].isin(["fail"]) & ~after_goal
    return play["result"].mask(unjudged & lost, "fail").mask(parried, "success")


def from_socceraction(given: pd.DataFrame) -> pd.DataFrame:
    """Row for row. The away team attacks to the left unless the user has turned it, so the play has to tell."""
    rows = given.reset_index(drop=True).rename(columns=NAMES)
    for name, (prefix, words) in CODES.items():
        if f"{prefix}_name" in rows:
            rows[name] = rows[f"{prefix}_name"].astype("string").replace(OUR_WORDS)
        elif f"{prefix}_id" in rows:
            named = rows[f"{prefix}_id"].map(dict(enumerate(words)))
            rows[name] = named.fillna(rows[f"{prefix}_id"]).astype("string").replace(OUR_WORDS)
    if {"dx", "dy"} <= set(rows) and "start_x" not in rows:
        raise FootyError("These actions are Atomic-SPADL, which has no results. Give them as they were before.")
    if missing := {"period", "team_id", "action_type", "result", "start_x", "end_x"} - set(rows):
        raise FootyError(f"These SPADL actions give no {', '.join(sorted(missing))}.")
    if "original_event_id" in rows and rows["original_event_id"].notna().any():
        rows["inferred"] = rows["action_type"].isin(["dribble"]) & rows["original_event_id"].isna()
        rows["result"] = _results(rows)
    sides = [name for name in ("match_id", "team_id") if name in rows]
    advance = (rows["end_x"] - rows["start_x"]).groupby([rows[name] for name in sides]).transform("sum")
    score = rightwards(rows, [*sides, "period"])
    for fallback in (rightwards(rows, sides), advance):
        score = score.mask(score == 0, fallback)
    return turned(rows, score < 0)
