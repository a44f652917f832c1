"""Pieces that several figures share."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from reportgen.apa.subjects import Model
from reportgen.apa.wording import axis_label, level_label, sentence_text, title_case
from reportgen.data.dataset import Variable
from reportgen.data.design import Column
from reportgen.document.inlines import Content, joined, run
from reportgen.document.nodes import Figure, plain_text
from reportgen.figures.plot import Axis, Band, Curve, Layer, Plot, Points
from reportgen.figures.thinning import GOLDEN, visible_rows
from reportgen.support.arrays import Floats

MOST_POINTS = 4000


@dataclass(frozen=True)
class Illustration:
    figure: Figure
    plot: Plot


def illustration(title: Content, plot: Plot, alt_text: str, n: int, *notes: Content | None) -> Illustration:
    """`n` is the number of rows behind any points. The anchor is set when the figure is used."""
    thinned = (
        "Only a sample of the points is drawn, and it includes the outlying ones."
        if n > MOST_POINTS
        else None
    )
    note = joined(" ", dict.fromkeys(run(note) for note in (*notes, thinned) if note))
    return Illustration(Figure("", title_case(title), alt_text, note), plot)


def points(
    x: Floats,
    y: Floats,
    labels: Mapping[int, str] | None = None,
    series: int | None = None,
    faint: bool = False,
    most: int = MOST_POINTS,
) -> Points:
    """Labels are by row."""
    rows = np.union1d(visible_rows(x, y, most), np.array(list(labels or ()), dtype=np.intp))
    by_position = {int(np.searchsorted(rows, row)): text for row, text in (labels or {}).items()}
    return Points(x[rows], y[rows], series, by_position, faint)


def axis_of(variable: Variable) -> Axis:
    return Axis(
        axis_label(variable),
        categories=tuple(sentence_text(level_label(variable, level)) for level in variable.levels),
    )


def column_label(model: Model, column: Column) -> str:
    """Figures have no markup, so a power takes superscript digits."""
    raised = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
    pieces = (
        n if isinstance(n, str) else plain_text((n,)).translate(raised) for n in model.column_name(column)
    )
    return sentence_text("".join(pieces))


def jittered(variable: Variable, values: Floats) -> Floats:
    return values + (np.arange(len(values)) * GOLDEN % 1 - 0.5) * 0.3 if variable.levels else values


def span_of(values: Floats) -> Floats:
    return np.linspace(values.min(), values.max(), 80)


def observed_outcome(model: Model) -> Floats:
    return model.outcome.values / model.exposure.values if model.exposure else model.outcome.values


def fitted_curve(
    model: Model, name: str, x: Floats, held: Mapping[str, float], series: int | None = None
) -> list[Layer]:
    estimate, low, high = model.fitted.fitted_at(model.design.rows_at({**held, name: x}))
    return [Band(x, low, high, series), Curve(x, estimate, series)]


def band_note(models: list[Model], marks: str = "Shading shows") -> str:
    methods = {model.band_method for model in models}
    method = methods.pop() if len(methods) == 1 else ""
    return f"{marks} {method}{models[0].notation.percent_level()} confidence intervals."


def geometric_note(models: list[Model]) -> str | None:
    logged = any(model.log_outcome for model in models)
    return "Fits of a log-transformed outcome are geometric means, in the original units." if logged else None


def probability_top(highest: float) -> float:
    """The end of a probability axis, which is 1 unless that would flatten a rare event's curve."""
    return 1.0 if highest > 0.25 else 1.05 * highest


def columns_for(panels: int) -> int:
    return 2 if panels in (2, 4) else 3


def lettered(index: int, title: str) -> str:
    return f"{chr(ord('A') + index % 26)}. {title}"


def in_model(model: Model) -> str:
    return f" in {model.name}" if len(model.subject.models) > 1 else ""
