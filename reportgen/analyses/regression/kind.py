"""Regression models as a kind of analysis."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any

from reportgen.analyses.context import Context
from reportgen.analyses.kind import Frame, Kind, Rows, entries
from reportgen.analyses.regression.report.groups import groups_of
from reportgen.analyses.regression.report.text.methods import methods
from reportgen.analyses.regression.report.views.groups import GroupView, Models
from reportgen.analyses.regression.report.views.models import ModelView
from reportgen.analyses.regression.run import run_models
from reportgen.document.nodes import plain_text


def _views(context: Context) -> dict[str, object]:
    groups = groups_of(context)
    views = {model.id: ModelView(model) for group in groups for model in group.models}
    return {
        "models": Models(context, {name: views[name] for name in context.results.models}),
        "groups": [GroupView(group, views, len(groups) == 1) for group in groups],
    }


def _headlines(context: Context) -> Iterator[tuple[str, str]]:
    for view in context.views["models"]:
        heading = plain_text(view.heading._content())
        if view.test:
            yield heading, plain_text(view._content())
        for effect in view.effects:
            if effect.estimate or effect.test:
                yield f"{heading}: {plain_text(effect.name._content())}", plain_text(effect._content())


def _model_rows(results: Mapping[str, Any]) -> Rows:
    return (
        ((name,), {"n": model["n"], **model["fit"], "test": model["test"]})
        for name, model in results["models"].items()
    )


def _effect_rows(results: Mapping[str, Any]) -> Rows:
    nested = ("differences", "equations", "per_step")
    return (
        (keys, {**cells, **dict.fromkeys(nested)}) for keys, cells in entries("models", "effects")(results)
    )


def _twice_nested(part: str) -> Callable[[Mapping[str, Any]], Rows]:
    return lambda results: (
        ((*keys, name), cells)
        for keys, inner in entries("models", part)(results)
        for name, cells in inner.items()
    )


MODELS = Kind(
    key="models",
    run=run_models,
    views=_views,
    methods=methods,
    headlines=_headlines,
    frames=(
        Frame("models", ("model",), _model_rows),
        Frame("coefficients", ("model", "coefficient"), entries("models", "coefficients")),
        Frame("terms", ("model", "term"), entries("models", "terms")),
        Frame("effects", ("model", "effect"), _effect_rows),
        Frame("crude", ("model", "coefficient"), entries("models", "crude")),
        Frame("contrasts", ("model", "set", "contrast"), _twice_nested("contrasts")),
        Frame("means", ("model", "factor", "level"), _twice_nested("marginal_means")),
        Frame("equations", ("model", "category", "coefficient"), _twice_nested("equations")),
        Frame("thresholds", ("model", "threshold"), entries("models", "thresholds")),
        Frame("random", ("model", "grouping"), entries("models", "random")),
    ),
)
