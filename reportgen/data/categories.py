"""Turns a column into categories, and the categories of the analysed rows into ordered levels."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

import numpy as np

from reportgen import limits
from reportgen.data.dataset import Level
from reportgen.data.numerals import MISSING_AMONG_NUMBERS, MISSING_AMONG_WORDS, is_word
from reportgen.data.orders import natural_order
from reportgen.data.table import CellColumn, merged, tidy
from reportgen.errors import choices, refusal
from reportgen.formula.expression_values import RowFault, Values, fold, key_number
from reportgen.spec.data_keys import VariableSpec
from reportgen.support.arrays import Floats, Mask

_SPREADSHEET_ERROR = re.compile(r"#(DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!)")
_LIKELY_MARK = re.compile(r"[-–—?]+|na|n\.a\.|[Mm]issing")


def parse_categories(
    name: str, column: CellColumn, spec: VariableSpec, missing_values: Sequence[str]
) -> Values:
    """Undeclared values keep their keys, so that an exclusion can name them."""
    codes, found = column.as_text()
    declared = {tidy(key): label for key, label in (spec.levels or {}).items()}
    spellings = _spellings(declared, column.value_labels)
    coded = {fold(tidy(code)) for code in missing_values}
    meant = {*declared, *column.order, spec.event, spec.reference}
    words = (key for key in found if is_word(key) and not (coded and fold(key) in coded))
    sample = list(islice(words, 1000))
    marks = MISSING_AMONG_WORDS if sample else MISSING_AMONG_NUMBERS
    # Beside EU and AS, NA may be North America.
    regional = not declared and bool(sample) and all(re.fullmatch("[A-Z]{2,4}", word) for word in sample)
    regional = regional and not {word.casefold() for word in sample} <= {"true", "yes", "no"}

    def key_of(cell: str) -> str:
        if cell in declared:
            return cell
        folded = fold(cell) if coded or spellings else ""
        if folded in coded:
            return ""
        if folded in spellings:
            return spellings[folded]
        is_mark = (cell if sample else cell.casefold()) in marks
        return "" if is_mark and cell not in meant and not (regional and cell == "NA") else cell

    codes, keys = merged(codes, map(key_of, found))

    def explain(row: int) -> tuple[str, str]:
        key = keys[codes[row]]
        if declared:
            return (
                f"'{key[:60]}' is not among the levels of '{name}'.",
                f"{choices(key, declared, 'levels')} Add it to 'levels' or 'missing_values', or exclude the row.",
            )
        return (
            f"'{key}' in '{name}' could be a level or a mark for a missing value.",
            "List it under the variable's 'levels' or 'missing_values'.",
        )

    among_words = "+" not in keys and not column.value_labels and any(len(key) > 2 for key in sample)
    doubtful = [
        key not in declared
        if declared
        else key not in meant
        and (key == "NA" or _SPREADSHEET_ERROR.match(key) or (among_words and _LIKELY_MARK.fullmatch(key)))
        for key in keys
    ]
    rows = np.array([*map(bool, doubtful), False])[codes]
    own_labels = {
        key: label for key, label in declared.items() if label != key or key not in column.value_labels
    }
    labels = {**column.value_labels, **own_labels}
    faults = (RowFault(rows, explain),) if rows.any() else ()
    return Values(name, np.where(codes < 0, np.nan, codes), keys, labels, faults, spec.event)


def _spellings(declared: Mapping[str, str], value_labels: Mapping[str, str]) -> dict[str, str]:
    """The declared key for each folded cell, unless the spec tells two such spellings apart."""
    counts = Counter(map(fold, declared))
    spellings = {fold(key): key for key in declared if counts[fold(key)] == 1}
    by_label = {
        fold(key): spellings[fold(label)] for key, label in value_labels.items() if fold(label) in spellings
    }
    return by_label | spellings


def sort_key(key: str) -> tuple[float, str, str]:
    """Number codes by value, then words alphabetically, ignoring case and accents."""
    number = key_number(key)
    letters = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", key.casefold()))
    return math.inf if math.isnan(number) else number, letters, key


def present_keys(values: Values, kept: Mask) -> list[str]:
    indices = values.numbers[kept]
    counts = np.bincount(indices[~np.isnan(indices)].astype(np.intp))
    return [(values.keys or ())[index] for index in np.flatnonzero(counts)]


def in_order(keys: Iterable[str], column: CellColumn | None) -> tuple[list[str], bool]:
    """Undeclared levels, and whether their order is a ranking. A source's order stands unless it is alphabetical."""
    rank = {key: index for index, key in enumerate(column.order if column else ())}
    alphabetical = sorted(keys, key=sort_key)
    stored = sorted(alphabetical, key=lambda key: rank.get(key, len(rank)))
    if column and column.ordered:
        return stored, True
    natural = natural_order(alphabetical)
    if natural and stored == alphabetical:
        return natural, True
    return stored, stored == natural


def levels_of(
    values: Values, kept: Mask, spec: VariableSpec, column: CellColumn | None
) -> tuple[Floats, tuple[Level, ...], bool]:
    """The kept rows as indices into the levels, the levels, and whether their order was chosen.

    Declared values that share a label are one level.
    """
    keys = [tidy(key) for key in spec.levels] if spec.levels else present_keys(values, kept)
    if len(keys) > limits.FACTOR_LEVELS:
        raise refusal(
            f"'{values.name}' has {len(keys):,} levels, and the limit is {limits.FACTOR_LEVELS}.",
            "If it identifies participants, name it in 'data.id' or 'cluster'; if it holds numbers, "
            "declare it with 'type: numeric'.",
        )
    ordered = True
    if not spec.levels:
        keys, ordered = in_order(keys, column)
        refuse_twins(values.name, keys)
    levels: dict[str, Level] = {}
    shared = {tidy(key): label for key, label in (spec.levels or {}).items()}
    for key in keys:
        levels.setdefault(shared.get(key, key), Level(key, values.labels.get(key, key)))
    index = {key: list(levels).index(shared.get(key, key)) for key in keys}
    return (
        values.by_key([index.get(key, np.nan) for key in values.keys or ()])[kept],
        tuple(levels.values()),
        ordered and spec.ordered is not False,
    )


def refuse_twins(name: str, keys: Sequence[str]) -> None:
    first: dict[str, str] = {}
    for key in keys:
        if (twin := first.setdefault(fold(key), key)) != key:
            raise refusal(
                f"'{name}' has the values '{twin[:60]}' and '{key[:60]}', which differ only in case or spelling.",
                "Declare the variable's 'levels': list one spelling to merge them, or both to keep them apart.",
            )


def level_index(wanted: str, levels: Sequence[Level], name: str) -> int:
    """The level that `reference` or `event` names, by its value or else its label."""
    for found in (
        [level.key == wanted for level in levels],
        [fold(level.key) == fold(wanted) for level in levels],
        [fold(level.label) == fold(wanted) for level in levels],
    ):
        if sum(found) == 1:
            return found.index(True)
    raise refusal(
        f"'{name}' has no value '{wanted}' in the analysed rows.",
        choices(wanted, [level.key for level in levels], "values"),
    )
