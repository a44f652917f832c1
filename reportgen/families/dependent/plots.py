"""Diagnostic plots of mixed models and of series."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

import numpy as np

from reportgen.families.fitted import DiagnosticPlot, PlotWords
from reportgen.families.model_data import RandomBlock
from reportgen.families.residual_plots import (
    MOST_POINTS,
    lettered,
    percent,
    points,
    quantile_panel,
    scale_of,
    trend_panel,
)
from reportgen.figures.plot import Axis, Band, Curve, Panel, Plot, Points, Rule
from reportgen.stats.distributions import critical_value
from reportgen.stats.mixed.results import TermFit
from reportgen.support.arrays import Floats

_Terms = Sequence[tuple[RandomBlock, TermFit]]

_MOST_PANELS = 12
_MOST_LAGS = 20


def normal_panels(
    fitted: Floats, residuals: Floats, name: str, logged: bool, words: PlotWords
) -> list[Panel]:
    return [
        trend_panel(Axis(f"Fitted value{scale_of(logged, words)}"), fitted, name, residuals),
        quantile_panel(residuals / residuals.std(), "Standardized residual", words.level, "B. Residual Q–Q"),
    ]


def mixed_plot(of_residuals: list[Panel], note: str, terms: _Terms, words: PlotWords) -> DiagnosticPlot:
    groupings = {block.grouping: _influence_panel(block, term) for block, term in terms}
    room = max(_MOST_PANELS - len(of_residuals) - len(groupings), 0)
    of_effects = list(islice(_effect_panels(terms, words), room + 1))
    others = [*of_effects[:room], *groupings.values()]
    panels = [
        replace(of_residuals[0], title="A. Residuals"),
        *of_residuals[1:],
        *(replace(each, title=lettered(at, each.title)) for at, each in enumerate(others, len(of_residuals))),
    ]
    notes = [
        "Fitted values and residuals are conditional on the random effects.",
        note,
        _smoother_note(panels[0]),
    ]
    if of_effects:
        which = f"the first {room} random effects" if len(of_effects) > room else "each random effect"
        notes.append(f"Q–Q plots show the conditional modes of {which} with a variance above zero.")
    if of_effects or len(of_residuals) > 1:
        notes.append(
            f"Shading in a Q–Q plot is a pointwise {percent(words.level)} envelope for a normal distribution."
        )
    notes.append("Cook’s distance is the approximate change in the fixed effects when one unit is left out.")
    plot = Plot(tuple(panels), 2 if len(panels) in (2, 4) else 3)
    return DiagnosticPlot(plot, " ".join(filter(None, notes)), len(terms[0][0].units) > MOST_POINTS)


def _effect_panels(terms: _Terms, words: PlotWords) -> Iterator[Panel]:
    for block, term in terms:
        for key, modes in zip(block.keys, term.modes.T, strict=True):
            if np.ptp(modes):
                name = "Intercept" if key == "intercept" else words.term_names.get(key, key)
                standard = (modes - modes.mean()) / modes.std(ddof=1)
                title = f"{block.label[0].upper()}{block.label[1:]}: {name}"
                yield quantile_panel(standard, "Standardized effect", words.level, title)


def _influence_panel(block: RandomBlock, term: TermFit) -> Panel:
    """The units are ranked, since their ids may identify people."""
    distances = np.sort(term.cooks_distance[np.isfinite(term.cooks_distance)])[::-1]
    ranks = np.arange(1.0, len(distances) + 1)
    layers = (Rule(y=0), points(ranks, distances)) if len(distances) else (Rule(y=0),)
    return Panel(Axis("Rank", whole=True), Axis("Cook’s distance"), layers, f"Influence by {block.label}")


def _smoother_note(panel: Panel) -> str:
    smoothed = any(isinstance(layer, Curve) for layer in panel.layers)
    return "The curve in Panel A is a local average." if smoothed else ""


def series_plot(fitted: Floats, whitened: Floats, logged: bool, words: PlotWords) -> DiagnosticPlot:
    """The rows are in the order of time."""
    n, name, centered = len(whitened), "Whitened residual", whitened - whitened.mean()
    lags = np.arange(1, min(max(n // 4, 2), _MOST_LAGS) + 1)
    correlations = np.array([centered[lag:] @ centered[:-lag] for lag in lags]) / (centered @ centered)
    margin = np.full(2, critical_value(words.level) / n**0.5)
    by_lag = (
        Band(np.array([0.5, lags[-1] + 0.5]), -margin, margin),
        Rule(y=0),
        Points(lags.astype(float), correlations),
    )
    in_order = (Rule(y=0), points(np.arange(1.0, n + 1), whitened))
    panels = (
        *normal_panels(fitted, whitened, name, logged, words),
        Panel(Axis("Position in the series", whole=True), Axis(name), in_order, "C. Residuals over time"),
        Panel(Axis("Lag", whole=True), Axis("Autocorrelation"), by_lag, "D. Remaining autocorrelation"),
    )
    notes = [
        "Residuals are whitened: the fitted autocorrelation has been removed from them.",
        _smoother_note(panels[0]),
        f"Shading in Panels B and D is a pointwise {percent(words.level)} envelope for independent normal errors.",
    ]
    return DiagnosticPlot(Plot(panels, 2), " ".join(filter(None, notes)), n > MOST_POINTS)
