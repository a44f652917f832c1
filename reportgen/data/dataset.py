"""The prepared data: what is left after reading, scoring, exclusions and aggregation."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from reportgen.data.table import Origin
from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Level:
    key: str  # the value as it stands in the data
    label: str


ZERO_ONE = (
    Level("0", "0"),
    Level("1", "1"),
)  # for a number with just these values, which is a pair of groups


@dataclass(frozen=True, eq=False)
class Variable:
    """Missing values are NaN. Other values of a categorical or binary variable index `levels`."""

    id: str
    label: str
    kind: Literal["numeric", "categorical", "binary"]
    values: Floats
    unit: str | None = None
    levels: tuple[Level, ...] = ()  # binary: the other value, then the event
    reference: int | None = None  # set only if the spec names it
    range: tuple[float | None, float | None] = (None, None)
    within: bool = False  # a factor that varies within a participant
    is_condition: bool = False  # most participants have all its levels, in like shares
    ordered: bool = False  # the order of the levels was chosen, and is no accident of the alphabet
    per: float | None = None  # the step for effects and ratios
    phrase: str | None = None  # how a level reads in a sentence: with LEVEL
    declared_type: bool = False  # the spec gives `type`


@dataclass(frozen=True, eq=False)
class Grouping:
    """An id or cluster column. Codes follow the sorted labels, so row order does not matter; −1 is missing."""

    column: str
    label: str
    codes: Ints
    keys: tuple[str, ...] = ()  # the labels, in the order of their codes
    has_label: bool = False  # the spec gives `label`


@dataclass(frozen=True, eq=False)
class UnusedColumn:
    """A column that no analysis uses. Codes rise with its numbers or dates."""

    grouping: Grouping
    holds: Literal["text", "whole numbers", "numbers", "dates"]
    values: Floats | None = (
        None  # by code: the number, or the date in seconds. Only whole numbers also have keys
    )


@dataclass(frozen=True)
class Exclusion:
    reason: str
    n: int


@dataclass(frozen=True)
class Scale:
    items: tuple[str, ...]
    reverse: tuple[str, ...]
    score: Literal["mean", "sum"]
    min_items: int
    n: int  # rows with every item, after exclusions
    alpha: float | None
    item_rest_correlations: Mapping[str, float | None]  # after reverse scoring


@dataclass(frozen=True, eq=False)
class Dataset:
    variables: Mapping[str, Variable]  # the declared ones, then the others that analyses use
    clusters: Mapping[str, Grouping]  # by the names that `Study.grouping_columns` yields
    participants: Grouping | None  # `data.id`
    suspected_ids: Grouping | None  # without `data.id`: a column that looks like an id and repeats
    cases: Ints  # each row's position among the rows read, from 1; of a cell, that of its first row
    origin: Callable[[int], Origin]  # of a row that was read, from 0
    sha256: str
    reading: Mapping[str, str | int | None]  # how the file was read
    rows_read: int
    exclusions: tuple[Exclusion, ...]
    scales: Mapping[str, Scale]
    participants_read: int | None = None  # distinct ids before exclusions
    aggregated_by: tuple[str, ...] = ()  # labels of the `by` variables, without the participant column
    remarks: tuple[str, ...] = ()  # sentences for the terminal, on how the file was read
    weight_variable: str | None = None  # that an SPSS file names
    unused_columns: Mapping[str, Callable[[], UnusedColumn]] = field(default_factory=dict)  # read when called
    # Those that only feed a computed variable, as a year does a period.
    input_columns: Mapping[str, Callable[[], UnusedColumn]] = field(default_factory=dict)

    @property
    def rows(self) -> int:
        return len(self.cases)
