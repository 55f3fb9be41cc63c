"""Penalties, in matches and in shoot-outs."""

from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import rows
from footy_dagster.reports.figures.style import GREY, INK, RED, Z90
from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.wording import counted, distinct, percent, whole

FEWEST_KICKS, MOST_KICKS, MOST_TAKERS = 3, 12, 10
NOTE = (
    "Shoot-outs count. A few kicks say little, so the rate to expect stays near everyone's until he has taken "
    "dozens. Records and rates draw on all matches, whatever the cut."
)
KINDS = {"low": "Low pressure", "normal": "Normal pressure", "high": "High pressure", "shoot-out": "Shoot-outs"}


def _takers(question: Question, condition: str) -> pd.DataFrame:
    return question.reader.query(
        f"""select player, kicks, goals, high_kicks, high_goals, expected_rate, rate_low, rate_high, usual_rate
        from penalty_takers
        where {condition}
        order by expected_rate desc, player_id limit {MOST_TAKERS}""",
        "Each taker's record, and the rate to expect of him",
    )


def _record(taker: pd.Series) -> str:
    return f"{taker['goals']} of {counted(taker['kicks'], 'penalty', 'penalties')}"


def of_player(question: Question) -> Section | None:
    reader, player = question.reader, question.subject
    kicks = reader.query(
        f"""select kickoff, teams.team as opponent, in_shoot_out, period, penalties.minute, scored, pressure_band
        from penalties
        join {reader.call("team_matches")} using (match_id, team_id)
        left join (select match_id, action_id, period from actions) using (match_id, action_id)
        left join teams on teams.team_id = opponent_id
        where player_id = {literal(player.id)}
        order by kickoff desc, match_id, in_shoot_out desc, action_id desc, kick desc limit {MOST_KICKS}""",
        "His latest kicks",
    )
    if kicks.empty:
        return None
    taker = _takers(question, f"player_id = {literal(player.id)}").iloc[0]
    tense = f", and {taker['high_goals']} of {taker['high_kicks']} under high pressure" if taker["high_kicks"] else ""
    return Section(
        "Penalties",
        f"{player.name} scored {_record(taker)}{tense}. Expect him to score {percent(taker['expected_rate'])} "
        f"({percent(taker['rate_low'])} to {percent(taker['rate_high'])}), where all takers score "
        f"{percent(taker['usual_rate'])}.",
        note=NOTE + (f" These are his last {MOST_KICKS}." if len(kicks) == MOST_KICKS < taker["kicks"] else ""),
        table=pd.DataFrame(
            {
                "Against": kicks["opponent"],
                "Date": kicks["kickoff"].map(wording.day, na_action="ignore"),
                "When": [
                    "Shoot-out" if kick.in_shoot_out else wording.clock(kick.minute, kick.period)
                    for kick in kicks.itertuples()
                ],
                "Pressure": kicks["pressure_band"].map(str.capitalize, na_action="ignore"),
                "Result": kicks["scored"].map({True: "Scored", False: "Missed"}),
            }
        ),
    )


def takers(question: Question) -> Section | None:
    """A team's, or the best of all."""
    reader = question.reader
    among = f"penalties semi join {reader.call('team_matches')} using (match_id, team_id)"
    if question.subjects:
        among = reader.call("line_up", question.subject.id)
    found = _takers(question, f"player_id in (select player_id from {among})")
    if found.empty:
        return None
    # One or two kicks make no record.
    proven = found[found["kicks"] >= FEWEST_KICKS]
    best = found.loc[found["kicks"].idxmax()] if proven.empty else proven.iloc[0]
    did = "has the best record of the regular takers, with" if len(proven) > 1 else "scored"
    finding = (
        f"{best['player']} {did} {_record(best)}. Expect him "
        f"to score {percent(best['expected_rate'])}, where all takers score {percent(best['usual_rate'])}."
    )
    if len(found) > 1 and best["rate_low"] < found["expected_rate"].drop(best.name).max():
        finding += " So few kicks cannot show who is the best taker."
    labels = distinct(found["player"]) + ", " + found["goals"].astype(str) + "/" + found["kicks"].astype(str)
    marks = [
        rows.Marks("Rate to expect", found["expected_rate"], RED, "D", found["rate_low"], found["rate_high"]),
        rows.Marks("All takers", found["usual_rate"], INK, "|"),
    ]
    draw = partial(rows.intervals, labels=list(labels), marks=marks, unit="Penalties scored", top_share=0.95)
    panel = Panel("Scored/taken, and the rate to expect", draw, rows.height(len(found), 0.27), wide=True)
    return Section("Penalty takers", finding, [panel], NOTE)


def by_pressure(question: Question) -> Section:
    reader = question.reader
    rates = reader.query(
        f"""select if(in_shoot_out, 'shoot-out', pressure_band) as kind, count(*) as kicks, avg(scored::int) as rate
        from penalties semi join {reader.call("team_matches")} using (match_id, team_id)
        group by all""",
        "Penalties scored, by pressure",
    )
    rates = rates.set_index("kind").filter(list(KINDS), axis=0)
    if not {"low", "high"} <= set(rates.index):
        raise Missing("Comparing penalties takes some under both low and high pressure.")
    # Agresti and Coull's, which stays wide when every kick went in.
    kicks = rates["kicks"] + Z90**2
    middle = (rates["rate"] * rates["kicks"] + Z90**2 / 2) / kicks
    errors = (middle * (1 - middle) / kicks) ** 0.5
    clear = abs(middle["high"] - middle["low"]) > Z90 * (errors["high"] ** 2 + errors["low"] ** 2) ** 0.5
    low, high = (f"{percent(rates.loc[band, 'rate'])} of {whole(rates.loc[band, 'kicks'])}" for band in ("low", "high"))
    finding = (
        f"Takers scored {high} penalties under high pressure and {low} under low, a gap "
        f"{'wider than luck usually gives' if clear else 'that luck could give'}."
    )
    for _, row in rates.filter(["shoot-out"], axis=0).iterrows():
        finding += f" In shoot-outs they scored {percent(row['rate'])} of {whole(row['kicks'])}."
    _, lower, upper = rows.ends(middle, errors)
    marks = [rows.Marks("", rates["rate"], GREY, low=lower.clip(0), high=upper.clip(upper=1))]
    labels = [KINDS[kind] for kind in rates.index]
    draw = partial(rows.intervals, labels=labels, marks=marks, unit="Penalties scored", top_share=0.96)
    panel = Panel("Share scored", draw, rows.height(len(rates)), wide=True)
    return Section("Penalties under pressure", finding, [panel], "Raw figures with 90% intervals.")
