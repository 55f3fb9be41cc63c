"""The real files that come with kloppy."""

from itertools import chain

import pytest

from footy_dagster.sources.events import recognise
from tests.providers.homes import SAMPLES, Club

FILES = {
    "statsbomb": [
        "statsbomb_15986_event.json",
        "statsbomb_15986_lineup.json",
        "statsbomb_3788741_event.json",
    ],
    "opta": ["opta_f24.xml", "opta_f7.xml"],
    "statsperform": ["statsperform_event_ma3.json", "statsperform_event_ma1.json"],
    "sportec": ["sportec_events.xml", "sportec_meta.xml"],
    "impect": ["impect_events.json", "impect_lineups.json", "impect_squads.json", "impect_players.json"],
    "wyscout": ["wyscout_events_v2.json", "wyscout_events_v3.json"],
}
STATS_PERFORM = "statsperform-71pif9hi2vwzp6q0xzilyxst0"
# The whole matches. Opta's and Sportec's samples are a few events, with goals put in by hand.
SCORES = {
    "statsbomb-15986": (2, 2),
    "statsbomb-3788741": (0, 3),
    STATS_PERFORM: (2, 1),
    "impect-1": (5, 2),
    "wyscout-2499773": (3, 2),
    "wyscout-5154199": (3, 0),
}


def contents(names):
    return {name: (SAMPLES / name).read_bytes() for name in names}


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return Club(tmp_path_factory.mktemp("mixed")).add(contents(chain(*FILES.values()))).build()


def test_each_file_is_known_whole_or_cut_off_and_no_other_is(tmp_path):
    for provider, names in FILES.items():
        for name, content in contents(names).items():
            (tmp_path / name).write_bytes(content[:1500])
            assert recognise(SAMPLES / name) == recognise(tmp_path / name) == provider, name
    others = (
        "skillcorner",
        "tracab",
        "pff",
        "hawkeye",
        "second_spectrum",
        "signality",
        "datafactory",
        "code",
    )
    assert not [file.name for file in SAMPLES.iterdir() if file.name.startswith(others) and recognise(file)]


def test_the_actions_give_the_score(mixed):
    scores = {
        match: (home, away) for match, home, away in mixed.rows("select match_id, home_goals, away_goals from matches")
    }
    assert scores.items() >= SCORES.items()
    assert [problem for problem in mixed.problems if "official score" in problem] == [
        "opta_f24.xml: The events give 1-2, and the official score of 2-1 stands.",
        "sportec_events.xml: The events give 2-0, and the official score of 1-0 stands.",
    ]


def test_shots_are_at_the_right_goal_in_every_period(mixed):
    nearest = mixed.rows("select match_id, min(start_x) from actions where action_type like 'shot%' group by all")
    assert [x > 52.5 for _, x in nearest] == [True] * 8


def test_a_team_plays_eleven_times_the_match_less_what_red_cards_cost(mixed):
    teams = mixed.rows("""
        with whole as (select match_id, sum(length) as length from periods group by all),
        lost as (
            select match_id, team_id, sum(whole.length - elapsed_before - seconds) as lost
            from incidents join periods using (match_id, period) join whole using (match_id)
            where kind = 'red_card' group by all
        )
        select match_id, (sum(elapsed_off - elapsed_on) + coalesce(lost, 0)) / length
        from appearances join whole using (match_id) left join lost using (match_id, team_id)
        group by match_id, team_id, lost, length""")
    assert len(teams) == 14
    # Impect's line-ups take its sent-off player off a little before the card.
    assert [share for _, share in teams] == pytest.approx([11] * 14, abs=0.001)


@pytest.mark.parametrize(
    "left_back", ["Jordi Alba", "Leonardo Spinazzola", "T. Leibold", "G. Frabotta", "Alberto Moreno"]
)
def test_left_backs_are_on_the_left(mixed, left_back):
    [y] = mixed.column(f"select avg(start_y) from actions join players using (player_id) where player = '{left_back}'")
    assert y > 50


def test_stats_performs_xml_gives_what_its_json_does(mixed, club):
    club.add(contents(["statsperform_event_ma3.xml", "statsperform_event_ma1.xml"])).build()
    for table in ("matches", "appearances", "actions"):
        query = f"from {table} where match_id = '{STATS_PERFORM}' order by all"
        assert club.rows(query) == mixed.rows(query)
