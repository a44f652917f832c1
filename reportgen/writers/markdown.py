"""The document as Pandoc's Markdown, which Quarto also reads."""

import json
import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from urllib.parse import quote

from reportgen.document.nodes import (
    Block,
    Document,
    Figure,
    Heading,
    Inlines,
    Link,
    Listing,
    Paragraph,
    Quotation,
    Reference,
    ReferenceEntry,
    Row,
    Span,
    Table,
)
from reportgen.document.templating import Templates
from reportgen.writers.run_in import RunIn, with_run_ins
from reportgen.writers.table_fitting import Part, for_screen
from reportgen.writers.text import Run, notes, printable, runs

# Markup anywhere in a line, and what Pandoc would turn into dashes and ellipses.
_MARKUP = re.compile(r"""[\\`*_{}\[\]#|$^~@&"!]|<(?! )|(?<=-)-|(?<=\.)\.|(?<=:):|(?<!\w)'|'(?!\w)""")
# The last character of what would start a list, a quotation, a definition or a caption.
_BLOCK_MARKER = re.compile(r"^(\(?\w+(?=[.)](?: |$))|[Tt]able(?=:)|(?=[-+:>=%]))")
_SEPARATOR = "<!-- -->"


def write(document: Document, templates: Templates) -> dict[str, bytes]:
    def quoted(text: str) -> str:
        return json.dumps(_line((text,)), ensure_ascii=False)

    values = {
        "title": quoted(document.title) if document.title else "",
        "authors": [quoted(author) for author in document.authors],
        "page": document.page,
        "body": Body(document).blocks(document.blocks),
    }
    return {
        "report.md": templates.render("page/report.md.jinja", values, keep_trailing_newline=True).encode()
    }


@dataclass(frozen=True)
class Body:
    document: Document

    def blocks(self, blocks: Iterable[Block]) -> str:
        return "\n\n".join(piece for block in with_run_ins(blocks) for piece in self._pieces(block))

    def _pieces(self, block: Block | RunIn) -> Iterator[str]:
        match block:
            case Heading():
                yield f"{'#' * block.level} {_inlines(block.content)}"
            case RunIn():
                yield _line((*block.emphasised, " ", *block.content))
            case ReferenceEntry():
                # Pandoc gives this style a hanging indent if the reference document does.
                yield f'::: {{.csl-entry custom-style="Bibliography"}}\n{_line(block.content)}\n:::'
            case Paragraph():
                yield _line(block.content)
            case Quotation():
                yield textwrap.indent(self.blocks(block.blocks), "> ", lambda _: True)
            case Listing():
                for number, item in enumerate(block.items, block.start or 0):
                    marker = "- " if block.start is None else f"{number}. "
                    yield marker + textwrap.indent(self.blocks(item), " " * len(marker)).lstrip()
            case Table():
                part = for_screen(block, self.document.page)
                yield f"[**{part.label}**]{{#{block.anchor}}}"
                yield _line((Span("italic", block.title),))
                yield "\n".join(_pipe_table(part))
                yield from map(_line, notes(part.table))
            case Figure():
                size = f"width={self.document.pictures[block.anchor].width:g}in"
                yield f"[**Figure {block.number}**]{{#{block.anchor}}}"
                yield _line((Span("italic", block.title),))
                # In a span, or Pandoc would print the alt text as a second caption.
                yield f"[![{_inlines((block.alt_text,))}](figures/{block.file_stem}.png){{{size}}}]{{.picture}}"
                yield from map(_line, notes(block))


def _pipe_table(part: Part) -> Iterator[str]:
    """A pipe table has one header row, so a spanner goes before each of its headers."""
    columns = part.table.columns
    header = [
        _inlines((*column.spanner, ": ", *column.header) if column.spanner else column.header)
        for column in columns
    ]
    rules = []
    for column, need, width in zip(columns, part.needs, part.widths, strict=True):
        dashes = "-" * round(2 * width)  # Pandoc shares out the line by their number
        numbers = column.align == "decimal" and any(shift is not None for shift in need.shifts)
        rules.append(f":{dashes}-" if column.align == "left" else f"-{dashes}:" if numbers else f":{dashes}:")
    for cells in (header, rules, *map(_cells, part.table.rows)):
        yield f"| {' | '.join(cells + [''] * (len(columns) - len(cells)))} |"


def _cells(row: Row) -> list[str]:
    first, *rest = map(_inlines, row.cells)
    return ["&emsp;" * row.indent + first, *rest]


def _line(content: Inlines) -> str:
    return _BLOCK_MARKER.sub(r"\1\\", _inlines(content).strip())


def _inlines(content: Inlines) -> str:
    pieces: list[str] = []
    for (styles, target), group in groupby(runs(content), lambda run: (run.styles - {"nobreak"}, run.target)):
        piece = _marked(Run("".join(run.text for run in group), styles, target))
        if pieces and piece[:1] == pieces[-1][-1:] and piece.startswith(("*", "^", "~", "`")):
            pieces.append(_SEPARATOR)
        pieces.append(piece)
    return "".join(pieces)


def _marked(run: Run) -> str:
    """Marks must touch their text, so the spaces around it stay outside them."""
    text = run.text.strip()
    if not text:
        return run.text
    before, after = run.text.split(text, 1)
    if "code" in run.styles:
        fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
        text = f"{fence} {text} {fence}" if "`" in text else f"`{text}`"
    else:
        text = _MARKUP.sub(r"\\\g<0>", text)
        text = text.replace(" ", "\\ ") if run.styles & {"sub", "sup"} else text
    for style, mark in (("italic", "*"), ("bold", "**"), ("sub", "~"), ("sup", "^")):
        text = f"{mark}{text}{mark}" if style in run.styles else text
    match run.target:
        case Reference(anchor=anchor):
            text = f"[{text}](#{anchor})"
        case Link(address=address):
            text = f"[{text}]({quote(printable(address), safe=':/?#@&+,;=%')})"
    return before + text + after
