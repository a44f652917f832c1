"""The interactions that a model assumes to be absent."""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

from reportgen.analyses.kind import Run
from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.averaging import probe_points
from reportgen.analyses.regression.effects import effect
from reportgen.analyses.regression.fitting import FittedModel, for_check, without_resampling
from reportgen.analyses.regression.results import Effect
from reportgen.analyses.regression.robustness import is_large
from reportgen.errors import InputError
from reportgen.formula.terms import Part, Term
from reportgen.stats.results import IndispensableUnit, Inestimable, Test

_MOST_COVARIATES = 5
_MOST_FACTORS, _MOST_PREDICTORS, _MOST_CELLS = 4, 6, 40
_CLEAR, _BEYOND_DOUBT = 0.01, 0.001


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
            wider, alpha = _with_own_slopes(run, model, product)
            test = effect(wider, product, {}).test
            if test and test.p * len(numbers) < alpha:
                (name,), (of,) = factor.variables, number.variables
                slopes = {
                    key: effect(wider, Term((Part(of),)), {name: position})
                    for key, position in probe_points(model.design, name).items()
                }
                yield of, test, slopes


def _with_own_slopes(run: Run, model: FittedModel, product: Term) -> tuple[FittedModel, float]:
    """With the α of its test. A group of two rows leaves HC3 undefined, and classical errors need more evidence."""
    formula = replace(model.design.formula, terms=(*model.design.formula.terms, product))
    try:
        return for_check(run, model, formula), 1 - run.level
    except IndispensableUnit:
        if model.fit.data.clusters is not None:
            raise
        wider = model.input.with_formula(formula)
        return without_resampling(run, wider, wider.family.fit(wider.data()), hc3=False), _BEYOND_DOUBT


def omitted_interactions(run: Run, model: FittedModel, notices: list[Notice]) -> dict[str, Test]:
    """Of the factors of an experiment; or the clearest of any model whose residuals curve along the fitted values."""
    predictors = model.design.formula.predictors
    if any(each.code == "nonlinearity" and not each.variables for each in notices) and not is_large(model):
        found = _clear_products(run, model, predictors) if len(predictors) <= _MOST_PREDICTORS else ()
        return dict(sorted(found, key=lambda entry: entry[1].p)[:1])
    factors = [name for name in predictors if model.design.variables[name].levels]
    is_checked = _is_plain_experiment(model) and len(factors) <= _MOST_FACTORS
    return dict(_clear_products(run, model, factors)) if is_checked else {}


def _clear_products(run: Run, model: FittedModel, names: Sequence[str]) -> Iterator[tuple[str, Test]]:
    """Those that involve a focal predictor, after Bonferroni's correction."""
    design, formula = model.design, model.design.formula
    present = [set(term.variables) for term in formula.terms]
    pairs = [
        pair
        for pair in combinations(names, 2)
        if set(pair) not in present and set(pair) & set(model.outline.focus)
    ]
    for pair in pairs:
        cells = math.prod(len(design.variables[name].levels) or 1 for name in pair)
        if cells > min(_MOST_CELLS, design.n / 2):
            continue
        product = Term(tuple(design.bases(name)[0] for name in pair))
        with suppress(Inestimable, InputError):
            wider = for_check(run, model, replace(formula, terms=(*formula.terms, product)))
            test = effect(wider, product, {}).test
            if test and test.p * len(pairs) < _CLEAR:
                yield ":".join(pair), test


def _is_plain_experiment(model: FittedModel) -> bool:
    spec = model.input.plan.spec
    is_plain = model.fit.least_squares and not (model.fit.perfect or (spec.bootstrap and spec.cluster))
    return bool(is_plain) and model.outline.is_experiment
