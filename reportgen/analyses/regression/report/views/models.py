"""A model, as templates see it."""

from collections.abc import Callable
from functools import cached_property

from reportgen.analyses.regression.report import conditions
from reportgen.analyses.regression.report.equation import equation
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.measures import R2_LABELS, measures
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.plots import checks as check_plots
from reportgen.analyses.regression.report.plots import fit
from reportgen.analyses.regression.report.tables import (
    checks,
    coefficients,
    effects,
    fitted_values,
    robustness,
)
from reportgen.analyses.regression.report.text.regions import slope_results
from reportgen.analyses.regression.report.views.estimates import (
    CoefficientView,
    PredictionView,
    coefficient_view,
    fitted_view,
)
from reportgen.analyses.regression.report.views.terms import EffectView, Finding, SlopeView
from reportgen.apa import numbers
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.figure_parts import Illustration
from reportgen.apa.statistic_views import Statistic, cohen_label, view_of_test
from reportgen.apa.views import Count, Named, Phrase, View, phrase
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines, Table


class ModelWords(View):
    """What the model is, and its overall results."""

    def __init__(self, model: Model) -> None:
        self._model = model
        result, spec = model.result, model.spec
        self.name, self.heading = Phrase(model.name), Phrase(model.heading)
        self.family, self.family_name = result.family, Phrase(model.outline.vocabulary.adjective)
        self.inference, self.firth = result.inference, spec.estimator == "firth"
        self.log_outcome, self.perfect = model.log_outcome, result.perfect
        self.shifted = bool(model.design.formula.outcome.shift)
        self.overdispersed = any(
            each.model == model.id and each.code == "overdispersion" for each in model.context.results.notices
        )
        self.outcome, self.response = Phrase(model.outcome.label), Phrase(model.response)
        self.scale, self.fitted_name = Phrase(model.scale_name), Phrase(model.fitted_name)
        self.event = None if result.events is None else Phrase(model.event)
        self.exposure = Phrase(model.variable(spec.exposure).label) if spec.exposure else None
        self.cluster = Phrase(model.outline.groupings[spec.cluster][0].label) if spec.cluster else None
        self.predictors = [Phrase(model.variable(name).label) for name in model.design.formula.predictors]
        self.n = Count(result.n)
        self.events = None if result.events is None else Count(result.events, result.trials or result.n)
        self.clusters = None if result.clusters is None else Count(result.clusters)
        self.resamples = None if result.resamples is None else Count(result.resamples)
        self.failed_resamples = Count(
            spec.bootstrap - result.resamples if spec.bootstrap and result.resamples else 0
        )
        self.test = view_of_test(model.notation, result.test, result.n)
        self.variance_explained = None if result.fit.r2 is None else Phrase(numbers.share(result.fit.r2))

    @cached_property
    def fit(self) -> Named[Statistic]:
        return Named(measures(self._model))

    @property
    def effect_label(self) -> Phrase | None:
        r2, labelled = self._model.result.fit.r2, self._model.context.spec.report.effect_labels == "cohen"
        return cohen_label(r2, R2_LABELS) if labelled and r2 is not None else None

    @property
    def smallest_p(self) -> Phrase | None:
        floor = 2 / (int(self.resamples) + 1) if self.resamples else 0
        return Phrase(fill("*p* than {}", numbers.bounded(floor, 3))) if floor >= 0.001 else None

    @property
    def equation(self) -> Phrase:
        return Phrase(joined("; ", map(equation, self._model.equations)))

    @property
    def intercept_condition(self) -> Phrase | None:
        model = self._model
        parts = [
            part
            for part in model.design.formula.parts
            if model.variable(part.variable).levels or conditions.origin(model, part)
        ]
        return phrase(conditions.condition(model, parts))

    @property
    def lower_order_condition(self) -> Phrase | None:
        return phrase(conditions.condition(self._model, conditions.higher_order_parts(self._model)))

    def _content(self) -> Inlines:
        shown = [self.fit._get(name) for name in ("r2", "adj_r2") if name in self.fit and self.predictors]
        return joined(", ", [view._content() for view in (*shown, self.test) if view]) or super()._content()


