"""Says at what values of the other predictors an estimate applies."""

from reportgen.analysis.slopes import Slope
from reportgen.apa import numbers, wording
from reportgen.apa.subjects import Model
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Part


def condition(model: Model, parts: list[Part]) -> Inlines:
    """Where these parts are zero, as in: in the control group when age was at its mean (41.20 years)."""
    groups, values = dict[str, None](), dict[str, None]()
    for part in parts:
        variable = model.design.variables[part.variable]
        if variable.levels and not part.centered:
            groups[wording.group_name(variable, model.design.reference(variable.id))] = None
        else:
            values[_zero_point(model, part)] = None
    within = {1: "in {}", 2: "for observations in both {}"}.get(len(groups), "for observations in all of {}")
    clauses = (
        fill(words, series(items)) for words, items in ((within, groups), ("when {}", values)) if items
    )
    return joined(" ", clauses)


def _zero_point(model: Model, part: Part) -> str:
    variable = model.design.variables[part.variable]
    origin = model.design.origin(part)
    if part.centered:
        mean = {None: "mean", "sqrt": "mean on the square-root scale"}.get(part.transform, "geometric mean")
        return f"{variable.label} was at its {mean} ({model.subject.measured(variable.id, origin)})"
    return f"{variable.label} was {wording.quantity(numbers.as_typed(origin), variable.unit)}"


def held_constant(model: Model, *varied: str) -> Inlines:
    """A note on where the other predictors are held."""
    others = [model.design.variables[name] for name in model.design.formula.predictors if name not in varied]
    means = [
        f"{v.label} at {model.subject.measured(v.id, model.design.typical[v.id])}"
        for v in others
        if not v.levels
    ]
    factors = [variable.label for variable in others if variable.levels]
    held = series(means) if len(means) < 5 else run("the other numeric predictors at their means")
    clauses = [fill("hold {}", held)] * bool(means) + [
        fill("average equally over the levels of {}", series(factors))
    ] * bool(factors)
    return fill("Estimates {}.", joined(", and ", clauses)) if clauses else ()


def other_moderators(model: Model, slope: Slope) -> Inlines:
    """Where a simple slope is taken on the variables that moderate it too."""
    design = model.design
    names = {
        name: None for t in design.formula.terms if slope.of.variable in t.variables for name in t.variables
    }
    others = [design.variables[name] for name in names if name not in (slope.of.variable, slope.by.variable)]
    held = [
        f"{v.label} at {model.subject.measured(v.id, design.typical[v.id])}" for v in others if not v.levels
    ]
    factors = [variable.label for variable in others if variable.levels]
    clauses = [
        held and fill("with {}", series(held)),
        factors and fill("on average over {}", series(factors)),
    ]
    return joined(" and ", (clause for clause in clauses if clause))
