"""Figures of what a model says: fitted curves, group means and discrimination."""

import numpy as np

from reportgen.apa.plots import parts
from reportgen.apa.plots.coefficients import coefficient_figure
from reportgen.apa.plots.parts import Illustration, illustration
from reportgen.apa.subjects import Model
from reportgen.apa.wording import axis_label, event_name
from reportgen.document.inlines import fill, series
from reportgen.figures.plot import Axis, Band, Curve, Estimates, Guide, Layer, Panel, Plot
from reportgen.stats.families.logistic import roc_curve

MOST_PANELS = 8
_MOST_SERIES = 4


def fit_figure(models: list[Model]) -> Illustration | None:
    """Compared models share one figure."""
    models = [model for model in models if model.design.columns][:MOST_PANELS]
    predictors = {name for model in models for name in model.design.formula.predictors}
    if not models:
        return None
    if len(predictors) == 1 and len({model.fitted_name for model in models}) == 1:
        return _single_predictor(models, predictors.pop())
    if len({model.scale_name for model in models}) == 1:
        return coefficient_figure(models if len(models) <= _MOST_SERIES else models[-1:])
    return _observed_and_fitted(models)


def _effect_layers(model: Model, name: str) -> list[Layer]:
    variable = model.design.variables[name]
    if not variable.levels:
        return parts.fitted_curve(model, name, parts.span_of(variable.values), {})
    positions = np.arange(len(variable.levels), dtype=float)
    return [Estimates(positions, *model.fitted.fitted_at(model.design.rows_at({name: positions})))]


def _top(panels: list[list[Layer]]) -> float:
    bands = (layer for own in panels for layer in own if isinstance(layer, Band | Estimates))
    return parts.probability_top(max(float(band.high.max()) for band in bands))


def _single_predictor(models: list[Model], name: str) -> Illustration:
    first = models[0]
    variable, observed = first.design.variables[name], parts.observed_outcome(first)
    logistic, grouped = first.result.family == "logistic", bool(variable.levels)
    raw = [parts.points(parts.jittered(variable, variable.values), observed, faint=grouped or logistic)]
    layers = [_effect_layers(model, name) for model in models]
    top = _top(layers) if logistic else 1
    limits = (-0.04 * top, 1.04 * top) if logistic else None
    bare = logistic and (grouped or top < 1)
    if len(models) > 1 and not logistic:
        bands = [layer for own in layers for layer in own if not isinstance(layer, Curve)]
        ends = np.concatenate([observed, *(getattr(band, end) for band in bands for end in ("low", "high"))])
        reach = np.ptp(observed)
        low, high = max(ends.min(), observed.min() - reach), min(ends.max(), observed.max() + reach)
        limits = (float(low - 0.04 * (high - low)), float(high + 0.04 * (high - low)))
    panels = tuple(
        Panel(
            parts.axis_of(variable),
            Axis(first.fitted_axis, limits),
            tuple(own if bare else [*raw, *own]),
            parts.lettered(index, model.heading) if len(models) > 1 else "",
        )
        for index, (model, own) in enumerate(zip(models, layers, strict=True))
    )
    return illustration(
        f"{first.fitted_name} by {variable.label}" + (parts.in_model(first) if len(models) == 1 else ""),
        Plot(panels, 3 if len(panels) == 3 else min(2, len(panels))),
        f"Plot of {first.fitted_name} against {variable.label}, with the fitted values of "
        f"{', '.join(model.name for model in models)} and their confidence intervals.",
        first.result.n,
        None
        if bare
        else "Points at 0 and 1 are the observed outcomes."
        if logistic
        else "Small points are observations."
        if grouped
        else "Points are observations.",
        None
        if all(model.fitted.fit.perfect for model in models)
        else parts.band_note(
            models,
            "Large points are fitted values, and error bars show"
            if grouped
            else "Lines are fitted values, and shading shows",
        ),
        parts.geometric_note(models),
    )


def _observed_and_fitted(models: list[Model]) -> Illustration:
    first, panels = models[0], []
    observed = first.outcome.values
    for index, model in enumerate(models):
        fitted = (
            model.fitted.in_outcome_units(model.fitted.fit.fitted)
            if model.log_outcome
            else model.fitted.fit.fitted
        )
        ends = np.array([min(observed.min(), fitted.min()), max(observed.max(), fitted.max())])
        layers = (parts.points(fitted, observed), Guide(ends, ends))
        fitted_axis = Axis("Fitted value" + (f" ({first.outcome.unit})" if first.outcome.unit else ""))
        panels.append(
            Panel(fitted_axis, Axis(axis_label(first.outcome)), layers, parts.lettered(index, model.heading))
        )
    return illustration(
        f"Observed and fitted values of {first.outcome.label}",
        Plot(tuple(panels), 2),
        f"Scatterplots of observed against fitted {first.outcome.label}, one for each model.",
        first.result.n,
        "The dashed line marks a perfect fit.",
        parts.geometric_note(models),
    )


def probability_figure(model: Model) -> Illustration | None:
    """With one predictor, the fit figure is this already."""
    predictors = model.design.formula.predictors
    if model.result.family != "logistic" or len(predictors) < 2:
        return None
    shown = predictors[:12]
    factors = sum(bool(model.design.variables[name].levels) for name in predictors)
    held = ["other numeric predictors are held at their means"] * (factors < len(predictors))
    held += ["other factors are averaged equally over their levels"] * bool(factors)
    layers = [_effect_layers(model, name) for name in shown]
    axis = Axis("Probability", (0, _top(layers)))
    panels = tuple(
        Panel(parts.axis_of(model.design.variables[name]), axis, tuple(own))
        for name, own in zip(shown, layers, strict=True)
    )
    return illustration(
        f"Predicted {model.fitted_name}{parts.in_model(model)}",
        Plot(panels, parts.columns_for(len(panels))),
        f"The predicted {model.fitted_name} across the values of each predictor, with confidence intervals.",
        0,
        "The first 12 predictors are shown." if len(shown) < len(predictors) else None,
        fill("In each panel, {}.", series(held)),
        parts.band_note(
            [model], "Shading and error bars show" if model.result.marginal_means else "Shading shows"
        ),
    )


def roc_figure(model: Model) -> Illustration | None:
    if model.result.family != "logistic" or not model.design.columns:
        return None
    false_positive, true_positive = roc_curve(model.fitted.fit)
    kept = np.unique(np.linspace(0, len(false_positive) - 1, 1000).astype(int))
    diagonal, limits = np.array([0.0, 1.0]), (-0.01, 1.01)
    layers = (Guide(diagonal, diagonal), Curve(false_positive[kept], true_positive[kept]))
    auc = model.notation.bounded(model.result.fit.auc)
    return illustration(
        f"Receiver operating characteristic curve for {event_name(model.outcome)}{parts.in_model(model)}",
        Plot(
            (
                Panel(
                    Axis("False positive rate", limits),
                    Axis("True positive rate", limits),
                    layers,
                    square=True,
                ),
            )
        ),
        f"ROC curve with an area of {auc} under it.",
        0,
        f"The area under the curve is {auc}, in the data that the model was fitted to. The dashed line marks chance.",
    )
