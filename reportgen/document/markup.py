"""Markdown in, blocks out. Values enter the Markdown as opaque tokens, so no label is ever parsed."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from reportgen.document.inlines import run
from reportgen.document.nodes import (
    Block,
    Heading,
    Inlines,
    Link,
    Listing,
    Paragraph,
    Quotation,
    Reference,
    Span,
    Table,
    plain_text,
)
from reportgen.document.own_tables import ANCHOR_PREFIX, TableReader
from reportgen.document.walk import find
from reportgen.errors import InputError, choices, refusal

# Noncharacters, which Markdown takes for letters.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_STYLES: dict[str, Literal["italic", "bold"]] = {"em": "italic", "strong": "bold"}


@dataclass
class Markup:
    inlines: list[Inlines] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)
    own_tables: dict[str, Table] = field(default_factory=dict)  # by anchor

    def inline_token(self, content: Inlines) -> str:
        self.inlines.append(content)
        return f"{_OPEN}{len(self.inlines) - 1}{_CLOSE}"

    def block_token(self, block: Block) -> str:
        self.blocks.append(block)
        return f"{_CLOSE}{len(self.blocks) - 1}{_OPEN}{_OPEN}"

    def expand(self, text: str) -> Inlines:
        """The text with its inline tokens swapped back."""
        pieces = re.split(f"{_OPEN}([0-9]{{1,9}}){_CLOSE}", text)
        known = range(len(self.inlines))
        return run(*(self.inlines[int(p)] if i % 2 and int(p) in known else p for i, p in enumerate(pieces)))

    def tightened(self, source: str) -> str:
        """One line, without the spaces that a template's layout leaves before punctuation and around empty values."""

        def attached(found: re.Match[str]) -> str:
            return found[1] if plain_text(self.expand(found[1])).startswith((",", ";")) else found[0]

        source = re.sub(
            f"({_OPEN}[0-9]+{_CLOSE})", lambda found: found[0] if self.expand(found[0]) else "", source
        )
        source = re.sub(f" ({_OPEN}[0-9]+{_CLOSE})", attached, " ".join(source.split()))
        return re.sub(r" (?=[,;:.)])|(?<=\() ", "", source)

    def parse(self, source: str) -> list[Block]:
        source = re.sub(r"(?s)<!--(?:(?!<!--).)*?-->", "", source)
        pieces = re.split(f"(?m)^[ \\t]*{_CLOSE}([0-9]{{1,9}}){_OPEN}{_OPEN}[ \\t]*$", source)
        blocks: list[Block] = []
        for index, piece in enumerate(pieces):
            if index % 2:
                blocks += self.blocks[int(piece) : int(piece) + 1]
            elif misplaced := re.search(f"(.{{0,40}}){_CLOSE}[0-9]+{_OPEN}{_OPEN}", piece):
                before = re.sub(f"{_OPEN}[0-9]+{_CLOSE}", "…", misplaced[1])
                raise refusal(
                    f"A table or figure stands inside a line of text, after '{before}'.",
                    "Put it on a line of its own, or mention it with ref(...).",
                )
            else:
                nodes = SyntaxTreeNode(self._parser.parse(piece)).children
                blocks += self._blocks(TableReader(piece.split("\n"), self._line).gathered(nodes))
        self._refuse_unknown_tables(blocks)
        return blocks

    @cached_property
    def _parser(self) -> MarkdownIt:
        parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
        return parser.enable(["smartquotes", "table"]).disable("code")

    def _line(self, source: str) -> Inlines:
        return _tidied(self._inlines(SyntaxTreeNode(self._parser.parseInline(source)).children[0]))

    def _registered(self, table: Table) -> Table:
        if table.anchor in self.own_tables:
            name = table.anchor.removeprefix(ANCHOR_PREFIX)
            raise refusal(f"Two tables are named '#{name}'.", "Rename one of them.")
        anchor = table.anchor or f"{ANCHOR_PREFIX}{len(self.own_tables) + 1}"
        self.own_tables[anchor] = replace(table, anchor=anchor)
        return self.own_tables[anchor]

    def _refuse_unknown_tables(self, blocks: list[Block]) -> None:
        anchors = (reference.anchor for block in blocks for reference in find(Reference, block))
        for anchor in anchors:
            if anchor.startswith(ANCHOR_PREFIX) and anchor not in self.own_tables:
                name, *names = (each.removeprefix(ANCHOR_PREFIX) for each in (anchor, *self.own_tables))
                known = choices(name, (each for each in names if not each.isdigit()), "named tables")
                raise refusal(f"No table's caption ends with (#{name}).", known)

    def _blocks(self, nodes: Iterable[SyntaxTreeNode | Table]) -> Iterator[Block]:
        for node in nodes:
            if isinstance(node, Table):
                yield self._registered(node)
            elif node.type == "table":
                raise refusal(
                    "A table stands inside a list or a quotation.", "Move it out, and do not indent it."
                )
            elif node.type == "paragraph":
                if content := _tidied(self._inlines(node.children[0])):
                    yield Paragraph(content)
            elif node.type == "heading":
                yield Heading(min(int(node.tag[1]), 5), _tidied(self._inlines(node.children[0])))
            elif node.type in ("bullet_list", "ordered_list"):
                start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                yield Listing(tuple(tuple(self._blocks(item.children)) for item in node.children), start)
            elif node.type == "blockquote":
                yield Quotation(tuple(self._blocks(node.children)))
            elif node.type == "fence":
                lines = (
                    Paragraph((Span("code", self.expand(line)),))
                    for line in node.content.splitlines()
                    if line
                )
                yield Quotation(tuple(lines))
            else:
                raise _unsupported(
                    {"hr": "a horizontal rule or front matter (---)"}.get(node.type, f"a {node.type}")
                )

    def _inlines(self, parent: SyntaxTreeNode) -> Inlines:
        return run(*map(self._inline, parent.children))

    def _inline(self, node: SyntaxTreeNode) -> Inlines:
        if node.type in _STYLES:
            return (Span(_STYLES[node.type], self._inlines(node)),)
        if node.type == "code_inline":
            return (Span("code", self.expand(node.content)),)
        if node.type == "link":
            address = str(node.attrs["href"])
            if address.startswith("#") and plain_text(self._inlines(node)) in ("", "Table"):
                return (Reference(ANCHOR_PREFIX + address.removeprefix("#"), "Table"),)
            if not address.startswith(("http://", "https://", "mailto:")):
                raise refusal(
                    f"The link to '{address}' is not a web or mail address.",
                    "Start it with https://, or write [Table](#name) to mention a table of your own.",
                )
            return (Link(address, self._inlines(node)),)
        if node.type == "image":
            raise _unsupported("an image")
        return (" ",) if node.type.endswith("break") else self.expand(node.content)


def _unsupported(what: str) -> InputError:
    return refusal(
        f"The text has {what}, which a report cannot hold.",
        "Remove it. Text can have headings, emphasis, lists, quotations, tables, code and links.",
    )


def _tidied(content: Inlines) -> Inlines:
    """Without the spaces that a template's empty branches leave."""
    nodes = [re.sub(" {2,}", " ", node) if isinstance(node, str) else node for node in content]
    if nodes and isinstance(nodes[0], str):
        nodes[0] = nodes[0].lstrip(" ")
    if nodes and isinstance(nodes[-1], str):
        nodes[-1] = nodes[-1].rstrip(" ")
    return run(tuple(nodes))
