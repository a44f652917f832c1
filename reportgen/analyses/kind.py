"""What a kind of analysis must provide. kinds.py has the table that the runner, the report and the API loop over."""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from reportgen.analyses.notices import Notice
from reportgen.data.dataset import Dataset
from reportgen.errors import Problems, refusal
from reportgen.spec.study import Study
from reportgen.stats.bootstrap import Resampling

if TYPE_CHECKING:
    from reportgen.analyses.context import Context
    from reportgen.apa.sentences import Sentence

Progress = Callable[[str, int, int], None]  # what is being resampled, how many are done, of how many
Rows = Iterable[tuple[tuple[str, ...], Mapping[str, Any]]]  # a DataFrame's index values, and its cells


@dataclass(frozen=True)
class Run:
    """One run of a study. Each kind adds its notices and problems, and what its plots will draw from."""

    study: Study
    dataset: Dataset
    progress: Progress
    problems: Problems = field(default_factory=Problems)
    notices: list[Notice] = field(default_factory=list)
    results: dict[str, Any] = field(default_factory=dict)  # fields of Results, from the kinds that have run
    prepared: dict[str, Any] = field(default_factory=dict)  # by the kind's key

    @property
    def level(self) -> float:
        return self.study.spec.confidence

    def resampling(self, count: int, subject: str) -> Resampling:
        needed = math.ceil(round(2 / (1 - self.level), 6))
        if count < needed:
            raise refusal(
                f"{count:,} resamples are too few to place {100 * self.level:g}% limits.",
                f"Set 'bootstrap' to {needed:,} or more.",
            )
        return Resampling(
            count, self.study.spec.seed, lambda done, total: self.progress(subject, done, total)
        )


@dataclass(frozen=True)
class Frame:
    """A DataFrame of `Report.tables`."""

    name: str
    index: tuple[str, ...]
    rows: Callable[[Mapping[str, Any]], Rows]  # from the plain form of the results


@dataclass(frozen=True)
class Kind:
    key: str  # in the spec, in results.json and in `sections`
    run: Callable[[Run], Any]  # gives its field of Results
    views: Callable[["Context"], dict[str, object]]  # names at the top of every template
    methods: Callable[["Context"], Iterable["Sentence"]]  # its part of the analysis paragraph
    headlines: Callable[
        ["Context"], Iterable[tuple[str, str]]
    ]  # for a CI job's summary: what, and its result
    frames: tuple[Frame, ...]


def entries(key: str, part: str) -> Callable[[Mapping[str, Any]], Rows]:
    """A row for each entry of this part of each analysis, as for the coefficients of models."""
    return lambda results: (
        ((name, entry), cells) for name, owner in results[key].items() for entry, cells in owner[part].items()
    )
