"""Time, memory and disk for whole matches, from their files to control and the space tables.

    python benchmarks/tracked_match.py SKILLCORNER_FOLDER
    python benchmarks/tracked_match.py --season EMPTY_FOLDER [--minutes 95] [--batch-rate 25] [--steps N]

The first leaves out start-up and compiling. Each row runs in a fresh process, so that its peak memory is its own.

The second times whole builds as a simulated season of 380 matches is added. It needs about 25 GB, which it leaves in
the folder, and it can stop after some steps and carry on. The timed matches have 25 frames a second. A lower
--batch-rate for the others saves time and disk, and leaves all but the per-frame tables as large.
"""

import argparse
import multiprocessing
import resource
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
from checks import FRAMES_CHECKED, check_surfaces
from tracked_season import season

from footy_dagster.control import read_control, tables
from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.value import models as value_models
from footy_dagster.control.value.lookup import surface_rows
from footy_dagster.defs import tracking_jobs as jobs
from footy_dagster.demo.tracking import write_tracked_match
from footy_dagster.sources.tracking.catalogue import find_matches
from footy_dagster.sources.tracking.readers import read_match
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import REFERENCE
from footy_dagster.storage.settings import Control
from footy_dagster.storage.store import Store

WHOLE_MATCH_MINUTES = 145_000 / 25 / 60


def build(folder, home):
    store, matches = Store(home.tables), find_matches(sorted(folder.iterdir()))[0]
    for match in matches:
        jobs.read(store, {match.match_id: match}, match.match_id)
        jobs.control(store, Control(), match.match_id)
    model = REFERENCE / "pitch_value"
    if training := value_models.training_matches(store.read(tables.TRACKED_MATCHES)):
        value_models.fit_learned(training, partial(jobs.load_tracks, store), model := home.built)
    store.write(tables.PITCH_VALUE, surface_rows(value_models.load_learned(model)[0]))
    for match in matches:
        jobs.measure_space(store, Control(), value_models.read_threat(REFERENCE / "expected_threat"), match.match_id)
    return matches[0].match_id


def timed(work, *arguments):
    wall, cpu = time.perf_counter(), time.process_time()
    result = work(*arguments)
    return result, time.perf_counter() - wall, time.process_time() - cpu


def megabytes(folder):
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def peak_gigabytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9


def check(folder, home):
    files = find_matches(sorted(folder.iterdir()))[0][0]
    tracks = Tracks.of(read_match(files))
    tracks = tracks[np.linspace(0, len(tracks) - 1, FRAMES_CHECKED, dtype=int)]
    control = np.concatenate([read_control(files.match_id, frame, home=home).control for frame in tracks.frame])
    check_surfaces("fernandez", control, tracks)


def ours(folder, warm_up):
    with tempfile.TemporaryDirectory() as root:
        build(warm_up, Home.at(f"{root}/warm"))
        home = Home.at(f"{root}/home")
        match_id, wall, cpu = timed(build, folder, home)
        peak = peak_gigabytes()
        check(folder, home)
        frames = Store(home.tables).read(tables.FRAME_CONTROL, ["frame"], [match_id])["frame"]
        reads = [timed(lambda f: read_control(match_id, f, home=home), frame)[1] for frame in frames[::997]]
        return f"{wall:.1f} | {cpu:.1f} | {peak:.2f} | {megabytes(home.tables):.0f} | {1000 * np.median(reads):.1f}"


def kloppy_loading(folder):
    from kloppy import skillcorner

    _, wall, cpu = timed(skillcorner.load, *find_matches(sorted(folder.iterdir()))[0][0].files)
    return f"{wall:.1f} | {cpu:.1f} | {peak_gigabytes():.2f} | |"


def simulate(folder, matches=1, minutes=WHOLE_MATCH_MINUTES, noise=0.0):
    for seed in range(matches):
        write_tracked_match(folder, seed=seed, minutes=minutes, noise_metres=noise)
    return folder


def apart(work, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(work, *arguments).result()


def main(skillcorner, scratch):
    short = simulate(scratch / "short", minutes=1)
    apart(ours, short, short)
    print("| Work | Seconds | CPU seconds | Peak GB | Tables, MB | One frame, ms |")
    print("|---" * 6 + "|")
    print(f"| SkillCorner: kloppy only loading it | {apart(kloppy_loading, skillcorner)} |")
    print(f"| SkillCorner | {apart(ours, skillcorner, short)} |")
    for matches, noise in ((1, 0), (1, 0.05), (1, 0.1), (4, 0)):
        folder = apart(simulate, scratch / f"{matches}-{noise}", matches, WHOLE_MATCH_MINUTES, noise)
        print(
            f"| {matches} x 145,000 simulated frames, {100 * noise:.0f} cm of noise |",
            apart(ours, folder, short),
            "|",
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--season", action="store_true")
    parser.add_argument("--minutes", type=float, default=95)
    parser.add_argument("--batch-rate", type=int, default=25)
    parser.add_argument("--steps", type=int, default=sys.maxsize)
    given = parser.parse_args()
    if given.season:
        season(given.folder.resolve(), given.minutes, given.batch_rate, given.steps)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            main(given.folder, Path(scratch))
