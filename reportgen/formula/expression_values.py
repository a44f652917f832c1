"""What an expression works on: a value for each row, and the rows where something is wrong."""

import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from reportgen.errors import refusal
from reportgen.support.arrays import Floats, Mask

_PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][+-]?[0-9]{1,2})?")
UNNAMED = "the value"
NO_AND_YES = (("0", "1"), ("no", "yes"), ("false", "true"))


@dataclass(frozen=True, eq=False)
class RowFault:
    """Rows that stop the build unless an exclusion drops them."""

    rows: Mask
    explain: Callable[[int], tuple[str, str]]  # a row's cause and remedy


@dataclass(frozen=True, eq=False)
class Values:
    """Numbers, or with `keys` indices into them. NaN is missing, or unreadable where a fault says so."""

    name: str
    numbers: Floats
    keys: tuple[str, ...] | None = None
    labels: Mapping[str, str] = field(default_factory=dict)  # by key
    faults: tuple[RowFault, ...] = ()
    event: str | None = None
    unit: str | None = None
    words: "Values | None" = None  # the cells that hold a word among numbers

    def by_key(self, results: Sequence[float]) -> Floats:
        """Each row's result, given one for each key."""
        return np.array([*results, np.nan])[np.nan_to_num(self.numbers, nan=-1).astype(np.intp)]

    def as_numbers(self) -> Floats:
        """Number codes count as themselves; an event, yes and true as 1."""
        if self.keys is None:
            return self.numbers
        numbers = [key_number(key) for key in self.keys]
        if not np.isnan(numbers).any():
            return self.by_key(numbers)
        if self.event is not None:
            return self.by_key([fold(key) == fold(self.event) for key in self.keys])
        for no, yes in NO_AND_YES:
            if {fold(key) for key in self.keys} <= {no, yes}:
                return self.by_key([fold(key) == yes for key in self.keys])
        word = self.keys[int(np.isnan(numbers).argmax())][:60]
        raise refusal(
            f"'{self.name}' holds words such as '{word}', and a number is needed here.",
            f'Compare it with text in quotes, as in {self.name} == "{word}", or use a column of numbers.',
        )


def key_number(key: str) -> float:
    """The number that a code spells, or NaN."""
    return float(key.replace(",", ".")) if _PLAIN_NUMBER.fullmatch(key) else np.nan


def number_key(number: float) -> str:
    return str(int(number)) if number.is_integer() and abs(number) < 1e21 else f"{number:.15g}"


def fold(key: str) -> str:
    """One form for the spellings of a value: Male and male, 1 and 1.0. The code 010 is not 10."""
    number = key_number(key)
    if np.isnan(number) or re.match("0[0-9]", key) or len(key) > 15:
        return " ".join(unicodedata.normalize("NFKC", key).casefold().split()).rstrip(".") or key
    return number_key(number)
