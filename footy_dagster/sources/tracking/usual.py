"""Each tracked match beside what is usual, which is how a fault that nobody foresaw gets noticed."""

import numpy as np

from footy_dagster.sources.tracking.match import TrackedMatch

# The fewest and most minutes of each period, stoppages included.
PERIOD_MINUTES = {1: (40, 70), 2: (40, 70), 3: (12, 30), 4: (12, 30)}
# After a first half of 45 minutes. A broadcast may miss the kick-off.
FULL_SECOND_HALF = 44, 70
LONGEST_CLIP_MINUTES = 25
# A shorter clip can show anything.
FEWEST_SECONDS = 30.0
MOST_PLAYERS = 11
# Both the player who comes on and the one who goes off are tracked for a while.
MOST_CROWDED_SHARE = 0.1
# A broadcast shows six or seven of a team.
FEWEST_MEAN_PLAYERS = 4.0
LEAST_SHARE_OF_OPPONENTS = 0.65
MOST_BALL_MISSING = 0.5
# Players who keep this near to one spot were not measured in metres.
LEAST_SPREAD_METRES = 2.0
MOST_BALL_METRES = 10.0
FEWEST_LINKS = 10
SAMPLE_FRAMES = 5000


def _lengths(match: TrackedMatch) -> list[str]:
    """A clip is as long as it is. Anything longer may be a file that was cut off between two records."""
    minutes = {int(period): np.ptp(match.seconds[match.period == period]) / 60 for period in np.unique(match.period)}
    is_clip = max(minutes.values()) < (PERIOD_MINUTES[1][0] if match.fixture.simulated else LONGEST_CLIP_MINUTES)
    usual = PERIOD_MINUTES | ({2: FULL_SECOND_HALF} if minutes.get(1, 0) >= 45 else {})
    found = []
    for period, (fewest, most) in usual.items():
        length = minutes.get(period, 0)
        played = period <= 2 or max(minutes) > 2
        if length > most or (length < fewest and played and not is_clip and not match.cut_short):
            found.append(f"period {period} has {length:.0f} minutes of tracking, where {fewest} to {most} are usual.")
    return found


def _players(sample: TrackedMatch) -> list[str]:
    found, teams = [], (sample.fixture.home, sample.fixture.away)
    counts = [sample.seen[:, side].sum(axis=1) for side in (sample.is_home, ~sample.is_home)]
    for team, own, other in zip(teams, counts, counts[::-1], strict=True):
        if (crowded := (own > MOST_PLAYERS).mean()) > MOST_CROWDED_SHARE:
            found.append(f"{team.name} has more than {MOST_PLAYERS} players in {crowded:.0%} of the frames.")
        if own.mean() < max(FEWEST_MEAN_PLAYERS, LEAST_SHARE_OF_OPPONENTS * min(other.mean(), MOST_PLAYERS)):
            found.append(
                f"{team.name} has only {own.mean():.1f} players in a frame, to its opponents' {other.mean():.1f}."
            )
    if np.nanstd(sample.positions[..., 0]) < LEAST_SPREAD_METRES:
        found.append("all the players stay within a few metres of one spot, so their places may not be in metres.")
    return found


def unusual(match: TrackedMatch) -> list[str]:
    """What is odd in the match's length, its teams' numbers of players, or its ball."""
    found = _lengths(match)
    if np.diff(match.seconds)[np.diff(match.period) == 0].clip(max=1).sum() >= FEWEST_SECONDS:
        found += _players(match.rows(np.arange(0, len(match.frame), 1 + len(match.frame) // SAMPLE_FRAMES)))
        if match.in_play is not None and not match.in_play.any():
            found.append("the ball is never in play.")
        missing = np.isnan(match.ball[:, 0] if match.in_play is None else match.ball[match.in_play, 0])
        if missing.sum() > MOST_BALL_MISSING * len(missing):
            found.append(f"the ball is missing in {missing.mean():.0%} of the frames of play.")
    return [f"Unusual: {finding}" for finding in found]


def unusual_links(ball_distance: np.ndarray) -> list[str]:
    """Given the metres from each action's start to the ball, in order of play, with NaN where there is no ball."""
    linked, found = np.flatnonzero(np.isfinite(ball_distance)), []
    if len(linked) < FEWEST_LINKS:
        return []
    if (typical := np.median(ball_distance[linked])) > MOST_BALL_METRES:
        found.append(
            f"Unusual: the ball is {typical:.0f} m from where a typical action starts."
            " The events and the tracking may differ in their match, clock, teams or sides of the pitch."
        )
    if (after := len(ball_distance) - 1 - linked[-1]) >= FEWEST_LINKS:
        found.append(f"Unusual: the tracking shows none of the last {after:,} actions, so it may be cut off.")
    return found
