"""Other forms of a model of grouped rows, against which its conclusions are checked."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.effects import effect_rows, of_rows
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.model_input import ModelInput
from reportgen.analyses.regression.results import Effect
from reportgen.data.dataset import Variable
from reportgen.data.design import Design, DesignColumn
from reportgen.formula.terms import Part, RandomTerm, Term
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats, Ints

_MOST_ADDED_SLOPES = 4
_LARGE_UNIT = 10  # rows
_BALANCED = 0.1  # of a column's SD; unit means that vary less differ in only a unit or two
_SOME_UNITS = 0.2  # the share of units within which a predictor must vary
_LEAST_BETWEEN = 0.1  # of a predictor's variance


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
        # Without correlations, a slope about zero would be another model than one about the mean.
        added = added if random.correlated else [_centered(model, term) for term in added]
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


def _centered(model: FittedModel, term: Term) -> Term:
    (part,) = term.parts
    return term if model.design.variables[part.variable].levels else Term((replace(part, centered=True),))


def _is_replicated(model: FittedModel, term: Term, units: Ints) -> bool:
    """With one row of a unit at each level of a factor, the unit's own effect cannot be told from error."""
    variable = model.design.variables[term.variables[0]]
    return not variable.levels or len(np.unique(units * len(variable.levels) + variable.values)) < len(units)


def _varying_share(design: Design, name: str, units: Ints) -> float:
    """Of the units, those in which a predictor takes several values."""
    values = design.variables[name].values
    one_each = np.empty(units.max() + 1)
    one_each[units] = values
    return float(np.mean(np.bincount(units, values != one_each[units]) > 0))


def _can_vary(model: FittedModel, term: Term, units: Ints) -> bool:
    return _varying_share(model.design, term.variables[0], units) > 0.5


def blended(model: FittedModel) -> tuple[str, Ints, list[str]] | None:
    """The first grouping with focal predictors that vary within and between its units, with units and predictors."""
    design = model.design
    terms = [
        term
        for term in model.outline.focal_terms.values()
        if term.is_main and len(design.columns_of(term)) == 1
    ]
    data, cluster = model.fit.data, model.input.plan.spec.cluster
    groupings = [(block.grouping, block.units) for block in data.random]
    has_products = any(len(term.parts) > 1 for term in design.formula.terms)
    if cluster and data.clusters is not None and not has_products and not model.categories:
        groupings.append((cluster, data.clusters))
    for grouping, units in groupings:
        if not _has_sound_means(model, units):
            continue
        names = []
        for term in (
            term for term in terms if _varying_share(design, term.variables[0], units) > _SOME_UNITS
        ):
            values = design.base_values(term.parts[0])
            if _unit_means(values, units).var() >= _LEAST_BETWEEN * values.var():
                names.append(term.variables[0])
        if names:
            return grouping, units, names
    return None


def _has_sound_means(model: FittedModel, units: Ints) -> bool:
    """In small units, their means bias a ratio: in matched pairs, the odds ratio comes out squared."""
    is_large = np.median(np.bincount(units)) >= _LARGE_UNIT and not model.input.plan.spec.case_control
    return model.outline.outcome_kind == "measure" or bool(is_large)


def _unit_means(values: Floats, units: Ints) -> Floats:
    return np.asarray((np.bincount(units, values) / np.bincount(units))[units])


def with_means(model: ModelInput, units: Ints) -> ModelInput:
    """Mundlak's (1978) model, in which every term rests on differences within units alone.

    Without the means of the other predictors, what lies between units would leak in through them.
    """
    design, added, terms = model.design, dict[str, Variable](), list(model.design.formula.terms)
    matrix = design.matrix()
    # One that varies in few units would then rest on those alone.
    varying = {
        name for name in design.formula.predictors if _varying_share(design, name, units) > _SOME_UNITS
    }
    for term in (term for term in design.formula.terms if varying & set(term.variables)):
        # A trait of the units stays a factor of its product, so that its own effect is still averaged over it.
        traits = tuple(part for part in term.parts if part.variable not in varying)
        rest = Term(tuple(part for part in term.parts if part not in traits))
        own = next((each for each in design.formula.terms if each.signature == rest.signature), None)
        for index in design.columns_of(own or term):
            key, means = _mean_key(design.columns[index]), _unit_means(matrix[:, index], units)
            if means.std() > _BALANCED * matrix[:, index].std():
                added[key] = Variable(key, key, "numeric", means)
                terms.append(Term((Part(key), *(traits if own else ()))))
    widened = model.with_formula(replace(design.formula, terms=tuple(terms)))
    design = replace(widened.design, variables={**design.variables, **added})
    return replace(widened, outline=replace(widened.outline, design=design))


def _mean_key(column: DesignColumn) -> str:
    return f"mean({column.key.replace(':', '*')})"


def _means_of(model: FittedModel, name: str) -> list[str]:
    """In that model, the unit means of a predictor's columns."""
    own = (column for column in model.design.columns if name in column.term.variables)
    return [key for key in map(_mean_key, own) if key in model.design.variables]


def means_test(model: FittedModel, names: list[str]) -> Test | None:
    """Whether the effects of these predictors differ within and between units."""
    keys = {key for name in names for key in _means_of(model, name)}
    terms = (term for term in model.design.formula.terms if keys & set(term.variables))
    rows = np.eye(len(model.design.columns) + 1)[1:][model.design.columns_of(*terms)]
    return model.inference.joint_test(model.in_all_equations(rows))


def between_units(model: FittedModel, names: list[str]) -> Iterator[tuple[str, Effect, Test]]:
    """In that model, the effects of uncurved predictors whose unit means add something, with that test."""
    for name in (name for name in names if not model.design.is_curved(name) and _means_of(model, name)):
        term = model.outline.effect_terms[name]
        ((level, within),) = effect_rows(model, term, {}).items()
        # Between units, the mean of each of its columns moves as that column does.
        gap = np.zeros(len(within))
        for weight, column in zip(within[1:], model.design.columns, strict=True):
            if weight and _mean_key(column) in model.design.variables:
                (mean,) = effect_rows(model, Term((Part(_mean_key(column)),)), {}).values()
                gap += weight * mean
        if gap.any() and (test := model.estimate(gap).test) and model.is_significant(test):
            yield name, of_rows(model, term, {level: within + gap}, {}), test
