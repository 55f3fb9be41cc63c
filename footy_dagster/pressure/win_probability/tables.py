"""The stored tables of win probability."""

from footy_dagster.storage.tables import Table, calibration_table, metrics_table

# A row describes the moment at which its time bin (`frame`) starts. The bins of a period tile it exactly, and
# `start_seconds` and `end_seconds` count from the period's start. Rows are stored by match_id and frame.
WIN_PROBABILITY = Table(
    "win_probability",
    "Each result's probability, and both teams' in-game pressure, at the start of each time bin of each match.",
    """match_id varchar, frame integer, period integer, start_seconds double, end_seconds double,
    minute double, home_goals integer, away_goals integer, p_home double, p_draw double, p_away double,
    p_home_sd double, p_draw_sd double, p_away_sd double, home_pressure double, away_pressure double,
    home_defending_pressure double, away_defending_pressure double, first_leg_lead integer""",
)

WIN_PROBABILITY_WEIGHTS = Table(
    "win_probability_weights",
    "The change in the log odds of scoring for one standard deviation of each feature, in each time bin.",
    "feature varchar, frame integer, weight double, weight_sd double",
)

WIN_PROBABILITY_METRICS = metrics_table("win_probability")
WIN_PROBABILITY_CALIBRATION = calibration_table("win_probability")
