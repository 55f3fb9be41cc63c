"""dbt's own process: loads the project, waits to be told what to build, and writes down how each node did."""

import gc
import json
import os
import sys
from pathlib import Path
from typing import Any

# dbt formats every line of its log, even those that it does not show.
SILENT = ["--log-level", "none", "--no-write-json"]


def invoke(manifest: Any, *arguments: str) -> Any:
    from dbt.cli.main import dbtRunner

    run = dbtRunner(manifest).invoke([*arguments, *SILENT])
    if run.exception:
        sys.exit(str(run.exception))
    return run


def main() -> None:
    gc.disable()  # Collecting garbage only slows so short a process.
    manifest = invoke(None, "parse").result
    if not (request := sys.stdin.read()):
        return
    folder, selections = json.loads(request).values()
    os.chdir(folder)
    options = ["--exclude-resource-type", "unit_test", "--target-path", f"{folder}/target"]
    for number, selection in enumerate(selections):
        run = invoke(manifest, "build", *options, *selection)
        results = {
            each.node.unique_id: {"status": each.status, "message": each.message, "seconds": each.execution_time}
            for each in run.result
        }
        Path(f"results-{number}.json").write_text(json.dumps(results))
        if not run.success:
            break
    os._exit(0)  # dbt has closed the database, and Python takes long to take itself apart.


if __name__ == "__main__":
    main()
