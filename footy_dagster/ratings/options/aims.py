"""Whom a pass was meant for, from its direction and its height, but never from how far it went."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from footy_dagster.ratings.arrays import Floats, Integers
from footy_dagster.ratings.features import Features
from footy_dagster.ratings.options.passes import IN_LINE_RADIANS, Passes
from footy_dagster.ratings.options.scenes import as_pairs, on_pitch

# A teammate counts as the one whom a pass was meant for from this chance on.
SURE_ENOUGH = 0.4
STEPS_ALONG = np.arange(2, 62, 3, dtype=np.float32)
OF_THE_TEAMMATE = ("x", "length", "in_view_by", "lane_lead", "room", "offside_by", "to_keeper")


def aim_features(passes: Passes, p_chosen: Floats) -> Features:
    """For each teammate: how the ball's line lies to him."""
    scenes, scene, line = passes.scenes, passes.scene, passes.line
    offset = (passes.target - scenes.ball[scene]) * line.conj()[scene]
    run = scenes.teammates_motion[scene, passes.slot] * line.conj()[scene]
    ahead = scenes.ball[:, None] + line[:, None] * STEPS_ALONG
    return {name: passes.features[name] for name in OF_THE_TEAMMATE} | {
        **{name: values[scene] for name, values in passes.how_played.items()},
        "prior": np.log(p_chosen.clip(1e-4)),
        "radians_off": np.sqrt(np.nan_to_num(passes.radians_off)),
        "aside": np.abs(offset.imag),
        "along": offset.real,
        # Metres by which the ball passes him on the goal side.
        "led_by": (offset.imag * line.imag[scene]).clip(-15, 15),
        "led": np.sign(offset.imag) * line.imag[scene],
        "run_along": run.real,
        "run_towards": -run.imag * np.sign(offset.imag),
        "line_forward": line.real[scene],
        "steps_in_view": (scenes.places.inside_by(as_pairs(ahead)) > 0).sum(axis=1)[scene],
        "steps_on_pitch": (np.abs(on_pitch(ahead) - ahead) < 0.5).sum(axis=1)[scene],
    }


@dataclass(frozen=True)
class Aims:
    """`p_meant` is each teammate's chance. What a scene's leave over is that of someone out of view."""

    passes: Passes
    features: Features
    p_meant: Floats

    @cached_property
    def likeliest(self) -> Integers:
        return self.passes.best(np.where(np.isnan(self.passes.radians_off), np.nan, self.p_meant))

    @property
    def sure(self) -> Integers:
        """A ball far from his line was played into space, which his own place cannot value."""
        rows = self.likeliest
        return rows[(self.p_meant[rows] >= SURE_ENOUGH) & (self.passes.radians_off[rows] < IN_LINE_RADIANS)]
