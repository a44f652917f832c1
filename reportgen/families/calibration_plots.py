"""Diagnostic panels that set fitted probabilities against observed proportions."""

import numpy as np

from reportgen.families.fitted import DiagnosticPlot, PlotWords
from reportgen.families.residual_plots import (
    MOST_POINTS,
    distance_panel,
    influence_note,
    influence_panel,
    percent,
)
from reportgen.figures.plot import Axis, Band, Estimates, Guide, Panel, Plot, Points, Rule
from reportgen.stats.distributions import critical_value
from reportgen.stats.fit import MeanFit
from reportgen.support.arrays import Floats


def event_plot(fit: MeanFit, events: Floats, words: PlotWords) -> DiagnosticPlot:
    panels = (
        binned_panel(fit.fitted, events, words.level, "A. Binned residuals"),
        calibration_panel(fit.fitted, events, words.level, "B. Calibration"),
        influence_panel(fit, "Standardized Pearson residual", words, "C. Influence"),
        distance_panel(fit.cooks_distance, words, "D. Cook’s distance"),
    )
    level = percent(words.level)
    note = (
        f"Panels A and B group the observations by fitted probability. Shading in Panel A shows where {level} of "
        f"the group means should fall; error bars in Panel B are {level} Wilson intervals. {influence_note(fit)}"
    )
    return DiagnosticPlot(Plot(panels, 2), note, fit.n > MOST_POINTS)


def _groups(fitted: Floats, events: Floats, count: int) -> tuple[Floats, Floats, Floats, Floats]:
    """Their sizes, and their mean fitted probability, outcome and variance."""
    fitted = np.round(fitted, 10)
    edges = np.unique(np.quantile(fitted, np.linspace(0, 1, count + 1), method="lower"))
    bins = np.searchsorted(edges, fitted) if len(edges) <= 4 else np.searchsorted(edges[1:], fitted)
    sizes = np.bincount(bins)
    used = sizes > 0
    expected, observed, variance = (
        np.bincount(bins, values)[used] / sizes[used] for values in (fitted, events, fitted * (1 - fitted))
    )
    return sizes[used].astype(float), expected, observed, variance


def binned_panel(fitted: Floats, events: Floats, level: float, title: str) -> Panel:
    sizes, expected, observed, variance = _groups(fitted, events, int(np.clip(len(fitted) ** 0.5, 2, 50)))
    margin = critical_value(level) * np.sqrt(variance / sizes)
    layers = (Band(expected, -margin, margin), Rule(y=0), Points(expected, observed - expected))
    return Panel(Axis("Fitted probability"), Axis("Mean residual"), layers, title)


def calibration_panel(fitted: Floats, events: Floats, level: float, title: str) -> Panel:
    sizes, expected, observed, _ = _groups(fitted, events, int(np.clip(len(fitted) // 15, 2, 10)))
    z = critical_value(level)
    center = (observed + z**2 / (2 * sizes)) / (1 + z**2 / sizes)
    margin = z * np.sqrt(observed * (1 - observed) / sizes + z**2 / (4 * sizes**2)) / (1 + z**2 / sizes)
    highest = float(max(expected.max(), (center + margin).max()))
    top = 1.0 if highest > 0.25 else 1.05 * highest  # rare events would crowd into a corner
    diagonal, limits = np.array([0.0, top]), (-0.03 * top, 1.03 * top)
    marks = (Guide(diagonal, diagonal), Estimates(expected, observed, center - margin, center + margin))
    return Panel(Axis("Fitted probability", limits), Axis("Observed proportion", limits), marks, title)
