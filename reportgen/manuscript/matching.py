"""Tells current statistics from stale ones, and both from those that match nothing.

A claim is current if any finding agrees with all of it. Otherwise it is stale only if the numbers around it point
to one finding beyond coincidence. In doubt it is unmatched: it may quote another paper, or an analysis made elsewhere.
"""

import math
import re
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

from reportgen.manuscript.allowances import outdated_readings
from reportgen.manuscript.claims import Claim, Quotation
from reportgen.manuscript.evidence import evidence, is_far
from reportgen.manuscript.findings import Finding
from reportgen.manuscript.notation import INTERVALS, TESTS, Statistic
from reportgen.manuscript.readings import Reading, may_agree, read_claim

# In powers of ten, as evidence is.
_REQUIRED_EVIDENCE = 1.5
_NAMED_IN_THE_SENTENCE = 0.7
_CALLED_INDIRECT = 1.5
_FOR_A_RESULT_QUOTED_RIGHTLY_ELSEWHERE = 1.0  # its near twin is then likely to be another analysis
_EACH_LEVEL_DOWN = -0.25  # a manuscript quotes a main result sooner than its refits
_FIRM_QUOTATION = 4.0

_FEWEST_RIVALS = 3
_ABOUT_A_REFIT = re.compile("sensitivity|robust|influential|classical")


@dataclass(frozen=True)
class Verdict:
    quotation: Quotation
    status: Literal["current", "stale", "unmatched"]
    finding: Finding | None = None  # the one that it is about, unless it is current
    outdated: tuple[Reading, ...] = ()
    unmatched: tuple[Statistic, ...] = ()


def judge(quotations: list[Quotation], findings: list[Finding]) -> list[Verdict]:
    by_symbol: dict[str, list[Finding]] = {}
    for finding in findings:
        for symbol in {*finding.values, *finding.loose, *(interval.kind for interval in finding.intervals)}:
            by_symbol.setdefault(symbol, []).append(finding)
    quoted: set[Finding] = set()
    doubts = [
        [claim for claim in each.claims if not _is_current(claim, each, by_symbol, quoted)]
        for each in quotations
    ]
    return [
        _verdict(quotation, doubted, by_symbol, quoted) if doubted else Verdict(quotation, "current")
        for quotation, doubted in zip(quotations, doubts, strict=True)
    ]


def _is_current(
    claim: Claim, quotation: Quotation, by_symbol: dict[str, list[Finding]], quoted: set[Finding]
) -> bool:
    """Also notes in `quoted` the findings that the claim quotes beyond doubt."""
    is_current = False
    for finding in by_symbol.get(claim.head.symbol, ()):
        readings = read_claim(claim, quotation, finding) if may_agree(claim, quotation, finding) else []
        if len(readings) == len(claim.statistics) and all(reading.agrees for reading in readings):
            is_current = True
            whole = _read_quotation(quotation, finding)
            if all(reading.agrees for reading in whole) and sum(map(evidence, whole)) > _FIRM_QUOTATION:
                quoted.add(finding)
    return is_current


def _read_quotation(quotation: Quotation, finding: Finding) -> list[Reading]:
    return [reading for claim in quotation.claims for reading in read_claim(claim, quotation, finding)]


def _verdict(
    quotation: Quotation, doubted: list[Claim], by_symbol: dict[str, list[Finding]], quoted: set[Finding]
) -> Verdict:
    outdated, unmatched, about = list[Reading](), list[Statistic](), None
    for claim in doubted:
        finding = _subject(claim, quotation, by_symbol.get(claim.head.symbol, []), quoted)
        readings = read_claim(claim, quotation, finding) if finding else []
        if wrong := outdated_readings(readings, quotation.sentence):
            outdated += wrong
            about = about or finding
        else:
            confirmed = [reading.statistic for reading in readings if reading.agrees]
            unmatched += [statistic for statistic in claim.statistics if statistic not in confirmed]
    return Verdict(quotation, "stale" if outdated else "unmatched", about, tuple(outdated), tuple(unmatched))


def _subject(
    claim: Claim, quotation: Quotation, candidates: list[Finding], quoted: set[Finding]
) -> Finding | None:
    """The finding that the claim is about, if the whole quotation shows which."""
    sentence, scores = quotation.sentence.casefold(), {}
    symbols = {each.head.symbol for each in quotation.claims}
    tests = symbols.intersection(TESTS)
    for finding in candidates:
        tested_otherwise = tests and tests.isdisjoint(finding.values)
        estimated_otherwise = "b" in symbols and "r" in finding.loose
        # A refit lies so near its model's result that only the words can tell them apart.
        is_other_fit = "robustness" in finding.path and not _ABOUT_A_REFIT.search(sentence)
        if (
            tested_otherwise
            or estimated_otherwise
            or is_other_fit
            or not read_claim(claim, quotation, finding)
        ):
            continue
        readings = _read_quotation(quotation, finding)
        exact_numbers = [
            number for each in readings for number in each.statistic.numbers if number.relation == "="
        ]
        # One number alone can be anyone's.
        if len(exact_numbers) > 1 and not _is_from_another_sample(readings):
            scores[finding] = sum(map(evidence, readings))
            if finding.names and all(name in sentence for name in finding.names):
                scores[finding] += _NAMED_IN_THE_SENTENCE
    # An indirect effect has no test to know it by, but a sentence about one says what it is.
    if "indirect" in sentence and not tests and any(finding.is_indirect for finding in scores):
        scores = {each: score + _CALLED_INDIRECT for each, score in scores.items() if each.is_indirect}
    if not scores:
        return None
    best = max(scores, key=lambda finding: scores[finding] + _EACH_LEVEL_DOWN * len(finding.path))
    # The more different results there are, the likelier that one is close by chance.
    rivals = len({f"{_leading_value(finding, claim):.3g}" for finding in scores})
    required = _REQUIRED_EVIDENCE + math.log10(max(rivals, _FEWEST_RIVALS))
    if best in quoted and not read_claim(claim, quotation, best)[0].agrees:
        required += _FOR_A_RESULT_QUOTED_RIGHTLY_ELSEWHERE
    return best if scores[best] >= required else None


def _is_from_another_sample(readings: list[Reading]) -> bool:
    """Neither a test's value nor its df fits. Were it only the df, that could be a slip."""
    return any(
        df.statistic.symbol == "df" and is_far(df) and not test.agrees for test, df in pairwise(readings)
    )


def _leading_value(finding: Finding, claim: Claim) -> float:
    if claim.head.symbol in INTERVALS:
        return finding.intervals[0].estimate
    return finding.values.get(claim.head.symbol, (0,))[0]
