"""A match's row in MATCHES, from the words that providers have for seasons and stages."""

import re
from datetime import UTC, datetime

from footy_dagster.actions.calendar import season_named
from footy_dagster.sources.events.source import Record

UNKNOWN_COMPETITION = "Unknown competition"
MOST_GOALS = 99

# The first that fits counts.
STAGE_WORDS = {
    "group": r"group|league phase",
    "third_place": r"third|3rd",
    "round_of_16": r"round of 16|\b8th final|last 16",
    "quarter_final": r"quarter",
    "semi_final": r"semi",
    "early_round": r"\d(th|nd) final|round|play.?off|qualif",
    "final": r"final",
}


def stage_named(text: str | None) -> str | None:
    """A cup's stage, or None for a league's "Regular Season"."""
    return next((name for name, words in STAGE_WORDS.items() if re.search(words, text or "", re.I)), None)


def goals(count: int) -> int:
    if not 0 <= count <= MOST_GOALS:
        raise ValueError(f"a team cannot score {count} goals")
    return count


def match_row(
    match_id: str,
    teams: tuple[str, str],
    result: tuple[int, int],
    *,
    competition: str | None = None,
    season: str | None = None,
    kickoff: datetime | None = None,
    stage: str | None = None,
    neutral: bool = False,
    coaches: tuple[tuple[str | None, str | None], ...] = ((None, None), (None, None)),
) -> Record:
    """Pairs are home, then away. A coach is an id and a name. A kick-off without a zone is taken as UTC."""
    if kickoff and kickoff.tzinfo:
        kickoff = kickoff.astimezone(UTC).replace(tzinfo=None)
    row: Record = {
        "match_id": match_id,
        "competition": competition or UNKNOWN_COMPETITION,
        "season": season_named(season, kickoff),
        "kickoff": kickoff,
        "is_cup": stage is not None,
        "stage": stage,
        "neutral": neutral,
        "simulated": False,
    }
    for side, team, scored, (coach_id, coach) in zip(("home", "away"), teams, result, coaches, strict=True):
        row |= {
            f"{side}_team_id": team,
            f"{side}_goals": goals(scored),
            f"{side}_coach_id": coach_id,
            f"{side}_coach": coach,
        }
    return row


def score(teams: tuple[str, str], scored: list[str], own_goals: list[str]) -> tuple[int, int]:
    """The score, from the team of each goal's scorer and of each own goal's."""
    home, away = teams
    return scored.count(home) + own_goals.count(away), scored.count(away) + own_goals.count(home)
