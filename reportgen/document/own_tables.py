"""The author's own tables: a pipe table, with the paragraphs beside it that give its title and its note."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from markdown_it.tree import SyntaxTreeNode

from reportgen.document.inlines import run
from reportgen.document.nodes import Column, Inlines, Row, Table, plain_text
from reportgen.errors import refusal

ANCHOR_PREFIX = "own-"

_CAPTION = re.compile(r"[Tt]able:(?P<title>.*?)(?:\(#(?P<name>[^\s()]*)\))?", re.S)
_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_NOTE = re.compile(r"([*_]?)Note(?:\1[.:]|[.:]\1)\s+(?P<text>.*)", re.S)
_RULE = re.compile(r"^(?=.*\|)(?=.*-)[ |:-]+$", re.M)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_NUMBER = re.compile(r"[(\[<>≤≥=±−+ ]*\.?\d")
_TYPED_MINUS = re.compile(r"(?:^|(?<=[(\[])|(?<=, ))-(?=\.?\d)")
_QUOTED_CHARACTERS = 60


@dataclass(frozen=True)
class TableReader:
    lines: Sequence[str]  # of the Markdown that was parsed
    inlines: Callable[[str], Inlines]  # reads one line of Markdown

    def gathered(self, nodes: Sequence[SyntaxTreeNode]) -> Iterator[SyntaxTreeNode | Table]:
        """The nodes, with each table in place of its own and those of its caption and note."""
        waiting = list(reversed(nodes))

        def take(pattern: re.Pattern[str]) -> re.Match[str] | None:
            match = pattern.fullmatch(_source(waiting[-1])) if waiting else None
            if match:
                waiting.pop()
            return match

        def table_is(place: int) -> bool:
            return len(waiting) >= place and waiting[-place].type == "table"

        while waiting:
            caption = take(_CAPTION) if table_is(2) else None
            node = waiting.pop()
            if node.type != "table":
                self._refuse_broken_table(node)
                yield node
                continue
            if not caption and not table_is(2):  # Pandoc also allows the caption below
                caption = take(_CAPTION)
            table, note = self._table(node, caption), take(_NOTE)
            yield replace(table, note=self.inlines(note["text"])) if note else table

    def _table(self, node: SyntaxTreeNode, caption: re.Match[str] | None) -> Table:
        header, *rows = (row for part in node.children for row in part.children)
        title = self.inlines(caption["title"]) if caption else ()
        if not caption or not title:
            raise refusal(
                f"The table that starts '{self._quoted(self._line(header))}' has no caption.",
                "Put a line such as 'Table: Slopes by Model' above it.",
            )
        if caption["name"] is not None and not _NAME.fullmatch(caption["name"]):
            raise refusal(
                f"The table '{plain_text(title)}' cannot be named '{self._quoted(caption['name'])}'.",
                "Use letters from A to Z, then also digits, hyphens and underscores, as in (#slopes).",
            )
        if not rows:
            raise refusal(
                f"The table '{plain_text(title)}' has no rows.",
                "Put them directly under the line of dashes, with no blank line between.",
            )
        for number, row in enumerate(rows, 1):
            # The parser pads a short row and cuts a long one without a word.
            if (count := _cell_count(self._line(row))) != len(header.children):
                raise refusal(
                    f"Row {number} of the table '{plain_text(title)}' has {count} "
                    f"{'cell' if count == 1 else 'cells'}, but its header has {len(header.children)}: "
                    f"'{self._quoted(self._line(row))}'.",
                    r"Give each row the same cells, write \| for a bar in one, and end the table with a blank line.",
                )
        cells = [tuple(map(self._cell, row.children)) for row in rows]
        columns = tuple(
            Column(self._cell(cell), _alignment(cell, [row[index] for row in cells], is_stub=index == 0))
            for index, cell in enumerate(header.children)
        )
        anchor = ANCHOR_PREFIX + caption["name"] if caption["name"] else ""
        return Table(anchor, title, columns, tuple(map(Row, cells)))

    def _cell(self, node: SyntaxTreeNode) -> Inlines:
        return run(self.inlines(_TYPED_MINUS.sub("−", node.children[0].content)))

    def _refuse_broken_table(self, node: SyntaxTreeNode) -> None:
        """A table whose dashes do not match its header is parsed as a paragraph."""
        if rule := _RULE.search(source := _source(node)):
            header = source[: rule.start()].strip().rpartition("\n")[2]
            raise refusal(
                f"The line of dashes does not match the header '{self._quoted(header)}' of a table.",
                "Put one group of dashes directly under each heading, as in |---|---|.",
            )

    def _line(self, row: SyntaxTreeNode) -> str:
        assert row.map
        return self.lines[row.map[0]].strip()

    def _quoted(self, markdown: str) -> str:
        return plain_text(self.inlines(markdown))[:_QUOTED_CHARACTERS]


def _source(node: SyntaxTreeNode) -> str:
    return node.children[0].content if node.type == "paragraph" else ""


def _cell_count(line: str) -> int:
    cells = _CELL_BORDER.split(line.removeprefix("|"))
    return len(cells) if cells[-1] else len(cells) - 1


def _alignment(
    header: SyntaxTreeNode, cells: list[Inlines], is_stub: bool
) -> Literal["left", "center", "decimal"]:
    typed = str(header.attrs.get("style", "")).removeprefix("text-align:")
    if typed == "center":
        return "center"
    has_numbers = any(_NUMBER.match(plain_text(cell)) for cell in cells)
    return "decimal" if typed == "right" or (has_numbers and not typed and not is_stub) else "left"
