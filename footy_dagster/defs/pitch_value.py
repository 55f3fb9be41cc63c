"""What each place on the pitch is worth."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

import dagster as dg

from footy_dagster.actions.tables import ACTIONS
from footy_dagster.control import tables
from footy_dagster.defs.fitting import action_digests, fit_when_due
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.reporting import show
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import model, model_spec, setting, shipped, table_specs
from footy_dagster.defs.staleness import files_of, fingerprint, unless_fresh
from footy_dagster.storage.freshness import Stamp, digest
from footy_dagster.storage.models import is_outgrown
from footy_dagster.storage.store import WHOLE

LEARNED, THREAT = "pitch_value", "expected_threat"
REFERENCE_TRACKING = "the reference surface, fitted on twenty minutes of the DFL's open tracking"


def _fit_unless_held(
    context: dg.AssetExecutionContext,
    home: HomeResource,
    is_held: bool,
    matches: Mapping[str, object],
    fewest_matches: int,
    fit: Callable[[Path], None],
) -> None:
    """A new surface has every tracked match measured again, so these two hold for longer than other models."""
    asset = context.assets_def
    version = fingerprint(home.home, asset, [shipped(asset.key.path[-1])])
    stamp = Stamp(home.home.built / "stamps" / asset.op.name / "held.json", home.home.root, version)
    if home.refit or not (is_held and stamp.fresh):
        fit_when_due(context, home, matches, fewest_matches, fit)
        stamp.save(files_of(home.home, asset.key))


@dg.multi_asset(
    specs=[model_spec(LEARNED, "Where defenders stand, for each place of the ball.", deps=tables.MOTION_TABLES)],
    code_version="2",
    group_name="tracking",
)
@unless_fresh
def pitch_value_model(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Learns Fernández and Bornn's pitch value, and again each time that the matches double, until it has enough."""
    from footy_dagster.control.value import models
    from footy_dagster.defs.tracking_jobs import load_tracks

    store = home.store
    matches = models.training_matches(store.read(tables.TRACKED_MATCHES))
    sizes = {match: store.file(tables.TRACK_POSITIONS, match).stat().st_size for match in matches}
    learned = home.model(LEARNED).record["matches"]
    stands = not is_outgrown(learned, {match: digest(size) for match, size in sizes.items() if match in learned})
    is_held = stands and (len(matches) < 2 * len(learned) or len(learned) >= models.ENOUGH_MATCHES)
    _fit_unless_held(
        context, home, is_held, sizes, 1, partial(models.fit_learned, matches, partial(load_tracks, store))
    )


@dg.multi_asset(
    specs=[model_spec(THREAT, "Expected threat (xT) on 16 x 12 cells.", deps=[ACTIONS, tables.TRACKED_MATCHES])],
    code_version="2",
    group_name="ratings",
)
@unless_fresh
def expected_threat_model(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Fits xT to the actions when that is due, but not once tracked matches have been measured with it."""
    from footy_dagster.control.value.models import FEWEST_THREAT_MATCHES, fit_threat

    store = home.store
    is_held = bool({*store.parts(tables.SPACE_SPELLS)} & {*store.parts(tables.TRACKED_MATCHES)})
    with store.connect(ACTIONS) as connection:
        fit = partial(fit_threat, connection)
        _fit_unless_held(context, home, is_held, action_digests(store), FEWEST_THREAT_MATCHES, fit)


@dg.multi_asset(
    specs=table_specs(
        tables.PITCH_VALUE,
        tables.PITCH_VALUE_METRICS,
        deps=[tables.TRACKED_MATCHES, model(LEARNED), model(THREAT), setting("control.value")],
    ),
    code_version="2",
    group_name="tracking",
)
@unless_fresh
def pitch_value(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """The value surface that the settings choose, in a home with tracking."""
    is_tracked = bool(home.store.parts(tables.TRACKED_MATCHES))
    surfaces = Parts(context, home, {WHOLE: is_tracked})
    if not surfaces.stale:
        return
    rows, metrics = tables.PITCH_VALUE.empty(), tables.PITCH_VALUE_METRICS.empty()
    if is_tracked:
        from footy_dagster.control.value.lookup import surface_rows
        from footy_dagster.control.value.models import load_learned, load_threat
        from footy_dagster.reports.figures.assets import value_figure

        if home.settings.control.value == "threat":
            surface = load_threat(home.model(THREAT).folder)
        else:
            learned = home.model(LEARNED)
            surface, metrics = load_learned(learned.folder)
            metrics["trained_on"] = REFERENCE_TRACKING if learned.is_reference else learned.trained_on
        rows = surface_rows(surface)
        show(context, tables.PITCH_VALUE, value_figure(rows))
    home.store.write(tables.PITCH_VALUE, rows)
    home.store.write(tables.PITCH_VALUE_METRICS, metrics)
    surfaces.finish(WHOLE)
