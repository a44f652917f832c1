"""What every reader delivers: column names first, then the cells of the columns that are asked for."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from reportgen.errors import Place, Problem, choices, refusal
from reportgen.formula.expression_values import number_key
from reportgen.support.arrays import Floats, Ints

Reading = Mapping[str, str | int | None]
UNCALCULATED = "#UNCALCULATED!"  # stands for a formula that has no result yet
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
    ordered: bool = False  # the source says that the order is a ranking
    dates: bool = False
    in_seconds: bool = False  # its numbers are durations

    def take(self, rows: Ints) -> "CellColumn":
        return replace(
            self, numbers=self.numbers[rows], codes=None if self.codes is None else self.codes[rows]
        )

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


def stacked(name: str, parts: Sequence[CellColumn]) -> CellColumn:
    """The cells of several columns, one below another."""
    value_labels: dict[str, str] = {}
    texts: list[str] = []
    codes = []
    for part in parts:
        for key, label in part.value_labels.items():
            if value_labels.setdefault(key, label) != label:
                raise refusal(
                    f"In '{name}', the code {key} means '{value_labels[key][:60]}' in some rows "
                    f"and '{label[:60]}' in others.",
                    "Give the columns that are stacked the same value labels.",
                )
        own = np.full(len(part.numbers), -1) if part.codes is None else part.codes
        codes.append(np.where(own < 0, -1, own + len(texts)))
        texts += part.texts
    merged_codes, distinct = merged(np.concatenate(codes), texts)
    return CellColumn(
        np.concatenate([part.numbers for part in parts]),
        distinct,
        merged_codes,
        parts[0].label if len({part.label for part in parts}) == 1 else None,
        value_labels,
        tuple(dict.fromkeys(key for part in parts for key in part.order)),
        all(part.ordered and part.order == parts[0].order for part in parts),
        any(part.dates for part in parts),
        all(part.in_seconds for part in parts),
    )


@dataclass(frozen=True)
class Origin:
    file: str
    row: int  # from 0
    line: int | None = None

    def problem(self, cause: str, remedy: str) -> Problem:
        located = cause if self.line else f"Row {self.row + 1}: {cause}"
        return Problem(located, remedy, Place(self.file, self.line))


@dataclass(frozen=True, eq=False)
class Cells:
    columns: Mapping[int, CellColumn]  # by position
    rows: int
    origin: Callable[[int], Origin]  # of a row
    sha256: str
    reading: Reading
    remarks: tuple[str, ...] = ()
    weight_variable: str | None = None
    encoding_is_assumed: bool = False


@dataclass(frozen=True)
class Marks:
    """How a file writes its numbers."""

    stated: str | None = None  # the decimal mark that the spec gives
    likely: str | None = None  # the one that the file as a whole shows
    points_may_group: bool = False  # whether 1.286 could be 1286
    none_is_missing: bool = False  # elsewhere, None may mean zero


def written_by_psychopy(names: Iterable[str]) -> bool:
    return any(name == "psychopyVersion" or name.endswith((".thisN", ".rt")) for name in names)


@dataclass(frozen=True, eq=False)
class Table:
    file: str  # as messages name it
    names: tuple[str, ...]
    load: Callable[[Mapping[int, bool]], Cells]  # takes positions, and whether each is needed as typed
    marks: Marks
    may_lack_header: bool = False
    lacking: Mapping[str, str] = field(
        default_factory=dict
    )  # of stacked files: a column, and a file without it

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
            file = self.lacking.get(caseless(tidy(name)), self.file)
            raise refusal(f"There is no column '{name[:100]}' in {file}.", self._remedy(name, variables))
        if len(found) > 1:
            raise refusal(
                f"The name '{name}' is used more than once in {self.file}: columns {found[0] + 1} and {found[1] + 1}.",
                f"Say which is meant with 'column: {name}#1' or 'column: {name}#2' under 'variables'.",
            )
        return found[0]

    def _remedy(self, name: str, variables: Iterable[str]) -> str:
        """The names are listed only if they are names. Otherwise they would publish the file's first line."""
        names = list(filter(None, self.names))
        if caseless(tidy(name)) in self.lacking:
            return "Other files have it. Add it there, or leave that file out."
        if self.may_lack_header:
            return "Its first row looks like data. Add a row of column names, or set 'data.header_row'."
        if len(names) == 1 and not re.fullmatch(r"[^\W\d][\w ]{0,19}", names[0]):
            return "It reads as a single column. Check the file, and 'data.delimiter'."
        return choices(
            name, dict.fromkeys([*variables, *names]), "variables and columns" if variables else "columns"
        )
