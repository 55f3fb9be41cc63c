"""A whole build through the command line: time and peak memory by stage, then the builds that follow it.

    python benchmarks/build.py DATA [--no-peer]     the open data, beside silly-kicks
    python benchmarks/build.py --simulate 6858      as many simulated matches

The last match day of the first competition is then built again as if it had just arrived.
"""

import argparse
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from checks import check_warehouse, require

from footy_dagster.storage.home import Home

STAGE = re.compile(r"  (\S.*?) +([\d.]+) s")
MATCH_DAY = 10


def start(home: Home, *arguments) -> subprocess.Popen:
    command = [sys.executable, "-m", "footy_dagster", *map(str, arguments)]
    return subprocess.Popen(command, env=os.environ | {"FOOTY_HOME": str(home.root)}, stdout=subprocess.PIPE, text=True)


def timed(home: Home, *arguments, stages: bool = False) -> float:
    """Memory is that of the command and its children together, read twenty times a second."""
    began, process, readings = time.perf_counter(), start(home, *arguments), [0]

    def watch() -> None:
        while process.poll() is None:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                readings.append(sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]))
            time.sleep(0.05)

    if stages:
        threading.Thread(target=watch, daemon=True).start()
    for line in process.stdout:
        if stages and (stage := STAGE.fullmatch(line.rstrip())):
            print(f"  {stage[1]:<22}{stage[2]:>7} s{max(readings) / 2**30:>7.2f} GB", flush=True)
            del readings[:-1]
    if process.wait():
        raise SystemExit(f"footy {arguments[0]} failed")
    return time.perf_counter() - began


def hold_back_match_day(home: Home, folder: Path) -> None:
    """Move one competition's last matches out of the home's copies, into files of their own."""
    matches_file = min(home.raw.glob("*/matches_*.json"))
    matches = sorted(json.loads(matches_file.read_text()), key=lambda match: match["dateutc"])
    last = {match["wyId"] for match in matches[-MATCH_DAY:]}
    folder.mkdir()
    for file, key in (
        (matches_file, "wyId"),
        (matches_file.with_name(matches_file.name.replace("matches", "events")), "matchId"),
    ):
        records = json.loads(file.read_text())
        (folder / file.name).write_text(json.dumps([record for record in records if record[key] in last]))
        file.write_text(json.dumps([record for record in records if record[key] not in last]))


def prepare_events(home: Home) -> float:
    """Raw files to actions, features and labels: the work that the peer is timed on."""
    from concurrent.futures import ThreadPoolExecutor

    import numpy as np
    from assets import materialise

    from footy_dagster.actions.tables import ACTIONS
    from footy_dagster.defs.events import events
    from footy_dagster.ratings.arrays import ActionArrays
    from footy_dagster.ratings.features import GameStates, as_matrix
    from footy_dagster.ratings.labels import goals_ahead
    from footy_dagster.storage.store import Store

    def featurise(part: str) -> None:
        with Store(home.tables).connect(ACTIONS, parts=[part]) as connection:
            play = ActionArrays.of(connection.table("actions"))
        goals_ahead(play)
        for rows in np.array_split(np.arange(len(play)), len(play) // 16_000 + 1):
            ends = (end[rows] for end in play.stop)
            as_matrix(GameStates.at(play, rows).with_outcome(*ends, play.result[rows], rows < 0))

    began = time.perf_counter()
    materialise(home, [events])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(featurise, Store(home.tables).parts(ACTIONS)))
    return time.perf_counter() - began


def beside_peer(data: Path, home: Home, whole_build: float) -> None:
    from peer import prepared

    ours = timed(home, "add", data / "wyscout") + prepare_events(home)
    began = time.perf_counter()
    matches = sum(1 for _ in prepared(data / "wyscout"))
    theirs = time.perf_counter() - began
    print(f"Zipped files to actions, features and labels: {ours:.1f} s")
    print(f"The same in silly-kicks: {theirs:.0f} s for {matches:,} matches, {theirs / ours:.1f} times as long")
    print(f"That is {theirs / whole_build:.1f} times as long as our whole build")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, nargs="?")
    parser.add_argument("--simulate", type=int)
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        home, simulated = Home.at(Path(scratch, "home")), Path(scratch, "simulated")
        if arguments.simulate:
            from footy_dagster.demo.league import write_league

            write_league(simulated, teams=20, seasons=3, matches=arguments.simulate)
            sources = [simulated]
        else:
            sources = [arguments.data / name for name in ("wyscout", "results", "skillcorner", "metrica")]
        print(f"footy add: {timed(home, 'add', *sources):.1f} s")
        shutil.rmtree(simulated, ignore_errors=True)
        whole = timed(home, "build", stages=True)
        counts = check_warehouse(home)
        print(f"First build: {whole:.1f} s, and a warehouse of {home.warehouse.stat().st_size / 2**20:,.0f} MB")
        print(f"With nothing new: {timed(home, 'build'):.1f} s")
        for command in (["--help"], ["sql", "from player_under_pressure order by effect limit 20"], ["status"]):
            print(f"footy {command[0]}: {min(timed(home, *command) for _ in range(3)):.2f} s")
        hold_back_match_day(home, Path(scratch, "match day"))
        timed(home, "build")
        timed(home, "add", Path(scratch, "match day"))
        day = timed(home, "build", stages=True)
        require(check_warehouse(home) == counts, "a match day added later must give the first build's ratings")
        print(f"One new match day: {day:.1f} s, {day / whole:.2f} of the first build", flush=True)
        if arguments.data:
            print(f"footy demo: {timed(Home.at(Path(scratch, 'demo')), 'demo'):.1f} s", flush=True)
            if not arguments.no_peer:
                beside_peer(arguments.data, Home.at(Path(scratch, "events")), whole)


if __name__ == "__main__":
    main()
