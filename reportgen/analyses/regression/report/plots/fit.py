"""The one figure that shows what a model, or a group of models, found."""

import math
from dataclasses import replace
from string import ascii_uppercase

import numpy as np

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.plots import layers as draw
from reportgen.analyses.regression.report.plots import observed
from reportgen.analyses.regression.report.plots.estimates import estimates_figure
from reportgen.analyses.regression.report.plots.moderation import category_figure, interaction_figure
from reportgen.analyses.regression.report.tables.effects import in_model
from reportgen.analyses.regression.results import deciding_p
from reportgen.apa import wording
from reportgen.apa.figure_parts import MOST_POINTS, Illustration, columns_for, illustration, lettered, scatter
from reportgen.document.inlines import fill, series
from reportgen.document.nodes import plain_text
from reportgen.figures.plot import Curve, Layer, Panel, Plot, Points

_MOST_PANELS = 8
_MOST_PREDICTOR_PANELS = 4
_MOST_SERIES = 5
_ENTANGLED = 5  # a variance inflation factor
_FEWEST_DECADES = 1
_DECADES_APART = 100  # the ends of an outcome
_OVERSHOT = 1.5  # times the largest count
_BELOW = 0.1  # of the highest fitted value
_MOST_CURVES = 6  # categories of an ordinal outcome
_SQUEEZED = 20  # the largest value over the median, from which most points would hug a plain axis


def main_figure(group: Group) -> Illustration | None:
    models = [model for model in group.models if model.design.columns]
    focal = {name for model in models for name in model.outline.focus}
    if not models:
        return None
    if any(model.is_random_walk for model in models):  # its fitted values mean nothing
        if group.tie != "alone" or models[0].result.breakdowns:
            return None
        return estimates_figure(models) if len(focal) > 1 else _series_figure(models[0])
    if any(model.spec.case_control for model in models):
        drawn = models if group.tie == "levels" else group.described[-1:]
        # One estimate for each predictor would hide a curve or an interaction.
        varies = any(model.is_curved(name) or model.result.breakdowns for model in drawn for name in focal)
        return (
            None
            if varies
            or len(drawn) * len(drawn[0].design.columns) == 1
            or group.tie == "outcomes"
            or group.first.result.equations
            or len(drawn) > _MOST_SERIES
            else estimates_figure(drawn)
        )
    if group.tie == "steps":
        models = models[: models.index(group.final_step) + 1]
    if group.tie == "steps" and len(models) > 1 and not models[-1].spec.focus:
        earlier = set(models[0].design.formula.terms)
        added = {
            name for term in models[-1].design.formula.terms if term not in earlier for name in term.variables
        }
        last = models[-1]
        is_found = any(
            sizes.is_directed(last, last.result.effects[key])
            for key, term in last.reported_terms.items()
            if added & set(term.variables)
        )
        shown = added | {
            each.of for each in last.result.breakdowns if each.is_curve
        }  # words alone tell a curve badly
        return _model_figure(last, [name for name in last.outline.focus if name in shown and is_found])
    if group.tie in ("alone", "steps") or len(models) == 1:
        return _model_figure(models[-1])
    one_predictor = (
        len(focal) == 1
        and all(model.outline.focus for model in models)
        and not models[0].result.probabilities
    )
    if (
        one_predictor
        and group.tie == "levels"
        and len(models) <= _MOST_SERIES
        and not models[0].variable(models[0].outline.focus[0]).levels
    ):
        return _overlaid(models, focal.pop())
    if one_predictor and len(models) <= _MOST_PANELS:
        return _panel_for_each_model(group, models, focal.pop())
    if group.tie == "compared":
        return _model_figure(group.described[0]) if group.described[0].design.columns else None
    moderated = [model for model in models if any(not each.is_curve for each in model.result.breakdowns)]
    if group.tie == "outcomes" and len(moderated) == 1:
        return _model_figure(moderated[0])
    return estimates_figure(models) if group.tie == "levels" and len(models) <= _MOST_SERIES else None


