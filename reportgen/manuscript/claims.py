"""Groups the statistics of a paragraph by what must belong together.

"b = 0.15, 95% CI [0.06, 0.24], t(202) = 3.27, p = .001" is one quotation with two claims. The interval must be that
of its b, and the p that of its t. The two claims are probably about one result, but an author may mix results.
"""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from reportgen.manuscript.notation import (
    INTERVALS,
    NUMBER,
    P_VALUES,
    TESTS,
    Printed,
    Statistic,
    find_statistics,
)
from reportgen.manuscript.paragraphs import Paragraph

# What may stand between two statistics of a quotation: punctuation, perhaps after a unit such as "per g".
_WORDS = r"(?:\s°?[^\W\d][\w/]*){0,3}"
_JOINT = re.compile(rf"(?:{_WORDS}(?:\sper(?:\s[\d.,]*\d)?{_WORDS})?\s?[,;(]|\s)[\s,;()]*|\)[\s,;(]+")
_SENTENCE_END = re.compile(r"(?<!\bvs)[.?!]\s+(?=[A-Z])")
_REACH = 600  # characters either side of a quotation in which its sentence is sought
_STEP = re.compile(
    r"(?<![\w.,])(?<!Table )(?<!Figure )(?<!Step )(?<!Model )([1-9][\d,]{0,8}|0?\.0*[1-9])(%?)(?![.,]?\d)"
)
_MOST_STEPS = 6
_MOST_CLAIMS = 8  # more in a row are a list of results


@dataclass
class Claim:
    """A leading statistic, and those that only have a meaning beside it."""

    statistics: list[Statistic]

    @property
    def head(self) -> Statistic:
        return self.statistics[0]

    def has(self, symbol: str) -> bool:
        return any(statistic.symbol == symbol for statistic in self.statistics)


@dataclass
class Quotation:
    paragraph: Paragraph
    start: int
    end: int
    claims: list[Claim] = field(default_factory=list)
    sentence: str = ""  # without its statistics
    steps: tuple[
        float, ...
    ] = ()  # by which the sentence may have multiplied an effect, as in "for each 10 lb"


def find_quotations(paragraph: Paragraph) -> Iterator[Quotation]:
    text, quotations = paragraph.text, list[Quotation]()
    for statistics in find_statistics(text):
        first, last = statistics[0], quotations[-1] if quotations else None
        if not (last and _JOINT.fullmatch(text[last.end : first.start]) and _continues(last, first)):
            if not first.labelled:
                continue
            quotations.append(last := Quotation(paragraph, first.start, first.end))
        last.end = first.end
        if owner := _owner(last, first):
            owner.statistics += statistics
        else:
            last.claims.append(Claim(statistics))
    words = list(text)
    for quotation in quotations:
        words[quotation.start : quotation.end] = "\0" * (quotation.end - quotation.start)
    for quotation in quotations:
        _add_context(quotation, words)
        if not _is_only_a_bound(quotation):
            yield quotation


def _continues(quotation: Quotation, statistic: Statistic) -> bool:
    if len(quotation.claims) >= _MOST_CLAIMS:
        return False
    if statistic.symbol in (*INTERVALS, *P_VALUES, "SE"):
        return statistic.labelled or _owner(quotation, statistic) is not None
    return not any(claim.has(statistic.symbol) for claim in quotation.claims)


def _owner(quotation: Quotation, statistic: Statistic) -> Claim | None:
    claims = quotation.claims[::-1]
    tests = [claim for claim in claims if claim.head.symbol in TESTS]
    estimates = [claim for claim in claims if claim.head.symbol not in (*TESTS, *P_VALUES, "SD")]
    if statistic.symbol in P_VALUES:
        candidates = tests or claims
    elif statistic.symbol in ("CI", "SE"):
        candidates = estimates
    else:
        return None
    return candidates[0] if candidates and not candidates[0].has(statistic.symbol) else None


def _is_only_a_bound(quotation: Quotation) -> bool:
    """Such as the "p < .05" of a method or a table note, which reports no result."""
    first, *others = (statistic for claim in quotation.claims for statistic in claim.statistics)
    return not others and first.numbers[0].relation != "="


def _add_context(quotation: Quotation, words: list[str]) -> None:
    before = _SENTENCE_END.split("".join(words[max(0, quotation.start - _REACH) : quotation.start]))[-1]
    after = _SENTENCE_END.split("".join(words[quotation.end : quotation.end + _REACH]))[0]
    inside = quotation.paragraph.text[quotation.start : quotation.end]
    quotation.sentence = " ".join([before, *re.findall(r"per\s\S+", inside), after]).replace("\0", "")
    quotation.steps = _steps(quotation.sentence)
    if (first := quotation.claims[0]).head.symbol in INTERVALS:
        clause = before.rpartition("\0")[2]
        first.statistics += _estimate_in_words(first.head, clause, quotation.start - len(clause))


def _steps(sentence: str) -> tuple[float, ...]:
    """An effect of ln(x), log2(x) or log10(x) is told for a doubling or a percentage of x."""
    steps, factors = [1.0], [2.0] if re.search("doubl|twofold", sentence, re.I) else []
    for number, percent in _STEP.findall(sentence)[:_MOST_STEPS]:
        step = float(number.replace(",", ""))
        if percent:
            factors.append(1 + step / 100)
        else:
            steps.append(step)
    steps += [math.log(factor, base) for factor in factors for base in (math.e, 2, 10)]
    return tuple(dict.fromkeys(steps))


def _estimate_in_words(interval: Statistic, clause: str, offset: int) -> list[Statistic]:
    """The 3.63 of "scored 3.63 points higher, 95% CI [1.86, 5.39]": the one number there that fits the interval."""
    low, high = interval.numbers
    fitting = []
    for match in re.finditer(rf"(?<![\w.,])({NUMBER})(%?)", clause):
        number = Printed.read(match[1])
        looks_alike = number.decimals == low.decimals > 0 and bool(match[2]) == interval.percent
        if looks_alike and low.value <= number.value <= high.value:
            fitting.append(Statistic("estimate", (number,), offset + match.start(), offset + match.end()))
    return fitting if len(fitting) == 1 else []
