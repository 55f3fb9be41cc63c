"""A kloppy tracking dataset, in any coordinates, as a match in metres."""

from typing import Any

import numpy as np
from kloppy.domain import BallState, Ground, Orientation, Point, Provider, TrackingDataset, VerticalOrientation

from footy_dagster.actions.positions import position_group
from footy_dagster.actions.spadl import STANDARD_PITCH
from footy_dagster.errors import FootyError
from footy_dagster.sources.tracking.match import SURROUND_METRES, Fixture, Player, Team, TrackedMatch, with_keepers


def match_from_kloppy(
    dataset: TrackingDataset, pitch: tuple[float, float] | None = None, rows: slice = slice(None)
) -> TrackedMatch:
    """A row for each of the dataset's frames in `rows`, with kloppy's ids. `pitch` overrules the dataset's own size."""
    if not isinstance(dataset, TrackingDataset):
        raise FootyError(f"Tracking from kloppy must be a TrackingDataset, and not a {type(dataset).__name__}.")
    metadata, frames = dataset.metadata, dataset.frames[rows]
    size = metadata.pitch_dimensions
    pitch = pitch or (float(size.pitch_length or STANDARD_PITCH[0]), float(size.pitch_width or STANDARD_PITCH[1]))
    tracks: dict[Any, int] = {}
    sightings = [
        (row, tracks.setdefault(player, len(tracks)), data.coordinates.x, data.coordinates.y)
        for row, frame in enumerate(frames)
        for player, data in frame.players_data.items()
        if data.coordinates is not None and player.team is not None
    ]
    if not sightings:
        raise FootyError("The kloppy dataset has no frames with players.")
    state, seen = np.array([_state(frame) for frame in frames], float), np.array(sightings, float)
    points = np.full((len(frames), len(tracks) + 1, 2), np.nan)
    points[seen[:, 0].astype(int), seen[:, 1].astype(int)], points[:, -1] = seen[:, 2:], state[:, 5:]
    # kloppy turns PFF's extra time round about the origin, which in its own coordinates is a corner.
    if size.x_dim.min == 0 and metadata.provider == Provider.PFF:
        negated = (state[:, 1] > 2) & (np.nansum(points, axis=(1, 2)) < 0)
        points[negated] += size.x_dim.max, size.y_dim.max
    points = _in_metres(points, metadata, pitch)
    turned = turned_frames(dataset, rows)
    points[turned] = pitch - points[turned]

    teams = {team.ground: Team(str(team.team_id), str(team.name)) for team in metadata.teams}
    players = [
        Player(
            own.team.ground == Ground.HOME,
            str(own.player_id),
            position=position_group(own.starting_position),
            shirt=own.jersey_no,
        )
        for own in tracks
    ]
    number, period, seconds, possession, alive = state[:, :5].T
    match = TrackedMatch(
        Fixture(teams[Ground.HOME], teams[Ground.AWAY], pitch),
        players,
        number.astype(np.int64),
        period.astype(np.int32),
        seconds,
        points[:, :-1],
        points[:, -1],
        possession,
        None if np.isnan(alive).all() else alive == 1,
    )
    return with_keepers(match)


def turned_frames(dataset: TrackingDataset, rows: slice = slice(None)) -> np.ndarray:
    """Those that the dataset shows from the other end, because it follows the team with the ball."""
    follows = dataset.metadata.orientation == Orientation.BALL_OWNING_TEAM
    return np.array([follows and _possession(frame) == -1 for frame in dataset.frames[rows]], bool)


def _possession(frame: Any) -> int:
    owner = frame.ball_owning_team
    return 0 if owner is None else 1 if owner.ground == Ground.HOME else -1


def _state(frame: Any) -> tuple[float, ...]:
    alive = np.nan if frame.ball_state is None else frame.ball_state == BallState.ALIVE
    ball = frame.ball_coordinates
    # A height far below the grass marks a missing ball.
    place = (np.nan, np.nan) if ball is None or (getattr(ball, "z", 0) or 0) < -5 else (ball.x, ball.y)
    period = frame.period.id if frame.period else 0
    return frame.frame_id, period, frame.timestamp.total_seconds(), _possession(frame), alive, *place


def _in_metres(points: np.ndarray, metadata: Any, pitch: tuple[float, float]) -> np.ndarray:
    """By kloppy's own rule, which keeps a stylised pitch's lines in place, looked up along the diagonal."""
    size = metadata.pitch_dimensions
    low, high = np.array([(size.x_dim.min, size.y_dim.min), (size.x_dim.max, size.y_dim.max)], float)
    if np.isnan(low + high).any():
        raise FootyError("The kloppy dataset does not say how large its pitch is. Load it in kloppy's coordinates.")
    given = low + np.linspace(-1, 2, 3001)[:, None] * (high - low)
    converted = [size.to_metric_base(Point(x, y), *pitch) for x, y in given]
    x = np.interp(points[..., 0], given[:, 0], [point.x for point in converted])
    y = np.interp(points[..., 1], given[:, 1], [point.y for point in converted])
    if metadata.coordinate_system.vertical_orientation == VerticalOrientation.TOP_TO_BOTTOM:
        y = pitch[1] - y
    metres, centre = np.stack([x, y], axis=-1).astype(np.float32), np.divide(pitch, 2)
    metres[~(np.abs(metres - centre) <= centre + SURROUND_METRES).all(axis=-1)] = np.nan
    return metres
