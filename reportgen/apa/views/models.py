"""A model, as templates see it."""

from collections.abc import Callable
from functools import cached_property

from reportgen.analysis.slopes import requested_slopes
from reportgen.apa import numbers
from reportgen.apa.conditions import condition
from reportgen.apa.equation import equation
from reportgen.apa.notation import R2
from reportgen.apa.plots import diagnostics, fit
from reportgen.apa.plots.parts import Illustration
from reportgen.apa.subjects import FAMILY_NAMES, Model
from reportgen.apa.tables import checks, coefficients, fitted_values, slopes, terms
from reportgen.apa.views.base import Count, Exhibit, Exhibits, Named, Phrase, View, phrase
from reportgen.apa.views.estimates import Statistic, view_of_test
from reportgen.apa.views.findings import Finding, coefficient_view, findings_of
from reportgen.apa.views.follow_ups import PredictionView, SlopeView, fitted_view
from reportgen.apa.wording import event_name
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines, Table

_SYMBOLS = {
    "r2": "*R*^2^",
    "adj_r2": "adjusted *R*^2^",
    "mcfadden": "McFadden’s *R*^2^",
    "nagelkerke": "Nagelkerke’s *R*^2^",
    "tjur": "Tjur’s *R*^2^",
    "auc": "AUC",
}
_UNBOUNDED_SYMBOLS = {"aic": "AIC", "aicc": "AICc", "bic": "BIC", "dispersion": "χ^2^/*df*", "theta": "θ"}


def cohen_label(size: float, thresholds: tuple[float, float, float]) -> Phrase:
    return Phrase(
        ("negligible", "small", "medium", "large")[sum(size >= threshold for threshold in thresholds)]
    )


