"""The home that a run builds in."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

import dagster as dg
from pydantic import Field

from footy_dagster.defs.instance import fail_abandoned_runs, quick_records
from footy_dagster.defs.partitions import partition_keys, update_partitions
from footy_dagster.defs.specs import WAREHOUSE
from footy_dagster.sources import inbox
from footy_dagster.storage import warehouse
from footy_dagster.storage.home import Home
from footy_dagster.storage.models import Model
from footy_dagster.storage.settings import Settings, read_settings
from footy_dagster.storage.store import Store

BUILD_JOB = "build_everything"


class HomeResource(dg.ConfigurableResource):
    """Holds the home's lock for as long as the run lasts, so that runs take turns."""

    root: str = Field(description="The home's folder.")
    refit: bool = Field(default=False, description="Fit the models again, even if the saved ones still serve.")
    cluster: str | None = Field(default=None, description="A dask.distributed scheduler for the tracking work.")
    part: str | None = Field(default=None, description="Make this one season or tracked match again, and no other.")
    take_inbox: bool = Field(default=False, description="First add the inbox's files, if they have stopped changing.")

    @property
    def home(self) -> Home:
        return Home.at(self.root)

    @property
    def store(self) -> Store:
        return Store(self.home.tables)

    @property
    def settings(self) -> Settings:
        settings = read_settings(self.home.settings_file)
        return settings.model_copy(update={"cluster": self.cluster or settings.cluster})

    def model(self, name: str) -> Model:
        return Model(self.home.models / name)

    @contextmanager
    def yield_for_execution(self, context: dg.InitResourceContext) -> Iterator["HomeResource"]:
        with self.home.lock(), quick_records():
            self.home.clear_first_release()
            # A part is made by a run inside another, which must not be taken for dead.
            if context.instance and self.part is None:
                fail_abandoned_runs(context.instance)
            if self.part is not None and not any(self.part in keys for keys in partition_keys(self.home).values()):
                raise dg.Failure(f"{self.root} has no season or tracked match named {self.part}.")
            if self.take_inbox and inbox.is_quiet(inbox.waiting(self.home)):
                inbox.take(self.home)
            run = context.run
            publishes = run and (run.job_name == BUILD_JOB or WAREHOUSE in (run.asset_selection or ()))
            with warehouse.started_early(self.home) if publishes else nullcontext():
                yield self
            if context.instance:
                update_partitions(self.home, context.instance)
