"""Keeps each league season's features, so that only a season with new games is simulated again."""

from dataclasses import dataclass, field
from pathlib import Path

import pandas as pd
from pandas.util import hash_pandas_object

from footy_dagster.pressure.pregame.league import FinalTable, league_features
from footy_dagster.storage.freshness import digest
from footy_dagster.storage.settings import Places
from footy_dagster.storage.store import replacing


@dataclass(frozen=True)
class LeagueCache:
    """Called in place of `league_features`. Nothing of another `version` is used."""

    folder: Path
    version: str
    used: set[Path] = field(default_factory=set)

    def __call__(
        self, sides: pd.DataFrame, earlier: list[FinalTable], facts: dict[str, pd.DataFrame], places: Places | None
    ) -> pd.DataFrame:
        # Other leagues' games move the index, so rows are kept by their place in the season.
        own = sides.reset_index(drop=True)
        hashes = {name: (list(rows), hash_pandas_object(rows).sum()) for name, rows in {"": own, **facts}.items()}
        given = places and places.model_dump(exclude_unset=True)
        file = self.folder / f"{digest(self.version, hashes, earlier, given)}.parquet"
        self.used.add(file)
        if not file.exists():
            with replacing(file) as draft:
                league_features(own, earlier, facts, places).to_parquet(draft)
        rows = pd.read_parquet(file)
        return rows.set_axis(sides.index[rows.index])

    def forget_others(self) -> None:
        for file in set(self.folder.glob("*")) - self.used:
            file.unlink()
