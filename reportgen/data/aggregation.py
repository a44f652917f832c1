"""Reduces repeated measures to one row per cell, in order of first appearance."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from reportgen.data.dataset import Dataset, Grouping, Variable
from reportgen.data.participants import is_named_like_id
from reportgen.data.variables import build_grouping, label_of
from reportgen.data.workspace import Workspace
from reportgen.errors import Problems
from reportgen.formula.expression_values import RowFault, Values
from reportgen.spec.data_keys import AggregateSpec
from reportgen.support.arrays import Floats, Ints


def cell_numbers(by: Sequence[str], workspace: Workspace, variables: Mapping[str, Variable]) -> Ints:
    """Each kept row's cell."""
    cells = np.zeros(int(workspace.kept.sum()), dtype=np.intp)
    for name in by:
        values = workspace.values(name)
        workspace.refuse_faults(values.faults)
        workspace.refuse_faults([_without_cell(values)])
        own = variables[name].values if name in variables else build_grouping(name, workspace).codes
        codes = pd.factorize(own)[0]
        cells = pd.factorize(cells * (codes.max() + 1) + codes)[0]
    return cells


def _without_cell(values: Values) -> RowFault:
    cause = f"'{values.name}' is missing here, so the row belongs to no cell of 'data.aggregate'."
    remedy = f"Fill it in, or drop such rows under 'exclude' with 'when: missing({values.name})'."
    return RowFault(np.isnan(values.numbers), lambda _: (cause, remedy))


def aggregate(dataset: Dataset, cells: Ints, spec: AggregateSpec, workspace: Workspace) -> Dataset:
    """A cell's value comes from its rows that have one."""
    problems = Problems()

    def constant(name: str, values: Floats, remedy: str) -> Floats:
        first, differing = first_in_cells(values, cells)
        if differing is not None:
            cause = f"'{name}' differs between this row and an earlier one of the same 'data.aggregate' cell."
            row = int(dataset.cases[differing]) - 1
            problems.found.append(workspace.row_problem(row, cause, f"Add it to 'by', or {remedy}"))
        return first

    def reduced(variable: Variable) -> Variable:
        if variable.kind != "numeric":
            remedy = "remove it. For a proportion, use a 0/1 variable with 'type: numeric' or 'compute'."
            return replace(variable, values=constant(variable.id, variable.values, remedy))
        grouped = pd.Series(variable.values).groupby(cells)
        # The mean of equal numbers is that number, without a rounding error.
        return replace(
            variable, values=grouped.agg(spec.function).clip(grouped.min(), grouped.max()).to_numpy(copy=True)
        )

    def regrouped(group: Grouping) -> Grouping:
        codes = constant(group.column, _floats(group), "do not name it as 'id' or 'cluster'.")
        return replace(group, codes=np.nan_to_num(codes, nan=-1).astype(np.intp))

    result = replace(
        dataset,
        variables={name: reduced(variable) for name, variable in dataset.variables.items()},
        clusters={name: regrouped(group) for name, group in dataset.clusters.items()},
        participants=dataset.participants and regrouped(dataset.participants),
        cases=dataset.cases[np.unique(cells, return_index=True)[1]],
        unused_columns={},
        input_columns={},
        aggregated_by=tuple(_by_labels(spec.by, workspace)),
    )
    problems.raise_any()
    return result


def _by_labels(by: Sequence[str], workspace: Workspace) -> Iterator[str]:
    """Without the participant column."""
    participant = workspace.sources.get(workspace.study.spec.data.id or "")
    for name in by:
        source = workspace.sources[name]
        if participant is None:
            is_participant = is_named_like_id(source.spec.column or name)
        else:
            is_participant = source is participant or source.position == participant.position is not None
        if not is_participant:
            yield label_of(name, source.spec, workspace.column(name))


def per_cell(group: Grouping, cells: Ints) -> Grouping | None:
    """None if the cells pool the groups."""
    first, differing = first_in_cells(_floats(group), cells)
    return replace(group, codes=np.nan_to_num(first, nan=-1).astype(np.intp)) if differing is None else None


def first_in_cells(values: Floats, cells: Ints) -> tuple[Floats, int | None]:
    """Each cell's first value, and the first row that has another."""
    first = pd.Series(values).groupby(cells).first().to_numpy(copy=True)
    differing = np.flatnonzero(~np.isnan(values) & (values != first[cells]))
    return first, int(differing[0]) if differing.size else None


def _floats(group: Grouping) -> Floats:
    return np.where(group.codes < 0, np.nan, group.codes)
