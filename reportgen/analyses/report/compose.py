"""Runs the text's template on the views, and arranges the result as one document."""

from dataclasses import dataclass

from reportgen.analyses.kinds import KINDS
from reportgen.analyses.paper import PaperAnalysis, analyses_of
from reportgen.analyses.report.paper_text import PaperText
from reportgen.analyses.report.study_text import StudyText
from reportgen.analyses.run import Analysis
from reportgen.apa.views import CURRENT_MARKUP
from reportgen.document.markup import Markup
from reportgen.document.nodes import Document, Figure, Page, Table
from reportgen.document.numbering import arrange
from reportgen.document.ties import tied
from reportgen.figures.plot import Diagram, Plot
from reportgen.references.citing import with_references
from reportgen.spec.style import Style, load_style

_MOST_HEADLINES = 200  # GitHub drops a job summary of more than 1 MiB


@dataclass(frozen=True)
class Draft:
    document: Document  # without pictures
    plots: dict[str, Plot | Diagram]  # by the figure's anchor


def key_results(analysis: Analysis | PaperAnalysis) -> list[tuple[str, str]]:
    """The headline results, as plain text."""
    style, rows = load_style(analysis.study), []
    for heading, each in analyses_of(analysis):
        context = StudyText(each, style).context
        for what, result in (headline for kind in KINDS for headline in kind.headlines(context)):
            rows.append((f"{heading}: {what}" if heading else what, result.replace("χ2", "χ²")))
    return rows[:_MOST_HEADLINES]


class Composer:
    """Keeps the views and exhibits of one analysis, so that a change of text does not make them again."""

    def __init__(self, analysis: Analysis | PaperAnalysis, style: Style) -> None:
        self._spec, self._style = analysis.study.spec, style
        self._text = (
            PaperText(analysis, style) if isinstance(analysis, PaperAnalysis) else StudyText(analysis, style)
        )

    def compose(self) -> Draft:
        token = CURRENT_MARKUP.set(Markup())
        try:
            blocks = self._text.blocks()
        finally:
            CURRENT_MARKUP.reset(token)
        exhibits, report, style = self._text.exhibits, self._spec.report, self._style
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
