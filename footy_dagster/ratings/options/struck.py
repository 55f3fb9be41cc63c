"""What the yardsticks see of a pass once it is struck: the line that it took, and where it stopped."""

import numpy as np
from scipy.special import expit, logit

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.control.places import HEIGHTS
from footy_dagster.ratings.arrays import Floats, Integers
from footy_dagster.ratings.features import Features
from footy_dagster.ratings.options.aims import Aims
from footy_dagster.ratings.options.lanes import WIDE_OPEN, lane_features
from footy_dagster.ratings.options.passes import TELLING, Passes
from footy_dagster.ratings.options.scenes import Points, as_pairs, heading

AVERAGED = (
    *("prior", "radians_off", "aside", "along", "led_by", "run_along", "run_towards"),
    *("in_view_by", "lane_lead", "room", "offside_by"),
)
# Metres along the ball's line at which teammates race opponents.
RACES = np.array([2, 4, 7, 10, 14, 18, 23, 29, 36, 45], np.float32)
# So many opponents, this near the line, may cut a pass out.
THREATS, THREAT_METRES = 6, 14
OF_THE_PASS = (
    *("mean_along", "mean_led_by", "anyone", "line_forward", "x", "ahead_of_team"),
    *("by_head", "held_seconds", "technique", "height", "foot", "presser_distance", "last_seconds", "y"),
    *("mean_aside", "mean_radians_off", "mean_offside_by", "mean_room", "mean_prior", "mean_run_along"),
    *("mean_run_towards", "steps_on_pitch", "steps_in_view", "real_end_x", "real_end_width", "real_sideways"),
    *("through_the_air", "along_the_ground", "best_spot", "real_lane_clear", "real_lane_lead", "real_room"),
    *("real_goal_side", "real_neighbour_distance", "mean_in_view_by", "mean_lane_lead", "second_presser_distance"),
)


def _on_the_line(passes: Passes, scene: Integers) -> list[tuple[Points, Points]]:
    """The opponents' places and velocities, and the teammates', with the ball played from zero along the real axis."""
    scenes, turn = passes.scenes, passes.line.conj()[scene, None]
    sides = (scenes.opponents, scenes.opponents_motion), (scenes.teammates, scenes.teammates_motion)
    return [((side[scene] - scenes.ball[scene, None]) * turn, motion[scene] * turn) for side, motion in sides]


def _flight_seconds(metres: Floats) -> Floats:
    return 0.15 + metres / 14


def _metres_short(side: tuple[Points, Points], spots: Floats) -> Floats:
    """How near a side's nearest player comes to each spot of the line by running on as he is. (passes, spots)."""
    places, motion = (values[:, :, None] for values in side)
    return np.abs(places + motion * 0.7 * _flight_seconds(spots).clip(max=0.8) - spots).min(axis=1).clip(max=99)


def _races(passes: Passes, scene: Integers) -> Features:
    """Wherever on its line the ball may have been meant to stop."""
    theirs, ours = (_metres_short(side, RACES) for side in _on_the_line(passes, scene))
    seconds = _flight_seconds(RACES)
    stretch, reached = theirs / (0.5 + 3 * seconds), np.exp(-((ours / (1.5 + 4 * seconds)).clip(max=4) ** 2))
    unblocked, anyone = expit(5 * (stretch - 0.45)).cumprod(axis=1), reached.sum(axis=1)
    features = {
        "along_the_ground": (reached * unblocked).sum(axis=1) / anyone,
        "through_the_air": (reached * expit((theirs - ours) / 3)).sum(axis=1) / anyone,
        "best_spot": (reached * unblocked).max(axis=1),
        "reached": np.log(anyone + 1e-4),
    }
    for spot, metres in enumerate(RACES[:7]):
        features[f"stretch_{metres:.0f}"] = stretch[:, spot].clip(max=4)
        features[f"race_{metres:.0f}"] = (theirs - ours)[:, spot].clip(-15, 15)
    return features


