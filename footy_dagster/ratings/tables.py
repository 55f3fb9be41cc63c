"""The stored tables of the action ratings."""

from footy_dagster.storage.tables import Table, calibration_table, metrics_table

# Parts and rows are those of ACTIONS. `usual_*` is the next state that is expected before the action is chosen.
# `location_*` and `base_success` are the baselines, and `scores` and `concedes` are what happened. The last five
# are predictions as they were before the season's correction, which is all that a new match makes anew for the others.
ACTION_VALUES = Table(
    "action_values",
    "Contribution, decision and execution of every action, from models that did not train on its match.",
    """match_id varchar, action_id integer, p_scores float, p_concedes float, p_success float,
    contribution float, decision float, execution float, xg float, psxg float, xt float,
    threat_stopped float, open_play boolean, usual_scores float, usual_concedes float,
    location_scores float, location_concedes float, base_success float, scores boolean, concedes boolean,
    raw_p_success float, raw_psxg float, if_success float, if_failure float, restart_value float""",
)

# Parts are those of ACTIONS. The team and the player are those in goal; without line-ups the player is null.
SHOTS_FACED = Table(
    "shots_faced",
    "Each shot on target, with its post-shot xG and the keeper who faced it.",
    """match_id varchar, action_id integer, team_id varchar, player_id varchar, open_play boolean, psxg float,
    conceded boolean, goals_prevented float""",
)

RATING_METRICS = metrics_table("rating")
RATING_CALIBRATION = calibration_table("rating")
