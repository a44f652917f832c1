"""Comparisons, as templates see them."""

from collections.abc import Iterator
from itertools import pairwise

from reportgen.analyses.comparison.results import INDISTINGUISHABLE, Step
from reportgen.analyses.comparison.tables import comparison_table
from reportgen.analyses.context import Context
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import model_fit
from reportgen.analyses.regression.report.text.opening import part_in_words, predictor_names
from reportgen.analyses.regression.report.views.models import ModelView
from reportgen.apa import numbers
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage, Sentence, introductions
from reportgen.apa.statistic_views import Statistic, view_of_test
from reportgen.apa.views import Count, Named, Phrase, View
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines, plain_text
from reportgen.formula.terms import Term

_SAME_ERROR = 1.02  # a ratio of prediction errors
_WILD_ERROR = 100  # one so many times as large comes from an extrapolation, and its digits mean nothing


def _added_name(model: Model, term: Term) -> Inlines:
    if term.is_main:
        return run(part_in_words(model, term.parts[0]))
    if len(model.design.formula.predictors) == 1:
        return run(f"a {model.power_name(term)}")
    if len(term.parts) == 1:
        return run(f"a {model.power_name(term)} of {model.variable(term.variables[0]).label}")
    return model.effect_name(term)


def _random_parts(model: Model) -> dict[tuple[str, str], Inlines]:
    parts = {}
    for random in model.design.formula.random:
        units = model.units(random.key).plural
        if random.intercept:
            parts[random.key, "1"] = run(f"random intercepts for {units}")
        parts |= {
            (random.key, term.key): fill("random slopes of {} for {}", model.term_name(term), units)
            for term in random.terms
        }
    return parts


class StepView(View):
    """Prints as ΔR² and its test."""

    def __init__(self, before: Model, view: ModelView, step: Step) -> None:
        after = view._model
        old, new = (
            {term.signature: term for term in model.design.formula.terms} for model in (before, after)
        )
        random = [name for key, name in _random_parts(after).items() if key not in _random_parts(before)]
        added = [
            *(_added_name(after, term) for signature, term in new.items() if signature not in old),
            *random,
        ]
        self.model, self._robust = view, sizes.robust_label(after)
        self.added = Phrase(series(added)) if added and set(old) <= set(new) else None
        self.adds_variance = before.design.formula.random != after.design.formula.random
        self.test = view_of_test(after.notation, step.test, None if after.result.trials else after.result.n)
        self.delta_r2 = (
            None
            if step.delta_r2 is None
            else Statistic(fill("Δ*R*^2^"), after.notation.explained(step.delta_r2, extra_digit=True))
        )
        self.variance_explained = None if step.delta_r2 is None else Phrase(numbers.share(step.delta_r2))

    def _content(self) -> Inlines:
        test = run(self._robust, self.test._content()) if self.test else ()
        return joined(", ", [self.delta_r2._content() if self.delta_r2 else (), test]) or super()._content()


class Rival(View):
    def __init__(self, view: ModelView, delta: float) -> None:
        decimals = view._model.notation.decimals
        while delta != INDISTINGUISHABLE == numbers.rounded(delta, decimals) and decimals < 8:
            decimals += 1
        self.model = view
        self.delta_aicc = Statistic("ΔAICc", numbers.fixed(delta, decimals))
        self.close = delta <= INDISTINGUISHABLE


