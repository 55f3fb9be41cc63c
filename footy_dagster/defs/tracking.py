"""From tracking files to pitch control, and to who owns, wins and makes space."""

from collections.abc import Callable
from functools import partial
from typing import Any

import dagster as dg
import pandas as pd

from footy_dagster.actions.tables import ACTIONS, FREEZE_FRAMES, IDENTITIES, MATCHES
from footy_dagster.control import tables
from footy_dagster.defs.cluster import run_jobs
from footy_dagster.defs.partitions import tracked_matches
from footy_dagster.defs.parts import Parts
from footy_dagster.defs.pitch_value import THREAT
from footy_dagster.defs.resources import HomeResource
from footy_dagster.defs.specs import ADDED_FILES, model, setting, table_specs, version
from footy_dagster.defs.staleness import unless_fresh
from footy_dagster.storage.freshness import input_digest

# A season's actions share one file, which changes every match day, so each match goes by its own rows.
LINKED_ACTIONS_DIGESTS = """
select links.match_id, sum(hash(links, actions, provider_id))
from fixture_links as links
join actions on actions.match_id = event_match_id and actions.team_id = event_team_id
left join (from tracked_players join identities on kind = 'player' and provider_id = player_id) as tracked
    on tracked.match_id = links.match_id and tracked.id = actions.player_id
group by all
"""
FRAMED_ACTIONS_DIGESTS = """
select match_id, sum(hash(frames, actions, home_team_id))
from freeze_frames as frames
join actions using (match_id, action_id)
join matches using (match_id)
where source = 'three_sixty'
group by match_id
"""


def _run(
    context: dg.AssetExecutionContext, home: HomeResource, doing: str, matches: Parts, job: Callable[[str], Any]
) -> None:
    """Run the job for each stale match, here or on the cluster."""
    jobs = {match_id: partial(job, match_id) for match_id in matches.stale}
    for done, (match_id, result) in enumerate(run_jobs(jobs, home.settings.cluster, home.home.raw), 1):
        matches.finish(match_id, {"result": result})
        context.log.info(f"{doing} {match_id}: {done} of {len(jobs)}")


@dg.multi_asset(
    specs=table_specs(*tables.READ_TABLES, tables.TRACKING_PROBLEMS, deps=[ADDED_FILES]),
    code_version=version(3, "kloppy"),
    group_name="tracking",
)
@unless_fresh
def tracking(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Reads each tracked match into metres, with velocities, ends, possession and dead balls."""
    found, left_over = tracked_matches(home.home)
    files = {match.match_id: match for match in found}
    states = {
        key: (input_digest(match.all_files), [(events.own, events.shared) for events in match.event_files])
        for key, match in files.items()
    }
    matches = Parts(context, home, states, tables.READ_TABLES)
    if matches.stale:
        from footy_dagster.defs.tracking_jobs import read

        _run(context, home, "Read", matches, partial(read, home.store, {key: files[key] for key in matches.stale}))
    problems = [(error.file, None, f"{error.file.name} {error.problem}") for error in left_over] + [
        (files[match_id].files[0].with_name(name), match_id, problem)
        for match_id, notes in matches.notes().items()
        for name, problem in notes["result"]
    ]
    rows = [(file.relative_to(home.home.raw).as_posix(), *rest) for file, *rest in problems]
    home.store.write(tables.TRACKING_PROBLEMS, pd.DataFrame(rows, columns=tables.TRACKING_PROBLEMS.columns))


@dg.multi_asset(
    specs=table_specs(
        tables.FRAME_CONTROL, deps=[*tables.MOTION_TABLES, setting("control.model"), setting("control.cells")]
    ),
    code_version="2",
    group_name="tracking",
)
@unless_fresh
def pitch_control(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Works out the control surface of every frame, and keeps its mean."""
    matches = Parts(context, home, home.store.parts(tables.TRACKED_MATCHES))
    if matches.stale:
        from footy_dagster.defs.tracking_jobs import control

        _run(context, home, "Computed control in", matches, partial(control, home.store, home.settings.control))


@dg.multi_asset(
    specs=table_specs(
        *tables.SPACE_TABLES,
        deps=[
            *tables.MOTION_TABLES,
            tables.PITCH_VALUE,
            model(THREAT),
            setting("control.model"),
            setting("control.gain_threshold"),
        ],
    ),
    code_version="2",
    group_name="tracking",
)
@unless_fresh
def space(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Measures the space that each player owns, wins and makes, his runs, and each team's territory and danger."""
    matches = Parts(context, home, home.store.parts(tables.TRACKED_MATCHES))
    if matches.stale:
        from footy_dagster.control.value.models import read_threat
        from footy_dagster.defs.tracking_jobs import measure_space

        job = partial(measure_space, home.store, home.settings.control, read_threat(home.model(THREAT).folder))
        _run(context, home, "Measured space in", matches, job)


@dg.multi_asset(
    specs=table_specs(tables.FRAMED_SPELLS, deps=[FREEZE_FRAMES, ACTIONS, MATCHES, model(THREAT)]),
    code_version="2",
    group_name="tracking",
)
@unless_fresh
def framed_control(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Measures territory and danger in each match that has 360 frames."""
    with home.store.connect(FREEZE_FRAMES, ACTIONS, MATCHES) as connection:
        matches = Parts(context, home, dict(connection.sql(FRAMED_ACTIONS_DIGESTS).fetchall()))
    if matches.stale:
        from footy_dagster.control.value.models import read_threat
        from footy_dagster.defs.tracking_jobs import framed_actions, measure_frames

        threat = read_threat(home.model(THREAT).folder)
        for match_id, rows in zip(matches, framed_actions(home.store, matches.stale), strict=True):
            measure_frames(home.store, threat, match_id, rows)


@dg.multi_asset(
    specs=table_specs(
        tables.FIXTURE_LINKS,
        tables.ACTION_LINKS,
        tables.LINK_PROBLEMS,
        deps=[*tables.READ_TABLES, MATCHES, IDENTITIES, ACTIONS, setting("control.model")],
    ),
    code_version="2",
    group_name="tracking",
)
@unless_fresh
def action_links(context: dg.AssetExecutionContext, home: HomeResource) -> None:
    """Links tracked matches to their events, and each action to its frame."""
    from footy_dagster.actions.identities import Identities
    from footy_dagster.control.linking.fixtures import link_fixtures

    store = home.store
    links = link_fixtures(store.read(tables.TRACKED_MATCHES), store.read(MATCHES), Identities(store.read(IDENTITIES)))
    store.write(tables.FIXTURE_LINKS, links)
    with store.connect(ACTIONS, IDENTITIES, tables.TRACKED_PLAYERS, tables.FIXTURE_LINKS) as connection:
        digests = dict(connection.sql(LINKED_ACTIONS_DIGESTS).fetchall())
    linked = {match_id: digests.get(match_id) for match_id in links["match_id"]}
    written = [tables.ACTION_LINKS, tables.LINK_PROBLEMS]
    matches = Parts(context, home, linked, written, digested=[IDENTITIES])
    if matches.stale:
        from footy_dagster.defs.tracking_jobs import link

        _run(context, home, "Linked actions in", matches, partial(link, store, home.settings.control))
