"""Diagnostic plots for each family, and added-variable plots."""

import numpy as np
from scipy import special

from reportgen.analysis.robustness import influential_rows
from reportgen.apa.plots import parts
from reportgen.apa.plots.parts import Illustration, illustration
from reportgen.apa.subjects import Model
from reportgen.apa.wording import sentence_text
from reportgen.document.inlines import fill
from reportgen.figures.plot import Axis, Band, Curve, Estimates, Guide, Layer, Panel, Plot, Points, Rule
from reportgen.figures.thinning import visible_rows
from reportgen.stats.distributions import critical_value
from reportgen.stats.residuals import quantile_residuals
from reportgen.support.arrays import Floats

_SMOOTHED_FROM = 30  # rows; with fewer, a smoother only traces noise
_MOST_ADDED = 12


def diagnostics_figure(model: Model) -> Illustration | None:
    fit, level = model.fitted.fit, model.notation.percent_level()
    if fit.perfect or not model.design.columns:
        return None
    if model.result.family == "logistic":
        distances = (Rule(y=0), parts.points(model.fitted.input.cases.astype(float), fit.cooks_distance))
        by_case = Panel(Axis("Observation"), Axis("Cook’s distance"), distances, "D. Cook’s distance")
        panels = [*_binned(model), _influence(model, 2), by_case]
        note = (
            "Panels A and B group the observations by fitted probability. Shading in Panel A shows where "
            f"{level} of the group means should fall; error bars in Panel B are {level} Wilson intervals."
        )
    else:
        counts = fit.likelihood is not None
        seed = model.subject.analysis.results.seed
        standardized = quantile_residuals(fit, seed) if counts else fit.standardized_residuals
        name = "Quantile residual" if counts else "Standardized residual"
        unit = (
            f" ({model.outcome.unit})" if model.outcome.unit and not counts and not model.log_outcome else ""
        )
        scale = " (log scale)" if model.log_outcome else unit
        fitted = Axis("Fitted count (log scale)", log=True) if counts else Axis(f"Fitted value{scale}")
        residuals = standardized if counts else fit.pearson_residuals
        first = Panel(
            fitted,
            Axis(name if counts else f"Residual{scale}"),
            (Rule(y=0), *_trend(model, residuals)),
            "A. Residuals and fitted values",
        )
        spread = Panel(
            fitted, Axis(f"√|{name}|"), _trend(model, np.sqrt(np.abs(standardized))), "C. Scale–location"
        )
        panels = [first, _quantiles(standardized, name, model.notation.level), spread, _influence(model, 3)]
        note = "Residuals in Panels A to C are randomized quantile residuals. " * counts
        note += "Curves in Panels A and C are local averages. " * any(
            isinstance(layer, Curve) for layer in first.layers
        )
        note += f"Shading in Panel B is a pointwise {level} envelope for a normal distribution."
    flagged = len(influential_rows(fit)) > 0
    return illustration(
        f"Diagnostic plots for {model.name}",
        Plot(tuple(panels), 2),
        f"Diagnostic plots for {model.name}: {'; '.join(panel.title[3:] for panel in panels)}.",
        fit.n,
        note,
        fill(
            "Dashed contours, where in range, mark Cook’s *D* of 0.5 and 1{}.",
            "; influential observations are numbered" * flagged,
        ),
        "An observation with a leverage of 1 has no standardized residual and is drawn at 0."
        if fit.leverage.max() == 1
        else None,
    )


def _trend(model: Model, y: Floats) -> tuple[Layer, ...]:
    """Points against the fitted values, with a local linear smoother through the means of narrow bins."""
    fit = model.fitted.fit
    scatter, known = parts.points(fit.fitted, y), np.isfinite(y)
    x, y = (np.log(fit.fitted) if fit.likelihood else fit.fitted)[known], y[known]
    if len(x) < _SMOOTHED_FROM or not np.ptp(x):
        return (scatter,)
    bins = ((x - x.min()) * (199.99 / np.ptp(x))).astype(int)
    counts = np.bincount(bins)
    used = counts > 0
    if used.sum() < 10:
        return (scatter,)
    xs, ys, counts = (
        np.bincount(bins, x)[used] / counts[used],
        np.bincount(bins, y)[used] / counts[used],
        counts[used],
    )
    grid = parts.span_of(np.interp([0.01, 0.99], np.cumsum(counts) / len(x), xs))[::2]
    smooth = []
    for center in grid:
        distance = np.abs(xs - center)
        order = np.argsort(distance)
        reach = distance[order][max(4, np.searchsorted(np.cumsum(counts[order]), 0.75 * len(x)))]
        weights = counts * np.clip(1 - (distance / reach) ** 3, 0, 1) ** 3
        line = np.column_stack([np.ones(len(xs)), (xs - center) / reach]) * np.sqrt(weights)[:, None]
        smooth.append(np.linalg.lstsq(line, ys * np.sqrt(weights))[0][0])
    return scatter, Curve(np.exp(grid) if fit.likelihood else grid, np.array(smooth))


