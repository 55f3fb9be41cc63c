"""The state of each match at the start of each time bin, and the model's features."""

from dataclasses import dataclass, replace

import duckdb
import numpy as np
import pandas as pd

from footy_dagster.pressure.win_probability.second_legs import FIRST_LEG_LEADS
from footy_dagster.pressure.win_probability.time_bins import (
    ALL_BINS,
    REGULATION_BINS,
    cut_periods,
    list_time_bins,
)

FEATURES = (
    "constant",
    "home",
    "elo_difference",
    "importance_difference",
    "goals",
    "goal_difference",
    "one_behind",
    "yellow_cards",
    "opponent_yellow_cards",
    "red_cards",
    "opponent_red_cards",
    "recent_attacking_passes",
    "recent_duel_share",
    "attacking_pass_edge",
    "shot_edge",
)
CONSTANT, HOME = 0, 1

RECENT_BINS = 10
# An edge is a lead in passes or shots for each time bin so far, as if this many level time bins had come first.
LEVEL_BINS = 20
# Past these, a rout says no more about the next goal.
MOST_GOALS, WIDEST_LEAD = 4, 3
# Three standard deviations: a last day's gaps lie far outside what the model learns from.
WIDEST_IMPORTANCE = 0.2

TALLIED = ("goal", "yellow_card", "red_card", "duel_won", "attacking_pass", "shot")
TALLY = """
    with happenings as (
        select match_id, period, seconds, team_id, if(kind = 'own_goal', 'goal', kind) as kind from incidents
        union all
        select match_id, period, seconds, team_id, case
            when action_type in ('shot', 'shot_freekick') then 'shot'
            when action_type in ('pass', 'cross') and result = 'success' and end_x > greatest(70, start_x)
                then 'attacking_pass'
        end as kind
        from actions where kind is not null
    )
    select
        list_position($kinds, kind) - 1 as kind, match_number,
        first_bin + least(greatest(floor(seconds / width), 0), time_bins - 1)::integer as time_bin,
        (team_id = away_team_id)::integer as side, count(*) as times
    from happenings join cut using (match_id, period)
    where team_id in (home_team_id, away_team_id)
    group by all"""


@dataclass(frozen=True)
class States:
    """Each array has a row for each of `time_bins`, then the home and away sides.

    `matches` are in order of kick-off, and so are the time bins. A match is `whole` if it has all of regulation
    time and its events give the official score.
    """

    matches: pd.DataFrame
    time_bins: pd.DataFrame
    goals: np.ndarray
    goals_to_come: np.ndarray
    other_features: dict[str, np.ndarray]

    @property
    def lead(self) -> np.ndarray:
        return self.goals - self.goals[:, ::-1]

    @property
    def first_leg_lead(self) -> pd.Series:
        """The home team's, for each of `time_bins`. Missing unless the match is a second leg."""
        return self.time_bins.match_id.map(self.matches.set_index("match_id").first_leg_lead.astype("Int32"))

    def features(self) -> np.ndarray:
        """(rows, sides, FEATURES), not yet standardised."""
        columns = self.other_features | {
            "constant": np.ones_like(self.goals),
            "goals": np.minimum(self.goals, MOST_GOALS),
            "goal_difference": self.lead.clip(-WIDEST_LEAD, WIDEST_LEAD),
            "one_behind": self.lead == -1,
        }
        return np.stack([columns[name] for name in FEATURES], axis=-1, dtype=np.float32)

    def after_goal(self, side: int) -> "States":
        return replace(self, goals=self.goals + np.eye(2, dtype=self.goals.dtype)[side])

    def regulation_time(self, match_ids: pd.Series) -> "States":
        """The first 100 time bins of those of the matches that are whole, to train or test on."""
        matches = self.matches[self.matches.whole & self.matches.match_id.isin(match_ids)]
        rows = (self.time_bins.match_id.isin(matches.match_id) & (self.time_bins.time_bin < REGULATION_BINS)).to_numpy()
        other = {name: values[rows] for name, values in self.other_features.items()}
        return States(matches, self.time_bins[rows], self.goals[rows], self.goals_to_come[rows], other)