def _model_figure(model: Model, added: list[str] | None = None) -> Illustration | None:
    """Of steps, it shows the predictors that were `added` to the first."""
    focus = added or model.outline.focus
    if model.result.rests_on_changes and not model.result.breakdowns:  # lines need not follow the points
        return estimates_figure([model]) if len(model.outline.focus) > 1 else _series_figure(model)
    is_unreadable = model.result.overshoot or len(model.result.thresholds) >= _MOST_CURVES
    if is_unreadable and len(focus) > 1 and not model.result.breakdowns:
        return estimates_figure([model])
    pair = interaction_to_show(model)
    curves = {each.of for each in model.result.breakdowns if each.by == (each.of,)}
    is_moderated = any(each.by != (each.of,) for each in model.result.breakdowns)
    if set(pair) & set(focus) and (is_moderated or curves <= set(pair[:1])):
        return (
            category_figure(model, *pair[:2])
            if model.result.probabilities
            else interaction_figure(model, *pair)
        )
    panels = predictors_to_show(model, focus)
    return predictor_panels(model, panels) if panels else estimates_figure([model])


def predictors_to_show(model: Model, focus: list[str]) -> list[str]:
    """Those that get a panel. Without any, a forest plot has them all."""
    curved = [name for name in focus if model.is_curved(name)]
    few = len(focus) <= _MOST_PREDICTOR_PANELS
    if len(focus) == 1 or (few and (curved or model.outline.outcome_kind != "event")):
        return focus
    if curved:  # a forest plot would hide the curve
        return curved[:_MOST_PREDICTOR_PANELS]
    return focus[:_MOST_PANELS] if model.result.equations else []


def _series_figure(model: Model) -> Illustration | None:
    """The data alone, where no fitted line would follow them."""
    if not (time := model.spec.time) or time not in model.design.variables:
        return None
    layers: list[Layer] = [scatter(model.arrays.values(time), model.arrays.observed)]
    label = model.variable(time).label
    return illustration(
        f"{model.outcome.label} by {label}",
        Plot((Panel(draw.x_axis(model, time), draw.y_axis(model, layers), tuple(layers)),), 1),
        f"Plot of {model.outcome.label} against {label}.",
        "Points are the observed values.",
    )


def interaction_to_show(model: Model) -> list[str]:
    """The predictor, then its moderators: of the highest interaction that was probed, or of a factorial design."""
    probed = [each for each in model.result.breakdowns if each.by != (each.of,) and len(each.by) <= 2]
    within = [[asked.of, asked.by] for asked in model.spec.contrasts if asked.by]
    crossed = [
        list(term.variables)
        for term in model.outline.focal_terms.values()
        if len(term.parts) > 1 and set(term.variables) >= set(model.outline.focus)
    ]
    candidates = [
        *(
            list(dict.fromkeys([each.of, *each.by]))
            for each in sorted(
                probed, key=lambda each: (-len(each.by), deciding_p(model.result.effects[each.effect]) or 0)
            )
        ),
        *within,
        *(names for names in crossed if len(names) <= 3 and not model.is_idle(names)),
    ]
    for names in candidates:
        # A number makes the best horizontal axis, then a repeated measure, and then the factor with the most levels.
        known = {name: model.variable(name) for name in names}
        names = sorted(
            names, key=lambda n: (bool(known[n].levels), not known[n].within, -len(known[n].levels))
        )
        for order in (names, sorted(names, key=lambda n: -(len(known[n].levels) or math.inf))):
            if all(len(known[name].levels) <= _MOST_SERIES + 1 for name in order[1:]):
                return order
    return []


