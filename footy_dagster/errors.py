"""The errors that users can act on. The command line prints them without a traceback."""

from pathlib import Path


class FootyError(Exception):
    """Something that the user can put right, said in plain words."""


class BadFile(FootyError):
    """A file that cannot be read as what it seems to be."""

    def __init__(self, file: Path, problem: str) -> None:
        super().__init__(file, problem)
        self.file = file
        self.problem = problem

    def __str__(self) -> str:
        return f"{self.file}: {self.problem}"
