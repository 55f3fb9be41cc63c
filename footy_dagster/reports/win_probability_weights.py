"""The win probability model's weights over the match."""

import pandas as pd
from matplotlib.figure import Figure

COLUMNS = 4
BLUE = "#0072B2"


def weights_figure(weights: pd.DataFrame) -> Figure:
    """One panel for each feature but the constant, with a 90% interval."""
    features = weights[weights["feature"] != "constant"].groupby("feature", sort=False)
    rows = -(-len(features) // COLUMNS)
    figure = Figure(figsize=(10, 1.8 * rows))
    figure.subplots_adjust(left=0.09, right=0.98, bottom=0.09, top=0.95, hspace=0.5, wspace=0.1)
    first = None
    for panel, (feature, path) in enumerate(features):
        axes = figure.add_subplot(rows, COLUMNS, panel + 1, sharey=first)
        first = first or axes
        margin = 1.645 * path["weight_sd"]
        axes.axhline(0, color="0.7", linewidth=1)
        axes.fill_between(path["frame"], path["weight"] - margin, path["weight"] + margin, color=BLUE, alpha=0.2)
        axes.plot(path["frame"], path["weight"], color=BLUE)
        axes.set_title(str(feature).replace("_", " ").capitalize(), fontsize=10, y=1)
        axes.set_xticks([0, 50, 100])
        axes.tick_params(labelleft=panel % COLUMNS == 0)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Frame (half-time is 50)", fontsize=10)
    figure.supylabel(
        "Change in the log odds of scoring, for one standard deviation or for playing at home", fontsize=10
    )
    return figure
