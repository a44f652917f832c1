"""A document's text without its tree: as printable strings, and as runs that each have one set of styles."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from reportgen.document.nodes import (
    Citation,
    Document,
    Figure,
    Inlines,
    Link,
    Reference,
    Span,
    Table,
    plain_text,
)
from reportgen.document.walk import texts

_BREAKS = re.compile("[\t-\r\x85\u2028\u2029]+")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufeff\ufffe\uffff]")


def printable(text: str) -> str:
    """Line breaks become spaces, other control characters go, and accents join their letters."""
    if text.isascii() and text.isprintable():
        return text
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", _BREAKS.sub(" ", text)))


@dataclass(frozen=True)
class Run:
    text: str
    styles: frozenset[str]
    target: Link | Reference | None


def runs(content: Inlines, styles: frozenset[str] = frozenset(), link: Link | None = None) -> Iterator[Run]:
    for node in content:
        match node:
            case str():
                yield Run(printable(node), styles, link)
            case Reference():
                yield Run(node.text, styles, node)
            case Link():
                yield from runs(node.content, styles, node)
            case Citation():
                yield from runs(node.content, styles, link)
            case Span():
                yield from runs(node.content, styles | {node.style}, link)


def notes(block: Table | Figure) -> list[Inlines]:
    """The paragraphs under a table or figure, in APA's order."""
    general: Inlines = (Span("italic", ("Note.",)), " ", *block.note) if block.note else ()
    return [note for note in (general, block.probability_note if isinstance(block, Table) else ()) if note]


def byline(document: Document) -> str:
    *others, last = document.authors or ("",)
    return printable(
        f"{', '.join(others)}, and {last}" if len(others) > 1 else " and ".join(document.authors)
    )


def passages(document: Document) -> Iterator[str]:
    """Every piece of text that is printed: each title, cell, paragraph and note."""
    yield from map(printable, (document.title or "", *document.authors))
    yield from (printable(plain_text(content)) for block in document.blocks for content in texts(block))
