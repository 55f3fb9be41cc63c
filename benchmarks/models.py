"""Every model on the standard split: the four leagues, trained before March 2018 and tested from then on.

    python benchmarks/models.py DATA HOME [--only-ratings] [--no-peer]

HOME is built from the open data in DATA. The figures of win probability and pre-game pressure come from their
own benchmarks, which this one runs last.
"""

import argparse
import subprocess
import sys
from pathlib import Path

import lightgbm
import numpy as np
import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

from footy_dagster.actions.spadl import SHOTS
from footy_dagster.actions.tables import ACTIONS, MATCHES
from footy_dagster.evaluation import calibration_error
from footy_dagster.ratings.arrays import SUCCESS, TYPES, ActionArrays, of_type
from footy_dagster.ratings.decision import is_usual
from footy_dagster.ratings.labels import goals_ahead
from footy_dagster.ratings.metrics import evaluate, squared_error
from footy_dagster.ratings.rater import Rater
from footy_dagster.storage.home import Home
from footy_dagster.storage.store import Store

SPLIT = "2018-03-01"
SIDES = ("scores", "concedes")


def load(store: Store, matches) -> ActionArrays:
    with store.connect(ACTIONS) as connection:
        chosen = "from actions where match_id in $matches order by match_id, action_id"
        return ActionArrays.of(connection.sql(chosen, params={"matches": list(matches)}))


def plain_features(actions: ActionArrays, rows, end, with_result: bool) -> np.ndarray:
    """Start, end, body part and the two actions before, as they stand in the actions table."""
    columns = [actions.start_x[rows], actions.start_y[rows], *end, actions.body_part[rows], actions.type[rows]]
    columns += [actions.result[rows]] if with_result else []
    later = rows
    for _ in range(2):
        earlier = actions.previous[later]
        values = (actions.start_x, actions.start_y, actions.end_x, actions.end_y, actions.type, actions.result)
        columns += [np.where(earlier != later, value[earlier], np.nan) for value in values]
        columns += [actions.team[earlier] == actions.team[rows], actions.seconds[rows] - actions.seconds[earlier]]
        later = earlier
    return np.array(columns, np.float32).T


def plain_lightgbm(features, target, tested) -> np.ndarray:
    return lightgbm.train({"objective": "binary", "verbose": -1}, lightgbm.Dataset(features, target)).predict(tested)


def print_auc(name: str, side: str, happened, predicted, is_goal) -> None:
    without = roc_auc_score(happened[~is_goal], predicted[~is_goal])
    print(f"  {name:<42}P({side}) {roc_auc_score(happened, predicted):.4f}, without goal rows {without:.4f}")


def state_figures(name: str, training: ActionArrays, tested: ActionArrays, rated) -> None:
    features = [
        plain_features(actions, np.arange(len(actions)), (actions.end_x, actions.end_y), True)
        for actions in (training, tested)
    ]
    for side, target in zip(SIDES, goals_ahead(training), strict=True):
        models = {
            "Footy": rated[f"p_{side}"],
            "plain LightGBM": plain_lightgbm(features[0], target, features[1]),
        }
        for model, predicted in models.items():
            print_auc(f"{model}, {name}", side, rated[side], predicted, tested.goal | tested.own_goal)


def success_figures(training: ActionArrays, tested: ActionArrays, rater: Rater, rated) -> None:
    print(f"\n{'Success, AUC-PR':<20}{'base rate':>10}{'Footy':>8}{'plain':>8}   (the same leak-free ends)")
    for code, name in enumerate(TYPES):
        if name not in (*rater.success.forests, "shot_penalty"):
            continue
        rows = [np.flatnonzero(actions.type == code) for actions in (training, tested)]
        pairs = list(zip((training, tested), rows, strict=True))
        features = [plain_features(actions, own, rater.ends.intended(actions, own), False) for actions, own in pairs]
        target, happened = (actions.result[own] == SUCCESS for actions, own in pairs)
        plain = average_precision_score(happened, plain_lightgbm(features[0], target, features[1]))
        ours = average_precision_score(happened, rated["p_success"][rows[1]])
        print(f"{name:<20}{happened.mean():>10.4f}{ours:>8.4f}{plain:>8.4f}")
    bins = evaluate(tested, rated)[1].query("model == 'success'")
    largest = (bins["predicted"] - bins["observed"]).abs().max()
    print(f"Calibration over all types: mean gap {calibration_error(bins):.4f}, largest {largest:.4f}")
    crosses = tested.type == TYPES.index("cross")
    blocked, others = (
        rated["p_success"][crosses & (np.isnan(tested.end_x) == unknown)].mean() for unknown in (True, False)
    )
    print(f"Mean P(success) of blocked crosses {blocked:.3f}, and of the others {others:.3f}")


