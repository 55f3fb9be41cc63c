"""A plain table of tracking, with a row for each player and the ball in each frame. Its ids stay as they are."""

from pathlib import Path

import numpy as np
import pandas as pd

from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.errors import BadFile
from footy_dagster.sources.tracking.assemble import Frames, Sightings, assemble, distinct_frames, per_frame
from footy_dagster.sources.tracking.match import Fixture, Player, Team, TrackedMatch, cut_off, reading, tidy
from footy_dagster.sources.tracking.plain_files import NEEDED, id_text, match_rows
from footy_dagster.sources.tracking.scan import Texts
from footy_dagster.sources.tracking.squads import AWAY, HOME, NOBODY, UNIDENTIFIED, Squads
from footy_dagster.sources.tracking.versions import MatchFiles

NO_TEAMS = ("ball", "referee", "referees", "official", "officials")
IN_PLAY, DEAD = ("true", "t", "1", "yes", "y", "alive", "live"), ("false", "f", "0", "no", "n", "dead")
TRUTHS = dict.fromkeys(IN_PLAY, 1) | dict.fromkeys(DEAD, 0)
LONGEST_PERIOD_SECONDS = 75 * 60
STEADY_FRAMES = 250
# With more places than this so far off the pitch, they are measured in another way.
MOST_OUTSIDE, MARGIN_METRES = 0.05, 5.0


def _texts(column: pd.Series) -> Texts:
    codes, values = pd.factorize(column)
    return Texts(codes, [*map(id_text, values), None])


def _numbers(table: pd.DataFrame, name: str, source: Path) -> np.ndarray:
    column = table[name]
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    elif not pd.api.types.is_numeric_dtype(column):
        column = column.astype("string[pyarrow]").str.strip().str.replace(",", ".").replace("", None)
    with reading(source, f"tracking, whose {name} must be numbers", ValueError), np.errstate(over="ignore"):
        return column.astype("float64[pyarrow]").to_numpy(np.float32 if name in "xyz" else float, na_value=np.nan)


def _in_play(column: pd.Series, source: Path) -> np.ndarray:
    texts = _texts(column)
    if unknown := [text for text in texts.values if text and text.lower() not in TRUTHS]:
        raise BadFile(source, f"has {unknown[0][:30]!r} for in_play, which must be true or false, or alive or dead")
    return texts.map(TRUTHS, np.nan)


def _people(teams: Texts, ids: Texts, is_ball: np.ndarray, source: Path) -> tuple[Squads, np.ndarray]:
    """The table does not say who is at home, so that is the team whose id sorts first."""
    which, keys = pd.factorize(np.where(is_ball, 0, (teams.codes + 1) * len(ids.values) + ids.codes + 1))
    pairs = [(teams.values[key // len(ids.values) - 1], ids.values[key % len(ids.values) - 1]) for key in keys]
    names = sorted({team for team, _ in pairs if team and team.lower() not in NO_TEAMS})
    if len(names) != 2:
        raise BadFile(source, f"must have the players of two teams in a match, and has {len(names)}")
    squads = Squads("", Fixture(Team(names[0], names[0]), Team(names[1], names[1])))
    numbers: dict[tuple[str | None, str | None], int] = {
        (name, None): UNIDENTIFIED[side] for name, side in zip(names, (HOME, AWAY), strict=True)
    }
    for team, own in sorted({(team, own) for team, own in pairs if team in names and own}):
        player_id = f"{team}-{own}" if all((name, own) in pairs for name in names) else own
        numbers[team, own] = len(squads.players)
        squads.players.append(Player(team == names[0], player_id, player_id))
    return squads, np.array([numbers.get(pair, NOBODY) for pair in pairs], np.int32).take(which)


def _check_units(x: np.ndarray, y: np.ndarray, seconds: np.ndarray, source: Path) -> None:
    length, width = STANDARD_PITCH
    outside = (np.abs(x - length / 2) > length / 2 + MARGIN_METRES) | (
        np.abs(y - width / 2) > width / 2 + MARGIN_METRES
    )
    if outside.sum() > MOST_OUTSIDE * np.isfinite(x).sum() or np.fmax.reduce(np.fmax(x, y)) < 2:
        raise BadFile(source, f"must give x and y in metres from the bottom left of a {length:g} x {width:g} pitch")
    if np.fmax.reduce(seconds) > LONGEST_PERIOD_SECONDS:
        raise BadFile(source, "has a time that no period has. Give seconds from the period's start")


def _assembled(table: pd.DataFrame, source: Path) -> TrackedMatch:
    if missing := [name for name in NEEDED if name not in table and name != "match_id"]:
        raise BadFile(source, f"has no column {', '.join(missing)}")
    ids = _texts(table["player_id"])
    is_ball = ids.map({"ball": 1}) == 1
    squads, who = _people(_texts(table["team_id"]), ids, is_ball, source)
    period, frame, seconds, x, y = (_numbers(table, name, source) for name in ("period", "frame", "seconds", "x", "y"))
    _check_units(x[who >= 0], y[who >= 0], seconds, source)
    row, first = distinct_frames(period, frame)

    def of_frames(values: np.ndarray, chosen: np.ndarray) -> np.ndarray:
        known = np.flatnonzero(chosen & np.isfinite(values))
        return per_frame(len(first), row[known], values[known])

    height = _numbers(table, "z", source) if "z" in table else x * np.nan
    in_play = of_frames(_in_play(table["in_play"], source), row >= 0) if "in_play" in table else None
    ball = [of_frames(values, is_ball) for values in (x, y, height)]
    frames = Frames(frame[first], period[first], seconds[first], ball, in_play=in_play)
    return assemble(source, squads, frames, [Sightings(row, who, x, y)], origin=(0.0, 0.0))


def match_from_table(table: pd.DataFrame) -> TrackedMatch:
    """One match's rows, in any order. The columns are those of `plain_files.NEEDED`, and optionally z and in_play."""
    table, source = table.rename(columns=lambda name: str(name).strip().lower()), Path("The tracking")
    if "match_id" in table and table["match_id"].nunique() > 1:
        raise BadFile(source, "has several matches, where one is wanted")
    return tidy(_assembled(table, source), source)


def read(files: MatchFiles) -> TrackedMatch:
    parts = [match_rows(file, files.within) for file in files.position_files]
    match = _assembled(pd.concat(parts, ignore_index=True), files.position_files[0])
    # A table may be a clip, but one that is cut off between two rows nearly always stops within a frame.
    *before, last = np.isfinite(match.positions[-STEADY_FRAMES:, :, 0]).sum(axis=1)
    if len(set(before)) == 1 and last < before[0]:
        return cut_off(match, files.position_files[-1], f"its last frame has {last} of the {before[0]} players")
    return match
