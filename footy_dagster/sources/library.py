"""The raw folder of a home: numbered folders that each hold one version of one folder that was added.

A higher number is newer. Nothing in a numbered folder changes once it has its name.
"""

from pathlib import Path

from footy_dagster.home import Home

SIMULATED_MARK = ".simulated"


def batches(home: Home) -> list[Path]:
    """The numbered folders, oldest first."""
    return sorted(home.raw.glob("[0-9]*-*/"), key=batch_number)


def batch_number(batch: Path) -> int:
    return int(batch.name.partition("-")[0])


def batch_files(batch: Path) -> list[Path]:
    return sorted(file for file in batch.iterdir() if not file.name.startswith("."))


def is_simulated(batch: Path) -> bool:
    return (batch / SIMULATED_MARK).exists()


def raw_files(home: Home) -> list[Path]:
    """The files to build from, oldest first. Real data retires the demo's.

    A file that a newer folder carries over unchanged is listed in both.
    """
    real = [batch for batch in batches(home) if not is_simulated(batch)]
    return [file for batch in real or batches(home) for file in batch_files(batch)]
