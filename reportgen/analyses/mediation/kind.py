"""Mediations, as a kind of analysis."""

from collections.abc import Iterator, Mapping
from typing import Any

from reportgen.analyses.context import Context
from reportgen.analyses.kind import Frame, Kind, Rows
from reportgen.analyses.mediation.effect_view import EffectView
from reportgen.analyses.mediation.entry import Entry
from reportgen.analyses.mediation.run import run_mediations
from reportgen.analyses.mediation.text import methods
from reportgen.analyses.mediation.views import MediationView
from reportgen.apa.views import Named
from reportgen.document.nodes import plain_text


def _views(context: Context) -> dict[str, object]:
    return {
        "mediations": Named({name: MediationView(Entry(context, name)) for name in context.spec.mediations})
    }


def _headlines(context: Context) -> Iterator[tuple[str, str]]:
    for entry in (Entry(context, name) for name in context.spec.mediations):
        ends = f"{entry.label(entry.spec.x)} on {entry.label(entry.spec.y)}"
        for what, effects in (
            ("Indirect effect", entry.result.indirect),
            ("Index for the effect", entry.result.index),
        ):
            for key, found in effects.items():
                printed = plain_text(EffectView(entry, found)._content())
                yield f"{what} of {ends} through {', '.join(entry.chain(key))}", printed


def _rows(results: Mapping[str, Any]) -> Rows:
    for name, result in results["mediations"].items():
        for effect in ("a", "d", "b", "interaction", "indirect", "index"):
            yield from (((name, effect, key), cells) for key, cells in result[effect].items())
        for key, probed in result["conditional"].items():
            yield from (((name, f"indirect at {at}", key), cells) for at, cells in probed.items())
        yield from (
            ((name, effect, ""), result[effect])
            for effect in ("direct", "total", "total_indirect")
            if result[effect]
        )


MEDIATIONS = Kind(
    key="mediations",
    run=run_mediations,
    views=_views,
    methods=methods,
    headlines=_headlines,
    frames=(Frame("mediations", ("mediation", "effect", "through"), _rows),),
)
