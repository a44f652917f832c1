"""Offers the columns that no analysis uses, so that units and time can be recognised among them."""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from functools import cache, partial

import numpy as np

from reportgen.data.dataset import Grouping, UnusedColumn
from reportgen.data.numbers import parse_numbers
from reportgen.data.numerals import MISSING_AMONG_WORDS, is_word
from reportgen.data.table import CellColumn, Table
from reportgen.formula.expression_values import number_key
from reportgen.support.arrays import Floats, Ints, Mask

_SAMPLED_TEXTS = 200
_DATE_FORMATS = (
    *(
        sign.join([*order, year])
        for order in (("%d", "%m"), ("%m", "%d"))
        for sign in "/-."
        for year in ("%Y", "%y")
    ),
    *(
        sign.join([*order, year])
        for order in (("%d", "%b"), ("%b",))
        for sign in "- "
        for year in ("%Y", "%y")
    ),
    "%B %Y",
)
_TIME_FORMATS = ("%H:%M", "%H:%M:%S")
_LIKE_A_DATE = re.compile(
    r"\d{4}[-/]\d\d?\b|\d\d?[-/.]\d\d?[-/.]\d{2,4}\b|(?:\d\d?[- ])?[A-Z][a-z]{2,8}[- ]\d{2,4}$"
)


def unused_columns(
    table: Table, used: Collection[int | None], kept: Mask, missing_values: Sequence[str]
) -> dict[str, Callable[[], UnusedColumn]]:
    def read(position: int) -> UnusedColumn:
        name, column = table.names[position], table.load({position: False}).columns[position]
        if column.texts and any(
            is_word(text) for text in column.texts[:_SAMPLED_TEXTS] if text not in missing_values
        ):
            return _from_texts(name, column, kept, missing_values)
        numbers = parse_numbers(name, column, table.marks, missing_values).values.numbers[kept]
        codes, values = _ranked(numbers)
        is_whole = bool((values == values.round()).all())
        keys = tuple(map(number_key, values.tolist())) if is_whole else ()
        grouping = Grouping(name, _label(name), codes, keys)
        if column.dates:
            return UnusedColumn(grouping, "dates", values)
        return UnusedColumn(grouping, "whole numbers" if is_whole else "numbers", values)

    return {
        name: cache(partial(read, position))
        for position, name in enumerate(table.names)
        if name and position not in used
    }


def _from_texts(name: str, column: CellColumn, kept: Mask, missing_values: Sequence[str]) -> UnusedColumn:
    codes, texts = column.as_text()
    absent = MISSING_AMONG_WORDS | set(missing_values)
    present = [code for code in np.unique(codes[kept]).tolist() if code >= 0 and texts[code] not in absent]
    ranks = np.full(len(texts) + 1, np.nan)
    if (seconds := _seconds([texts[code] for code in present])) is not None:
        ranks[present] = seconds
        codes, values = _ranked(ranks[codes[kept]])
        text_of = dict(zip(seconds.tolist(), present, strict=True))
        keys = tuple(texts[text_of[value]] for value in values.tolist())
        return UnusedColumn(Grouping(name, _label(name), codes, keys), "dates", values)
    present.sort(key=texts.__getitem__)
    ranks[present] = np.arange(len(present))
    keys = tuple(texts[code] for code in present)
    return UnusedColumn(Grouping(name, _label(name), _ranked(ranks[codes[kept]])[0], keys), "text", None)


def _seconds(texts: list[str]) -> Floats | None:
    """None unless all are dates. If day and month can be swapped, only a file in time order tells which is which."""
    if not texts or not all(map(_LIKE_A_DATE.match, texts[:_SAMPLED_TEXTS])):
        return None
    import pandas as pd

    readings = []
    formats = [
        "ISO8601",
        *_DATE_FORMATS,
        *(f"{date} {time}" for date in _DATE_FORMATS for time in _TIME_FORMATS),
    ]
    for form in formats:
        with suppress(ValueError):
            moments = pd.to_datetime(texts, format=form, utc=True)
            readings.append((moments - pd.Timestamp(0, tz="UTC")).total_seconds().to_numpy())
    if len(readings) > 1:
        readings = [seconds for seconds in readings if (np.diff(seconds) > 0).all()]
    # Of two readings in order, the one in even steps is meant.
    return min(
        readings, key=lambda seconds: np.ptp(np.diff(seconds)) if len(seconds) > 1 else 0, default=None
    )


def _ranked(numbers: Floats) -> tuple[Ints, Floats]:
    known = ~np.isnan(numbers)
    codes = np.full(len(numbers), -1, dtype=np.intp)
    values, codes[known] = np.unique(numbers[known], return_inverse=True)
    return codes, values


def _label(name: str) -> str:
    return name.replace("_", " ").strip() or name
