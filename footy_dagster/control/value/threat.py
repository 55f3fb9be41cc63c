"""Expected threat (Singh, 2018): the chance that a possession in a cell ends in a goal.

    xT = P(shoot) P(goal) + P(move) sum over cells of T xT

T divides completed moves by all attempted ones, so a lost ball is worth nothing.
"""

import duckdb
import numpy as np

from footy_dagster.actions.spadl import PITCH_LENGTH, PITCH_WIDTH

COLUMNS, ROWS = 16, 12

COUNTS = f"""
create or replace temporary macro cell(x, y) as
    greatest(0, least({ROWS - 1}, floor(y / {PITCH_WIDTH} * {ROWS})))::integer * {COLUMNS}
    + greatest(0, least({COLUMNS - 1}, floor(x / {PITCH_LENGTH} * {COLUMNS})))::integer;

select
    cell(start_x, start_y) as origin,
    cell(coalesce(end_x, start_x), coalesce(end_y, start_y)) as target,
    count(*) as attempts,
    count(*) filter (action_type = 'shot' and result = 'success') as goals,
    count(*) filter (action_type != 'shot' and result = 'success') as completed
from actions
where action_type in ('pass', 'cross', 'dribble', 'shot') and start_x is not null
group by all
"""


def expected_threat(connection: duckdb.DuckDBPyConnection) -> np.ndarray:
    """(12, 16), from the open play in the connection's `actions`."""
    counts, cells = connection.execute(COUNTS).fetchnumpy(), COLUMNS * ROWS
    attempts = np.bincount(counts["origin"], counts["attempts"], cells).clip(min=1)
    scoring = np.bincount(counts["origin"], counts["goals"], cells) / attempts
    moves = np.zeros((cells, cells))
    moves[counts["origin"], counts["target"]] = counts["completed"] / attempts[counts["origin"]]
    # Least squares, since cells that only ever pass to each other make the equations singular.
    threat = np.linalg.lstsq(np.eye(cells) - moves, scoring)[0]
    return threat.clip(min=0).round(6).reshape(ROWS, COLUMNS)
