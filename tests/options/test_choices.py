import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from footy_dagster import rate
from tests.options.scenes import judged, passes_to
from tests.reports.test_findings import sections, unsupported
from tests.running import query

# Two attackers are through, and the one on the ball is wide.
WIDE, FREE, BEHIND = (96, 50), (95, 34), (80, 55)
BREAK = [FREE, BEHIND], [(97, 53), (84, 20), (80, 40)]
MIDFIELD = (60, 34)
# Everyone ahead of him is marked, with an opponent in the lane.
SHUT_OFF = [(45, 34), (72, 44), (73, 26)], [(62, 34), (66, 39), (67, 30), (72.5, 45), (73.5, 25), (82, 34)]


def test_ignoring_a_free_teammate_in_front_of_goal_is_a_bad_decision():
    back, options = judged(WIDE, BEHIND, *BREAK)
    square, _ = judged(WIDE, FREE, *BREAK)
    assert back["decision"] < -0.05 < 0.05 < square["decision"]
    assert (back["regret"] > 0.1, square["regret"]) == (True, 0)
    assert tuple(options.loc[options["value"].idxmax(), ["x", "y"]]) == FREE


def test_a_backward_pass_with_nothing_else_on_is_not():
    shut_off, _ = judged(MIDFIELD, (45, 34), *SHUT_OFF)
    open_ahead, _ = judged(MIDFIELD, (45, 34), [(45, 34), (80, 36)], [(58, 25), (65, 15), (66, 55), (88, 15)])
    assert shut_off["decision"] > -0.001
    assert 5 * shut_off["regret"] < open_ahead["regret"]
    assert shut_off["physical_pressure"] > 0.5 > 0.1 > open_ahead["physical_pressure"]


@pytest.mark.parametrize(("result", "share"), [("fail", 1), ("offside", 1), ("fail", 0.3), ("fail", 1.8)])
@pytest.mark.parametrize("target", [(72, 44), (45, 34)])
def test_the_result_cannot_move_a_decision(target, result, share):
    """The second teammate stands in line with the first, where a ball that is cut out ends."""
    teammates, opponents = [*SHUT_OFF[0], (64, 37.5)], SHUT_OFF[1]
    end = tuple(np.add(MIDFIELD, share * np.subtract(target, MIDFIELD)))
    made, options = judged(MIDFIELD, target, teammates, opponents)
    missed, same_options = judged(MIDFIELD, end, teammates, opponents, result=result)
    pd.testing.assert_frame_equal(options, same_options)
    assert list(made[["decision", "regret"]]) == list(missed[["decision", "regret"]])
    assert made["execution"] - missed["execution"] == pytest.approx(1)


def test_a_goal_is_no_better_a_decision_than_a_miss():
    goal, miss = (judged(WIDE, (105, 34), *BREAK, "shot", result)[0] for result in ("success", "fail"))
    assert list(goal[["decision", "regret", "xg"]]) == list(miss[["decision", "regret", "xg"]])


@pytest.mark.parametrize(
    ("ball", "runner", "keeper", "offside"),
    [
        ((70, 34), (86, 40), (103, 34), True),
        ((70, 34), (85, 40), (103, 34), False),  # level
        ((70, 34), (86, 40), None, True),  # The keeper is out of view, and counts.
        ((90, 20), (89, 40), (103, 34), False),  # behind the ball
    ],
)
def test_an_offside_teammate_is_no_option(ball, runner, keeper, offside):
    _, options = judged(ball, (60, 34), [(60, 34), runner], [(85, 30), (80, 50)], keeper=keeper)
    assert passes_to(options) == {(60, 34)} | (set() if offside else {runner})
    assert (options["p_chosen"].sum(), options["chosen"].sum()) == (pytest.approx(1), 1)


def test_a_pass_to_an_offside_teammate_is_listed_and_unlikely_to_stand():
    chances = [
        judged((70, 34), (86, 40), [(60, 34), (86, 40)], [(line, 20)])[1].query("chosen")["p_success"].item()
        for line in (85, 87)
    ]
    assert chances[0] < chances[1] / 2


def test_the_ratings_follow_from_the_options():
    rated, options = judged(WIDE, BEHIND, *BREAK)
    chosen = options.loc[options["chosen"], "value"].item()
    assert sorted(options["kind"]) == ["keep", "pass", "pass", "shot"]
    assert rated["decision"] == pytest.approx(chosen - options["p_chosen"] @ options["value"])
    assert rated["regret"] == pytest.approx(options["value"].max() - chosen)


