"""Each kind of fault, for every provider, on one simulated game."""

import bz2
import gc
import gzip
import re
from dataclasses import replace

import numpy as np
import pytest

from footy_dagster.control.motion.tracks import Tracks
from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking import assemble
from footy_dagster.sources.tracking.catalogue import find_matches
from footy_dagster.sources.tracking.match import home_attacks_right
from footy_dagster.sources.tracking.readers import read_match
from tests.tracking import writers
from tests.tracking.scripted import read_folder
from tests.tracking.writers import RATE, WRITERS, Lines, simulated_game, write

GAME = simulated_game()
CENTRE = (52.5, 34)
TRIALS = 15
every_provider = pytest.mark.parametrize("writer", WRITERS, ids=lambda writer: writer.__name__)


def assert_is_game(match, game=GAME):
    assert list(match.period) == list(game.period)
    np.testing.assert_allclose(match.seconds, game.step / RATE)
    np.testing.assert_allclose(match.positions, game.places + CENTRE, atol=1e-4)
    np.testing.assert_allclose(match.ball, game.ball + CENTRE, atol=1e-4)
    assert list(match.is_home) == [side == "home" for side, *_ in game.squad]


def changed(files, change):
    """The files with `change` applied to every object and list of their JSON, from the inside out."""

    def walk(value):
        if isinstance(value, dict):
            return change({key: walk(inner) for key, inner in value.items()})
        return change(list(map(walk, value))) if isinstance(value, list) else value

    return {
        name: Lines(list(map(walk, content.records))) if isinstance(content, Lines) else walk(content)
        for name, content in files.items()
    }


def read_written(folder, files):
    write(folder, files)
    return read_folder(folder)


@every_provider
def test_the_game_is_read_as_it_was_played_with_its_own_ends_in_extra_time(tmp_path, writer):
    match = read_written(tmp_path, writer(GAME))
    assert_is_game(match)
    assert list(home_attacks_right(match)[::6]) == [True, False, False, True]
    assert [player.shirt for player in match.players] == [1, 2, 3, 4] * 2
    assert all(player.player_id.endswith(str(own)) for player, (*_, own) in zip(match.players, GAME.squad, strict=True))
    assert not match.problems
    if writer is not writers.statsperform:
        assert list(match.possession) == list(np.where(GAME.home_ball, 1, -1))
    if "skillcorner" not in writer.__name__:
        assert list(match.in_play) == list(GAME.alive)


NOT_NEEDED = """
    dtDate Kickoff LongName ShortName FirstName LastName StartingPosition StartFrameCount Speed Z Phase BallOwningTeam
    BallStatus fps description year month day homeScore awayScore optaId speed wallClock live lastTouch endFrameClock
    date week homeTeamStartLeft homeTeamStartLeftExtraTime started positionGroupType confidence visibility z game_event
    homeTeamKit balls date_time first_name last_name short_name player_role birthday possession is_detected track_id
    match_periods KickoffTime Result MatchDay Shortname Starting PlayingPosition TeamName BallPossession S T matchName
    matchDetails utc_time state time_start play role trackId jerseyNumber bounds
""".split()  # noqa: SIM905


@every_provider
@pytest.mark.parametrize("way", ["absent", "null"])
def test_fields_that_are_not_needed_may_be_absent_or_null(tmp_path, writer, way):
    def without(value):
        if isinstance(value, list):
            return [None, *value, None] if isinstance(value[0] if value else 0, dict) else value
        kept = {key: inner for key, inner in value.items() if key not in NOT_NEEDED}
        return kept if way == "absent" else dict.fromkeys(value) | kept

    names = "|".join(NOT_NEEDED)
    for file in write(tmp_path, changed(writer(GAME), without)):
        if file.suffix == ".xml":
            text = re.sub(rf' ({names})="[^"]*"', "" if way == "absent" else r' \1=""', file.read_text())
            file.write_text(re.sub(rf"<({names})>[^<]*</\1>", "" if way == "absent" else r"<\1/>", text))
    match = read_folder(tmp_path)
    assert_is_game(match)
    assert Tracks.of(match).in_play.any()


