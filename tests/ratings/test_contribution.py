import numpy as np
import pytest

from footy_dagster.ratings.contribution import value_before
from footy_dagster.ratings.labels import goals_ahead
from tests.ratings.moves import move, passage

GOAL = move("shot", (95, 34), None)


def test_the_window_is_ten_actions_with_this_one():
    scores, concedes = goals_ahead(passage(move(), move(), move(team="b"), *[move()] * 7, GOAL))
    assert scores.tolist() == [0, 1, 0, *[1] * 8]
    assert concedes.tolist() == [0, 0, 1, *[0] * 8]


def test_the_window_ends_at_the_first_goal():
    scores, concedes = goals_ahead(passage(move(), GOAL, move(team="b"), GOAL | {"team_id": "b"}))
    assert (scores.tolist(), concedes.tolist()) == ([1, 1, 1, 1], [0, 0, 0, 0])


@pytest.mark.parametrize("later", [{"period": 2}, {"match_id": "next"}])
def test_nothing_reaches_across_a_break(rater, later):
    after = [move(**later), GOAL | later]
    one, other = passage(move(), *after), passage(move("cross", (100, 5), (99, 34), team="b"), *after)
    assert goals_ahead(one)[0].tolist() == [0, 1, 1]
    for name, values in rater.rate(one).items():
        np.testing.assert_array_equal(values[1:], rater.rate(other)[name][1:], name)


def test_later_shots_can_count_as_their_chances():
    actions = passage(move(), GOAL | {"result": "fail"}, GOAL)
    assert goals_ahead(actions, np.array([0, 0.25, 0.5]))[0].tolist() == [0.75, 0.5, 1]


def test_the_labels_of_a_batch_are_those_of_a_plain_loop():
    random = np.random.default_rng(0)
    kinds = [move(), move(result="owngoal"), GOAL, GOAL | {"result": "fail"}]
    rows = [
        kinds[kind] | {"team_id": random.choice(["a", "b"]), "match_id": str(row // 200), "period": row // 50 % 4 + 1}
        for row, kind in enumerate(random.choice(4, 600, p=[0.8, 0.02, 0.03, 0.15]))
    ]
    actions = passage(*rows)
    xg = random.random(600) * [row["action_type"] == "shot" for row in rows]
    expected = np.zeros((2, 600))
    for row in range(600):
        for later in range(row, min(row + 10, (row // 50 + 1) * 50)):
            goal, own_goal = actions.goal[later], actions.own_goal[later]
            against = (rows[row]["team_id"] != rows[later]["team_id"]) != own_goal
            expected[int(against), row] += 1 if own_goal else goal if later == row else xg[later]
            if goal or own_goal:
                break
    assert np.array(goals_ahead(actions, xg)) == pytest.approx(expected.clip(max=1), abs=1e-6)


def test_contribution_is_the_change_in_value_from_the_acting_side():
    actions = passage(move(), move(), move(team="b"), move("corner_crossed", team="b"))
    after = np.array([0.1, 0.2, 0.0, 0.1])
    found = after - value_before(actions, after, np.array([0, np.nan, np.nan, 0.04]))
    assert found == pytest.approx([0.1, 0.1, 0.2, 0.06])


def test_no_rating_sees_what_comes_after_the_action(rater):
    attack = [move(), move("take_on", (60, 34), (66, 30)), move("cross", (95, 8), None, "fail")]
    alone = rater.rate(passage(*attack))
    followed = rater.rate(passage(*attack, move("interception", (5, 50), team="b"), GOAL))
    for name in ("p_scores", "p_concedes", "p_success", "contribution", "decision", "execution"):
        assert followed[name][:3].tolist() == alone[name].tolist(), name
