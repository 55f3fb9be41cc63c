"""The figures of docs/validation.md: how many actions land within two frames of the truth, and how fast.

python benchmarks/synchronisation.py DATA

DATA holds idsse/synchronised and metrica/.
"""

import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from checks import require
from scipy.ndimage import gaussian_filter1d

from footy_dagster import synchronise
from footy_dagster.actions.metrica import to_actions
from footy_dagster.demo.tracking import write_tracked_match
from footy_dagster.sources.tracking.catalogue import find_matches
from footy_dagster.sources.tracking.match import home_attacks_right
from footy_dagster.sources.tracking.readers import read_match

RATE, DRAWS, COPIES = 25, 5, 24
FIGURES = "Within 2 frames", "Receptions", "Within 0.2 s", "Mean confidence", "Not doubtful", "Of those, within 0.2 s"


def annotated(folder):
    actions = pd.read_csv(folder / "actions.csv").merge(pd.read_csv(folder / "true_frames.csv"), how="left")
    return actions, pd.read_parquet(folder / "tracking.parquet")


def numbered(folder):
    """Metrica's files, whose events have frame numbers, as plain tables."""
    match = read_match(find_matches(sorted(folder.iterdir()))[0][0])
    teams = [*np.where(match.is_home, "home", "away"), None]
    points = np.concatenate([match.positions, match.ball[:, None]], axis=1)
    row, track = np.indices(points.shape[:2]).reshape(2, -1)
    tracking = pd.DataFrame(points.reshape(-1, 2), columns=["x", "y"]).assign(
        period=match.period[row],
        frame=match.frame[row],
        seconds=match.seconds[row],
        team_id=np.take(teams, track),
        player_id=np.take([*(player.player_id for player in match.players), "ball"], track),
    )
    events = match.events
    right = (events["is_home"] == home_attacks_right(match)[events["row"]]).to_numpy()[:, None]
    for columns in (["start_x", "start_y"], ["end_x", "end_y"]):
        events[columns] = np.where(right, events[columns], np.array([105, 68]) - events[columns])
    events = events.assign(
        period=match.period[events["row"]],
        seconds=match.seconds[events["row"]],
        team_id=np.where(events["is_home"], "home", "away"),
        frame=events["start_frame"],
        receive_frame=events["end_frame"].where(events["type"] == "PASS"),
        by_keeper=False,
    )
    return to_actions(events).rename(columns={"play_order": "action_id"}), tracking


def disturbed(actions, random):
    """A clock up to 20 s off, which drifts by a second in 60 actions and errs by 1.1 s, and places 3.5 m off."""
    late = random.uniform(-20, 20) + np.arange(len(actions)) / 60 + random.laplace(0, 0.8, len(actions))
    places = (actions[["start_x", "start_y"]] + random.normal(0, 2.5, (len(actions), 2))).clip(0, [105, 68], axis=1)
    return actions.assign(seconds=actions["seconds"] + late, **places)


def like_a_broadcast(tracking, random, metres):
    """Every third frame, with a ball that is so many metres off each way and lost a tenth of the time."""
    tracking = tracking[tracking["frame"] % 3 == random.integers(3)].sort_values("frame")
    ball = tracking["player_id"] == "ball"
    slow = gaussian_filter1d(random.normal(size=(ball.sum(), 3)), 3, axis=0)
    errors = np.where(slow[:, 2:] < np.quantile(slow[:, 2], 0.1), np.nan, metres * slow[:, :2] / slow.std())
    tracking.loc[ball, ["x", "y"]] += errors.astype(np.float32)
    return tracking


def score(name, cases):
    true = pd.concat([actions for actions, _ in cases], ignore_index=True)
    found = pd.concat([synchronise(*case) for case in cases], ignore_index=True)
    off = {
        column: (found[column].astype(float) - true[column]).abs()[true[column].notna()] for column in list(found)[:2]
    }
    confidence, near = found["confidence"][off["frame"].index], off["frame"] <= 0.2 * RATE
    sure = confidence >= 0.5
    shares = off["frame"] <= 2, off["receive_frame"] <= 2, near, confidence, sure, near[sure]
    print(f"| {name} | {len(sure) // len(cases)} |", *(f"{share.mean():.0%} |" for share in shares))


def time_a_whole_match(actions, tracking):
    """The annotated minutes, repeated."""
    frames = tracking["frame"].nunique()

    def repeated(table):
        seconds = table["seconds"] - tracking["seconds"].min()
        return pd.concat(
            table.assign(
                period=1 + 2 * copy // COPIES,
                seconds=seconds + copy % (COPIES // 2) * frames / RATE,
                frame=table["frame"] + copy * frames,
            )
            for copy in range(COPIES)
        )

    actions, tracking = repeated(actions).assign(action_id=lambda rows: np.arange(len(rows))), repeated(tracking)
    off = (synchronise(actions, tracking)["frame"].to_numpy(float) - actions["frame"]).dropna()
    require((off.abs() <= 2).mean() > 0.85, "the actions of a whole match must find their frames")
    began = time.process_time()
    synchronise(actions, tracking)
    print(f"\n{len(actions):,} actions and {len(tracking):,} rows: {time.process_time() - began:.2f} CPU seconds")


def main(data, scratch):
    random, (actions, tracking) = np.random.default_rng(0), annotated(data / "idsse" / "synchronised")
    write_tracked_match(scratch, seed=11, minutes=30, noise_metres=0.05)
    print("| Data | Ball | Actions |", *(f"{name} |" for name in FIGURES), "\n" + "|---" * (3 + len(FIGURES)) + "|")
    sets = {"Bundesliga": (actions, tracking), "Metrica": numbered(data / "metrica"), "Simulated": numbered(scratch)}
    for name, (exact, table) in sets.items():
        logged = [exact if name == "Bundesliga" else disturbed(exact, random) for _ in range(DRAWS)]
        score(f"{name} | clean", [(own, table) for own in logged])
        for metres in (0.6, 1.2):
            score(f"{name} | {metres} m off", [(own, like_a_broadcast(table, random, metres)) for own in logged])
    time_a_whole_match(actions, tracking)


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
