"""The shape of an association that a model draws straight, although its residuals curve."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from reportgen.analyses.kind import Run
from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.curves import curve, with_own_lines
from reportgen.analyses.regression.effects import effect
from reportgen.analyses.regression.fitting import FittedModel, for_check
from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.results import Breakdown
from reportgen.analyses.regression.robustness import is_large
from reportgen.errors import InputError
from reportgen.formula.terms import Term
from reportgen.stats.results import Inestimable


def unmodeled_curves(run: Run, model: FittedModel, notices: list[Notice]) -> Iterator[tuple[str, Breakdown]]:
    """By focal predictor, the curve that a significant square would give it. Squares are tried together."""
    formula, squares = model.design.formula, {}
    for name in (name for each in notices if each.code == "nonlinearity" for name in each.variables):
        first, *others = (term for term in formula.terms if name in term.variables)
        if not others:
            squares[name] = Term((replace(first.parts[0], power=2),))
    if model.categories or is_large(model) or not squares.keys() & set(model.outline.focus):
        return
    with suppress(Inestimable, InputError):
        refit = for_check(run, model, replace(formula, terms=(*formula.terms, *squares.values())))
        for name, square in squares.items():
            test = effect(refit, refit.outline.effect_terms[effect_key(square)], {}).test
            if name in model.outline.focus and refit.is_significant(test):
                found = with_own_lines(run, refit, curve(refit, effect_key(square), square))
                yield name, replace(found, test=test)
