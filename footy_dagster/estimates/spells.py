"""Boils actions down to what the estimates need: who was on the pitch in each spell, and what he did in it.

A spell is a team's stretch of one match with one score and one band, within one tenth of the clock.
The last tenth, in which pressure rises fastest, is cut in two.
"""

from dataclasses import dataclass, replace
from hashlib import sha256

import duckdb
import numpy as np
import pandas as pd

from footy_dagster.actions.spadl import ACTION_TYPES
from footy_dagster.actions.tables import ACTIONS, APPEARANCES, MATCHES, PLAYERS
from footy_dagster.pressure.pregame.tables import PREGAME_FEATURES
from footy_dagster.pressure.tables import ACTION_TIME_BINS, TIME_BIN_PRESSURE
from footy_dagster.ratings.tables import ACTION_VALUES, SHOTS_FACED

READS = [
    ACTIONS,
    ACTION_TIME_BINS,
    ACTION_VALUES,
    APPEARANCES,
    TIME_BIN_PRESSURE,
    MATCHES,
    PLAYERS,
    PREGAME_FEATURES,
    SHOTS_FACED,
]
QUANTITIES = ("actions", "contribution", "decisions", "decision", "executed", "execution", "passes", "forward")
FOLDS = 6
IN_GAME = ("pressure", "scoring_pressure", "defending_pressure")

# Sums of floats are taken in whole steps, whose total does not depend on how threads share the rows.
EXACT = f"""
create or replace temp macro total(x) as coalesce(sum((x::double * {2**30})::bigint), 0)::double / {2**30}
"""

ROSTER = """
create or replace temp table roster as
select player_id, min(position) as position,
    (row_number() over (order by player_id) - 1)::integer as subject
from (select distinct player_id from appearances)
left join players using (player_id)
group by player_id
"""

SPELLS = """
create or replace temp table time_bins as
select *,
    (dense_rank() over (order by match_id, team_id, stretch, goal_difference, pressure_band) - 1)::integer as spell
from (select *, time_bin // 10 + (time_bin >= 95)::integer as stretch from time_bin_pressure)
"""

# Pressure and the clock are those at the start. A goal ends a spell, so their means would give the goal away,
# and serve only to scale the slopes.
CONDITIONS = f"""
select
    spell, match_id, team_id, stretch, goal_difference, elo, opponent_elo,
    total(elapsed_end - elapsed_start) / 60 as minutes,
    min(time_bin) / 100 as clock,
    case when neutral then 0 when team_id = home_team_id then 1 else -1 end as venue,
    pressure_band = 'high' as is_high,
    arg_min(pregame_pressure, time_bin) as pregame_pressure,
    arg_min(columns({list(IN_GAME)}), time_bin),
    total(columns({list(IN_GAME)}) * (elapsed_end - elapsed_start)) / (60 * greatest(minutes, 1e-9)) as "mean_\\0"
from time_bins
join matches using (match_id)
join pregame_features using (match_id, team_id)
group by all
order by spell
"""

PRESENCE = """
select
    subject, spell,
    total(least(elapsed_off, elapsed_end) - greatest(elapsed_on, elapsed_start)) / 60 as minutes
from appearances
join roster using (player_id)
join time_bins using (match_id, team_id)
where least(elapsed_off, elapsed_end) > greatest(elapsed_on, elapsed_start)
group by all
"""

# The three tables have the same rows in the same order. A shot faced adds to contribution, and is no action.
TOTALS = f"""
select
    coalesce(subject, -1) as subject,
    spell,
    (list_position({list(ACTION_TYPES)}, action_type) - 1)::tinyint as action_type,
    count(action_id)::float as actions,
    total(contribution)::float as contribution,
    count(decision)::float as decisions,
    total(decision)::float as decision,
    count(execution)::float as executed,
    total(execution)::float as execution,
    count(end_x) filter (action_type = 'pass')::float as passes,
    total(if(action_type = 'pass', end_x - start_x, null))::float as forward
from (
    select played.*, contribution, decision, execution, time_bin
    from actions as played positional join action_values positional join action_time_bins
    union all by name
    select match_id, faced.team_id, player_id, 'keeper_save' as action_type, goals_prevented as contribution,
        time_bin
    from shots_faced as faced join action_time_bins using (match_id, action_id)
)
join (select match_id, team_id, time_bin, spell from time_bins) using (match_id, team_id, time_bin)
left join roster using (player_id)
group by subject, spell, action_type
order by subject, spell, action_type
"""


