"""Finds the columns that put rows in time order."""

import re
from collections.abc import Iterator

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.data.dataset import Dataset
from reportgen.support.arrays import Floats, Ints

# From the longest period to the shortest, which is the order in which they sort rows.
_PERIODS = ("years?|yr", "quarter|qtr", "months?", "weeks?|wk", "days?|doy", "date|datetime|timestamp")
_CLOCK = re.compile(r"\d\d?:\d\d")
_COUNTERS = {"t", "time", "trend", "period"}
_REGULAR_STEPS = 0.7  # working days are regular, with one step in five over a weekend
_MOST_TIES = 0.1  # of the steps
_MOST_COLUMNS, _MOST_CELLS = 60, 500_000
_MOST_DAYS = 40_000  # more rows than this can only be ordered by a date with its time


def words_of(name: str) -> list[str]:
    return re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())


def period_of(name: str) -> int | None:
    words = words_of(name)
    named = (rank for rank, period in enumerate(_PERIODS) if any(re.fullmatch(period, w) for w in words))
    return next(named, None)


def can_read_all(dataset: Dataset) -> bool:
    """Each unused column is read on its own, so in a large file only those with a telling name are."""
    count = len(dataset.unused_columns)
    return count <= _MOST_COLUMNS and count * dataset.rows_read <= _MOST_CELLS


def time_order(run: Run, rows: Ints, outcome: str | None) -> tuple[str, Ints] | None:
    """A column that gives each row its own time, alone or with shorter periods, and the order of the rows."""
    found = _longest_period_first(run, rows, outcome)
    columns = [(name, values) for name, values in found if not np.isnan(values).any()]
    for name, values in columns:
        steps = np.diff(np.sort(values))
        # Years of schooling, or days since an injury, come in uneven steps.
        ties, is_even = (
            np.mean(steps == 0),
            np.isclose(steps, np.median(steps), rtol=0.15).mean() >= _REGULAR_STEPS,
        )
        if ties < _MOST_TIES and (is_even or "date" in words_of(name)):
            _, first, counts = np.unique(values, return_index=True, return_counts=True)
            return name, first[counts == 1]  # rows that share a time have no order
    if len(columns) > 1:
        times = np.array([values for _, values in columns])
        order = np.lexsort(times[::-1])
        is_calendar = all(len(np.unique(values)) <= len(rows) / 2 for values in times)
        if is_calendar and np.diff(times[:, order]).any(axis=0).all():
            return columns[0][0], order
    return None


def order_within(run: Run, rows: Ints, units: Ints, outcome: str) -> tuple[str, Ints] | None:
    """A column that gives each row of a unit its own time, and the rows by unit and then by that time."""
    elapsed = [
        (name, each.values[rows])
        for name, each in run.dataset.variables.items()
        if name not in (outcome, *_exposures(run))
        and not each.levels
        and (period_of(each.unit or "") is not None or "time" in words_of(each.label))
    ]
    for name, times in (*_longest_period_first(run, rows, outcome), *elapsed, *_clock_times(run, rows)):
        order = np.lexsort((times, units))
        if (np.diff(times[order])[np.diff(units[order]) == 0] > 0).all():
            return name, order
    return None


def _clock_times(run: Run, rows: Ints) -> Iterator[tuple[str, Floats]]:
    for name, read in run.dataset.unused_columns.items():
        column = read().grouping if "time" in words_of(name) else None
        if column and column.keys and all(map(_CLOCK.fullmatch, column.keys)):
            times = np.array([*(float(key.replace(":", ".")) for key in column.keys), np.nan])
            yield name, times[column.codes[rows]]


def _longest_period_first(run: Run, rows: Ints, outcome: str | None) -> list[tuple[str, Floats]]:
    found = sorted(_time_columns(run, rows, outcome), key=lambda column: column[0])
    return [(name, values) for _, name, values in found if name not in _exposures(run)]


def _exposures(run: Run) -> set[str | None]:
    """A length of follow-up is no time axis, and the residuals of events follow it by themselves."""
    return {model.exposure for model in run.study.spec.models.values()}


def _time_columns(run: Run, rows: Ints, outcome: str | None) -> Iterator[tuple[int, str, Floats]]:
    dataset, of_rows = run.dataset, period_of(run.study.spec.data.row or "")

    def period_named(name: str) -> int | None:
        """Where each row is said to be a day or a year, a column named t or time counts them."""
        return of_rows if of_rows is not None and _COUNTERS & set(name.lower().split()) else period_of(name)

    for name, variable in dataset.variables.items():
        declared = run.study.spec.variables.get(name)
        period = period_named(f"{name} {declared.column or ''}" if declared else name)
        if variable.label.casefold() == "year":
            period = period_of("year")
        if period is not None and name != outcome and (variable.ordered or not variable.levels):
            yield period, name, variable.values[rows]
    for name, grouping in dataset.clusters.items():
        if (period := period_of(name)) is not None and name not in dataset.variables:
            yield period, name, np.where(grouping.codes[rows] < 0, np.nan, grouping.codes[rows])
    # One that the outcome is computed from, such as days absent, would order the residuals by themselves.
    computed = run.study.spec.variables.get(outcome or "")
    named_inputs = {
        name: read
        for name, read in dataset.input_columns.items()
        if period_of(name) is not None and not (computed and name in str(computed.compute))
    }
    for name, read in {**dataset.unused_columns, **named_inputs}.items():
        period = period_named(name)
        can_order = period is not None and (len(rows) <= _MOST_DAYS or period == len(_PERIODS) - 1)
        if not (can_order or can_read_all(dataset)):
            continue
        column = read()
        if column.values is not None and (column.holds == "dates" or period is not None):
            codes = column.grouping.codes[rows]
            yield period or 0, name, np.append(column.values, np.nan)[codes]
