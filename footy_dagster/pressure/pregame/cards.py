"""What a judge is shown of a fixture: facts from before kick-off, with no result and no model's opinion."""

import pandas as pd

LINES = {
    "title": "first place",
    "champions_league": "Champions League",
    "europa_league": "Europa League",
    "survival": "staying up",
}


def card(fixtures: pd.DataFrame, row: int) -> dict[str, str]:
    """Labelled lines for one row of `fixtures`. A line with nothing to say is empty."""
    own = fixtures.loc[row]
    opponent = fixtures[fixtures["match_id"] == own["match_id"]].drop(row).iloc[0]
    venue = "neutral ground" if own["neutral"] else "home" if own["is_home"] else "away"
    return {
        "Fixture": f"v {own['opponent']}, {own['date']:%d %b %Y}, {own['competition']}",
        "Match": f"{_round(own)}, {venue}" + (", against a rival" if own["rivalry"] else ""),
        "Team": _standing(own),
        "Points from each line": ", ".join(
            f"{label} {own[f'{line}_margin']:+.0f}"
            for line, label in LINES.items()
            if own["played"] and pd.notna(own[f"{line}_margin"])
        ),
        "Form, latest last": own["last_five"]
        + (f", {own['winless_run']} without a win" if own["winless_run"] > 5 else ""),
        "Opponent": _standing(opponent),
        "Coach": _tenure(own) if pd.isna(own["coach"]) else f"{own['coach']}, {_tenure(own)}",
        "Crowd": "" if pd.isna(own["attendance"]) else f"{own['attendance']:,.0f}",
    }


def _round(row: pd.Series) -> str:
    if row["is_cup"]:
        stage = "match" if pd.isna(row["stage"]) else row["stage"].replace("_", " ")
        return f"cup {stage}, the team's match {row['played'] + 1}"
    if pd.isna(row["matches_left"]):
        return f"league match {row['played'] + 1}"
    return f"league match {row['played'] + 1} of {row['played'] + row['matches_left']:.0f}"


def _standing(row: pd.Series) -> str:
    parts = []
    if pd.notna(row["position"]):
        parts.append(f"place {row['position']:.0f} of {row['league_size']:.0f} with {row['points']:.0f} points")
    if pd.notna(row["last_season_position"]):
        parts.append(f"place {row['last_season_position']:.0f} last season")
    elif pd.notna(row["promoted"]) and row["promoted"]:
        parts.append("new to the league")
    return ", ".join(parts)


def _tenure(row: pd.Series) -> str:
    if row["new_coach"]:
        return "first match in charge"
    return "no change on record" if pd.isna(row["coach_days"]) else f"{row['coach_days']:.0f} days in charge"
