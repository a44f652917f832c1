"""Comparisons, and the groups of models that are reported together because comparisons tie them."""

from functools import partial
from itertools import pairwise

import numpy as np

from reportgen.analysis.results import Step
from reportgen.analysis.rows import complete_for_model
from reportgen.apa import numbers
from reportgen.apa.plots.fit import fit_figure
from reportgen.apa.subjects import Model, Subject, names_of
from reportgen.apa.tables.checks import casewise_table, robustness_table
from reportgen.apa.tables.coefficients import coefficient_table
from reportgen.apa.tables.comparison import comparison_table
from reportgen.apa.tables.estimates import layout_of
from reportgen.apa.views.base import Count, Exhibit, Exhibits, Named, Phrase, View
from reportgen.apa.views.checks import gathered, refit_views
from reportgen.apa.views.estimates import Statistic, view_of_test
from reportgen.apa.views.models import ModelView
from reportgen.document.inlines import fill, joined, series
from reportgen.document.nodes import Inlines

_INDISTINGUISHABLE = 2  # AICc units
_MOST_DESCRIBED = 4  # of more models than this, the text describes the first and the best


class StepView(View):
    """Prints as ΔR² and its test."""

    def __init__(self, before: Model, after: Model, step: Step, view: ModelView) -> None:
        old, new = (
            {term.signature: term for term in model.design.formula.terms} for model in (before, after)
        )
        added = [term for signature, term in new.items() if signature not in old]
        names = [fill("the {} interaction" if len(t.parts) > 1 else "{}", after.term_name(t)) for t in added]
        self.model = view
        self.added = Phrase(series(names)) if set(old) <= set(new) else None
        self.test = view_of_test(after.notation, step.test, after.result.n)
        self.delta_r2 = (
            None
            if step.delta_r2 is None
            else Statistic(fill("Δ*R*^2^"), after.notation.bounded(step.delta_r2))
        )
        self.variance_explained = None if step.delta_r2 is None else Phrase(numbers.share(step.delta_r2))

    def _content(self) -> Inlines:
        return (
            joined(", ", [view._content() for view in (self.delta_r2, self.test) if view])
            or super()._content()
        )


class Rival(View):
    def __init__(self, model: Model, view: ModelView, delta: float) -> None:
        decimals = model.notation.decimals
        while delta != _INDISTINGUISHABLE == numbers.rounded(delta, decimals) and decimals < 8:
            decimals += 1
        self.model = view
        self.delta_aicc = Statistic("ΔAICc", numbers.fixed(delta, decimals))
        self.close = delta <= _INDISTINGUISHABLE


class ComparisonView(View):
    def __init__(self, subject: Subject, name: str, views: dict[str, ModelView], exhibits: Exhibits) -> None:
        result = subject.analysis.results.comparisons[name]
        self._name, self._result, self._exhibits = name, result, exhibits
        self._models = models = [subject.models[key] for key in result.models]
        self.models = [views[key] for key in result.models]
        self.n, self.nested = Count(result.n), result.nested
        self.steps = Named(
            {
                b.id: StepView(a, b, result.steps[b.id], views[b.id])
                for a, b in pairwise(models)
                if result.nested
            }
        )
        self.best = views[result.best] if result.best else None
        deltas = {
            key: found.delta_aicc for key, found in result.models.items() if found.delta_aicc is not None
        }
        ranked = sorted((key for key in deltas if key != result.best), key=lambda key: deltas[key])
        self.rivals = Named({key: Rival(subject.models[key], views[key], deltas[key]) for key in ranked})
        weight = result.models[result.best].weight if result.best else None
        self.best_weight = None if weight is None else Statistic(fill("*w*"), numbers.weight(weight))
        self.mixed_scales = len({model.design.formula.outcome for model in models}) > 1
        errors = {key: found.loo_rmse for key, found in result.models.items() if found.loo_rmse is not None}
        self.most_accurate: ModelView | None = None
        self.smallest_error: Statistic | None = None
        if len(errors) == len(models):
            key = min(errors, key=lambda key: errors[key])
            self.most_accurate = views[key]
            self.smallest_error = Statistic("RMSE", subject.measured(models[0].outcome.id, errors[key]))

    @property
    def table(self) -> Exhibit | None:
        return self._exhibits.get(
            (self._name, "comparison"), lambda: comparison_table(self._models, self._result)
        )


class GroupView(View):
    def __init__(
        self,
        models: list[Model],
        views: dict[str, ModelView],
        comparisons: list[ComparisonView],
        exhibits: Exhibits,
    ) -> None:
        subject = models[0].subject
        self.comparisons = comparisons
        self.hierarchy = comparisons[0] if len(comparisons) == 1 and comparisons[0].nested else None
        self._models = models = self.hierarchy._models if self.hierarchy else models
        self._exhibits = exhibits
        self.models = [views[model.id] for model in models]
        self.names = Phrase(names_of(models))
        with_terms = [view for view in self.models if view.predictors] or self.models
        self.lead = (
            self.models[-1] if self.hierarchy else min(with_terms, key=lambda view: view.overdispersed)
        )
        best, few = [comparison.best for comparison in comparisons], len(models) <= _MOST_DESCRIBED
        self.others = [
            view
            for view in with_terms
            if not self.hierarchy
            and view is not self.lead
            and (view in best or view.overdispersed or (few and len(view.terms) == 1))
        ]
        ids = [model.id for model in models]
        notices = [notice for notice in subject.analysis.results.notices if notice.model in ids]
        self.notices = gathered(subject, notices, len(models) > 1)
        study, dataset = subject.analysis.study, subject.analysis.dataset
        usable = np.any([complete_for_model(study, dataset, name) for name in ids], axis=0)
        self.rows_lost = Count(int(usable.sum()) - models[0].result.n)
        self.refits = refit_views(models)

    def _named(self, kind: str, models: list[Model]) -> tuple[str, ...]:
        return (*(model.id for model in models), kind)

    @property
    def tables(self) -> list[Exhibit | None]:
        stacks: dict[object, list[Model]] = {}
        for model in self._models:
            stacks.setdefault(layout_of(model), []).append(model)
        return [
            self._exhibits.get(self._named("coefficients", stack), partial(coefficient_table, stack))
            for stack in stacks.values()
        ]

    @property
    def figure(self) -> Exhibit | None:
        return self._exhibits.get(self._named("fit", self._models), partial(fit_figure, self._models))

    @property
    def robustness_table(self) -> Exhibit | None:
        models = [model for model in self._models if model.result.robustness]
        name = self._named("robustness", models)
        return (
            self._exhibits.get(name, partial(robustness_table, models), supplementary=True)
            if models
            else None
        )

    @property
    def casewise_table(self) -> Exhibit | None:
        if not self._models[0].subject.analysis.study.spec.report.casewise:
            return None
        name = self._named("casewise", self._models)
        return self._exhibits.get(name, partial(casewise_table, self._models), supplementary=True)
