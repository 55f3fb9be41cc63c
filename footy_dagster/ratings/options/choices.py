"""The options at each open-play pass, shot and take-on, and the ratings that follow from them.

    value    = P(success) x value if it succeeds + P(failure) x value if it fails
    decision = the chosen option's value - the mean of the values, weighted by their chances of being chosen
    regret   = the best option's value - the chosen one's

Nothing here reads an action's result, or how far its ball went.
"""

from collections.abc import Sequence

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa

from footy_dagster.ratings.arrays import FAIL, SUCCESS, Floats, of_type
from footy_dagster.ratings.decision import expected
from footy_dagster.ratings.folds import fold_of
from footy_dagster.ratings.options import physical, usual
from footy_dagster.ratings.options.lanes import WIDE_OPEN
from footy_dagster.ratings.options.models import SHOTS_IN_PLAY, OptionModels, by_fold
from footy_dagster.ratings.options.passes import OPEN_PLAY_PASSES, Passes
from footy_dagster.ratings.options.scenes import GOAL, KEYS, Scenes, as_points, heading, on_pitch, pressure_on
from footy_dagster.ratings.options.shots import Shots, goal_in_view, goal_view
from footy_dagster.ratings.options.tables import ACTION_OPTIONS, PLACED_VALUES
from footy_dagster.ratings.rater import Rater

CHOICES = (*OPEN_PLAY_PASSES, "shot", "take_on")
SHOOTING_RANGE = 35.0
CARRY_METRES, CARRIES_KEPT = 3.0, 0.99
# With this much physical pressure, keeping the ball takes a take-on, which is an even contest.
FULL_CONTEST, TAKE_ONS_WON = 0.5, 0.5
# Defenders close in while a pass travels, so the receiver keeps this share of the opening that he has now.
OPENING_KEPT = 0.5
# A pass that events value above this mostly found a free man. A marked one does not get the excess.
BIG_CHANCE = 0.1
# A teammate this near has no chance that the player lacks, though events value any pass received there as one.
AT_HIS_ELBOW = 3.0
# Success is learnt from what players tried. What they try less often than this is harder than it looks.
RARELY_TRIED = 0.1
# No frame shows that a player had his back to goal, or the ball behind him. So a shot that he left has these shares
# of the odds of one that was taken, under full pressure and under none, and nobody is ever sure to shoot.
UNTAKEN_SHOT, SUREST_SHOT = (0.3, 0.8), 0.85
# With no touch to set it, the ball may have been in the air or out of his stride.
UNTAKEN_FIRST_TIME = 0.5
SCENES_AT_ONCE = 4_000


def _with_odds(chance: Floats, times: Floats | float) -> Floats:
    return chance * times / (chance * times + 1 - chance)


def _untaken(scenes: Scenes, xg: Floats) -> Floats:
    is_first_time = scenes.places.held_seconds == 0
    return _with_odds(xg, expected(scenes.pressure, *UNTAKEN_SHOT) * np.where(is_first_time, UNTAKEN_FIRST_TIME, 1))


def _opening(passes: Passes) -> Floats:
    """What a receiver's own sight of goal adds to the usual value of his place, or takes from it."""
    scenes, gain = passes.scenes, np.zeros(len(passes), np.float32)
    rows = np.flatnonzero((np.abs(GOAL - passes.target) < SHOOTING_RANGE) & goal_in_view(scenes)[passes.scene])
    scene = passes.scene[rows]
    is_believed = (scenes.keeper_is_sure | scenes.keeper_is_drawn)[scene]
    view = goal_view(passes.target[rows], scenes.opponents[scene], scenes.is_keeper[scene], is_believed)
    by_place = physical.xg_by_place(view, np.zeros(len(rows), bool))
    chance = physical.xg(by_place, view)
    gain[rows] = OPENING_KEPT * physical.p_shoots(chance) * (chance - by_place)
    return gain


def _passes(scenes: Scenes, rater: Rater, models: OptionModels) -> pd.DataFrame:
    passes = Passes.of(scenes)
    p_chosen = models.p_receiver(passes)
    chosen = models.aims(passes, p_chosen).sure
    scene, slot = passes.scene, scenes.slots[passes.scene, passes.slot]
    aim = rater, scenes, scene, usual.pass_types(scenes.ball[scene], passes.target), passes.target
    received = usual.value_after(*aim, SUCCESS)
    place = as_points(scenes.places.positions[scene, slot])
    rows = pd.DataFrame({"scene": scene, "slot": slot, "kind": "pass", "x": place.real, "y": place.imag}).assign(
        chosen=np.isin(np.arange(len(passes)), chosen),
        p_success=models.p_success(passes, chosen),
        p_chosen=p_chosen,
        room=np.abs(scenes.opponents_now[scene] - place[:, None]).min(axis=1).clip(max=WIDE_OPEN),
        if_success=received - (received - BIG_CHANCE).clip(0) * passes.lanes["end_pressure"] + _opening(passes),
        if_failure=usual.value_after(*aim, FAIL),
    )
    return rows[rows["chosen"] | (~passes.offside & (passes.lanes["length"] > AT_HIS_ELBOW))]


def _shots(shots: Shots, rater: Rater, xg: Floats) -> pd.DataFrame:
    scenes, everyone = shots.scenes, np.arange(len(xg))
    taken = scenes.actions.type[scenes.rows] == usual.SHOT
    return pd.DataFrame({"scene": everyone, "slot": -1, "kind": "shot", "x": GOAL.real, "y": GOAL.imag}).assign(
        chosen=taken,
        p_success=np.where(taken, xg, _untaken(scenes, xg)),
        p_chosen=physical.p_shoots(xg).clip(max=SUREST_SHOT),
        if_success=1.0,
        if_failure=usual.value_after(rater, scenes, everyone, np.full(len(xg), usual.SHOT), scenes.ball, FAIL),
    )[taken | (shots.view["goal_distance"] < SHOOTING_RANGE)]


