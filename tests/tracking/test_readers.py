import json
import re

import numpy as np
import pytest

from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking.catalogue import find_matches
from footy_dagster.sources.tracking.match import home_attacks_right
from footy_dagster.sources.tracking.readers import read_match
from tests.tracking.scripted import read_folder, seen, write_metrica, write_skillcorner

BOTH = [seen(1, -40, 20), seen(2, 10, -10)]


def test_metrica_csv_becomes_metres_from_the_bottom_left(tmp_path):
    write_metrica(tmp_path)
    match = read_folder(tmp_path)
    assert [player.shirt for player in match.players] == [1, 2]
    np.testing.assert_allclose(match.positions[0], [(26.25, 51), (78.75, 51)])
    np.testing.assert_allclose(match.seconds, [0.04, 0.08, 0.04, 0.08])
    assert list(home_attacks_right(match)) == [True, True, False, False]
    assert list(np.isnan(match.ball[:, 0])) == [False, True, False, False]


SAVED_AS = {
    "semicolons and decimal commas": lambda text: text.replace(",", ";").replace(".", ","),
    "quoted decimal commas": lambda text: re.sub(r"(\d+)\.(\d+)", r'"\1,\2"', text),
    "tabs": lambda text: text.replace(",", "\t"),
    "a title and a byte order mark": lambda text: "\ufeffSaturday's match\n\n" + text,
    "empty rows and Windows line ends": lambda text: text.replace("\n1,2,", "\n\n,,,,,,,,\n1,2,").replace("\n", "\r\n"),
    "spaces and capitals": lambda text: text.replace(",", ", ").upper(),
    "empty cells": lambda text: text.replace("NaN", ""),
    "a repeated row, out of order": lambda text: text + text.splitlines()[3] + "\n",
}


@pytest.mark.parametrize("save", SAVED_AS.values(), ids=SAVED_AS)
def test_metrica_csv_reads_the_same_however_it_was_saved(tmp_path, save):
    write_metrica(tmp_path / "clean", frames=120)
    for file in write_metrica(tmp_path / "saved", frames=120):
        file.write_bytes(save(file.read_text()).encode())
    clean, saved = read_folder(tmp_path / "clean"), read_folder(tmp_path / "saved")
    assert [player.player_id for player in saved.players] == [player.player_id for player in clean.players]
    for name in ("frame", "seconds", "positions", "ball"):
        np.testing.assert_array_equal(getattr(saved, name), getattr(clean, name))


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda text: text[:-12], "Expected 9 columns"),
        (lambda text: text.replace("0.75,0.25", "75,25").replace("0.25,0.75", "25,75"), "only one team"),
        (lambda text: text.replace("0.5,0.5", "0.1,0.5"), "another game"),
        (lambda text: text.replace("1,2,0.08,0.75", "1,2,0.08,left"), "left"),
        (lambda text: "".join(text.splitlines(True)[:3]), "no frames"),
    ],
)
def test_a_spoilt_metrica_csv_is_refused_with_the_cause(tmp_path, spoil, problem):
    away = write_metrica(tmp_path)[1]
    away.write_text(spoil(away.read_text()))
    with pytest.raises(BadFile, match=problem):
        read_folder(tmp_path)


def test_frames_that_one_team_lacks_are_left_out_and_reported(tmp_path):
    away = write_metrica(tmp_path)[1]
    away.write_text("".join(away.read_text().splitlines(True)[:-1]))
    match = read_folder(tmp_path)
    assert list(match.frame) == [1, 2, 3]
    assert "only one team's file" in match.problems[0]


def test_epts_follows_its_metadata_through_a_substitution(tmp_path):
    def specification(start, players):
        refs = "".join(f'<PlayerChannelRef playerChannelId="{p}{axis}"/>' for p in players for axis in "xy")
        ball = '<BallChannelRef channelId="x"/><BallChannelRef channelId="y"/>'
        fields = f'<StringRegister name="n"/>{refs}{ball}'
        return f'<DataFormatSpecification startFrame="{start}" endFrame="1">{fields}</DataFormatSpecification>'

    players = "".join(f'<Player id="{p}" teamId="{team}"/>' for p, team in zip("abx", "HHA", strict=True))
    channels = "".join(f'<PlayerChannel id="{p}{c}" playerId="{p}" channelId="{c}"/>' for p in "abx" for c in "xy")
    (tmp_path / "metadata.xml").write_text(f"""<main><GlobalConfig><FrameRate>50</FrameRate><ProviderParameter>
        <Name>first_half_start</Name><Value>2</Value></ProviderParameter></GlobalConfig>
        <Sessions><Score idLocalTeam="H" idVisitingTeam="A"/>
        <FieldSize><Width>100</Width><Height>60</Height></FieldSize></Sessions>
        <Teams><Team id="A"/><Team id="H"/></Teams><Players>{players}</Players>{channels}
        {specification(1, "ax")}{specification(3, "xb")}</main>""")
    (tmp_path / "tracking.txt").write_text("1:0,0;1,1:0,0\n2:0.1,0.1;0.9,0.5:NaN,NaN\n3:0.9,0.5;0.2,1:0.5,0.5\n")
    match = read_folder(tmp_path)
    assert (match.fixture.home.team_id, match.fixture.pitch) == ("metrica-H", (100, 60))
    np.testing.assert_allclose(match.seconds, [0.02, 0.04])
    absent = (np.nan, np.nan)
    np.testing.assert_allclose(match.positions, [[(10, 54), absent, (90, 30)], [absent, (20, 0), (90, 30)]])


