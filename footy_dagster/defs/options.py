"""From the players' places to the options that each player had."""

from collections import defaultdict
from collections.abc import Collection
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TYPE_CHECKING

import dagster as dg
import numpy as np
import pandas as pd
import pyarrow as pa
from threadpoolctl import threadpool_limits

from footy_dagster.actions.tables import ACTIONS, FREEZE_FRAMES
from footy_dagster.control.tables import ACTION_LINKS, FIXTURE_LINKS, MOTION_TABLES, PLACES
from footy_dagster.defs.fitting import action_digests, fit_when_due, when_outgrown
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import model, model_spec, setting, shipped, table_specs, version
from footy_dagster.defs.staleness import HELD, unless_fresh
from footy_dagster.estimates import nerve
from footy_dagster.estimates.tables import NERVE_OR_MARKING
from footy_dagster.pressure.tables import ACTION_TIME_BINS, TIME_BIN_PRESSURE
from footy_dagster.ratings.options.tables import ACTION_OPTIONS, OPTION_CALIBRATION, OPTION_METRICS, PLACED_VALUES
from footy_dagster.ratings.tables import ACTION_VALUES
from footy_dagster.storage.freshness import input_digest
from footy_dagster.storage.models import RECORD_FILE, REFIT_SHARE
from footy_dagster.storage.store import Store, cursor, sql_text

if TYPE_CHECKING:
    from footy_dagster.ratings.options.scenes import Scenes

MODEL = "options"
MODELS = [model(MODEL), model("ratings")]
# About as many as it takes to have enough passes or shots. Past the most, more would cost time and add little.
FEWEST_MATCHES, MOST_MATCHES, MOST_WITH_SHOTS_ALONE = 8, 100, 1_000

FRAMED_MATCHES = "select match_id, bool_or(source != 'shot'), sum(hash(frames)) from ({}) as frames group by 1"
FULLEST = f"""
select distinct on (match_id, action_id) * from (from found union all by name ({PLACES.empty_query}))
order by match_id, action_id, source != 'shot', len(x) desc, source"""


def _rows(query: str, *parameters: object) -> pa.Table:
    with cursor() as connection:
        return connection.sql(query, params=parameters).to_arrow_table()


def _framed_places(frames: str, matches: list[str]) -> pa.Table:
    from footy_dagster.control.frame_runs import with_runs

    return with_runs(_rows(f"from ({frames}) where match_id in (select unnest(?))", matches))


def _tracked_places(store: Store, tracked_id: str, match_id: str) -> pa.Table:
    from footy_dagster.control.places import tracked_places
    from footy_dagster.defs.tracking_jobs import load_tracks

    tracks = load_tracks(store, tracked_id)
    links = _rows(
        f"""select links.*, fixture.team_id from ({store.query(ACTION_LINKS, [tracked_id])}) as links
        join ({store.query(ACTIONS)}) as actions using (match_id, action_id)
        join ({store.query(FIXTURE_LINKS)}) as fixture
            on fixture.match_id = tracked_match_id and event_team_id = actions.team_id
        where actions.match_id = ? and not inferred order by action_id""",
        match_id,
    ).to_pandas()
    side = np.where(links["team_id"].isin(tracks.squad.team_id[tracks.squad.is_home]), 1, -1)
    return tracked_places(tracks, links, side)


