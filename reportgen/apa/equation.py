"""A model's fitted equation, in the author's labels."""

from dataclasses import replace

from reportgen.apa import numbers
from reportgen.apa.subjects import Model
from reportgen.data.design import Column
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term


def equation(model: Model) -> Inlines:
    """With at least two significant digits, so that it can be computed from."""
    texts = []
    for found in model.result.coefficients.values():
        decimals = model.printed(found).decimals
        if (
            found.ci
            and numbers.decimals_for(found.estimate, 0) > decimals
            and abs(found.estimate) > found.se / 10
        ):
            decimals = numbers.decimals_for(found.estimate, decimals)
        texts.append(numbers.telling(found.estimate, decimals))
    terms = [
        fill(
            " {} {} × {}",
            numbers.MINUS if text[0] == numbers.MINUS else "+",
            text.lstrip(numbers.MINUS),
            _equation_name(model, column),
        )
        for text, column in zip(texts[1:], model.design.columns, strict=True)
    ]
    return run(f"predicted {model.scale_name} = {texts[0]}", *terms)


def _equation_name(model: Model, column: Column) -> Inlines:
    factors = []
    for part, level in zip(column.term.parts, column.levels, strict=True):
        name = model.column_name(Column(Term((replace(part, power=1) if part.centered else part,)), (level,)))
        if part.centered:
            mean, sd = model.design.moments[part.base]
            center = numbers.fixed(abs(mean), numbers.decimals_for(sd, model.notation.decimals))
            name = fill("({} {} {})", name, numbers.MINUS if mean >= 0 else "+", center)
            name = run(name, fill(f"^{part.power}^") if part.power > 1 else "")
        factors.append(name)
    return joined(" × ", factors)