def _keeps(scenes: Scenes, rater: Rater, xg: Floats) -> pd.DataFrame:
    """A few steps towards the goal: a carry for a free player, and a take-on for one who has a man in his way."""
    everyone = np.arange(len(scenes))
    end = on_pitch(scenes.ball + CARRY_METRES * heading(GOAL - scenes.ball))
    contested = (np.maximum(scenes.pressure, pressure_on(end, scenes.opponents)) / FULL_CONTEST).clip(max=1)
    carry, take_on = (np.full(len(scenes), code) for code in (usual.DRIBBLE, usual.TAKE_ON))
    rows = pd.DataFrame({"scene": everyone, "slot": -1, "kind": "keep", "x": end.real, "y": end.imag}).assign(
        chosen=scenes.actions.type[scenes.rows] == usual.TAKE_ON,
        p_success=expected(contested, TAKE_ONS_WON, CARRIES_KEPT),
        p_chosen=physical.constants()["keep"]["share"],
        if_success=expected(
            contested,
            usual.value_after(rater, scenes, everyone, take_on, scenes.ball, SUCCESS),
            usual.value_after(rater, scenes, everyone, carry, end, SUCCESS),
        ),
        if_failure=usual.value_after(rater, scenes, everyone, take_on, scenes.ball, FAIL),
    )
    # Whoever keeps the ball can still shoot, and near the goal that is all that he gains.
    in_range = np.abs(GOAL - scenes.ball) < SHOOTING_RANGE
    shot = np.where(in_range, _untaken(scenes, xg), -1)
    rows["if_success"] = np.maximum(rows["if_success"].clip(upper=BIG_CHANCE), shot)
    return rows[rows["chosen"] | ~scenes.by_head]


def _options(shots: Shots, rater: Rater, models: OptionModels, xg: Floats) -> pd.DataFrame:
    """Of the scenes whose chosen option is known, and is not the only one."""
    scenes = shots.scenes
    rows = pd.concat([_passes(scenes, rater, models), _shots(shots, rater, xg), _keeps(scenes, rater, xg)])
    actions, scene = scenes.actions, rows["scene"].to_numpy()
    is_choice = of_type(actions.type[scenes.rows], CHOICES) & ~actions.kicks_off[scenes.rows]
    known = is_choice & (np.bincount(scene, rows["chosen"], len(scenes)) == 1)
    rows = rows[(known & (np.bincount(scene, minlength=len(scenes)) > 1))[scene]].sort_values("scene", kind="stable")

    scene, is_pass, weight = rows["scene"].to_numpy(), (rows["kind"] == "pass").to_numpy(), rows["p_chosen"].to_numpy()
    others, teammates = (np.bincount(scene, weight * own)[scene] for own in (~is_pass, is_pass))
    weight = np.where(is_pass, weight / teammates.clip(1e-12) * (1 - others).clip(0.01), weight)
    p_chosen = weight / np.bincount(scene, weight)[scene]
    doubt = np.where(rows["chosen"], 1, np.sqrt(p_chosen / RARELY_TRIED).clip(max=1))
    p_success = _with_odds(rows["p_success"].to_numpy(), doubt)
    value = expected(p_success, rows["if_success"], rows["if_failure"])
    return rows.assign(p_chosen=p_chosen, p_success=p_success, value=value, option=rows.groupby("scene").cumcount())


def _values(scenes: Scenes, xg: Floats, options: pd.DataFrame) -> pd.DataFrame:
    types, chosen = scenes.actions.type[scenes.rows], options[options["chosen"]].set_index("scene")
    rows = pd.DataFrame(
        {"physical_pressure": scenes.pressure, "xg": np.where(of_type(types, SHOTS_IN_PLAY), xg, np.nan)}
    )
    rows["on_offer"] = (options["p_chosen"] * options["value"]).groupby(options["scene"].to_numpy()).sum()
    rows["decision"] = chosen["value"] - rows["on_offer"]
    rows["regret"] = options.groupby("scene")["value"].max() - chosen["value"]
    rows["execution"] = (scenes.actions.result[scenes.rows[chosen.index]] == SUCCESS) - chosen["p_success"]
    return rows


def rate_places(
    actions: duckdb.DuckDBPyRelation, places: pa.Table, raters: Sequence[Rater], models: Sequence[OptionModels]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """PLACED_VALUES and ACTION_OPTIONS, from whole matches of ACTIONS in order of play and their PLACES."""
    if not len(places):
        return PLACED_VALUES.empty(), ACTION_OPTIONS.empty()
    scenes, values, options = Scenes.of(actions, places), [], []
    for rated, own in by_fold(scenes, models):
        for numbers in np.array_split(np.flatnonzero(rated), rated.sum() // SCENES_AT_ONCE + 1):
            shots = Shots.of(scenes[numbers], raters)
            xg = own.xg(shots)
            found = _options(shots, raters[fold_of(scenes.actions)[scenes.rows[numbers[0]]]], own, xg)
            values.append(_values(shots.scenes, xg, found).set_axis(numbers))
            options.append(found.set_axis(numbers[found["scene"]]))
    keys, rows = places.select([*KEYS, "source"]).to_pandas(), pd.concat(options).sort_index(kind="stable")
    ids = places["tracked_ids"].to_pylist()
    rows["tracked_player_id"] = [
        ids[scene][slot] if slot >= 0 and ids[scene] else None
        for scene, slot in zip(rows.index, rows["slot"], strict=True)
    ]
    return keys.join(pd.concat(values)), rows.join(keys)[ACTION_OPTIONS.columns].reset_index(drop=True)
