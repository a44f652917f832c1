"""A model's fitted equation, in the author's labels and with the digits that reproduce the fit."""

import math
from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.report.conditions import origin
from reportgen.analyses.regression.report.model import Model
from reportgen.apa import numbers
from reportgen.data.design import DesignColumn, transformed
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Part, Term

_ROUNDING = 0.02  # how far rounding one coefficient may move a fitted value, in residual SDs
_LINK_SCALE_SD = 0.25
_EXACT_DIGITS = 6


def equation(model: Model) -> Inlines:
    reaches = {"intercept": 1.0} | {column.key: _reach(model, column) for column in model.design.columns}
    texts = {key: _printed(model, found.estimate, reaches[key]) for key, found in model.coefficients.items()}
    terms = [
        fill(
            " {} {} × {}",
            numbers.MINUS if texts[column.key][0] == numbers.MINUS else "+",
            texts[column.key].lstrip(numbers.MINUS),
            _name(model, column),
        )
        for column in model.design.columns
    ]
    return run(f"predicted {model.scale_name} = {texts.get('intercept', 'constant')}", *terms)


def _printed(model: Model, value: float, reach: float) -> str:
    least = model.notation.decimals
    if model.result.perfect:
        return numbers.as_typed(float(f"{value:.{_EXACT_DIGITS}g}"))
    allowed = _ROUNDING * (model.result.fit.sigma or _LINK_SCALE_SD)
    return numbers.telling(value, max(least, math.ceil(math.log10(0.5 * reach / allowed))))


def _center(model: Model, part: Part) -> float:
    return float(transformed(part, np.array(origin(model, part)))) if part.centered else 0.0


def _reach(model: Model, column: DesignColumn) -> float:
    """The largest size of a column in the data."""
    reach = 1.0
    for part in column.term.parts:
        described = model.context.results.descriptives[part.variable]
        if not model.variable(part.variable).levels:
            with np.errstate(all="ignore"):  # the descriptives include rows that the model does not
                ends = transformed(part, np.array([described.min, described.max])) - _center(model, part)
            reach *= float(np.abs(ends[np.isfinite(ends)]).max()) ** part.power
    return reach or 1.0


def _name(model: Model, column: DesignColumn) -> Inlines:
    factors = []
    for part, level in zip(column.term.parts, column.levels, strict=True):
        name = model.column_name(
            DesignColumn(Term((replace(part, power=1) if part.centered else part,)), (level,))
        )
        if part.centered:
            center = _center(model, part)
            digits = numbers.fixed(
                abs(center), numbers.decimals_for(center, model.context.decimals(part.variable), digits=4)
            )
            name = fill("({} {} {})", name, numbers.MINUS if center >= 0 else "+", digits)
            name = run(name, fill(f"^{part.power}^") if part.power > 1 else "")
        factors.append(name)
    return joined(" × ", factors)
