"""Finds the fixture that a tracking provider shares with an event provider."""

from collections import defaultdict
from typing import Any

import numpy as np
import pandas as pd

from footy_dagster.actions.identities import Identities
from footy_dagster.actions.identities.records import KICKOFF_SLACK
from footy_dagster.control.tables import FIXTURE_LINKS
from footy_dagster.sources.tracking.match import safe_id

SIDES = ("home", "away")
Row = dict[Any, Any]


def link_fixtures(tracked: pd.DataFrame, matches: pd.DataFrame, identities: Identities) -> pd.DataFrame:
    """By id, or else the only match of that day with those teams and that score, whoever is at home."""
    teams, rows = identities.changed("team"), []
    known = set(tracked["match_id"])
    by_id, events = defaultdict(list), matches.to_dict("records")
    for match in events:
        by_id[match["match_id"] if match["match_id"] in known else safe_id(match["match_id"])].append(match)
    kickoffs, slack = matches["kickoff"].to_numpy("datetime64[s]"), np.timedelta64(KICKOFF_SLACK, "s")

    def same(ours: Row, match: Row, sides: tuple[str, ...]) -> bool:
        return all(
            teams.get(ours[f"{a}_team_id"], ours[f"{a}_team_id"]) == match[f"{b}_team_id"]
            and (pd.isna(goals).any() or goals[0] == goals[1])
            for a, b in zip(SIDES, sides, strict=True)
            for goals in [[ours[f"{a}_goals"], match[f"{b}_goals"]]]
        )

    for ours in tracked.to_dict("records"):
        home = teams.get(ours["home_team_id"], ours["home_team_id"])
        found = [(match, SIDES[::-1] if match["away_team_id"] == home else SIDES) for match in by_id[ours["match_id"]]]
        if not found and pd.notna(ours["kickoff"]):
            same_day = np.flatnonzero(np.abs(kickoffs - np.datetime64(ours["kickoff"], "s")) <= slack)
            options = ((events[row], sides) for row in same_day for sides in (SIDES, SIDES[::-1]))
            found = [(match, sides) for match, sides in options if same(ours, match, sides)]
        if len({match["match_id"] for match, _ in found}) == 1:
            match, sides = found[0]
            for a, b in zip(SIDES, sides, strict=True):
                rows.append((ours["match_id"], ours[f"{a}_team_id"], match["match_id"], match[f"{b}_team_id"]))
    return pd.DataFrame(rows, columns=FIXTURE_LINKS.columns, dtype="str")
