"""What the models see of a ball played to a point. None of it rests on what the player really did."""

import numpy as np
from scipy.special import expit

from footy_dagster.control.kernels.spearman import BALL_SPEED, RUNNING_SPEED, STEEPNESS
from footy_dagster.ratings.arrays import TYPES, Floats, Integers, of_type
from footy_dagster.ratings.features import MIDDLE, Features
from footy_dagster.ratings.options.scenes import FAR_AWAY, GOAL, Points, Scenes, crowd, heading, pressure_on

# Past this many metres, one more makes no difference.
WIDE_OPEN = 30


def _nearest(offsets: Points) -> tuple[Points, Floats]:
    """The shortest of each row, and the length of the next."""
    lengths = np.abs(offsets)
    first = np.take_along_axis(offsets, lengths.argmin(axis=1)[:, None], 1)[:, 0]
    return first, np.partition(lengths, 1, axis=1)[:, 1].clip(max=WIDE_OPEN)


def _lane(others: Points, length: Floats) -> tuple[Floats, Floats]:
    """Each player's metres and radians from a lane that runs along the real axis, if he is level with it."""
    beside = (others.real > 0) & (others.real < length[:, None] + 1) & (np.abs(others.imag) < abs(FAR_AWAY) / 2)
    return np.where(beside, np.abs(others.imag), WIDE_OPEN), np.where(beside, np.abs(np.angle(others)), np.pi)


def lane_features(scenes: Scenes, scene: Integers, target: Points) -> Features:
    """For each target, in its scene."""
    ball, mirror = scenes.ball[scene], scenes.states.mirror[scene]
    move = target - ball
    length, turn = np.abs(move), heading(move).conj()
    # From here on the ball is at zero, and is played along the real axis.
    opponents, teammates = (
        (side[scene] - ball[:, None]) * turn[:, None] for side in (scenes.opponents, scenes.teammates)
    )
    teammates = np.where(np.abs(teammates - length[:, None]) < 0.01, -1000, teammates)
    metres, radians = _lane(opponents, length)
    presser, _ = _nearest(opponents)
    marker, second_marker = _nearest(opponents - length[:, None])
    neighbour, _ = _nearest(teammates - length[:, None])
    # The seconds by which the ball beats each opponent to the point of the lane that suits him best.
    meeting = (opponents.real + 0.35 * np.abs(opponents.imag)).clip(0, length[:, None])
    lead = np.abs(opponents - meeting) / RUNNING_SPEED - meeting / BALL_SPEED
    blocker = np.take_along_axis(opponents, radians.argmin(axis=1)[:, None], 1)[:, 0]

    return {
        "length": length,
        "forward": move.real,
        "sideways": move.imag * mirror,
        "direction": turn.real,
        "end_x": target.real,
        "end_width": np.abs(target.imag - MIDDLE),
        "end_goal_distance": np.abs(GOAL - target),
        "lane_metres": metres.min(axis=1),
        "lane_radians": radians.min(axis=1),
        "lane_lead": lead.min(axis=1).clip(max=4),
        "lane_crowd": np.exp(-((radians / 0.25) ** 2)).sum(axis=1),
        "lane_clear": np.log(expit(STEEPNESS * (lead + 0.5)).clip(1e-4)).sum(axis=1),
        "blocker_distance": np.where(radians.min(axis=1) < 3, np.abs(blocker), WIDE_OPEN).clip(max=WIDE_OPEN),
        "at_his_feet": crowd(opponents, 1.5, 1.2),
        "stepping_in": crowd(opponents, length[:, None] - 2, 2),
        "passed_by": ((opponents.real > 0) & (opponents.real < length[:, None]) & (metres < 10)).sum(axis=1),
        "presser_radians": np.abs(np.angle(presser)),
        "room": np.abs(marker).clip(max=WIDE_OPEN),
        "marker_behind": heading(marker).real,
        "marker_goal_side": heading(marker * turn.conj()).real,
        "second_room": second_marker,
        "end_pressure": pressure_on(target, scenes.opponents[scene]),
        "goal_side": (scenes.opponents[scene].real > target.real[:, None]).sum(axis=1),
        "neighbour_distance": np.abs(neighbour).clip(max=WIDE_OPEN),
        "teammate_radians": _lane(teammates, length)[1].min(axis=1),
        "nearer_teammates": (np.abs(teammates) < length[:, None]).sum(axis=1),
    }


def passer_features(scenes: Scenes, scene: Integers, target: Points) -> Features:
    """Where he is, who is on him, and how the ball came to him. That hints at the way that he faces."""
    state, mirror = scenes.states.features, scenes.states.mirror
    presser, second_presser = _nearest(scenes.opponents - scenes.ball[:, None])
    own = {name: state[name] for name in ("x", "y")} | {
        "by_head": scenes.by_head,
        "pressure": scenes.pressure,
        "presser_distance": np.abs(presser).clip(max=WIDE_OPEN),
        "second_presser_distance": second_presser,
        "held_seconds": np.nan_to_num(scenes.places.held_seconds),
        "after_dribble": state["last_type"] == TYPES.index("dribble"),
    }
    for name in ("last", "second_last"):
        own |= {
            f"{name}_seconds": state[f"{name}_seconds"].clip(0, 10),
            f"{name}_travel": state[f"{name}_travel"],
            f"{name}_was_pass": of_type(state[f"{name}_type"], ["pass"]),
            f"{name}_was_ours": state[f"{name}_possession"] == 0,
            f"{name}_technique": state[f"{name}_technique"],
        }
    features, move = {name: values[scene] for name, values in own.items()}, target - scenes.ball[scene]
    turn = heading(move).conj()
    for name in ("last_end", "last_start", "second_last_start"):
        origin = state[f"{name}_dx"] + 1j * (state[f"{name}_y"] - state["y"]) * mirror
        turned = heading(origin)[scene] * turn
        features |= {
            f"{name}_along": turned.real,
            f"{name}_across": turned.imag * np.sign(turn.imag),
            f"{name}_forward": heading(origin).real[scene],
            f"{name}_sideways": (heading(origin).imag * mirror)[scene],
            f"{name}_gap": np.abs(origin[scene] - move),
        }
    return features | {"inward": turn.imag * mirror[scene], "squareness": np.abs(turn.imag)}
