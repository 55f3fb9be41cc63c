import bz2

import numpy as np
import pytest
from kloppy import hawkeye, pff, secondspectrum, signality, skillcorner, sportec, statsperform, tracab
from kloppy.domain import BallState, Ground

from footy_dagster.control import tables
from footy_dagster.control.value.lookup import surface_rows
from footy_dagster.control.value.models import load_learned, read_threat
from footy_dagster.defs import tracking_jobs as jobs
from footy_dagster.sources.tracking.catalogue import find_matches
from footy_dagster.sources.tracking.match import home_attacks_right
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import REFERENCE
from footy_dagster.storage.settings import Control
from footy_dagster.storage.store import Store
from tests.tracking.scripted import read_folder

TRACAB = "tracab_meta.xml", "tracab_raw.dat"
PFF = "pff_metadata_10517.json", "pff_rosters_10517.json", "pff_10517.jsonl"
STATS_PERFORM = "statsperform_tracking_ma1.xml", "statsperform_tracking_ma25.txt"
SECOND_SPECTRUM = (
    "second_spectrum_fake_metadata.xml",
    "second_spectrum_fake_metadata.json",
    "second_spectrum_fake_data.jsonl",
)
SIGNALITY = [
    f"signality_{name}.json" for name in ("meta_data", "venue_information", "p1_raw_data_subset", "p2_raw_data_subset")
]
HAWK_EYE = (
    "hawkeye_meta.json",
    "hawkeye_2_46.football.samples.ball",
    "hawkeye_2_46.football.samples.centroids",
)


# Each place is a shirt's in the first frame, worked out from the raw file.
@pytest.mark.parametrize(
    ("files", "pitch", "is_home", "shirt", "place"),
    [
        (TRACAB, (105, 68), False, 19, (52.5 - 19.47, 34 + 20.2)),
        (("tracab_meta.json", "tracab_raw.json"), (105, 68), False, 19, (52.5 - 19.47, 34 + 20.2)),
        (SECOND_SPECTRUM, (104.85, 67.97), True, 18, (52.425 + 47.084, 33.985 - 23.94)),
        (("sportec_meta.xml", "sportec_positional_w_referee.xml"), (100, 68), False, 10, (50.35, 8.74)),
        (HAWK_EYE, (104, 67), True, 21, (52 + 49.9, 33.5)),
        (PFF, (105, 68), True, 19, (52.5 - 18, 34 + 4)),
        (STATS_PERFORM, (105, 68), True, 9, (52.803, 68 - 23.617)),
        (SIGNALITY, (104.82, 68.407), False, 23, (52.41 + 6.31, 34.2 - 7.13)),
    ],
    ids=lambda value: value[-1] if isinstance(value, tuple | list) and isinstance(value[0], str) else "",
)
def test_each_provider_is_read_into_metres(kloppy_sample, files, pitch, is_home, shirt, place):
    match = read_folder(kloppy_sample(*files))
    assert match.fixture.pitch == pitch
    track = [(player.is_home, player.shirt) for player in match.players].index((is_home, shirt))
    np.testing.assert_allclose(match.positions[0, track], place, atol=0.5)
    assert (np.diff(match.frame) > 0).all()
    assert len({player.player_id for player in match.players}) == len(match.players)


def test_left_backs_are_on_the_left_although_stats_performs_y_runs_down(kloppy_sample):
    match = read_folder(kloppy_sample(*STATS_PERFORM))
    assert not home_attacks_right(match)[0]
    y = {player.name: match.positions[0, track, 1] for track, player in enumerate(match.players)}
    assert y["R. Aguilar"] > 45, "Monaco's right back, attacking to the left"


