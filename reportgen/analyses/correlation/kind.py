"""Correlations, as a kind of analysis."""

from collections.abc import Iterator

from reportgen.analyses.context import Context
from reportgen.analyses.correlation.entry import Entry
from reportgen.analyses.correlation.pair_view import PairView
from reportgen.analyses.correlation.run import run_correlations
from reportgen.analyses.correlation.text import methods
from reportgen.analyses.correlation.views import CorrelationView
from reportgen.analyses.kind import Frame, Kind, entries
from reportgen.apa.views import Named
from reportgen.document.nodes import plain_text


def _entries(context: Context) -> list[Entry]:
    return [Entry(context, name) for name in context.spec.correlations]


def _views(context: Context) -> dict[str, object]:
    views = {key: CorrelationView(entry, key) for entry in _entries(context) for key in entry.ids}
    return {"correlations": Named(views)}


def _headlines(context: Context) -> Iterator[tuple[str, str]]:
    for entry in _entries(context):
        for key in entry.ids:
            group = f", {entry.group(key)}" if entry.spec.by else ""
            for names, pair in entry.pairs(key).items():
                yield (
                    " with ".join(entry.labels(names)) + group,
                    plain_text(PairView(entry, names, pair)._content()),
                )


CORRELATIONS = Kind(
    key="correlations",
    run=run_correlations,
    views=_views,
    methods=methods,
    headlines=_headlines,
    frames=(Frame("correlations", ("correlation", "pair"), entries("correlations", "pairs")),),
)
