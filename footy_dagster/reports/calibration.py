"""Calibration plots."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure


def calibration_figure(bins: pd.DataFrame) -> Figure:
    """One panel for each model of a calibration table."""
    models = list(bins["model"].unique())
    panels = max(len(models), 1)
    figure = Figure(figsize=(3.6 * panels, 3.6))
    figure.subplots_adjust(left=0.2 / panels, right=0.98, bottom=0.15, top=0.9, wspace=0.3)
    for axes, model in zip(figure.subplots(1, panels, squeeze=False)[0], models, strict=False):
        rows = bins[bins["model"] == model]
        top = rows[["predicted", "observed"]].max(axis=None)
        margin = 1.96 * np.sqrt(rows["predicted"] * (1 - rows["predicted"]) / rows["cases"])
        axes.plot([0, top], [0, top], color="0.7", linewidth=1)
        axes.errorbar(rows["predicted"], rows["observed"], margin, fmt="o-", color="#0072B2", markersize=4)
        axes.set(title=model, xlabel="Predicted", ylabel="Observed, held out")
        axes.spines[["top", "right"]].set_visible(False)
    return figure
