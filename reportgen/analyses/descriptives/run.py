"""Describes each variable, overall and by group."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.descriptives.results import SKEWED, Descriptives
from reportgen.analyses.descriptives.selection import tabulated
from reportgen.analyses.descriptives.units import cells, counted_by, once_each, repeating_units
from reportgen.analyses.independence import Treatment, is_nested, repeated_rows
from reportgen.analyses.kind import Run
from reportgen.analyses.notices import Notice
from reportgen.analyses.rows import check_magnitude, complete, is_zero_one
from reportgen.data.dataset import Dataset, Grouping, Variable
from reportgen.errors import refusal
from reportgen.stats.group_tests import association_test, kruskal_wallis, welch_test
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats, Mask


def run_descriptives(run: Run) -> dict[str, Descriptives]:
    dataset, units = run.dataset, repeating_units(run.study, run.dataset)
    described = {}
    for name, variable in dataset.variables.items():
        with run.problems.collect(run.study.place("variables", name)):
            unit = counted_by(dataset, units, variable.values)
            values = once_each(variable.values, unit) if unit else variable.values
            assert values is not None
            described[name] = replace(_describe(variable, values), per=unit.column if unit else None)
    run.problems.raise_any()  # the other kinds would only repeat these
    if run.study.spec.descriptives.by:
        with run.problems.collect(run.study.place("descriptives", "by")):
            described |= _by_group(run, described, units)
    run.notices.extend(_data_notices(dataset))
    declared = (None, dataset.participants.column if dataset.participants else None)
    return {
        name: each if each.per in declared else _by_row(run, name, each) for name, each in described.items()
    }


def _by_row(run: Run, name: str, per_unit: Descriptives) -> Descriptives:
    variable, by = run.dataset.variables[name], None
    if per_unit.by:
        keys, places = cells(run.dataset, run.study.spec.descriptives.by)
        by = {key: _describe(variable, variable.values[places == index]) for index, key in enumerate(keys)}
    return replace(_describe(variable, variable.values), by=by, per_unit=per_unit)


def _describe(variable: Variable, all_values: Floats) -> Descriptives:
    values = all_values[~np.isnan(all_values)]
    found = Descriptives(len(values), len(all_values) - len(values))
    if variable.levels:
        counts = np.bincount(values.astype(int), minlength=len(variable.levels)).tolist()
        labels = {level.key: level.label for level in variable.levels}
        found = replace(found, counts=dict(zip(labels, counts, strict=True)), labels=labels)
    elif is_zero_one(variable.values):
        found = replace(found, counts={"0": int(np.sum(values == 0)), "1": int(values.sum())})
    if variable.kind == "categorical" or not len(values):
        return found
    check_magnitude(values, variable.id)
    lowest, q1, median, q3, highest = np.quantile(values, [0, 0.25, 0.5, 0.75, 1]).tolist()
    found = replace(found, mean=float(values.mean()), median=median, min=lowest, max=highest, q1=q1, q3=q3)
    if lowest == highest:
        return replace(found, sd=0.0 if len(values) > 1 else None)
    deviations = values - values.mean()
    squares = deviations * deviations
    skewness = float(squares @ deviations / len(values) / squares.mean() ** 1.5)
    return replace(found, sd=float(np.sqrt(squares.sum() / (len(values) - 1))), skewness=skewness)


def _by_group(run: Run, described: dict[str, Descriptives], units: list[Grouping]) -> dict[str, Descriptives]:
    dataset, spec = run.dataset, run.study.spec.descriptives
    keys, places = cells(dataset, spec.by)
    tested = tabulated(run.study, dataset) if spec.tests else []
    grouped = {}
    for name in (name for name in described if name not in spec.by):
        variable = dataset.variables[name]
        unit = next((each for each in units if each.column == described[name].per), None)
        samples = [_of_group(variable.values, places == index, unit) for index in range(len(keys))]
        by = {key: _describe(variable, values) for key, values in zip(keys, samples, strict=True)}
        testable = name in tested and _independent(unit, units, places)
        test = _test(by, samples, run.study.spec.seed) if testable else None
        is_skewed = test and abs(described[name].skewness or 0) > SKEWED and not described[name].counts
        by_ranks = kruskal_wallis([each[~np.isnan(each)] for each in samples]) if is_skewed else None
        grouped[name] = replace(described[name], by=by, test=test, rank_test=by_ranks)
    if spec.tests and not units:
        remedy = "Set 'data.id: {id}', so that each unit is counted once."
        for name in tested:
            rows = np.flatnonzero(complete(dataset, [name, *spec.by]))
            treatment = Treatment("The table of groups", rows, [name, *spec.by], [], remedy)
            if found := repeated_rows(run, treatment):
                run.notices.extend(found)
                break
    if spec.tests and units and not any(grouped[name].test for name in tested):
        raise refusal(
            f"The tests need independent rows, and the rows repeat within '{units[0].column}'.",
            f"Remove 'tests', and compare the groups in a model with 'cluster: {units[0].column}'.",
            run.study.place("descriptives", "tests"),
        )
    return grouped


def _of_group(values: Floats, rows: Mask, unit: Grouping | None) -> Floats:
    if unit is None:
        return np.asarray(values[rows])
    each, members = once_each(values, unit), once_each(np.where(rows, 1.0, np.nan), unit)
    assert each is not None
    assert members is not None
    return np.asarray(each[members == 1])


def _independent(unit: Grouping | None, units: list[Grouping], places: Floats) -> bool:
    """Whether each value comes from another of the largest units, and each of those is in one group."""
    if unit is None:
        return not units
    every_row = np.arange(len(places))
    return once_each(places, unit) is not None and all(is_nested(each, unit, every_row) for each in units)


def _test(by: dict[str, Descriptives], samples: list[Floats], seed: int) -> Test | None:
    counts = [list(group.counts.values()) for group in by.values() if group.counts]
    if counts:
        return association_test(np.array(counts), seed)
    return welch_test([values[~np.isnan(values)] for values in samples])


def _data_notices(dataset: Dataset) -> list[Notice]:
    notices = []
    for name, scale in dataset.scales.items():
        correlations = scale.item_rest_correlations.items()
        if against := [item for item, r in correlations if r is not None and r < 0]:
            message = (
                f"In scale '{name}', the correlation with the other items is negative for {', '.join(against)}. "
                "Check which items are listed in 'reverse'."
            )
            notices.append(Notice("reversed-item", message, variables=(name, *against)))
    if weight := dataset.weight_variable:
        message = (
            f"The file is weighted by '{weight}', but reportgen cannot apply weights, so its results would "
            "differ from weighted ones."
        )
        notices.append(Notice("unused-weights", message, variables=(weight,)))
    return notices