def struck_features(aims: Aims) -> Features:
    """For the likeliest receiver of each pass: the lane that the ball really took, as far as he may be."""
    passes, aim, p_meant, rows = aims.passes, aims.features, aims.p_meant, aims.likeliest
    scenes, scene = passes.scenes, passes.scene[rows]
    anyone = np.bincount(passes.scene, p_meant)[scene]
    features = {name: passes.features[name][rows] for name in TELLING} | {name: own[rows] for name, own in aim.items()}
    features |= {
        f"mean_{name}": np.bincount(passes.scene, p_meant * aim[name])[scene] / anyone.clip(1e-30) for name in AVERAGED
    }
    length = features["mean_along"].clip(3).astype(np.float32)
    lane = lane_features(scenes, scene, scenes.ball[scene] + passes.line[scene] * length)
    opponents, motion = _on_the_line(passes, scene)[0]
    beside = (opponents.real > 0) & (opponents.real < length[:, None] + 1)
    aside = np.abs(opponents.imag + motion.imag * (0.1 + opponents.real / 25).clip(0, 0.8))
    return features | {
        **{f"real_{name}": values for name, values in lane.items()},
        **_races(passes, scene),
        "real_lane_later": np.where(beside, aside, WIDE_OPEN).min(axis=1),
        "anyone": logit(anyone.clip(1e-3, 0.999)),
        "foot": scenes.places.foot[scene],
    }


def threat_features(aims: Aims, struck: Features) -> tuple[Integers, Floats, Features]:
    """For each opponent near the line of a pass: its row of `struck`, his metres from its end, and what he can do."""
    passes, rows = aims.passes, aims.likeliest
    scene, length = passes.scene[rows], struck["mean_along"].clip(3).astype(np.float32)
    (opponents, motion), (teammates, _) = _on_the_line(passes, scene)
    metres = np.abs(opponents - opponents.real.clip(0, length[:, None] + 10))
    ranked = np.sort(metres, axis=1)
    # The nearest counts wherever he is, so that somebody answers for every failure.
    limit = np.maximum(ranked[:, THREATS - 1].clip(max=THREAT_METRES), ranked[:, 0])
    number, slot = np.nonzero(metres <= limit[:, None])
    place, line, target = opponents[number, slot], passes.line[scene[number]], passes.target[rows[number]]
    past, side = place - length[number], np.sign(place.imag)
    receiver_aside = ((target - passes.scenes.ball[scene[number]]) * line.conj()).imag
    features = {f"pass_{name}": struck[name][number] for name in OF_THE_PASS} | {
        "along": place.real.clip(-10, 50),
        "aside": np.abs(place.imag),
        "distance": np.abs(place),
        "radians": np.sqrt(np.abs(np.angle(place))),
        "run_along": motion[number, slot].real,
        "run_away": motion[number, slot].imag * side,
        "beyond": past.real.clip(-25, 25),
        "from_the_end": np.abs(past),
        "behind_the_end": heading(past).real,
        "goal_side": (heading(past) * line).real,
        "side": side * line.imag,
        "receiver_on_his_side": side * receiver_aside.clip(-8, 8),
        "marking": np.abs(teammates[number] - place[:, None]).min(axis=1).clip(max=20),
        "is_keeper": passes.scenes.is_keeper[scene[number], slot],
        "low": struck["height"][number] == HEIGHTS.index("low"),
    }
    return number, np.abs(passes.scenes.opponents[scene[number], slot] - passes.end[scene[number]]), features


def end_features(passes: Passes, scene: Integers, meant_length: Floats) -> Features:
    """Of where the ball stopped, which gives the result away."""
    end, line = passes.end[scene].astype(np.complex64), passes.line[scene]
    features = lane_features(passes.scenes, scene, end)
    length, sides = features["length"], _on_the_line(passes, scene)
    for name, side in zip(("opponent", "teammate"), sides, strict=True):
        offsets = side[0] - length[:, None]
        nearest = offsets[np.arange(len(scene)), np.abs(offsets).argmin(axis=1)]
        features |= {
            name: np.abs(nearest).clip(max=WIDE_OPEN),
            f"{name}_beyond": nearest.real.clip(-WIDE_OPEN, WIDE_OPEN),
            f"{name}_ahead": (nearest * line).real.clip(-WIDE_OPEN, WIDE_OPEN),
            f"{name}_later": _metres_short(side, length[:, None, None])[:, 0],
        }
        features[f"{name}_stretch"] = features[f"{name}_later"] / (2 + length)
    features |= {
        "in_view_by": passes.scenes.places[scene].inside_by(as_pairs(end)[:, None])[:, 0].clip(-20, 20),
        "from_a_line": np.minimum(as_pairs(end), np.subtract(STANDARD_PITCH, as_pairs(end))).min(axis=1).clip(0, 4),
        "race": features["opponent"] - features["teammate"],
        "race_later": np.log((features["opponent_later"] + 0.5) / (features["teammate_later"] + 0.5)),
        "share_of_the_way": length / meant_length.clip(1),
    }
    return {f"stop_{name}": values for name, values in features.items()}
