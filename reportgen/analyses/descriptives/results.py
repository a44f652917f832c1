"""The sample and its variables in results.json."""

from dataclasses import dataclass, field

from reportgen.data.dataset import Exclusion
from reportgen.stats.results import Test

FEWEST_COMPARED = 10  # incomplete rows, and complete ones
SKEWED = 1  # from this skewness on, a median says more than a mean


@dataclass(frozen=True)
class Descriptives:
    n: int
    missing: int
    mean: float | None = None
    sd: float | None = None
    median: float | None = None
    min: float | None = None
    max: float | None = None
    counts: dict[str, int] | None = None
    labels: dict[str, str] | None = None  # of the levels, so that `verify` sees two of them swapped
    q1: float | None = None
    q3: float | None = None
    skewness: float | None = None
    per: str | None = None  # the column whose units it was counted by, if not by rows
    by: dict[str, "Descriptives"] | None = None
    test: Test | None = None
    rank_test: Test | None = None  # Kruskal–Wallis, of a skewed number
    # For the report: counted once for each cluster or group, where that is not `data.id`.
    per_unit: "Descriptives | None" = None


@dataclass(frozen=True)
class Difference:
    """Incomplete rows against complete ones: their means, or the shares of one level."""

    level: str | None
    lost: float
    kept: float
    standardized: float
    known: int  # the incomplete rows that have a value
    skewed: bool = False  # then they are medians, and `standardized` is of the ranks
    # By level, the share of its rows that is incomplete.
    losses: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Attrition:
    """The rows that lack a value which some analysis needs."""

    rows: int
    units: int | None  # that are left with no complete row
    missing: dict[str, int]  # rows, by variable or grouping column
    differences: dict[str, Difference]
    empty: int = 0  # rows that lack every value
    # The numbers, such as a wave, of which one value marks just the incomplete rows.
    confined_to: dict[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Units:
    """What the rows are measurements of."""

    column: str
    n: int
    fewest_rows: int
    most_rows: int
    with_most: int = 0  # units that have `most_rows`


@dataclass(frozen=True)
class Groups:
    """The sizes of the groups or cells of `descriptives.by`."""

    sizes: dict[str, int]
    unassigned: int
    per: str | None  # the column whose units are counted, if not rows


@dataclass(frozen=True)
class DataSummary:
    sha256: str
    rows_read: int
    rows_analysed: int
    exclusions: tuple[Exclusion, ...]
    participants: int | None
    reading: dict[str, str | int | None]
    participants_read: int | None = None
    without_id: int = 0
    units: Units | None = None
    other_units: tuple[Units, ...] = ()  # such as the items that participants rated
    groups: Groups | None = None
    attrition: Attrition | None = None