class ModelView(View):
    """Prints as its R² and test."""

    def __init__(self, model: Model, exhibits: Exhibits) -> None:
        self._model, self._exhibits = model, exhibits
        result, design, spec, notation = model.result, model.design, model.fitted.input.spec, model.notation
        self.name, self.heading = Phrase(model.name), Phrase(model.heading)
        self.family, self.family_name = result.family, Phrase(FAMILY_NAMES[result.family])
        self.inference, self.firth = result.inference, spec.estimator == "firth"
        self.log_outcome, self.perfect = model.log_outcome, model.fitted.fit.perfect
        self.shifted = bool(design.formula.outcome.shift)
        self.outcome, self.response, self.scale = map(
            Phrase, (model.outcome.label, model.response, model.scale_name)
        )
        self.event = Phrase(event_name(model.outcome)) if result.family == "logistic" else None
        self.fitted_name = Phrase(model.fitted_name)
        self.exposure = Phrase(model.exposure.label) if model.exposure else None
        self.predictors = [Phrase(design.variables[name].label) for name in design.formula.predictors]
        self.equation = Phrase(equation(model))
        self.n = Count(result.n)
        self.events, self.clusters, self.resamples = (
            None if count is None else Count(count, total)
            for count, total in ((result.events, result.n), (result.clusters, None), (result.resamples, None))
        )
        self.failed_resamples = Count(
            spec.bootstrap - result.resamples if spec.bootstrap and result.resamples else 0
        )
        floor = 2 / (result.resamples + 1) if result.resamples else 0
        self.smallest_p = Phrase(fill("*p* than {}", numbers.bounded(floor, 3))) if floor >= 0.001 else None
        self.cluster = (
            Phrase(model.subject.analysis.dataset.clusters[spec.cluster].label) if spec.cluster else None
        )
        self.test = view_of_test(notation, result.test, result.n)
        self.fit = Named(self._fit_statistics())
        self.variance_explained = None if result.fit.r2 is None else Phrase(numbers.share(result.fit.r2))
        labelled = (
            model.subject.analysis.study.spec.report.effect_labels == "cohen" and result.fit.r2 is not None
        )
        self.effect_label = cohen_label(result.fit.r2 or 0, (0.02, 0.13, 0.26)) if labelled else None
        self.coefficients = Named({key: coefficient_view(model, key) for key in result.coefficients})
        self.intercept = self.coefficients._get("intercept")
        origins = [
            part
            for part in design.formula.parts
            if design.origin(part) or design.variables[part.variable].levels
        ]
        self.intercept_condition = phrase(condition(model, origins))
        self.lower_order_condition = phrase(condition(model, model.higher_order_parts))
        self.terms = Named({key: view_of_test(notation, term.test) for key, term in result.terms.items()})
        self.means = Named(
            {
                name: Named({level: fitted_view(model, value) for level, value in values.items()})
                for name, values in result.marginal_means.items()
            }
        )
        self.simple_slopes = [SlopeView(model, slope, exhibits) for slope in requested_slopes(model.fitted)]
        self.predictions = [PredictionView(model, prediction) for prediction in result.predictions]
        self.overdispersed = coefficients.overdispersed_refit(model) is not None

    def _fit_statistics(self) -> dict[str, Statistic]:
        found, notation = self._model.result.fit, self._model.notation
        statistics = {
            name: Statistic(fill(symbol), (notation.bounded if name in _SYMBOLS else notation.number)(value))
            for name, symbol in (_SYMBOLS | _UNBOUNDED_SYMBOLS).items()
            if (value := getattr(found, name)) is not None
        }
        if found.r2 is not None and found.r2_ci:
            printed = notation.correlation(found.r2, found.r2_ci)
            statistics["r2_ci"] = Statistic(R2, printed.value, notation.ci(printed, found.r2_ci.level))
        if found.sigma:
            statistics["sigma"] = Statistic("residual SD", notation.estimate(found.sigma, None).value)
        return statistics

    def _content(self) -> Inlines:
        shown = [self.fit._get(name) for name in ("r2", "adj_r2") if name in self.fit and self.predictors]
        return joined(", ", [view._content() for view in (*shown, self.test) if view]) or super()._content()

    @cached_property
    def findings(self) -> list[Finding]:
        return findings_of(self._model)

    def _exhibit(
        self,
        name: str,
        make: Callable[[Model], Table | Illustration | None],
        exists: object = True,
        late: bool = False,
    ) -> Exhibit | None:
        return self._exhibits.get((self._model.id, name), lambda: make(self._model) if exists else None, late)

    @property
    def table(self) -> Exhibit | None:
        return self._exhibit("coefficients", lambda model: coefficients.coefficient_table([model]))

    @property
    def term_table(self) -> Exhibit | None:
        return self._exhibit("terms", terms.term_table, terms.needs_term_table(self._model))

    @property
    def slope_table(self) -> Exhibit | None:
        return self._exhibit("slopes", slopes.slope_table, self.simple_slopes)

    @property
    def means_table(self) -> Exhibit | None:
        return self._exhibit("means", fitted_values.means_table, self.means)

    @property
    def prediction_table(self) -> Exhibit | None:
        return self._exhibit("predictions", fitted_values.prediction_table, self.predictions)

    @property
    def robustness_table(self) -> Exhibit | None:
        exists = self._model.result.robustness
        return self._exhibit("robustness", lambda model: checks.robustness_table([model]), exists, late=True)

    @property
    def casewise_table(self) -> Exhibit | None:
        wanted = self._model.subject.analysis.study.spec.report.casewise
        return self._exhibit("casewise", lambda model: checks.casewise_table([model]), wanted, late=True)

    @property
    def figure(self) -> Exhibit | None:
        return self._exhibit("fit", lambda model: fit.fit_figure([model]))

    @property
    def probability_figure(self) -> Exhibit | None:
        return self._exhibit("probabilities", fit.probability_figure)

    @property
    def roc_figure(self) -> Exhibit | None:
        return self._exhibit("roc", fit.roc_figure)

    @property
    def diagnostics_figure(self) -> Exhibit | None:
        return self._exhibit("diagnostics", diagnostics.diagnostics_figure, late=True)

    @property
    def added_variable_figure(self) -> Exhibit | None:
        return self._exhibit("added-variables", diagnostics.added_variable_figure, late=True)
