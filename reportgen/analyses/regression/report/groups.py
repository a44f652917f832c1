"""The models that are reported together, and what each is called."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Literal

from reportgen.analyses.comparison.results import INDISTINGUISHABLE, ComparisonResult
from reportgen.analyses.context import Context
from reportgen.analyses.regression.outline import Outline, PlannedGroup, Tie
from reportgen.analyses.regression.plot_data import PlotData
from reportgen.analyses.regression.report.model import Model
from reportgen.apa import group_names, level_names, model_names, numbers, wording
from reportgen.data.dataset import ZERO_ONE, Variable
from reportgen.document.inlines import run, series
from reportgen.document.nodes import Inlines

_WORD = re.compile(r"(?=.*[aeiouy])[a-z]{3,}|ln|by|of|no")
_MOST_DESCRIBED = {"outcomes": 5, "levels": 3}
_MOST_UNRANKED = 3
_BEATEN, _OUTCLASSED = 4, 10  # AICc units
_LONGEST_TITLE = 15  # words
_EMPTY_IDS = ("m", "mod", "model", "fit", "main", "reg", "regression")


@dataclass(frozen=True, eq=False)
class Group:
    tie: Tie | Literal["steps"]
    models: list[Model]
    comparisons: list[str]

    @property
    def first(self) -> Model:
        return self.models[0]

    @property
    def context(self) -> Context:
        return self.first.context

    @property
    def key(self) -> tuple[str, ...]:
        return tuple(model.id for model in self.models)

    @property
    def described(self) -> list[Model]:
        """Those whose findings the text gives: the last step, or the best of competing models."""
        if self.tie not in ("steps", "compared"):
            return self.models
        chosen = [self.final_step] if self.tie == "steps" else self._leading_rivals()
        asked = [
            m
            for m in self.models
            if m.spec.contrasts or m.spec.simple_slopes or m.spec.predict or m.spec.crude
        ]
        return list(dict.fromkeys([*chosen, *asked] if self.tie == "compared" else [*asked, *chosen]))

    @property
    def final_step(self) -> Model:
        """The last, unless it only tries powers or products, and finds none."""
        steps = self.context.results.comparisons[self.comparisons[0]].steps
        for before, model in reversed(list(pairwise(self.models))):
            known = {term.signature for term in before.design.formula.terms}
            added = [term for term in model.design.formula.terms if term.signature not in known]
            is_hypothesis = model.spec.focus and any(len(term.parts) > 1 for term in added)
            is_trial = added and not any(term.is_main for term in added)
            is_trial = is_trial and not (model.spec.simple_slopes or model.spec.contrasts or is_hypothesis)
            test = steps[model.id].test
            if not (is_trial and test and before.design.columns) or model.notation.significant(test):
                return model
        return self.models[0]

    @property
    def outcomes(self) -> Inlines:
        """For a title, which has room for few."""
        labels = list(dict.fromkeys(model.outcome.label for model in self.models))
        if len(labels) == 1 or sum(len(label.split()) + 1 for label in labels) <= _LONGEST_TITLE:
            return series(map(wording.in_sentence, labels))
        return run(f"the {numbers.count_in_words(len(labels))} outcomes")

    @property
    def is_of_experiments(self) -> bool:
        """Whether it is one analysis of variance for each of several outcomes."""
        return self.tie == "outcomes" and all(
            model.outline.is_experiment and not (model.result.perfect or model.result.random)
            for model in self.models
        )

    @property
    def has_one_coding(self) -> bool:
        """Whether a row of its table applies at the same setting in every model."""
        return (len(self.models) == 1 or self.tie == "outcomes") and not self.first.spec.crude

    @property
    def is_paired_test(self) -> bool:
        is_told = self.tie in ("alone", "outcomes") and not self.is_summed_up
        return is_told and all(model.is_paired for model in self.models)

    @property
    def is_summed_up(self) -> bool:
        """Whether it has too many outcomes or groups for a passage each."""
        return self.tie in _MOST_DESCRIBED and len(self.models) > _MOST_DESCRIBED[self.tie]

    @property
    def is_null(self) -> bool:
        """Whether every model was tested as a whole, and none was significant."""
        tests = [model.result.test if model.design.columns else None for model in self.models]
        return all(test and not self.context.notation.significant(test) for test in tests)

    def _leading_rivals(self) -> list[Model]:
        results = [self.context.results.comparisons[name] for name in self.comparisons]
        candidates = [model for model in self.models if model.design.columns] or self.models
        best = [
            model for model in candidates if model.id in (each.best or each.most_accurate for each in results)
        ]
        if not best and len(candidates) <= _MOST_UNRANKED:  # nothing says that the first is the better
            return candidates
        first = candidates[0]
        best += _simpler_ties(candidates, best[0], results[0]) if best else []
        if self.is_null and len(first.design.formula.predictors) == 1:  # each would say the same
            return [first]
        # The first model is the one that was set out, unless the best only changes its distribution or outclasses it.
        gap = results[0].models[first.id].delta_aicc if first.id in results[0].models else None
        is_simple = len(first.design.columns) == 1  # readers want its line even so
        is_outclassed = best and (gap is None or gap > (_OUTCLASSED if is_simple else _BEATEN))
        predictors = set(first.design.formula.predictors)
        is_part = any(predictors < set(model.design.formula.predictors) for model in best)
        if is_outclassed or is_part or any(model.result.formula == first.result.formula for model in best):
            return best
        return [*best, first]


def _simpler_ties(candidates: list[Model], best: Model, comparison: ComparisonResult) -> list[Model]:
    """A parabola that only ties with a simpler curve must not be the one shape that readers are told of."""
    gaps = {model: each.delta_aicc for model in candidates[1:] if (each := comparison.models.get(model.id))}
    is_parabola = any(map(best.is_curved, best.outline.focus))
    return [
        model
        for model, gap in gaps.items()
        if is_parabola
        and gap
        and gap < INDISTINGUISHABLE
        and len(model.design.columns) < len(best.design.columns)
    ][:1]


def groups_of(context: Context) -> list[Group]:
    prepared, groups = context.prepared["models"], []
    outcomes = [plan.formula.outcome.variable for group in prepared.groups for plan in group.plans]
    for planned in prepared.groups:
        ids = [plan.id for plan in planned.plans]
        comparisons = [
            name for name, result in context.results.comparisons.items() if next(iter(result.models)) in ids
        ]
        nested = len(comparisons) == 1 and context.results.comparisons[comparisons[0]].nested
        models = []
        for index, plan in enumerate(planned.plans):
            arrays = PlotData(prepared.models[plan.id])
            outline = arrays.outline
            shares_outcome = outcomes.count(outline.outcome.id) > 1
            name, heading = _names(context, planned, outline, index if nested else None, shares_outcome)
            models.append(Model(context, outline, arrays, name, heading))
        groups.append(Group("steps" if nested else planned.tie, models, comparisons))
    return groups


def by_variable(context: Context, name: str) -> Variable:
    variable = context.variable(name)
    return variable if variable.levels else replace(variable, levels=ZERO_ONE)


def _names(
    context: Context, group: PlannedGroup, outline: Outline, step: int | None, shares_outcome: bool
) -> tuple[str, str]:
    plan, outcome = outline.plan, outline.outcome.label
    if plan.spec.by and plan.level:
        factor = by_variable(context, plan.spec.by)
        heading = wording.sentence_text(level_names.level_name(factor, plan.level))
        return f"the model for {group_names.group_name(factor, plan.level)}", heading
    if group.tie == "outcomes":
        return f"the model of {outcome}", wording.sentence_text(outcome)
    if step is not None and not plan.spec.label:
        return f"Step {step + 1}", f"Step {step + 1}"
    name = model_names.in_text(plan.id, plan.spec.label, alone=False)
    unlabelled = [each.id for each in group.plans if not each.spec.label]
    if not plan.spec.label and not shares_outcome:
        name = f"the model of {outcome}"
    elif not plan.spec.label and not all(_reads_well(context, each) for each in unlabelled):
        if len({each.spec.family for each in group.plans}) == len(group.plans) > 1:
            name = f"the {outline.vocabulary.adjective} model"
        elif not all(
            model_names.in_text(each, None, alone=False).startswith("Model ") for each in unlabelled
        ):
            name = f"Model {list(context.spec.models).index(plan.id) + 1}"
    return name, model_names.heading(name)


def _reads_well(context: Context, model_id: str) -> bool:
    """Whether an id is made of words, as log_time is and m2, liking1 or a variable's id are not."""
    is_label = model_id not in context.dataset.variables and model_id not in _EMPTY_IDS
    return is_label and all(_WORD.fullmatch(word) for word in model_id.split("_"))