# FIXTURE_LINKS is made with ACTION_LINKS. As a dep of its own, each new match would make all the others stale.
@dg.multi_asset(
    specs=table_specs(PLACES, deps=[FREEZE_FRAMES, ACTION_LINKS, ACTIONS, *MOTION_TABLES]),
    code_version="2",
    group_name="options",
)
@unless_fresh
def places(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Gathers the players' places at each action, from freeze frames and linked tracking."""
    store = home.store
    trackings = defaultdict(list)
    for tracked_id, match_id in store.read(FIXTURE_LINKS, ["match_id", "event_match_id"]).drop_duplicates().values:
        if store.file(ACTION_LINKS, tracked_id).exists():
            trackings[match_id].append(tracked_id)
    states: dict[str, dict[str, object]] = defaultdict(dict)
    for match_id, tracked_ids in trackings.items():
        files = [store.file(table, own) for own in tracked_ids for table in (ACTION_LINKS, *MOTION_TABLES)]
        states[match_id][match_id] = input_digest(files)
    seasons = {}
    with cursor() as connection:
        for season in store.parts(FREEZE_FRAMES):
            framed = connection.sql(FRAMED_MATCHES.format(store.query(FREEZE_FRAMES, [season]))).fetchall()
            for match_id, has_360, state in sorted(framed):
                part = match_id if has_360 or match_id in trackings else season
                states[part][match_id], seasons[part] = (states[part].get(match_id), state), season

    for part in Parts(context, home, states):
        query = store.query(FREEZE_FRAMES, [seasons.get(part, "")])
        found = [_framed_places(query, list(states[part]))]
        found += [_tracked_places(store, tracked_id, part) for tracked_id in sorted(trackings.get(part, []))]
        with cursor() as connection:
            connection.register("found", pa.concat_tables(found, promote_options="permissive"))
            store.write(PLACES, connection.sql(FULLEST), part)


def _placed_matches(store: Store) -> dict[str, list[tuple[str, int]]]:
    """By part: each match, and a number that changes when its actions do."""
    if not store.parts(PLACES):
        return {}
    digests, found = action_digests(store), {}
    for part in store.parts(PLACES):
        ids = [part] if part in digests else sorted(set(store.read(PLACES, ["match_id"], [part])["match_id"]))
        found[part] = [(match_id, digests[match_id]) for match_id in ids]
    return found


def _sample(store: Store) -> dict[str, str]:
    """The matches that the models are fitted and scored on, each with its state."""
    if not (parts := _placed_matches(store)):
        return {}
    from footy_dagster.ratings.folds import training_matches

    whole = training_matches([part for part, matches in parts.items() if matches and matches[0][0] == part])
    states = {match_id: f"{state} {part}" for part, matches in parts.items() for match_id, state in matches}
    shots_alone = training_matches(list(states.keys() - whole))
    return {match_id: states[match_id] for match_id in whole[:MOST_MATCHES] + shots_alone[:MOST_WITH_SHOTS_ALONE]}


def _of_matches(query: str, matches: Collection[str]) -> pa.Table:
    chosen = f"from ({query}) where match_id in ({', '.join(map(sql_text, matches or ['']))})"
    return _rows(f"{chosen} order by match_id, action_id")


def scenes_of(store: Store, matches: Collection[str]) -> "Scenes":
    from footy_dagster.ratings.options.scenes import Scenes

    with cursor() as connection:
        actions = connection.from_arrow(_of_matches(store.query(ACTIONS), matches))
        return Scenes.of(actions, _of_matches(store.query(PLACES), matches))


@dg.multi_asset(
    specs=[
        model_spec(
            MODEL,
            "Who gets a pass, whether it arrives, and xG, from the players' places: four sets, or the physical models.",
            deps=[PLACES, ACTIONS, model("ratings")],
        )
    ],
    code_version=version(2, "lightgbm"),
    group_name="options",
)
@unless_fresh
def option_models(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Fits the models of options, when that is due."""
    matches = _sample(home.store)

    def fit(folder: Path) -> None:
        from footy_dagster.ratings.folds import load_folds
        from footy_dagster.ratings.options.models import fit_models, save_models

        save_models(fit_models(scenes_of(home.store, matches), load_folds(home.model("ratings").folder)), folder)

    # 360 frames may come to a home whose many matches with shots alone would keep its models from being outgrown.
    own = home.model(MODEL)
    saved, whole = own.record["matches"].keys(), set(home.store.parts(PLACES)) & matches.keys()
    if len(whole) >= FEWEST_MATCHES and len(whole - saved) > REFIT_SHARE * len(whole & saved):
        (own.folder / RECORD_FILE).unlink(missing_ok=True)
    fit_when_due(context, home, matches, FEWEST_MATCHES, fit)


@dg.multi_asset(
    specs=table_specs(ACTION_OPTIONS, PLACED_VALUES, deps=[PLACES, ACTIONS, *MODELS, shipped(MODEL)]),
    code_version="2",
    group_name="options",
)
@unless_fresh
def option_values(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Values the options at each action with places, and judges the choice among them."""
    store, matches = home.store, _placed_matches(home.store)
    parts = Parts(context, home, matches)
    if not parts.stale:
        return
    from footy_dagster.ratings.folds import load_folds
    from footy_dagster.ratings.options.choices import rate_places
    from footy_dagster.ratings.options.models import load_models

    raters, models = load_folds(home.model("ratings").folder), load_models(home.model(MODEL).folder)

    def rate(part: str) -> str:
        actions = _of_matches(store.query(ACTIONS), [match_id for match_id, _ in matches[part]])
        with cursor() as connection:
            rated = rate_places(connection.from_arrow(actions), _rows(store.query(PLACES, [part])), raters, models)
        for table, rows in zip((PLACED_VALUES, ACTION_OPTIONS), rated, strict=True):
            store.write(table, rows, part)
        return part

    context.log.info(f"Valuing the options in {sum(len(matches[part]) for part in parts.stale):,} matches")
    with ThreadPoolExecutor(2) as pool:
        for part in pool.map(rate, parts.stale):
            parts.finish(part)


@dg.multi_asset(
    specs=table_specs(OPTION_METRICS, OPTION_CALIBRATION, deps=[PLACES, ACTIONS, *MODELS, shipped(MODEL)]),
    code_version="3",
    op_tags=HELD,
    group_name="options",
)
@unless_fresh
def option_metrics(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Scores the models of options, each on matches that it did not train on."""
    matches, own = _sample(home.store), home.model(MODEL)
    for _ in when_outgrown(context, home, matches):
        metrics = calibration = pd.DataFrame()
        if matches:
            from footy_dagster.ratings.folds import load_folds
            from footy_dagster.ratings.options.metrics import evaluate
            from footy_dagster.ratings.options.models import load_models

            raters = load_folds(home.model("ratings").folder)
            metrics, calibration = evaluate(scenes_of(home.store, matches), raters, load_models(own.folder))
        trained_on = "physical models, with constants fitted on open data" if own.is_reference else own.trained_on
        home.store.write(OPTION_METRICS, metrics.assign(trained_on=trained_on))
        home.store.write(OPTION_CALIBRATION, calibration)


PASSES_READ = [ACTION_OPTIONS, PLACED_VALUES, ACTIONS, ACTION_VALUES, ACTION_TIME_BINS, TIME_BIN_PRESSURE]


@dg.multi_asset(
    specs=table_specs(NERVE_OR_MARKING, deps=[*PASSES_READ, setting("bands")]), code_version="2", group_name="options"
)
@unless_fresh
def nerve_or_marking(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Estimates the effects of mental pressure again, allowing for physical pressure and the options on offer."""
    effects = pd.DataFrame()
    if len(home.store.parts(ACTION_OPTIONS)) >= nerve.FEWEST_MATCHES:
        with home.store.connect(*PASSES_READ) as connection, threadpool_limits(1):
            effects = nerve.nerve_or_marking(connection.sql(nerve.UNDER_PRESSURE).df(), home.settings.bands.high_share)
    home.store.write(NERVE_OR_MARKING, effects)
