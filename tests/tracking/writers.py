"""One simulated game, written with all the fields of each tracking provider's layout.

A writer gives each file's name and content: a JSON value, `Lines` of them, or pieces of text.
"""

import json
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import groupby

import numpy as np

RATE = 25
KICK_OFF = datetime(2024, 3, 9, 15)
FIRST_MINUTES = {1: 0, 2: 45, 3: 90, 4: 105}
SIDES = ("home", "away")


@dataclass
class Game:
    """Metres from the centre, with the home team's tracks first. The tracker cannot tell who the `nameless` are."""

    period: np.ndarray
    step: np.ndarray
    places: np.ndarray
    ball: np.ndarray
    home_ball: np.ndarray
    alive: np.ndarray
    nameless: tuple = ()
    match_id: int = 7
    rate: int = RATE  # only the writers of Tracab's DAT and SkillCorner take another

    @property
    def squad(self):
        """Each track's side, shirt and id."""
        shirts = range(1, self.places.shape[1] // 2 + 1)
        return [(side, shirt, 100 * n + shirt) for n, side in enumerate(SIDES, 1) for shirt in shirts]

    @property
    def last_steps(self):
        return {int(period): int(self.step[self.period == period].max()) for period in np.unique(self.period)}

    def sheet(self, side):
        return [(shirt, own) for ground, shirt, own in self.squad if ground == side]

    def frames(self):
        """Period, step, each side's (track, shirt, id, x, y), the ball, its owner and whether it is in play."""
        known = [(None, None) if track in self.nameless else who[1:] for track, who in enumerate(self.squad)]
        for row, places in enumerate(self.places):
            seen = [(track, *known[track], x, y) for track, (x, y) in enumerate(places.tolist())]
            teams = {"home": seen[: len(seen) // 2], "away": seen[len(seen) // 2 :]}
            owner, alive = SIDES[not self.home_ball[row]], bool(self.alive[row])
            yield int(self.period[row]), int(self.step[row]), teams, self.ball[row].tolist(), owner, alive


def simulated_game(frames=(6, 6, 6, 6), players=4, seed=0, nameless=()):
    """`frames` has each period's. The home keeper starts on the left, and starts extra time on the right."""
    random, total = np.random.default_rng(seed), sum(frames)
    period, step = (
        np.repeat(np.arange(1, len(frames) + 1), frames),
        np.concatenate([np.arange(1, n + 1) for n in frames]),
    )
    formation = np.column_stack([np.linspace(-46, -4, players), np.r_[0, np.resize([18, -18, 6], players - 1)]])
    spots = np.concatenate([formation, -formation, [(0, 0)]])
    phases, speeds = random.uniform(0, 7, spots.shape), random.uniform(0.005, 0.02, spots.shape)
    paths = spots + 4 * np.sin(phases + speeds * np.arange(total)[:, None, None])
    paths = (paths * np.where(np.isin(period, (1, 4)), 1, -1)[:, None, None]).round(2)
    spell = max(2, total // 200)
    return Game(period, step, paths[:, :-1], paths[:, -1], step // spell % 2 == 0, step // spell % 3 != 1, nameless)


@dataclass
class Lines:
    records: object


def write(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        if isinstance(content, Lines):
            content = (json.dumps(record) + "\n" for record in content.records)
        with (folder / name).open("w") as stream:
            stream.writelines([json.dumps(content)] if isinstance(content, dict | list) else content)
    return [folder / name for name in files]


def _tracab_players(teams):
    for side, seen in teams.items():
        for track, shirt, _, x, y in seen:
            yield int(side == "home"), track + 1, shirt or -1, round(100 * x), round(100 * y)
    yield from ((3, 30 + n, n, 500 * n, 1500 * n - 1500) for n in range(3))
    yield from ((4, 40 + n, -1, 5550, 4400) for n in range(4))


def tracab(game):
    periods = "".join(
        f'<period iId="{n}" iStartFrame="{n * 10**6}" iEndFrame="{n * 10**6 + last}"/>'
        for n, last in game.last_steps.items()
    )
    teams = "".join(
        f"<{side.title()}Team><LongName>Simulated {side}</LongName><ShortName>{side}</ShortName><TeamId>{n}</TeamId>"
        "<Players>"
        + "".join(
            f"<Player><PlayerId>{own}</PlayerId><FirstName>Pat</FirstName><LastName>No{own}</LastName>"
            f"<JerseyNo>{shirt}</JerseyNo><StartFrameCount>1000000</StartFrameCount>"
            "<EndFrameCount>9000000</EndFrameCount></Player>"
            for shirt, own in game.sheet(side)
        )
        + f"</Players></{side.title()}Team>"
        for n, side in enumerate(SIDES, 1)
    )
    lines = (
        f"{period * 10**6 + step}:"
        + "".join("{},{},{},{},{},1.25;".format(*player) for player in _tracab_players(seen))
        + f":{round(100 * x)},{round(100 * y)},11,4.50,{owner[0].upper()},{'Alive' if alive else 'Dead'};:\n"
        for period, step, seen, (x, y), owner, alive in game.frames()
    )
    match = f'iId="{game.match_id}" dtDate="{KICK_OFF}" iFrameRateFps="{game.rate}"'
    match += ' fPitchXSizeMeters="105.00" fPitchYSizeMeters="68.00"'
    return {"meta.xml": f"<TracabMetaData><match {match}>{periods}</match>{teams}</TracabMetaData>", "raw.dat": lines}


def tracab_json(game):
    meta = {"GameID": 7, "FrameRate": RATE, "PitchShortSide": 6800, "PitchLongSide": 10500, "Kickoff": str(KICK_OFF)}
    for n in range(1, 6):
        last = game.last_steps.get(n)
        meta |= {f"Phase{n}StartFrame": n * 10**6 if last else 0, f"Phase{n}EndFrame": n * 10**6 + last if last else 0}
    for n, side in enumerate(SIDES, 1):
        players = [
            {"PlayerID": own, "FirstName": "Pat", "LastName": f"No{own}", "JerseyNo": shirt, "StartingPosition": "M"}
            for shirt, own in game.sheet(side)
        ]
        meta[f"{side.title()}Team"] = {"LongName": side, "ShortName": side, "TeamID": n, "Players": players}
    frames = [
        {
            "FrameCount": period * 10**6 + step,
            "Phase": period,
            "PlayerPositions": [
                {"Team": team, "JerseyNumber": shirt, "X": x, "Y": y, "Speed": 1.25}
                for team, _, shirt, x, y in _tracab_players(seen)
            ],
            "BallPosition": [
                {"X": round(100 * ball[0]), "Y": round(100 * ball[1]), "Z": 11, "Speed": 4.5}
                | {"BallOwningTeam": owner[0].upper(), "BallStatus": "Alive" if alive else "Dead"}
            ],
        }
        for period, step, seen, ball, owner, alive in game.frames()
    ]
    return {"meta.json": meta, "raw.json": {"FrameData": frames}}


def secondspectrum(game):
    meta = {
        "ssiId": str(game.match_id),
        "optaId": 7,
        "description": "SIH - SIA : 2024-3-9",
        "year": 2024,
        "month": 3,
        "day": 9,
    }
    meta |= {"optaUuid": "uuid-7", "homeOptaUuid": "uuid-1", "awayOptaUuid": "uuid-2"}
    meta |= {"startTime": 0, "pitchLength": 105.0, "pitchWidth": 68.0, "fps": float(RATE), "venueId": "1"}
    meta["periods"] = [
        {"number": n, "startFrameClock": 0, "endFrameClock": 40 * last, "homeAttPositive": n in (1, 4)}
        | {"startFrameIdx": n * 10**6, "endFrameIdx": n * 10**6 + last}
        for n, last in game.last_steps.items()
    ]
    for n, side in enumerate(SIDES, 1):
        meta |= {f"{side}Score": n, f"{side}SsiId": f"ssi-{n}", f"{side}OptaId": str(n)}
        meta[f"{side}Players"] = [
            {"name": f"Pat No{own}", "number": shirt, "position": "CM", "ssiId": f"ssi-{own}", "optaId": str(own)}
            | {"optaUuid": f"uuid-{own}"}
            for shirt, own in game.sheet(side)
        ]
    records = (
        {"period": period, "frameIdx": period * 10**6 + step, "gameClock": step / RATE, "wallClock": 17 * 10**11 + step}
        | {
            f"{side}Players": [
                {"playerId": own and f"ssi-{own}", "number": shirt, "xyz": [x, y, 0.0], "speed": 1.25}
                | {"optaId": own and str(own)}
                for _, shirt, own, x, y in players
            ]
            for side, players in seen.items()
        }
        | {"ball": {"xyz": [*ball, 0.11], "speed": 4.5}, "live": alive, "lastTouch": owner}
        for period, step, seen, ball, owner, alive in game.frames()
    )
    return {"meta.json": meta, "data.jsonl": Lines(records)}


def pff(game):
    teams = {side: {"id": str(n), "name": f"Simulated {side}", "shortName": side} for n, side in enumerate(SIDES, 1)}
    pitch = {"id": "1", "length": 105.0, "width": 68.0, "startDate": "2020-01-01", "endDate": None}
    meta = {
        "id": str(game.match_id),
        "homeTeam": teams["home"],
        "awayTeam": teams["away"],
        "date": KICK_OFF.isoformat(),
        "week": 1,
    }
    meta |= {"homeTeamStartLeft": True, "homeTeamStartLeftExtraTime": False, "fps": float(RATE), "season": "2024"}
    meta |= {"stadium": {"id": "1", "name": "Simulated", "pitches": [pitch]}, "competition": {"id": "1", "name": "Cup"}}
    roster = [
        {"player": {"id": str(own), "nickname": f"Pat No{own}"}, "team": teams[side], "shirtNumber": str(shirt)}
        | {"positionGroupType": "GK" if shirt == 1 else "CM", "started": True}
        for side, shirt, own in game.squad
    ]

    def records():
        before = None
        for period, step, seen, (x, y), owner, alive in game.frames():
            record = {"version": "4.1.0", "gameRefId": 7.0, "generatedTime": "2024-03-09T17:43:18.922119Z"}
            record |= {"videoTimeMs": 40.0 * step, "frameNum": period * 10**6 + step, "period": period}
            record |= {
                "periodElapsedTime": step / RATE,
                "periodGameClockTime": 60 * FIRST_MINUTES[period] + step / RATE,
            }
            for side, players in seen.items():
                smoothed = [
                    {"jerseyNum": shirt and str(shirt), "confidence": "HIGH", "visibility": "VISIBLE", "x": x, "y": y}
                    for _, shirt, _, x, y in players
                ]
                record[f"{side}Players"] = [player | {"speed": 1.25} for player in smoothed]
                record[f"{side}PlayersSmoothed"] = smoothed
            ball = {"visibility": "VISIBLE", "x": x, "y": y, "z": 0.11}
            event = {"game_event_type": "OTB" if alive else "OUT", "home_ball": owner == "home"}
            yield record | {
                "balls": [ball],
                "ballsSmoothed": ball,
                "game_event": None if (period, event) == before else event,
            }
            before = period, event

    return {"metadata.json": [meta], "roster.json": roster, "tracking.jsonl": Lines(records())}


def skillcorner(game):
    meta = {
        "id": game.match_id,
        "date_time": f"{KICK_OFF.isoformat()}Z",
        "pitch_length": 105,
        "pitch_width": 68,
        "referees": [],
    }
    meta |= {"ball": {"trackable_object": 55}, "home_team_side": ["left_to_right", "right_to_left"]}
    for n, side in enumerate(SIDES, 1):
        meta[f"{side}_team"] = {"id": n, "name": f"Simulated {side}", "short_name": side, "acronym": side}
        meta[f"{side}_team_score"] = n
    meta["match_periods"] = [
        {"period": n, "name": f"period_{n}", "start_frame": n * 10**6, "end_frame": n * 10**6 + last}
        | {"duration_frames": last, "duration_minutes": last / game.rate / 60}
        for n, last in game.last_steps.items()
    ]
    meta["players"] = [
        {"id": own, "trackable_object": own + 1, "team_id": own // 100, "number": shirt, "start_time": "00:00:00"}
        | {"first_name": "Pat", "last_name": f"No{own}", "short_name": f"No{own}", "birthday": "2000-01-01"}
        | {
            "player_role": {"id": 1, "position_group": "Midfield", "name": "Midfield", "acronym": "CM"},
            "end_time": None,
        }
        for _, shirt, own in game.squad
    ]
    corners = {f"{a}_{b}_{c}": 12.34 for a in "xy" for b in ("top", "bottom") for c in ("left", "right")}

    def records():
        for period, step, seen, (x, y), owner, _ in game.frames():
            minutes, seconds = divmod(60 * FIRST_MINUTES[period] + step / game.rate, 60)
            yield {
                "frame": period * 10**6 + step,
                "timestamp": f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:05.2f}",
                "period": period,
                "ball_data": {"x": x, "y": y, "z": 0.11, "is_detected": True},
                "possession": {"player_id": None, "group": f"{owner} team"},
                "image_corners_projection": corners,
                "player_data": [
                    {"x": x, "y": y, "player_id": own, "is_detected": True}
                    for _, _, own, x, y in seen["home"] + seen["away"]
                ],
            }

    return {"match.json": meta, "tracking.jsonl": Lines(records())}


def skillcorner_array(game):
    meta, lines = skillcorner(game).values()
    records = [
        {"possession": record["possession"], "frame": record["frame"], "period": period, "time": record["timestamp"]}
        | {
            "data": [
                {"x": x, "y": y, "track_id": track}
                | ({"trackable_object": own + 1} if own else {"group_name": f"{side} team"})
                for side, players in seen.items()
                for track, _, own, x, y in players
            ]
            + [{"x": ball[0], "y": ball[1], "z": 0.11, "track_id": 55, "trackable_object": 55}]
        }
        for record, (period, _, seen, ball, *_) in zip(lines.records, game.frames(), strict=True)
    ]
    return {"match.json": meta, "structured_data.json": records}


def sportec(game):
    sections = {1: "firstHalf", 2: "secondHalf", 3: "firstHalfExtra", 4: "secondHalfExtra"}
    general = f'MatchId="MAT-{game.match_id}" MatchDay="1" KickoffTime="{KICK_OFF.isoformat()}.000+00:00" Result="1:2"'
    general += ' HomeTeamId="home" GuestTeamId="away" HomeTeamName="Simulated home" GuestTeamName="Simulated away"'
    teams = "".join(
        f'<Team TeamId="{side}" TeamName="Simulated {side}" Role="{role}"><Players>'
        + "".join(
            f'<Player PersonId="{own}" ShirtNumber="{shirt}" FirstName="Pat" LastName="No{own}" Shortname="No{own}"'
            ' Starting="true" PlayingPosition="ZO"/>'
            for shirt, own in game.sheet(side)
        )
        + "</Players><TrainerStaff/></Team>"
        for side, role in zip(SIDES, ("home", "guest"), strict=True)
    )
    lengths = " ".join(f'TotalTimeF{sections[n][1:]}="{40 * last}"' for n, last in game.last_steps.items())
    meta = f'<General {general}/><Environment PitchX="105.0" PitchY="68.0"/><Teams>{teams}</Teams>'
    meta += f"<OtherGameInformation {lengths.replace('Fecond', 'Second')}/>"

    def pieces():
        yield '<?xml version="1.0"?>\n<PutDataRequest>\n<Positions>\n'
        yield f'<MetaData MatchId="MAT-{game.match_id}" Type="pitch-size">'
        yield '<PitchSize X="105.00" Y="68.00"/></MetaData>\n'
        for period, first in zip(game.last_steps, (10_000, 100_000, 200_000, 250_000), strict=False):
            rows, start = game.period == period, KICK_OFF + timedelta(minutes=FIRST_MINUTES[period] + 20 * (period - 1))
            times = ((step, start + timedelta(seconds=step / RATE)) for step in game.step[rows].tolist())
            clock = [
                f'<Frame N="{first + step}" T="{time.isoformat("T", "milliseconds")}+00:00"' for step, time in times
            ]
            states = zip(2 - game.home_ball[rows], game.alive[rows], strict=True)
            state = [f' Z="0.11" BallPossession="{owner}" BallStatus="{alive:d}"' for owner, alive in states]
            objects = [('TeamId="BALL" PersonId="ball"', game.ball[rows], state)] + [
                (
                    f'TeamId="{side}"' + f' PersonId="{own}"' * (n not in game.nameless),
                    game.places[rows, n],
                    [""] * len(clock),
                )
                for n, (side, _, own) in enumerate(game.squad)
            ]
            for who, path, extras in objects:
                yield f'<FrameSet GameSection="{sections[period]}" MatchId="MAT-{game.match_id}" {who}>\n'
                for tag, (x, y), more in zip(clock, path.tolist(), extras, strict=True):
                    yield f'{tag} X="{x:.2f}" Y="{y:.2f}" D="5.00" S="4.50" A="0.25" M="1"{more}/>\n'
                yield "</FrameSet>\n"
        yield "</Positions>\n</PutDataRequest>\n"

    information = f"<PutDataRequest><MatchInformation>{meta}</MatchInformation></PutDataRequest>"
    return {"information.xml": information, "positions.xml": pieces()}


def statsperform(game):
    contestants = [{"id": side, "name": f"Simulated {side}", "position": side} for side in SIDES]
    periods = [
        {"id": n, "lengthMin": last // RATE // 60, "lengthSec": last // RATE % 60}
        for n, last in game.last_steps.items()
    ]
    line_ups = [
        {
            "contestantId": side,
            "player": [
                {"playerId": str(own), "matchName": f"No{own}", "shirtNumber": shirt, "position": "Midfielder"}
                for shirt, own in game.sheet(side)
            ],
        }
        for side in SIDES
    ]
    info = {"id": "7", "date": "2024-03-09Z", "time": "15:00:00Z", "contestant": contestants}
    lines = (
        f"{17 * 10**11 + period * 4 * 10**6 + 40 * step};{40 * step},{period},{not alive:d}:"
        + "".join(
            f"{team + 3 * (shirt == 1)},{own or ''},{shirt or -1},{x + 52.5:.2f},{34 - y:.2f};"
            for team, players in enumerate(seen.values())
            for _, shirt, own, x, y in players
        )
        + f":{ball[0] + 52.5:.2f},{34 - ball[1]:.2f},0.11;\n"
        for period, step, seen, ball, _, alive in game.frames()
    )
    live = {"matchDetails": {"period": periods}, "lineUp": line_ups}
    return {"ma1.json": {"matchInfo": info, "liveData": live}, "ma25.txt": lines}


def signality(game):
    meta = {"id": "7", "time_start": f"{KICK_OFF.isoformat()}Z"}
    for side in SIDES:
        meta[f"team_{side}_name"] = f"Simulated {side}"
        meta[f"team_{side}_players"] = [{"name": f"No{own}", "jersey_number": shirt} for shirt, own in game.sheet(side)]
    files = {"meta.json": meta, "venue.json": {"pitch_size": [105, 68]}}
    for number, frames in groupby(game.frames(), lambda frame: frame[0]):
        files[f"p{number}_raw_data.json"] = [
            {"utc_time": 17 * 10**11 + 40 * step, "phase": period, "idx": step, "match_time": 40 * step}
            | {"state": "running" if alive else "paused", "ball": {"position": [*ball, 0], "team": f"{owner}_team"}}
            | {
                f"{side}_team": [
                    {"jersey_number": shirt or -1, "position": [x, y], "track_id": str(track), "speed": 1.25}
                    for track, shirt, _, x, y in players
                ]
                for side, players in seen.items()
            }
            for period, step, seen, ball, owner, alive in frames
        ]
    return files


def hawkeye(game):
    def ids(own):
        return own and {"heId": f"he-{own}", "fifaId": str(own)}

    teams = [{"id": ids(side), "name": f"Simulated {side}", "home": side == "home"} for side in SIDES]
    details, files = {"match": {"id": ids(7)}, "teams": teams}, {}
    players = [
        {"id": ids(own), "teamId": ids(side), "jerseyNumber": str(shirt), "role": {"name": "Midfielder"}}
        for side, shirt, own in game.squad
    ]
    for (period, minute), frames in groupby(game.frames(), lambda frame: (frame[0], frame[1] // RATE // 60)):
        balls, people, sequences = [], [], {"segment": period, "match-minute": FIRST_MINUTES[period] + minute + 1}
        for _, step, seen, ball, owner, alive in frames:
            sample = {"time": step / RATE - 60 * minute, "speed": {"mps": 1.25}}
            state = {"possession": {"teamId": ids(owner)}, "play": "In" if alive else "Out", "bounds": "In"}
            balls.append(sample | state | {"pos": [*ball, 0.11]})
            people += [
                {"centroid": [sample | {"pos": [x, y]}], "trackId": track, "role": {"name": "Outfielder"}}
                | ({"personId": ids(own)} if own else {"teamId": ids(side)})
                for side, own_players in seen.items()
                for track, _, own, x, y in own_players
            ]
        name, common = f"{period}_{sequences['match-minute']}.football.samples", {"sequences": sequences}
        files[f"{name}.ball"] = {"details": details, "samples": {"ball": balls}} | common
        files[f"{name}.centroids"] = {"details": details | {"players": players}, "samples": {"people": people}} | common
    return files


WRITERS = [
    tracab,
    tracab_json,
    secondspectrum,
    pff,
    skillcorner,
    skillcorner_array,
    sportec,
    statsperform,
    signality,
    hawkeye,
]