def test_skillcorner_keeps_players_and_leaves_out_referees_markers_and_empty_frames(tmp_path):
    frames = [[*BOTH, seen(9, 0, 0), seen(55, 1, 2)], [], [*BOTH, seen(55, 0, 0, z=-10)], [seen(55, 3, 3)]]
    write_skillcorner(tmp_path / "odd [1] it's", frames)
    match = read_folder(tmp_path / "odd [1] it's")
    assert [player.player_id for player in match.players] == ["skillcorner-101", "skillcorner-102"]
    np.testing.assert_allclose(match.positions[0], [(10, 50), (60, 20)])
    np.testing.assert_allclose(match.ball, [(51, 32), (np.nan, np.nan)])
    np.testing.assert_allclose(match.seconds, [0, 0.2])
    assert list(match.possession) == [-1, -1]


@pytest.mark.parametrize("name", ["2019/2020", "2019/20", "2019-2020"])
def test_skillcorner_seasons_are_named_as_those_of_event_data(tmp_path, name):
    metadata, _ = write_skillcorner(tmp_path, [BOTH])
    edition = {"competition_edition": {"season": {"name": name}}}
    metadata.write_text(json.dumps(json.loads(metadata.read_text()) | edition))
    assert read_folder(tmp_path).fixture.season == "2019/20"


def test_unidentified_players_count_for_their_team_and_are_never_joined_into_one_run(tmp_path):
    def stranger(track_id, x):
        return [*BOTH, {"group_name": "home team", "track_id": track_id, "x": x, "y": 0}]

    write_skillcorner(tmp_path, [stranger(n // 2, n // 2) for n in range(40)])
    tracks = Tracks.of(read_folder(tmp_path))
    assert list(tracks.squad.player_id[2:]) == [None, None]
    assert (tracks.seen[:, tracks.squad.is_home].sum(axis=1) == 2).all()
    assert np.nanmax(np.abs(tracks.velocities)) < 1e-6


def test_coordinates_in_another_unit_are_refused(tmp_path):
    write_skillcorner(tmp_path, [[seen(1, -4000, 2000), seen(2, 1000, -1000)]])
    with pytest.raises(BadFile, match="another unit"):
        read_folder(tmp_path)


@pytest.mark.parametrize("provider", ["metrica", "skillcorner"])
def test_damaged_files_give_a_match_or_a_clear_error(tmp_path, provider):
    events = ["Home,PASS,,1,3,Player1,Player1,0.2,0.2,0.4,0.4"]
    files = write_metrica(tmp_path, events=events) if provider == "metrica" else write_skillcorner(tmp_path, [BOTH] * 3)
    random, refused = np.random.default_rng(0), 0
    for trial in range(60):
        file = files[trial % len(files)]
        whole = file.read_bytes()
        at = random.integers(len(whole))
        junk = random.choice([b"", b"\x00", b"\xff", b'"', b",", b"\n", b"-1", b"9" * 30, b"null", b"inf"])
        file.write_bytes(whole[:at] + junk + whole[at + random.choice([0, 1, 5, len(whole)]) :])
        try:
            for match in find_matches(files)[0]:
                assert len(Tracks.of(read_match(match)))
        except BadFile as error:
            refused += error.file in files
        file.write_bytes(whole)
    assert refused


def test_the_real_skillcorner_match(shared_data):
    tracks = Tracks.of(read_folder(shared_data / "skillcorner"))
    # 34,783 records have a period and something in them, but in 18 that is only the ball.
    assert len(tracks) == 34_765
    assert np.median(tracks.seen.sum(axis=1)) in (13, 14)
    assert np.isnan(tracks.ball[:, 0]).mean() == pytest.approx(1 / 9, abs=0.01)
    assert tracks.home_attacks_right[0] != tracks.home_attacks_right[-1]
    davies = tracks.positions[:, list(tracks.squad.player_id).index("skillcorner-17902"), 1]
    assert np.nanmean(np.where(tracks.home_attacks_right, davies, 68 - davies)) > 45, "a left back is on the left"


def test_the_real_metrica_clip_in_which_nobody_changes_ends(shared_data):
    match = read_folder(shared_data / "metrica")
    assert match.positions.shape == (2100, 22, 2)
    assert np.isnan(match.ball[:, 0]).sum() == 526
    assert set(match.period) == {1, 2}
    assert not home_attacks_right(match).any()
    left_back = [player.player_id for player in match.players].index("metrica-P3571")
    assert match.positions[:, left_back, 1].mean() < 25
