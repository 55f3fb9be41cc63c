"""Each player's or team's own least-squares slope on pressure, and how far chance alone would move it.

Each season has a regression of its own, and leaves sums that add up over seasons.
"""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from footy_dagster.actions.positions import POSITIONS
from footy_dagster.estimates import measures
from footy_dagster.estimates.measures import ALLOWED, COMPLETION, KINDS
from footy_dagster.estimates.spells import Panel

RIDGE = 1e-8
# In minutes of squared pressure, about a match's worth: it keeps the growth of a tiny season near 1.
GROWTH_PRIOR = 1.0
Columns = dict[str, np.ndarray]


class Slopes(NamedTuple):
    """One measure against one kind of pressure. Each array has a value for each subject with the measure."""

    subject: np.ndarray
    matches: np.ndarray
    exposure: np.ndarray  # The measure's denominator: 90s or actions.
    average: np.ndarray
    sum_of_squares: np.ndarray  # Of his sums in each spell: a steady guide to how noisy he is.
    information: np.ndarray  # The weighted sum of squares of the pressure that the controls leave.
    slope: np.ndarray
    variance: np.ndarray  # The sandwich estimate, with matches as clusters.
    covariance: np.ndarray  # The same for the covariance with the slope of the last measure fitted with it.
    dof: np.ndarray  # Satterthwaite's degrees of freedom: about how many matches those two rest on.

    @classmethod
    def of(cls, sums: Columns, step: float = 1.0) -> "Slopes":
        """From the sums of `regress`, with pressure in units of `step`."""
        information, surviving = sums["information"], sums["surviving"]
        dof = surviving**3 / (sums["surviving_squares"] * information)
        return cls(
            subject=sums["subject"],
            matches=sums["matches"],
            exposure=sums["exposure"],
            average=sums["total"] / sums["exposure"],
            sum_of_squares=sums["sum_of_squares"],
            information=information / step**2,
            slope=step * sums["product"] / information,
            variance=step**2 * sums["error_squares"] / (surviving * information),
            covariance=step**2 * sums["error_products"] / (surviving * information),
            dof=np.where(information / step**2 > 1e-4 * sums["exposure"], dof, 0),
        )


def _sums(starts: np.ndarray, values: np.ndarray) -> np.ndarray:
    return np.add.reduceat(values, starts, axis=0)


