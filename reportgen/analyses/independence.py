"""Whether an analysis may treat its rows as independent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.notices import Notice
from reportgen.analyses.rows import count_distinct
from reportgen.analyses.time_columns import order_within, time_order
from reportgen.analyses.unit_columns import candidates, is_unit, modelled_units
from reportgen.data.dataset import Grouping
from reportgen.errors import refusal
from reportgen.support.arrays import Floats, Ints

_FEWEST_IN_A_SERIES = 10
_FEWEST_IN_A_UNIT = 5
_WEAKEST_LAG = 0.2
_CLEAR = 2.33  # standard errors, which one series of independent errors in a hundred passes


@dataclass(frozen=True, eq=False)
class Treatment:
    """How one analysis treats its rows."""

    subject: str  # Model 'm'
    rows: Ints
    variables: Collection[str]  # the outcome, then the predictors
    groupings: Sequence[str]  # columns whose units it allows for, as keys of `Dataset.clusters`
    remedy: str  # a sentence, in which {id} stands for the unit's column


def is_nested(units: Grouping, grouping: Grouping, rows: Ints) -> bool:
    """Whether all the rows of each unit have one value of the grouping."""
    known = rows[units.codes[rows] >= 0]
    own = np.zeros(units.codes.max() + 1, dtype=np.intp)
    own[units.codes[known]] = grouping.codes[known]
    return bool((own[units.codes[known]] == grouping.codes[known]).all())


def repeated_rows(run: Run, treatment: Treatment) -> list[Notice]:
    """Refuses rows that repeat within `data.id`, and gives a notice for any other unit that it finds."""
    dataset, rows, ids = run.dataset, treatment.rows, run.dataset.participants
    allowed = [dataset.clusters[name] for name in treatment.groupings]

    def is_ignored(units: Grouping) -> bool:
        repeats = count_distinct(units, rows) < np.count_nonzero(units.codes[rows] >= 0)
        return bool(repeats) and not any(is_nested(units, grouping, rows) for grouping in allowed)

    def counted(units: Grouping) -> str:
        count = count_distinct(units, rows)
        return f"{treatment.subject} has {len(rows):,} rows from {count:,} values of '{units.column}'"

    fate = f"spread over several clusters of '{allowed[0].column}'" if allowed else "treated as independent"
    if ids and is_ignored(ids):
        cause = f"{counted(ids)}, and the rows of one participant would be {fate}."
        raise refusal(cause, treatment.remedy.format(id=ids.column))

    def notice(units: Grouping, why: str) -> list[Notice]:
        remedy = treatment.remedy.format(id=units.column)
        message = f"{counted(units)}, {why}, and the rows of each would be {fate}. {remedy}"
        if allowed:
            message += f" If its values only start again in each '{allowed[0].column}', nothing is wrong."
        return [Notice("repeated-ids", message, variables=(units.column,))]

    for units in modelled_units(run.study, dataset):
        if not allowed and is_ignored(units):
            return notice(units, "by which another analysis groups its rows")
    variables = [dataset.variables[name] for name in treatment.variables]
    for column in candidates(run, treatment.variables):
        if (
            count_distinct(column.grouping, rows) > 1
            and is_ignored(column.grouping)
            and is_unit(column, rows, variables, by_name_only=bool(allowed))
        ):
            return notice(column.grouping, "which looks like a column of participants or other units")
    return []


def serial_correlation(run: Run, treatment: Treatment, residuals: Floats) -> list[Notice]:
    """A notice if a time-like column orders the rows and the residuals are clearly correlated along it."""
    outcome = next(iter(treatment.variables))
    found = correlated_in_time(run, treatment.rows, [residuals], outcome)
    if found is None:
        return []
    column, lag = found
    message = (
        f"{treatment.subject} has residuals that are serially correlated along '{column}' (autocorrelation "
        f"{lag:.2f}), so its intervals would be too narrow. In a linear model of one unbroken series, set "
        f"'time: {column}', or a column that gives each row its own time. "
        f"Otherwise 'cluster' by a longer period, which 'cut({column}, [...])' can compute."
    )
    return [Notice("serial-correlation", message, variables=(column,), value=lag)]


def correlated_in_time(
    run: Run, rows: Ints, series: Sequence[Floats], outcome: str | None = None
) -> tuple[str, float] | None:
    """The column that orders the rows and the smallest lag-1 autocorrelation along it, if all are clear."""
    if len(rows) < _FEWEST_IN_A_SERIES or (found := time_order(run, rows, outcome)) is None:
        return None
    column, order = found
    lag = min(_lag_one(values[order]) for values in series)
    # The estimate from residuals is about 1/n too low.
    is_clear = lag > _WEAKEST_LAG and (lag + 1 / len(rows)) * np.sqrt(len(rows)) > _CLEAR
    return (column, lag) if is_clear else None


def correlated_within(
    run: Run, treatment: Treatment, units: Ints, residuals: Floats
) -> tuple[str, float] | None:
    """A time column and the lag-1 autocorrelation within units, if it is clear. A unit's level lowers it."""
    if np.median(np.bincount(units)) < _FEWEST_IN_A_UNIT or not residuals.any():
        return None
    if not (found := order_within(run, treatment.rows, units, next(iter(treatment.variables)))):
        return None
    name, order = found
    ordered, follows = residuals[order], np.diff(units[order]) == 0
    lag = float(np.mean((ordered[1:] * ordered[:-1])[follows]) / np.mean(residuals**2))
    return (name, min(lag, 1.0)) if lag > max(_WEAKEST_LAG, _CLEAR / np.sqrt(follows.sum())) else None


def _lag_one(values: Floats) -> float:
    centered = values - values.mean()
    return float(centered[1:] @ centered[:-1] / (centered @ centered)) if centered.any() else 0.0
