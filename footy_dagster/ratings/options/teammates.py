"""What the models see of a teammate beyond the lane to him: where he stands in his team, and who is on the move."""

import numpy as np

from footy_dagster.ratings.arrays import Integers
from footy_dagster.ratings.features import MIDDLE, Features
from footy_dagster.ratings.options.lanes import WIDE_OPEN
from footy_dagster.ratings.options.scenes import FAR_AWAY, TEAM, Scenes, as_pairs, crowd, heading

# Seconds that the receiver and those around him run on for, and that an opponent has to step into the lane.
RUN_ON, STEP_IN = 0.7, 0.3


def shape_features(scenes: Scenes, scene: Integers, slot: Integers) -> Features:
    ball, team, target = scenes.ball[scene], scenes.teammates[scene], scenes.teammates[scene, slot]
    seen, turn = scenes.slots >= 0, heading(target - ball).conj()
    others = seen[scene] & (np.arange(TEAM) != slot[:, None])
    # Positive towards the opponents' goal line, on either flank.
    radians = np.angle((team - ball[:, None]) * turn[:, None]) * np.where(turn.imag < 0, -1, 1)[:, None].astype("f4")
    is_nearer = np.abs(scenes.teammates - scenes.ball[:, None])[scene] < np.abs(target - ball)[:, None]
    offsets, count = team - target[:, None], seen.sum(axis=1)
    gaps = {"forward": radians > 0, "backward": radians < 0, "nearer": is_nearer, "further": ~is_nearer}
    beyond = scenes.teammates + 8 * heading(scenes.teammates - scenes.ball[:, None])
    return {f"gap_{name}": np.where(others & own, np.abs(radians), np.pi).min(axis=1) for name, own in gaps.items()} | {
        "teammates": count[scene],
        "opponents": (scenes.opponents != FAR_AWAY).sum(axis=1)[scene],
        "teammates_ahead": (others & (offsets.real > 0)).sum(axis=1),
        "teammates_wider": (others & (offsets.imag * (target.imag - MIDDLE)[:, None] > 0)).sum(axis=1),
        "company": crowd(offsets, 0, 10) - 1,
        "ahead_of_team": target.real - ((scenes.teammates.real * seen).sum(axis=1) / count.clip(1))[scene],
        "view_at_ball": scenes.places.inside_by(as_pairs(scenes.ball)[:, None])[scene, 0].clip(0, WIDE_OPEN),
        "view_beyond": scenes.places.inside_by(as_pairs(beyond))[scene, slot].clip(-10, WIDE_OPEN),
        "from_keeper": (scenes.places.keeper & scenes.places.actor).any(axis=1)[scene],
    }


def motion_features(scenes: Scenes, scene: Integers, slot: Integers) -> Features:
    """Whoever's motion is not known stands still."""
    known, motion = np.isfinite(scenes.motion), np.nan_to_num(scenes.motion)
    ball, target, player = scenes.ball[scene], scenes.teammates[scene, slot], (scene, scenes.slots[scene, slot])
    opponents, theirs, turn = scenes.opponents[scene], scenes.opponents_motion[scene], heading(target - ball).conj()
    own, common = (
        scenes.teammates_motion[scene, slot],
        (motion.sum(axis=1) / known.sum(axis=1).clip(1)).astype(np.complex64)[scene],
    )
    presser = np.abs(scenes.opponents - scenes.ball[:, None]).argmin(axis=1)
    movers = {
        "receiver": own,
        "passer": (motion * scenes.places.actor).sum(axis=1)[scene],
        "everyone": common,
        "marker": theirs[np.arange(len(scene)), np.abs(opponents - target[:, None]).argmin(axis=1)],
        "presser": scenes.opponents_motion[scene, presser[scene]],
    }
    features: Features = {}
    for name, velocity in movers.items():
        turned = velocity * turn
        features |= {f"{name}_along": turned.real, f"{name}_across": turned.imag * np.sign(turn.imag)}
    later = target + RUN_ON * own
    lane = (opponents + STEP_IN * theirs - ball[:, None]) * heading(later - ball).conj()[:, None]
    beside = (lane.real > 0) & (lane.real < np.abs(target - ball)[:, None])
    return features | {
        "run_is_known": known[player],
        "run_seconds": np.nan_to_num(scenes.places.run_seconds)[scene],
        "run_forward": own.real,
        "run_outward": own.imag * np.sign(target.imag - MIDDLE),
        "run_speed": np.abs(own),
        "own_run_forward": known[player] * (own - common).real,
        "own_run_speed": known[player] * np.abs(own - common),
        "everyone_forward": common.real,
        "room_later": np.abs(opponents + RUN_ON * theirs - later[:, None]).min(axis=1).clip(max=WIDE_OPEN),
        "lane_radians_later": np.where(beside, np.abs(np.angle(lane)), np.pi / 2).min(axis=1),
    }
