"""Correlations, as templates see them."""

from dataclasses import replace

from reportgen.analyses.results import Pair
from reportgen.apa.notation import equals
from reportgen.apa.plots.correlations import scatter_figures
from reportgen.apa.subjects import Subject
from reportgen.apa.tables.correlations import ADJUSTMENTS, KINDS, coding, decisive_p, matrix_table, pairs_of
from reportgen.apa.views.base import Count, Exhibit, Exhibits, Named, Phrase, View, phrase
from reportgen.apa.views.checks import gathered
from reportgen.apa.views.estimates import statistic, view_of_test
from reportgen.apa.views.models import cohen_label
from reportgen.apa.wording import directed_label
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines

_SYMBOLS = {"pearson": fill("*r*"), "spearman": fill("*r*~s~"), "kendall": fill("τ~b~"), "phi": fill("φ")}


class PairView(View):
    """Prints as the coefficient, its test and its interval."""

    def __init__(self, subject: Subject, method: str, names: tuple[str, str], pair: Pair) -> None:
        notation, symbol, test = subject.notation, _SYMBOLS[method], pair.test
        printed, p = notation.correlation(pair.estimate, pair.ci), decisive_p(pair)
        self.first, self.second = (Phrase(directed_label(subject.variable(name))) for name in names)
        self.n = Count(pair.n)
        self.estimate = statistic(notation, symbol, printed)
        self.value, self.ci = self.estimate.value, self.estimate.ci
        self.test = view_of_test(notation, test, pair.n)
        self.p = self.test.p if self.test else None
        self.significant = p is not None and p < notation.alpha
        self.positive, self.perfect = pair.estimate > 0, abs(pair.estimate) == 1
        excludes_zero = pair.ci is not None and pair.ci.low * pair.ci.high > 0
        self.interval_disagrees = bool(pair.ci and test) and excludes_zero != notation.significant(test)
        covariance = None if any(subject.variable(name).levels for name in names) else pair.covariance
        self.covariance = None if covariance is None else Phrase(notation.estimate(covariance, None).value)
        labelled = subject.analysis.study.spec.report.effect_labels == "cohen"
        self.effect_label = cohen_label(abs(pair.estimate), (0.1, 0.3, 0.5)) if labelled else None
        self._size = abs(pair.estimate)

        parts = [equals(symbol, printed.value), notation.test(test, pair.n)]
        if test and test.name == "t":
            parts = [equals(fill("{}({})", symbol, str(test.df[0])), printed.value), notation.p_phrase(test)]
        if test and pair.p_adjusted is not None:
            parts.append(run("adjusted ", equals(fill("*p*"), notation.p(replace(test, p=pair.p_adjusted)))))
        self._inlines = joined(", ", [*parts, notation.ci(printed)])

    def _content(self) -> Inlines:
        return self._inlines


class Pairs(Named[PairView]):
    """Found under either order of their variables."""

    def _key(self, name: str) -> str:
        ids = name.replace(" ", "").split(",")
        return ",".join(ids if ",".join(ids) in self else ids[::-1])

    def _has(self, name: str) -> bool:
        return self._key(name) in self

    def _get(self, name: str) -> PairView:
        return super()._get(self._key(name))


class CorrelationView(View):
    """With two variables it also has its pair's names, and prints as its pair."""

    def __init__(self, subject: Subject, name: str, exhibits: Exhibits) -> None:
        spec, results = subject.analysis.study.spec.correlations[name], subject.analysis.results
        self._subject, self._name, self._exhibits = subject, name, exhibits
        pairs = {
            names: PairView(subject, spec.method, names, pair)
            for names, pair in pairs_of(subject, name).items()
        }
        self.method = spec.method
        self.kind = Phrase("partial correlations" if spec.controlling_for else KINDS[spec.method])
        self.variables = [Phrase(subject.variable(key).label) for key in spec.variables]
        self.controls = [Phrase(subject.variable(key).label) for key in spec.controlling_for]
        self.coding = phrase(coding(subject, spec.variables))
        self.adjustment = phrase(ADJUSTMENTS.get(spec.p_adjust))
        self.resamples = Phrase(f"{spec.bootstrap:,}") if spec.bootstrap else None
        self.pairs = Pairs({",".join(names): view for names, view in pairs.items()})
        self.strongest = sorted(pairs.values(), key=lambda view: -view._size)
        sizes = sorted({int(view.n) for view in pairs.values()})
        self.sizes = Phrase(" to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]])))
        self.pair = self.strongest[0] if len(pairs) == 1 else None
        self.notices = gathered(subject, [notice for notice in results.notices if notice.correlation == name])
        self.is_modelled = not spec.controlling_for and any(
            {*subject.analysis.study.model_variables(key)} == {*spec.variables} for key in results.models
        )

    def _names(self) -> list[str]:
        return super()._names() + (self.pair._names() if self.pair else [])

    def _get(self, name: str) -> object:
        return getattr(self if name in super()._names() else self.pair, name)

    def _content(self) -> Inlines:
        return self.pair._content() if self.pair else super()._content()

    @property
    def table(self) -> Exhibit | None:
        return self._exhibits.get(
            (self._name, "correlations"), lambda: matrix_table(self._subject, self._name)
        )

    @property
    def figures(self) -> list[Exhibit | None]:
        spec = self._subject.analysis.study.spec.correlations[self._name]
        makers = enumerate(scatter_figures(self._subject, self._name), 1)
        return [
            self._exhibits.get(("scatter", str(index), *spec.variables, "", *spec.controlling_for), make)
            for index, make in makers
        ]

    @property
    def figure(self) -> Exhibit | None:
        return next(iter(self.figures), None)
