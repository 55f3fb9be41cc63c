"""Cuts a match's periods into frames."""

import numpy as np
import pandas as pd

from footy_dagster.actions.clock import FIRST_MINUTES

HALF_FRAMES, EXTRA_HALF_FRAMES = 50, 17
REGULATION_FRAMES = 2 * HALF_FRAMES
ALL_FRAMES = REGULATION_FRAMES + 2 * EXTRA_HALF_FRAMES
# A period's length is known from its last event, which can come a little before the whistle.
COMPLETE_SHARE = 0.9

PERIOD_SHAPES = pd.DataFrame(
    {
        "period": [1, 2, 3, 4],
        "first_frame": [0, HALF_FRAMES, REGULATION_FRAMES, REGULATION_FRAMES + EXTRA_HALF_FRAMES],
        "full_frames": [HALF_FRAMES, HALF_FRAMES, EXTRA_HALF_FRAMES, EXTRA_HALF_FRAMES],
        "nominal_seconds": [2700, 2700, 900, 900],
    }
)


def cut_periods(periods: pd.DataFrame) -> pd.DataFrame:
    """Add each period's `first_frame`, its number of `frames` and their `width` in seconds.

    A period that stops early has fewer frames, not shorter ones: ten minutes of a fragment are not a half.
    """
    cut = periods.merge(PERIOD_SHAPES, on="period")
    complete = cut.length >= COMPLETE_SHARE * cut.nominal_seconds
    cut["width"] = cut.length.where(complete, cut.nominal_seconds) / cut.full_frames
    cut["frames"] = np.ceil(cut.length / cut.width).clip(1, cut.full_frames).astype(int)
    return cut.sort_values(["match_id", "period"], ignore_index=True)


def list_frames(cut: pd.DataFrame) -> pd.DataFrame:
    """One row for each frame of the periods that `cut_periods` returned."""
    rows = cut.loc[cut.index.repeat(cut.frames)]
    index = rows.groupby(level=0).cumcount()
    start = index * rows.width
    return pd.DataFrame(
        {
            "match_id": rows.match_id,
            "frame": rows.first_frame + index,
            "period": rows.period,
            "start_seconds": start,
            "end_seconds": rows.length.where(index == rows.frames - 1, (index + 1) * rows.width),
            "minute": rows.period.map(FIRST_MINUTES) + start / 60,
        }
    ).reset_index(drop=True)


def frames_left(frame: np.ndarray) -> np.ndarray:
    """Until the end of regulation time or, once it has begun, of extra time."""
    return np.where(frame < REGULATION_FRAMES, REGULATION_FRAMES, ALL_FRAMES) - frame
