"""A simulated season of 380 tracked matches, added to a home that has their events. See tracked_match.py.

Every match is the same simulated game, as Tracab's DAT in bzip2, under its own fixture's id, date, clubs and players.
"""

import bz2
import pickle
import shutil
from pathlib import Path
from xml.etree import ElementTree

from build import MATCH_DAY, hold_back_match_day, timed
from checks import require
from tracked_games import built, played_game, writers

from footy_dagster.control import tables
from footy_dagster.demo.league import write_league
from footy_dagster.storage.home import Home
from footy_dagster.storage.snapshots import connect
from footy_dagster.storage.store import Store

TEAMS, MATCHES = 20, 380
# These come alone. The others come in batches.
TIMED = (1, 2, 3, 99, 100, 379, 380)
BATCH, RATE = 50, 25
FIXTURES = """
select kickoff, list(team order by is_away), list(team_id order by is_away), list(players order by is_away)
from (
    select match_id, kickoff, team_id, team, team_id = away_team_id as is_away,
        list((player_id, coalesce(full_name, player)) order by minute_on, player_id)[:11] as players
    from appearances join matches using (match_id) join teams using (team_id) join players using (player_id)
    group by all
)
group by match_id, kickoff order by kickoff, match_id"""


def prepare(home: Home, folder: Path, minutes: float, rates: set[int]) -> None:
    """The events but for the last match day, built; and at each rate the game's metadata and lines."""
    write_league(folder / "league", teams=TEAMS)
    timed(home, "add", folder / "league")
    hold_back_match_day(home, folder / "match day")
    built(home)
    games = {}
    for rate in rates:
        metadata, lines = writers.tracab(played_game(minutes, rate)).values()
        games[rate] = metadata, next(lines), bz2.compress("".join(lines).encode())
    (folder / "game.pickle").write_bytes(pickle.dumps(games))


def write_match(folder: Path, number: int, fixture: tuple, game: tuple[str, str, bytes]) -> None:
    (kickoff, *sides), (metadata, first_line, rest) = fixture, game
    root = ElementTree.fromstring(metadata)
    root.find("match").attrib |= {"iId": str(number), "dtDate": str(kickoff)}
    for team, name, team_id, players in zip(root[1:], *sides, strict=True):
        team.find("LongName").text = team.find("ShortName").text = name
        team.find("TeamId").text = team_id.rpartition("-")[2]
        for player, (player_id, whole_name) in zip(team.find("Players"), players, strict=True):
            player.find("PlayerId").text = player_id.rpartition("-")[2]
            player.find("FirstName").text, _, player.find("LastName").text = whole_name.partition(" ")
    folder.mkdir(parents=True, exist_ok=True)
    ElementTree.ElementTree(root).write(folder / f"simulated-{number}_metadata.xml")
    # The same file twice would count once, so each has a speed of its own in its first frame.
    own = bz2.compress(first_line.replace("1.25", f"{number / 1000}", 1).encode())
    (folder / f"simulated-{number}.dat.bz2").write_bytes(own + rest)


def step(home: Home, files: Path, name: str) -> None:
    def made() -> dict[Path, int]:
        return {file: file.stat().st_mtime_ns for file in home.built.glob("stamps/*/*/tracab-*.json")}

    timed(home, "add", files)
    shutil.rmtree(files)
    before, (seconds, used, peak), after = made(), built(home), made()
    redone = len({file.name for file in before if before[file] != after[file]})
    print(f"| {name} | {seconds:.1f} | {used:.1f} | {peak:.2f} | {redone} |", flush=True)


def season(folder: Path, minutes: float, batch_rate: int, steps: int) -> None:
    """Carries on from what `folder` holds."""
    home = Home.at(folder / "home")
    if not (folder / "game.pickle").exists():
        prepare(home, folder, minutes, {RATE, batch_rate})
    games = pickle.loads((folder / "game.pickle").read_bytes())
    print("| Added | Seconds | CPU seconds | Peak GB | Earlier matches redone |\n|---|---|---|---|---|")
    for _ in range(steps):
        done = len(Store(home.tables).parts(tables.TRACKED_MATCHES))
        with connect(home) as connection:
            fixtures = connection.sql(FIXTURES).fetchall()
            measured = """select count(distinct match_id) from player_space join tracked_matches using (match_id)
                where event_match_id is not null"""
            require(connection.sql(measured).fetchall() == [(done,)], "every match must be measured and linked")
        if done == MATCHES:
            files = {file.stat().st_ino: file.stat().st_size for file in home.root.rglob("*") if file.is_file()}
            print(f"\nThe home takes {sum(files.values()) / 1e9:.1f} GB.")
            return
        if done == MATCHES - MATCH_DAY == len(fixtures):
            step(home, folder / "match day", "The last match day's events")
            continue
        alone = min(number for number in TIMED if number > done)
        last = max(done + 1, min(alone - 1, done + BATCH, len(fixtures)))
        files = folder / f"tracking-{last}"
        for number in range(done + 1, last + 1):
            write_match(files, number, fixtures[number - 1], games[RATE if number in TIMED else batch_rate])
        step(home, files, f"Match {last}" if last == done + 1 else f"Matches {done + 1} to {last}")
