import numpy as np
import pytest

from footy_dagster.ratings.arrays import TYPES
from tests.ratings.moves import move, passage


def rate_last(rater, action):
    """The ratings of an action that follows two passes up to its start."""
    x, y = action["start_x"], action["start_y"]
    before = [move(start=(x - 20, y), end=(x - 10, y)), move(start=(x - 10, y), end=(x, y))]
    return {name: values[-1] for name, values in rater.rate(passage(*before, action)).items()}


@pytest.mark.parametrize("action_type", [name for name in TYPES if name != "bad_touch"])
def test_the_real_result_does_not_move_the_decision(rater, action_type):
    results = ("success", "fail", "offside", "owngoal", "red_card")
    rated = [rate_last(rater, move(action_type, (85, 20), (95, 30), result)) for result in results]
    assert len({(row["decision"], row["p_success"]) for row in rated}) == 1
    assert rated[0]["execution"] - rated[1]["execution"] == pytest.approx(1)


@pytest.mark.parametrize("action_type", ["shot", "take_on", "tackle", "interception", "clearance"])
def test_an_end_that_is_a_result_is_not_looked_at(rater, action_type):
    rated = [rate_last(rater, move(action_type, (90, 30), end, "fail")) for end in ((105, 34), (60, 0), None)]
    assert len({(row["decision"], row["p_success"]) for row in rated}) == 1


def test_what_nobody_chose_is_no_decision(rater):
    actions = passage(move(), move("dribble"), move("dribble", inferred=True), move("bad_touch", result="fail"))
    assert np.isnan(rater.rate(actions)["decision"]).tolist() == [False, False, True, True]


def test_a_tackle_is_not_judged_by_the_take_on_that_it_answers(rater):
    def tackle(won):
        take_on = move("take_on", (70, 20), (74, 20), "fail" if won else "success", seconds=603)
        answer = move("tackle", (35, 48), (35, 48), "success" if won else "fail", "b", seconds=603.2)
        rated = rater.rate(passage(move(end=(70, 20)), take_on, answer))
        return rated["decision"][-1], rated["p_success"][-1]

    assert tackle(won=True) == tackle(won=False)


def after_a_failed_tackle_in_the_box(rater, kind, result):
    attack = move(start=(80, 20), end=(95, 24)), move("take_on", (95, 24), (97, 24), seconds=603)
    beaten = move("tackle", (10, 44), (9, 44), "fail", "b", seconds=603)
    return rater.rate(passage(*attack, beaten, move(kind, (9, 44), (9, 44), result, "b", seconds=605)))["decision"][-1]


@pytest.mark.parametrize("kind", ["tackle", "clearance", "interception"])
def test_giving_no_penalty_away_is_no_great_decision(raters, kind):
    assert max(after_a_failed_tackle_in_the_box(rater, kind, "fail") for rater in raters) < 0.05


def test_a_foul_costs_what_it_gives_away_from_the_state_before(rater):
    assert after_a_failed_tackle_in_the_box(rater, "foul", "fail") < -0.4
    blocked = move("shot", (96, 34), None, "fail"), move("foul", (99, 34), (99, 34), "fail")
    rated = rater.rate(passage(move("cross", (90, 5), (96, 34)), *blocked))
    assert -0.1 < rated["decision"][-1] < 0


@pytest.mark.parametrize("blocked_end", [None, (94, 8), (95, 9)])
def test_a_blocked_cross_gets_an_ordinary_chance_of_success(rater, blocked_end):
    def mean_chance(ends):
        attacks = [(move(start=(80, 12), end=(94, 8)), move("cross", (94, 8), end, "fail")) for end in ends]
        return rater.rate(passage(*(action for attack in attacks for action in attack)))["p_success"][1::2].mean()

    ordinary = np.random.default_rng(0).normal((96, 32), (4, 9), (200, 2)).clip(1, (104, 67))
    assert mean_chance([blocked_end] * 200) == pytest.approx(mean_chance(map(tuple, ordinary)), abs=0.06)


def test_a_simple_pass_straight_out_of_play_is_badly_executed(rater):
    assert rate_last(rater, move("pass", (40, 15), (42, 0), "fail"))["execution"] < -0.6


def test_the_three_examples_of_the_paper_come_in_its_order(rater):
    long_goal = rate_last(rater, move("shot", (70, 34), (105, 34)))
    long_pass = rate_last(rater, move("pass", (30, 60), (62, 8), technique="high"))
    missed_through_ball = rate_last(rater, move("pass", (78, 34), (98, 34), "fail", technique="through"))
    assert long_goal["contribution"] > long_pass["contribution"] > missed_through_ball["contribution"]
    assert long_goal["execution"] > long_pass["execution"] > 0.15
    assert missed_through_ball["execution"] < -0.15
    assert missed_through_ball["decision"] > long_pass["decision"]
