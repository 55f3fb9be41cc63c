"""silly-kicks on Wyscout's open data: from raw files to actions, features and labels, as its manual has it."""

import json
import warnings
import zipfile
from collections.abc import Iterator
from pathlib import Path

import pandas as pd
from silly_kicks.spadl import wyscout
from silly_kicks.vaep import VAEP

PERIODS = {"1H": 1, "2H": 2, "E1": 3, "E2": 4}
RENAMED = {
    "matchId": "game_id",
    "id": "event_id",
    "teamId": "team_id",
    "playerId": "player_id",
    "eventId": "type_id",
}


def _records(archive: Path) -> Iterator[list[dict]]:
    with zipfile.ZipFile(archive) as opened:
        for name in opened.namelist():
            yield json.loads(opened.read(name))


def prepared(folder: Path) -> Iterator[tuple[str, pd.DataFrame, pd.DataFrame, pd.DataFrame]]:
    """Each match's id, actions, features and labels."""
    warnings.simplefilter("ignore")
    home_teams = {
        match["wyId"]: team["teamId"]
        for matches in _records(folder / "matches.zip")
        for match in matches
        for team in match["teamsData"].values()
        if team["side"] == "home"
    }
    model = VAEP()
    for records in _records(folder / "events.zip"):
        events = pd.DataFrame(records).rename(columns=RENAMED).query("matchPeriod != 'P'")
        events["period_id"] = events["matchPeriod"].map(PERIODS)
        events["milliseconds"] = 1000 * events["eventSec"]
        events["subtype_id"] = events["subEventId"].replace("", 0).astype(int)
        for match, rows in events.groupby("game_id"):
            game = pd.Series({"game_id": match, "home_team_id": home_teams[match]})
            actions, _ = wyscout.convert_to_actions(rows.reset_index(drop=True), home_teams[match])
            yield (
                f"wyscout-{match}",
                actions,
                model.compute_features(game, actions),
                model.compute_labels(game, actions),
            )
