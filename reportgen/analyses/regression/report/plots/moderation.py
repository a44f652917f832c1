"""The interaction plot, beside the Johnson–Neyman plot if the spec probes a numeric moderator."""

import numpy as np

from reportgen.analyses.regression.averaging import nearest_rows
from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.plots import layers as draw
from reportgen.analyses.regression.report.plots import observed
from reportgen.analyses.regression.report.tables.effects import in_model
from reportgen.analyses.regression.report.text.regions import slope_results
from reportgen.apa import group_names, level_names, wording
from reportgen.apa.figure_parts import MOST_POINTS, Illustration, columns_for, illustration, lettered
from reportgen.document.inlines import fill, series
from reportgen.figures.plot import Axis, Band, Curve, Layer, Panel, Plot, Points, Rule, Traces
from reportgen.support.arrays import Mask


def _settings(model: Model, name: str, with_mean: bool) -> dict[str, float]:
    """A moderator's levels or probed values, by their names in a legend."""
    variable, points = model.variable(name), model.arrays.probe_points(name)
    if variable.levels:
        return {level_names.level_label(variable, model.level(name, key)): at for key, at in points.items()}
    if len(distinct := np.unique(model.arrays.values(name))) == 2:
        points = {"low": distinct[0], "high": distinct[1]}
    names = {"low": "low", "mean": "average", "high": "high"}
    return {
        f"{names[key]} ({model.context.measured(name, at)})": at
        for key, at in points.items()
        if with_mean or key != "mean"
    }


def _rows(model: Model, at: dict[str, float]) -> Mask:
    """Those that have the factors' levels."""
    rows = np.ones(model.result.n, dtype=bool)
    for name, value in at.items():
        if model.variable(name).levels:
            rows &= model.arrays.values(name) == value
    return rows


def _drawn(model: Model, shown: list[str]) -> Mask:
    return (
        np.ones(model.result.n, dtype=bool)
        if observed.has_points(model, shown)
        else observed.bulk(model, shown[0])
    )


def _layers(model: Model, shown: list[str], lines: dict[str, float], panel: dict[str, float]) -> list[Layer]:
    x, by = shown[:2]
    data, fitted = list[Layer](), list[Layer]()
    by_group = bool(model.variable(by).levels)
    with_data = all(model.variable(name).levels for name in panel)
    if with_data and not by_group:
        data += observed.data_layers(model, shown, rows=_rows(model, panel), faint=True)
    drawn = _drawn(model, shown)
    for index, value in enumerate(lines.values()):
        at = {**panel, by: value}
        if with_data and by_group:
            data += observed.data_layers(model, shown, index, _rows(model, at), faint=True)
        rows = (
            _rows(model, at) if by_group else _rows(model, at) & nearest_rows(model.arrays.values(by), value)
        )
        rows = rows & drawn
        has_range = len(np.unique(model.arrays.values(x)[rows])) > 1
        fitted += draw.fitted_layers(
            model, x, at, index, rows if has_range else _rows(model, at), joined=True
        )
    return [*data, *fitted]


def interaction_figure(model: Model, x: str, by: str, across: str | None = None) -> Illustration:
    shown = [x, by, *filter(None, [across])]
    asked = [each for each in model.spec.simple_slopes if {each.of, each.by} == {x, by}]
    lines = _settings(model, by, with_mean=bool(asked))
    facets = (
        {
            f"{model.variable(across).label}: {name}": {across: at}
            for name, at in _settings(model, across, False).items()
        }
        if across
        else {"": {}}
    )
    layers = {title: _layers(model, shown, lines, at) for title, at in facets.items()}
    everything = [layer for own in layers.values() for layer in own]
    log = draw.is_plain_log(model)
    log_x = not model.variable(x).levels and draw.is_logged(model, x)
    axes = [
        *([model.shifted_label(model.design.formula.outcome)] if log else []),
        *([model.variable(x).label] if log_x else []),
    ]
    y = draw.near_the_data(draw.y_axis(model, everything, log), everything, shared=bool(across))
    regions = _regions(model, asked[0].of, asked[0].by, len(lines)) if asked and not across else None
    panels = [
        Panel(
            draw.x_axis(model, x, log_x),
            y,
            tuple(own),
            lettered(index, wording.sentence_text(title or "fitted values")) if across or regions else "",
        )
        for index, (title, own) in enumerate(layers.items())
    ]
    labels = [model.variable(name).label for name in shown]
    has_data = any(isinstance(layer, Points | Traces) for layer in everything)
    return illustration(
        fill("{} by {}{}", model.fitted_name, series(labels), in_model(model)),
        Plot(
            (*panels, *([regions[0]] if regions else [])),
            2 if regions else columns_for(len(panels)),
            tuple(map(wording.sentence_text, lines)),
            wording.sentence_text(labels[1]),
        ),
        f"Interaction plot of {model.fitted_name} against {labels[0]}, at {len(lines)} values of {labels[1]}.",
        observed.data_note(model, shown, everything) if has_data else None,
        draw.band_note([model], everything),
        conditions.averaged_over(model, *shown),
        None
        if _drawn(model, shown).all()
        else fill("The curves keep to the middle 95% of the values of {}.", wording.in_sentence(labels[0])),
        None if log else draw.geometric_note([model]),
        fill("The scale is logarithmic for {}.", series(axes)) if axes else None,
        regions[1] if regions else None,
        thinned=has_data and model.result.n > MOST_POINTS and not observed.shows_units(model),
    )