def read_matches(connection: duckdb.DuckDBPyConnection) -> pd.DataFrame:
    """The `matches` of States."""
    matches = connection.sql(f"""
        with scored as (
            select match_id, team_id, count(*) as goals from incidents semi join periods using (match_id, period)
            where kind in ('goal', 'own_goal') group by all
        )
        select
            matches.match_id, competition, kickoff, home_team_id, away_team_id, home_goals, away_goals, first_leg_lead,
            coalesce(neutral, false) as neutral, coalesce(home.elo - away.elo, 0) as elo_difference,
            coalesce(home.importance - away.importance, 0) as importance_difference,
            (home_goals = coalesce(at_home.goals, 0) and away_goals = coalesce(visiting.goals, 0)) is true as whole
        from matches
        left join ({FIRST_LEG_LEADS}) as legs on legs.match_id = matches.match_id
        left join pregame_features as home on home.match_id = matches.match_id and home.team_id = home_team_id
        left join pregame_features as away on away.match_id = matches.match_id and away.team_id = away_team_id
        left join scored as at_home on at_home.match_id = matches.match_id and at_home.team_id = home_team_id
        left join scored as visiting on visiting.match_id = matches.match_id and visiting.team_id = away_team_id
        order by kickoff, matches.match_id""").df()
    regulation = cut_periods(connection.table("periods").df()).query("period <= 2")
    matches["whole"] &= matches.match_id.map(regulation.groupby("match_id").time_bins.sum()) == REGULATION_BINS
    return matches.assign(match_number=matches.index)


def read_states(connection: duckdb.DuckDBPyConnection) -> States:
    """From the tables `matches`, `periods`, `incidents`, `actions` and `pregame_features`."""
    matches = read_matches(connection)
    sides = matches[["match_id", "match_number", "home_team_id", "away_team_id"]]
    cut = cut_periods(connection.table("periods").df()).merge(sides).sort_values(["match_number", "period"])
    time_bins = list_time_bins(cut)
    match, time_bin = cut.match_number.to_numpy().repeat(cut.time_bins), time_bins.time_bin.to_numpy()

    tally = connection.register("cut", cut).execute(TALLY, {"kinds": list(TALLIED)}).df()
    # Shifted by one time bin, so that a time bin's count holds only what happened before its start.
    counts = np.zeros((len(TALLIED), len(matches), ALL_BINS + 1, 2), dtype=np.int16)
    counts[tally.kind, tally.match_number, tally.time_bin + 1, tally.side] = tally.times
    so_far = dict(zip(TALLIED, counts.cumsum(axis=2, dtype=np.int16), strict=True))

    goals = so_far["goal"][match, time_bin]
    to_come = so_far["goal"][match, REGULATION_BINS] - goals
    return States(matches, time_bins, goals, to_come, _other_features(matches, so_far, match, time_bin))


def _other_features(
    matches: pd.DataFrame, so_far: dict[str, np.ndarray], match: np.ndarray, time_bin: np.ndarray
) -> dict[str, np.ndarray]:
    now = {kind: counts[match, time_bin] for kind, counts in so_far.items()}
    window, elapsed = np.maximum(time_bin - RECENT_BINS, 0), time_bin[:, None]
    passes, duels = (now[kind] - so_far[kind][match, window] for kind in ("attacking_pass", "duel_won"))
    edge = {kind: (now[kind] - now[kind][:, ::-1]) / (elapsed + LEVEL_BINS) for kind in ("attacking_pass", "shot")}
    importance = matches.importance_difference.to_numpy().clip(-WIDEST_IMPORTANCE, WIDEST_IMPORTANCE)
    features = {
        # Half each way, so that a neutral ground lies between home and away.
        "home": np.outer(~matches.neutral.to_numpy(dtype=bool)[match], [0.5, -0.5]),
        "elo_difference": np.outer(matches.elo_difference.to_numpy()[match], [1, -1]),
        "importance_difference": np.outer(importance[match], [1, -1]),
        "yellow_cards": now["yellow_card"],
        "opponent_yellow_cards": now["yellow_card"][:, ::-1],
        "red_cards": now["red_card"],
        "opponent_red_cards": now["red_card"][:, ::-1],
        "recent_attacking_passes": passes / elapsed.clip(1, RECENT_BINS),
        "recent_duel_share": (duels + 1) / (duels.sum(axis=1, keepdims=True) + 2),
        "attacking_pass_edge": edge["attacking_pass"],
        "shot_edge": edge["shot"],
    }
    return {name: values.astype(np.float32) for name, values in features.items()}
