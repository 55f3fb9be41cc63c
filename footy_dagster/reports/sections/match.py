"""A match, from its events."""

from functools import partial

import pandas as pd

from footy_dagster.reports import wording
from footy_dagster.reports.figures import pitches, timelines
from footy_dagster.reports.reader import literal
from footy_dagster.reports.section import Missing, Panel, Question, Section
from footy_dagster.reports.wording import counted, number, percent, score, whole

NO_EVENTS = "This match has no event data, so it has no win probability, pressure or rated decisions."
SIDES = ("home", "away")
# Chances of a win that are worth a sentence.
OUTSIDER, ALL_BUT_WON = 0.25, 0.7
LATE_MINUTE = 80
# A smaller gap in xG is one shot's worth.
EVEN_CHANCES = 0.35


def fixture(question: Question) -> pd.Series:
    return question.reader.query(
        f"""select matches.*, home.team as home, away.team as away
        from matches
        left join teams as home on home.team_id = home_team_id
        left join teams as away on away.team_id = away_team_id
        where match_id = {literal(question.subject.id)}""",
        "The result",
    ).iloc[0]


def _chance(chance: float) -> str:
    return "under 1%" if chance < 0.005 else "over 99%" if chance > 0.995 else percent(chance)


def _kicks(question: Question) -> pd.DataFrame:
    return question.reader.query(
        f"""select kick, team_id, player, scored, sum(scored::int) over (partition by team_id order by kick) as goals
        from penalties where in_shoot_out and match_id = {literal(question.subject.id)} order by kick""",
        "The shoot-out",
    )


def _result(question: Question, match: pd.Series, frames: pd.DataFrame) -> str:
    if pd.isna(match["home_goals"]):
        return f"The data has no final score for {match['home']} against {match['away']}."
    extra = " after extra time" if frames["period"].max() > 2 else ""
    goals = score(*sorted(match[["home_goals", "away_goals"]], reverse=True))
    if pd.isna(match["winner_team_id"]):
        return f"{match['home']} and {match['away']} drew {goals}{extra}."
    winner, loser = SIDES if match["winner_team_id"] == match["home_team_id"] else SIDES[::-1]
    beat = f"{match[winner]} beat {match[loser]}"
    if match["home_goals"] != match["away_goals"]:
        return f"{beat} {goals}{extra}."
    scored = _kicks(question).groupby("team_id")["goals"].max()
    if len(scored) == 2 and scored.idxmax() == match["winner_team_id"] and scored.nunique() == 2:
        beat += f" {score(scored.max(), scored.min())}"
    return f"{beat} on penalties, with the score {goals}{extra}."


def _turn(match: pd.Series, frames: pd.DataFrame) -> str:
    """How near it came to another result, if it did."""
    margin = match["home_goals"] - match["away_goals"]
    lead = frames["home_goals"] - frames["away_goals"]
    if margin:
        side = SIDES[int(margin < 0)]
        chance = frames[f"p_{side}"]
        if (behind := chance[lead * margin < 0]).empty:
            level, start = frames[(lead == 0) | (frames.index == frames.index[0])].iloc[-1], chance.iloc[0]
            if level["minute"] >= LATE_MINUTE:
                return f" It was still level at {wording.clock(level['minute'], int(level['period']))}."
            return f" Their chance of a win at kick-off was only {_chance(start)}." if start < OUTSIDER else ""
        moment = frames.loc[behind.idxmin()]
        when = wording.clock(moment["minute"], int(moment["period"]))
        return f" They came from behind: at {when} their chance of a win was {_chance(behind.min())}."
    leading = {side: frames[f"p_{side}"].where(sign * lead > 0, 0) for side, sign in zip(SIDES, (1, -1), strict=True)}
    side = max(SIDES, key=lambda side: leading[side].max())
    if leading[side].max() < ALL_BUT_WON:
        return ""
    moment = frames.loc[leading[side].idxmax()]
    when = wording.clock(moment["minute"], int(moment["period"]))
    return f" {match[side]} let a lead slip: at {when} their chance of a win was {_chance(leading[side].max())}."


def _totals(question: Question, match: pd.Series) -> pd.DataFrame:
    """A row for each side."""
    totals = question.reader.select(
        "match_chances()", "Shots and expected goals", "is_home, shots, xg", match_id=match["match_id"]
    )
    return totals.set_index(totals["is_home"].map({True: "home", False: "away"})).reindex(SIDES)


