"""What an event provider hands over.

A provider is a module with `recognise(file) -> bool` and `find_sources(files) -> list[Source]`. A source reads
into any of the tables below. For each match, team and player, the newest source that has it wins.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from footy_dagster.actions.tables import INCIDENTS, MATCHES, PLAYERS, TEAMS
from footy_dagster.store import Rows
from footy_dagster.tables import Table

# As ACTIONS, but without the dribbles that fill gaps, and `play_order` only has to sort a period's rows.
PLAYS = Table(
    "plays",
    "The actions that the provider recorded.",
    """match_id varchar, period integer, play_order double, seconds double, team_id varchar,
    player_id varchar, action_type varchar, result varchar, body_part varchar, start_x float,
    start_y float, end_x float, end_y float, technique varchar""",
)

PERIOD_LENGTHS = Table(
    "period_lengths", "How long each period lasted.", "match_id varchar, period integer, length double"
)

# A starter comes on at second 0 of period 1. A player who is sent off has nobody coming on for him.
LINEUP_CHANGES = Table(
    "lineup_changes",
    "Who came on and who went off.",
    """match_id varchar, team_id varchar, period integer, seconds double, player_on varchar,
    player_off varchar, sent_off boolean""",
)

SOURCE_TABLES = (MATCHES, LINEUP_CHANGES, TEAMS, PLAYERS, PLAYS, PERIOD_LENGTHS, INCIDENTS)


@dataclass(frozen=True)
class Source:
    """`file` names the source in messages, and `read` also opens `other_files`. It may raise BadFile."""

    file: Path
    read: Callable[[], Mapping[Table, Rows]]
    other_files: tuple[Path, ...] = ()