@every_provider
def test_the_order_of_keys_spaces_line_ends_and_compression_change_nothing(tmp_path, writer):
    turned = changed(writer(GAME), lambda value: dict(reversed(value.items())) if isinstance(value, dict) else value)
    for number, file in enumerate(write(tmp_path, turned)):
        text = file.read_text().replace('": ', '" :\t')
        text = text.replace(", ", ",\n  ") if file.suffix != ".jsonl" else text.replace(", ", ",")
        text = text.replace('="', " = '").replace('"', "'") if file.name == "positions.xml" else text
        content = ("\ufeff" + text + "\n\n").replace("\n", "\r\n").encode()
        suffix, compress = (".bz2", bz2.compress) if number == 2 else (".gz", gzip.compress)
        file.with_name(file.name + suffix).write_bytes(compress(content))
        file.unlink()
    assert_is_game(read_folder(tmp_path))


@every_provider
def test_a_match_that_has_been_read_leaves_no_columns_for_the_garbage_collector(tmp_path, writer, request):
    """A build seldom collects, so a season's would add up."""
    write(tmp_path, writer(simulated_game(frames=(211,))))
    gc.collect(1)
    request.addfinalizer(lambda: (gc.set_debug(0), gc.garbage.clear()))
    gc.set_debug(gc.DEBUG_SAVEALL)
    read_folder(tmp_path)
    gc.collect(1)
    arrays = (held for held in gc.get_referents(*gc.garbage) if isinstance(held, np.ndarray))
    assert [array.shape for array in arrays if array.size and not array.size % 211] == []


@every_provider
def test_repeated_frames_count_once_and_may_come_in_any_order(tmp_path, writer):
    rows = np.r_[1, 0, 1, 2:24, 22]
    arrays = {name: value[rows] for name, value in vars(GAME).items() if isinstance(value, np.ndarray)}
    assert_is_game(read_written(tmp_path, writer(replace(GAME, **arrays))))


@every_provider
def test_players_without_an_id_never_merge(tmp_path, writer):
    match = read_written(tmp_path, writer(replace(GAME, nameless=(2, 3, 7))))
    if writer is writers.skillcorner:  # its lines give a player's team only through his id
        assert "72 positions are left out" in match.problems[0]
        return
    assert (match.seen[:, match.is_home].sum(axis=1) == 4).all()
    assert (match.seen[:, ~match.is_home].sum(axis=1) == 4).all()
    strangers = np.array([player.player_id is None for player in match.players])
    found = np.sort(match.positions[:, strangers, 0], axis=1)[:, :3]
    np.testing.assert_allclose(found, np.sort(GAME.places[:, [2, 3, 7], 0], axis=1) + CENTRE[0], atol=1e-4)
    speeds = np.linalg.norm(Tracks.of(match).velocities, axis=2)[match.seen]
    assert (speeds < 3).all(), "each is followed from frame to frame, and never taken for another"


@every_provider
@pytest.mark.parametrize("no_id", [None, "0"])
def test_players_whom_the_team_sheet_gives_no_id_never_merge(tmp_path, writer, no_id):
    for file in write(tmp_path, writer(GAME)):
        if re.search("meta|roster|match|information|ma1", file.name):
            pattern = r'(<PlayerId>|PersonId="|"(?:PlayerID|optaId|ssiId|id|playerId)": )("?)(?:ssi-)?10[23]\2'
            blank = "" if file.suffix == ".xml" else "null"
            file.write_text(re.sub(pattern, lambda found, blank=blank: found[1] + (no_id or blank), file.read_text()))
    match = read_folder(tmp_path)
    assert len({player.player_id for player in match.players} - {None}) == len(match.players)
    assert match.seen.sum() == 24 * 8 or "left out" in match.problems[0]


def test_two_who_wear_one_shirt_in_a_frame_are_two_players(tmp_path):
    raw = write(tmp_path, writers.tracab(GAME))[1]
    raw.write_text(raw.read_text().replace(";1,4,4,", ";1,4,3,"))
    match = read_folder(tmp_path)
    assert (match.seen.sum(axis=1) == 8).all()
    assert [player.player_id for player in match.players[2:]].count("tracab-103") == 1


