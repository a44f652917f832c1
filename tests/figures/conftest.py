"""One plot of each kind that a report holds, plain or under strain."""

from collections.abc import Callable
from itertools import combinations

import numpy as np
import pytest

from reportgen.figures.plot import (
    Arrow,
    Axis,
    Band,
    Bars,
    Box,
    Curve,
    Diagram,
    Estimates,
    Guide,
    Panel,
    Plot,
    Points,
    Rule,
    Stacks,
    Traces,
)
from reportgen.figures.theme import Theme

LONG = "Mean self-reported socioeconomic status of the household at follow-up ($, 0–10)"
UNBROKEN = "Wellbeingandlifesatisfaction" * 3


def gallery(strained: bool, n: int = 60) -> dict[str, Plot]:
    rng = np.random.default_rng(1)
    big, small = (1e9, 1e-7) if strained else (1, 1)

    def name(plain: str, number: int = 0) -> str:
        return f"{number} {UNBROKEN if number % 3 == 2 else LONG}"[:80] if strained else plain

    def fit(series: int | None = None, faint: bool = False) -> tuple[Points, Band, Curve]:
        x, grid, slope = rng.normal(5, 1.5, n), np.linspace(1, 9, 50), 1 - (series or 0) / 3
        line, spread = slope * grid * small, (0.3 + (grid - 5) ** 2 / 30) * small
        return (
            Points(x * big, (slope * x + rng.normal(size=n)) * small, series, faint=faint),
            Band(grid * big, line - spread, line + spread, series),
            Curve(grid * big, line, series),
        )

    def scatter(number: int = 0, title: str = "") -> Panel:
        axes = (
            Axis(name(f"Presentation time {number} (s)", number)),
            Axis(name(f"Position error {number} (cm)", number + 1)),
        )
        return Panel(*axes, fit(), title and name(title, number))

    def names(count: int) -> tuple[str, ...]:
        return tuple(name(f"Condition {i + 1}", i) for i in range(count))

    def estimates(count: int, series: int | None = None, horizontal: bool = False) -> Estimates:
        centre = np.exp(rng.normal(0, 0.5, count))
        return Estimates(
            np.arange(count, dtype=float), centre, centre / 1.5, centre * 1.5, series, horizontal
        )

    def coefficients(count: int) -> Plot:
        axes = Axis(name("Odds ratio"), log=True), Axis(categories=names(count))
        return Plot((Panel(*axes, (Rule(x=1), estimates(count, horizontal=True))),))

    def means(count: int) -> Plot:
        x = rng.integers(count, size=n) + rng.uniform(-0.15, 0.15, n)
        layers = Points(x, rng.lognormal(0, 0.5, n), faint=True), estimates(count)
        return Plot((Panel(Axis(name("Group"), categories=names(count)), Axis(name("Score")), layers),))

    def matrix(count: int) -> Plot:
        data = rng.normal(5, 2, (count, n)) * np.resize([big, small, 100], count)[:, None]
        panels: list[Panel | None] = []
        for row, column in np.ndindex(count, count):
            counts, edges = np.histogram(data[row])
            layer = Bars(edges, counts.astype(float)) if row == column else Points(data[column], data[row])
            x, y = (Axis(name(f"Bill length {i} (mm)", i)) for i in (column, row))
            panels.append(Panel(x, y, (layer,)) if column <= row else None)
        return Plot(tuple(panels), count, matrix=True)

    residuals, leverage, h = np.sort(rng.normal(size=n)), rng.beta(2, 30, n), np.linspace(0.001, 0.4, 80)
    labels = {row: name(str(row + 1), row) for row in (0, n - 2, n - 1)}
    contours = [Guide(h, sign * np.sqrt(d * (1 - h) / h), f"D = {d}") for d in (0.5, 1) for sign in (1, -1)]
    fitted, quantiles = rng.normal(20, 4, n) * big, np.sort(rng.normal(size=n))
    smooth = Curve(np.sort(fitted), np.sin(np.sort(fitted) / big / 3) / 4)
    diagnostics = [
        ("A. Residuals", "Fitted value", (Points(fitted, residuals, labels=labels), smooth, Rule(y=0))),
        (
            "B. Normal Q–Q",
            "Quantile",
            (Points(quantiles, residuals), Band(quantiles, quantiles - 0.5, quantiles + 0.5)),
        ),
        ("C. Scale–location", "Fitted value", (Points(fitted, np.sqrt(abs(residuals))),)),
        ("D. Influence", "Leverage", (Points(leverage, residuals, labels=labels), *contours, Rule(y=0))),
    ]
    rate, unit = np.linspace(0, 1, 30), (0.0, 1.0)
    roc = Panel(
        Axis(name("1 − specificity"), unit),
        Axis(name("Sensitivity"), unit),
        (Guide(np.array(unit), np.array(unit)), Curve(np.repeat(rate, 2)[:-1], np.repeat(rate**0.3, 2)[1:])),
        square=True,
    )
    x, y = scatter().x, scatter().y
    by_series = tuple(layer for series in range(3) for layer in fit(series, faint=True))
    cells = Panel(Axis(name("Dose"), categories=names(3)), y, tuple(estimates(3, i) for i in range(4)))
    days, units = np.tile(np.arange(2001.0, 2007), 10), np.repeat(np.arange(10), 6)
    growth = (
        Traces(days, days - 2000 + units / 2 + rng.normal(size=60), units),
        Curve(days[:6], days[:6] - 1998),
    )
    joined = [
        Estimates(np.arange(3.0), e := rng.normal(2, 0.5, 3), e - 0.3, e + 0.3, i, joined=True)
        for i in (0, 1)
    ]
    joined += [
        Points(rng.integers(3, size=n).astype(float), rng.normal(2, 1, n), i, faint=True) for i in (0, 1)
    ]
    groups, stacks = (
        Axis(name("Dose"), categories=names(3)),
        Stacks(np.arange(3.0), rng.dirichlet([4] * 5, 3)),
    )
    return {
        "traces": Plot((Panel(Axis(name("Year"), plain=True, whole=True), Axis(name("Score")), growth),)),
        "joined": Plot((Panel(groups, Axis(name("Score")), tuple(joined)),), legend=names(2)),
        "stacks": Plot((Panel(groups, Axis(name("Probability")), (stacks,)),), legend=names(5)),
        "scatter": Plot((scatter(),)),
        "curves": Plot((Panel(x, y, (fit()[0], *(fit(i)[2] for i in range(10)))),), legend=names(10)),
        "interaction": Plot((Panel(x, y, by_series),), legend=names(3), legend_title=name("Species")),
        "cells": Plot((cells,), legend=names(4), legend_title=name("Group")),
        "means": means(4),
        "many means": means(20),
        "one coefficient": coefficients(1),
        "coefficients": coefficients(8),
        "sixty coefficients": coefficients(60),
        "eight models": Plot(tuple(scatter(0, "Linear model") for _ in range(8)), 2),
        "added variables": Plot(tuple(scatter(i) for i in range(11)), 3),
        "roc": Plot((roc,)),
        "two squares": Plot((roc, roc), 2),
        "square beside others": Plot((scatter(), roc, scatter()), 2),
        "diagnostics": Plot(
            tuple(Panel(Axis(name(x)), Axis("Residual"), layers, title) for title, x, layers in diagnostics),
            2,
        ),
        "block": Plot(tuple(matrix(5).panels[i] for i in (10, 11, 15, 16, 20, 21)), 2, matrix=True),
        "small matrix": matrix(3),
        "matrix": matrix(8),
    }


