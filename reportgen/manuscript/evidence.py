"""How strongly printed numbers point to a finding, in powers of ten against coincidence.

A number counts by how rarely an unrelated one would come as close. So four digits that agree say much, a near miss
says a little, "p < .001" says almost nothing, and a number that is far off counts against.
"""

import math

from reportgen.manuscript.notation import INTERVALS, Printed
from reportgen.manuscript.readings import Reading

_BOUNDED = (
    "r",
    "rs",
    "τ",
    "R2",
    "adjusted R2",
    "ΔR2",
    "marginal R2",
    "conditional R2",
    "ηp2",
    "sr2",
    "β",
    "ICC",
)
_BOUNDED_SPREAD = 0.5
_FAR = -1.0
_FAR_CHANCE = 0.6
_COST_OF_A_MISS = 0.3
_TRUE_BOUND = 0.2
_MOST_FOR_ONE_NUMBER = 3.0
_MOST_FOR_AN_EQUAL_COUNT = 1.0  # other analyses of the sample have the same df
_MOST_FOR_A_NEAR_COUNT = 1.8  # a df that is off by a few is the mark of rows added or dropped
# A df that is further off than both of these belongs to another sample.
_FEW_ROWS, _SHARE_OF_ROWS = 3, 0.15
# These follow from the other numbers, so when those are near, their being near is little news.
_NEAR_MISS_WEIGHTS = {"p": 0.0, "adjusted p": 0.0, "estimate": 0.0, "adjusted R2": 0.0, "CI": 0.5, "PI": 0.5}


def evidence(reading: Reading) -> float:
    pairs = zip(reading.statistic.numbers, reading.current, strict=True)
    return sum(_of_number(reading, number, value) for number, value in pairs)


def is_far(reading: Reading) -> bool:
    """Whether any of its numbers is no nearer than an unrelated one would be."""
    pairs = zip(reading.statistic.numbers, reading.current, strict=True)
    return any(
        not number.agrees(value) and _chance(reading, number, value) > _FAR_CHANCE for number, value in pairs
    )


def _of_number(reading: Reading, number: Printed, value: float) -> float:
    symbol = reading.statistic.symbol
    if number.relation != "=":
        return _TRUE_BOUND if number.agrees(value) else -_COST_OF_A_MISS
    if symbol in _BOUNDED and number.agrees(-value):  # as after an item is reversed
        value = -value
    chance = _chance(reading, number, value)
    most = _MOST_FOR_ONE_NUMBER
    if symbol in ("df", "N"):
        most = _MOST_FOR_AN_EQUAL_COUNT if number.agrees(value) else _MOST_FOR_A_NEAR_COUNT
    rarity = -math.log10(min(max(chance, 10**-most), 1))
    if number.agrees(value):
        return rarity
    weight = _NEAR_MISS_WEIGHTS.get(symbol, 1.0)
    if chance > _FAR_CHANCE:
        return _FAR * weight
    return weight * (rarity - _COST_OF_A_MISS)


def _chance(reading: Reading, number: Printed, value: float) -> float:
    """That an unrelated number would be this close."""
    gap = max(abs(number.value - value), number.half_unit)
    if reading.statistic.symbol in ("df", "N") and gap > max(_FEW_ROWS, _SHARE_OF_ROWS * value):
        return math.inf
    spread = _spread(reading, value)
    return 2 * gap / spread if spread > 0 else math.inf


def _spread(reading: Reading, value: float) -> float:
    """The range over which unrelated numbers of this kind and size scatter."""
    symbol = reading.statistic.symbol
    if symbol in INTERVALS:
        return 2 * (reading.current[1] - reading.current[0])
    if symbol in _BOUNDED:
        return _BOUNDED_SPREAD * (100 if reading.statistic.percent else 1)
    if symbol == "OR" and value > 0:
        return 2 * value * max(abs(math.log(value)), _BOUNDED_SPREAD / 2)
    if symbol in ("t", "z", "F", "χ2"):
        return max(1.5 * abs(value), 2)
    if symbol in ("M", "Mdn", "SD", "df", "N"):  # those of subgroups and of other analyses lie close by
        return abs(value)
    return 2 * abs(value)
