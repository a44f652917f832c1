"""Results that print as an estimate, a test, or both."""

from reportgen.apa.notation import Notation, Printed, equals
from reportgen.apa.views import Phrase, View, phrase
from reportgen.document.inlines import Content, joined, unbroken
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


def cohen_label(size: float, thresholds: tuple[float, float, float]) -> Phrase:
    return Phrase(("negligible", "small", "medium", "large")[sum(size >= each for each in thresholds)])