def test_what_lies_outside_the_picture_is_unknown_and_not_empty():
    cut_off = (0, 95, 95, 0), (0, 0, 68, 68)
    seen, unseen = (
        judged((92, 34), (94, 45), [(94, 45), (70, 34)], [(75, 20), (94.5, 5)], keeper=None, **picture)[1]
        for picture in ({}, {"area": cut_off})
    )
    assert unseen.query("chosen")["p_success"].item() < seen.query("chosen")["p_success"].item()
    assert unseen.query("kind == 'shot'")["p_success"].item() < seen.query("kind == 'shot'")["p_success"].item()
    to_nobody, options = judged((80, 34), (80, 5), [(85, 45), (70, 34)], [(75, 20)])
    assert (np.isnan(to_nobody["regret"]), options.empty, to_nobody["physical_pressure"]) == (True, True, 0)


def test_defenders_in_the_way_lower_xg_and_an_empty_goal_raises_it():
    empty, usual, blocked = (
        judged((92, 34), (105, 34), [], opponents, "shot", keeper=keeper)[0]["xg"]
        for opponents, keeper in (([], (100, 55)), ([], (103, 34)), ([(95, 34.3), (95, 33.5)], (103, 34)))
    )
    assert empty > usual > blocked


def test_a_360_keeper_is_believed_only_where_he_has_come_out_to_the_ball():
    def values(keeper):
        options = judged((92, 40), (93, 30), [(92, 30)], [(85, 40)], keeper=keeper, source="three_sixty")[1]
        return options.set_index("kind")["value"]

    at_home, misplaced, drawn = values((103.5, 34)), values((104, 20)), values((98, 42))
    assert drawn["pass"] > 1.1 * at_home["pass"]
    assert misplaced["pass"] == pytest.approx(at_home["pass"], rel=0.03)
    assert drawn["shot"] <= misplaced["shot"] == at_home["shot"]


def test_a_first_time_ball_makes_a_worse_shot_and_a_teammate_at_his_elbow_is_no_option():
    set_up, first_time = (
        judged((92, 34), (85, 34), [(85, 34), (92, 36)], [(80, 40)], held_seconds=seconds)[1] for seconds in (1, 0)
    )
    assert passes_to(set_up) == {(85, 34)}
    assert first_time.query("kind == 'shot'")["p_success"].item() < set_up.query("kind == 'shot'")["p_success"].item()


def test_rate_takes_tracking_and_keeps_the_rows(shared_data):
    folder = shared_data / "idsse" / "twenty-minutes"
    actions = pd.read_csv(folder / "actions.csv").sample(frac=1, random_state=0)
    plain, rated = rate(actions), rate(actions, pd.read_parquet(folder / "tracking.parquet"))
    assert rated.index.equals(actions.index)
    assert rated["event_decision"].equals(plain["decision"])
    assert rated["contribution"].equals(plain["contribution"])
    with_options = rated["decision_kind"].isin(["options"])
    assert with_options.equals(rated["regret"].notna())
    assert with_options[actions["action_type"] == "pass"].mean() > 0.6
    assert rated.loc[~with_options, "decision"].equals(plain.loc[~with_options, "decision"])
    assert rated["physical_pressure"].dropna().between(0, 1).all()


def test_the_demo_draws_a_matchs_and_a_players_choices_from_their_sql(demo_home):
    [(match, player)] = query(
        demo_home,
        "select match_id, player_id from rated_actions() order by regret desc limit 1",
    )
    for kind, subject in (("match", match), ("player", player)):
        [(section, results)] = [found for found in sections(demo_home, kind, subject) if "worst" in found[0].title]
        assert "costliest" in section.finding
        assert unsupported(section, results) == []
        axes = section.panels[-1].draw(Figure(layout="constrained"))
        assert (len(axes.images), len(axes.texts)) == (1, 2)
        assert sum(len(dots.get_offsets()) for dots in axes.collections[-3:-1]) == 22


def test_which_matches_have_places_moves_no_players_rating(demo_home):
    [(mixed, worst)] = query(
        demo_home,
        """select count(*) filter (kinds = 2), max(abs(decision_avg - from_events)) from player_ratings join (
            select player_id, avg(event_decision) as from_events, count(distinct decision_kind) as kinds
            from actions join action_ratings using (match_id, action_id) group by all
        ) using (player_id) where pressure_band = 'all'""",
    )
    assert mixed > 0
    assert worst < 1e-6
