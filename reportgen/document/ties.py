"""Keeps on one line what a reader takes for one thing: Step 2, .71, a symbol and its equals sign."""

import re
from dataclasses import replace

from reportgen.document.inlines import run, unbroken
from reportgen.document.nodes import Block, Figure, Inline, Inlines, Paragraph, Span, Table

_TIED = re.compile(
    r"(\b(?:Model|Observation|Panel|Step) (?:\d[\d,]*\b|[A-Z]\b)|(?<!\S)−?\.\d+|\b\w{1,12} =(?= ))"
)


def tied(block: Block) -> Block:
    if isinstance(block, Paragraph):
        return replace(block, content=_tied(block.content))
    return replace(block, note=_tied(block.note)) if isinstance(block, Table | Figure) else block


def _tied(content: Inlines) -> Inlines:
    nodes: list[Inline] = []
    for node in run(content):
        if not isinstance(node, str):
            nodes.append(node)
            continue
        if node.startswith(" = ") and nodes and isinstance(nodes[-1], Span):
            sign = node[: _end_of_value(node)]
            nodes[-1:], node = unbroken((nodes[-1],), sign), node.removeprefix(sign)
        for index, piece in enumerate(_TIED.split(node)):
            nodes += unbroken(piece) if index % 2 else [piece]
    return run(tuple(nodes))


def _end_of_value(text: str) -> int:
    """After ' =', or after the number that follows it."""
    number = re.match(r" = −?[\d,.]*\d", text)
    return number.end() if number else 2
