"""Several studies in one paper."""

from collections.abc import Iterator
from dataclasses import dataclass

from reportgen.analyses.results import PaperResults
from reportgen.analyses.run import Analysis
from reportgen.spec.study import Paper


@dataclass(frozen=True, eq=False)
class PaperAnalysis:
    study: Paper
    studies: dict[str, Analysis]  # by heading

    @property
    def results(self) -> PaperResults:
        first = next(iter(self.studies.values())).results
        return PaperResults(
            first.version, first.software, {heading: each.results for heading, each in self.studies.items()}
        )


def analyses_of(analysis: Analysis | PaperAnalysis) -> Iterator[tuple[str, Analysis]]:
    """Each study with its heading, which is empty for a study on its own."""
    yield from analysis.studies.items() if isinstance(analysis, PaperAnalysis) else [("", analysis)]
