"""Runs the text's template on the views, and arranges the result as one document."""

from dataclasses import dataclass

from markupsafe import Markup as Trusted

from reportgen.analysis.run import Analysis
from reportgen.apa.prose import Prose, Section
from reportgen.apa.subjects import Subject
from reportgen.apa.views.base import CURRENT_MARKUP, Exhibits, Named
from reportgen.apa.views.report import top_level_names
from reportgen.document.markup import Markup
from reportgen.document.nodes import Document, Figure, Page, Table
from reportgen.document.numbering import APPENDIX, arrange
from reportgen.document.templating import Templates
from reportgen.document.ties import tied
from reportgen.errors import Place, Problems
from reportgen.figures.plot import Plot
from reportgen.spec.style import Style

_SECTIONS = ("sample", "analysis", "descriptives", "correlations", "models", "comparisons", "appendix")


@dataclass(frozen=True)
class Draft:
    document: Document  # without pictures
    plots: dict[str, Plot]  # by the figure's anchor


class Composer:
    """Keeps the views and exhibits of one analysis, so that a change of text does not make them again."""

    def __init__(self, analysis: Analysis, style: Style) -> None:
        self._spec, self._style, self._exhibits = analysis.study.spec, style, Exhibits()
        self._names = top_level_names(Subject(analysis, style), self._exhibits)
        self._names["sections"] = Named({name: Section(name) for name in _SECTIONS})

    def compose(self, templates: Templates, body: str, place: Place) -> Draft:
        markup, problems = Markup(), Problems()
        token = CURRENT_MARKUP.set(markup)
        try:
            with problems.collect(place), templates.errors_placed():
                names = self._names | {"appendix_heading": Trusted(markup.block_token(APPENDIX))}
                blocks = markup.parse(Prose(templates, names).render(body, {}))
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
        page = Page(style.paper, style.font, style.font_size, style.line_spacing)
        anchors = (block.anchor for block in arranged if isinstance(block, Figure))
        plots = {anchor: plot for anchor in anchors if (plot := exhibits[anchor]._plot)}
        return Draft(
            Document(self._spec.title, tuple(self._spec.authors), tuple(map(tied, arranged)), page), plots
        )
