"""One correlation, as templates see it."""

from reportgen.analyses.correlation.entry import SYMBOLS, Entry, decisive_p
from reportgen.analyses.correlation.notices import is_jackknifed
from reportgen.analyses.correlation.results import Pair
from reportgen.apa.level_names import directed_label
from reportgen.apa.notation import equals
from reportgen.apa.statistic_views import cohen_label, statistic, view_of_test
from reportgen.apa.views import Count, Phrase, View
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines


class PairView(View):
    """Prints as the coefficient, its test and its interval."""

    def __init__(self, entry: Entry, names: tuple[str, str], pair: Pair) -> None:
        notation, symbol, test = entry.context.notation, SYMBOLS[entry.spec.method], pair.test
        printed, p = notation.correlation(pair.estimate, pair.ci), decisive_p(pair)
        variables = [entry.variable(name) for name in names]
        self.first, self.second = (Phrase(directed_label(variable)) for variable in variables)
        self.n = Count(pair.n)
        self.estimate = statistic(notation, symbol, printed)
        self.value, self.ci = self.estimate.value, self.estimate.ci
        self.test = view_of_test(notation, test, pair.n)
        self.p = self.test.p if self.test else None
        self.significant = p is not None and p < notation.alpha
        self.positive, self.perfect = pair.estimate > 0, abs(pair.estimate) == 1
        excludes_zero = pair.ci is not None and pair.ci.low * pair.ci.high > 0
        self.interval_disagrees = bool(pair.ci and test) and excludes_zero != notation.significant(test)
        covariance = None if any(variable.levels for variable in variables) else pair.covariance
        self.covariance = None if covariance is None else Phrase(notation.estimate(covariance, None).value)
        labelled = entry.context.spec.report.effect_labels == "cohen"
        self.effect_label = cohen_label(abs(pair.estimate), (0.1, 0.3, 0.5)) if labelled else None
        self._size = abs(pair.estimate)

        parts = [equals(symbol, printed.value), notation.test(test, pair.n)]
        if pair.p_adjusted is not None and len(entry.spec.variables) > 2:
            # Without df, since statcheck would find that this p does not follow from them.
            parts[1] = notation.adjusted_p(pair.p_adjusted)
        # A jackknife's p value does not follow from r and its df, so its t is given.
        elif test and test.name == "t" and not is_jackknifed(pair):
            parts = [equals(fill("{}({})", symbol, str(test.df[0])), printed.value), notation.p_phrase(test)]
        self._inlines = joined(", ", [*parts, notation.ci(printed)])

    def _content(self) -> Inlines:
        return self._inlines
