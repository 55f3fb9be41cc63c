"""Footy's figures on your own matplotlib axes. docs/notebook.md shows each call."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.errors import FootyError
from footy_dagster.reports.figures import pitches, surfaces
from footy_dagster.reports.figures.style import MUTED, RED, Look
from footy_dagster.reports.moments import Moment

if TYPE_CHECKING:
    from kloppy.domain import TrackingDataset

__all__ = ["draw", "draw_actions", "draw_control", "draw_frame"]

# These have names above the chart, where a title would go.
FLAGGED = ("match", "season")
# Enough each way for velocities, possession and keepers.
FRAMES_AROUND = 250


def _or_new(ax: Axes | None) -> Axes:
    from matplotlib import pyplot

    return pyplot.subplots(figsize=(9, 6), layout="constrained")[1] if ax is None else ax


def draw_control(
    control: ArrayLike,
    positions: ArrayLike | None = None,
    velocities: ArrayLike | None = None,
    is_home: ArrayLike | None = None,
    ball: ArrayLike | None = None,
    *,
    pitch: tuple[float, float] = STANDARD_PITCH,
    teams: tuple[str, str] = ("Home", "Away"),
    shirts: Sequence[object] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """One frame of `pitch_control`, with that frame's players and ball if they are given."""
    surface = np.asarray(control, float)
    if surface.ndim != 2:
        raise ValueError(f"control must be one frame, such as control[0], and its shape is {surface.shape}")
    if positions is not None and (is_home is None or np.shape(positions) != (np.size(is_home), 2)):
        raise ValueError("positions must be one frame, (players, 2), with an is_home for each player")
    ax = surfaces.control_pitch(_or_new(ax), surface, pitch, teams)[0]
    if positions is not None:
        places = np.asarray(positions, float)
        moves = np.zeros_like(places) if velocities is None else np.asarray(velocities, float)
        players = pd.DataFrame(np.hstack([places, moves]), columns=["x", "y", "vx", "vy"])
        state = pd.Series(np.nan if ball is None else np.asarray(ball, float), ["ball_x", "ball_y"])
        players = players.assign(is_home=np.asarray(is_home, bool), label=pd.Series(shirts, dtype=object)).dropna(
            subset="x"
        )
        surfaces.draw_moment(ax, Moment(state, players, surface, pitch, None))
    return ax


def draw_frame(
    dataset: "TrackingDataset", index: int, control: ArrayLike | None = None, *, ax: Axes | None = None
) -> Axes:
    """The players and ball of `dataset.frames[index]`, over its `control`: by default, Fernández and Bornn's."""
    from footy_dagster.control.motion.tracks import Tracks
    from footy_dagster.sources.tracking.from_kloppy import match_from_kloppy, turned_frames

    index = range(len(dataset))[index]
    first = max(index - FRAMES_AROUND, 0)
    match = match_from_kloppy(dataset, rows=slice(first, index + FRAMES_AROUND))
    frame = Tracks.of(match)[index - first : index - first + 1]
    places, moves, ball = frame.positions[0], frame.velocities[0], frame.ball[0]
    surface = frame.surfaces("fernandez", (105, 68))[0]
    if turned_frames(dataset, slice(index, index + 1))[0]:
        places, moves, ball, surface = frame.pitch - places, -moves, frame.pitch - ball, surface[::-1, ::-1]
    look: Look = {"pitch": frame.pitch, "teams": (match.fixture.home.name, match.fixture.away.name), "ax": ax}
    shirts = [player.shirt for player in match.players]
    return draw_control(
        surface if control is None else control, places, moves, match.is_home, ball, shirts=shirts, **look
    )


def draw_actions(actions: pd.DataFrame, by: str = "contribution", *, ax: Axes | None = None) -> Axes:
    """Rated actions, blue where the column `by` is above zero and orange where it is below."""
    if absent := [name for name in ("start_x", "start_y", by) if name not in actions]:
        raise ValueError(f"actions lack {', '.join(absent)}. Ratings come from actions.join(rate(actions))")
    return pitches.rated_actions(_or_new(ax), actions.dropna(subset=by), by)


def draw(
    figure: str,
    *names: str,
    ax: Axes | Sequence[Axes] | np.ndarray | None = None,
    home: str | Path | None = None,
    **options: Any,
) -> list[Axes]:
    """A figure of `footy plot`, by the same names and options, with a panel on each of the axes.

    With fewer axes than panels, the first panels are drawn. The last has the data's credit.
    """
    from matplotlib import pyplot

    from footy_dagster.reports import catalogue, render, writing
    from footy_dagster.reports.asking import Typed
    from footy_dagster.reports.credit import SIMULATED, credit
    from footy_dagster.storage.home import Home
    from footy_dagster.storage.snapshots import connect

    if figure not in catalogue.PLOTS:
        raise FootyError(f"There is no figure {figure!r}. There are {', '.join(catalogue.PLOTS)}.")
    place = Home.at(Path(home)) if home else Home.at()
    with connect(place) as connection:
        question = writing.plot_question(connection, place, figure, Typed(names, **options))
        panels, source = writing.plot_section(figure, question).panels, credit(question)
    with render.styled():
        if ax is None:
            heights = [panel.height + 0.4 for panel in panels]
            size = (render.WIDE, sum(heights))
            ax = pyplot.subplots(len(panels), figsize=size, height_ratios=heights, layout="constrained")[1]
        drawn = list(np.ravel(np.asarray(ax, object))[: len(panels)])
        for axes, panel in zip(drawn, panels, strict=False):
            panel.draw(axes)
            if figure not in FLAGGED:
                axes.set_title(panel.title, loc="left")
            if source == SIMULATED:
                axes.set_title(render.SIMULATED, loc="right", color=RED, size=9)
        if source != SIMULATED:
            key = drawn[-1].get_legend()
            look: Look = {"ha": "center", "va": "top", "size": 7, "color": MUTED}
            drawn[-1].annotate(source, (0.5, 0), (0, -3 if key else -42), key or drawn[-1], "offset points", **look)
    return drawn
