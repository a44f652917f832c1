"""The document as one self-contained HTML file. The PDF is printed from the same markup."""

import re
from base64 import b64encode
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from markupsafe import Markup

from reportgen.document.nodes import (
    Block,
    Document,
    Figure,
    Heading,
    Listing,
    Paragraph,
    Quotation,
    ReferenceEntry,
    Table,
)
from reportgen.document.templating import Templates
from reportgen.writers.html_tables import table_html
from reportgen.writers.html_text import attribute, caption, inlines, note_paragraphs
from reportgen.writers.paper import note_size, picture_inches
from reportgen.writers.run_in import RunIn, with_run_ins
from reportgen.writers.table_fitting import Part, for_screen
from reportgen.writers.text import byline, printable

# It precedes whatever an overriding page template writes, so that no script runs and nothing is loaded.
_OPENING = """\
<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; font-src data:; \
style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
"""


def write(document: Document, templates: Templates) -> dict[str, bytes]:
    def embedded(figure: Figure) -> str:
        return (
            "data:image/svg+xml;base64," + b64encode(document.pictures[figure.anchor].files["svg"]).decode()
        )

    body = Body(document, embedded).blocks(document.blocks)
    page = page_html(document, templates, body, "screen")
    return {"report.html": (page if page.startswith(_OPENING) else _OPENING + page).encode()}


def page_html(document: Document, templates: Templates, body: str, medium: str) -> str:
    font = re.sub(r"[^\w ]", lambda match: f"\\{ord(match[0]):06x} ", printable(document.page.font))
    values = {"page": document.page, "font": f'"{font}"', "note_size": note_size(document.page)}
    style = "\n".join(templates.render(f"page/{name}.css", values) for name in ("report", medium))
    values = {
        "title": printable(document.title or ""),
        "authors": [printable(author) for author in document.authors],
        "byline": byline(document),
        "page": document.page,
        "style": Markup(style),
        "body": Markup(body),
    }
    return templates.render("page/report.html.jinja", values, autoescape=True, keep_trailing_newline=True)


@dataclass(frozen=True)
class Body:
    document: Document
    address: Callable[[Figure], str]  # of a figure's picture

    def blocks(self, blocks: Iterable[Block | Part]) -> str:
        return "\n".join(map(self._block, with_run_ins(blocks)))

    def _block(self, block: Block | Part | RunIn) -> str:
        match block:
            case Heading():
                tag = f"h{block.level + bool(self.document.title)}"
                classes = f"level-{block.level}" + (" new-page" if block.new_page else "")
                return f'<{tag} class="{classes}">{inlines(block.content)}</{tag}>'
            case RunIn(content=()):
                return self._block(Heading(block.level, block.heading))
            case RunIn():
                heading = self._block(Heading(block.level, block.heading))
                return f'<div class="run-in">{heading} <p>{inlines(block.content)}</p></div>'
            case ReferenceEntry():
                return f'<p class="entry">{inlines(block.content)}</p>'
            case Paragraph():
                return f"<p>{inlines(block.content)}</p>"
            case Listing():
                items = "".join(f"<li>{self.blocks(item)}</li>\n" for item in block.items)
                return (
                    f"<ul>\n{items}</ul>"
                    if block.start is None
                    else f'<ol start="{block.start}">\n{items}</ol>'
                )
            case Quotation():
                return f"<blockquote>\n{self.blocks(block.blocks)}\n</blockquote>"
            case Table():
                return self._block(for_screen(block, self.document.page))
            case Part():
                return table_html(block, self.document.page)
            case Figure():
                inches = picture_inches(block, self.document.pictures[block.anchor], self.document.page)
                size = 'width="{:.0f}" height="{:.0f}"'.format(*(96 * side for side in inches))
                return (
                    f'<div class="figure whole" id="{block.anchor}">\n'
                    f'<div class="caption">{caption(f"Figure {block.number}", block.title)}</div>\n'
                    f'<img alt="{attribute(block.alt_text)}" {size} src="{self.address(block)}">\n'
                    f'<div class="notes">{note_paragraphs(block)}</div>\n</div>'
                )
