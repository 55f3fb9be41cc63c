"""The providers of event data."""

from collections.abc import Sequence
from pathlib import Path

from footy_dagster.sources.events import wyscout
from footy_dagster.sources.events.source import Source

PROVIDERS = {"wyscout": wyscout}


def recognise(file: Path) -> str | None:
    return next((name for name, provider in PROVIDERS.items() if provider.recognise(file)), None)


def find_sources(files: Sequence[Path]) -> list[Source]:
    """The sources among `files`, oldest first like them."""
    age = {file: index for index, file in enumerate(files)}
    sources = [source for provider in PROVIDERS.values() for source in provider.find_sources(files)]
    return sorted(sources, key=lambda source: age[source.file])
