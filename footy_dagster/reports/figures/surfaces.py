"""Surfaces on a pitch: control, value, and where a player wins space."""

from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import Colormap, LinearSegmentedColormap
from matplotlib.image import AxesImage
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from footy_dagster.actions.spadl import PITCH_LENGTH, PITCH_WIDTH, STANDARD_PITCH
from footy_dagster.reports.figures.pitches import pitch
from footy_dagster.reports.figures.style import (
    BLUE,
    INK,
    MUTED,
    RED,
    VALUE,
    Canvas,
    Look,
    axes_on,
    fitted,
    inches,
    legend,
)
from footy_dagster.reports.moments import Moment

UNSEEN: Look = {"facecolor": "#eceef1", "edgecolor": "#cfd4db", "hatch": "////", "linewidth": 0}
CONTROL = LinearSegmentedColormap.from_list("control", ["#e07b30", "#f3c39c", "#fafaf7", "#9cc7e3", "#2c88bd"])
SMOOTHING_METRES = 5
WINDOW = np.array([42, 48])
Size = tuple[float, float]


def _surface(axes: Axes, values: np.ndarray, size: Size, colours: Colormap, top: float) -> AxesImage:
    limits, extent = axes.axis(), (0, size[0], 0, size[1])
    image = axes.imshow(values, colours, vmin=0, vmax=top, origin="lower", extent=extent, interpolation="bilinear")
    axes.axis(limits)
    return image


def _key(axes: Axes, image: AxesImage, ticks: dict[float, str] | None = None, label: str = "") -> None:
    bar = axes.figure.colorbar(
        image, axes.inset_axes((0.27, -0.03, 0.46, 0.025)), orientation="horizontal", label=label
    )
    bar.ax.spines[:].set_visible(False)
    if ticks:
        bar.set_ticks(list(ticks), labels=list(ticks.values()))
    else:
        bar.set_ticks(MaxNLocator(3))


def _cover_unseen(axes: Axes, moment: Moment) -> list[Artist]:
    if moment.view is None:
        return []
    corners = np.array([(0, 0), (0, 1), (1, 1), (1, 0), (0, 0)]) * moment.size
    around = (corners - np.divide(moment.size, 2)) * 5
    # The two outlines run opposite ways, so the picture is a hole.
    outlines = Path(around, closed=True), Path(np.vstack([moment.view, moment.view[:1]]), closed=True)
    cover = axes.add_artist(PathPatch(Path.make_compound_path(*outlines), zorder=1.2, **UNSEEN))
    cover.set_clip_path(Path(corners.clip(*axes.viewLim.get_points())), axes.transData)
    return [cover]


def draw_moment(axes: Axes, moment: Moment, *, numbered: bool = False) -> list[Artist]:
    """Home as circles and away as squares, each with an arrow as long as a second's run, and the ball.

    What the camera missed is hatched. Shirts are shown on a large pitch, or if `numbered`.
    """
    state, players, large = moment.state, moment.players, numbered or inches(axes) > 6
    moving = players[np.hypot(players["vx"], players["vy"]) > 1]
    arrows: Look = {
        "angles": "xy",
        "scale_units": "xy",
        "scale": 1,
        "width": 0.005 if numbered else 0.0028,
        "color": INK,
        "zorder": 3,
    }
    drawn: list[Artist] = [axes.quiver(moving["x"], moving["y"], moving["vx"], moving["vy"], **arrows)]
    drawn += _cover_unseen(axes, moment)
    for is_home, colour, marker, area in (
        (True, BLUE, "o", 150 if numbered else 190),
        (False, RED, "s", 125 if numbered else 160),
    ):
        team = players[players["is_home"] == is_home]
        look: Look = {"marker": marker, "edgecolors": "white", "linewidths": 0.9, "zorder": 5 - is_home}
        drawn.append(axes.scatter(team["x"], team["y"], area if large else area / 4, colour, **look))
        for x, y, shirt in team[["x", "y", "label"]].dropna().to_numpy() if large else ():
            number: Look = {
                "color": "white",
                "size": 7.5 if numbered else 8,
                "clip_on": True,
                "weight": "bold",
                "ha": "center",
                "va": "center_baseline",
            }
            drawn.append(axes.text(x, y, shirt, zorder=5.5 - is_home, **number))
    x, y = state[["ball_x", "ball_y"]].to_numpy(float, na_value=np.nan)
    return [
        *drawn,
        axes.scatter(x, y, 55 if large and not numbered else 22, "white", edgecolors="black", linewidths=1.5, zorder=6),
    ]


def control_pitch(canvas: Canvas, control: np.ndarray, size: Size, teams: tuple[str, str]) -> tuple[Axes, AxesImage]:
    axes = pitch(canvas, size, MUTED)
    image = _surface(axes, control, size, CONTROL, 1)
    home, away = (fitted(team, 26 if inches(canvas) > 6 else 18) for team in teams)
    _key(axes, image, {0: f"\N{BLACK SQUARE} {away}", 1: f"\N{BLACK CIRCLE} {home}"})
    return axes, image


