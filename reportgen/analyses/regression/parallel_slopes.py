"""The interactions that an analysis of variance or covariance assumes to be absent."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from reportgen.analyses.kind import Run
from reportgen.analyses.regression.averaging import probe_points
from reportgen.analyses.regression.effects import effect
from reportgen.analyses.regression.fitting import FittedModel, for_check
from reportgen.analyses.regression.results import Effect
from reportgen.errors import InputError
from reportgen.formula.terms import Part, Term
from reportgen.stats.results import Inestimable, Test

_MOST_COVARIATES = 5
_MOST_FACTORS, _MOST_CELLS = 4, 40
_CLEAR = 0.01


def unequal_slopes(run: Run, model: FittedModel) -> Iterator[tuple[str, Test, dict[str, Effect]]]:
    """The numeric covariates whose product with the one focal factor is significant, with each group's slope.

    The tests have Bonferroni's correction.
    """
    outline, formula = model.outline, model.design.formula
    if not (_is_plain_experiment(model) and len(outline.focal_terms) == 1):
        return
    (factor,) = outline.focal_terms.values()
    numbers = [
        term
        for term in formula.terms
        if term.is_main
        and not model.design.variables[term.variables[0]].levels
        and not model.design.conditions(term)
    ]
    for number in numbers if len(numbers) <= _MOST_COVARIATES else ():
        product = Term((*factor.parts, *number.parts))
        with suppress(Inestimable, InputError):
            wider = for_check(run, model, replace(formula, terms=(*formula.terms, product)))
            test = effect(wider, product, {}).test
            if test and test.p * len(numbers) < 1 - run.level:
                (name,), (of,) = factor.variables, number.variables
                slopes = {
                    key: effect(wider, Term((Part(of),)), {name: position})
                    for key, position in probe_points(model.design, name).items()
                }
                yield of, test, slopes


def omitted_interactions(run: Run, model: FittedModel) -> Iterator[tuple[str, Test]]:
    """Of a focal factor with another factor, if clear after Bonferroni's correction."""
    formula = model.design.formula
    factors = [name for name in formula.predictors if model.design.variables[name].levels]
    if not _is_plain_experiment(model) or len(factors) > _MOST_FACTORS:
        return
    present = [set(term.variables) for term in formula.terms]
    pairs = [
        pair
        for pair in combinations(factors, 2)
        if set(pair) not in present and set(pair) & set(model.outline.focus)
    ]
    for pair in pairs:
        product = Term(tuple(map(Part, pair)))
        cells = math.prod(len(model.design.variables[name].levels) for name in pair)
        if cells > min(_MOST_CELLS, model.design.n / 2):
            continue
        with suppress(Inestimable, InputError):
            wider = for_check(run, model, replace(formula, terms=(*formula.terms, product)))
            found = effect(wider, product, {})
            if found.test and found.test.p * len(pairs) < _CLEAR:
                yield product.key, found.test


def _is_plain_experiment(model: FittedModel) -> bool:
    spec = model.input.plan.spec
    is_plain = model.fit.least_squares and not (model.fit.perfect or (spec.bootstrap and spec.cluster))
    return bool(is_plain) and model.outline.is_experiment
