"""The interaction plot, beside the Johnson–Neyman plot of a numeric moderator."""

import numpy as np

from reportgen.analysis.slopes import Slope
from reportgen.apa.conditions import held_constant
from reportgen.apa.plots import parts
from reportgen.apa.plots.parts import Illustration, illustration
from reportgen.apa.subjects import Model
from reportgen.apa.tables.slopes import probed, slope_name
from reportgen.apa.wording import axis_label, sentence_text
from reportgen.document.nodes import plain_text
from reportgen.figures.plot import Axis, Band, Curve, Estimates, Layer, Panel, Plot, Rule


def interaction_figure(model: Model, slope: Slope) -> Illustration:
    of, by = (model.design.variables[part.variable] for part in (slope.of, slope.by))
    observed, layers, names = parts.observed_outcome(model), list[Layer](), []
    with_points = model.result.family != "logistic" and not of.levels
    if with_points and not by.levels:
        layers.append(parts.points(of.values, observed, faint=True))
    for series, (_, name, value, _) in enumerate(probed(model, slope)):
        names.append(sentence_text(plain_text(name)))
        if of.levels:
            positions = np.arange(len(of.levels), dtype=float)
            rows = model.design.rows_at({of.id: positions, by.id: value})
            layers.append(Estimates(positions, *model.fitted.fitted_at(rows), series=series))
            continue
        own = by.values == value if by.levels else slice(None)  # a group's line stays within its own data
        if with_points and by.levels:
            layers.append(parts.points(of.values[own], observed[own], series=series, faint=True))
        layers += parts.fitted_curve(model, of.id, parts.span_of(of.values[own]), {by.id: value}, series)

    limits = model.result.simple_slopes[slope.key][by.id].johnson_neyman
    two_panels = limits is not None and len(of.levels) < 3
    panels = [
        Panel(parts.axis_of(of), Axis(model.fitted_axis), tuple(layers), "A. Fitted values" * two_panels)
    ]
    note = None
    if limits and two_panels:
        grid = parts.span_of(by.values)
        contrasts = slope.contrasts(grid)
        curve = Curve(grid, contrasts @ model.fitted.fit.coordinates)
        marks = (Rule(y=0), *(Rule(x=limit) for limit in limits.limits))
        label = (
            "Difference between groups"
            if slope.level
            else sentence_text(plain_text(slope_name(model, slope)))
        )
        band = Band(grid, *model.fitted.inference.band(contrasts))
        panels.append(
            Panel(Axis(axis_label(by)), Axis(label), (*marks, band, curve), "B. Johnson–Neyman plot")
        )
        note = f"Panel B shows the {plain_text(slope_name(model, slope))} across the observed range of {by.label}"
        note += f", in units of {model.scale_name}" * model.fitted.input.is_multiplicative
        note += "; vertical lines mark where it changes significance." if limits.limits else "."
    return illustration(
        f"{model.fitted_name} by {of.label} and {by.label}",
        Plot(tuple(panels), len(panels), tuple(names), sentence_text(by.label)),
        f"Interaction plot of {model.fitted_name} against {of.label}, at {len(names)} values of {by.label}.",
        model.result.n if with_points else 0,
        "Points are the observations, without adjustment." if with_points else None,
        held_constant(model, of.id, by.id),
        parts.geometric_note([model]),
        note,
        parts.band_note(
            [model],
            "Shading shows"
            if not of.levels
            else "Error bars and shading show"
            if two_panels
            else "Error bars show",
        ),
    )
