"""Whose data a page or a picture shows."""

from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Question

PROVIDERS = {
    "wyscout": "Wyscout (open matches: Pappalardo et al. 2019, CC BY 4.0)",
    "statsbomb": "StatsBomb",
    "metrica": "Metrica Sports",
    "skillcorner": "SkillCorner",
    "secondspectrum": "Second Spectrum",
    "statsperform": "Stats Perform",
    "hawkeye": "Hawk-Eye",
    "pff": "PFF FC",
    **{name: name.capitalize() for name in ("impect", "opta", "signality", "sportec", "tracab")},
}
# The ids of plain tables are the user's own, and do not say who collected the data.
OWN = "the user's own tables"
SIMULATED = "Simulated data: these matches were never played, and these players and teams do not exist."


def credit(question: Question) -> str:
    """Anyone who is rated is compared with the ranked players, so their providers are named too."""
    ids = literal([one.id for one in question.subjects] or [""])
    own = {
        "match": f"match_id in {ids}",
        "team": f"home_team_id in {ids} or away_team_id in {ids}",
        "player": f"""match_id in (
            select match_id from appearances where player_id in {ids}
            union select match_id from tracks where player_id in {ids}
        )""",
        "league": """simulated or match_id in (
            select match_id from appearances semi join (from player_ratings where eligible) using (player_id)
        )""",
    }[question.kind]
    sources = question.reader.connection.sql(
        f"""with own as (select * from matches where {own}),
        shown as (
            select match_id, simulated from own
            union all
            select match_id, simulated from tracked_matches
            where event_match_id in (select match_id from own) and {question.kind != "league"}
            union all
            select player_id, false from player_ratings
            where eligible and (select bool_or(has_events) from own) and {question.kind != "match"}
        )
        select split_part(match_id, '-', 1), bool_or(simulated) from shown group by 1 order by 1"""
    ).fetchall()
    if any(simulated for _, simulated in sources):
        return SIMULATED
    names = sorted({PROVIDERS.get(provider, OWN) for provider, _ in sources})
    return f"Data: {'; '.join(names)}. Made with Footy." if names else "Made with Footy."
