"""Finds the fixture and the players that a tracking provider shares with an event provider."""

from difflib import SequenceMatcher

import pandas as pd

from footy_dagster.control.tables import FIXTURE_LINKS
from footy_dagster.text import long_words, plain

# Some providers give only the day, or local time.
KICKOFF_SLACK = pd.Timedelta(hours=30)
SAME_NAME, LIKE_NAME = 0.85, 0.6
SIDES = ("home", "away")


def name_likeness(ours: str, theirs: str) -> float:
    """1 if each word of one name begins a word of the other, and otherwise how alike the spellings are."""
    short, long = sorted(map(long_words, (ours, theirs)), key=lambda words: len("".join(words)))
    if short and all(any(word.startswith(start) for word in long) for start in short):
        return 1.0
    return SequenceMatcher(None, plain(ours), plain(theirs)).ratio()


def _same_fixture(tracked: pd.Series, match: pd.Series, sides: tuple[str, ...], names: dict[str, str]) -> bool:
    pairs = list(zip(SIDES, sides, strict=True))
    likeness = [name_likeness(names[tracked[f"{a}_team_id"]], names[match[f"{b}_team_id"]]) for a, b in pairs]
    goals = [(tracked[f"{a}_goals"], match[f"{b}_goals"]) for a, b in pairs]
    if any(pd.isna(count) for pair in goals for count in pair):
        return min(likeness) >= LIKE_NAME and max(likeness) >= SAME_NAME
    # A club's women's or youth team shares its name, but not its score.
    return all(a == b for a, b in goals) and (max(likeness) >= SAME_NAME or min(likeness) >= LIKE_NAME)


def link_fixtures(tracked: pd.DataFrame, matches: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    """By id, or else the only match of that day with those teams and that score, whoever is at home."""
    rows = []
    for _, ours in tracked.iterrows():
        found = [(match, SIDES) for _, match in matches[matches["match_id"] == ours["match_id"]].iterrows()]
        if not found and pd.notna(ours["kickoff"]):
            same_day = matches[(matches["kickoff"] - ours["kickoff"]).abs() <= KICKOFF_SLACK]
            options = ((match, sides) for _, match in same_day.iterrows() for sides in (SIDES, SIDES[::-1]))
            found = [(match, sides) for match, sides in options if _same_fixture(ours, match, sides, names)]
        if len({match["match_id"] for match, _ in found}) == 1:
            match, sides = found[0]
            for a, b in zip(SIDES, sides, strict=True):
                rows.append((ours["match_id"], ours[f"{a}_team_id"], match["match_id"], match[f"{b}_team_id"]))
    return pd.DataFrame(rows, columns=FIXTURE_LINKS.columns, dtype="str")


def link_players(events: pd.DataFrame, tracked: pd.DataFrame) -> dict[str, str]:
    """Event ids to tracked ids within one team: by id, or else by their names' words and their birthday."""

    def marks(player: pd.Series) -> set[str]:
        words = long_words(" ".join(player[["player", "full_name"]].dropna()))
        return set(words) | set(player[["birth_date"]].dropna().astype(str))

    theirs = {player["player_id"]: marks(player) for _, player in tracked.iterrows()}
    scores = pd.DataFrame(
        [
            (player["player_id"], other, 100 if player["player_id"] == other else len(ours & their_marks))
            for _, player in events.iterrows()
            for ours in [marks(player)]
            for other, their_marks in theirs.items()
        ],
        columns=["event", "tracked", "score"],
    )
    best = scores[
        (scores["score"] > 0)
        & (scores["score"] == scores.groupby("event")["score"].transform("max"))
        & (scores["score"] == scores.groupby("tracked")["score"].transform("max"))
    ]
    best = best[~best["event"].duplicated(keep=False) & ~best["tracked"].duplicated(keep=False)]
    return dict(zip(best["event"], best["tracked"], strict=True))
