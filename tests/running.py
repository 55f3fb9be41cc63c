"""Runs footy as a user would."""

import os
import subprocess
import sys

import duckdb


def start(home, *arguments, **options):
    return subprocess.Popen(
        [sys.executable, "-m", "footy_dagster", *map(str, arguments)],
        env=os.environ | {"FOOTY_HOME": str(home.root)},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        **options,
    )


def footy(home, *arguments, fails=False, **options):
    """What the command printed. It must end as expected, and never with a traceback."""
    process = start(home, *arguments, **options)
    output = process.communicate(timeout=600)[0]
    assert bool(process.returncode) == fails, output
    assert "Traceback" not in output, output
    return output


def query(home, sql):
    with duckdb.connect(home.warehouse.resolve(), read_only=True) as connection:
        return connection.sql(sql).fetchall()
