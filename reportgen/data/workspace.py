"""Holds the values of every name for all rows read, and applies the exclusions to them."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from reportgen.data.categories import parse_categories
from reportgen.data.dataset import Exclusion
from reportgen.data.declarations import declared_kind
from reportgen.data.numbers import parse_numbers
from reportgen.data.participants import codes_for_labels
from reportgen.data.scales import range_faults, score_scale
from reportgen.data.sources import Source
from reportgen.data.table import CellColumn, Cells, Table
from reportgen.errors import InputError, Place, Problem, Problems
from reportgen.formula.expression import Node
from reportgen.formula.expression_evaluation import evaluate, truth
from reportgen.formula.expression_values import RowFault, Values
from reportgen.spec.study import Study
from reportgen.support.arrays import Floats, Mask


class Workspace:
    def __init__(
        self, study: Study, table: Table, cells: Cells, sources: Mapping[str, Source], labels: Collection[str]
    ) -> None:
        self.study, self.table, self.cells, self.sources, self.labels = study, table, cells, sources, labels
        self.kept: Mask = np.ones(cells.rows, dtype=bool)
        self.condition_faults: list[RowFault] = []
        self._values: dict[str, Values] = {}

    def column(self, name: str) -> CellColumn | None:
        position = self.sources[name].position
        return None if position is None else self.cells.columns[position]

    def values(self, name: str) -> Values:
        if name not in self._values:
            source, column = self.sources[name], self.column(name)
            problems = Problems()
            with problems.collect(source.place):
                values = self._calculate(name, source) if column is None else self._read(name, source, column)
                if source.spec.range and values.keys is None:
                    outside = range_faults(name, values.numbers, source.spec.range)
                    values = replace(values, faults=values.faults + outside)
                self._values[name] = values
            problems.raise_any()
        return self._values[name]

    def number_columns(self) -> list[Floats]:
        read = [self.values(name) for name in self.sources if self.column(name)]
        return [values.numbers for values in read if values.keys is None]

    def exclude(self, condition: Node, reason: str) -> Exclusion:
        result = evaluate(
            condition, self._inputs(condition).__getitem__, self.kept, f"The exclusion '{reason}'"
        )
        dropped = self.kept & (truth(result, self.kept) == 1)
        self.condition_faults += result.faults
        self.kept = self.kept & ~dropped
        # z() and center() refer to the rows that are left.
        self._values = {
            name: v for name, v in self._values.items() if self.sources[name].position is not None
        }
        return Exclusion(reason, int(dropped.sum()))

    def refuse_faults(self, faults: Iterable[RowFault]) -> None:
        """Raises for the faults whose rows are still kept."""
        found = []
        for fault in faults:
            if (rows := np.flatnonzero(fault.rows & self.kept)).size:
                cause, remedy = fault.explain(int(rows[0]))
                others = f" {rows.size:,} rows have such a problem." if rows.size > 1 else ""
                found.append(self.row_problem(int(rows[0]), cause + others, remedy))
        if found:
            raise InputError(*found)

    def row_problem(self, row: int, cause: str, remedy: str) -> Problem:
        if self.cells.lines is None:
            return Problem(f"Row {row + 1}: {cause}", remedy, Place(self.table.file))
        return Problem(cause, remedy, Place(self.table.file, int(self.cells.lines[row])))

    def _inputs(self, expression: Node) -> dict[str, Values]:
        return {name: self.values(name) for name in expression.names}

    def _read(self, name: str, source: Source, column: CellColumn) -> Values:
        spec, kind, shared = source.spec, declared_kind(source.spec), self.study.spec.data.missing_values
        if kind is None and name in self.labels:
            kind = "categorical"
        codes = [*(codes_for_labels(column, shared) if name in self.labels else shared), *spec.missing_values]
        if kind == "numeric":
            return parse_numbers(name, column, self.table, codes, with_unit=True).values
        if kind is not None or column.order:
            return parse_categories(name, column, spec, codes)
        parsed = parse_numbers(name, column, self.table, codes)
        if parsed.numerals.sum() >= parsed.words.sum():
            return parsed.values
        values = parse_categories(name, column, spec, codes)

        def explain(row: int) -> tuple[str, str]:
            keys = values.keys or ()
            number, word = (
                keys[int(values.numbers[at])][:60] for at in (row, (parsed.words & known).argmax())
            )
            return (
                f"'{name}' mixes numbers such as '{number}' with words such as '{word}'.",
                "Declare it with 'type: categorical', or list the codes for no answer under 'missing_values'.",
            )

        known = ~np.isnan(values.numbers)
        return replace(values, faults=(*values.faults, RowFault(parsed.numerals & known, explain)))

    def _calculate(self, name: str, source: Source) -> Values:
        spec = source.spec
        if spec.scale:
            return score_scale(name, spec.scale, [self.values(item) for item in spec.scale.items])
        assert source.expression is not None
        values = evaluate(
            source.expression, self._inputs(source.expression).__getitem__, self.kept, f"'{name}'"
        )
        kind = declared_kind(spec) or ("categorical" if name in self.labels or values.keys else "numeric")
        if kind == "numeric":
            return Values(name, values.as_numbers(), faults=values.faults)
        column = CellColumn(values.numbers)
        if values.keys is not None:
            codes = np.nan_to_num(values.numbers, nan=-1).astype(np.intp)
            column = CellColumn(np.full(len(codes), np.nan), values.keys, codes, value_labels=values.labels)
        categories = parse_categories(name, column, spec, ())
        return replace(categories, faults=values.faults + categories.faults)