@every_provider
def test_a_file_that_is_cut_off_is_the_one_named(tmp_path, writer):
    files = write(tmp_path, writer(GAME))
    (found,), _ = find_matches(files)
    for file in files:
        whole = file.read_bytes()
        file.write_bytes(whole[:-25])
        with pytest.raises(BadFile) as refused:
            read_match(found)
        assert refused.value.file == file
        file.write_bytes(whole)


@pytest.mark.parametrize("writer", [writers.tracab, writers.secondspectrum, writers.skillcorner, writers.statsperform])
def test_lines_that_stop_before_the_metadatas_final_whistle_are_noticed(tmp_path, writer):
    game = simulated_game(frames=(3, 3))
    game.step[-1] = 120 * RATE
    lines = write(tmp_path, writer(game))[1]
    assert not read_folder(tmp_path).problems
    lines.write_text("".join(lines.read_text().splitlines(True)[:-1]))
    assert read_folder(tmp_path).problems == [
        f"{lines.name} may be cut off: it lacks the last 2.0 minutes of period 2."
    ]


@pytest.mark.parametrize(("suffix", "compress"), [("gz", gzip.compress), ("bz2", bz2.compress)])
@pytest.mark.parametrize("harm", [lambda end: end[:-30], lambda end: end[:-30] + bytes(10) + end[-20:]])
def test_a_cut_off_or_damaged_compressed_file_is_named(tmp_path, suffix, compress, harm):
    raw = write(tmp_path, writers.tracab(GAME))[1]
    content = raw.read_bytes()
    raw.with_name(f"raw.dat.{suffix}").write_bytes(compress(content[:-900]) + harm(compress(content[-900:])))
    raw.unlink()
    with pytest.raises(BadFile, match=rf"raw\.dat\.{suffix}.*cut off or damaged"):
        read_folder(tmp_path)


@pytest.mark.parametrize(("old", "new"), [('iFrameRateFps="25"', ""), ('"105.00"', '"10500"'), ('Frame="', 'Frame="9')])
def test_metadata_that_cannot_be_right_is_blamed_and_not_the_tracking(tmp_path, old, new):
    meta = write(tmp_path, writers.tracab(GAME))[0]
    meta.write_text(meta.read_text().replace(old, new))
    with pytest.raises(BadFile, match=r"meta\.xml: "):
        read_folder(tmp_path)


@every_provider
@pytest.mark.parametrize("error", [KeyError, ValueError])
def test_a_fault_in_footys_own_code_is_not_blamed_on_the_file(tmp_path, monkeypatch, writer, error):
    def faulty(*arguments):
        raise error("ours")

    monkeypatch.setattr(assemble, "_timed", faulty)
    with pytest.raises(error, match="ours"):
        read_written(tmp_path, writer(GAME))


@every_provider
def test_damaged_files_give_a_match_or_a_clear_error(tmp_path, writer):
    files, random, refused = write(tmp_path, writer(simulated_game(frames=(3, 2)))), np.random.default_rng(0), 0
    junk = [
        b"",
        b"\x00",
        b"\xff",
        b'"',
        b",",
        b"\n",
        b"-1",
        b"9" * 30,
        b"null",
        b"1e999",
        b"[",
        b"{}",
        b"\\",
        b":",
        b"<",
    ]
    for trial in range(TRIALS):
        file = files[trial % len(files)]
        whole = file.read_bytes()
        at = random.integers(len(whole))
        file.write_bytes(whole[:at] + junk[random.integers(len(junk))] + whole[at + random.choice([0, 1, 5, 40]) :])
        try:
            for match in find_matches(files)[0]:
                assert len(read_match(match).frame)
        except BadFile as error:
            refused += error.file in files
        file.write_bytes(whole)
    assert refused


def test_a_frame_without_its_time_gets_it_from_its_number(tmp_path):
    def untimed(value):
        return (
            value | {"gameClock": None} if isinstance(value, dict) and value.get("gameClock") in (0.04, 0.12) else value
        )

    assert_is_game(read_written(tmp_path, changed(writers.secondspectrum(GAME), untimed)))


