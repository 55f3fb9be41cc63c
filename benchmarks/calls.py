"""The Python calls for pitch control, and every query in the manual.

    python benchmarks/calls.py HOME

HOME is built from the open data, SkillCorner's match included.
"""

import re
import sys
import timeit
from functools import partial
from pathlib import Path

import numpy as np
from checks import check_control, check_warehouse, require

from footy_dagster.control import pitch_control, read_control
from footy_dagster.storage.home import Home
from footy_dagster.storage.snapshots import connect
from tests.tracking.plain_models import fernandez

DOCS = Path(__file__).parents[1] / "docs"


def best(call, runs: int = 3) -> float:
    return min(timeit.repeat(call, number=1, repeat=runs))


def time_pitch_control(frames: int) -> None:
    random, is_home = np.random.default_rng(0), np.arange(22) < 11
    positions, ball = random.uniform(0, (105, 68), (frames, 22, 2)), random.uniform(0, (105, 68), (frames, 2))
    velocities = random.normal(0, 2, positions.shape)
    call = partial(pitch_control, positions, velocities, is_home, ball)
    check_control(
        "fernandez",
        call(),
        lambda row, at: fernandez(at, positions[row], velocities[row], is_home, ball[row]),
        (105, 68),
    )
    print(f"pitch_control, {frames:,} frames: {1000 * best(call):,.2f} ms")


def main(home: Home) -> None:
    for frames in (1, 1_000, 145_000):
        time_pitch_control(frames)
    check_warehouse(home)
    with connect(home) as connection:
        longest = "select match_id, min(frame), max(frame), count(*) from team_control group by 1 order by 4 desc"
        match_id, first, last, frames = connection.sql(longest).fetchall()[0]
        shares = connection.execute("select home_share from team_control where match_id = ? order by frame", [match_id])
        means = read_control(match_id, first, last, home=home).control.mean(axis=(1, 2))
        require(np.allclose(means, shares.df()["home_share"], atol=1e-5), "the surfaces must give team_control")
        for count, until in ((1, first), (frames, last)):
            seconds = best(partial(read_control, match_id, first, until, home=home))
            print(f"read_control, {count:,} frames: {1000 * seconds:,.1f} ms")
        pages = (page.read_text() for page in sorted(DOCS.glob("*.md")))
        queries = [query for page in pages for query in re.findall(r"```sql\n(.*?)```", page, re.DOTALL)]
        times = [best(lambda query=query: connection.execute(query).fetchall()) for query in queries]
    print(f"{len(times)} documented queries: median {np.median(times):.3f} s, slowest {max(times):.3f} s")


if __name__ == "__main__":
    main(Home.at(sys.argv[1]))
