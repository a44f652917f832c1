"""The sample and its variables, as a kind of analysis."""

from collections.abc import Mapping
from typing import Any

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.run import run_descriptives
from reportgen.analyses.descriptives.tables import tests_used
from reportgen.analyses.descriptives.views import SampleView, VariableView
from reportgen.analyses.kind import Frame, Kind, Rows
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Named


def _views(context: Context) -> dict[str, object]:
    variables = {name: VariableView(context, name) for name in context.results.descriptives}
    return {"sample": SampleView(context), "variables": Named(variables)}


def _methods(context: Context) -> list[Sentence]:
    return [Sentence("sample.tests", tests=used)] if (used := tests_used(context)) else []


def _overall_rows(results: Mapping[str, Any]) -> Rows:
    return (((name,), own | {"labels": None, "by": None}) for name, own in results["descriptives"].items())


def _group_rows(results: Mapping[str, Any]) -> Rows:
    return (
        ((name, key), group | {"labels": None})
        for name, own in results["descriptives"].items()
        for key, group in (own["by"] or {}).items()
    )


DESCRIPTIVES = Kind(
    key="descriptives",
    run=run_descriptives,
    views=_views,
    methods=_methods,
    headlines=lambda context: [("Observations analyzed", f"{context.results.data.rows_analysed:,}")],
    frames=(
        Frame("descriptives", ("variable",), _overall_rows),
        Frame("descriptives_by_group", ("variable", "group"), _group_rows),
    ),
)
