"""Reads or changes every piece of text in a block, however deeply it is nested."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TypeVar

from reportgen.document.nodes import (
    Block,
    Citation,
    Figure,
    Heading,
    Inlines,
    Link,
    Listing,
    Paragraph,
    Quotation,
    Reference,
    Span,
    Table,
)

Node = TypeVar("Node", Reference, Citation)


def texts(block: Block) -> Iterator[Inlines]:
    """Each paragraph, title, cell and note, in reading order."""
    match block:
        case Heading() | Paragraph():
            yield block.content
        case Listing():
            yield from (text for item in block.items for child in item for text in texts(child))
        case Quotation():
            yield from (text for child in block.blocks for text in texts(child))
        case Figure():
            yield from (block.title, block.note)
        case Table():
            yield block.title
            yield from (text for column in block.columns for text in (column.spanner, column.header))
            yield from (cell for row in block.rows for cell in row.cells)
            yield from (block.note, block.probability_note)


def find(kind: type[Node], block: Block) -> list[Node]:
    def within(content: Inlines) -> Iterator[Node]:
        for node in content:
            if isinstance(node, kind):
                yield node
            elif isinstance(node, Span | Link):
                yield from within(node.content)

    return [node for content in texts(block) for node in within(content)]


def rewritten(block: Block, change: Callable[[Inlines], Inlines]) -> Block:
    """Applies the change to each piece of text, and to what each span or link holds."""

    def text(content: Inlines) -> Inlines:
        return change(
            tuple(
                replace(node, content=text(node.content)) if isinstance(node, Span | Link) else node
                for node in content
            )
        )

    def children(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
        return tuple(rewritten(child, change) for child in blocks)

    match block:
        case Heading() | Paragraph():
            return replace(block, content=text(block.content))
        case Listing():
            return replace(block, items=tuple(map(children, block.items)))
        case Quotation():
            return Quotation(children(block.blocks))
        case Figure():
            return replace(block, title=text(block.title), note=text(block.note))
        case Table():
            return replace(
                block,
                title=text(block.title),
                columns=tuple(
                    replace(column, header=text(column.header), spanner=text(column.spanner))
                    for column in block.columns
                ),
                rows=tuple(replace(row, cells=tuple(map(text, row.cells))) for row in block.rows),
                note=text(block.note),
                probability_note=text(block.probability_note),
            )
