"""The stored tables of the raw files themselves, and of the results in them."""

from footy_dagster.storage.tables import Table, problems_table

# `file` is relative to the raw folder. A file is `replaced` once a newer one of its name came from the same place.
RAW_FILES = Table(
    "raw_files",
    "The files that were added to the home.",
    "file varchar, kind varchar, added_from varchar, replaced boolean",
)
FILE_PROBLEMS = problems_table("file")

# `source` numbers the files from the oldest.
RESULTS = Table(
    "results",
    "The results in the added spreadsheets, as their latest versions have them.",
    "date timestamp_s, home_team varchar, away_team varchar, home_goals bigint, away_goals bigint, source bigint",
)
RESULT_PROBLEMS = problems_table("result")
