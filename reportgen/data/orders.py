"""Recognises the answers of the usual rating scales, whose order needs no declaring."""

import math
import re
from collections.abc import Sequence

from reportgen.data.numerals import is_option_list
from reportgen.formula.expression_values import fold, key_number

# Each scale from low to high. Bars separate the wordings of one step.
_SCALES = (
    (
        "very strongly disagree",
        "strongly disagree|disagree strongly|completely disagree|totally disagree|entirely disagree",
        "disagree|mostly disagree",
        "moderately disagree|disagree moderately",
        "somewhat disagree|disagree somewhat|tend to disagree|rather disagree",
        "slightly disagree|disagree slightly|disagree a little|mildly disagree",
        "neutral|neither|undecided|neither agree nor disagree|neither disagree nor agree|neither agree or disagree",
        "slightly agree|agree slightly|agree a little|mildly agree",
        "somewhat agree|agree somewhat|tend to agree|rather agree",
        "moderately agree|agree moderately",
        "agree|mostly agree",
        "strongly agree|agree strongly|completely agree|totally agree|entirely agree",
        "very strongly agree",
    ),
    (
        "never",
        "almost never|hardly ever|very rarely",
        "rarely|seldom",
        "occasionally",
        "sometimes|some of the time",
        "about half the time",
        "fairly often",
        "often|frequently",
        "very often|very frequently|usually|most of the time",
        "almost always|nearly always",
        "always|all the time|all of the time",
    ),
    ("not at all", "several days", "more than half the days", "nearly every day"),
    ("never", "less than monthly|yearly", "monthly", "weekly", "daily|daily or almost daily"),
    (
        "not at all",
        "slightly|a little|a little bit",
        "somewhat",
        "moderately",
        "quite a bit",
        "very|very much",
        "extremely",
    ),
    (
        "very dissatisfied|extremely dissatisfied",
        "dissatisfied",
        "somewhat dissatisfied",
        "neutral|neither satisfied nor dissatisfied",
        "somewhat satisfied",
        "satisfied",
        "very satisfied|extremely satisfied",
    ),
)
_RANKS = [{word: rank for rank, step in enumerate(scale) for word in step.split("|")} for scale in _SCALES]
_FEWEST_STEPS = 3
# A code with its label, as survey tools export it: 5 - strongly agree, 1 (never), Agree (4).
_CODE_FIRST = re.compile(
    r"(?P<code>[+-]?[0-9]{1,2})(?P<sign> [-–—] | ?[=:(] ?|[.)] |[- ])(?P<words>[^\W\d]\D*?)\)?"
)
_CODE_LAST = re.compile(r"(?P<words>[^\W\d]\D*?)(?P<sign> ?\(| [-–—=] | ?)(?P<code>[+-]?[0-9]{1,2})\)?")
_NO_ANSWER = re.compile(
    r"(?i)know|applicable|\bn/?a\b|refus|prefer not|no answer|not answered|missing|\bother\b|unsure"
)


def labelled_code(text: str) -> str | None:
    """Without a clear sign between them, the words must be a rating, or '54 years' and '2-back' would count."""
    found = _CODE_FIRST.fullmatch(text[:300]) or _CODE_LAST.fullmatch(text[:300])
    if found is None:
        return None
    is_rating = any(fold(found["words"]) in ranks for ranks in _RANKS)
    return found["code"] if is_rating or found["sign"] not in ("", " ", "-") else None


def means_no_answer(text: str) -> bool:
    return bool(_NO_ANSWER.search(text))


def code_of(key: str) -> float:
    """The number of a plain or labelled answer, or NaN. '6 - don't know' is no point of a scale."""
    if is_option_list(key) or means_no_answer(key):
        return math.nan
    return key_number(labelled_code(key) or key)


def natural_order(keys: Sequence[str]) -> list[str] | None:
    """The keys by their number codes or along a rating scale. None if they have no order of their own."""
    codes = list(map(code_of, keys))
    if not any(map(math.isnan, codes)):
        return [key for _, key in sorted(zip(codes, keys, strict=True))]
    for ranks in _RANKS:
        steps = {ranks.get(fold(key)) for key in keys}
        if None not in steps and len(steps) == len(keys) >= _FEWEST_STEPS:
            return sorted(keys, key=lambda key: ranks[fold(key)])
    return None
