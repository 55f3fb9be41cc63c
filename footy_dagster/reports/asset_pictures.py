"""Quick pictures for assets in the Dagster UI. Every build draws them, so they go without pitch markings."""

import duckdb
import pandas as pd
from matplotlib.figure import Figure

from footy_dagster.reports.figures.style import BLUE, FAINT, INK, RED, VALUE

SCORES = {-1: ("A goal behind", RED, "-"), 0: ("Level", INK, "--"), 1: ("A goal ahead", BLUE, ":")}


def pressure_figure(frames: duckdb.DuckDBPyRelation, limits: pd.DataFrame) -> Figure:
    """Mean pressure through the match for each score, over the normal band."""
    means = (
        frames.filter("frame < 100").aggregate("goal_difference, frame, avg(pressure) as pressure").order("frame").df()
    )
    figure = Figure(figsize=(7, 3.4))
    figure.subplots_adjust(left=0.1, right=0.98, bottom=0.15, top=0.96)
    axes = figure.subplots()
    axes.axhspan(*limits.loc[0, ["low_limit", "high_limit"]], color=FAINT, label="The normal band")
    for difference, (label, colour, dashes) in SCORES.items():
        path = means[means["goal_difference"] == difference]
        axes.plot(path["frame"], path["pressure"], dashes, color=colour, label=label)
    axes.set(xlabel="Frame (half-time is 50)", ylabel="Mean pressure")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False, loc="upper left")
    return figure


def value_figure(cells: pd.DataFrame) -> Figure:
    """The value of each cell with the ball central, and two thirds of the way to goal."""
    row, column = cells["ball_row"].max() // 2, 2 * cells["ball_column"].max() // 3
    shown = cells[(cells["ball_row"] == row) & (cells["ball_column"] == column)]
    figure = Figure(figsize=(6, 3.6))
    axes = figure.subplots()
    surface = shown.pivot(index="cell_row", columns="cell_column", values="value")
    figure.colorbar(axes.imshow(surface, VALUE, origin="lower", extent=(0, 105, 0, 68)), label="Value")
    axes.set_title("Attacking to the right, with the ball about 35 m from goal", fontsize=10)
    return figure
