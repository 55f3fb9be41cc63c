"""What the models see of a shot: the goal, and who stands in the way of it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logit, ndtr

from footy_dagster.actions.spadl import SHOTS
from footy_dagster.control.places import FEET, STRIKES
from footy_dagster.ratings.arrays import TYPES, Flags, Floats, of_type
from footy_dagster.ratings.features import GOAL_WIDTH, Features
from footy_dagster.ratings.folds import fold_of
from footy_dagster.ratings.options.scenes import GOAL, Points, Scenes, as_pairs, crowd, heading, pressure_on
from footy_dagster.ratings.options.usual import event_xg
from footy_dagster.ratings.rater import Rater

# Points across the goal's mouth that a shot may be aimed at.
AIMS = (GOAL + 1j * GOAL_WIDTH * (np.arange(9) - 4) / 9).astype(np.complex64)
# Metres to either side that a player covers where he stands, and more for each metre that the ball has to fly.
BLOCKER_REACH, KEEPER_REACH = (0.4, 0.02), (0.7, 0.12)
# How far a freeze frame may misplace a player.
BLUR = 0.25
KEEPER_OFF_HIS_LINE = 1.5
# Where opponents are counted, as metres towards the goal + i times metres to either side, and within how many.
AROUND_THE_SHOOTER = {
    "at_his_feet": (1, 1.1),
    "at_his_shoulder": (1j, 1.1),
    "at_his_back": (-1, 1.4),
    "closing_down": (3, 1.8),
    "beside_him": (3j, 2.1),
    "standing_off": (6, 2.8),
    "chasing": (-3, 2.8),
}


def _stopped(players: Points, length: Floats, reach: tuple[float, float]) -> Floats:
    """The chance that each player is in the way of a shot from zero along the real axis."""
    metres, aside = reach[0] + reach[1] * players.real.clip(0), np.abs(players.imag)
    level = ndtr(players.real / BLUR) * (players.real < length + 1)
    return level * (ndtr((metres - aside) / BLUR) - ndtr((-metres - aside) / BLUR))


def goal_view(spot: Points, opponents: Points, is_keeper: Flags, keeper_is_sure: Flags | bool = True) -> Features:
    """A keeper who is not seen, or whose place is not sure, is taken to stand where keepers do."""
    distance, turn = np.abs(GOAL - spot).clip(0.5), heading(GOAL - spot).conj()
    seen = is_keeper.any(axis=1) & keeper_is_sure
    keeper = np.where(seen, (opponents * is_keeper).sum(axis=1), GOAL - KEEPER_OFF_HIS_LINE * turn.conj()) - spot
    others = np.where(is_keeper, -500, opponents - spot[:, None])
    shots = AIMS - spot[:, None]
    turns, lengths = heading(shots).conj(), np.abs(shots)
    past_others = (1 - _stopped(others[:, None] * turns[..., None], lengths[..., None], BLOCKER_REACH)).prod(axis=2)
    past_keeper = 1 - _stopped(keeper[:, None] * turns, lengths, KEEPER_REACH)
    ahead, at_keeper = others * turn[:, None], keeper * turn
    ahead = ahead.real + 1j * np.abs(ahead.imag)
    nearest = np.sort(np.abs(others), axis=1)
    return {
        "goal_distance": distance,
        "goal_mouth": np.abs(np.angle(shots[:, 0] * turns[:, -1])) * 9 / 8,
        "past_others": past_others.mean(axis=1),
        "past_keeper": past_keeper.mean(axis=1),
        "open_goal": (past_others * past_keeper).mean(axis=1),
        "keeper_distance": np.abs(keeper),
        "keeper_out": np.abs(keeper + spot - GOAL),
        "keeper_aside": np.abs(at_keeper.imag),
        "keeper_radians": np.abs(np.angle(at_keeper)),
        "keeper_depth": at_keeper.real / distance,
        "keeper_near_post": at_keeper.imag * np.sign((spot - GOAL).imag),
        "keeper_off_line": (GOAL - keeper - spot).real,
        **{name: crowd(ahead, *around) for name, around in AROUND_THE_SHOOTER.items()},
        "nearest": nearest[:, 0].clip(max=12),
        "second_nearest": nearest[:, 1].clip(max=12),
        "goal_side": (np.abs(others + (spot - GOAL)[:, None]) < distance[:, None]).sum(axis=1),
        "pressure": pressure_on(spot, others + spot[:, None]),
    }


def goal_in_view(scenes: Scenes) -> Flags:
    """Whether the picture shows the keeper, or the ground where he would be."""
    front = as_pairs(np.full((len(scenes), 1), GOAL - KEEPER_OFF_HIS_LINE))
    return scenes.is_keeper.any(axis=1) | (scenes.places.inside_by(front)[:, 0] > 0)


@dataclass(frozen=True)
class Shots:
    """A shot from where the ball is in each scene, whether or not one was taken."""

    scenes: Scenes
    event_xg: Floats
    view: Features

    @classmethod
    def of(cls, scenes: Scenes, raters: Sequence[Rater]) -> "Shots":
        folds, chances = fold_of(scenes.actions)[scenes.rows], np.zeros(len(scenes), np.float32)
        for fold in np.unique(folds):
            chances[folds == fold] = event_xg(raters[fold], scenes[folds == fold])
        view = goal_view(scenes.ball, scenes.opponents_now, scenes.is_keeper, scenes.keeper_is_sure)
        return cls(scenes, chances.clip(1e-4, 0.99), view)

    @property
    def terms(self) -> Features:
        """For a logistic regression. A free kick's wall is no pressure, and a shot that he left is an ordinary kick."""
        view, places, by_head = self.view, self.scenes.places, self.scenes.by_head
        types = self.scenes.actions.type[self.scenes.rows]
        moving, mouth = types != TYPES.index("shot_freekick"), np.log(view["goal_mouth"] + 0.02)
        right_foot = np.where(
            of_type(types, SHOTS) & (places.foot >= 0), 2 * (places.foot == FEET.index("right")) - 1, 0
        )
        distance, keeper = view["goal_distance"].clip(max=45), view["keeper_distance"].clip(max=45)
        return {
            "event_xg": logit(self.event_xg),
            "distance": distance,
            "log_distance": np.log(distance),
            "point_blank": np.exp(-distance / 5),
            "mouth": mouth,
            "by_head": by_head,
            "headed_distance": by_head * distance,
            "free_kick": ~moving,
            "free_kick_mouth": ~moving * mouth,
            "wall": ~moving * np.log(view["past_others"] + 0.1),
            **{name: places.strike == number for number, name in enumerate(STRIKES)},
            "right_foot": right_foot,
            # A right foot from the left, or a left foot from the right, curls in at the far post.
            "curls_in": right_foot * np.tanh((self.scenes.ball - GOAL).imag / 6),
            "past_others": np.log(view["past_others"] + 0.1),
            "past_keeper": np.log(view["past_keeper"] + 0.05),
            "open_goal": view["open_goal"],
            "openness": np.log(view["open_goal"] + 0.25),
            "keeper_distance": np.log1p(keeper),
            "keeper_smothers": np.exp(-keeper / 3),
            "keeper_out": np.log1p(view["keeper_out"]),
            "keeper_aside": view["keeper_aside"].clip(max=4),
            "keeper_radians": view["keeper_radians"].clip(max=1),
            "keeper_depth": view["keeper_depth"].clip(-0.5, 1.2),
            "keeper_near_post": view["keeper_near_post"].clip(-3, 3),
            "keeper_off_line": view["keeper_off_line"].clip(0, 10),
            **{name: moving * view[name] for name in AROUND_THE_SHOOTER},
            "goal_side": np.log1p(view["goal_side"]),
            **{name: moving * np.log(view[name] / 3 + 0.2) for name in ("nearest", "second_nearest")},
            "pressure": view["pressure"],
        }
