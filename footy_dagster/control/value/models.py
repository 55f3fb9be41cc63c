"""Fits the two value surfaces into a model's folder, and loads them from one."""

from collections.abc import Callable, Sequence
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd

from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.control.value.cover import defenders_cover, fit_cover, held_out_errors, scaled_by_goal
from footy_dagster.control.value.threat import expected_threat

# A match counts as training data with this much live play. Broadcast tracking never does, as it hides defenders.
TRAINING_MINUTES = 12
# More matches than this no longer move the surface, and memory must not grow with a season.
MOST_MATCHES = 40
# A surface learned from this many is not learned again for new matches alone.
ENOUGH_MATCHES = 20
FOLDS = 4
FEWEST_THREAT_MATCHES = 200

COVER_FILE, THREAT_FILE, METRICS_FILE = "cover.npy", "threat.npy", "metrics.csv"


def training_matches(tracked: pd.DataFrame) -> list[str]:
    """From the rows of TRACKED_MATCHES."""
    return sorted(
        tracked["match_id"][(tracked["coverage"] == "full") & (tracked["live_seconds"] >= 60 * TRAINING_MINUTES)]
    )


def fit_learned(matches: Sequence[str], tracks_of: Callable[[str], Tracks], folder: Path) -> None:
    """Scored on whole matches that were held out or, with a single match, on its other half."""
    used = matches[:: -(-len(matches) // MOST_MATCHES)]
    samples = [defenders_cover(tracks_of(match_id)) for match_id in used]
    ball, cover = map(np.concatenate, zip(*samples, strict=True))
    np.save(folder / COVER_FILE, fit_cover(ball, cover).astype(np.float16))
    fold = np.repeat(np.arange(len(used)) % FOLDS, [len(sample[0]) for sample in samples])
    if len(used) == 1:
        fold = 2 * np.arange(len(ball)) // len(ball)
    error, baseline = held_out_errors(fold, ball, cover)
    metrics = {
        "model": "pitch_value",
        "metric": "mean squared error of the defenders' cover",
        "value": round(error, 6),
        "baseline": round(baseline, 6),
        "baseline_model": "the mean cover wherever the ball is",
        "better": "lower",
        "tested_rows": len(ball),
    }
    pd.DataFrame([metrics]).to_csv(folder / METRICS_FILE, index=False)


def load_learned(folder: Path) -> tuple[np.ndarray, pd.DataFrame]:
    return scaled_by_goal(np.load(folder / COVER_FILE)), pd.read_csv(folder / METRICS_FILE)


def fit_threat(connection: duckdb.DuckDBPyConnection, folder: Path) -> None:
    """From `actions`."""
    np.save(folder / THREAT_FILE, expected_threat(connection))


def read_threat(folder: Path) -> np.ndarray:
    return np.load(folder / THREAT_FILE)


def load_threat(folder: Path) -> np.ndarray:
    """Scaled so that the best cell is worth 1, as with the learned value, since gains have one threshold."""
    threat = read_threat(folder)
    return (threat / max(threat.max(), 1e-9)).astype(np.float32)[None, None]