def loaded_by_kloppy(provider, files):
    load = {
        "tracab": lambda: tracab.load(*files, coordinates="tracab"),
        "pff": lambda: pff.load_tracking(*files, coordinates="pff"),
        "statsperform": lambda: statsperform.load_tracking(*files, "sportvu", 105, 68, coordinates="sportvu"),
        "secondspectrum": lambda: secondspectrum.load(files[0], files[2], files[1], coordinates="secondspectrum"),
        "sportec": lambda: sportec.load_tracking(*files, coordinates="sportec"),
        "signality": lambda: signality.load(files[0], files[2:], files[1], coordinates="signality"),
        "skillcorner": lambda: skillcorner.load(*files, coordinates="skillcorner"),
        "hawkeye": lambda: hawkeye.load(files[1:2], files[2:], files[0], sample_rate=0.02, coordinates="hawkeye"),
    }
    return load[provider]()


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("provider", "files"),
    [
        ("tracab", TRACAB),
        ("tracab", ("tracab_meta_4.xml", "tracab_raw.dat")),
        ("tracab", ("tracab_meta.json", "tracab_raw.json")),
        ("pff", ("pff_metadata_3812.json", "pff_rosters_3812.json", "pff_3812.jsonl")),  # kloppy turns extra time
        ("statsperform", STATS_PERFORM),
        ("statsperform", ("statsperform_tracking_ma1.json", STATS_PERFORM[1])),
        ("secondspectrum", SECOND_SPECTRUM),
        ("sportec", ("sportec_meta.xml", "sportec_positional_w_referee.xml")),
        ("signality", SIGNALITY),
        ("skillcorner", ("skillcorner_meta_data.json", "skillcorner_v3_raw_data.jsonl")),
        ("hawkeye", HAWK_EYE),
    ],
    ids=lambda value: "" if isinstance(value, str) else value[0],
)
def test_every_value_agrees_with_kloppy(kloppy_sample, provider, files):
    folder = kloppy_sample(*files)
    match, theirs = read_folder(folder), loaded_by_kloppy(provider, [folder / name for name in files])
    ids = [player.player_id for player in match.players]
    shirts = [(player.is_home, player.shirt) for player in match.players]

    def metres(point):
        if provider == "statsperform":
            return point.x, 68 - point.y
        return np.divide((point.x, point.y), 100 if provider == "tracab" else 1) + np.divide(match.fixture.pitch, 2)

    frames = [frame for frame in theirs.frames if frame.players_data]
    assert frames
    for frame in frames:
        now = np.abs(match.seconds - frame.timestamp.total_seconds()) < 1e-4
        (row,) = np.flatnonzero(now & (match.period == frame.period.id))
        expected = np.full(match.positions.shape[1:], np.nan)
        for player, data in frame.players_data.items():
            shirt, player_id = (player.team.ground == Ground.HOME, player.jersey_no), f"{provider}-{player.player_id}"
            expected[shirts.index(shirt) if provider == "signality" else ids.index(player_id)] = metres(
                data.coordinates
            )
        np.testing.assert_allclose(match.positions[row], expected, atol=1e-4)
        ball = metres(frame.ball_coordinates) if frame.ball_coordinates else np.nan
        np.testing.assert_allclose(match.ball[row], ball, atol=1e-4)
        if frame.ball_owning_team:
            assert match.possession[row] == (1 if frame.ball_owning_team.ground == Ground.HOME else -1)
        if frame.ball_state and provider != "skillcorner":
            assert match.in_play[row] == (frame.ball_state == BallState.ALIVE)
        assert match.frame[row] == frame.frame_id or provider in ("statsperform", "signality", "hawkeye")


def test_pffs_compressed_tracking_is_read(kloppy_sample):
    raw = kloppy_sample(*PFF) / PFF[-1]
    raw.with_name("10517.jsonl.bz2").write_bytes(bz2.compress(raw.read_bytes(), 1))
    raw.unlink()
    assert set(read_folder(raw.parent).period) == {1, 2, 3, 4}


def test_second_spectrums_marker_for_a_missing_ball(kloppy_sample):
    folder = kloppy_sample(SECOND_SPECTRUM[0])
    players = ", ".join(
        f'"{side}Players": [{{"playerId": "{side}", "number": 1, "xyz": [1, 2, 0], "speed": 0}}]'
        for side in ("home", "away")
    )
    (folder / "data.jsonl").write_text(
        f'{{"period": 1, "frameIdx": 0, "gameClock": 0, {players}, "live": true, "lastTouch": "home", '
        '"ball": {"xyz": [0, 0, -10], "speed": 0}}'
    )
    match = read_folder(folder)
    assert match.seen.all()
    assert np.isnan(match.ball).all()


@pytest.mark.parametrize("model", ["fernandez", "spearman"])
@pytest.mark.parametrize(
    "files",
    [TRACAB, PFF, STATS_PERFORM, SECOND_SPECTRUM, SIGNALITY, ("metrica_home.csv", "metrica_away.csv")],
    ids=lambda files: files[-1],
)
def test_short_and_broken_up_samples_go_through_every_stage(kloppy_sample, tmp_path, files, model):
    (match,), _ = find_matches(sorted(kloppy_sample(*files).iterdir()))
    home, settings = Home.at(tmp_path / "home"), Control(model=model, cells=(21, 14))
    store = Store(home.tables)
    store.write(tables.PITCH_VALUE, surface_rows(load_learned(REFERENCE / "pitch_value")[0]))
    problems = jobs.read(store, {match.match_id: match}, match.match_id)
    assert ["may be cut off" in problem for _, problem in problems] == [True] * (files == STATS_PERFORM)
    jobs.control(store, settings, match.match_id)
    jobs.measure_space(store, settings, read_threat(REFERENCE / "expected_threat"), match.match_id)
    assert store.read(tables.FRAME_CONTROL)["home_share"].between(0.1, 0.9).all()
    spells = store.read(tables.SPACE_SPELLS)
    measured, listed = set(spells["player_id"]), set(store.read(tables.TRACKED_PLAYERS)["player_id"])
    # In PFF's sample every place of five players is an estimate, which counts as unseen.
    assert (measured - listed, len(listed - measured)) == (set(), 5 * (files == PFF))
    assert spells["owned_space_sum"].between(0, spells["seconds_attacking"]).all()


@pytest.mark.parametrize(
    ("files", "edition"),
    [
        (PFF, ("FIFA Men's World Cup", "2022")),
        (STATS_PERFORM, ("Ligue 1", "2020/21")),
        (("sportec_meta.xml", "sportec_positional.xml"), ("Bundesliga", "2019/20")),
    ],
)
def test_the_competition_and_season_come_from_the_metadata(kloppy_sample, files, edition):
    fixture = read_folder(kloppy_sample(*files)).fixture
    assert (fixture.competition, fixture.season) == edition