def _quantiles(residuals: Floats, name: str, level: float) -> Panel:
    ordered = np.sort(residuals[np.isfinite(residuals)])
    n = len(ordered)
    expected = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    shown = visible_rows(expected, ordered, parts.MOST_POINTS)
    ranks = np.unique(np.searchsorted(expected, parts.span_of(expected)).clip(0, n - 1))
    low, high = (
        special.ndtri(special.betaincinv(ranks + 1, n - ranks, (1 + side * level) / 2)) for side in (-1, 1)
    )
    layers = (
        Band(expected[ranks], low, high),
        Guide(expected[[0, -1]], expected[[0, -1]]),
        Points(expected[shown], ordered[shown]),
    )
    return Panel(Axis("Normal quantile"), Axis(name), layers, "B. Normal Q–Q")


def _influence(model: Model, index: int) -> Panel:
    fit = model.fitted.fit
    flagged = influential_rows(fit)
    worst = flagged[np.argsort(-np.nan_to_num(fit.cooks_distance[flagged], nan=np.inf))][:3]
    labels = {int(row): f"{model.fitted.input.cases[row]:,}" for row in worst}
    leverage = np.linspace(0, min(1.1 * fit.leverage.max(), 0.999), 81)[1:]
    contours = [
        Guide(
            leverage, side * np.sqrt(distance * fit.basis.size * (1 - leverage) / leverage), f"{distance:g}"
        )
        for distance in (0.5, 1)
        for side in (1, -1)
    ]
    layers: tuple[Layer, ...] = (
        Rule(y=0),
        Rule(x=0),
        *contours,
        parts.points(fit.leverage, np.nan_to_num(fit.standardized_residuals), labels),
    )
    name = "Standardized Pearson residual" if fit.likelihood else "Standardized residual"
    return Panel(Axis("Leverage"), Axis(name), layers, parts.lettered(index, "Influence"))


def _binned(model: Model) -> list[Panel]:
    fit, z = model.fitted.fit, critical_value(model.notation.level)
    fitted = np.round(fit.fitted, 10)

    def groups(count: int) -> tuple[Floats, Floats, Floats, Floats]:
        edges = np.unique(np.quantile(fitted, np.linspace(0, 1, count + 1), method="lower"))
        bins = np.searchsorted(edges, fitted) if len(edges) <= 4 else np.searchsorted(edges[1:], fitted)
        sizes = np.bincount(bins)
        means = [
            np.bincount(bins, values)[sizes > 0] / sizes[sizes > 0]
            for values in (fitted, fit.y, fitted * (1 - fitted))
        ]
        return sizes[sizes > 0].astype(float), means[0], means[1], means[2]

    sizes, expected, observed, variance = groups(int(np.clip(fit.n**0.5, 2, 50)))
    margin = z * np.sqrt(variance / sizes)
    layers = (Band(expected, -margin, margin), Rule(y=0), Points(expected, observed - expected))
    residuals = Panel(Axis("Fitted probability"), Axis("Mean residual"), layers, "A. Binned residuals")

    sizes, expected, observed, _ = groups(int(np.clip(fit.n // 15, 2, 10)))
    center = (observed + z**2 / (2 * sizes)) / (1 + z**2 / sizes)
    margin = z * np.sqrt(observed * (1 - observed) / sizes + z**2 / (4 * sizes**2)) / (1 + z**2 / sizes)
    top = parts.probability_top(float(max(expected.max(), (center + margin).max())))
    diagonal, limits = np.array([0.0, top]), (-0.03 * top, 1.03 * top)
    marks = (Guide(diagonal, diagonal), Estimates(expected, observed, center - margin, center + margin))
    return [
        residuals,
        Panel(
            Axis("Fitted probability", limits), Axis("Observed proportion", limits), marks, "B. Calibration"
        ),
    ]


def added_variable_figure(model: Model) -> Illustration | None:
    fit, design = model.fitted.fit, model.design
    if fit.likelihood or len(design.formula.predictors) < 2:
        return None
    panels = []
    for column, contrast in zip(design.columns[:_MOST_ADDED], fit.basis.to_coefficients[1:], strict=False):
        slope = model.result.coefficients[column.key].estimate
        x = fit.basis.columns @ (contrast / (contrast @ contrast))
        ends = np.array([x.min(), x.max()])
        layers = (
            parts.points(x, slope * x + fit.pearson_residuals, most=parts.MOST_POINTS // 2),
            Curve(ends, slope * ends),
        )
        panels.append(
            Panel(Axis(parts.column_label(model, column)), Axis(sentence_text(model.scale_name)), layers)
        )
    return illustration(
        f"Added-variable plots for {model.name}",
        Plot(tuple(panels), parts.columns_for(len(panels))),
        f"Added-variable plots of {model.scale_name} against each predictor, with fitted lines.",
        2 * fit.n,
        "Both axes show residuals after adjustment for all other predictors, so each line’s slope is that "
        "predictor’s coefficient.",
        f"The first {_MOST_ADDED} coefficients are shown." if len(design.columns) > _MOST_ADDED else None,
    )
