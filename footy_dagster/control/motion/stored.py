"""Between a match's arrays and its stored tables."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from footy_dagster.control import tables
from footy_dagster.control.kernels.lanes import compiled
from footy_dagster.control.kernels.surfaces import in_spans
from footy_dagster.control.motion.tracks import Squad, Tracks
from footy_dagster.control.motion.velocity import frame_step
from footy_dagster.sources.tracking.match import TrackedMatch
from footy_dagster.storage.tables import Table

MOTION = ("x", "y", "vx", "vy")
# A row group holds this many frames, so that a moment is read without the rest of its match.
BLOCK_FRAMES = 8192
POSITIONS = pa.schema(
    {"match_id": pa.dictionary(pa.int8(), pa.string()), "frame": pa.int32(), "track": pa.int16()}
    | dict.fromkeys(MOTION, pa.float32())
)


def match_tables(match_id: str, provider: str, match: TrackedMatch, tracks: Tracks) -> dict[Table, pd.DataFrame]:
    """Each of READ_TABLES but the positions."""
    fixture, step = match.fixture, frame_step(tracks.period, tracks.seconds)
    home, away = fixture.home, fixture.away
    header = asdict(fixture) | {
        "home_team_id": home.team_id,
        "away_team_id": away.team_id,
        "home_goals": home.goals,
        "away_goals": away.goals,
        "provider": provider,
        "pitch_length": fixture.pitch[0],
        "pitch_width": fixture.pitch[1],
        "frames": len(tracks),
        "frame_rate": round(1 / step, 2),
        "coverage": "broadcast" if tracks.broadcast else "full",
        "live_seconds": tracks.live.sum() * step,
    }
    players = pd.DataFrame(map(asdict, match.players)).assign(team_id=tracks.squad.team_id)
    frames = {name: values for name, values in vars(tracks).items() if name in tables.TRACKED_FRAMES.columns}
    rows = {
        tables.TRACKED_MATCHES: pd.DataFrame([header]).drop(columns=["home", "away", "pitch"]),
        tables.TRACKED_TEAMS: pd.DataFrame({"team_id": [home.team_id, away.team_id], "team": [home.name, away.name]}),
        tables.TRACKED_PLAYERS: players.dropna(subset="player_id").rename(columns={"name": "player"}),
        tables.TRACKS: pd.DataFrame(vars(tracks.squad)).reset_index(names="track"),
        tables.TRACKED_FRAMES: pd.DataFrame(frames).assign(ball_x=tracks.ball[:, 0], ball_y=tracks.ball[:, 1]),
    }
    return {table: frame.assign(match_id=match_id) for table, frame in rows.items()}


def write_positions(file: Path, match_id: str, tracks: Tracks) -> None:
    """TRACK_POSITIONS. With these encodings it takes a quarter of the time that DuckDB needs, and less room."""
    with pyarrow.parquet.ParquetWriter(
        file,
        POSITIONS,
        compression="lz4",
        use_dictionary=["match_id", "track"],
        column_encoding={"frame": "DELTA_BINARY_PACKED", **dict.fromkeys(MOTION, "BYTE_STREAM_SPLIT")},
        write_statistics=["match_id", "frame"],
        store_schema=False,
    ) as writer:
        for start in range(0, len(tracks), BLOCK_FRAMES):
            block = tracks[start : start + BLOCK_FRAMES]
            frame, track, motion = _sightings(block.frame.astype(np.int32), block.positions, block.velocities)
            match = pa.DictionaryArray.from_arrays(np.zeros(len(frame), np.int8), [match_id])
            columns = [match, frame, track, *(pa.array(values, from_pandas=True) for values in motion)]
            writer.write_table(pa.table(columns, schema=POSITIONS))


@compiled
def _sightings(frames: np.ndarray, positions: np.ndarray, velocities: np.ndarray) -> tuple[np.ndarray, ...]:
    """Track by track, which compresses far better than frame by frame."""
    most, count = positions.size // 2, 0
    frame, track, motion = np.empty(most, np.int32), np.empty(most, np.int16), np.empty((4, most), np.float32)
    for one in range(positions.shape[1]):
        for row in range(len(frames)):
            if np.isfinite(positions[row, one, 0]):
                frame[count], track[count] = frames[row], one
                for axis in range(2):
                    motion[axis, count], motion[2 + axis, count] = positions[row, one, axis], velocities[row, one, axis]
                count += 1
    return frame[:count], track[:count], motion[:, :count]


@compiled
def _spread(out: np.ndarray, frames: np.ndarray, frame: np.ndarray, track: np.ndarray, motion: tuple) -> None:
    """Put the sightings that are of these frames in `out`: (positions and velocities, frames, tracks, 2)."""
    x, y, vx, vy = motion
    row = 0
    for one in range(len(frame)):
        if frames[0] <= frame[one] <= frames[-1] and track[one] < out.shape[2]:
            row = min(row + 1, len(frames) - 1)
            if frames[row] != frame[one]:
                row = np.searchsorted(frames, frame[one])
            out[0, row, track[one], 0], out[0, row, track[one], 1] = x[one], y[one]
            out[1, row, track[one], 0], out[1, row, track[one], 1] = vx[one], vy[one]


def _columns(rows: pa.Table) -> dict[str, np.ndarray]:
    return {name: np.array(rows[name]) for name in rows.column_names}


def _read_motion(file: Path, frames: np.ndarray, tracks: int) -> np.ndarray:
    out, metadata = np.full((2, len(frames), tracks, 2), np.nan, np.float32), pyarrow.parquet.read_metadata(file)

    def read_block(span: slice) -> None:
        held = metadata.row_group(span.start).column(POSITIONS.names.index("frame")).statistics
        if held and held.min <= frames[-1] and held.max >= frames[0]:
            with pyarrow.parquet.ParquetFile(file, metadata=metadata) as opened:
                block = _columns(opened.read_row_group(span.start, POSITIONS.names[1:], use_threads=False))
            _spread(out, frames, block["frame"], block["track"], tuple(block[name] for name in MOTION))

    in_spans(read_block, metadata.num_row_groups if len(frames) else 0, 1)
    return out


def read_tracks(files: Mapping[Table, Path], first: float = -np.inf, last: float = np.inf) -> Tracks:
    """From one match's Parquet file of each of MOTION_TABLES, the frames from `first` to `last`."""

    def columns(table: Table) -> dict[str, np.ndarray]:
        with pyarrow.parquet.ParquetFile(files[table]) as opened:
            return _columns(opened.read(table.columns[1:]))

    header, frames, owners = map(columns, (tables.TRACKED_MATCHES, tables.TRACKED_FRAMES, tables.TRACKS))
    rows = slice(np.searchsorted(frames["frame"], first), np.searchsorted(frames["frame"], last, "right"))
    frames = {name: values[rows] for name, values in frames.items()}
    positions, velocities = _read_motion(files[tables.TRACK_POSITIONS], frames["frame"], len(owners.pop("track")))
    ball = np.column_stack([frames.pop("ball_x"), frames.pop("ball_y")])
    pitch = float(header["pitch_length"][0]), float(header["pitch_width"][0])
    broadcast = "broadcast" in header.get("coverage", ())
    return Tracks(
        pitch, Squad(**owners), positions=positions, velocities=velocities, ball=ball, broadcast=broadcast, **frames
    )