class ComparisonView(View):
    def __init__(self, context: Context, name: str) -> None:
        self._context, self._name = context, name
        self._result = result = context.results.comparisons[name]
        views: dict[str, ModelView] = {key: context.views["models"]._get(key) for key in result.models}
        self._models = [view._model for view in views.values()]
        self.models = list(views.values())
        self.n, self.nested = Count(result.n), result.nested
        self.steps = Named(
            {
                b.id: StepView(a, views[b.id], result.steps[b.id])
                for a, b in pairwise(self._models)
                if result.nested
            }
        )
        self.best = views[result.best] if result.best else None
        deltas = {
            key: found.delta_aicc
            for key, found in result.models.items()
            if found.delta_aicc is not None and key != result.best
        }
        self.rivals = Named(
            {key: Rival(views[key], deltas[key]) for key in sorted(deltas, key=deltas.__getitem__)}
        )
        weight = result.models[result.best].weight if result.best else None
        self.best_weight = None if weight is None else Statistic(fill("*w*"), numbers.weight(weight))
        self.mixed_scales = len({model.design.formula.outcome for model in self._models}) > 1
        smallest = result.most_accurate
        self.most_accurate = views[smallest] if smallest else None
        error = result.models[smallest].loo_rmse if smallest else None
        self.smallest_error = (
            None if error is None else Statistic("RMSE", context.measured(self._models[0].outcome.id, error))
        )

    @property
    def table(self) -> Exhibit | None:
        return self._context.exhibits.table(
            (self._name, "comparison"), lambda: comparison_table(self._models, self._result)
        )

    @property
    def summary(self) -> Passage:
        """Steps are tested, and other models are ranked."""
        spec = self._context.spec.comparisons[self._name]
        tables = [self.table] if self.table and (spec.show or not (self.nested or spec.hide)) else []
        if self.nested:
            return Passage([*self._steps(), *introductions(tables)])
        sentences = list(self._ranking())
        sentences[0 if self.best else -1].pointing_to(tables)
        if Group("compared", self._models, [self._name]).is_null:
            closest = min(
                filter(None, (model.result.test for model in self._models)), key=lambda test: test.p
            )
            p = self._context.notation.p_phrase(closest)
            return Passage([Sentence("comparison.all_null", two=len(self._models) == 2, p=p), *sentences])
        return Passage([*sentences, self._reranking()])

    def _reranking(self) -> Sentence | None:
        if not (found := self._result.without_influential):
            return None
        deltas = found.delta_aicc
        best, second, *_ = sorted(self.models, key=lambda view: deltas[view._model.id])
        return Sentence(
            "comparison.reranking",
            rows=self._context.observations(found.cases_removed, "influential", by_place=False),
            flagged_in=[
                view for view in self.models if "without_influential" in view._model.result.robustness
            ],
            total=len(self.models),
            best=best,
            same=best is self.best,
            runner_up=Rival(second, deltas[second._model.id]),
        )

    def _steps(self) -> Iterator[Sentence | None]:
        first = self._models[0]
        last = Group("steps", self._models, [self._name]).final_step
        products = (first.effect_name(term) for term in first.design.formula.terms if len(term.parts) > 1)
        predictors = [*predictor_names(first, first.design.formula.predictors), *products]
        yield model_fit.fit(
            first,
            Sentence("comparison.first_step", name=first.name, predictors=predictors),
            brief=last is not first,
        ) or Sentence("comparison.included", name=first.name, predictors=predictors)
        for step in self.steps:
            # The quadratic model needs no naming after "adding a quadratic term".
            words = set(plain_text(step.added._content()).split()) if step.added else set()
            is_named_for_it = step.model._model.name.removeprefix("the ").removesuffix(" model") in words
            yield Sentence("comparison.step", step=step, named=not is_named_for_it)
        if any(step.adds_variance for step in self.steps):
            yield Sentence("comparison.conservative")
        if last is not self._models[-1]:
            yield Sentence("comparison.retained", name=last.name, several=last is not self._models[-2])
        if last is not first:  # else the first sentence has it all
            yield model_fit.final_fit(last, "the final model" if last is self._models[-1] else "that model")
        yield from model_fit.errors(last)

    def _ranking(self) -> Iterator[Sentence]:
        first = self._models[0]
        if self.best:
            close = [rival for rival in self.rivals if rival.close]
            yield Sentence(
                "comparison.ranking",
                best=self.best,
                two=len(self._models) == 2,
                close=close,
                runner_up=next(iter(self.rivals)),
            )
        else:
            perfect, robust = (
                any(model.result.perfect for model in self._models),
                first.result.fit.aic is None,
            )
            yield Sentence(
                "comparison.unranked",
                reason="perfect"
                if perfect
                else "clusters"
                if first.spec.cluster
                else "robust"
                if robust
                else "size",
            )
        if self.most_accurate:
            errors = {view: self._result.models[view._model.id].loo_rmse or 0 for view in self.models}
            runner_up = sorted(errors, key=errors.__getitem__)[1]
            other = self.best if self.best and self.best is not self.most_accurate else runner_up
            unit = first.units(first.spec.cluster).singular if first.spec.cluster else None
            worst = max(errors, key=errors.__getitem__)
            own_error, other_error, worst_error = (
                self._context.measured(first.outcome.id, errors[view])
                for view in (self.most_accurate, other, worst)
            )
            is_wild = errors[other] > _WILD_ERROR * errors[self.most_accurate]
            yield Sentence(
                "comparison.accuracy",
                tied=own_error == other_error or errors[other] < _SAME_ERROR * errors[self.most_accurate],
                model=self.most_accurate,
                also=self.most_accurate is self.best,
                logged=any(model.log_outcome for model in self._models),
                however=other is self.best,
                other=other,
                two=len(errors) == 2,
                other_error=None if is_wild else other_error,
                worst=worst
                if _SAME_ERROR * errors[other] < errors[worst] < _WILD_ERROR * errors[other]
                else None,
                worst_error=worst_error,
                error=self.smallest_error,
                unit=unit,
            )
