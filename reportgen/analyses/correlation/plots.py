"""Scatterplots of a pair, and scatterplot matrices."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import combinations_with_replacement

import numpy as np

from reportgen.analyses.correlation.entry import Entry
from reportgen.analyses.correlation.pair_data import plotted_values
from reportgen.apa.figure_parts import MOST_POINTS, Illustration, axis_of, columns_for, illustration, scatter
from reportgen.apa.wording import axis_label, sentence_text
from reportgen.document.inlines import fill, series
from reportgen.figures.plot import Axis, Bars, Layer, Panel, Plot
from reportgen.support.arrays import Floats

_MOST_IN_A_FIGURE = 8
_MOST_VARIABLES = 16
_MOST_PANELS = 9
_MARGIN = 0.05


def scatter_figures(entry: Entry) -> list[Callable[[], Illustration]]:
    """A large matrix is split into blocks that each stay legible."""
    spec, count = entry.spec, len(entry.spec.variables)
    if spec.method == "phi" or count > _MOST_VARIABLES or len(entry.ids) > _MOST_PANELS:
        return []
    if count == 2:
        return [partial(_scatterplot, entry)]
    half = count if count <= _MOST_IN_A_FIGURE else (count + 1) // 2
    blocks = [block for block in (spec.variables[:half], spec.variables[half:]) if block]
    return [
        partial(_matrix, entry, key, *pair)
        for key in entry.ids
        for pair in combinations_with_replacement(blocks, 2)
    ]


def _pair_values(entry: Entry, key: str) -> Floats:
    return plotted_values(entry.context.dataset, entry.spec, entry.context.prepared["correlations"][key])


def _spanning(axis: Axis, values: Floats) -> Axis:
    if axis.categories:
        return axis
    margin = _MARGIN * float(np.ptp(values))
    return replace(axis, limits=(float(values.min()) - margin, float(values.max()) + margin))


def _scatterplot(entry: Entry) -> Illustration:
    spec, context = entry.spec, entry.context
    x, y = map(entry.variable, spec.variables)
    samples = [_pair_values(entry, key) for key in entry.ids]
    across, up = axis_of(x, context.is_year(x.id)), axis_of(y, context.is_year(y.id))
    if spec.controlling_for or spec.within:
        form = "residual" if spec.controlling_for else "centered"
        across, up = Axis(f"{axis_label(x)}, {form}"), Axis(f"{axis_label(y)}, {form}")
    elif y.levels:  # categories run down a vertical axis, which would turn the correlation's sign
        up = replace(up, categories=up.categories[::-1])
        samples = [np.column_stack([each[:, 0], len(y.levels) - 1 - each[:, 1]]) for each in samples]
    together = np.concatenate(samples)
    if spec.by:
        across, up = _spanning(across, together[:, 0]), _spanning(up, together[:, 1])
    jittered = bool(across.categories or up.categories)
    panels = tuple(
        Panel(
            across,
            up,
            (scatter(each[:, 0], each[:, 1], faint=jittered),),
            sentence_text(entry.group_heading(key)) if spec.by else "",
        )
        for key, each in zip(entry.ids, samples, strict=True)
    )
    title = f"Scatterplot of {y.label} against {x.label}"
    if spec.by:
        title += f" by {context.variable(spec.by).label}"
    controls = series(entry.labels(spec.controlling_for))
    return illustration(
        title,
        Plot(panels, columns_for(len(panels))),
        f"{title}.",
        fill("*N* = {} {}.", f"{len(together):,}", context.row.plural),
        f"Values are centered on the mean of their {entry.units.singular}."
        if spec.within and entry.units
        else None,
        fill("Both variables are shown as residuals from their regression on {}.", controls)
        if controls
        else None,
        thinned=max(map(len, samples)) > MOST_POINTS,
    )


def _matrix(entry: Entry, key: str, across: list[str], down: list[str]) -> Illustration:
    spec, among, most = entry.spec, entry.context.prepared["correlations"][key], MOST_POINTS // 4
    panels: list[Panel | None] = []
    for row, y in enumerate(map(entry.variable, down)):
        for position, x in enumerate(map(entry.variable, across)):
            if across == down and position > row:
                panels.append(None)
                continue
            present = among & ~np.isnan(x.values) & ~np.isnan(y.values)
            layer: Layer
            if x.id == y.id:
                counts, edges = np.histogram(x.values[present], bins=min(20, int(np.log2(present.sum())) + 3))
                layer = Bars(edges, counts.astype(float))
            else:
                layer = scatter(x.values[present], y.values[present], most=most)
            axes = (Axis(axis_label(each), plain=entry.context.is_year(each.id)) for each in (x, y))
            panels.append(Panel(next(axes), next(axes), (layer,)))

    def numbered(block: list[str]) -> str:
        return f"variables {spec.variables.index(block[0]) + 1}–{spec.variables.index(block[-1]) + 1}"

    which = numbered(across) if across == down else f"{numbered(down)} against {numbered(across)}"
    title = f"Scatterplot matrix of {'the correlated variables' if across == spec.variables else which}"
    return illustration(
        f"{title} {entry.group(key)}" if spec.by else title,
        Plot(tuple(panels), len(across), matrix=True),
        f"Scatterplots of the pairs among {', '.join(entry.labels(list(dict.fromkeys(across + down))))}.",
        "The diagonal shows each variable’s histogram." if across == down else None,
        "Values are shown as observed, without adjustment." if spec.controlling_for or spec.within else None,
        thinned=max(pair.n for pair in entry.pairs(key).values()) > most,
    )
