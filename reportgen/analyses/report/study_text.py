"""The text of one study: its views, and its body as blocks."""

from collections.abc import Mapping
from functools import partial

from markupsafe import Markup as Trusted

from reportgen.analyses.context import Context
from reportgen.analyses.kinds import KINDS
from reportgen.analyses.report.study_view import StudyView
from reportgen.analyses.run import Analysis
from reportgen.apa.exhibits import Exhibit, Exhibits
from reportgen.apa.prose import Prose, Section
from reportgen.apa.views import CURRENT_MARKUP, Named, Phrase
from reportgen.document.nodes import Block
from reportgen.document.numbering import APPENDIX
from reportgen.document.templating import Templates
from reportgen.errors import Place, Problems
from reportgen.references.citing import REFERENCE_LIST, cite
from reportgen.spec.own_text import own_text
from reportgen.spec.study import Paper
from reportgen.spec.style import Style

_SECTIONS = ("sample", "analysis", *(kind.key for kind in KINDS), "appendix")


def prose_with(templates: Templates, views: Mapping[str, object]) -> Prose:
    markup = CURRENT_MARKUP.get()
    everywhere = {
        "appendix_heading": Trusted(markup.block_token(APPENDIX)),
        "reference_list": Trusted(markup.block_token(REFERENCE_LIST)),
        "cite": lambda *keys, **form: Phrase(cite(*keys, **form)),
    }
    return Prose(templates, {**views, **everywhere})


def blocks_of(templates: Templates, body: str, place: Place, views: Mapping[str, object]) -> list[Block]:
    problems = Problems()
    with problems.collect(place), templates.errors_placed():
        blocks = CURRENT_MARKUP.get().parse(prose_with(templates, views).written(body))
    problems.raise_any()
    return blocks


class StudyText:
    def __init__(
        self, analysis: Analysis, style: Style, paper: Paper | None = None, heading: str = ""
    ) -> None:
        study, self._paper = analysis.study, paper
        position = list(paper.spec.studies).index(heading) if paper else 0
        prefix = f"study-{position + 1}" if paper else ""
        exhibits = Exhibits(study.spec.report.figures, study.spec.report.appendix, prefix, heading)
        self.context = Context(study, analysis.dataset, analysis.results, analysis.prepared, style, exhibits)
        for kind in KINDS:
            self.context.views.update(kind.views(self.context))
        sections = Named({name: Section(partial(self._section, name)) for name in _SECTIONS})
        self.views = self.context.views | {
            "study": StudyView(self.context, position == 0),
            "sections": sections,
        }

    @property
    def exhibits(self) -> dict[str, Exhibit]:
        return self.context.exhibits.by_anchor

    def _section(self, name: str) -> str:
        templates = own_text(self.context.study, self._paper)[0]
        return prose_with(templates, self.views).written(f"sections/{name}.md.jinja")

    def blocks(self) -> list[Block]:
        return blocks_of(*own_text(self.context.study, self._paper), self.views)