def fold_of(match_id: str) -> int:
    """It follows from the id alone, so a new match day moves no other match. Even and odd folds are the halves."""
    return sha256(match_id.encode()).digest()[0] % FOLDS


@dataclass(frozen=True)
class Panel:
    """What all players, or all teams, did in one season. Rows refer to each other by position.

    `subjects` has an id and a `position`. `cells` has a subject's minutes in a spell, ordered by subject
    and then spell. `totals` has the QUANTITIES of each cell and type of action.
    """

    subjects: pd.DataFrame
    spells: pd.DataFrame
    cells: pd.DataFrame
    totals: pd.DataFrame

    def in_half(self, half: int) -> "Panel":
        kept = self.at_cells("fold") % 2 == half
        totals = self.totals[kept[self.totals["cell"].to_numpy()]]
        renumbered = totals.assign(cell=(np.cumsum(kept) - 1)[totals["cell"].to_numpy()])
        return replace(self, cells=self.cells[kept].reset_index(drop=True), totals=renumbered)

    def at_cells(self, column: str) -> np.ndarray:
        return self.spells[column].to_numpy()[self.cells["spell"].to_numpy()]

    def by_cell(self, quantity: str, *action_types: str) -> np.ndarray:
        """The quantity's sum in each cell, over these types of action or else over all."""
        cell, values = self.totals["cell"].to_numpy(), self.totals[quantity].to_numpy()
        if action_types:
            codes = self.totals["action_type"].to_numpy()
            counted = np.concatenate([np.flatnonzero(codes == ACTION_TYPES.index(kind)) for kind in action_types])
            cell, values = cell[counted], values[counted]
        return np.bincount(cell, values, len(self.cells)).astype(float)


def _panel(subjects: pd.DataFrame, spells: pd.DataFrame, cells: pd.DataFrame, totals: pd.DataFrame) -> Panel:
    def key(rows: pd.DataFrame) -> np.ndarray:
        return rows["subject"].to_numpy(np.int64) * len(spells) + rows["spell"].to_numpy()

    cells = cells[cells["minutes"] > 0]
    cells = cells.iloc[np.argsort(key(cells))].reset_index(drop=True)
    # An action by nobody, or by a player who is not on the pitch by the line-ups, has no cell.
    cell = pd.Index(key(cells)).get_indexer(key(totals))
    order = np.argsort(cell, kind="stable")[np.count_nonzero(cell < 0) :]
    totals = totals[["action_type", *QUANTITIES]].iloc[order].assign(cell=cell[order])
    return Panel(subjects, spells, cells, totals)


def read_panels(connection: duckdb.DuckDBPyConnection) -> dict[str, Panel]:
    """The players' panel and the teams', from a connection that has one season of the READS."""
    for statement in (EXACT, ROSTER, SPELLS):
        connection.execute(statement)
    players = connection.sql("select player_id as id, position from roster order by subject").df()
    spells, cells, totals = (connection.sql(query).df() for query in (CONDITIONS, PRESENCE, TOTALS))
    spells["match"], match_ids = pd.factorize(spells["match_id"])
    spells["fold"] = np.array([fold_of(match) for match in match_ids], int)[spells["match"]]
    team, team_ids = pd.factorize(spells["team_id"], sort=True)
    return {
        "player": _panel(players, spells, cells, totals),
        "team": _panel(
            pd.DataFrame({"id": team_ids, "position": None}),
            spells,
            spells[["spell", "minutes"]].assign(subject=team),
            totals.assign(subject=team[totals["spell"].to_numpy()]),
        ),
    }
