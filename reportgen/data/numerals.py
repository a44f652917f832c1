"""Reads numbers as people write them: either decimal mark, grouped thousands, a percent or currency sign.

A duration such as 1:02:03 is a number of seconds.
"""

import math
import re
from collections.abc import Iterable
from typing import NamedTuple

MISSING_AMONG_NUMBERS = frozenset(
    {"na", "n/a", "n.a.", "n.a", "#n/a", "#na", "<na>", "nan", "null", "#null!", "missing"}
    | {".", "..", "-", "--", "---", "–", "—", "?"}
)
MISSING_AMONG_WORDS = frozenset({"NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NULL", "#NULL!", "."})
EMAIL = re.compile(r"[^\s@]@[\w-]{1,63}\.[^\W\d]")
UNIT = re.compile(
    r"(?i)[(\[].{0,20}[)\]]|[%°€$£]|°?[CF]|(?:[mµμnkcd]?(?:m|g|s|l|v|hz|mol)|sec|secs|seconds|min|minutes|h|hr|hrs"
    r"|hours|days|weeks|months|years|yrs?|points|pts|bpm|mmhg|db|px|deg|lbs?|usd|eur|kcal"
    r"|ft|oz|mph|rpm|ppm|iu|kj|kw|kpa|gbp|chf|units?)[²³23]?(?:/\w+)?"
)
SECONDS = "s"
_DURATION = re.compile(
    r"(-?)(?:([0-9]{1,6}):([0-5][0-9]):([0-5][0-9](?:[.,][0-9]+)?)|([0-9]{1,4}):([0-5][0-9][.,][0-9]+))"
)
MOST_OPTIONS = 20
_SIGNED = re.compile(r"([+-]?)([$€£¥]?) ?([+-]?[0-9.,][0-9.,'’ eE+-]*?) ?([%$€£¥]?)")


def _digits(decimal: str, grouping: str) -> re.Pattern[str]:
    grouped = rf"[1-9][0-9]{{0,2}}([{grouping}'’ ])(?:[0-9]{{3}}\1|[0-9]{{2}}\1(?<=,))*[0-9]{{3}}"
    return re.compile(
        rf"[+-]?(?:(?:[0-9]+|{grouped})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]+)?"
    )


_WITH_POINT, _WITH_COMMA = _digits(".", ","), _digits(",", ".")
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PLAIN_SIGNS = {**_FULL_WIDTH, ord("−"): ord("-"), ord("–"): ord("-")}
_WITH_UNIT = re.compile(r"(.{0,30}[0-9]) ?([^\W\d]+(?:/\w+)?|°[CF]?)")
_ONES = str.maketrans("23456789", "11111111")
_POINT_TO_PLAIN = str.maketrans("", "", ",'’ ")
_COMMA_TO_PLAIN = str.maketrans(",", ".", ".'’ ")


class Numeral(NamedTuple):
    """The value under each decimal mark; NaN where the text is no number under it."""

    point: float
    comma: float
    sign: str = ""


def read_numeral(text: str) -> Numeral:
    if ":" in text and (clock := _DURATION.fullmatch(text)):
        fields = [float(part.replace(",", ".")) for part in clock.groups()[1:] if part]
        seconds = sum(part * 60**place for place, part in enumerate(reversed(fields)))
        seconds = -seconds if clock[1] else seconds
        return Numeral(seconds, seconds, SECONDS)
    parts = _SIGNED.fullmatch(text.translate(_PLAIN_SIGNS)) if len(text) < 400 else None
    if parts is None:
        return Numeral(math.nan, math.nan)
    digits = parts[1] + parts[3]
    point = float(digits.translate(_POINT_TO_PLAIN)) if _WITH_POINT.fullmatch(digits) else math.nan
    comma = float(digits.translate(_COMMA_TO_PLAIN)) if _WITH_COMMA.fullmatch(digits) else math.nan
    if math.isinf(point) or math.isinf(comma):
        return Numeral(math.nan, math.nan)
    return Numeral(point, comma, parts[2] + parts[4])


def is_numeral(text: str) -> bool:
    if text.isascii() and text.isdigit():
        return True
    point, comma, _ = read_numeral(text)
    return not (math.isnan(point) and math.isnan(comma))


def is_word(text: str) -> bool:
    return bool(text) and text.casefold() not in MISSING_AMONG_NUMBERS and not is_numeral(text)


def is_option_list(text: str) -> bool:
    """Whether it could be the ticked options of a question, such as 1,3."""
    pair = re.fullmatch("([1-9][0-9]?),([1-9][0-9]?)", text)
    return pair is not None and int(pair[1]) < int(pair[2]) <= MOST_OPTIONS


def without_unit(text: str, unit: str) -> str:
    """'54 years' and '1 year' under the unit 'years'. Case counts in short units, as in mg and Mg."""
    spelled = re.escape(unit) if len(unit) <= 2 else f"(?i:{re.escape(unit.removesuffix('s'))}s?)"
    found = re.fullmatch(rf"(.{{0,40}}[0-9]) ?{spelled}\.?|{spelled} ?([0-9].{{0,40}})", text)
    return (found[1] or found[2]) if found else text


def shared_unit(texts: Iterable[str]) -> str | None:
    """The unit, if every text is a number followed by the same one."""
    units = set()
    for text in texts:
        parts = _WITH_UNIT.fullmatch(text)
        if parts is None or not is_numeral(parts[1]):
            return None
        units.add(parts[2])
    return units.pop() if len(units) == 1 else None


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The marks that some cell can only be read with."""
    shapes = {text.translate(_ONES) for text in texts}  # far fewer than the numbers
    numerals = map(read_numeral, shapes)
    return {
        "," if math.isnan(n.point) else "." for n in numerals if math.isnan(n.point) != math.isnan(n.comma)
    }
