"""Simulated play, with its runs, passes and stoppages, for the tests' writers to put in each provider's layout."""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path

import numpy as np

sys.path.append(str(Path(__file__).parents[1]))
from tests.tracking import writers

NOISE_METRES = 0.01


def played_game(minutes: float, rate: int = writers.RATE, seed: int = 0) -> writers.Game:
    # Not at the top, where a timed process would get them before its clock starts.
    import pandas as pd
    from scipy.interpolate import CubicSpline

    from footy_dagster.control.motion.possession import infer_in_play, infer_possession
    from footy_dagster.demo.tracking.play import CENTRE, PITCH, SIDE, STEP_SECONDS, play_half

    random, frames = np.random.default_rng(seed), round(minutes * 30 * rate)
    step, period, halves = np.tile(np.arange(1, frames + 1), 2), np.repeat([1, 2], frames), []
    for side in (0, 1):
        half, clock = play_half(random, minutes * 30, side), np.arange(frames) / rate
        steps, ball = np.arange(len(half.ball)) * STEP_SECONDS, pd.DataFrame(half.ball).ffill().bfill().to_numpy()
        ball = np.column_stack([np.interp(clock, steps, axis) for axis in ball.T])
        halves.append(np.concatenate([CubicSpline(steps, half.players)(clock), ball[:, None]], axis=1))
    points = np.concatenate(halves)
    points += random.normal(0, NOISE_METRES, points.shape)
    home_ball = infer_possession(points[:, :-1], SIDE == 0, points[:, -1], period, step / rate) >= 0
    alive = infer_in_play(points[:, -1], step / rate, period, tuple(PITCH))
    points = ((points - CENTRE) * np.where(period == 1, 1, -1)[:, None, None]).round(2)
    return writers.Game(period, step, points[:, :-1], points[:, -1], home_ball, alive, rate=rate)


def built(home) -> np.ndarray:
    """Seconds, processor seconds, and the peak GB of `footy build` and its children together."""
    import psutil
    from build import start

    began, used, process, peak = time.perf_counter(), sum(os.times()[2:4]), start(home, "build"), 0
    with ThreadPoolExecutor(1) as pool:
        ended = pool.submit(lambda: (process.communicate(), time.perf_counter()))
        while not wait([ended], timeout=0.1).done:
            with suppress(psutil.Error):
                parent = psutil.Process(process.pid)
                peak = max(peak, sum(each.memory_info().rss for each in [parent, *parent.children(recursive=True)]))
    if process.returncode:
        raise SystemExit("footy build failed")
    return np.array([ended.result()[1] - began, sum(os.times()[2:4]) - used, peak / 2**30])
