"""The times of docs/benchmarks.md: each report from a cold start, beside its libraries' imports alone.

    python benchmarks/reports.py HOME [--runs 3]

HOME is a built home. The subjects are those with most minutes, and the longest tracked match.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from checks import check_warehouse, require

from footy_dagster.storage.home import Home
from footy_dagster.storage.snapshots import connect

BUSIEST = "select {0}_id from {0}_ratings where pressure_band = 'all' order by minutes desc, 1 limit {1}"


def commands(home: Home) -> dict[str, list[str]]:
    with connect(home) as connection:
        players, teams, matches, tracked = (
            [found for (found,) in connection.sql(sql).fetchall()]
            for sql in (
                BUSIEST.format("player", 4),
                BUSIEST.format("team", 1),
                "select match_id from matches where has_events order by home_goals + away_goals desc, 1 limit 1",
                "select match_id from tracked_matches order by frames desc limit 1",
            )
        )
    reports = {
        "player": ["player", players[0]],
        "player, cut by date": ["player", players[0], "--since", "1900-01-01"],
        "team": ["team", *teams],
        "match": ["match", *matches],
        **({"tracked match": ["match", *tracked]} if tracked else {}),
        "replace": ["replace", players[0]],
        "compare": ["compare", *players],
        "talents": ["talents"],
        "fatigue": ["fatigue"],
    }
    footy = {name: ["-m", "footy_dagster", "report", *words] for name, words in reports.items()}
    return {"only the imports": ["-c", "import duckdb, mplsoccer"]} | footy


def measure(arguments: list[str], home: Home) -> tuple[float, float, float]:
    """Seconds, CPU seconds and megabytes."""
    with TemporaryDirectory() as folder:
        start, settings = time.perf_counter(), os.environ | {"FOOTY_HOME": str(home.root)}
        process = subprocess.Popen([sys.executable, *arguments], cwd=folder, env=settings, stdout=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            sys.exit(f"{' '.join(arguments)} failed")
        seconds = time.perf_counter() - start
        if "report" in arguments:
            pages = [page.read_text() for page in Path(folder).rglob("*.html")]
            require(any("<table" in page for page in pages), f"{' '.join(arguments)} must write a page with a table")
        return seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("home", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    home = Home.at(options.home)
    measured = {name: [measure(words, home) for _ in range(options.runs)] for name, words in commands(home).items()}
    check_warehouse(home)  # Afterwards, as a child's peak memory starts from its parent's.
    print(f"{'':22}{'seconds':>9}{'CPU':>7}{'MB':>7}")
    for name, runs in measured.items():
        wall, cpu, memory = map(median, zip(*runs, strict=True))
        print(f"{name:22}{wall:9.1f}{cpu:7.1f}{memory:7.0f}")


if __name__ == "__main__":
    main()
