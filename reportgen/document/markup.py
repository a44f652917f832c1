"""Markdown in, blocks out. Values enter the Markdown as opaque tokens, so no label is ever parsed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode

from reportgen.document.inlines import run
from reportgen.document.nodes import Block, Heading, Inlines, Link, Listing, Paragraph, Quotation, Span
from reportgen.errors import InputError, refusal

# Noncharacters, which Markdown takes for letters.
_OPEN, _CLOSE = "\ufdd0", "\ufdd1"
_STYLES: dict[str, Literal["italic", "bold"]] = {"em": "italic", "strong": "bold"}


@dataclass
class Markup:
    inlines: list[Inlines] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)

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

    def parse(self, source: str) -> list[Block]:
        parser = MarkdownIt("commonmark", {"html": False, "typographer": True})
        parser.enable(["smartquotes", "table"]).disable("code")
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
                blocks += self._blocks(SyntaxTreeNode(parser.parse(piece)))
        return blocks

    def _blocks(self, parent: SyntaxTreeNode) -> Iterator[Block]:
        for node in parent.children:
            if node.type == "paragraph":
                if content := _tidied(self._inlines(node.children[0])):
                    yield Paragraph(content)
            elif node.type == "heading":
                yield Heading(min(int(node.tag[1]), 5), _tidied(self._inlines(node.children[0])))
            elif node.type in ("bullet_list", "ordered_list"):
                start = int(node.attrs.get("start", 1)) if node.type == "ordered_list" else None
                yield Listing(tuple(tuple(self._blocks(item)) for item in node.children), start)
            elif node.type == "blockquote":
                yield Quotation(tuple(self._blocks(node)))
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
            if not address.startswith(("http://", "https://", "mailto:")):
                raise refusal(
                    f"The link to '{address}' is not a web or mail address.", "Start it with https://."
                )
            return (Link(address, self._inlines(node)),)
        if node.type == "image":
            raise _unsupported("an image")
        return (" ",) if node.type.endswith("break") else self.expand(node.content)


def _unsupported(what: str) -> InputError:
    return refusal(
        f"The text has {what}, which a report cannot hold.",
        "Remove it. Text can have headings, emphasis, lists, quotations, code and links.",
    )


def _tidied(content: Inlines) -> Inlines:
    """Without the spaces that a template's empty branches leave."""
    nodes = [re.sub(" {2,}", " ", node) if isinstance(node, str) else node for node in content]
    if nodes and isinstance(nodes[0], str):
        nodes[0] = nodes[0].lstrip(" ")
    if nodes and isinstance(nodes[-1], str):
        nodes[-1] = nodes[-1].rstrip(" ")
    return run(tuple(nodes))
