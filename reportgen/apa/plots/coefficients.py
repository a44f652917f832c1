"""The coefficient plot, in which numeric predictors are scaled to 1 SD so that they can be compared."""

import numpy as np

from reportgen.analysis.summary import effect, standardized_contrasts
from reportgen.apa.conditions import condition
from reportgen.apa.plots import parts
from reportgen.apa.plots.parts import Illustration, illustration
from reportgen.apa.subjects import Model
from reportgen.apa.wording import is_yes_no
from reportgen.data.design import Column
from reportgen.document.inlines import fill
from reportgen.document.nodes import plain_text
from reportgen.figures.plot import Axis, Estimates, Layer, Panel, Plot, Rule
from reportgen.support.arrays import Floats

_MOST_COEFFICIENTS = 40


def _scaled(model: Model) -> Floats:
    """Each coefficient's estimate and limits."""
    design, rows = model.design, []
    conditional = any(map(design.conditions, design.formula.terms))
    contrasts = standardized_contrasts(model.fitted) if conditional else None
    for index, column in enumerate(design.columns):
        numeric = [part for part in column.term.parts if not design.variables[part.variable].levels]
        found = model.result.coefficients[column.key]
        step = np.prod([design.moments[part.base][1] ** part.power for part in numeric])
        if contrasts is not None:
            found, step = effect(model.fitted, contrasts[index]), np.float64(1)
        ends = (found.ci.low, found.ci.high) if found.ci else (found.estimate, found.estimate)
        rows.append(np.array([found.estimate, *ends]) * step)
    return np.array(rows)


def _row_name(model: Model, column: Column) -> str:
    design, name = model.design, parts.column_label(model, column)
    variable = design.variables[column.term.parts[0].variable]
    if len(column.levels) == 1 and not variable.levels and column.term.parts[0].power == 1:
        name += " (+1 SD)"
    elif len(column.levels) == 1 and variable.levels and not is_yes_no(variable):
        name += f" vs. {design.reference(variable.id).label}"
    factors = [part for part in design.conditions(column.term) if design.variables[part.variable].levels]
    return f"{name}, {plain_text(condition(model, factors))}" if factors else name


def coefficient_figure(models: list[Model]) -> Illustration | None:
    first = models[0]
    own_rows = [[(c.key, _row_name(model, c)) for c in model.design.columns] for model in models]
    rows = list(dict.fromkeys(row for own in own_rows for row in own))
    if len(rows) > _MOST_COEFFICIENTS:
        return None
    ratio, names = first.fitted.input.is_multiplicative, tuple(name for _, name in rows)
    layers: list[Layer] = [Rule(x=float(ratio))]
    for index, (model, own) in enumerate(zip(models, own_rows, strict=True)):
        estimate, low, high = (np.exp(np.clip(_scaled(model), -30, 30)) if ratio else _scaled(model)).T
        positions = np.array([rows.index(row) for row in own], dtype=float)
        series = index if len(models) > 1 else None
        layers.append(Estimates(positions, estimate, low, high, series, horizontal=True))
    label = {"logistic": "Odds ratio", "linear": "Ratio of geometric means"}.get(
        first.result.family, "Rate ratio"
    )
    if not ratio:
        label = f"Difference in {first.outcome.label}" + f" ({first.outcome.unit})" * bool(first.outcome.unit)
    panel = Panel(Axis(label + " (log scale)" * ratio, log=ratio), Axis(categories=names), tuple(layers))
    methods = {model.interval_method for model in models}
    method = methods.pop() if len(methods) == 1 else ""
    numeric = [
        (m, p) for m in models for p in m.design.formula.parts if not m.design.variables[p.variable].levels
    ]
    moved = any(part in model.higher_order_parts for model, part in numeric)
    return illustration(
        f"Estimated associations with {first.response}" + (parts.in_model(first) if len(models) == 1 else ""),
        Plot((panel,), legend=tuple(model.heading for model in models) if len(models) > 1 else ()),
        f"Coefficient plot of {'; '.join(names)}, with confidence intervals.",
        0,
        fill(
            "So that they can be compared, estimates for numeric predictors are scaled to a change of 1 *SD*."
        )
        if numeric
        else None,
        "A term that is part of a product or power is shown at the means of the numeric predictors."
        if moved
        else None,
        f"Error bars show {method}{first.notation.percent_level()} confidence intervals.",
    )
