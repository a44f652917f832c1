"""Accounts for the rows: how many there are, of what units, and which are incomplete."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.descriptives.results import (
    FEWEST_COMPARED,
    SKEWED,
    Attrition,
    DataSummary,
    Difference,
    Groups,
    Units,
)
from reportgen.analyses.descriptives.selection import arms
from reportgen.analyses.descriptives.units import cells, counted_by, once_each, repeating_units
from reportgen.analyses.independence import is_nested
from reportgen.analyses.kind import Run
from reportgen.analyses.rows import complete, count_distinct, is_zero_one
from reportgen.apa.level_names import is_yes_no
from reportgen.data.dataset import Dataset, Grouping, Variable
from reportgen.stats.correlation import ranks
from reportgen.stats.residuals import skewness_and_kurtosis
from reportgen.support.arrays import Mask

_FEWEST = 5  # rows on each side: enough for an outcome that all have, or a gross difference
_GROSS = 1  # SDs
_LEAST_GAP = 0.2  # SDs of the ranks
_LEAST_KNOWN = 0.2  # of the incomplete rows; fewer would not stand for them


def summarise_sample(run: Run) -> DataSummary:
    dataset, ids = run.dataset, run.dataset.participants
    units = repeating_units(run.study, dataset)
    return DataSummary(
        sha256=dataset.sha256,
        rows_read=dataset.rows_read,
        rows_analysed=dataset.rows,
        exclusions=dataset.exclusions,
        participants=count_distinct(ids) if ids else None,
        reading=dict(dataset.reading),
        participants_read=dataset.participants_read,
        without_id=int(np.count_nonzero(ids.codes < 0)) if ids else 0,
        units=_units(units[0]) if units else None,
        other_units=tuple(map(_units, _other_units(dataset, units))),
        groups=_groups(run, units) if run.study.spec.descriptives.by else None,
        attrition=_attrition(run, units[0] if units else None),
    )


def _units(grouping: Grouping) -> Units:
    rows_each = np.unique(grouping.codes[grouping.codes >= 0], return_counts=True)[1]
    most = int(rows_each.max())
    return Units(grouping.column, len(rows_each), int(rows_each.min()), most, int(np.sum(rows_each == most)))


def _other_units(dataset: Dataset, units: list[Grouping]) -> Iterator[Grouping]:
    """After the first, but not the same units under another name, nor their subdivisions as in (1 | id:device)."""
    rows = np.arange(dataset.rows)
    for index, each in enumerate(units[1:], 1):
        containing = [other for other in units[:index] if is_nested(each, other, rows)]
        if each.column in dataset.clusters:
            containing = [other for other in containing if is_nested(other, each, rows)]
        if not containing:
            yield each


def _groups(run: Run, units: list[Grouping]) -> Groups:
    keys, places = cells(run.dataset, run.study.spec.descriptives.by)
    unit = counted_by(run.dataset, units, places)
    counted = once_each(places, unit) if unit else places
    assert counted is not None
    sizes = {key: int(np.count_nonzero(counted == index)) for index, key in enumerate(keys)}
    return Groups(sizes, len(counted) - sum(sizes.values()), unit.column if unit else None)


def _attrition(run: Run, unit: Grouping | None) -> Attrition | None:
    dataset = run.dataset
    analyses = [each for owner, each in run.study.analyses() if owner != ("descriptives",)]
    names = list(dict.fromkeys(name for each in analyses for name, _ in each.variables_used()))
    columns = list(dict.fromkeys(name for each in analyses for name, _ in each.groupings_used()))
    kept = complete(dataset, names, columns)
    if kept.all():
        return None
    missing = {name: int(np.isnan(dataset.variables[name].values).sum()) for name in names}
    missing |= {name: int(np.count_nonzero(dataset.clusters[name].codes < 0)) for name in columns}
    outcomes = {
        name for model in run.study.spec.models.values() for name in model.outcomes if not missing[name]
    }
    outcomes |= {name for name in arms(run.study) if dataset.variables[name].levels and not missing[name]}
    differences = {
        name: found
        for name in names
        if (found := _difference(dataset.variables[name], kept))
        and (found.known >= FEWEST_COMPARED or name in outcomes or abs(found.standardized) > _GROSS)
    }
    return Attrition(
        rows=int(np.count_nonzero(~kept)),
        units=count_distinct(unit) - count_distinct(unit, np.flatnonzero(kept)) if unit else None,
        missing={name: count for name, count in missing.items() if count},
        differences=differences,
        empty=int(np.logical_and.reduce([np.isnan(dataset.variables[name].values) for name in names]).sum()),
        confined_to=dict(_marks_of_loss([dataset.variables[name] for name in names], kept)),
    )


def _marks_of_loss(variables: list[Variable], kept: Mask) -> Iterator[tuple[str, float]]:
    if np.count_nonzero(~kept) < _FEWEST:
        return
    for variable in (each for each in variables if not each.levels):
        value = float(variable.values[~kept][0])
        if np.array_equal(variable.values == value, ~kept):
            yield variable.id, value


def _difference(variable: Variable, kept: Mask) -> Difference | None:
    """For a factor, that of the level whose share differs most."""
    known, lost_rows = ~np.isnan(variable.values), np.count_nonzero(~kept)
    values, kept = variable.values[known], kept[known]
    count = int(np.count_nonzero(~kept))
    if min(len(values) - count, count) < _FEWEST or count < _LEAST_KNOWN * lost_rows or not np.ptp(values):
        return None
    keys = [level.key for level in variable.levels] or (["0", "1"] if is_zero_one(values) else [])
    if not keys and abs(skewness_and_kurtosis(values)[0]) > SKEWED:
        ranked = ranks(values, np.ones((1, len(values))))[0]
        gap = (ranked[~kept].mean() - ranked[kept].mean()) / ranked.std(ddof=1)
        medians = float(np.median(values[~kept])), float(np.median(values[kept]))
        if medians[0] != medians[1] or abs(gap) < _LEAST_GAP:  # else they would hide it
            return Difference(None, *medians, float(gap), count, True)
        return Difference(None, float(values[~kept].mean()), float(values[kept].mean()), float(gap), count)
    if not keys:
        lost, rest = float(values[~kept].mean()), float(values[kept].mean())
        return Difference(None, lost, rest, (lost - rest) / float(values.std(ddof=1)), count)
    of_lost, of_rest, overall = (
        np.bincount(part.astype(int), minlength=len(keys)) / len(part)
        for part in (values[~kept], values[kept], values)
    )
    gaps = (of_lost - of_rest) / np.sqrt(np.where(overall > 0, overall * (1 - overall), 1))
    is_event = len(keys) == 2 and (variable.kind == "binary" or not variable.levels or is_yes_no(variable))
    index = 1 if is_event else int(np.argmax(gaps if len(keys) == 2 else np.abs(gaps)))
    codes = values.astype(int)
    counts = zip(keys, np.bincount(codes, ~kept).tolist(), np.bincount(codes).tolist(), strict=False)
    losses = {key: incomplete / size for key, incomplete, size in counts if size}
    return Difference(
        keys[index], float(of_lost[index]), float(of_rest[index]), float(gaps[index]), count, losses=losses
    )