def _name_shirts(axes: Axes, players: pd.DataFrame, left: float, step: float) -> None:
    """Each team's shirts and names, in a column to the right of the pitch."""
    named = players.dropna(subset=["label", "player"]).sort_values(
        ["is_home", "shirt", "label"], ascending=[False, True, True]
    )
    rows = np.arange(len(named)) + 0.6 * ~named["is_home"].to_numpy(bool)
    for row, player in zip(rows, named.itertuples(), strict=True):
        look: Look = {"va": "top", "size": 8.5}
        y, colour = 0.98 - row * min(step, 0.95 / len(named)), BLUE if player.is_home else RED
        axes.annotate(
            player.label,
            (left, y),
            (12, 0),
            "axes fraction",
            "offset points",
            color=colour,
            weight="bold",
            ha="right",
            **look,
        )
        axes.annotate(_short(player.player), (left, y), (16, 0), "axes fraction", "offset points", **look)


def control(canvas: Canvas, moment: Moment, teams: tuple[str, str]) -> None:
    axes = control_pitch(canvas, moment.control, moment.size, teams)[0]
    draw_moment(axes, moment)
    if inches(canvas) > 6:
        _name_shirts(axes, moment.players, 1, 0.04)


def value(canvas: Canvas, surface: np.ndarray, moment: Moment, top: float) -> None:
    axes = pitch(canvas, moment.size, MUTED)
    _key(axes, _surface(axes, surface, moment.size, VALUE, top))
    draw_moment(axes, moment)


def attack(canvas: Canvas, surface: np.ndarray, moment: Moment, ringed: str | None) -> None:
    """The play around the ball, with a ring around one player."""
    axes, players = pitch(canvas, moment.size, MUTED), moment.players
    ball = moment.state[["ball_x", "ball_y"]].to_numpy(float)
    middle = ball[0] + (8 if moment.attacks_right else -8), (ball[1] + moment.size[1] / 2) / 2
    low = (middle - WINDOW / 2).clip(-3, np.add(moment.size, 3) - WINDOW)
    axes.set(xlim=(low[0], low[0] + WINDOW[0]), ylim=(low[1], low[1] + WINDOW[1]))
    _surface(axes, surface, moment.size, VALUE, max(1.2 * surface.max(), 1e-9))
    shown = players[players["x"].between(*axes.get_xlim()) & players["y"].between(*axes.get_ylim())]
    draw_moment(axes, replace(moment, players=shown), numbered=True)
    ring = shown[shown["player_id"] == ringed]
    axes.scatter(ring["x"], ring["y"], 420, "none", edgecolors=INK, linewidths=1.4, zorder=3.5)
    axes.set_anchor("W")
    _name_shirts(axes, shown, 1.01, 0.055)


def space_won(canvas: Canvas, rises: pd.DataFrame) -> None:
    """Every rise in a player's owned space, smoothed, with those large enough to be gains marked."""
    from scipy.ndimage import gaussian_filter

    axes, edges = (
        pitch(canvas, line_colour=MUTED, attacking=True),
        [np.arange(PITCH_WIDTH + 1), np.arange(PITCH_LENGTH + 1)],
    )
    total = np.histogram2d(
        rises["y"].clip(0, PITCH_WIDTH), rises["x"].clip(0, PITCH_LENGTH), edges, weights=rises["gain"]
    )[0]
    density = gaussian_filter(total, SMOOTHING_METRES)
    # Headroom keeps the darkest shade light enough for the marks on it.
    _surface(axes, density, STANDARD_PITCH, VALUE, max(1.25 * density.max(), 1e-9))
    gains, keys = rises[rises["outcome"] == "gain"], dict[str, Artist]()
    for active, colour, marker, label in ((True, INK, "^", "running"), (False, "white", "o", "walking")):
        some = gains[gains["is_active"] == active]
        look: Look = {"marker": marker, "edgecolors": INK, "linewidths": 0.7, "zorder": 3}
        keys[f"Gain while {label} ({len(some)})"] = axes.scatter(some["x"], some["y"], 26, colour, **look)
    legend(canvas, keys)


def _short(name: str) -> str:
    first, _, rest = name.partition(" ")
    return fitted(f"{first[:1]}. {rest}" if len(name) > 15 and rest else name, 17)


def pairs(canvas: Canvas, counts: pd.DataFrame, made: pd.Series) -> None:
    """`made` has each row's total, with the teammates who are not shown."""
    axes, most = axes_on(canvas), counts.max(axis=None)
    edges = [np.arange(side + 1) - 0.5 for side in counts.shape[::-1]]
    axes.pcolormesh(*edges, counts, cmap=VALUE, vmin=0, vmax=most, edgecolor="#eef0f3", linewidth=0.5)
    for (row, column), times in np.ndenumerate(counts):
        if times:
            ink = "white" if times > 0.7 * most else INK
            axes.text(column, row, str(times), color=ink, size=9.5, ha="center", va="center_baseline")
    freed, makers = list(map(_short, counts.columns)), [f"{_short(name)} ({made[name]})" for name in counts.index]
    axes.set_xticks(range(len(freed)), freed, rotation=45, ha="right", rotation_mode="anchor")
    axes.set_yticks(range(len(makers)), makers)
    axes.set(xlabel="Who was freed", ylabel="Who made the space", ylim=(len(makers) - 0.5, -0.5))
    axes.tick_params(labelsize=9.5, labelcolor=INK, length=0)
    axes.spines[:].set_visible(False)
