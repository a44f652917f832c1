"""Turns a column into numbers. A cell that is not clearly one number becomes a fault of its row."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.data.decimal_marks import possible_thousands, ticked_options, under_one_mark
from reportgen.data.numerals import (
    MISSING_AMONG_NUMBERS,
    SECONDS,
    is_numeral,
    read_numeral,
    shared_unit,
    without_unit,
)
from reportgen.data.orders import labelled_code, means_no_answer
from reportgen.data.table import CellColumn, Marks
from reportgen.formula.expression_values import RowFault, Values, key_number
from reportgen.support.arrays import Ints, Mask

_WORD = (
    "is not a number.",
    "Correct the cell, list the value under 'missing_values', or declare the variable with 'type: categorical'.",
)
_AMBIGUOUS = (
    "is ambiguous: its comma or point may or may not be the decimal mark.",
    """Under 'data', set decimal: "," or decimal: ".".""",
)
_TICKED = (
    "may be a list of ticked options or a number with a decimal comma.",
    """Declare the variable with 'type: categorical', or under 'data' set decimal: ",".""",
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
    name: str,
    column: CellColumn,
    marks: Marks,
    missing_values: Sequence[str],
    unit: str | None = None,
    is_declared: bool = False,
) -> Parsed:
    """`unit` may follow any number. If the column `is_declared` numeric, so may one that follows every number."""
    nothing = np.zeros(len(column.numbers), dtype=bool)
    values = Values(name, column.numbers, unit=SECONDS if column.in_seconds else None)
    parsed = Parsed(values, ~np.isnan(column.numbers), nothing)
    if column.codes is not None and column.texts:
        texts = (*column.texts, "")
        given = _without_wording(texts, parsed, marks, missing_values, unit, is_declared)
        parsed = _with_texts(parsed, column.codes, texts, given, marks, missing_values, is_declared)
    numbers, faults = parsed.values.numbers, parsed.values.faults
    infinite, coded = np.isinf(numbers), np.isin(numbers, list(map(key_number, missing_values)))
    if infinite.any():
        advice = "Correct the cell, or make it missing."
        faults += (RowFault(infinite, lambda _: (f"'{name}' is infinite here.", advice)),)
    if infinite.any() or coded.any():
        numbers = np.where(infinite | coded, np.nan, numbers)
    values = replace(parsed.values, numbers=numbers, labels=column.value_labels, faults=faults)
    return Parsed(values, parsed.numerals & ~coded, parsed.words)


def _without_wording(
    texts: Sequence[str],
    typed: Parsed,
    marks: Marks,
    missing_values: Sequence[str],
    unit: str | None,
    is_declared: bool,
) -> list[str]:
    """The texts without marks for missing, the declared unit, and the labels of a scale's points."""
    absent = MISSING_AMONG_NUMBERS | {code.casefold() for code in missing_values}
    if marks.none_is_missing:
        absent |= {"none", "[]"}
    given = ["" if text.casefold() in absent else text for text in texts]
    if unit:
        given = [without_unit(text, unit) for text in given]
    if is_declared or typed.numerals.any() or any(map(is_numeral, given)):
        for index, text in enumerate(given):
            if (code := labelled_code(text)) and (code in missing_values or not means_no_answer(text)):
                given[index] = code
    return given


def _with_texts(
    typed: Parsed,
    codes: Ints,
    texts: Sequence[str],
    given: Sequence[str],
    marks: Marks,
    missing_values: Sequence[str],
    is_declared: bool,
) -> Parsed:
    """Adds the cells that hold text. Each distinct text is read once; the last one is empty."""
    name, coded = typed.values.name, list(map(key_number, missing_values))
    bare = bool((typed.numerals & ~np.isin(typed.values.numbers, coded)).any())
    unit = shared_unit(filter(None, given)) if is_declared and not bare else None
    read = [read_numeral(text.removesuffix(unit or "")) for text in given]
    point, comma = np.array([n.point for n in read]), np.array([n.comma for n in read])
    numeral = ~(np.isnan(point) & np.isnan(comma))
    word = np.array(list(map(bool, given))) & ~numeral
    numbers, unclear = under_one_mark(point, comma, codes, marks)
    ticked = np.zeros(len(texts), dtype=bool)
    if not marks.stated:
        others = np.concatenate([point[point == comma], typed.values.numbers[typed.numerals]])
        others = others[~np.isin(others, coded)]
        ticked = ticked_options(given, point, comma, others, marks)
        unclear = (
            unclear | possible_thousands(numbers, np.fmax(np.abs(point), np.abs(comma)), others)
        ) & ~ticked
        numbers = np.where(unclear | ticked, np.nan, numbers)
    sign, stray = _one_sign(np.array([n.sign for n in read]), numeral & ~np.isin(numbers, coded), bare)

    def fault(among: Mask, cause: str, remedy: str) -> RowFault:
        return RowFault(among[codes], lambda row: (f"'{texts[codes[row]][:60]}' in '{name}' {cause}", remedy))

    other_mark = numeral & ~unclear & ~ticked & np.isnan(numbers)
    kinds = zip(
        (word, unclear, ticked, other_mark, stray),
        (_WORD, _AMBIGUOUS, _TICKED, _OTHER_MARK, _STRAY_SIGN),
        strict=True,
    )
    values = Values(
        name,
        np.where(codes >= 0, np.where(stray, np.nan, numbers)[codes], typed.values.numbers),
        faults=tuple(fault(among, *wording) for among, wording in kinds if among.any()),
        unit=unit or sign,
        words=Values(name, np.where(word[codes], codes, np.nan), tuple(texts)) if word.any() else None,
    )
    return Parsed(values, typed.numerals | numeral[codes], word[codes])


def _one_sign(signs: np.ndarray, counted: Mask, has_bare_numbers: bool) -> tuple[str | None, Mask]:
    """The percent or currency sign that every number has, or else the texts that have one."""
    distinct = set(signs[counted].tolist()) | ({""} if has_bare_numbers else set())
    if len(distinct) == 1:
        return distinct.pop() or None, np.zeros(len(signs), dtype=bool)
    return None, counted & (signs != "")