class ModelEstimates(ModelWords):
    @cached_property
    def coefficients(self) -> Named[CoefficientView]:
        return Named({key: coefficient_view(self._model, key) for key in self._model.coefficients})

    @property
    def intercept(self) -> CoefficientView | None:
        return self.coefficients._get("intercept") if "intercept" in self.coefficients else None

    @cached_property
    def equations(self) -> Named[Named[CoefficientView]]:
        parts = (part for part in self._model.equations if part.equation)
        return Named(
            {
                part.equation or "": Named({key: coefficient_view(part, key) for key in part.coefficients})
                for part in parts
            }
        )

    @cached_property
    def crude(self) -> Named[CoefficientView]:
        model = self._model
        return Named(
            {
                key: CoefficientView(model, found, model.coefficient_name(key))
                for key, found in model.result.crude.items()
            }
        )

    @cached_property
    def effects(self) -> Named[EffectView]:
        return Named({key: EffectView(self._model, key) for key in self._model.result.effects})

    @cached_property
    def terms(self) -> Named[View | None]:
        return Named(
            {
                key: view_of_test(self._model.notation, term.test)
                for key, term in self._model.result.terms.items()
            }
        )

    @cached_property
    def findings(self) -> list[Finding]:
        """Interactions and powers lead, since they decide how the other terms read."""
        terms = sorted(
            self._model.design.formula.terms, key=lambda term: -sum(part.power for part in term.parts)
        )
        return [Finding(part, term) for part in self._model.equations for term in terms]

    @cached_property
    def contrasts(self) -> Named[Named[CoefficientView]]:
        sets = self._model.result.contrasts.items()
        return Named(
            {
                key: Named({name: CoefficientView(self._model, each, name) for name, each in own.items()})
                for key, own in sets
            }
        )

    @cached_property
    def means(self) -> Named[Named[Statistic]]:
        found = {**self._model.result.marginal_means, **self._model.result.cell_means}
        return Named(
            {
                key: Named({level: fitted_view(self._model, each) for level, each in own.items()})
                for key, own in found.items()
            }
        )

    @cached_property
    def random(self) -> Named[Named[object]]:
        notation, views = self._model.notation, {}
        for key, found in self._model.result.random.items():
            sd = Named(
                {
                    name: Statistic(fill("*SD*"), notation.estimate(each, None).value)
                    for name, each in found.sd.items()
                }
            )
            correlations = Named(
                {
                    name: Statistic(fill("*r*"), notation.bounded(each))
                    for name, each in found.correlations.items()
                }
            )
            views[key] = Named[object]({"n": Count(found.n), "sd": sd, "correlations": correlations})
        return Named(views)

    @cached_property
    def simple_slopes(self) -> list[SlopeView]:
        model = self._model
        return [
            SlopeView(model, asked.of, level, asked.by, found)
            for asked in dict.fromkeys(model.spec.simple_slopes)
            for level, found in slope_results(model, asked.of, asked.by).items()
        ]

    @cached_property
    def predictions(self) -> list[PredictionView]:
        return [PredictionView(self._model, prediction) for prediction in self._model.result.predictions]


class ModelView(ModelEstimates):
    """Prints as its R² and test."""

    def _table(
        self, name: str, make: Callable[[Model], Table | None], supplementary: bool = False
    ) -> Exhibit | None:
        return self._model.context.exhibits.table(
            (self._model.id, name), lambda: make(self._model), supplementary
        )

    def _figure(
        self, name: str, make: Callable[[Model], Illustration | None], supplementary: bool = False
    ) -> Exhibit | None:
        return self._model.context.exhibits.figure(
            (self._model.id, name), lambda: make(self._model), supplementary
        )

    @property
    def table(self) -> Exhibit | None:
        return self._table(
            "coefficients", lambda model: coefficients.coefficient_table(Group("alone", [model], []))
        )

    @property
    def term_table(self) -> Exhibit | None:
        return self._table("terms", effects.term_table)

    @property
    def slope_table(self) -> Exhibit | None:
        return self._table("slopes", effects.slope_table)

    @property
    def contrast_table(self) -> Exhibit | None:
        count = sum(map(len, self._model.result.contrasts.values()))
        return self._table("contrasts", effects.contrast_table, supplementary=count > effects.MOST_CONTRASTS)

    @property
    def means_table(self) -> Exhibit | None:
        return self._table("means", fitted_values.means_table)

    @property
    def prediction_table(self) -> Exhibit | None:
        return self._table("predictions", fitted_values.prediction_table)

    @property
    def robustness_table(self) -> Exhibit | None:
        return self._table(
            "robustness", lambda model: robustness.robustness_table([model]), supplementary=True
        )

    @property
    def casewise_table(self) -> Exhibit | None:
        return self._table("casewise", lambda model: checks.casewise_table([model]), supplementary=True)

    @property
    def figure(self) -> Exhibit | None:
        return self._figure("fit", lambda model: fit.main_figure(Group("alone", [model], [])))

    @property
    def probability_figure(self) -> Exhibit | None:
        return self._figure("probabilities", fit.probability_figure)

    @property
    def roc_figure(self) -> Exhibit | None:
        return self._figure("roc", check_plots.roc_figure)

    @property
    def diagnostics_figure(self) -> Exhibit | None:
        return self._figure("diagnostics", check_plots.diagnostics_figure, supplementary=True)

    @property
    def added_variable_figure(self) -> Exhibit | None:
        return self._figure("added-variables", check_plots.added_variable_figure, supplementary=True)
