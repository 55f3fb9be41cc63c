"""What the sections say, without drawing them."""

import re

import numpy as np
import pandas as pd
import pytest

from footy_dagster.reports.asking import Typed, ask
from footy_dagster.reports.catalogue import REPORTS
from footy_dagster.reports.section import Missing
from footy_dagster.reports.sections import coaching, comparison, match, standing
from footy_dagster.storage.snapshots import connect
from tests.running import query

NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
# Units, dates, the clock, a list's own numbering and what the reader asked for are not results.
NOT_RESULTS = re.compile(
    r"(?:[Pp]er|in|from) (?:90|100)\b|\d+ [A-Z][a-z]+ \d{4}|\d{4}(?:/\d+)?\b"
    r"|[\d+]+'|\d+:\d\d|^\d+\. |aged \d+|(?:at|where|under) 1\b|over 99"
)


def sections(home, kind, *words, **options):
    """Each section that can be shown, with the rows that its SQL gives when it is run afresh."""
    about, answers = REPORTS[kind]
    with connect(home) as connection:
        question = ask(connection, home, about, Typed(words, **options))
        for answer in answers:
            question.reader.asked.clear()
            try:
                section = answer(question)
            except Missing:
                continue
            if section:
                yield section, [connection.sql(sql).df() for sql in question.reader.asked]


def unsupported(section, results):
    """The numbers in a section that are no cell of the results, as it is or in percent."""
    cells = np.abs(np.concatenate([rows.select_dtypes("number").astype(float).to_numpy().ravel() for rows in results]))
    words = [section.finding, *section.facts.values()]
    words += [] if section.table is None else list(section.table.astype(str).to_numpy().ravel())
    names = {
        text
        for rows in results
        for text in rows.select_dtypes(exclude="number").to_numpy().ravel()
        if isinstance(text, str) and not text.isdigit()
    }
    missing = []
    for text in map(str, words):
        for name in filter(NUMBER.search, names):
            text = text.replace(name, "")
        for said in NUMBER.findall(NOT_RESULTS.sub("", text)):
            value, step = float(said.replace(",", "")), 0.1 ** len(said.partition(".")[2])
            if not (np.abs(np.append(cells, 100 * cells) - value) <= 0.501 * step).any():
                missing.append(said)
    return missing


@pytest.fixture(scope="module")
def by_role(demo_home):
    return dict(query(demo_home, "select role, arg_max(player_id, minutes) from player_profiles() group by role"))


@pytest.mark.parametrize(
    ("kind", "subjects"),
    [
        ("player", ["player"]),
        ("player", ["goalkeeper"]),
        ("player", ["centre_back"]),
        ("team", ["team"]),
        ("match", ["untracked"]),
        ("match", ["tracked"]),
        ("replace", ["player"]),
        ("compare", ["player", "other", "goalkeeper"]),
        ("compare", ["team", "side"]),
        ("talents", []),
        ("pressure", []),
        ("fatigue", []),
    ],
)
def test_each_sections_sql_gives_its_numbers(demo_home, ids, by_role, kind, subjects):
    [(untracked,)] = query(demo_home, "select min(match_id) from matches where not has_tracking")
    words = [(ids | by_role).get(subject, untracked) for subject in subjects]
    found = list(sections(demo_home, kind, *words, max_age=40 if kind == "talents" else None))
    assert found
    assert {one.title: wrong for one, results in found if (wrong := unsupported(one, results))} == {}


def test_a_number_that_the_sql_does_not_give_is_noticed(demo_home, ids):
    (first, _), (_, others) = list(sections(demo_home, "team", ids["team"]))[:2]
    assert unsupported(first, others)


def test_a_keeper_is_judged_on_shots_and_a_centre_back_with_a_caution(demo_home, by_role):
    keeper, _ = next(sections(demo_home, "player", by_role["goalkeeper"]))
    [(goals, shots)] = query(
        demo_home, f"select sum(conceded::int), count(*) from shots_faced where player_id = '{by_role['goalkeeper']}'"
    )
    assert f"{goals} of {shots} on target" in keeper.finding
    defender, _ = next(sections(demo_home, "player", by_role["centre_back"]))
    assert "won the ball" in defender.finding
    assert standing.CENTRE_BACKS in defender.finding


@pytest.mark.parametrize(
    ("place", "percentile", "said"),
    [
        (1, 100, "more often than any other regular left back"),
        (3, 90, "more often than 90% of regular left backs"),
        (11, 50, "about as often as the average left back"),
        (19, 10, "less often than 90% of regular left backs"),
        (None, None, "more often than the average left back"),
    ],
)
def test_a_figure_is_said_with_its_yardstick(place, percentile, said):
    row = {"measure": "ball_wins", "role": "left_back", "per_90": 5.0, "role_per_90": 4.0, "regulars": 21}
    row |= {"place": place, "percentile": percentile, "percent_better": percentile and 100 - percentile}
    assert standing.sentence("A", pd.Series(row)) == f"A won the ball {said}: 5.0 times per 90, against 4.0."


def test_the_least_costly_fouls_are_no_strength():
    values = pd.DataFrame({"foul": [-0.005, -0.03], "cross": [0.01, 0.09]}, ["A", "B"])
    assert (
        comparison._strengths(values)
        == "B gets more out of crosses than the others: 0.09 goals per 90, against 0.01 for A."
    )


@pytest.mark.parametrize(
    ("share", "low", "said"), [(1.0, 0.7, "worth watching"), (1.0, 0.5, "Luck could"), (0.5, 0.2, "nothing unusual")]
)
def test_only_a_share_of_poor_choices_within_the_roles_is_nothing_unusual(share, low, said):
    habit = pd.Series({"share": share, "role_share": 0.6, "times_p90_low": low, "expected_times_p90": 0.6})
    assert said in coaching._conclusion(habit)


def test_a_shoot_out_has_its_winner_and_its_score(edited, ids):
    own = f"match_id = '{ids['match']}'"
    home = edited(f"""
        update matches set home_goals = 1, away_goals = 1, winner_team_id = away_team_id where {own};
        insert into penalties by name
        select match_id, kick, if(kick % 2 = 1, home_team_id, away_team_id) as team_id, true as in_shoot_out,
            'Taker ' || chr(64 + kick::int) as player, kick not in (3, 5) as scored
        from matches, range(1, 9) as kicks (kick) where {own}""")
    [(loser, winner)] = query(
        home, f"select a.team, b.team from matches, teams a, teams b where {own} and a.team_id = home_team_id "
        "and b.team_id = away_team_id"
    )  # fmt: skip
    with connect(home) as connection:
        question = ask(connection, home, "match", Typed([ids["match"]]))
        assert match.story(question).finding.startswith(f"{winner} beat {loser} 4\N{EN DASH}2 on penalties")
        assert match.shoot_out(question).finding == f"Taker C and Taker E failed to score for {loser}."
