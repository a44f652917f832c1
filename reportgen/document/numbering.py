"""Places tables and figures and numbers them by first mention. Those in the appendix are A1, A2, ..."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import count

from reportgen.document.nodes import Block, Figure, Heading, Inline, Inlines, Reference, Table
from reportgen.document.walk import find, rewritten

Exhibit = Table | Figure
APPENDIX = Heading(1, ("Appendix",), new_page=True)
APPENDIX_TITLE = Heading(1, ("Supplementary Analyses and Diagnostics",))


def arrange(
    blocks: list[Block],
    exhibits: Mapping[str, Exhibit],
    supplementary: set[str],
    first_numbers: Mapping[type[Exhibit], int],
    at_end: bool,
) -> tuple[Block, ...]:
    """An exhibit that is mentioned but never placed follows its mention, or joins the appendix if supplementary."""
    main, appendix = _placed(blocks, exhibits, supplementary)
    numbers = _numbers(main, appendix, first_numbers)
    main, appendix = _in_number_order(main, list(numbers)), _in_number_order(appendix, list(numbers))
    if at_end:
        main.sort(key=lambda block: (isinstance(block, Figure), isinstance(block, Table)))
    return tuple(_numbered(block, numbers) for block in main + _with_headings(appendix))


def _placed(
    blocks: list[Block], exhibits: Mapping[str, Exhibit], supplementary: set[str]
) -> tuple[list[Block], list[Block]]:
    """The main text and the appendix, with each exhibit once."""
    explicit = {block.anchor for block in blocks if isinstance(block, Exhibit)}
    main: list[Block] = []
    appendix: list[Block] = []
    strays: list[Block] = []
    placed: set[str] = set()

    def place(block: Block, part: list[Block]) -> None:
        if isinstance(block, Exhibit):
            if block.anchor in placed:
                return
            placed.add(block.anchor)
        part.append(block)
        for anchor in (reference.anchor for reference in find(Reference, block)):
            if anchor not in explicit:
                place(exhibits[anchor], strays if anchor in supplementary else part)

    current = main
    for block in blocks:
        if block == APPENDIX:
            current = appendix
        else:
            place(block, current)
    return main, appendix + strays


def _with_headings(appendix: list[Block]) -> list[Block]:
    """A first-level heading that opens the appendix is its title. An empty appendix is left out."""
    if not appendix:
        return []
    has_title = isinstance(appendix[0], Heading) and appendix[0].level == 1
    return [APPENDIX, *appendix] if has_title else [APPENDIX, APPENDIX_TITLE, *appendix]


def _numbers(
    main: list[Block], appendix: list[Block], first_numbers: Mapping[type[Exhibit], int]
) -> dict[str, str]:
    """By anchor, in the order of first mention. A mention in a table's note does not count."""
    sequences = {
        block.anchor: (type(block), prefix)
        for prefix, part in (("", main), ("A", appendix))
        for block in part
        if isinstance(block, Exhibit)
    }
    counters = {
        (kind, prefix): count(1 if prefix else first_numbers[kind])
        for kind, prefix in set(sequences.values())
    }
    mentions = (
        mention.anchor
        for block in main + appendix
        for mention in ([block] if isinstance(block, Exhibit) else find(Reference, block))
    )
    numbers = {}
    for anchor in dict.fromkeys(mentions):
        kind, prefix = sequences[anchor]
        numbers[anchor] = f"{prefix}{next(counters[kind, prefix])}"
    return numbers


def _in_number_order(blocks: list[Block], order: list[str]) -> list[Block]:
    """Exhibits of one kind trade places, so that Table 2 never stands before Table 1."""
    ordered = sorted(
        (b for b in blocks if isinstance(b, Exhibit)), key=lambda exhibit: order.index(exhibit.anchor)
    )
    queues = {
        kind: iter([exhibit for exhibit in ordered if isinstance(exhibit, kind)]) for kind in (Table, Figure)
    }
    return [next(queues[type(block)]) if isinstance(block, Exhibit) else block for block in blocks]


def _numbered(block: Block, numbers: Mapping[str, str]) -> Block:
    def with_numbers(content: Inlines) -> Inlines:
        return _with_ranges(
            tuple(
                replace(node, number=numbers[node.anchor]) if isinstance(node, Reference) else node
                for node in content
            )
        )

    if isinstance(block, Exhibit):
        block = replace(block, number=numbers[block.anchor])
    return rewritten(block, with_numbers) if find(Reference, block) else block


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