def test_skillcorners_ball_may_be_known_only_by_its_group(tmp_path):
    raw = write(tmp_path, writers.skillcorner_array(GAME))[1]
    raw.write_text(raw.read_text().replace('"track_id": 55, "trackable_object": 55', '"group_name": "balls"', 20))
    assert_is_game(read_folder(tmp_path))


def test_hawk_eyes_frames_are_numbered_from_time_whichever_ball_samples_are_missing(tmp_path):
    game = simulated_game(frames=(6,))
    game.step += 60 * RATE - 4
    files = writers.hawkeye(game)
    del files["1_1.football.samples.ball"]["samples"]["ball"][1]
    game.ball[1] = np.nan
    match = read_written(tmp_path, files)
    assert_is_game(match, game)
    assert list(match.frame) == list(game.step)


def test_hawk_eyes_added_time_follows_the_45th_minute_even_if_it_is_called_that(tmp_path):
    game = simulated_game(frames=(6,))
    game.step += 45 * 60 * RATE - 4
    files = writers.hawkeye(game)
    for content in files.values():
        content["time"] = {"startUTC": f"2024-03-09T15:{content['sequences']['match-minute'] - 1}:00.000Z"}
        content["segments"] = [{"segment": 1, "startTimeUTC": "2024-03-09T15:00:00.000Z"}]
        content["sequences"] = {"segment": 1, "match-minute": 45}
    assert_is_game(read_written(tmp_path, files), game)


@pytest.mark.parametrize(
    ("writer", "seen", "guessed"),
    [(writers.skillcorner, '"is_detected": true', '"is_detected": false'), (writers.pff, "VISIBLE", "ESTIMATED")],
)
def test_places_that_the_provider_filled_in_are_marked(tmp_path, writer, seen, guessed):
    lines = write(tmp_path, writer(GAME))[-1]
    first, *others = lines.read_text().splitlines(True)
    lines.write_text("".join([first.replace(seen, guessed), *others]))
    match = read_folder(tmp_path)
    assert list(match.guessed.sum(axis=1)) == [8] + [0] * 23
    assert list(match.ball_guessed) == [True] + [False] * 23


def test_pffs_pitch_is_the_one_of_the_day(tmp_path):
    files = writers.pff(GAME)
    files["metadata.json"][0]["stadium"]["pitches"].insert(0, {"length": 100, "width": 64, "endDate": "2019-12-31"})
    assert read_written(tmp_path, files).fixture.pitch == (105, 68)


def test_pffs_raw_places_serve_where_it_has_smoothed_none(tmp_path):
    def unsmoothed(value):
        return {k: None if "Smoothed" in k else v for k, v in value.items()} if isinstance(value, dict) else value

    assert_is_game(read_written(tmp_path, changed(writers.pff(GAME), unsmoothed)))


def test_a_minute_that_hawk_eyes_files_skip_is_named(tmp_path):
    game = simulated_game(frames=(6,))
    game.step += 60 * RATE - 4
    game.step[3:] += 60 * RATE
    assert read_written(tmp_path, writers.hawkeye(game)).problems == ["Minutes with no files: 1."]


@pytest.mark.parametrize("late", [7, 20, 33])
def test_stats_performs_second_half_keeps_its_frames_whenever_its_clock_starts(tmp_path, late):
    files = writers.statsperform(GAME)
    files["ma25.txt"] = (f"{int(own[:13]) + late * (own.split(',')[1] == '2')}{own[13:]}" for own in files["ma25.txt"])
    match = read_written(tmp_path, files)
    assert_is_game(match)
    assert set(np.diff(match.frame)[np.diff(match.period) == 0]) == {1}


def test_an_ma1_of_several_matches_is_not_taken_for_its_first(tmp_path):
    files = writers.statsperform(GAME)
    assert_is_game(read_written(tmp_path, files | {"ma1.json": {"match": [files["ma1.json"]]}}))
    with pytest.raises(BadFile, match=r"ma1\.json: lists several"):
        read_written(tmp_path, writers.statsperform(GAME) | {"ma1.json": {"match": [files["ma1.json"]] * 2}})
