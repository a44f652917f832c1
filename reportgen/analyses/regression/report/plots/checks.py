"""Figures for checking a model: its family's diagnostic plots, added-variable plots and the ROC curve."""

from itertools import islice

import numpy as np

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.effects import in_model
from reportgen.analyses.regression.report.tables.entries import random_names
from reportgen.apa.figure_parts import (
    MOST_POINTS,
    Illustration,
    columns_for,
    figure_text,
    illustration,
    points,
)
from reportgen.apa.wording import sentence_text
from reportgen.document.inlines import fill
from reportgen.figures.plot import Axis, Curve, Guide, Panel, Plot

_MOST_ADDED = 12
_ROC_POINTS = 1000


def diagnostics_figure(model: Model) -> Illustration | None:
    design = model.design
    if model.result.perfect or not (design.columns or model.result.random):
        return None
    names = {term.key: model.term_name(term) for term in design.formula.terms}
    names |= (
        {column.key: model.column_name(column) for column in design.columns}
        | random_names(model)
        | {"intercept": ("intercept",)}
    )
    categories = tuple(level.label for level in model.outcome.levels)
    found = model.arrays.diagnostic_plot(
        {key: figure_text(name) for key, name in names.items()}, categories, model.context.results.seed
    )
    name = model.full_name
    titles = "; ".join(panel.title for panel in found.plot.panels if panel)
    return illustration(
        f"diagnostic plots for {name}",
        found.plot,
        f"Diagnostic plots for {name}: {titles}.",
        fill(found.note),
        thinned=found.thinned,
    )


def added_variable_figure(model: Model) -> Illustration | None:
    design = model.design
    if model.result.fit.r2 is None or len(design.formula.predictors) < 2:
        return None
    panels = []
    for column, (x, y) in islice(
        zip(design.columns, model.arrays.added_variables(), strict=True), _MOST_ADDED
    ):
        ends = np.array([x.min(), x.max()])
        layers = (
            points(x, y, most=MOST_POINTS // 2),
            Curve(ends, model.coefficients[column.key].estimate * ends),
        )
        panels.append(
            Panel(Axis(figure_text(model.column_name(column))), Axis(sentence_text(model.scale_name)), layers)
        )
    return illustration(
        f"added-variable plots for {model.name}",
        Plot(tuple(panels), columns_for(len(panels))),
        f"Added-variable plots of {model.scale_name} against each predictor, with fitted lines.",
        "Both axes show residuals after adjustment for all other predictors, so each line’s slope is "
        "that predictor’s coefficient.",
        f"The first {_MOST_ADDED} coefficients are shown." if len(design.columns) > _MOST_ADDED else None,
        thinned=2 * model.result.n > MOST_POINTS,
    )


def roc_figure(model: Model) -> Illustration | None:
    curve = model.arrays.roc_curve() if model.design.columns else None
    if curve is None:
        return None
    kept = np.unique(np.linspace(0, len(curve[0]) - 1, _ROC_POINTS).astype(int))
    diagonal, limits = np.array([0.0, 1.0]), (-0.01, 1.01)
    layers = (Guide(diagonal, diagonal), Curve(curve[0][kept], curve[1][kept]))
    auc = model.notation.bounded(model.result.fit.auc)
    return illustration(
        f"receiver operating characteristic curve for {model.event}{in_model(model)}",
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
        f"The area under the curve is {auc}, in the data that the model was fitted to. The dashed line marks chance.",
    )