def story(question: Question) -> Section:
    reader, match = question.reader, fixture(question)
    own = f"match_id = {literal(match['match_id'])}"
    frames = reader.query(f"select * from win_probability where {own} order by frame", "The chance of each result")
    if frames.empty:
        raise Missing(NO_EVENTS)
    frames = frames.set_index("frame")
    pressure = reader.query(
        f"select frame, team_id, pressure from team_pressure where {own}", "The pressure on each team"
    ).set_index("frame")
    tense = reader.query(
        f"""select team_id, game_state, sum(minute_end - minute_start) as minutes
        from team_pressure where {own} and pressure_band = 'high' group by team_id, rollup (game_state)""",
        "Minutes under high pressure, by the score and in all",
    )
    totals = _totals(question, match)
    facts = {f"{match[side]}: xG": number(totals.loc[side, "xg"], 1) for side in SIDES}
    for side in SIDES:
        team = match[f"{side}_team_id"]
        frames[side] = pressure.loc[pressure["team_id"] == team, "pressure"]
        minutes = tense[tense["team_id"] == team].set_index("game_state")["minutes"]
        parts = [
            f"{whole(minutes[state])} {state}" for state in ("chasing", "protecting") if minutes.get(state, 0) > 0.5
        ]
        label = f"{match[side]}: minutes under high pressure" + (f" ({', '.join(parts)})" if parts else "")
        facts[label] = whole(max(minutes, default=0))
    incidents = reader.query(
        f"""select period, seconds, minute, kind, player, team_id = {literal(match["home_team_id"])} as is_home
        from incidents left join players using (player_id) where {own} order by period, seconds""",
        "Goals and cards",
    )
    draw = partial(
        timelines.match_story,
        frames=frames,
        incidents=incidents,
        teams=(match["home"], match["away"]),
        high=reader.unlisted.select("band_limits")["high_limit"].iloc[0],
    )
    notes = [
        "Pressure is how much the match matters, times how much the next goal would change for the team. "
        "Cards sit on their team's side: the home team's at the bottom."
    ]
    if pd.notna(lead := frames["first_leg_lead"].iloc[0]):
        start = f"{match[SIDES[int(lead < 0)]]} began {counted(abs(lead), 'goal')} up" if lead else "began level"
        # The data cannot tell a replay from the second leg of a level tie.
        kind = "a second leg" if lead else "a second leg or a replay"
        notes.append(
            f"This was {kind}, which {start}. Pressure goes by the aggregate score, "
            "and the chance of each result is for this match alone."
        )
    elif pd.notna(match["stage"]) and match["stage"] != "group":
        notes.append("A draw here is a level score, whatever then settles the tie.")
    problems = reader.unlisted.select("data_problems", match_id=match["match_id"])["problem"]
    notes += [f"A problem in the data: {text}" for text in problems]
    goals = (~incidents["kind"].isin(timelines.CARDS)).sum()
    panel = Panel("Win probability and pressure", draw, 5.0, wide=True, narrow_height=4.8 + 0.18 * goals)
    finding = _result(question, match, frames)
    # Where the events lack a goal, their score during the match was not the real one.
    if pd.notna(scored := match["home_goals"] + match["away_goals"]) and goals == scored:
        finding += _turn(match, frames)
    return Section("How it went", finding, [panel], " ".join(notes), facts=facts)


def chances(question: Question) -> Section:
    match = fixture(question)
    shots = question.reader.query(
        f"""select player, team_id = {literal(match["home_team_id"])} as is_home, period, minute, action_type,
            result = 'success' as goal, xg, start_x, start_y
        from rated_actions() left join players using (player_id)
        where match_id = {literal(match["match_id"])} and xg is not null order by xg desc, action_id""",
        "Each shot",
    )
    if shots.empty:
        raise Missing("This match has no recorded shot." if match["has_events"] else NO_EVENTS)
    totals = _totals(question, match).sort_values("xg", ascending=False)
    (more, first), (less, second) = totals.iterrows()
    sums = [f"{number(side['xg'], 1)} xG from {counted(side['shots'], 'shot')}" for side in (first, second)]
    if first["xg"] - second["xg"] < EVEN_CHANCES:
        gist = "The chances were about even"
        finding = f"{gist}: {sums[0]} for {match[more]}, and {sums[1]} for {match[less]}."
    else:
        gist = f"{match[more]} had the better chances"
        finding = f"{gist}: {sums[0]}, against {sums[1]} for {match[less]}."
    missed = shots[~shots["goal"] & shots["player"].notna() & (shots["xg"] >= 0.25)]
    for shot in missed.head(1).itertuples():
        kind = "penalty" if shot.action_type == "shot_penalty" else "shot"
        finding += (
            f" The biggest miss was {shot.player}'s {kind} at {wording.clock(shot.minute, shot.period)}, "
            f"which goes in {percent(shot.xg)} of the time."
        )
    draw = partial(pitches.shot_map, shots=shots, teams=(match["home"], match["away"]))
    return Section(
        "Chances",
        finding,
        [Panel("Every shot, sized by its xG", draw, 4.8, wide=True, narrow_height=3.4)],
        "xG is how often an average player scores from such a shot. Penalties count, and own goals do not.",
        gist=f"{gist}.",
    )


def shoot_out(question: Question) -> Section | None:
    kicks, match = _kicks(question), fixture(question)
    if kicks.empty:
        return None
    kicks["player"] = kicks["player"].fillna("An unnamed player")
    kicks["team"] = kicks["team_id"].map({match[f"{side}_team_id"]: match[side] for side in SIDES})
    missed = [
        f"{wording.listed(part['player'])} failed to score for {team}."
        for team, part in kicks[~kicks["scored"]].groupby("team", sort=False)
    ]
    return Section(
        "The shoot-out",
        " ".join(missed) or "Every recorded kick went in.",
        table=pd.DataFrame(
            {
                "Taker": kicks["kick"].rank().map(whole) + ". " + kicks["player"],
                "Team": kicks["team"],
                "Result": kicks["scored"].map({True: "Scored", False: "Missed or saved"}),
                "Team's goals": kicks["goals"].map(whole),
            }
        ),
    )
