"""Turns a column into numbers. A cell that is not clearly one number becomes a fault of its row."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reportgen.arrays import Floats, Ints, Mask
from reportgen.data.numerals import MISSING_AMONG_NUMBERS, read_numeral
from reportgen.data.table import Column, Table
from reportgen.formula.expression_values import RowFault, Values, key_number

_DECIMAL = """Say which mark is the decimal one: under 'data', set decimal: "," or decimal: "."."""


@dataclass(frozen=True, eq=False)
class Parsed:
    values: Values
    numerals: Mask  # the rows that hold a number, readable or not
    words: Mask


def parse_numbers(name: str, column: Column, table: Table, missing_values: Sequence[str]) -> Parsed:
    numbers, faults, unit = column.numbers, [], None
    numerals, words = ~np.isnan(numbers), np.zeros(len(numbers), dtype=bool)
    coded = [key_number(code) for code in missing_values]
    if column.codes is not None and column.texts:
        codes, texts = column.codes, (*column.texts, "")
        absent = MISSING_AMONG_NUMBERS | {"", *(code.casefold() for code in missing_values)}
        present = np.array([text.casefold() not in absent for text in texts])
        read = [read_numeral(text if given else "") for text, given in zip(texts, present, strict=True)]
        point, comma = np.array([n.point for n in read]), np.array([n.comma for n in read])
        numeral = ~(np.isnan(point) & np.isnan(comma))
        parsed, unclear = _under_one_mark(point, comma, codes, table)
        signs = np.array([n.sign for n in read])
        counted = numeral & ~np.isin(parsed, coded)
        unit, stray = _one_sign(signs, counted, bool((numerals & ~np.isin(numbers, coded)).any()))
        numbers = np.where(codes >= 0, np.where(stray, np.nan, parsed)[codes], numbers)
        numerals, words = numerals | numeral[codes], (present & ~numeral)[codes]

        def fault(rows: Mask, cause: str, remedy: str) -> None:
            if rows.any():
                faults.append(
                    RowFault(rows, lambda row: (f"'{texts[codes[row]][:60]}' in '{name}' {cause}", remedy))
                )

        fault(
            words,
            "is not a number.",
            "Correct the cell, list the value under 'missing_values', or declare the variable with "
            "'type: categorical'.",
        )
        fault(unclear[codes], "could have a decimal mark or a thousands separator.", _DECIMAL)
        fault(
            (numeral & ~unclear & np.isnan(parsed))[codes],
            "does not have the decimal mark of the other numbers, or the one that 'data.decimal' states.",
            "Correct the cell or 'data.decimal', or declare the variable with 'type: categorical'.",
        )
        fault(
            stray[codes], "has a sign that other numbers there lack.", "Write the whole column in one unit."
        )
    if (infinite := np.isinf(numbers)).any():
        advice = "Correct the cell, or make it missing."
        faults.append(RowFault(infinite, lambda _: (f"'{name}' is infinite here.", advice)))
        numbers = np.where(infinite, np.nan, numbers)
    if coded:
        is_coded = np.isin(numbers, coded)
        numbers, numerals = np.where(is_coded, np.nan, numbers), numerals & ~is_coded
    return Parsed(Values(name, numbers, None, column.value_labels, tuple(faults), unit=unit), numerals, words)


def _under_one_mark(point: Floats, comma: Floats, codes: Ints, table: Table) -> tuple[Floats, Mask]:
    """The values of the distinct texts, and which of them stay ambiguous."""
    only_point, only_comma = ~np.isnan(point) & np.isnan(comma), np.isnan(point) & ~np.isnan(comma)
    two_readings = np.abs(point - comma) > 0
    with_comma = two_readings & (np.abs(point) > np.abs(comma))
    mark = table.decimal
    if mark is None and (only_point.any() or only_comma.any()):
        mark = "." if only_point[codes].sum() >= only_comma[codes].sum() else ","
    elif mark is None:
        mark = table.likely_decimal
    if mark is not None:
        # Beside 3.9 or 3,9 in the same column, the other mark groups thousands only if the sizes agree.
        values = point if mark == "." else comma
        grouped = two_readings & (with_comma == (mark == "."))
        others = np.abs(values[~grouped & ~np.isnan(values)])
        proven = table.decimal or (mark == table.likely_decimal and not (only_point | only_comma).any())
        unclear = grouped & (not proven and others.size > 0 and others.max() < 100)
        return np.where(unclear, np.nan, values), unclear
    unclear = two_readings if table.points_may_group else with_comma
    return np.where(unclear, np.nan, point), unclear


def _one_sign(signs: np.ndarray, counted: Mask, has_bare_numbers: bool) -> tuple[str | None, Mask]:
    """The percent or currency sign that every number has, or else the texts that have one."""
    distinct = set(signs[counted].tolist()) | ({""} if has_bare_numbers else set())
    if len(distinct) == 1:
        return distinct.pop() or None, np.zeros(len(signs), dtype=bool)
    return None, counted & (signs != "")
