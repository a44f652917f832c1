"""Mediations, as templates see them."""

from reportgen.analyses.mediation.effect_view import EffectView
from reportgen.analyses.mediation.entry import DIRECT, TOTAL, Entry
from reportgen.analyses.mediation.plots import path_diagram
from reportgen.analyses.mediation.tables import path_table
from reportgen.analyses.mediation.text import paragraphs
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage, Sentence
from reportgen.apa.views import Count, Named, Phrase, View, phrase
from reportgen.stats.results import Estimate


class MediationView(View):
    def __init__(self, entry: Entry) -> None:
        self._entry, spec, result = entry, entry.spec, entry.result

        def named(estimates: dict[str, Estimate]) -> Named[EffectView]:
            return Named({key: EffectView(entry, found) for key, found in estimates.items()})

        def path(start: str, end: str) -> EffectView:
            return EffectView(entry, entry.paths[start, end].estimate, entry.paths[start, end].symbol)

        self.kind, self.inference = Phrase(entry.kind), result.inference
        self.x, self.y = Phrase(entry.label(spec.x)), Phrase(entry.label(spec.y))
        self.mediators = [Phrase(entry.label(name)) for name in spec.mediators]
        self.covariates = [Phrase(entry.label(name)) for name in spec.covariates]
        self.moderator = phrase(spec.moderator and entry.label(spec.moderator))
        self.n, self.resamples = Count(result.n), Count(result.resamples)
        self.a = Named({name: path(spec.x, name) for name in spec.mediators})
        self.b = Named({name: path(name, spec.y) for name in spec.mediators})
        self.d, self.indirect = named(result.d), named(result.indirect)
        self.interaction, self.index = named(result.interaction), named(result.index)
        self.conditional = Named({name: named(probed) for name, probed in result.conditional.items()})
        self.direct = EffectView(entry, result.direct, DIRECT)
        self.total = EffectView(entry, result.total, TOTAL) if result.total else None
        self.total_indirect = EffectView(entry, result.total_indirect)

    @property
    def table(self) -> Exhibit | None:
        return self._entry.context.exhibits.table(
            (self._entry.name, "paths"), lambda: path_table(self._entry)
        )

    @property
    def figure(self) -> Exhibit | None:
        return self._entry.context.exhibits.figure(
            (self._entry.name, "diagram"), lambda: path_diagram(self._entry)
        )

    @property
    def _sentences(self) -> list[list[Sentence | None]]:
        return paragraphs(self._entry, self._entry.context.exhibits.present(self.table, self.figure))

    @property
    def text(self) -> Passage:
        return Passage(sentence for paragraph in self._sentences for sentence in paragraph)

    @property
    def paragraphs(self) -> list[Passage]:
        return list(map(Passage, self._sentences))
