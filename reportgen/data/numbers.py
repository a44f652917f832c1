"""Turns a column into numbers. A cell that is not clearly one number becomes a fault of its row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.data.numerals import MISSING_AMONG_NUMBERS, read_numeral, shared_unit
from reportgen.data.table import CellColumn, Table
from reportgen.formula.expression_values import RowFault, Values, key_number
from reportgen.support.arrays import Floats, Ints, Mask

_WORD = (
    "is not a number.",
    "Correct the cell, list the value under 'missing_values', or declare the variable with 'type: categorical'.",
)
_AMBIGUOUS = (
    "is ambiguous: its comma or point may or may not be the decimal mark.",
    """Under 'data', set decimal: "," or decimal: ".".""",
)
_OTHER_MARK = (
    "does not have the decimal mark that 'data.decimal' or the rest of the data show.",
    "Correct the cell or 'data.decimal', or declare the variable with 'type: categorical'.",
)
_STRAY_SIGN = ("has a sign that other numbers there lack.", "Write the whole column in one unit.")


@dataclass(frozen=True, eq=False)
class Parsed:
    values: Values
    numerals: Mask  # the rows that hold a number, readable or not
    words: Mask


def parse_numbers(
    name: str, column: CellColumn, table: Table, missing_values: Sequence[str], with_unit: bool = False
) -> Parsed:
    """`with_unit` accepts a unit that follows every number."""
    nothing = np.zeros(len(column.numbers), dtype=bool)
    parsed = Parsed(Values(name, column.numbers), ~np.isnan(column.numbers), nothing)
    if column.codes is not None and column.texts:
        parsed = _with_texts(parsed, column.codes, (*column.texts, ""), table, missing_values, with_unit)
    numbers, faults = parsed.values.numbers, parsed.values.faults
    infinite, coded = np.isinf(numbers), np.isin(numbers, list(map(key_number, missing_values)))
    if infinite.any():
        advice = "Correct the cell, or make it missing."
        faults += (RowFault(infinite, lambda _: (f"'{name}' is infinite here.", advice)),)
    if infinite.any() or coded.any():
        numbers = np.where(infinite | coded, np.nan, numbers)
    values = replace(parsed.values, numbers=numbers, labels=column.value_labels, faults=faults)
    return Parsed(values, parsed.numerals & ~coded, parsed.words)


def _with_texts(
    typed: Parsed,
    codes: Ints,
    texts: Sequence[str],
    table: Table,
    missing_values: Sequence[str],
    with_unit: bool,
) -> Parsed:
    """Adds the cells that hold text. Each distinct text is read once; the last one is empty."""
    name, coded = typed.values.name, list(map(key_number, missing_values))
    absent = MISSING_AMONG_NUMBERS | {code.casefold() for code in missing_values}
    # Elsewhere, None may mean zero.
    if any(own == "psychopyVersion" or own.endswith((".thisN", ".rt")) for own in table.names):
        absent |= {"none", "[]"}
    given = ["" if text.casefold() in absent else text for text in texts]
    bare = bool((typed.numerals & ~np.isin(typed.values.numbers, coded)).any())
    unit = shared_unit(filter(None, given)) if with_unit and not bare else None
    read = [read_numeral(text.removesuffix(unit or "")) for text in given]
    point, comma = np.array([n.point for n in read]), np.array([n.comma for n in read])
    numeral = ~(np.isnan(point) & np.isnan(comma))
    word = np.array(list(map(bool, given))) & ~numeral
    numbers, unclear = _under_one_mark(point, comma, codes, table)
    sign, stray = _one_sign(np.array([n.sign for n in read]), numeral & ~np.isin(numbers, coded), bare)

    def fault(among: Mask, cause: str, remedy: str) -> RowFault:
        return RowFault(among[codes], lambda row: (f"'{texts[codes[row]][:60]}' in '{name}' {cause}", remedy))

    other_mark = numeral & ~unclear & np.isnan(numbers)
    kinds = zip(
        (word, unclear, other_mark, stray), (_WORD, _AMBIGUOUS, _OTHER_MARK, _STRAY_SIGN), strict=True
    )
    values = Values(
        name,
        np.where(codes >= 0, np.where(stray, np.nan, numbers)[codes], typed.values.numbers),
        faults=tuple(fault(among, *wording) for among, wording in kinds if among.any()),
        unit=unit or sign,
        words=Values(name, np.where(word[codes], codes, np.nan), tuple(texts)) if word.any() else None,
    )
    return Parsed(values, typed.numerals | numeral[codes], word[codes])


def _under_one_mark(point: Floats, comma: Floats, codes: Ints, table: Table) -> tuple[Floats, Mask]:
    """The values of the distinct texts, and which of them stay ambiguous."""
    if table.decimal:
        return (point if table.decimal == "." else comma), np.zeros(len(point), dtype=bool)
    only_point, only_comma = ~np.isnan(point) & np.isnan(comma), np.isnan(point) & ~np.isnan(comma)
    grouped_by = {".": np.abs(comma) > np.abs(point), ",": np.abs(point) > np.abs(comma)}
    usual = "," if table.points_may_group else "."
    if only_point.any() or only_comma.any():
        mark = "." if only_point[codes].sum() >= only_comma[codes].sum() else ","
        values, grouped = (point, grouped_by[","]) if mark == "." else (comma, grouped_by["."])
        # Beside 3.9, the cell 1,286 is more likely a slip than a thousand.
        unclear = grouped & (np.nanmax(np.abs(values[~grouped])) < 100)
        # In a file of decimal points, 1,3 may be a list of choices.
        unclear |= only_comma & (mark == "," and table.likely_decimal == usual == ".")
    elif table.likely_decimal:
        mark = table.likely_decimal
        values = point if mark == "." else comma
        unclear = grouped_by["," if mark == "." else "."] & (mark != usual)
    else:
        values, unclear = point, grouped_by[","] | (grouped_by["."] & table.points_may_group)
    return np.where(unclear, np.nan, values), unclear


def _one_sign(signs: np.ndarray, counted: Mask, has_bare_numbers: bool) -> tuple[str | None, Mask]:
    """The percent or currency sign that every number has, or else the texts that have one."""
    distinct = set(signs[counted].tolist()) | ({""} if has_bare_numbers else set())
    if len(distinct) == 1:
        return distinct.pop() or None, np.zeros(len(signs), dtype=bool)
    return None, counted & (signs != "")
