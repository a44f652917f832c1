"""A path or an indirect effect, as templates see it."""

from reportgen.analyses.mediation.entry import NO_UNITS, Entry, Units, excludes_zero
from reportgen.apa import wording
from reportgen.apa.notation import equals
from reportgen.apa.statistic_views import statistic, view_of_test
from reportgen.apa.views import View
from reportgen.document.inlines import Content, joined, run
from reportgen.document.nodes import Inlines
from reportgen.stats.results import Estimate


class EffectView(View):
    """Prints as its estimate and interval, and its test if it has one."""

    def __init__(self, entry: Entry, found: Estimate, symbol: Content = "", units: Units = NO_UNITS) -> None:
        notation, printed = entry.context.notation, entry.printed(found)
        self.estimate = statistic(notation, symbol, printed)
        amount = wording.difference(printed.value, units.of) if units.of else printed.value
        lead = wording.with_step(run(equals(symbol, amount) if symbol else amount), units.per or "")
        self._inlines = joined(", ", [lead, notation.ci(printed), notation.test(found.test)])
        self.value, self.ci = self.estimate.value, self.estimate.ci
        self.test = view_of_test(notation, found.test)
        self.p = self.test.p if self.test else None
        self.positive = found.estimate > 0
        self.significant = self.test.significant if self.test else excludes_zero(found)

    def _content(self) -> Inlines:
        return self._inlines
