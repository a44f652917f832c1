"""Whether an analysis may treat its rows as independent."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from reportgen.analyses.kind import Run
from reportgen.analyses.notices import Notice
from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Treatment:
    """How one analysis treats its rows."""

    subject: str  # Model 'm'
    rows: Ints
    variables: Collection[str]  # the outcome, then the predictors
    groupings: Sequence[str]  # columns whose units it allows for, as keys of `Dataset.clusters`
    remedy: str  # a sentence, in which {id} stands for the unit's column


def repeated_rows(run: Run, treatment: Treatment) -> list[Notice]:
    """Refuses rows that repeat within `data.id`, and gives a notice for any other unit that it finds."""
    raise NotImplementedError


def serial_correlation(run: Run, treatment: Treatment, residuals: Floats) -> list[Notice]:
    """A notice if a time-like column orders the rows and the residuals are clearly correlated along it."""
    raise NotImplementedError
