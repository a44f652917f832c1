"""The prepared data: what is left after reading, scoring, exclusions and aggregation."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Level:
    key: str  # the value as it stands in the data
    label: str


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


@dataclass(frozen=True, eq=False)
class Grouping:
    """An id or cluster column. Codes follow the sorted labels, so row order does not matter; −1 is missing."""

    column: str
    label: str
    codes: Ints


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
    clusters: Mapping[str, Grouping]  # by the value of a model's `cluster`
    participants: Grouping | None  # `data.id`
    suspected_ids: Grouping | None  # without `data.id`: a column that looks like an id and repeats
    cases: Ints  # each row's position among the rows read, from 1; of a cell, that of its first row
    sha256: str
    reading: Mapping[str, str | int | None]  # how the file was read
    rows_read: int
    exclusions: tuple[Exclusion, ...]
    scales: Mapping[str, Scale]
    participants_read: int | None = None  # distinct ids before exclusions
    aggregated_by: tuple[str, ...] = ()  # labels of the `by` variables, without the participant column

    @property
    def rows(self) -> int:
        return len(self.cases)
