"""The lane features against a plain twin, which takes one player at a time."""

import math

import duckdb
import numpy as np
import pandas as pd

from footy_dagster.ratings.options.lanes import lane_features
from footy_dagster.ratings.options.passes import Passes
from footy_dagster.ratings.options.scenes import Scenes
from tests.options.scenes import frame, places_of
from tests.ratings.moves import move, table


def seen_from(origin, towards, player):
    """His metres along the line between two points, and to its left."""
    radians = math.atan2(player[1] - origin[1], player[0] - origin[0])
    radians -= math.atan2(towards[1] - origin[1], towards[0] - origin[0])
    return math.dist(origin, player) * math.cos(radians), math.dist(origin, player) * math.sin(radians)


def plain_pressure(spot, opponents):
    free = 1
    for player in opponents:
        metres = math.dist(spot, player)
        ahead = (1 + seen_from(spot, (105, 34), player)[0] / metres) / 2
        free *= 1 - max(1 - metres / (3 + 6 * (ahead**3 + 0.3 * ahead) / 1.3), 0) ** 1.75
    return 1 - free


def plain_lane(ball, target, teammates, opponents):
    length = math.dist(ball, target)

    def in_lane(players):
        """Radians off it, metres beside it, along it and from the ball."""
        turned = [seen_from(ball, target, player) for player in players]
        return [(abs(math.atan2(y, x)), abs(y), x, math.hypot(x, y)) for x, y in turned if 0 < x < length + 1]

    def about(metres_along, spread):
        return sum(
            math.exp(-((math.dist(seen_from(ball, target, o), (metres_along, 0)) / spread) ** 2)) for o in opponents
        )

    leads = []
    for along, aside in (seen_from(ball, target, player) for player in opponents):
        meeting = min(max(along + 0.35 * abs(aside), 0), length)
        leads.append(math.hypot(along - meeting, aside) / 5 - meeting / 15)
    lane, others = in_lane(opponents), [player for player in teammates if player != target]
    marker, *further = sorted(opponents, key=lambda player: math.dist(player, target))
    presser, room = min(opponents, key=lambda player: math.dist(player, ball)), math.dist(marker, target)
    return {
        "length": length,
        "forward": target[0] - ball[0],
        "sideways": (target[1] - ball[1]) * (1 if ball[1] >= 34 else -1),
        "direction": (target[0] - ball[0]) / length,
        "end_x": target[0],
        "end_width": abs(target[1] - 34),
        "end_goal_distance": math.dist(target, (105, 34)),
        "lane_metres": min([30, *(own[1] for own in lane)]),
        "lane_radians": min([math.pi, *(own[0] for own in lane)]),
        "lane_lead": min(4, *leads),
        "lane_crowd": sum(math.exp(-((own[0] / 0.25) ** 2)) for own in lane),
        "lane_clear": sum(math.log(max(1 / (1 + math.exp(-math.pi / 3**0.5 / 0.45 * (s + 0.5))), 1e-4)) for s in leads),
        "blocker_distance": min(min(lane)[3], 30) if lane else 30,
        "at_his_feet": about(1.5, 1.2),
        "stepping_in": about(length - 2, 2),
        "passed_by": sum(own[2] < length and own[1] < 10 for own in lane),
        "presser_radians": abs(math.atan2(*seen_from(ball, target, presser)[::-1])),
        "room": min(room, 30),
        "marker_behind": (seen_from(ball, target, marker)[0] - length) / room,
        "marker_goal_side": (marker[0] - target[0]) / room,
        "second_room": min([30, *(math.dist(player, target) for player in further)]),
        "end_pressure": plain_pressure(target, opponents),
        "goal_side": sum(player[0] > target[0] for player in opponents),
        "neighbour_distance": min([30, *(math.dist(player, target) for player in others)]),
        "teammate_radians": min([math.pi, *(own[0] for own in in_lane(others))]),
        "nearer_teammates": sum(math.dist(ball, player) < length for player in others),
    }


def test_a_batch_of_lanes_is_what_each_gives_by_itself():
    random, moves, frames, plain = np.random.default_rng(1), [], [], []
    for number in range(60):
        sizes = 1, *random.integers(1, 11, 2)
        (ball,), teammates, opponents = (list(map(tuple, random.uniform((30, 1), (80, 67), (n, 2)))) for n in sizes)
        moves.append(move("pass", ball, teammates[0], action_id=number))
        frames.append(frame(ball, teammates, opponents, keeper=None, match_id="m", action_id=number))
        plain += [plain_lane(ball, target, teammates, opponents) for target in teammates]
    passes = Passes.of(Scenes.of(duckdb.from_df(table(*moves)), places_of(frames)))
    found = pd.DataFrame(lane_features(passes.scenes, passes.scene, passes.target))
    pd.testing.assert_frame_equal(found, pd.DataFrame(plain), check_dtype=False, atol=1e-3)
