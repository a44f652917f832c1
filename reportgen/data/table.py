"""What every reader delivers: column names first, then the cells of the columns that are asked for."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np

from reportgen.errors import choices, refusal
from reportgen.formula.expression_values import number_key
from reportgen.support.arrays import Floats, Ints

Reading = Mapping[str, str | int | None]
_INVISIBLE = dict.fromkeys(map(ord, "\u200b\u200e\u200f\u2060\ufeff\u00ad"))


def tidy(text: str) -> str:
    """Without the differences that nobody can see."""
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).translate(_INVISIBLE)
    return " ".join(text.split())


def caseless(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


@dataclass(frozen=True, eq=False)
class CellColumn:
    """A cell is a number, or text, or empty."""

    numbers: Floats  # NaN unless the cell is known to be a number
    texts: tuple[str, ...] = ()  # tidy, distinct and not empty
    codes: Ints | None = None  # indices into `texts`; −1 unless the cell is text
    label: str | None = None
    value_labels: Mapping[str, str] = field(default_factory=dict)
    order: tuple[str, ...] = ()  # of the levels, if the source has one
    dates: bool = False

    def as_text(self) -> tuple[Ints, tuple[str, ...]]:
        """Every cell as an index into distinct keys. The cells 1 and 1.0 have one key."""
        typed = ~np.isnan(self.numbers)
        numbers, inverse = np.unique(self.numbers[typed], return_inverse=True)
        codes = np.full(len(typed), -1) if self.codes is None else self.codes.copy()
        codes[typed] = inverse + len(self.texts)
        keys = [text.split(".")[0] if _WHOLE.fullmatch(text) else text for text in self.texts]
        return merged(codes, [*keys, *map(number_key, numbers.tolist())])


_WHOLE = re.compile(r"-?[0-9]+\.0{1,2}")


def merged(codes: Ints, keys: Iterable[str]) -> tuple[Ints, tuple[str, ...]]:
    """Gives equal keys one code, and empty keys −1."""
    distinct: dict[str, int] = {}
    recoded = [distinct.setdefault(key, len(distinct)) if key else -1 for key in keys]
    return np.array([*recoded, -1], dtype=np.intp)[codes], tuple(distinct)


def text_column(cells: list[str]) -> CellColumn:
    code_of = {text: code for code, text in enumerate(dict.fromkeys(cells))}
    codes, texts = merged(
        np.fromiter(map(code_of.__getitem__, cells), np.intp, len(cells)), map(tidy, code_of)
    )
    return CellColumn(np.full(len(codes), np.nan), texts, codes)


@dataclass(frozen=True, eq=False)
class Cells:
    columns: Mapping[int, CellColumn]  # by position
    rows: int
    lines: Ints | None
    sha256: str
    reading: Reading


@dataclass(frozen=True, eq=False)
class Table:
    file: str  # as messages name it
    names: tuple[str, ...]
    load: Callable[[Mapping[int, bool]], Cells]  # takes positions, and whether each is needed as typed
    decimal: str | None = None  # the mark that the spec states
    likely_decimal: str | None = None  # the mark that the file as a whole shows
    points_may_group: bool = False  # whether 1.286 could be 1286

    def positions(self, name: str) -> list[int]:
        """An exact name wins over one in another case. 'score#2' is the second column named score."""
        name = tidy(name)
        found = [index for index, own in enumerate(self.names) if own and own == name]
        found = found or [i for i, own in enumerate(self.names) if own and caseless(own) == caseless(name)]
        if not found and (numbered := re.fullmatch(r"([^#]+)#([1-9][0-9]{0,3})", name)):
            return self.positions(numbered[1])[int(numbered[2]) - 1 :][:1]
        return found

    def position(self, name: str, variables: Iterable[str] = ()) -> int:
        found = self.positions(name)
        if not found:
            known = dict.fromkeys([*variables, *filter(None, self.names)])
            noun = "variables and columns" if variables else "columns"
            raise refusal(f"There is no column '{name[:100]}' in {self.file}.", choices(name, known, noun))
        if len(found) > 1:
            raise refusal(
                f"The name '{name}' is used more than once in {self.file}: columns {found[0] + 1} and {found[1] + 1}.",
                f"Say which is meant with 'column: {name}#1' or 'column: {name}#2' under 'variables'.",
            )
        return found[0]
