"""A team's results and chances, beside the others in its competition."""

from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows
from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.sections.estimates import band_ratings
from footy_dagster.reports.wording import number, whole

FEWEST_PLACED = 4
NOTE = "xG is how many goals an average player would score from the same shots, penalties included."


def _seasons(question: Question) -> pd.DataFrame:
    """Each team's latest league season comes first."""
    return question.reader.query(
        f"""select * from {question.reader.call("team_standings")}
        where team_id in {literal([one.id for one in question.subjects])}
        order by is_cup is true, last_played desc, competition, team_id""",
        "Results and expected goals, by competition and season",
    )


def title(season: pd.Series) -> str:
    return " ".join(part for part in season[["competition", "season"]].dropna() if part != "unknown")


def _table(seasons: pd.DataFrame, first: dict[str, pd.Series]) -> pd.DataFrame:
    counts = {"Won": "won", "Drawn": "drawn", "Lost": "lost", "Scored": "goals_for", "Conceded": "goals_against"}
    return pd.DataFrame(
        first
        | {"Competition": seasons.apply(title, axis=1)}
        | {label: seasons[column].map(whole) for label, column in counts.items()}
        | {
            "xG a match": seasons["xg_per_match"].map(number),
            "xG against": seasons["xg_against_per_match"].map(number),
        }
    )


def _chances(season: pd.Series) -> str:
    return f"{number(season['xg_per_match'])} xG a match and allowed {number(season['xg_against_per_match'])}"


def form(question: Question) -> Section:
    band_ratings(question)
    reader, seasons = question.reader, _seasons(question)
    if seasons.empty:
        raise Missing(f"{question.subject.name} has no match with event data.")
    last, panels = seasons.iloc[0], []
    won, drawn, lost = (last[column] or "none" for column in ("won", "drawn", "lost"))
    finding = (
        f"{question.subject.name} won {won} of {wording.counted(last['matches'], 'match', 'matches')}, "
        f"drew {drawn} and lost {lost}. They created chances worth {_chances(last)}"
    )
    if pd.notna(last["place"]) and last["teams"] >= FEWEST_PLACED:
        finding += f", a balance that ranks {wording.ordinal(last['place'])} of {whole(last['teams'])} teams"
        league = reader.query(
            f"""select team_id, team, xg_per_match, xg_against_per_match from {reader.call("team_standings")}
            where (competition, season) is not distinct from ({_known(last["competition"])}, {_known(last["season"])})
                and place is not null""",
            "The same for its rivals",
        )
        draw = partial(rows.chances, teams=league, own=league["team_id"] == question.subject.id)
        panels.append(Panel(title(last), draw, 4.2, wide=True))
    facts = {
        "Goals scored": whole(last["goals_for"]),
        "Goals conceded": whole(last["goals_against"]),
        "xG a match": number(last["xg_per_match"]),
        "xG against a match": number(last["xg_against_per_match"]),
    }
    several = len(seasons) > 1
    finding += f" ({title(last)})." if several else "."
    return Section("Results and chances", finding, panels, NOTE, _table(seasons, {}) if several else None, facts)


def _known(text: str) -> str:
    return literal(None if pd.isna(text) else text)


def side_by_side(question: Question) -> Section:
    seasons = _seasons(question).drop_duplicates("team_id")
    if seasons.empty:
        raise Missing("None of them has a match with event data.")
    seasons = seasons.loc[(seasons["xg_against_per_match"] - seasons["xg_per_match"]).sort_values().index]
    best, worst = seasons.iloc[0], seasons.iloc[-1]
    finding = f"{best['team']} created {_chances(best)}"
    if len(seasons) > 1:
        finding += f", the best balance of these teams. {worst['team']} created {_chances(worst)}"
    return Section(
        "Results and chances",
        f"{finding}.",
        note=f"Each team's latest season. {NOTE} Nothing adjusts for a league's strength.",
        table=_table(seasons, {"Team": seasons["team"]}),
    )
