"""A path or an indirect effect, as templates see it."""

from reportgen.analyses.mediation.entry import Entry, excludes_zero
from reportgen.apa.statistic_views import statistic, view_of_test
from reportgen.apa.views import View
from reportgen.document.inlines import Content, joined
from reportgen.document.nodes import Inlines
from reportgen.stats.results import Estimate


class EffectView(View):
    """Prints as its estimate and interval, and its test if it has one."""

    def __init__(self, entry: Entry, found: Estimate, symbol: Content = "") -> None:
        notation = entry.context.notation
        self.estimate = statistic(notation, symbol, entry.printed(found))
        self.value, self.ci = self.estimate.value, self.estimate.ci
        self.test = view_of_test(notation, found.test)
        self.p = self.test.p if self.test else None
        self.positive = found.estimate > 0
        self.significant = self.test.significant if self.test else excludes_zero(found)

    def _content(self) -> Inlines:
        return joined(", ", [view._content() for view in (self.estimate, self.p) if view])
