"""Holds the values of every name for all rows read, and applies the exclusions to them."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace

import numpy as np

from reportgen.data.categories import parse_categories
from reportgen.data.dataset import Exclusion
from reportgen.data.declarations import declared_kind
from reportgen.data.missing_codes import code_faults
from reportgen.data.numbers import parse_numbers
from reportgen.data.participants import codes_for_labels, is_named_like_id
from reportgen.data.scales import item_responses, range_faults, score_scale
from reportgen.data.scores import score_answers
from reportgen.data.sources import Source
from reportgen.data.table import UNCALCULATED, CellColumn, Cells, Table
from reportgen.errors import InputError, Problem, Problems
from reportgen.formula.expression import Node
from reportgen.formula.expression_evaluation import evaluate, truth
from reportgen.formula.expression_values import RowFault, Values
from reportgen.spec.study import Study
from reportgen.support.arrays import Mask

_SURROGATE = re.compile("[\ud800-\udfff]")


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

    def items(self, name: str) -> list[Values]:
        """The responses to a scale's items, as numbers."""
        scale = self.sources[name].spec.scale
        assert scale is not None
        items = []
        for item in scale.items:
            spec, column = self.sources[item].spec, self.column(item)
            if scale.scores and not spec.scores and column is not None:
                _refuse_unusable(item, column, self.cells)
                items.append(score_answers(item, column, scale.scores, self._missing_codes(item, column)))
            else:
                items.append(self.values(item))
        return item_responses(name, items, [self.sources[item].spec for item in scale.items])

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
        return self.cells.origin(row).problem(cause, remedy)

    def _inputs(self, expression: Node) -> dict[str, Values]:
        return {name: self.values(name) for name in expression.names}

    def _missing_codes(self, name: str, column: CellColumn) -> list[str]:
        shared, own = self.study.spec.data.missing_values, self.sources[name].spec.missing_values
        return [*(codes_for_labels(column, shared) if name in self.labels else shared), *own]

    def _has_range(self, name: str) -> bool:
        scales = [source.spec.scale for source in self.sources.values()]
        return bool(self.sources[name].spec.range) or any(s and s.range and name in s.items for s in scales)

    def _read(self, name: str, source: Source, column: CellColumn) -> Values:
        spec, kind, codes = source.spec, declared_kind(source.spec), self._missing_codes(name, column)
        _refuse_unusable(name, column, self.cells)
        if spec.scores:
            return score_answers(name, column, spec.scores, codes)
        if kind != "numeric" and (kind or column.order or name in self.labels):
            return parse_categories(name, column, spec, codes)
        parsed = parse_numbers(
            name, column, self.table.marks, codes, spec.unit, is_declared=kind == "numeric"
        )
        if kind == "numeric" or parsed.numerals.sum() >= parsed.words.sum():
            if self._has_range(name) or is_named_like_id(spec.column or name):
                return parsed.values
            return replace(
                parsed.values, faults=parsed.values.faults + code_faults(name, parsed.values.numbers)
            )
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
            return score_scale(name, spec.scale, self.items(name))
        assert source.expression is not None
        values = evaluate(
            source.expression, self._inputs(source.expression).__getitem__, self.kept, f"'{name}'"
        )
        kind = declared_kind(spec) or ("categorical" if name in self.labels or values.keys else "numeric")
        if kind == "numeric" and not spec.scores:
            return Values(name, values.as_numbers(), faults=values.faults)
        column = CellColumn(values.numbers)
        if values.keys is not None:
            codes = np.nan_to_num(values.numbers, nan=-1).astype(np.intp)
            column = CellColumn(np.full(len(codes), np.nan), values.keys, codes, value_labels=values.labels)
        coded = (
            score_answers(name, column, spec.scores, ())
            if spec.scores
            else parse_categories(name, column, spec, ())
        )
        return replace(coded, faults=values.faults + coded.faults)


def _refuse_unusable(name: str, column: CellColumn, cells: Cells) -> None:
    if UNCALCULATED in column.texts:
        text, cause = UNCALCULATED, f"'{name}' holds formulas that have never been calculated."
        remedy = "Open the workbook in a spreadsheet, recalculate it (Ctrl+Shift+F9) and save it."
    elif _SURROGATE.search("".join(column.texts)):
        text = next(filter(_SURROGATE.search, column.texts))
        cause = f"{text[:60]!a} in '{name}' holds a broken character."
        remedy = "Read the data again with the right encoding."
    else:
        return
    row = int(np.argmax(column.codes == column.texts.index(text)))
    raise InputError(cells.origin(row).problem(cause, remedy))
