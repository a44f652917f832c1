"""The document as LaTeX: report.tex compiles on its own, and report-body.tex goes into a manuscript."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reportgen.document.nodes import (
    Block,
    Document,
    Figure,
    Heading,
    Listing,
    Paragraph,
    Quotation,
    ReferenceEntry,
)
from reportgen.document.templating import Templates
from reportgen.writers.bibtex import bib_file
from reportgen.writers.latex_tables import LatexTable, floats, numbered, type_size, uncounted
from reportgen.writers.latex_text import Text, ascii_spelling, not_an_argument
from reportgen.writers.paper import note_size, picture_inches, text_area
from reportgen.writers.run_in import RunIn, with_run_ins
from reportgen.writers.sections import Section, sections
from reportgen.writers.table_fitting import Part
from reportgen.writers.text import byline, notes, passages

_HEADINGS = ("section", "subsection", "subsubsection", "paragraph", "subparagraph")
_SECTION_LEVELS = 2  # no table or figure floats past a heading of these levels
# Jinja's usual braces would clash with LaTeX's.
_DELIMITERS = {
    "variable_start_string": "<<",
    "variable_end_string": ">>",
    "block_start_string": "<%",
    "block_end_string": "%>",
    "comment_start_string": "<#",
    "comment_end_string": "#>",
    "keep_trailing_newline": True,
}


def write(document: Document, templates: Templates) -> dict[str, bytes]:
    characters = {character for passage in passages(document) for character in passage}
    text = Text(unicode=any(ascii_spelling(character) is None for character in characters))
    body = "\n\n".join(map(Body(document, text).section, sections(document)))
    pages = templates.render("page/report-pages.tex.jinja", {}, **_DELIMITERS)
    values = {
        "engine": "lualatex" if text.unicode else "pdflatex",
        "east_asian": any(character >= "\u2e80" for character in characters),
        "page": document.page,
        "font": re.sub(r"[^\w -]|_", "", document.page.font),
        "title": text.escape(document.title or ""),
        "byline": text.escape(byline(document)),
        "body": f"\\begingroup\n{pages}\n{body}\n\\par\\endgroup",
    }
    files = {
        name: templates.render(f"page/{name}.jinja", values, **_DELIMITERS).encode()
        for name in ("report.tex", "report-body.tex")
    }
    if entries := [block for block in document.blocks if isinstance(block, ReferenceEntry)]:
        files["report.bib"] = bib_file(entries, text).encode()
    return files


@dataclass(frozen=True)
class Body:
    document: Document
    text: Text

    def section(self, section: Section) -> str:
        latex = self.blocks(section.blocks)
        return (
            f"\\begin{{reportturnedpages}}\n{latex}\n\\end{{reportturnedpages}}"
            if section.landscape
            else latex
        )

    def blocks(self, blocks: Sequence[Block | Part]) -> str:
        merged = with_run_ins(blocks)
        neighbours = zip([None, *merged], merged, [*merged[1:], None], strict=False)
        return "\n\n".join("\n".join(self._lines(*three)) for three in neighbours)

    def _lines(self, before: object, block: Block | Part | RunIn, after: object) -> Iterator[str]:
        # What comes directly under a heading, or continues a table, may not float away from it.
        continues = isinstance(block, Part) and block.continued
        under_heading = isinstance(before, Heading) or (isinstance(before, RunIn) and not before.content)
        placement = "H" if under_heading or continues else "!htbp"
        match block:
            case Heading():
                if block.new_page:
                    yield r"\clearpage"
                elif block.level <= _SECTION_LEVELS or isinstance(after, Part | Figure):
                    yield r"\FloatBarrier"
                if isinstance(after, Part) and not floats(after):
                    yield r"\Needspace*{2.5in}"
                yield rf"\{_HEADINGS[block.level - 1]}*{{{self.text.inlines(block.content)}}}"
            case RunIn():
                if not block.content:
                    yield r"\FloatBarrier"
                # apa7 has no starred \subparagraph, and adds a full stop unless \@ marks one after a capital.
                heading = re.sub(r"[.?!:]$", r"\\@\g<0>", self.text.inlines(block.heading))
                yield rf"\{_HEADINGS[block.level - 1]}{{{heading}}}"
                yield self.text.inlines(block.content) or r"\mbox{}"
            case ReferenceEntry():
                yield rf"{{\raggedright\hangindent=0.5in {self.text.inlines(block.content)}\par}}"
            case Paragraph():
                yield self.text.inlines(block.content)
            case Quotation():
                yield from (r"\begin{quote}", not_an_argument(self.blocks(block.blocks)), r"\end{quote}")
            case Listing():
                yield from self._listing(block)
            case Part():
                if (continues or not floats(block)) and not under_heading:
                    yield r"\FloatBarrier"  # or it would overtake earlier tables
                yield from LatexTable(block, self.document.page, self.text).lines(placement)
            case Figure():
                yield from self._figure(block, placement)

    def _listing(self, listing: Listing) -> Iterator[str]:
        kind = "itemize" if listing.start is None else "enumerate"
        yield rf"\begin{{{kind}}}"
        for number, item in enumerate(listing.items, listing.start or 0):
            label = "" if listing.start in (None, 1) else f"[{number}.]"
            yield rf"\item{label} {not_an_argument(self.blocks(item))}"
        yield rf"\end{{{kind}}}"

    def _figure(self, figure: Figure, placement: str) -> Iterator[str]:
        page = self.document.page
        share = (
            picture_inches(figure, self.document.pictures[figure.anchor], page)[0] * 72 / text_area(page)[0]
        )
        yield rf"\begin{{figure}}[{placement}]"
        yield numbered("figure", figure.number)
        yield rf"\caption{{{self.text.inlines(figure.title)}}}\label{{{figure.anchor}}}"
        yield rf"\includegraphics[width={share:.3f}\linewidth]{{figures/{figure.file_stem}.pdf}}"
        for note in notes(figure):
            yield rf"\par\smallskip{type_size(note_size(page))}\noindent {self.text.inlines(note)}\par"
        yield from uncounted("figure", figure.number)
        yield r"\end{figure}"  # alone on its line, where endfloat looks for it