def diagrams(strained: bool) -> dict[str, Diagram]:
    def box(label: str, x: float, y: float) -> Box:
        return Box(f"{label} {LONG}"[:80] if strained else label, x, y)

    def arrow(start: Box, end: Box | Arrow, name: str, dashed: bool = False) -> Arrow:
        return Arrow(start, end, f"{name} = −0.42***", dashed)

    def parallel(heights: list[float], level: float) -> Diagram:
        x, y = box("Work stress", 0, level), box("Well-being", 1, level)
        mediators = [box(f"Sleep quality {i}", 0.5, height) for i, height in enumerate(heights)]
        arrows = [arrow(x, m, f"a{i}") for i, m in enumerate(mediators)]
        arrows += [arrow(m, y, f"b{i}") for i, m in enumerate(mediators)]
        return Diagram((x, *mediators, y), (*arrows, arrow(x, y, "c′", dashed=True)))

    def serial(*places: tuple[float, float]) -> Diagram:
        boxes = [box(f"Variable {i}", *place) for i, place in enumerate([(0, 0), *places, (1, 0)])]
        paths = (arrow(one, other, f"d{i}") for i, (one, other) in enumerate(combinations(boxes, 2)))
        return Diagram(tuple(boxes), tuple(paths))

    simple, moderator = parallel([1], 0), box("Social support", 0.05, 1)
    return {
        "simple": simple,
        "moderated": Diagram(
            (*simple.boxes, moderator), (arrow(moderator, simple.arrows[0], "w"), *simple.arrows)
        ),
        "two parallel": parallel([0, 1], 0.5),
        "three parallel": parallel([0, 2 / 3, 1], 1 / 3),
        "six parallel": parallel([0, 1 / 6, 2 / 6, 4 / 6, 5 / 6, 1], 0.5),
        "six above": parallel([i / 6 for i in range(1, 7)], 0),
        "two serial": serial((0.3, 1), (0.7, 1)),
        "three serial": serial((0.15, 0.65), (0.5, 1), (0.85, 0.65)),
        "three in a row": serial((0.15, 1), (0.5, 1), (0.85, 1)),
    }


@pytest.fixture(scope="session")
def theme() -> Theme:
    return Theme("Arial", ("#004578", "#d55e00", "#009e73"))


@pytest.fixture(name="diagrams", scope="session")
def diagrams_fixture() -> Callable[..., dict[str, Diagram]]:
    return diagrams


@pytest.fixture(name="gallery", scope="session")
def gallery_fixture() -> Callable[..., dict[str, Plot]]:
    return gallery
