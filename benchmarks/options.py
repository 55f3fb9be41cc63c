"""The figures of docs/validation.md, for a built home whose matches have places.

    python benchmarks/options.py HOME

Every match is rated by models that did not train on it. The settings were chosen on the matches of folds 1 to 3, so
fold 0 is given by itself too. StatsBomb's own xG is read from the raw files, as a yardstick. Times are CPU seconds.
"""

import sys
import time
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from checks import require
from sklearn.metrics import roc_auc_score

from footy_dagster.actions.tables import ACTIONS, PLAYER_ROLES
from footy_dagster.control.tables import PLACES
from footy_dagster.defs.options import scenes_of
from footy_dagster.ratings.arrays import match_key
from footy_dagster.ratings.folds import load_folds
from footy_dagster.ratings.options import metrics
from footy_dagster.ratings.options.choices import rate_places
from footy_dagster.ratings.options.models import load_models, option_fold
from footy_dagster.ratings.options.tables import PLACED_VALUES
from footy_dagster.ratings.tables import ACTION_VALUES
from footy_dagster.sources.events import statsbomb
from footy_dagster.sources.library import raw_files
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import Store

FEWEST_IN_A_HALF, SPLITS = 50, 100
THEIR_XG = """
select
    'statsbomb-' || parse_filename(filename, true) as match_id, shot.statsbomb_xg as xg,
    shot.outcome.name = 'Goal' as goal
from read_json(?, filename = true, columns = {
    period: 'integer', shot: 'struct(statsbomb_xg float, type struct(name varchar), outcome struct(name varchar))'
})
where period < 5 and shot.type.name != 'Penalty'"""
JUDGED = """
select
    match_id, player_id, role, action_type, placed.decision as with_options, by_events.decision as from_events, regret
from placed_values as placed
join actions using (match_id, action_id)
join action_values as by_events using (match_id, action_id)
join player_roles using (player_id)
qualify regret is not null and bool_or(source != 'shot') over (partition by match_id)
order by match_id, action_id"""


def show(title, rows, held_out, figures):
    both = {"all matches": rows, "fold 0": rows[held_out]}
    table = pd.DataFrame({f"{name} ({len(own):,})": figures(own) for name, own in both.items()})
    print(f"\n{title}\n{table.round(4).to_string()}")


def aucs(*names):
    return lambda rows: {name: roc_auc_score(rows["happened"], rows[name]) for name in names}


def accuracy(home, scenes, raters, models):
    held_out = scenes.rows[option_fold(scenes) == 0]
    shots = metrics.shot_predictions(scenes, raters, models)
    show("xG, AUC", shots, shots.index.isin(held_out), aucs("own", "physical", "events"))
    show("xG, means", shots, shots.index.isin(held_out), pd.DataFrame.mean)
    if files := [str(file) for file in raw_files(home) if statsbomb.kind_of(file) == "events"]:
        theirs = duckdb.sql(THEIR_XG, params=[files]).df().rename(columns={"goal": "happened"})
        is_held_out = theirs["match_id"].map(match_key).isin(scenes.actions.match_key[held_out])
        show("StatsBomb's own xG, AUC", theirs, is_held_out, aucs("xg"))
    if (passes := metrics.pass_predictions(scenes, models)).empty:
        return
    in_line, with_yardsticks = passes["best_in_line"], passes.columns.intersection(["as_struck", "recorded_end"])
    for title, rows in (
        ("rated passes", passes[passes["aimed_at"]]),
        ("best in line", passes[in_line]),
        ("best in line, and within 20 degrees", passes[in_line & (passes["radians_off"] < np.radians(20))]),
    ):
        figures = aucs("own", "unplayed", "physical", *with_yardsticks)
        show(f"Pass success, {title}, AUC", rows, rows.index.isin(held_out), figures)
    rows = passes.loc[passes["received"], ["likeliest", "physically_likeliest", "nearest"]]
    show("The receiver of a completed pass that ended in view", rows, rows.index.isin(held_out), pd.DataFrame.mean)
    rows = passes[passes["aimed_at"] & passes["known"]]
    print(f"\nRated passes that name the teammate who waited for them\n{rows.groupby('happened')['meant'].mean()}")


def repeats(judged, random):
    """The correlation of players' means between two random halves of each one's matches."""
    ratings = ["with_options", "from_events", "regret"]
    sums = judged.assign(n=1).groupby(["player_id", "role", "match_id"])[[*ratings, "n"]].sum()
    half = pd.Series(random.random(len(sums)), sums.index).groupby("player_id").rank() % 2
    halves = sums.groupby(["player_id", "role", half]).sum().unstack()
    halves = halves[(halves["n"] >= FEWEST_IN_A_HALF).all(axis=1)]
    found = {("players", ""): len(halves)}
    for name in ratings:
        means = halves[name] / halves["n"]
        found[name, "all"] = means.corr().iloc[0, 1]
        found[name, "within roles"] = (means - means.groupby("role").transform("mean")).corr().iloc[0, 1]
    return found


def repeatability(store):
    with store.connect(PLACED_VALUES, ACTIONS, ACTION_VALUES, PLAYER_ROLES) as connection:
        judged = connection.sql(JUDGED).df()
    if judged["match_id"].nunique() > 10:
        random, table = np.random.default_rng(0), {}
        for name, rows in (("all choices", judged), ("passes", judged[judged["action_type"] == "pass"])):
            table[name] = pd.DataFrame([repeats(rows, random) for _ in range(SPLITS)]).mean()
        print(f"\nCorrelation between halves, on the same actions\n{pd.DataFrame(table).round(2).to_string()}")


def speed(store, raters, models):
    part = max(store.parts(PLACES), key=lambda part: store.file(PLACES, part).stat().st_size)
    with store.connect(ACTIONS) as connection:
        places = connection.sql(store.query(PLACES, [part])).to_arrow_table()
        connection.execute("create table own as from actions semi join places using (match_id) order by all")
        start = time.process_time()
        _, options = rate_places(connection.table("own"), places, raters, models)
    seconds, actions = time.process_time() - start, options.groupby(["match_id", "action_id"])
    require(
        np.allclose(actions[["p_chosen", "chosen"]].sum(), 1), "each action has one choice, and chances that add up"
    )
    print(f"\n{len(options):,} options of {len(actions):,} actions in {part}: {seconds:.2f} s")


if __name__ == "__main__":
    home = Home.at(Path(sys.argv[1]))
    store, raters, models = (
        Store(home.tables),
        load_folds(home.models / "ratings"),
        load_models(home.models / "options"),
    )
    accuracy(home, scenes_of(store, set(store.read(PLACES, ["match_id"])["match_id"])), raters, models)
    repeatability(store)
    speed(store, raters, models)
