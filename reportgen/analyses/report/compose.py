"""Runs the text's template on the views, and arranges the result as one document."""

from dataclasses import dataclass

from markupsafe import Markup as Trusted

from reportgen.analyses.context import Context
from reportgen.analyses.kinds import KINDS
from reportgen.analyses.report.study_view import StudyView
from reportgen.analyses.run import Analysis
from reportgen.apa.exhibits import Exhibits
from reportgen.apa.prose import Prose, Section
from reportgen.apa.sentences import CURRENT_WORDS
from reportgen.apa.views import CURRENT_MARKUP, Named, Phrase
from reportgen.document.markup import Markup
from reportgen.document.nodes import Document, Figure, Page, Table
from reportgen.document.numbering import APPENDIX, arrange
from reportgen.document.templating import Templates
from reportgen.document.ties import tied
from reportgen.errors import Place, Problems
from reportgen.figures.plot import Diagram, Plot
from reportgen.references.citing import REFERENCE_LIST, cite, with_references
from reportgen.spec.style import Style, load_style

_SECTIONS = ("sample", "analysis", *(kind.key for kind in KINDS), "appendix")
_MOST_HEADLINES = 200  # GitHub drops a job summary of more than 1 MiB


@dataclass(frozen=True)
class Draft:
    document: Document  # without pictures
    plots: dict[str, Plot | Diagram]  # by the figure's anchor


def _context_of(analysis: Analysis, style: Style) -> Context:
    report = analysis.study.spec.report
    exhibits = Exhibits(report.figures, report.appendix)
    context = Context(analysis.study, analysis.dataset, analysis.results, analysis.prepared, style, exhibits)
    for kind in KINDS:
        context.views.update(kind.views(context))
    return context


def key_results(analysis: Analysis) -> list[tuple[str, str]]:
    """The headline results of a study, as plain text."""
    context = _context_of(analysis, load_style(analysis.study))
    headlines = (headline for kind in KINDS for headline in kind.headlines(context))
    return [(what, result.replace("χ2", "χ²")) for what, result in headlines][:_MOST_HEADLINES]


class Composer:
    """Keeps the views and exhibits of one analysis, so that a change of text does not make them again."""

    def __init__(self, analysis: Analysis, style: Style) -> None:
        context = _context_of(analysis, style)
        self._spec, self._style, self._exhibits = context.spec, style, context.exhibits
        self._names = context.views | {"study": StudyView(context)}
        self._names["sections"] = Named({name: Section(name) for name in _SECTIONS})

    def compose(self, templates: Templates, body: str, place: Place) -> Draft:
        markup, problems = Markup(), Problems()
        token = CURRENT_MARKUP.set(markup)
        try:
            with problems.collect(place), templates.errors_placed():
                names = self._names | {
                    "appendix_heading": Trusted(markup.block_token(APPENDIX)),
                    "reference_list": Trusted(markup.block_token(REFERENCE_LIST)),
                    "cite": lambda *keys, **form: Phrase(cite(*keys, **form)),
                }
                prose = Prose(templates, names)
                CURRENT_WORDS.set(prose.words)
                blocks = markup.parse(prose.render(body, {}))
        finally:
            CURRENT_MARKUP.reset(token)
        problems.raise_any()

        exhibits, report, style = self._exhibits.by_anchor, self._spec.report, self._style
        arranged = arrange(
            blocks,
            {anchor: exhibit._node for anchor, exhibit in exhibits.items()},
            {anchor for anchor, exhibit in exhibits.items() if exhibit._supplementary},
            {Table: report.first_table, Figure: report.first_figure},
            style.placement == "end",
        )
        arranged = with_references(arranged, report.references, style.placement == "end")
        page = Page(style.paper, style.font, style.font_size, style.line_spacing)
        anchors = (block.anchor for block in arranged if isinstance(block, Figure))
        plots = {anchor: plot for anchor in anchors if (plot := exhibits[anchor]._plot)}
        return Draft(
            Document(self._spec.title, tuple(self._spec.authors), tuple(map(tied, arranged)), page), plots
        )
