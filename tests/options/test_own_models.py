from dataclasses import replace

import duckdb
import numpy as np
import pandas as pd
import pytest

from footy_dagster.ratings.options import models, network
from footy_dagster.ratings.options.choices import rate_places
from footy_dagster.ratings.options.metrics import evaluate
from footy_dagster.ratings.options.passes import Passes
from footy_dagster.ratings.options.scenes import Scenes
from footy_dagster.ratings.rate import _shipped
from tests.options.scenes import frame, places_of
from tests.ratings.moves import move, table


def league():
    """A league in which the ball goes to whoever is furthest back, and only passes to the left ever fail."""
    random, moves, frames = np.random.default_rng(0), [], []
    for number in range(2000):
        ball, *others = map(tuple, random.uniform((20, 5), (50, 63), (7, 2)))
        target, keys = min(others[:3]), {"match_id": f"m{number // 100:02}", "action_id": number % 100}
        failed = target[1] - ball[1] > 0 and abs(ball[1] - 34) < abs(target[1] - 34)
        moves.append(move("pass", ball, target, "fail" if failed else "success", **keys))
        frames.append(frame(ball, others[:3], others[3:], **keys))
    return table(*moves), frames


@pytest.fixture(scope="module")
def scenes():
    actions, frames = league()
    return Scenes.of(duckdb.from_df(actions), places_of(frames))


@pytest.fixture
def small(monkeypatch):
    monkeypatch.setattr(models, "FEWEST_PASSES", 500)
    monkeypatch.setitem(models.SUCCESS_SETTINGS, "num_iterations", 30)
    monkeypatch.setattr(network, "FEWEST_STEPS", 100)


def test_own_models_learn_what_the_physical_ones_cannot_and_are_saved_whole(scenes, small, tmp_path):
    models.save_models(models.fit_models(scenes, _shipped()), tmp_path)
    found, bins = evaluate(scenes, _shipped(), models.load_models(tmp_path))
    found = found.set_index(["model", "metric"])
    assert found.loc[("pass_receiver", "accuracy"), "value"] > 0.85
    assert found.loc[("option_success", "auc"), "value"] > 0.75 > found.loc[("option_success", "auc"), "baseline"]
    assert found.loc[(["success_best_in_line", "success_with_recorded_ends"], "auc"), "value"].min() > 0.75
    errors = found.xs("calibration_error", level="metric")
    assert bins.groupby("model")["cases"].sum().to_dict() == errors["tested_rows"].to_dict()
    assert len(errors) == 4


def test_what_came_after_a_pass_cannot_move_its_decision_by_own_models(scenes, small):
    """Every ball is cut out half way, and a teammate is said to have waited for it elsewhere."""
    fitted, (actions, frames) = models.fit_models(scenes, _shipped()), league()
    # The last of each match, as a result is part of the next action's state.
    last, changed = actions["action_id"] == 99, actions.copy()
    changed.loc[last, "result"] = "fail"
    for axis in "xy":
        changed.loc[last, f"end_{axis}"] = (actions[f"start_{axis}"] + actions[f"end_{axis}"]) / 2
    before, after = (
        rate_places(duckdb.from_df(rows), places_of([own | told for own in frames[99::100]]), _shipped(), fitted)[0]
        for rows, told in ((actions, {}), (changed, {"meant_x": 50, "meant_y": 5}))
    )
    assert before["decision"].count() > 15
    pd.testing.assert_frame_equal(before[["decision", "regret"]], after[["decision", "regret"]])
    assert not before["execution"].equals(after["execution"])


def test_no_match_is_rated_by_models_that_saw_it(scenes, small):
    own = models.option_fold(scenes) == 0
    result = scenes.actions.result.copy()
    result[scenes.rows[own]] ^= 1
    changed = replace(scenes, actions=replace(scenes.actions, result=result))
    passes = Passes.of(scenes[own])
    before, after = (
        [(fitted.p_receiver(passes), fitted.p_success(passes, np.arange(9))) for fitted in both]
        for both in (models.fit_models(scenes, _shipped()), models.fit_models(changed, _shipped()))
    )
    assert [np.array_equal(*pair) for pair in zip(before, after, strict=True)] == [True, False, False, False]


def test_too_few_passes_leave_the_physical_models(scenes):
    assert models.fit_models(scenes, _shipped()) == models.PHYSICAL_MODELS
