"""Scatterplots of a pair, and scatterplot matrices."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement

import numpy as np

from reportgen.analysis.correlations import pair_data
from reportgen.apa.plots import parts
from reportgen.apa.plots.parts import Illustration, illustration
from reportgen.apa.subjects import Subject
from reportgen.apa.wording import axis_label
from reportgen.document.inlines import fill, series
from reportgen.figures.plot import Axis, Bars, Layer, Panel, Plot
from reportgen.stats.correlation import partialled

_MOST_IN_A_FIGURE = 8
_MOST_VARIABLES = 16


def scatter_figures(subject: Subject, name: str) -> list[Callable[[], Illustration]]:
    """A large matrix is split into blocks that each stay legible."""
    spec = subject.analysis.study.spec.correlations[name]
    count = len(spec.variables)
    if spec.method == "phi" or count > _MOST_VARIABLES:
        return []
    if count == 2:
        return [partial(_scatterplot, subject, name)]
    half = count if count <= _MOST_IN_A_FIGURE else (count + 1) // 2
    blocks = [block for block in (spec.variables[:half], spec.variables[half:]) if block]
    return [partial(_matrix, subject, name, *pair) for pair in combinations_with_replacement(blocks, 2)]


def _scatterplot(subject: Subject, name: str) -> Illustration:
    spec = subject.analysis.study.spec.correlations[name]
    x, y = map(subject.variable, spec.variables)
    rows, data = pair_data(subject.analysis.dataset, spec, (x.id, y.id))
    axes, values = (
        (parts.axis_of(x), parts.axis_of(y)),
        (parts.jittered(x, data[:, 0]), parts.jittered(y, data[::-1, 1])[::-1]),
    )
    if y.levels:  # categories run down a vertical axis, which would turn the correlation's sign
        axes = axes[0], replace(axes[1], categories=axes[1].categories[::-1])
        values = values[0], len(y.levels) - 1 - values[1]
    note = None
    if spec.controlling_for:
        residuals = partialled(data)
        axes = Axis(f"{axis_label(x)}, residual"), Axis(f"{axis_label(y)}, residual")
        values = residuals[:, 0], residuals[:, 1]
        controls = series(subject.variable(key).label for key in spec.controlling_for)
        note = fill("Both variables are shown as residuals from their regression on {}.", controls)
    return illustration(
        f"Scatterplot of {y.label} against {x.label}",
        Plot((Panel(*axes, (parts.points(*values),)),)),
        f"Scatterplot of {y.label} against {x.label}.",
        len(rows),
        fill("*N* = {}.", f"{len(rows):,}"),
        note,
    )


def _matrix(subject: Subject, name: str, across: list[str], down: list[str]) -> Illustration:
    spec = subject.analysis.study.spec.correlations[name]
    panels: list[Panel | None] = []
    for row, y in enumerate(map(subject.variable, down)):
        for position, x in enumerate(map(subject.variable, across)):
            if across == down and position > row:
                panels.append(None)
                continue
            present = ~np.isnan(x.values) & ~np.isnan(y.values)
            layer: Layer
            if x.id == y.id:
                counts, edges = np.histogram(x.values[present], bins=min(20, int(np.log2(present.sum())) + 3))
                layer = Bars(edges, counts.astype(float))
            else:
                layer = parts.points(x.values[present], y.values[present], most=parts.MOST_POINTS // 4)
            panels.append(Panel(Axis(axis_label(x)), Axis(axis_label(y)), (layer,)))

    def numbered(block: list[str]) -> str:
        return f"variables {spec.variables.index(block[0]) + 1}–{spec.variables.index(block[-1]) + 1}"

    which = numbered(across) if across == down else f"{numbered(down)} against {numbered(across)}"
    labels = ", ".join(subject.variable(key).label for key in dict.fromkeys(across + down))
    return illustration(
        f"Scatterplot matrix of {'the correlated variables' if across == spec.variables else which}",
        Plot(tuple(panels), len(across), matrix=True),
        f"Scatterplots of the pairs among {labels}.",
        4 * subject.analysis.dataset.rows,
        "The diagonal shows each variable’s histogram." if across == down else None,
        "Values are shown without adjustment for the control variables." if spec.controlling_for else None,
    )