def predictor_panels(model: Model, names: list[str]) -> Illustration:
    # A single predictor of a raw outcome keeps its own scale, which shows the curve that was fitted.
    as_curve = len(names) == 1 and observed.has_points(model, names) and not model.log_outcome
    values = model.arrays.values(names[0])
    as_curve = as_curve and model.spec.trials is None and values.max() < _SQUEEZED * np.median(values)
    logged = [name for name in names if draw.is_logged(model, name) and not as_curve]
    # Adjusted points of a logged outcome can lie far above the rest.
    log = (
        bool(logged or model.variable(names[0]).levels)
        or len(model.design.formula.predictors) > 1
        or _spans_decades(model)
    ) and draw.is_plain_log(model)
    # On a plain axis, the steepest panel of counts would flatten the others, and any power would look convex.
    log = log or (
        model.outline.outcome_kind == "count" and (len(names) > 1 or bool(logged) or _spans_decades(model))
    )
    has_zeros = log and not model.log_outcome and observed.has_zeros(model, names)
    log = log and not (has_zeros and model.spec.exposure)
    log = log and not observed.has_empty_bin(model, names)
    axes = [
        *(
            ["the rate" if model.spec.exposure else model.shifted_label(model.design.formula.outcome)]
            if log
            else []
        ),
        *(model.variable(name).label for name in logged),
    ]
    bulk = {name: observed.bulk(model, name) for name in names}
    layers = {
        name: [*observed.data_layers(model, [name]), *draw.fitted_layers(model, name, {}, rows=bulk[name])]
        for name in names
    }
    trimmed = [model.variable(name).label for name in names if not bulk[name].all()]
    if is_raised := log and has_zeros:
        layers = {name: [draw.raised(layer) for layer in own] for name, own in layers.items()}
    everything = [layer for own in layers.values() for layer in own]
    of_rows = observed.has_points(model, names[:1])
    y = draw.near_the_data(draw.y_axis(model, everything, log), everything, len(names) > 1, of_rows)
    y = replace(y, label=f"{y.label} + 1") if is_raised else y
    panels = tuple(
        Panel(draw.x_axis(model, name, name in logged), y, tuple(own)) for name, own in layers.items()
    )
    labels = series(model.variable(name).label for name in names)
    categories = (
        tuple(wording.sentence_text(level.label) for level in model.outcome.levels)
        if model.result.probabilities
        else ()
    )
    subject = f"predicted {model.fitted_name}" if categories else model.fitted_name
    return illustration(
        fill("{} by {}{}", subject, labels, in_model(model)),
        Plot(
            panels,
            columns_for(len(panels)),
            categories,
            wording.sentence_text(model.outcome.label) if categories else "",
        ),
        f"Plot of {subject} against {plain_text(labels)}, with confidence intervals.",
        observed.data_note(model, names[:1], everything, names),
        draw.band_note([model], everything),
        conditions.averaged_over(model, *(names if len(names) == 1 else []))
        if len(names) == 1
        else "In each panel, estimates are averaged over the rest of the model.",
        "The averages are weighted by exposure."
        if model.spec.exposure
        and model.spec.averaging != "equal"
        and len(model.design.formula.predictors) > 1
        else None,
        _extrapolation_note(model, names) or _overshoot_note(model, everything),
        conditions.odds_note(model),
        fill("The curve spans the middle 95% of the values of {}.", series(trimmed)) if trimmed else None,
        None if log else draw.geometric_note([model]),
        fill("The scale is logarithmic for {}.", series(axes)) if axes else None,
        "One was added to each count, so that zeros can be shown." if is_raised else None,
        thinned=_is_thinned(model, everything),
    )


def _spans_decades(model: Model) -> bool:
    values = model.arrays.values(model.outcome.id) + draw.lift(model)
    return bool(0 < _DECADES_APART * values.min() < values.max())


def _overshoot_note(model: Model, layers: list[Layer]) -> str | None:
    is_positive = model.is_measure and model.arrays.values(model.outcome.id).min() >= 0
    if is_positive and any(
        isinstance(each, Curve) and each.y.min() < -_BELOW * each.y.max() for each in layers
    ):
        return "Where the fit falls below zero, it lies outside the observed values and should not be interpreted."
    if model.outline.outcome_kind != "count" or model.spec.exposure:
        return None
    largest = model.arrays.values(model.outcome.id).max()
    if not any(isinstance(layer, Curve) and layer.y.max() > _OVERSHOT * largest for layer in layers):
        return None
    return (
        f"No count exceeded {largest:,.0f}; a curve above that describes combinations of the predictors "
        "that were not observed."
    )


def _extrapolation_note(model: Model, names: list[str]) -> str | None:
    numbers = (
        name for name in names if name in model.outline.effect_terms and not model.variable(name).levels
    )
    if len(model.design.formula.predictors) == 1 or all(
        _inflation(model, name) < _ENTANGLED for name in numbers
    ):
        return None
    if observed.has_points(model, names[:1]):
        return (
            "The predictors are strongly correlated, so adjusted values can lie outside the observed range."
        )
    return "The predictors are strongly correlated, so the ends of a curve describe rarely observed combinations."


def _inflation(model: Model, name: str) -> float:
    """A curve's VIF is that of its own powers, so its closest correlation with another number stands in."""
    if not model.is_curved(name):
        return model.result.diagnostics.vif.get(model.outline.effect_terms[name].key, 1)
    return 1 / max(1 - model.arrays.closest_number(name)[1] ** 2, 1e-12)


def _is_thinned(model: Model, layers: list[Layer]) -> bool:
    return (
        model.result.n > MOST_POINTS
        and observed.has_points(model, model.design.formula.predictors[:1])
        and not observed.shows_units(model)
        and any(isinstance(layer, Points) for layer in layers)
    )


