"""Reads single statistics as authors write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property

TESTS = ("t", "F", "χ2", "z", "W")
INTERVALS = ("CI", "PI")
P_VALUES = ("p", "adjusted p")

# Each symbol with its spellings. The first that fits is taken.
_SPELLINGS = {
    "adjusted p": r"(?i:adjusted|corrected|adj\.)\sp|p\s?(?i:adj(?:usted)?\.?|holm|tukey|bonf\w*|corr\w*|fdr)",
    "p": r"(?:(?:exact|bootstrap)\s)?[pP](?:[- ]value)?",
    "adjusted R2": r"(?i:adjusted|adj\.?)\s?R\s?2|R\s?2\s?adj(?:usted)?\.?|Radj\.?2",
    "ΔR2": r"Δ\s?R\s?2|R2\s?change",
    "marginal R2": r"[Mm]arginal\sR2|R2m|Rm2",
    "conditional R2": r"[Cc]onditional\sR2|R2c|Rc2",
    "R2": r"R\s?2",
    "sr2": r"sr2",
    "ηp2": r"η\s?p\s?2|η\s?2\s?p|[Pp]artial\sη\s?2",
    "rs": r"rs|ρ|rho",
    "τ": r"τb?|tau",
    "r": r"r(?:pb|rm|p)?",
    "OR": r"[aA]?OR|IRR|RRR?|(?i:odds|rate)\sratio",
    "b": r"[bB]\d{0,2}|ab|d\d\d|Mdiff|ΔM",
    "a": r"a\d?",
    "c′": r"c['′’]",
    "c": r"c",
    "β": r"β\d{0,2}",
    "d": r"d",
    "ICC": r"ICC",
    "SE": r"SE",
    "SD": r"(?<![-+±] 1 )SD",  # not that of "M + 1 SD = 5.20"
    "Mdn": r"Mdn",
    "M": r"M",
    "t": r"t",
    "F": r"Δ?F(?:\s?change)?",
    "χ2": r"Δ?[χΧX]\s?2",
    "z": r"[zZ]",
    "W": r"W",
}
_DIGITS = r"(?:[1-9]\d{0,2}(?:,\d{3}(?!\d))+|\d{1,30})(?:\.\d{1,130})?|\.\d{1,130}"
NUMBER = rf"[-+]?(?>{_DIGITS})(?:(?:[eE]|\s?[×x]\s?10)[-+][0-2]?\d\d?)?"
_VALUE = (
    rf"(?:-\s?)?(?:0?,\d{{1,9}}|\d{{1,9}},\d\d?(?!\d))|(?:-\s(?![-+]))?{NUMBER}"  # also with a decimal comma
)
_SYMBOL = "|".join(f"(?P<s{index}>{spelling})" for index, spelling in enumerate(_SPELLINGS.values()))
_STATISTIC = re.compile(
    rf"(?<![\w/])(?:{_SYMBOL})\s*(?:[(\[](?P<df>[\d.,;\s]{{1,40}}?)(?:,\s*[Nn]\s*=\s*(?P<n>[\d,]{{1,20}}))?[)\]])?"
    rf"\s*(?P<relation>[=<>≤≥])\s*(?P<value>{_VALUE})(?P<percent>%)?"
    rf"|(?:(?P<level>\b\d\d(?:\.\d+)?)\s?%\s*)?(?:\b(?P<kind>CI|PI|confidence\sinterval)[\s:=,]*[(\[]?|\[)"
    rf"\s*(?P<low>{NUMBER})(?P<in_percent>%)?\s*(?:[,;-]|to)\s*(?P<high>{NUMBER})(?!,?\d)%?(?:\s*[)\]])?"
)


@dataclass(frozen=True)
class Printed:
    """A number, which stands for every value that rounds to it."""

    value: float
    decimals: int
    relation: str = "="
    leading_zero: bool = True

    @classmethod
    def read(cls, text: str, relation: str = "=") -> "Printed":
        text = re.sub("[×x]10", "e", "".join(text.split()))
        has_thousands = re.match(r"[-+]?[1-9]\d{0,2},\d{3}", text)
        number = Decimal(text.replace(",", "" if has_thousands else "."))
        return cls(
            float(number), -int(number.as_tuple().exponent), relation, not text.lstrip("-+").startswith(".")
        )

    @cached_property
    def half_unit(self) -> float:
        return float(Decimal(5).scaleb(-self.decimals - 1))

    def agrees(self, value: float) -> bool:
        if self.relation in "<≤":
            return value <= self.value + (self.half_unit if self.relation == "≤" else 0)
        if self.relation in ">≥":
            return value >= self.value - (self.half_unit if self.relation == "≥" else 0)
        return abs(value - self.value) <= self.half_unit + 1e-12 * abs(value)


@dataclass(frozen=True)
class Statistic:
    symbol: str
    numbers: tuple[Printed, ...]
    start: int
    end: int
    percent: bool = False
    level: float | None = None  # of an interval
    labelled: bool = True  # False for bare brackets, which may as well be a citation


def find_statistics(text: str) -> Iterator[list[Statistic]]:
    """Each statistic, followed by the df and N from its parentheses."""
    for match in _STATISTIC.finditer(text):
        if match["low"]:
            limits = Printed.read(match["low"]), Printed.read(match["high"])
            level = float(match["level"]) / 100 if match["level"] else None
            symbol, percent = "PI" if match["kind"] == "PI" else "CI", bool(match["in_percent"])
            yield [Statistic(symbol, limits, *match.span(), percent, level, bool(match["kind"]))]
            continue
        symbol = next(symbol for index, symbol in enumerate(_SPELLINGS) if match[f"s{index}"])
        value = Printed.read(match["value"], match["relation"])
        found = [Statistic(symbol, (value,), *match.span(), bool(match["percent"]))]
        if df := _degrees_of_freedom(match["df"] or "", symbol):
            found.append(Statistic("df", df, *match.span()))
        if n := re.sub(",", "", match["n"] or ""):
            found.append(Statistic("N", (Printed.read(n),), *match.span()))
        yield found


def _degrees_of_freedom(text: str, symbol: str) -> tuple[Printed, ...]:
    """F(1,116) has two, and t(1,116) one."""
    parts = (
        re.split(r",\s|;" if re.search(r",\s|;", text) else ",", text, maxsplit=1)
        if symbol == "F"
        else [text]
    )
    parts = [part.strip() for part in parts]
    return tuple(map(Printed.read, parts)) if all(re.fullmatch(_VALUE, part) for part in parts) else ()
