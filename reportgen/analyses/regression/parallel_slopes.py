"""The assumption of an analysis of covariance that a covariate has one slope in all groups."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from reportgen.analyses.kind import Run
from reportgen.analyses.regression.averaging import probe_points
from reportgen.analyses.regression.effects import effect
from reportgen.analyses.regression.fitting import FittedModel, for_check
from reportgen.analyses.regression.results import Effect
from reportgen.errors import InputError
from reportgen.formula.terms import Part, Term
from reportgen.stats.results import Inestimable, Test

_MOST_COVARIATES = 5


def unequal_slopes(run: Run, model: FittedModel) -> Iterator[tuple[str, Test, dict[str, Effect]]]:
    """The numeric covariates whose product with the one focal factor is significant, with each group's slope.

    The tests have Bonferroni's correction.
    """
    outline, formula, spec = model.outline, model.design.formula, model.input.plan.spec
    is_plain = model.fit.least_squares and not (model.fit.perfect or (spec.bootstrap and spec.cluster))
    if not (is_plain and outline.is_experiment and len(outline.focal_terms) == 1):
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
