"""Divides a document into runs of upright and of landscape pages."""

from dataclasses import dataclass
from itertools import groupby

from reportgen.document.nodes import Block, Document, Heading, Paragraph, Table
from reportgen.writers.table_fitting import Part, parts

_FARTHEST_FLOAT = 8  # blocks


@dataclass(frozen=True)
class Section:
    landscape: bool
    blocks: tuple[Block | Part, ...]


def sections(document: Document) -> list[Section]:
    """The blocks by orientation of their pages, with each table replaced by its parts."""
    blocks: list[Block | Part] = []
    for block in document.blocks:
        blocks += parts(block, document.page) if isinstance(block, Table) else [block]
    _float_turned_tables(blocks)
    turned = list(map(_is_turned, blocks))
    for index in reversed(range(len(blocks) - 1)):
        turned[index] |= isinstance(blocks[index], Heading) and turned[index + 1]
    groups = groupby(zip(turned, blocks, strict=True), lambda pair: pair[0])
    return [Section(landscape, tuple(block for _, block in group)) for landscape, group in groups]


def _is_turned(block: Block | Part) -> bool:
    return isinstance(block, Part) and block.landscape


def _float_turned_tables(blocks: list[Block | Part]) -> None:
    """A turned table ends the page before it, so it waits for a page that ends soon anyway. None passes a table."""
    for index in reversed(range(1, len(blocks))):
        if _is_turned(blocks[index]) and isinstance(blocks[index - 1], Paragraph):
            for later in range(index + 1, index + 2 + _FARTHEST_FLOAT):
                if later == len(blocks) or _starts_page(blocks[later], blocks[later - 1]):
                    blocks.insert(later - 1, blocks.pop(index))
                    break
                if isinstance(blocks[later], Part):
                    break


def _starts_page(block: Block | Part, previous: Block | Part) -> bool:
    if isinstance(block, Heading):
        return block.new_page
    return _is_turned(block) and not isinstance(previous, Heading)
