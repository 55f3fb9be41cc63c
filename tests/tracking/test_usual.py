from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from footy_dagster.sources.tracking.match import noting_early_end
from footy_dagster.sources.tracking.usual import unusual, unusual_links
from tests.tracking.scripted import read_folder, scripted_match


def match_of(minutes=(47, 49), home=11, away=11):
    """A frame every second."""
    home, away = ({f"{side}{n}": (5 + 8 * n, 30) for n in range(count)} for side, count in (("h", home), ("a", away)))
    period = np.repeat(np.arange(1, len(minutes) + 1), np.multiply(minutes, 60))
    seconds = np.concatenate([np.arange(60.0 * length) for length in minutes])
    return scripted_match(home, away, (50, 30), frames=len(period), period=period, seconds=seconds)


@pytest.mark.parametrize(
    "shape", [{}, {"minutes": (41, 41)}, {"minutes": (47, 49, 16, 17)}, {"minutes": (5, 5)}, {"home": 6, "away": 7}]
)
def test_whole_matches_clips_and_broadcasts_are_usual(shape):
    assert unusual(match_of(**shape)) == []


@pytest.mark.parametrize(
    ("shape", "finding"),
    [
        ({"minutes": (47, 20)}, "period 2 has 20 minutes"),
        ({"minutes": (47, 42)}, "period 2 has 42 minutes"),
        ({"minutes": (47,)}, "period 2 has 0 minutes"),
        ({"minutes": (47, 96)}, "period 2 has 96 minutes"),
        ({"minutes": (47, 49, 16)}, "period 4 has 0 minutes"),
        ({"home": 12}, "Home has more than 11 players in 100%"),
        ({"away": 6}, "Away has only 6.0 players"),
    ],
)
def test_an_odd_length_or_number_of_players_is_named(shape, finding):
    (found,) = unusual(match_of(**shape))
    assert finding in found


def test_a_match_that_stops_in_its_first_half_is_no_clip():
    assert [finding[9:32] for finding in unusual(match_of((31,)))] == [
        "period 1 has 31 minutes",
        "period 2 has 0 minutes ",
    ]


def test_a_ball_that_is_mostly_missing_in_play_is_named():
    match = match_of()
    hidden = np.arange(len(match.frame)) % 10 < 7
    match.ball[hidden] = np.nan
    assert unusual(match) == ["Unusual: the ball is missing in 70% of the frames of play."]
    assert unusual(replace(match, in_play=~hidden)) == []


def test_actions_far_from_the_ball_are_named():
    assert unusual_links(np.array([2, 3, 30, np.nan] * 5)) == []
    assert "none of the last 12 actions" in unusual_links(np.array([2] * 30 + [np.nan] * 12))[0]
    assert "25 m from" in unusual_links(np.array([2, 25, 30, np.nan] * 5))[0]


@pytest.mark.parametrize("folder", ["skillcorner", "metrica"])
def test_the_real_matches_are_usual(shared_data, folder):
    assert read_folder(shared_data / folder).problems == []


@pytest.mark.parametrize(("minutes", "named"), [((12,), True), ((12, 12), False)])
def test_a_providers_file_with_no_second_half_is_named_though_its_metadata_gives_no_ends(minutes, named):
    match = match_of(minutes)
    found = noting_early_end(match, Path("t.jsonl"), match.period, match.seconds, {}).problems
    assert found == ["t.jsonl may be cut off: it stops after 12.0 minutes of period 1."] * named
