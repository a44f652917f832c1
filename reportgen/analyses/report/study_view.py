"""The study as a whole, as templates see it."""

from reportgen.analyses.context import Context
from reportgen.analyses.kinds import KINDS
from reportgen.apa import numbers
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.sentences import Passage, Sentence
from reportgen.apa.views import Named, Phrase, View


class StudyView(View):
    def __init__(self, context: Context, is_first: bool) -> None:
        self._context = context
        notation, report = context.notation, context.spec.report
        self.level = Phrase(notation.percent_level())
        self.r2_level = Phrase(notation.percent_level(2 * notation.level - 1))
        self.alpha = Phrase(
            numbers.bounded(notation.alpha, max(2, len(numbers.as_typed(notation.alpha)) - 2))
        )
        self.is_first = is_first  # of the studies in a paper
        self.seed = Phrase(str(context.results.seed))
        self.effect_labels = report.effect_labels != "none"
        self.has_appendix, self.has_references = report.appendix, report.references
        self.software = Named({name: Phrase(version) for name, version in context.results.software.items()})

    @property
    def methods(self) -> Passage:
        own = [sentence for kind in KINDS for sentence in kind.methods(self._context)]
        tested = any(owner != ("descriptives",) for owner, _ in self._context.study.analyses())
        opening = Sentence("report.software", study=self, tested=tested or bool(own))
        return Passage([opening, *own, Sentence("report.effect_labels") if self.effect_labels else None])

    @property
    def resampling(self) -> object:
        return self._context.views["models"]._resampling

    @property
    def diagnostics_table(self) -> Exhibit | None:
        table: Exhibit | None = self._context.views["models"]._diagnostics_table
        return table