def _panel_for_each_model(group: Group, models: list[Model], name: str) -> Illustration:
    layers = [
        [*observed.data_layers(model, [name]), *draw.fitted_layers(model, name, {})] for model in models
    ]
    everything, first = [layer for own in layers for layer in own], models[0]
    panels, are_probabilities = [], first.outline.vocabulary.is_probability
    log_y = group.tie == "outcomes" and all(map(draw.is_plain_log, models))
    log = group.described[0] in models and draw.is_log_log(group.described[0], name)
    if group.tie == "outcomes":
        log = log and log_y
    else:  # over a short range, plain axes let each model keep its familiar shape
        log = log and float(np.ptp(np.log10(first.arrays.values(name)))) > _FEWEST_DECADES
    values = first.arrays.values(name)
    is_squeezed = values.max() > _SQUEEZED * np.median(values) and any(
        draw.is_logged(each, name) for each in models
    )
    for index, (model, own) in enumerate(zip(models, layers, strict=True)):
        y = draw.y_axis(
            model, own if group.tie == "outcomes" and not are_probabilities else everything, log or log_y
        )
        if group.tie != "outcomes" and not y.limits:
            y = replace(y, limits=draw.shared_limits(everything, log, observed.has_points(model, [name])))
        log_x = log or (is_squeezed and draw.is_logged(model, name))
        panels.append(Panel(draw.x_axis(model, name, log_x), y, tuple(own), lettered(index, model.heading)))
    subjects, label = series(dict.fromkeys(model.fitted_name for model in models)), first.variable(name).label
    if group.tie == "outcomes" and first.is_measure:
        subjects = group.outcomes
    elif group.tie == "outcomes" and all(model.event == model.outcome.label for model in models):
        subjects = (
            fill("probability of {}", group.outcomes) if first.outline.outcome_kind == "event" else subjects
        )
    return illustration(
        fill("{} by {}{}", subjects, label, "" if group.tie == "outcomes" else " in each model"),
        Plot(
            tuple(panels),
            2 if group.tie == "outcomes" and first.variable(name).levels else columns_for(len(panels)),
        ),
        f"Plots against {label}, with the fitted values of {', '.join(model.name for model in models)}.",
        _data_notes(
            [observed.data_note(model, [name], own) for model, own in zip(models, layers, strict=True)]
        ),
        draw.band_note(models, everything),
        conditions.averaged_over(first, name) if group.tie != "compared" else None,
        "Both axes are logarithmic."
        if log
        else "The vertical axes are logarithmic."
        if log_y
        else draw.geometric_note(models),
        f"Where a model has the logarithm of {label}, so does its axis." if is_squeezed and not log else None,
        thinned=_is_thinned(first, everything),
    )


def _data_notes(by_panel: list[str | None]) -> str | None:
    """Models can show their data in different ways."""
    if len(set(by_panel)) == 1:
        return by_panel[0]
    letters: dict[str, list[str]] = {}
    for letter, note in zip(ascii_uppercase, by_panel, strict=False):
        if note:
            letters.setdefault(note, []).append(letter)
    return " ".join(
        f"In Panel{'s' if len(own) > 1 else ''} {plain_text(series(own))}, {note[0].lower()}{note[1:]}"
        for note, own in letters.items()
    )


def _overlaid(models: list[Model], name: str) -> Illustration:
    first = models[0]
    layers = [
        layer
        for index, model in enumerate(models)
        for layer in observed.data_layers(model, [name], index, faint=True)
    ]
    layers += [
        layer for index, model in enumerate(models) for layer in draw.fitted_layers(model, name, {}, index)
    ]
    label, factor = first.variable(name).label, first.context.variable(first.spec.by or "").label
    log = draw.is_log_log(first, name)
    panel = Panel(draw.x_axis(first, name, log), draw.y_axis(first, layers, log), tuple(layers))
    return illustration(
        f"{first.fitted_name} by {label} at each level of {factor}",
        Plot((panel,), 1, tuple(model.heading for model in models), wording.sentence_text(factor)),
        f"Plot of {first.fitted_name} against {label}, with a fit for each level of {factor}.",
        observed.data_note(first, [name], layers),
        draw.band_note(models, layers),
        conditions.averaged_over(first, name),
        "Both axes are logarithmic." if log else draw.geometric_note(models),
        thinned=any(_is_thinned(model, layers) for model in models),
    )


def probability_figure(model: Model) -> Illustration | None:
    names = list(model.design.formula.predictors)
    return (
        predictor_panels(model, names[:12])
        if model.outline.vocabulary.is_probability and len(names) > 1 and not model.spec.case_control
        else None
    )
