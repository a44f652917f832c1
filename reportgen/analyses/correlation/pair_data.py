"""The rows and values of a pair, and whether it has a correlation."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses.correlation.keys import CorrelationSpec
from reportgen.analyses.rows import check_magnitude, complete, unit_codes
from reportgen.apa.level_names import is_yes, is_yes_no
from reportgen.data.dataset import Dataset, Variable
from reportgen.data.design import Design, on_rows
from reportgen.errors import refusal
from reportgen.formula.terms import Formula, Part, Term
from reportgen.stats.basis import factorise
from reportgen.stats.correlation import partialled, unit_deviations
from reportgen.stats.results import Aliased
from reportgen.support.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class PairData:
    rows: Ints
    values: Floats  # the correlated columns, then the controls with factors as dummies
    units: Ints | None  # of `cluster` or `within`
    controls: tuple[str, ...]  # the keys of their columns

    @property
    def unit_count(self) -> int | None:
        return None if self.units is None else int(self.units.max()) + 1


def yes_last(variable: Variable) -> Variable:
    """Yes counts as 1, whatever its code."""
    if is_yes_no(variable) and is_yes(variable.levels[0]):
        return replace(variable, values=1 - variable.values, levels=variable.levels[::-1])
    return variable


def check_kind(variable: Variable, method: str) -> None:
    if method != "phi" and variable.kind != "categorical":
        return
    count = len(np.unique(variable.values[~np.isnan(variable.values)]))
    if count > 2 and method == "phi":
        raise refusal(
            f"Phi needs two binary variables, but '{variable.id}' has {count} values or levels.",
            "Use another 'method', or define a two-valued variable with 'compute'.",
        )
    if count > 2 and (method == "pearson" or not variable.ordered):
        raise refusal(
            f"'{variable.id}' is categorical with {count} levels, so it has no {method} correlation.",
            "If the levels are ordered, list them in 'levels' and use 'method: spearman' or 'kendall'. "
            "Otherwise make it a predictor in a model.",
        )


def complete_rows(dataset: Dataset, spec: CorrelationSpec, names: Sequence[str], among: Mask) -> Ints:
    return np.flatnonzero(among & complete(dataset, [*names, *spec.controlling_for], spec.groupings))


def pair_data(dataset: Dataset, spec: CorrelationSpec, names: Sequence[str], rows: Ints) -> PairData:
    columns = [yes_last(dataset.variables[name]).values[rows] for name in names]
    if spec.method == "phi":
        columns = [(column == column.max()).astype(float) for column in columns]
    controls: tuple[str, ...] = ()
    if spec.controlling_for:
        formula = Formula(Part(names[0]), tuple(Term((Part(name),)) for name in spec.controlling_for))
        variables = {name: on_rows(dataset.variables[name], rows) for name in spec.controlling_for}
        design = Design(formula, variables, len(rows))
        columns += list(design.matrix().T)
        controls = tuple(column.key for column in design.columns)
    values = np.array(columns).T
    units = unit_codes([dataset.clusters[name] for name in spec.groupings], rows) if spec.groupings else None
    if spec.within and units is not None:
        deviations = unit_deviations(values, units)
        varies = np.ptp(deviations, axis=0) > 1e-12 * np.abs(values).max(axis=0)
        values = deviations * varies
    elif units is not None and np.ptp(np.bincount(units)):
        first = np.unique(units, return_index=True)[1]
        # Traits of the clusters must not be weighted by their rows.
        if (values == values[first][units]).all():
            return PairData(rows[first], values[first], units[first], controls)
    return PairData(rows, values, units, controls)


def checked_pair(
    dataset: Dataset, spec: CorrelationSpec, names: Sequence[str], among: Mask, subject: str
) -> PairData:
    rows = complete_rows(dataset, spec, names, among)

    def require_rows(needed: int) -> None:
        if len(rows) < needed:
            raise refusal(
                f"{subject} has only {len(rows)} complete rows, and needs at least {needed}.",
                "Check missing values and exclusions.",
            )

    require_rows(3 + len(spec.controlling_for))
    for name in (*names, *spec.controlling_for):
        check_magnitude(values := dataset.variables[name].values[rows], name)
        if np.ptp(values) <= 1e-14 * abs(values[0]):
            raise refusal(
                f"{subject} is undefined: '{name}' is constant, with the same value in all {len(rows):,} rows.",
                "Remove it from the list, or check the column and the exclusions.",
            )
    data = pair_data(dataset, spec, names, rows)
    if spec.within:
        for name, column in zip((*names, *data.controls), data.values.T, strict=True):
            if not column.any():
                raise refusal(
                    f"{subject} is undefined: '{name}' does not vary within '{spec.within}'.",
                    "Remove it from the list, or use 'cluster' in place of 'within'.",
                )
    require_rows(data.values.shape[1] + ((data.unit_count or 1) if spec.within else 1))
    if data.controls:
        _check_controls(data, names)
    return data


def _check_controls(data: PairData, names: Sequence[str]) -> None:
    for index, name in enumerate(names):
        try:
            factorise(np.column_stack([data.values[:, index], data.values[:, 2:]]))
        except Aliased as aliased:
            twins = " and ".join([name, *data.controls][column] for column in aliased.columns)
            raise refusal(
                f"The partial correlation is undefined: {twins} duplicate each other (perfectly collinear).",
                "Remove the duplicate from 'controlling_for'.",
            ) from None


def plotted_values(dataset: Dataset, spec: CorrelationSpec, among: Mask) -> Floats:
    """A pair's two columns, as residuals if it has controls."""
    values = pair_data(
        dataset, spec, spec.variables, complete_rows(dataset, spec, spec.variables, among)
    ).values
    return partialled(values) if spec.controlling_for else values
