"""Results that print as an estimate, a test, or both."""

from reportgen.analysis.results import Coefficient
from reportgen.apa import numbers
from reportgen.apa.notation import Notation, Printed, equals
from reportgen.apa.subjects import Model
from reportgen.apa.views.base import Phrase, View, phrase
from reportgen.document.inlines import Content, fill, joined, unbroken
from reportgen.document.nodes import Inlines
from reportgen.stats.results import Test


class TestView(View):
    def __init__(self, notation: Notation, test: Test, n: int | None = None) -> None:
        self._inlines = notation.test(test, n)
        self.p = Phrase(notation.p_phrase(test))
        self.significant = notation.significant(test)

    def _content(self) -> Inlines:
        return self._inlines


def view_of_test(notation: Notation, test: Test | None, n: int | None = None) -> TestView | None:
    return TestView(notation, test, n) if test else None


class Statistic(View):
    """Prints as `symbol = value`, with its interval if it has one."""

    def __init__(self, symbol: Content, value: str, ci: Inlines = ()) -> None:
        self._inlines = joined(", ", [equals(symbol, value) if symbol else unbroken(value), ci])
        self.value = Phrase(value)
        self.ci = phrase(ci)

    def _content(self) -> Inlines:
        return self._inlines


def statistic(notation: Notation, symbol: Content, printed: Printed) -> Statistic:
    return Statistic(symbol, printed.value, notation.ci(printed))


class CoefficientView(View):
    """Prints as the estimate and its test. Outside linear models the estimate printed is the ratio."""

    def __init__(self, model: Model, found: Coefficient, name: Content, index: int | None = None) -> None:
        notation, printed = model.notation, model.printed(found)
        symbol = fill("*b*" if index is None else f"*b*~{index}~")
        self.name = Phrase(name)
        self.estimate = statistic(notation, symbol, printed)
        self.value, self.ci = self.estimate.value, self.estimate.ci
        self.se = Statistic(fill("*SE*"), numbers.telling(found.se, printed.decimals)) if found.ci else None
        self.beta = None if found.beta is None else Statistic("β", notation.number(found.beta))
        self.ratio = (
            statistic(notation, model.ratio_symbol, model.printed_ratio(found)) if found.ratio else None
        )
        self.test = view_of_test(notation, found.test)
        self.p = self.test.p if self.test else None
        self.significant = notation.significant(found.test)
        self.positive = found.estimate > 0
        self.unexponentiated = Phrase(joined(", ", [self.estimate._content(), notation.test(found.test)]))
        shown = self.ratio if self.ratio and model.result.family != "linear" and index != 0 else self.estimate
        self._inlines = joined(", ", [shown._content(), notation.test(found.test)])

    def _content(self) -> Inlines:
        return self._inlines
