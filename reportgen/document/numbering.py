"""Places tables and figures and numbers them by first mention. Those in the appendix are A1, A2, ..."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import count

from reportgen.document.nodes import (
    Block,
    Figure,
    Heading,
    Inline,
    Inlines,
    Link,
    Listing,
    Paragraph,
    Quotation,
    Reference,
    Span,
    Table,
)

Exhibit = Table | Figure
APPENDIX = Heading(1, ("Appendix",), new_page=True)


def arrange(
    blocks: list[Block],
    exhibits: Mapping[str, Exhibit],
    supplementary: set[str],
    first_numbers: Mapping[type[Exhibit], int],
    at_end: bool,
) -> tuple[Block, ...]:
    """An exhibit that is mentioned but never placed follows its mention, or joins the appendix if supplementary."""
    split = blocks.index(APPENDIX) if APPENDIX in blocks else len(blocks)
    explicit = {block.anchor for block in blocks if isinstance(block, Exhibit)}
    main: list[Block] = []
    appendix: list[Block] = []
    strays: list[Block] = []
    placed: set[str] = set()
    for index, block in enumerate(blocks):
        part = main if index < split else appendix
        if not isinstance(block, Exhibit):
            part.append(block)
        for anchor in _anchors(block):
            if anchor not in placed and (isinstance(block, Exhibit) or anchor not in explicit):
                placed.add(anchor)
                (strays if anchor in supplementary - explicit else part).append(exhibits[anchor])
    if strays:
        appendix = (appendix or [APPENDIX]) + strays

    in_appendix = {block.anchor for block in appendix if isinstance(block, Exhibit)}
    counters = {
        (kind, late): count(1 if late else first) for kind, first in first_numbers.items() for late in (0, 1)
    }
    numbers = {}
    for anchor in dict.fromkeys(anchor for block in main + appendix for anchor in _anchors(block)):
        late = anchor in in_appendix
        numbers[anchor] = f"{'A' * late}{next(counters[type(exhibits[anchor]), late])}"
    main, appendix = _in_number_order(main, list(numbers)), _in_number_order(appendix, list(numbers))
    if at_end:
        main.sort(key=lambda block: isinstance(block, Table) + 2 * isinstance(block, Figure))
    return tuple(_numbered(block, numbers) for block in main + appendix)


def _in_number_order(blocks: list[Block], order: list[str]) -> list[Block]:
    """Exhibits of one kind trade places, so that Table 2 never stands before Table 1."""
    ordered = sorted(
        (b for b in blocks if isinstance(b, Exhibit)), key=lambda exhibit: order.index(exhibit.anchor)
    )
    queues = {
        kind: iter([exhibit for exhibit in ordered if isinstance(exhibit, kind)]) for kind in (Table, Figure)
    }
    return [next(queues[type(block)]) if isinstance(block, Exhibit) else block for block in blocks]


def _anchors(block: Block) -> Iterator[str]:
    if isinstance(block, Exhibit):
        yield block.anchor
        return
    found: list[Reference] = []

    def note(reference: Reference) -> Reference:
        found.append(reference)
        return reference

    _with_references(block, note)
    yield from (reference.anchor for reference in found)


def _numbered(block: Block, numbers: Mapping[str, str]) -> Block:
    if isinstance(block, Exhibit):
        return replace(block, number=numbers[block.anchor])
    numbered = _with_references(block, lambda reference: replace(reference, number=numbers[reference.anchor]))
    return (
        replace(numbered, content=_with_ranges(numbered.content))
        if isinstance(numbered, Paragraph)
        else numbered
    )


def _with_ranges(content: Inlines) -> Inlines:
    """Figures 1, 2, and 3 become Figures 1–3."""
    nodes = list(content)
    start = 0
    while start < len(nodes):
        end = start
        while (
            end + 2 < len(nodes)
            and nodes[end + 1] in (", ", ", and ")
            and _follows(nodes[end], nodes[end + 2])
        ):
            end += 2
        if end - start >= 4:
            nodes[start + 1 : end] = ["–"]
        start += 1
    return tuple(nodes)


def _follows(one: Inline, other: Inline) -> bool:
    if not (isinstance(one, Reference) and isinstance(other, Reference) and one.bare and other.bare):
        return False
    prefix = one.number.rstrip("0123456789")
    return other.number == f"{prefix}{int(one.number.removeprefix(prefix)) + 1}"


def _with_references(block: Block, change: Callable[[Reference], Reference]) -> Block:
    def inline(node: Inline) -> Inline:
        if isinstance(node, Span | Link):
            return replace(node, content=inlines(node.content))
        return change(node) if isinstance(node, Reference) else node

    def inlines(content: Inlines) -> Inlines:
        return tuple(map(inline, content))

    def children(blocks: tuple[Block, ...]) -> tuple[Block, ...]:
        return tuple(_with_references(child, change) for child in blocks)

    if isinstance(block, Heading | Paragraph):
        return replace(block, content=inlines(block.content))
    if isinstance(block, Listing):
        return replace(block, items=tuple(map(children, block.items)))
    return Quotation(children(block.blocks)) if isinstance(block, Quotation) else block
