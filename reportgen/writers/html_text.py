"""Inline content as HTML."""

from html import escape

from reportgen.document.nodes import (
    Citation,
    Figure,
    Inline,
    Inlines,
    Link,
    Reference,
    Span,
    Table,
    plain_text,
)
from reportgen.writers.text import notes, printable

_TAGS = {"italic": "i", "bold": "b", "sub": "sub", "sup": "sup", "code": "code"}
_PHONE_LINE = 30  # characters


def inlines(content: Inlines) -> str:
    return "".join(map(_inline, content))


def attribute(text: str) -> str:
    return escape(printable(text))


def caption(label: str, title: Inlines) -> str:
    return f'<div class="number">{attribute(label)}</div>\n<div class="title">{inlines(title)}</div>'


def note_paragraphs(block: Table | Figure) -> str:
    return "".join(f'<p class="note">{inlines(note)}</p>\n' for note in notes(block))


def _inline(node: Inline) -> str:
    match node:
        case str():
            return escape(printable(node), quote=False)
        case Reference():
            return f'<a class="reference" href="#{node.anchor}">{attribute(node.text)}</a>'
        case Link():
            return f'<a href="{attribute(node.address)}">{inlines(node.content)}</a>'
        case Citation():
            return inlines(node.content)
        case Span(style="nobreak"):
            long = " long" if len(plain_text(node.content)) > _PHONE_LINE else ""
            return f'<span class="nobreak{long}">{inlines(node.content)}</span>'
        case Span():
            return f"<{_TAGS[node.style]}>{inlines(node.content)}</{_TAGS[node.style]}>"
