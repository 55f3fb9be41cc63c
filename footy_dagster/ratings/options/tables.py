"""The stored tables of the options. Their parts are those of PLACES."""

from footy_dagster.storage.tables import Table, calibration_table, metrics_table

# `kind` is pass, shot or keep. A pass's place is the teammate's, and `room` his metres from the nearest opponent seen.
ACTION_OPTIONS = Table(
    "action_options",
    "What the player on the ball could do: each option's chances of success and of being chosen, and its value.",
    """match_id varchar, action_id integer, option integer, kind varchar, x float, y float, chosen boolean,
    p_success float, p_chosen float, value float, tracked_player_id varchar, room float""",
)

# `on_offer` is the mean of the options' values, weighted by their chances of being chosen. It is null, like
# `decision`, `regret` and `execution`, for an action without options.
PLACED_VALUES = Table(
    "placed_values",
    "The ratings that need the players' places, from models that did not train on the action's match.",
    """match_id varchar, action_id integer, source varchar, physical_pressure float, xg float, on_offer float,
    decision float, regret float, execution float""",
)

OPTION_METRICS = metrics_table("option")
OPTION_CALIBRATION = calibration_table("option")
