"""Diagnostic panels of residuals and influence."""

import numpy as np
from scipy import special

from reportgen.families.fitted import DiagnosticPlot, PlotWords
from reportgen.figures.plot import Axis, Band, Curve, Guide, Layer, Panel, Plot, Points, Rule
from reportgen.figures.thinning import visible_rows
from reportgen.stats.fit import MeanFit
from reportgen.stats.residuals import quantile_residuals
from reportgen.support.arrays import Floats

MOST_POINTS = 4000
_SMOOTHED_FROM = 30  # rows; with fewer, a smoother only traces noise
_MOST_NUMBERED = 3


def scale_of(logged: bool, words: PlotWords) -> str:
    """What follows the name of an axis in the outcome's units."""
    if logged:
        return " (log scale)"
    return f" ({words.unit})" if words.unit else ""


def measure_plot(fit: MeanFit, logged: bool, words: PlotWords) -> DiagnosticPlot:
    scale = scale_of(logged, words)
    fitted, name = Axis(f"Fitted value{scale}"), "Standardized residual"
    first = trend_panel(fitted, fit.fitted, f"Residual{scale}", fit.pearson_residuals)
    return _four_panels(fit, first, fit.standardized_residuals, name, name, words, [])


def discrete_plot(
    fit: MeanFit, fitted: Axis, below: Floats, up_to: Floats, words: PlotWords
) -> DiagnosticPlot:
    residuals, name = quantile_residuals(below, up_to, words.seed), "Quantile residual"
    first = trend_panel(fitted, fit.fitted, name, residuals)
    notes = ["Residuals in Panels A to C are randomized quantile residuals."]
    return _four_panels(fit, first, residuals, name, "Standardized Pearson residual", words, notes)


def _four_panels(
    fit: MeanFit,
    first: Panel,
    residuals: Floats,
    name: str,
    by_leverage: str,
    words: PlotWords,
    notes: list[str],
) -> DiagnosticPlot:
    spread = _smoothed(fit.fitted, np.sqrt(np.abs(residuals)), first.x.log)
    panels = (
        first,
        quantile_panel(residuals, name, words.level, "B. Normal Q–Q"),
        Panel(first.x, Axis(f"√|{name}|"), spread, "C. Scale–location"),
        influence_panel(fit, by_leverage, words, "D. Influence"),
    )
    if any(isinstance(layer, Curve) for layer in first.layers):
        notes = [*notes, "Curves in Panels A and C are local averages."]
    envelope = f"Shading in Panel B is a pointwise {percent(words.level)} envelope for a normal distribution."
    return DiagnosticPlot(
        Plot(panels, 2), " ".join([*notes, envelope, influence_note(fit)]), fit.n > MOST_POINTS
    )


def percent(level: float) -> str:
    return f"{100 * level:g}%"


def lettered(index: int, title: str) -> str:
    return f"{chr(ord('A') + index)}. {title}"


def points(x: Floats, y: Floats, labels: dict[int, str] | None = None) -> Points:
    """The rows that draw the picture, with every labelled one among them."""
    labels = labels or {}
    rows = np.union1d(visible_rows(x, y, MOST_POINTS), np.array(list(labels), dtype=np.intp))
    return Points(
        x[rows], y[rows], labels={int(np.searchsorted(rows, row)): text for row, text in labels.items()}
    )


def trend_panel(axis: Axis, fitted: Floats, name: str, residuals: Floats) -> Panel:
    layers = (Rule(y=0), *_smoothed(fitted, residuals, axis.log))
    return Panel(axis, Axis(name), layers, "A. Residuals and fitted values")


def _smoothed(fitted: Floats, y: Floats, log: bool) -> tuple[Layer, ...]:
    """Points against the fitted values, with a local linear smoother through the means of narrow bins."""
    scatter, known = points(fitted, y), np.isfinite(y)
    x, y = (np.log(fitted) if log else fitted)[known], y[known]
    if len(x) < _SMOOTHED_FROM or not np.ptp(x):
        return (scatter,)
    bins = ((x - x.min()) * (199.99 / np.ptp(x))).astype(int)
    counts = np.bincount(bins)
    used = counts > 0
    if used.sum() < 10:
        return (scatter,)
    counts = counts[used]
    xs, ys = np.bincount(bins, x)[used] / counts, np.bincount(bins, y)[used] / counts
    start, end = np.interp([0.01, 0.99], np.cumsum(counts) / len(x), xs)
    grid, smooth = np.linspace(start, end, 41), []
    for center in grid:
        distance = np.abs(xs - center)
        order = np.argsort(distance)
        reach = distance[order][max(4, np.searchsorted(np.cumsum(counts[order]), 0.75 * len(x)))]
        weights = counts * np.clip(1 - (distance / reach) ** 3, 0, 1) ** 3
        line = np.column_stack([np.ones(len(xs)), (xs - center) / reach]) * np.sqrt(weights)[:, None]
        smooth.append(np.linalg.lstsq(line, ys * np.sqrt(weights))[0][0])
    return scatter, Curve(np.exp(grid) if log else grid, np.array(smooth))


def quantile_panel(residuals: Floats, name: str, level: float, title: str) -> Panel:
    ordered = np.sort(residuals[np.isfinite(residuals)])
    n = len(ordered)
    expected = special.ndtri((np.arange(1, n + 1) - 0.375) / (n + 0.25))
    ranks = np.unique(np.searchsorted(expected, np.linspace(expected[0], expected[-1], 80)).clip(0, n - 1))
    low, high = (
        special.ndtri(special.betaincinv(ranks + 1, n - ranks, (1 + side * level) / 2)) for side in (-1, 1)
    )
    diagonal = Guide(expected[[0, -1]], expected[[0, -1]])
    layers = (Band(expected[ranks], low, high), diagonal, points(expected, ordered))
    return Panel(Axis("Normal quantile"), Axis(name), layers, title)


def _numbered(distances: Floats, words: PlotWords) -> dict[int, str]:
    """The most influential of the rows whose Cook's D is above 1, or undefined."""
    distances = np.nan_to_num(distances, nan=np.inf)
    flagged = np.flatnonzero(distances > 1)
    worst = flagged[np.argsort(-distances[flagged])][:_MOST_NUMBERED]
    return {int(row): f"{words.cases[row]:,}" for row in worst}


def influence_panel(fit: MeanFit, name: str, words: PlotWords, title: str) -> Panel:
    leverage = np.linspace(0, min(1.1 * fit.leverage.max(), 0.999), 81)[1:]
    contours = [
        Guide(
            leverage, side * np.sqrt(distance * fit.basis.size * (1 - leverage) / leverage), f"{distance:g}"
        )
        for distance in (0.5, 1)
        for side in (1, -1)
    ]
    rows = points(
        fit.leverage, np.nan_to_num(fit.standardized_residuals), _numbered(fit.cooks_distance, words)
    )
    return Panel(Axis("Leverage"), Axis(name), (Rule(y=0), Rule(x=0), *contours, rows), title)


def influence_note(fit: MeanFit) -> str:
    note = "Dashed contours, where in range, mark Cook’s *D* of 0.5 and 1"
    note += "." if np.all(fit.cooks_distance <= 1) else "; the most influential observations are numbered."
    if fit.leverage.max() == 1:
        note += " An observation with a leverage of 1 has no standardized residual and is drawn at 0."
    return note


def distance_panel(distances: Floats, words: PlotWords, title: str) -> Panel:
    layers = (Rule(y=0), points(words.cases.astype(float), distances))
    return Panel(Axis("Observation", whole=True), Axis("Cook’s distance"), layers, title)
