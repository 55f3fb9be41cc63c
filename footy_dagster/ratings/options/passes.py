"""The teammates in view, and which of them a pass was meant for."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from footy_dagster.ratings.arrays import SUCCESS, Flags, Floats, Integers, of_type
from footy_dagster.ratings.features import Features
from footy_dagster.ratings.options.lanes import WIDE_OPEN, lane_features, passer_features
from footy_dagster.ratings.options.scenes import Points, Scenes, as_pairs, as_points, heading
from footy_dagster.ratings.options.teammates import motion_features, shape_features

OPEN_PLAY_PASSES = ("pass", "cross")
# A pass that points further than this from every teammate in view was meant for someone else, or for nobody.
IN_LINE_RADIANS = 0.6
# How far a pass strays from where its receiver stood: an angle, and metres to the side.
STRAY_RADIANS, STRAY_METRES = 0.12, 0.8
SHORTEST_PASS = 0.5
# A teammate this near may have run to a spot that is out of view.
RAN_OUT_OF_VIEW = 6.0
# Of the features, these bear most on a pass's success.
TELLING = (
    *("y", "by_head", "pressure", "presser_distance", "second_presser_distance", "held_seconds", "last_seconds"),
    *("last_travel", "last_start_sideways", "last_start_forward", "last_start_gap", "second_last_seconds"),
    *("lane_metres", "lane_radians", "lane_crowd", "lane_clear", "at_his_feet", "stepping_in", "second_room"),
    *("end_width", "end_goal_distance", "goal_side", "ahead_of_team", "teammates_ahead", "view_at_ball"),
    *("own_run_forward", "passer_along", "passer_across", "room_later", "lane_radians_later", "run_seconds"),
)


@dataclass(frozen=True)
class Passes:
    """A row for each teammate in view: his scene, and his slot in it."""

    scenes: Scenes
    scene: Integers
    slot: Integers

    @classmethod
    def of(cls, scenes: Scenes) -> "Passes":
        return cls(scenes, *np.nonzero(scenes.slots >= 0))

    def __len__(self) -> int:
        return len(self.scene)

    @cached_property
    def target(self) -> Points:
        return self.scenes.teammates[self.scene, self.slot]

    @cached_property
    def offside(self) -> Flags:
        return self.scenes.offside_by[self.scene, self.slot] > 0

    @cached_property
    def lanes(self) -> Features:
        """All that the physical models need."""
        scenes, rows = self.scenes, (self.scene, self.slot)
        return lane_features(scenes, self.scene, self.target) | {
            "by_head": scenes.by_head[self.scene],
            "pressure": scenes.pressure[self.scene],
            "offside_by": scenes.offside_by[rows].clip(-WIDE_OPEN),
            "in_view_by": scenes.places.inside_by(as_pairs(scenes.teammates))[rows].clip(-WIDE_OPEN, WIDE_OPEN),
            "to_keeper": scenes.places.keeper[self.scene, scenes.slots[rows]],
        }

    @cached_property
    def features(self) -> Features:
        rows = self.scenes, self.scene, self.slot
        passer = passer_features(self.scenes, self.scene, self.target)
        return self.lanes | passer | shape_features(*rows) | motion_features(*rows)

    @cached_property
    def how_played(self) -> Features:
        """For each scene. It is known of the pass that was chosen alone."""
        actions, rows = self.scenes.actions, self.scenes.rows
        crossed = of_type(actions.type[rows], ["cross"])
        return {"crossed": crossed, "technique": actions.technique[rows], "height": self.scenes.places.height}

    @cached_property
    def end(self) -> Points:
        """Where each scene's pass stopped, and NaN if it was no pass or went nowhere."""
        actions, rows = self.scenes.actions, self.scenes.rows
        start, end = actions.start_x[rows] + 1j * actions.start_y[rows], actions.end_x[rows] + 1j * actions.end_y[rows]
        passed = of_type(actions.type[rows], OPEN_PLAY_PASSES) & (np.abs(end - start) >= SHORTEST_PASS)
        return np.where(passed, end, np.nan)

    @cached_property
    def line(self) -> Points:
        """The way that each scene's ball went, one metre long, or zero."""
        actions, rows = self.scenes.actions, self.scenes.rows
        return heading(np.nan_to_num(self.end - (actions.start_x[rows] + 1j * actions.start_y[rows])))

    @cached_property
    def radians_off(self) -> Floats:
        """Between that way and each teammate."""
        angle = np.angle((self.target - self.scenes.ball[self.scene]) * self.line.conj()[self.scene])
        return np.where(np.isnan(self.end)[self.scene], np.nan, np.abs(angle))

    @property
    def succeeded(self) -> Flags:
        return self.scenes.actions.result[self.scenes.rows[self.scene]] == SUCCESS

    def best(self, scores: Floats) -> Integers:
        """The row with the highest score in each scene that has one which is not NaN."""
        table = np.full(self.scenes.slots.shape, -np.inf)
        table[self.scene, self.slot] = np.nan_to_num(scores, nan=-np.inf, neginf=-np.inf)
        return np.flatnonzero((table.argmax(axis=1)[self.scene] == self.slot) & np.isfinite(scores))

    def aimed_at(self, p_chosen: Floats) -> Integers:
        """The rows of the likeliest receivers, from the passes' directions alone.

        A failed pass ends where it was cut out, so its length would give its result away.
        """
        spread = STRAY_RADIANS + STRAY_METRES / (self.lanes["length"] + 2)
        # Student's t with four degrees of freedom.
        likelihood = (1 + (self.radians_off / spread) ** 2 / 4) ** -2.5 / spread
        return self.best(np.where(self.radians_off < IN_LINE_RADIANS, p_chosen * likelihood, np.nan))

    def _nearest(self, spots: Points, out_of_view: float) -> Integers:
        in_view = self.scenes.places.inside_by(as_pairs(np.nan_to_num(spots))[:, None])[:, 0] > 0
        metres = np.abs(self.target - spots[self.scene])
        return self.best(np.where(in_view[self.scene] | (metres < out_of_view), -metres, np.nan))

    def _completed_ends(self, others: Points | float) -> Points:
        return np.where(self.scenes.actions.result[self.scenes.rows] == SUCCESS, self.end, others)

    def receivers(self) -> Integers:
        """The rows of those nearest the end of a completed pass that ended in view. It reads the result."""
        return self._nearest(self._completed_ends(np.nan), 0)

    def meant(self) -> tuple[Flags, Flags]:
        """Rows whose pass is known to have been meant for some spot, and those of the teammates there, if in view.

        It reads what came after, so it is for teaching and scoring alone.
        """
        spots = np.where(np.isnan(self.end), np.nan, self._completed_ends(as_points(self.scenes.places.meant_for)))
        return np.isfinite(spots)[self.scene], np.isin(np.arange(len(self)), self._nearest(spots, RAN_OUT_OF_VIEW))