def category_figure(model: Model, x: str, by: str) -> Illustration:
    """The categories of the outcome are the series, so the moderator has a panel for each of its values."""
    if model.variable(x).levels:  # a narrow panel has room for few labels
        x, by = sorted((x, by), key=lambda name: len(model.variable(name).levels))
    label = model.variable(by).label
    layers = {
        f"{label}: {name}": draw.fitted_layers(model, x, {by: at}, rows=_rows(model, {by: at}))
        for name, at in _settings(model, by, with_mean=False).items()
    }
    everything = [layer for own in layers.values() for layer in own]
    y = draw.y_axis(model, everything)
    panels = tuple(
        Panel(draw.x_axis(model, x), y, tuple(own), lettered(index, wording.sentence_text(title)))
        for index, (title, own) in enumerate(layers.items())
    )
    predictors = f"{model.variable(x).label} and {label}"
    subject = f"predicted {model.fitted_name} by {predictors}"
    categories = tuple(wording.sentence_text(level.label) for level in model.outcome.levels)
    return illustration(
        subject + in_model(model),
        Plot(panels, columns_for(len(panels)), categories, wording.sentence_text(model.outcome.label)),
        f"Plot of the {subject}, with confidence intervals.",
        draw.band_note([model], everything),
        conditions.averaged_over(model, x, by),
    )


def _regions(model: Model, of: str, by: str, series: int) -> tuple[Panel, str] | None:
    """`series` is one that the legend does not have."""
    (level, found), *others = slope_results(model, of, by).items()
    probed = (each.effect for each in model.result.breakdowns if (each.of, each.by) == (of, (by,)))
    if not any(sizes.is_directed(model, model.result.effects[key]) for key in probed):
        return None  # a boundary would suggest the interaction that was not found
    if others or not (limits := found.johnson_neyman):
        return None
    log = draw.is_logged(model, by)
    grid = draw.grid_of(np.array([limits.low, limits.high]), log)
    step = model.result.effects[of].step or 1
    estimate, low, high = (step * each for each in model.arrays.slope_along(of, level, by, grid))
    layers: tuple[Layer, ...] = (
        Rule(y=0),
        *(Rule(x=limit) for limit in limits.limits),
        Band(grid, low, high, series),
        Curve(grid, estimate, series),
    )
    variable = model.variable(of)
    label = "difference" if level else "slope"
    subject = "" if level else f"slope of {variable.label} per {sizes.step_words(model, of, step)}"
    if level:
        subject = "difference between {} and {}".format(
            *(
                group_names.group_name(variable, each)
                for each in (model.level(of, level), model.design.reference(of))
            )
        )
    scale = "" if model.outline.vocabulary.ratio is None else f", in {model.scale_name}"
    ending = "; vertical lines mark where it changes significance." if limits.limits else "."
    panel = Panel(
        draw.x_axis(model, by, log),
        Axis(wording.sentence_text(label)),
        layers,
        lettered(1, "Johnson–Neyman plot"),
    )
    return panel, f"Panel B shows the {subject}{scale}{ending}"
