"""Builds runs of text. Only a pattern is read for markup; what fills its slots is always text."""

import re
from collections.abc import Iterable
from typing import Literal

from reportgen.document.nodes import Inline, Inlines, Span

Content = str | Inlines

_MARKUP = re.compile(r"(\{\}|\*[^*]+\*|~[^~]+~|\^[^^]+\^)")
_STYLES: dict[str, Literal["italic", "sub", "sup"]] = {"*": "italic", "~": "sub", "^": "sup"}


def run(*parts: Content) -> Inlines:
    nodes: list[Inline] = []
    for node in (node for part in parts for node in ((part,) if isinstance(part, str) else part)):
        if isinstance(node, str) and nodes and isinstance(nodes[-1], str):
            nodes[-1] += node
        elif node != "":
            nodes.append(node)
    return tuple(nodes)


def fill(pattern: str, *slots: Content) -> Inlines:
    """Reads *italic*, ~subscript~, ^superscript^ and {} for a slot."""
    remaining = iter(slots)

    def piece(text: str, is_markup: bool) -> Content:
        if not is_markup:
            return text
        return next(remaining) if text == "{}" else (Span(_STYLES[text[0]], (text[1:-1],)),)

    return run(*(piece(text, index % 2 == 1) for index, text in enumerate(_MARKUP.split(pattern))))


def unbroken(*parts: Content) -> Inlines:
    return (Span("nobreak", run(*parts)),)


def joined(separator: str, parts: Iterable[Content | None]) -> Inlines:
    """Leaves out empty parts."""
    return run(*[piece for part in parts if part for piece in (separator, part)][1:])


def series(parts: Iterable[Content], conjunction: str = "and") -> Inlines:
    """A, B, and C."""
    items = list(parts)
    if len(items) < 3:
        return joined(f" {conjunction} ", items)
    return run(joined(", ", items[:-1]), f", {conjunction} ", items[-1])
