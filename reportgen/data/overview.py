"""Sorts a file's columns into those that a first spec can declare and those that it leaves out."""

import re
from collections import Counter
from dataclasses import dataclass

import numpy as np

from reportgen.data.categories import in_order, parse_categories
from reportgen.data.missing_codes import suspect_codes
from reportgen.data.numbers import parse_numbers
from reportgen.data.numerals import is_numeral
from reportgen.data.participants import holds_ids, is_named_like_id
from reportgen.data.table import UNCALCULATED, CellColumn, Table
from reportgen.data.variables import reads_in_a_sentence
from reportgen.formula.expression_values import Values, fold, number_key
from reportgen.spec.data_keys import VariableSpec

_MOST_LEVELS = 20
_RATINGS = range(11)
_IDENTIFYING = re.compile(
    r"\b(?:(?:first|last|sur|full|user|nick|vor|nach)?names?|nom|initials|e ?mail|ip|ipaddress|address|street|phone"
    r"|telephone|mobile|zip|zipcode|postcode|postal|latitude|longitude|lat|lon|dob|birthday|birthdate|birth date"
    r"|of birth|ssn|mrn|id|pid|uuid|recipient|external|experimenter|interviewer|password)\b"
)
_WRITTEN = re.compile(r"\b(?:comments?|notes?|remarks?|feedback text|specify)\b|\w text$")
_CONTACT = re.compile(r"\S@\S|://|^\d{1,3}(?:\.\d{1,3}){3}$")
_DATE = re.compile(r"\d{1,4}[-/.]\d{1,2}[-/.]\d{2,4}\b|\d{1,2}:\d\d|\d+[-_ ][A-Z][a-z]{2}[-_ ]\d+")


@dataclass(frozen=True, eq=False)
class ColumnOverview:
    name: str  # as `column` takes it
    left_out: str | None = None  # why; never quotes a cell
    is_id: bool = False
    label: str | None = None
    unit: str | None = None
    levels: dict[str, str] | None = None
    note: str | None = None
    ordered: bool = True
    missing_values: tuple[int, ...] = ()
    is_rating: bool = False  # a few whole numbers, as the answers to a questionnaire item are


def describe_columns(table: Table) -> tuple[list[ColumnOverview], tuple[str, ...]]:
    """With the remarks on how the file was read."""
    named = [position for position, name in enumerate(table.names) if name]
    cells = table.load({position: is_named_like_id(table.names[position]) for position in named})
    if not cells.rows:
        return [], ()
    return [_describe(table, position, cells.columns[position]) for position in named], cells.remarks


def _describe(table: Table, position: int, column: CellColumn) -> ColumnOverview:
    name = table.names[position]
    words = re.sub(r"[\W_]+", " ", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)).casefold().strip()
    if table.names.count(name) > 1:
        return ColumnOverview(name, f"its name is used more than once; pick one with 'column: {name}#1'")
    if UNCALCULATED in column.texts:
        return ColumnOverview(
            name, "its formulas have never been calculated; recalculate and save the workbook"
        )
    if is_named_like_id(name) and holds_ids(name, column.as_text()[1]):
        return ColumnOverview(name, "it identifies participants", is_id=True)
    if _IDENTIFYING.search(words) or any(_CONTACT.search(text) for text in column.texts[:1000]):
        return ColumnOverview(name, "it may identify people")
    if column.dates or (column.texts and all(map(_is_date, column.texts[:1000]))):
        return ColumnOverview(name, "it holds dates or times")
    stored = column.label if column.label != name else None
    label = stored if stored and reads_in_a_sentence(stored) else None
    parsed = parse_numbers(name, column, table.marks, ())
    if parsed.words.any() and parsed.numerals.any():
        return ColumnOverview(name, "it mixes numbers and words; declare its 'missing_values' or its 'type'")
    if parsed.words.any() or column.order:
        values = parse_categories(name, column, VariableSpec(), ())
        if _WRITTEN.search(words) or _is_free_text(values):
            return ColumnOverview(name, "it holds free text, or values that do not form groups")
        if values.faults:
            return ColumnOverview(
                name, "a value may or may not mean missing; declare 'levels' or 'missing_values'"
            )
        keys, _ = in_order(column.order or values.keys or (), column)
        first = {fold(key): key for key in reversed(keys)}
        distinct = [key for key in keys if first[fold(key)] == key]
        note = "Values that differ only in case count as one level." if len(distinct) < len(keys) else None
        distinct, ordered = in_order(distinct, column)
        return ColumnOverview(
            name, label=label, levels=_labelled(distinct, column), note=note, ordered=ordered
        )
    if parsed.values.faults:
        return ColumnOverview(name, "its numbers are ambiguous; check their signs, or set 'data.decimal'")
    present = np.unique(parsed.values.numbers[~np.isnan(parsed.values.numbers)])
    if not present.size:
        return ColumnOverview(name, "it is empty")
    codes = list(map(number_key, present[: _MOST_LEVELS + 1].tolist()))
    if len(codes) <= _MOST_LEVELS and set(codes) <= set(column.value_labels):
        note = "To use the codes as a quantity, set 'type: numeric' and remove 'levels'."
        return ColumnOverview(name, label=label, levels=_labelled(codes, column), note=note)
    missing = tuple(suspect_codes(parsed.values.numbers))
    suspect = [code for code in (codes[0], number_key(float(present[-1]))) if re.fullmatch("-9+|99+", code)]
    note = (
        f"If {suspect[0]} means no answer, add 'missing_values: [{suspect[0]}]'."
        if suspect and not missing
        else None
    )
    if stored and not label and not note:  # a survey's question, from which the author can make a label
        note = "".join(filter(str.isprintable, stored[:200]))
    is_rating = len(present) > 2 and set(present.tolist()) - set(missing) <= set(_RATINGS)
    return ColumnOverview(
        name, label=label, unit=parsed.values.unit, note=note, missing_values=missing, is_rating=is_rating
    )


def _is_date(text: str) -> bool:
    return bool(_DATE.match(text)) and not is_numeral(text)


def _is_free_text(values: Values) -> bool:
    keys = values.keys or ()
    if len(keys) > _MOST_LEVELS:
        return True
    counts = np.bincount(values.numbers[~np.isnan(values.numbers)].astype(np.intp), minlength=len(keys))
    totals: Counter[str] = Counter()
    for key, count in zip(keys, counts.tolist(), strict=True):
        totals[fold(key)] += count
    single = [key for key, count in totals.items() if count == 1]
    return (
        len(totals) < 2
        or len(single) > len(totals) / 2
        or any(len(key.split()) > 4 for key in single)
        or any(len(key) > 80 for key in keys)
    )


def _labelled(keys: list[str], column: CellColumn) -> dict[str, str]:
    """Equal labels would merge their levels."""
    labels = [column.value_labels.get(key, key)[:200] for key in keys]
    return {
        key: label if labels.count(label) == 1 else f"{label} ({key})"
        for key, label in zip(keys, labels, strict=True)
    }
