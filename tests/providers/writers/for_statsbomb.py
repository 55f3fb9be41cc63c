"""StatsBomb's open-data layout."""

from dataclasses import replace
from datetime import timedelta

from tests.providers.script import EVENTS, KICKOFF, SCORE, TEAMS, Event, name, squad, starts
from tests.providers.writers.shapes import SHOTS, beaten, scaled, turned


def statsbomb_match(number=7298, score=SCORE, day=f"{KICKOFF:%Y-%m-%d}", season="2020/2021"):
    return {
        "match_id": number,
        "match_date": day,
        "kick_off": "15:00:00.000",
        "competition": {"competition_name": "Coast Cup"},
        "season": {"season_name": season},
        "home_team": {"home_team_id": 1, "home_team_name": TEAMS[1]},
        "away_team": {"away_team_id": 2, "away_team_name": TEAMS[2]},
        "home_score": score[0],
        "away_score": score[1],
        "competition_stage": {"name": "Semi-finals"},
    }


def statsbomb(events=EVENTS, number=7298, **about):
    rows = []

    def person(player):
        return {"id": player, "name": " ".join(name(player))}

    def add(event, what, **details):
        row = {
            "id": f"{number:08x}-0000-0000-0000-{len(rows):012}",
            "index": len(rows) + 1,
            "period": event.period,
            "timestamp": f"0{timedelta(seconds=event.seconds)}.000",
            "type": {"name": what},
            "team": {"id": event.team, "name": TEAMS[event.team]},
            "player": person(event.player) if event.kind else None,
            "location": event.start and scaled(event.start, 120, 80, True),
        }
        rows.append(row | details)

    for team in TEAMS:
        lineup = [{"player": person(p), "position": {"name": "Left Back"}} for p in squad(team) if starts(p)]
        add(Event(1, 0, 100 * team, ""), "Starting XI", tactics={"lineup": lineup})
    for event in events:
        if event.kind in ("pass", "goalkick"):
            sort = {"name": "Goal Kick"} if event.kind == "goalkick" else None
            add(event, "Pass", **{"pass": {"end_location": scaled(event.end, 120, 80, True), "type": sort}})
        elif event.kind in SHOTS:
            outcome = {"saved": "Saved", "miss": "Off T"}.get(event.kind, "Goal")
            add(event, "Shot", shot={"end_location": [120, 42, 1], "outcome": {"name": outcome}})
        elif event.kind == "take_on":
            add(beaten(event), "Dribbled Past")
            add(event, "Dribble", dribble={"outcome": {"name": "Complete"}})
        elif event.kind == "red_foul":
            add(event, "Foul Committed", foul_committed={"card": {"name": "Red Card"}})
        elif event.kind == "own_goal":
            add(replace(event, player=209, kind="", start=turned(event.start)), "Own Goal For")
            add(event, "Own Goal Against")
        else:
            add(event, "Substitution", substitution={"replacement": person(event.other)})
    lineups = [
        {
            "team_id": team,
            "team_name": TEAMS[team],
            "lineup": [
                {"player_id": p, "player_name": " ".join(name(p)), "player_nickname": name(p)[1]} for p in squad(team)
            ],
        }
        for team in TEAMS
    ]
    return {
        f"events/{number}.json": rows,
        f"lineups/{number}.json": lineups,
        f"matches/{number}/1.json": [statsbomb_match(number, **about)],
    }