def _runs(*keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal keys starts, and the run of each row."""
    first = np.any([np.diff(key, prepend=-1) != 0 for key in keys], axis=0)
    return np.flatnonzero(first), np.cumsum(first) - 1


def _by_group(group: np.ndarray, rows: np.ndarray) -> sparse.csr_array:
    """The design matrix in which each group has coefficients of its own."""
    count, width = rows.shape
    columns = np.arange((group[-1] + 1) * width, dtype=np.int32).reshape(-1, width)[group].ravel()
    starts = np.arange(0, count * width + 1, width, dtype=np.int32)
    return sparse.csr_array((rows.ravel(), columns, starts), shape=(count, (group[-1] + 1) * width))


def regress(
    subject: np.ndarray,
    match: np.ndarray,
    weight: np.ndarray,
    controls: np.ndarray,
    pressures: np.ndarray,
    sums: np.ndarray,
    allowed: np.ndarray,
) -> tuple[Columns, Columns]:
    """Regress each column of sums / weight on one pressure at a time and its controls, subject by subject.

    Each pressure has the first so many controls that `allowed` gives. Rows are ordered by subject and match.
    Returns the sums of each subject, and of each of his matches, to broadcast to (row, pressure, sum).
    """
    starts, group = _runs(subject)
    match_starts, cluster = _runs(subject, match)
    first_clusters, owner = cluster[starts], group[match_starts]
    width, kinds, root = controls.shape[1], pressures.shape[1], np.sqrt(weight)[:, None]
    values = np.hstack([controls * root, pressures * root, sums / root])
    controls, pressure, _ = np.split(values, [width, width + kinds], axis=1)
    design, exposure = _by_group(group, controls), _sums(starts, weight)[:, None, None]
    gram, cross = np.split((design.T @ values).reshape(len(starts), width, -1), [width], axis=2)
    # In the orthonormal basis that Cholesky's factor gives, leaving out the last controls is zeroing their terms.
    whiten = np.linalg.inv(np.linalg.cholesky(gram + RIDGE * exposure * np.eye(width)))
    of_pressure, of_rate = np.split(whiten @ cross, [kinds], axis=2)
    used = np.arange(width) < allowed[:, None]
    pressure -= design @ (whiten.mT @ (of_pressure * used.T)).reshape(-1, kinds)

    by_match = (_by_group(cluster, pressure).T @ values).reshape(len(owner), kinds, -1)
    overlap = (by_match[..., :width] @ whiten.mT[owner]) * used
    products = by_match[..., width + kinds :] - overlap @ of_rate[owner]
    match_information = by_match[..., width:].diagonal(axis1=1, axis2=2)[..., None]
    information = np.maximum(_sums(first_clusters, match_information), 1e-12)
    slope = _sums(first_clusters, products) / information
    errors = products - match_information * slope[owner]
    # The part of each match's noise that survives the fit (Bell and McCaffrey, 2002).
    after_controls = match_information - np.vecdot(overlap, overlap)[..., None]
    surviving = np.maximum(after_controls - match_information**2 / information[owner], 1e-30)
    of_matches = {
        "exposure": _sums(match_starts, weight)[:, None, None],
        "total": _sums(match_starts, sums)[:, None],
        "product": products,
    }
    of_subjects = {
        "subject": subject[starts, None, None],
        "matches": np.bincount(owner)[:, None, None],
        **{name: _sums(first_clusters, values) for name, values in of_matches.items()},
        "sum_of_squares": _sums(starts, sums**2)[:, None],
        "information": information,
        "error_squares": _sums(first_clusters, errors**2),
        "error_products": _sums(first_clusters, errors * errors[..., -1:]),
        "surviving": _sums(first_clusters, surviving),
        "surviving_squares": _sums(first_clusters, surviving**2),
    }
    of_matches |= {"information": match_information, "surviving": after_controls}
    return of_subjects, of_matches | {"subject": subject[match_starts], "match": match[match_starts]}


def _of_positions(of_matches: Columns, members: np.ndarray) -> Columns:
    """The sums for one slope that a position's players share. Those in one match are one case, as they share its luck.

    `members` is (subject, position).
    """
    match = of_matches["match"]
    row, position = np.nonzero(members[of_matches["subject"]])
    shape = members.shape[1], match.max() + 1
    cases = sparse.csr_array((np.ones(len(row)), (position * shape[1] + match[row], row)), (np.prod(shape), len(match)))
    summed = {
        name: (cases @ values.reshape(len(match), -1)).reshape(*shape, *values.shape[1:])
        for name, values in of_matches.items()
        if name not in ("subject", "match")
    }
    products, information = summed["product"], summed["information"]
    summed |= {
        "matches": summed["exposure"] > 0,
        "product_squares": products**2,
        "product_information": products * information,
        "information_squares": information**2,
    }
    return {"subject": np.arange(shape[0])[:, None, None]} | {name: rows.sum(axis=1) for name, rows in summed.items()}


def _growth(spells: pd.DataFrame, controls: np.ndarray, pressures: np.ndarray) -> np.ndarray:
    """For each kind, how much more pressure a spell has on average for each unit more at its start.

    Pressure rises within a spell, so a slope on that at its start would be too steep by this factor, about 1.07.
    It is the first stage of two-stage least squares, pooled over the teams.
    """
    team, minutes = pd.factorize(spells["team_id"])[0], spells["minutes"].to_numpy()
    rows = np.argsort(team, kind="stable")
    rows = rows[minutes[rows] > 0]
    rise = (measures.pressures(spells, "mean_") - measures.pressures(spells)) * minutes[:, None]
    match = spells["match"].to_numpy()
    sums = regress(team[rows], match[rows], minutes[rows], controls[rows], pressures[rows], rise[rows], ALLOWED)[0]
    information = sums["information"].sum(axis=0)[:, 0] + GROWTH_PRIOR
    return 1 + sums["product"].sum(axis=0).diagonal() / information


def _regressions(panel: Panel) -> list[tuple[list[str], Columns, Columns]]:
    if panel.cells.empty:
        return []
    controls, pressures = measures.controls(panel.spells), measures.beyond_the_clock(panel.spells)
    pressures *= _growth(panel.spells, controls, pressures)
    subject, spell, match = panel.cells["subject"].to_numpy(), panel.cells["spell"].to_numpy(), panel.at_cells("match")

    def fit(measure: tuple[np.ndarray, Columns]) -> tuple[list[str], Columns, Columns]:
        weight, numerators = measure
        used, names = np.flatnonzero(weight), sorted(numerators, key=lambda name: name == COMPLETION)
        sums = np.column_stack([numerators[name][used] for name in names])
        allowed_for, pressure = (values.take(spell[used], axis=0) for values in (controls, pressures))
        return names, *regress(subject[used], match[used], weight[used], allowed_for, pressure, sums, ALLOWED)

    with ThreadPoolExecutor(2) as pool:
        return list(pool.map(fit, (measure for measure in measures.measures(panel) if measure[0].any())))


def _rows(blocks: list[tuple[list[str], Columns]], column: str, labels: pd.Series) -> pd.DataFrame:
    """A row for each measure, kind and subject, whose label goes into `column`."""
    if not blocks:
        return pd.DataFrame()
    flat: list[Columns] = []
    keys: list[tuple[str, str]] = []
    for names, sums in blocks:
        key = len(keys) + np.arange(len(names) * len(KINDS)).reshape(len(names), -1).T
        arrays = np.broadcast_arrays(key, *sums.values())
        flat.append({name: array.T.ravel() for name, array in zip(["key", *sums], arrays, strict=True)})
        keys += product(names, KINDS)
    rows = {name: np.concatenate([block[name] for block in flat]) for name in flat[0]}
    named = pd.DataFrame(keys, columns=["measure", "pressure_kind"]).take(rows.pop("key")).reset_index(drop=True)
    return named.assign(**{column: labels.array.take(rows.pop("subject"))}, **rows)


def season_sums(panel: Panel, by_position: bool = False) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The sums behind each subject's slopes and, if asked for, behind each position's."""
    positions = pd.Series(["all", *POSITIONS])
    members = np.column_stack([panel.subjects["position"].isin([name]) | (name == "all") for name in positions])
    own, common = [], []
    for names, of_subjects, of_matches in _regressions(panel):
        own.append((names, of_subjects))
        if by_position:
            common.append((names, _of_positions(of_matches, members)))
    return _rows(own, "id", panel.subjects["id"]), _rows(common, "position", positions)


def all_slopes(sums: pd.DataFrame, ids: pd.Index, steps: Mapping[str, float]) -> dict[tuple[str, str], Slopes]:
    """By measure and kind of pressure, from the `season_sums` of any seasons. Subjects are places in `ids`."""
    (measure, names), (kind, kinds) = (pd.factorize(sums[name], sort=True) for name in ("measure", "pressure_kind"))
    named, id_names = pd.factorize(sums["id"])
    key = (measure * len(kinds) + kind) * len(ids) + ids.get_indexer(id_names)[named]
    keys, row = np.unique(key, return_inverse=True)
    added = {name: np.bincount(row, column) for name, column in sums.select_dtypes("number").items()}
    pair, added["subject"] = np.divmod(keys, len(ids))
    starts, found = _runs(pair)[0], {}
    for start, stop in zip(starts, [*starts[1:], len(keys)], strict=False):
        name, of = names[pair[start] // len(kinds)], kinds[pair[start] % len(kinds)]
        found[name, of] = Slopes.of({column: values[start:stop] for column, values in added.items()}, steps[of])
    return found
