"""APA's heading levels 4 and 5, which end with a full stop and open their paragraph."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from reportgen.document.inlines import run
from reportgen.document.nodes import Heading, Inlines, Paragraph, Span, plain_text

Other = TypeVar("Other")
_FIRST_LEVEL = 4


@dataclass(frozen=True)
class RunIn:
    level: int
    heading: Inlines
    content: Inlines = ()  # empty if what follows is not a paragraph

    @property
    def emphasised(self) -> Inlines:
        """The heading in its type, for a format that has no heading inside a paragraph."""
        bold = Span("bold", self.heading)
        return (bold if self.level == _FIRST_LEVEL else Span("italic", (bold,)),)


def with_run_ins(blocks: Iterable[Other]) -> list[Other | RunIn]:
    merged: list[Other | RunIn] = []
    for block in blocks:
        last = merged[-1] if merged else None
        if isinstance(block, Heading) and block.level >= _FIRST_LEVEL:
            stop = "" if plain_text(block.content).endswith((".", "?", "!", ":")) else "."
            merged.append(RunIn(block.level, run(block.content, stop)))
        elif isinstance(block, Paragraph) and isinstance(last, RunIn) and not last.content:
            merged[-1] = replace(last, content=block.content)
        else:
            merged.append(block)
    return merged
