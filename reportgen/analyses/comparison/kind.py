"""Comparisons as a kind of analysis."""

from reportgen.analyses.comparison.run import run_comparisons
from reportgen.analyses.comparison.views import ComparisonView
from reportgen.analyses.context import Context
from reportgen.analyses.kind import Frame, Kind, entries
from reportgen.apa.views import Named


def _views(context: Context) -> dict[str, object]:
    return {
        "comparisons": Named({name: ComparisonView(context, name) for name in context.results.comparisons})
    }


COMPARISONS = Kind(
    key="comparisons",
    run=run_comparisons,
    views=_views,
    methods=lambda context: (),
    headlines=lambda context: (),
    frames=(Frame("comparisons", ("comparison", "model"), entries("comparisons", "models")),),
)
