"""Compares numbers, levels and quoted text. A result is 1, 0 or NaN for unknown."""

import difflib
import operator
import re
from collections.abc import Callable
from typing import Any

import numpy as np

from reportgen.errors import refusal
from reportgen.formula.expression_values import Values, fold, key_number
from reportgen.support.arrays import Floats

_TESTS: dict[str, Callable[[Any, Any], Any]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d( \d\d:\d\d.*)?")
_ROUNDING = 4 * np.finfo(float).eps


def compare(left: Values | str, symbol: str, right: Values | str) -> Floats:
    if isinstance(left, str):
        if isinstance(right, str):
            raise refusal(f'"{left[:60]}" is compared with other text.', "Write variables without quotes.")
        return compare(right, _MIRRORED.get(symbol, symbol), left)
    if isinstance(right, str):
        return _with_text(left, symbol, right.strip())
    if symbol in ("==", "!=") and left.keys is not None and right.keys is not None:
        ranks: dict[str, int] = {}
        one = left.by_key([ranks.setdefault(fold(key), len(ranks)) for key in left.keys])
        other = right.by_key([ranks.setdefault(fold(key), len(ranks)) for key in right.keys])
    elif symbol in ("==", "!="):
        one, other = _codes(left), _codes(right)
    else:
        one, other = left.as_numbers(), right.as_numbers()
    # 0.1 + 0.2 is 0.3 to whoever wrote the cut-off.
    tied = np.isfinite(one - other) & (np.abs(one - other) <= _ROUNDING * np.abs(other))
    return np.where(
        np.isnan(one) | np.isnan(other), np.nan, _TESTS[symbol](np.where(tied, other, one), other)
    )


def _codes(values: Values) -> Floats:
    """Among number codes, a word such as the id 'test' equals no number."""
    numbers = np.array([key_number(key) for key in values.keys or ()])
    if np.isnan(numbers).all():
        return values.as_numbers()
    return values.by_key(np.where(np.isnan(numbers), np.inf, numbers).tolist())


def _with_text(values: Values, symbol: str, text: str) -> Floats:
    if not text:
        raise refusal('An empty cell is missing, so it never equals "".', f"Write missing({values.name}).")
    if values.keys is None:
        return _numbers_with_text(values, symbol, text)
    if _ISO_DATE.fullmatch(text) and all(map(_ISO_DATE.fullmatch, values.keys)):
        moments = [key + " 00:00:00"[len(key) - 10 :] for key in values.keys]
        return values.by_key([_TESTS[symbol](moment[: len(text)], text) for moment in moments])
    if symbol not in ("==", "!="):
        raise refusal(
            f"Text has no order, so '{values.name}' cannot be compared with {symbol}.",
            "Use ==, != or in [...]. Dates have an order if all are written like 2024-03-01.",
        )
    matching = _matching_keys(values, values.keys, text)
    return values.by_key([(key in matching) == (symbol == "==") for key in values.keys])


def _numbers_with_text(values: Values, symbol: str, text: str) -> Floats:
    codes = [key_number(key) for key, label in values.labels.items() if fold(label) == fold(text)]
    if len(codes) == 1:
        return compare(values, symbol, Values(text, np.full(len(values.numbers), codes[0])))
    if values.words is not None and np.isnan(key_number(text)):
        return np.where(np.isnan(values.numbers), _with_text(values.words, symbol, text), symbol == "!=")
    if np.isnan(values.numbers).all():
        return values.numbers
    raise refusal(
        f"'{values.name}' holds numbers, and it is compared with the text \"{text[:60]}\".",
        "Write a number without quotes, or declare the variable with 'type: categorical'.",
    )


def _matching_keys(values: Values, keys: tuple[str, ...], text: str) -> set[str]:
    if text in values.labels:
        return {text}
    wanted = fold(text)
    matching = {key for key in keys if fold(key) == wanted}
    matching = matching or {key for key, label in values.labels.items() if fold(label) == wanted}
    if not matching and not re.search(r"\d", text):
        # A value may well be absent, but one that is nearly present is a typo.
        known = {fold(word): word for word in (*keys[:1000], *values.labels.values())}
        if near := difflib.get_close_matches(wanted[:200], known, n=1, cutoff=0.8):
            raise refusal(
                f"'{values.name}' never has the value \"{text[:60]}\".",
                f"Did you mean \"{known[near[0]][:60]}\"? If not, list the value under the variable's 'levels'.",
            )
    return matching
