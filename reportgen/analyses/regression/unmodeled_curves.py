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
    """By focal predictor, the curve that a significant square would give it."""
    formula = model.design.formula
    bent = (name for each in notices if each.code == "nonlinearity" for name in each.variables)
    for name in () if model.categories or is_large(model) else bent:
        first, *others = (term for term in formula.terms if name in term.variables)
        if others or name not in model.outline.focus:
            continue
        square = Term((replace(first.parts[0], power=2),))
        with suppress(Inestimable, InputError):
            refit = for_check(run, model, replace(formula, terms=(*formula.terms, square)))
            key = effect_key(square)
            test = effect(refit, refit.outline.effect_terms[key], {}).test
            if refit.is_significant(test):
                yield name, replace(with_own_lines(run, refit, curve(refit, key, square)), test=test)