def next_state_figures(tested: ActionArrays, rated) -> None:
    print("\nNext state without fouls, MSE over that of the mean by location (3 m cells)")
    rows = is_usual(tested)
    errors = {
        (kind, side): squared_error(rated[f"p_{side}"][rows], rated[f"{kind}_{side}"][rows])
        for kind in ("usual", "location")
        for side in SIDES
    }
    for side in SIDES:
        print(f"  P({side}) {errors['usual', side] / errors['location', side]:.3f}")
    shots = of_type(tested.type, SHOTS)
    luck = np.square(rated["execution"][shots] * (1 - rated["p_scores"][shots & ~tested.goal].mean())).sum()
    share = luck / rows.sum() / errors["location", "scores"]
    print(f"  Whether shots go in, once they are taken, is alone {share:.3f} for P(scores)")


def peer_figures(data: Path, training_ids, tested_ids) -> None:
    import duckdb
    from peer import VAEP, prepared
    from silly_kicks.spadl import add_names

    matches = {match: tables for match, *tables in prepared(data / "wyscout")}
    training, tested = (
        [pd.concat([matches[match][table] for match in ids], ignore_index=True) for table in range(3)]
        for ids in (training_ids, tested_ids)
    )
    del matches
    model = VAEP().fit(training[1], training[2], fit_params={"verbose": False}, random_state=0)
    predicted = model._estimate_probabilities(tested[1])
    named = [add_names(tables[0]) for tables in (training, tested)]
    is_goal = named[1].eval("result_name == 'owngoal' or (type_name in @SHOTS and result_name == 'success')").to_numpy()
    for side in SIDES:
        print_auc(
            "silly-kicks, its own actions",
            side,
            tested[2][side].to_numpy(bool),
            predicted[side].to_numpy(),
            is_goal,
        )

    # Our models on the peer's actions, to tell the worth of the models from that of the conversion.
    as_ours = """game_id::varchar as match_id, period_id as period, time_seconds as seconds, type_name as action_type,
        result_name as result,
        if(bodypart_name like 'foot%', 'foot', if(bodypart_name = 'other', 'other', 'head')) as body_part,
        'none' as technique, false as inferred, action_id, team_id, start_x, start_y, end_x, end_y"""
    arrays = [ActionArrays.of(duckdb.from_df(actions).select(as_ours)) for actions in named]
    state_figures("silly-kicks' actions", *arrays, Rater.fit(arrays[0]).rate(arrays[1]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("home", type=Path)
    parser.add_argument("--only-ratings", action="store_true")
    parser.add_argument("--no-peer", action="store_true")
    arguments = parser.parse_args()
    store = Store(Home.at(arguments.home).tables)
    leagues = store.read(MATCHES).query("not is_cup and match_id.str.startswith('wyscout-')")
    ids = [leagues["match_id"][(leagues["kickoff"] < SPLIT) == early] for early in (True, False)]
    training, tested = (load(store, own) for own in ids)
    print(f"Trained on {len(ids[0])} matches and tested on {len(ids[1])}\n\nAUC")
    rater = Rater.fit(training)
    rated = rater.rate(tested)
    state_figures("our actions", training, tested, rated)
    if not arguments.no_peer:
        peer_figures(arguments.data, *ids)
    success_figures(training, tested, rater, rated)
    next_state_figures(tested, rated)
    if not arguments.only_ratings:
        for script, *given in (
            ("win_probability", arguments.home),
            ("pregame", arguments.data, arguments.home),
        ):
            print(flush=True)
            subprocess.run([sys.executable, Path(__file__).with_name(f"{script}.py"), *given], check=True)


if __name__ == "__main__":
    main()
