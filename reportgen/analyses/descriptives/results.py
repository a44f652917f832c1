"""The sample and its variables in results.json."""

from dataclasses import dataclass

from reportgen.data.dataset import Exclusion


@dataclass(frozen=True)
class DataSummary:
    sha256: str
    rows_read: int
    rows_analysed: int
    exclusions: tuple[Exclusion, ...]
    participants: int | None
    reading: dict[str, str | int | None]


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
