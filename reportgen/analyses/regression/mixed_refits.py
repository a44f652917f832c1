"""Other forms of a mixed model, against which its conclusions are checked."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.model_input import ModelInput
from reportgen.data.dataset import Variable
from reportgen.formula.terms import Part, RandomTerm, Term
from reportgen.support.arrays import Floats, Ints

_MOST_ADDED_SLOPES = 4
_LEAST_BETWEEN = 0.2  # of a predictor's variance


def with_random_slopes(model: FittedModel) -> ModelInput | None:
    """With a slope for each focal predictor that varies within the units of a grouping and has none yet."""
    design, formula = model.design, model.design.formula
    units = {block.grouping: block.units for block in model.fit.data.random}
    terms = [term for term in model.outline.focal_terms.values() if term.is_main]
    widened: list[RandomTerm] = []
    for random in formula.random:
        # (1 | id:x) gives each unit its own effect of x already.
        covered = {
            name
            for each in formula.random
            if set(random.groups) <= set(each.groups)
            for name in each.variables
        }
        added = [
            term
            for term in terms
            if term.variables[0] not in covered
            and _can_vary(model, term, units[random.key])
            and _is_replicated(model, term, units[random.key])
        ]
        first = not any(each.key == random.key for each in formula.random[: len(widened)])
        fits = first and len(design.columns_of(*added)) <= _MOST_ADDED_SLOPES
        widened.append(
            RandomTerm(random.groups, random.intercept, (*random.terms, *added), random.correlated)
            if fits
            else random
        )
    return (
        None
        if tuple(widened) == formula.random
        else model.input.with_formula(replace(formula, random=tuple(widened)))
    )


def _is_replicated(model: FittedModel, term: Term, units: Ints) -> bool:
    """With one row of a unit at each level of a factor, the unit's own effect cannot be told from error."""
    variable = model.design.variables[term.variables[0]]
    return not variable.levels or len(np.unique(units * len(variable.levels) + variable.values)) < len(units)


def _can_vary(model: FittedModel, term: Term, units: Ints) -> bool:
    values = model.design.variables[term.variables[0]].values
    one_each = np.empty(units.max() + 1)
    one_each[units] = values
    return bool(np.mean(np.bincount(units, values != one_each[units]) > 0) > 0.5)


def unit_means(model: FittedModel) -> tuple[str, dict[str, Floats]] | None:
    """The first grouping with focal predictors that vary both within and between its units, and their means there."""
    design = model.design
    terms = [
        term
        for term in model.outline.focal_terms.values()
        if term.is_main and len(design.columns_of(term)) == 1
    ]
    for block in model.fit.data.random:
        means = {}
        for term in (term for term in terms if _can_vary(model, term, block.units)):
            values = design.base_values(term.parts[0])
            own = (np.bincount(block.units, values) / np.bincount(block.units))[block.units]
            if own.var() >= _LEAST_BETWEEN * values.var():
                means[term.variables[0]] = own
        if means:
            return block.grouping, means
    return None


def with_means(model: ModelInput, means: dict[str, Floats]) -> ModelInput:
    """Mundlak's (1978) model, in which the slopes of these predictors come from differences within units alone."""
    added = {f"mean({name})": Variable(f"mean({name})", name, "numeric", own) for name, own in means.items()}
    formula = model.design.formula
    widened = model.with_formula(
        replace(formula, terms=(*formula.terms, *(Term((Part(key),)) for key in added)))
    )
    design = replace(widened.design, variables={**model.design.variables, **added})
    return replace(widened, outline=replace(widened.outline, design=design))
