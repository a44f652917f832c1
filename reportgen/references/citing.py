"""Makes citations for templates, and then the reference list from those that the document holds."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from reportgen.document.inlines import fill, run
from reportgen.document.nodes import (
    Block,
    Citation,
    CitationForm,
    Figure,
    Heading,
    Inline,
    Inlines,
    ReferenceEntry,
    Table,
)
from reportgen.document.numbering import APPENDIX
from reportgen.document.templating import TemplateMistake
from reportgen.document.walk import find, rewritten
from reportgen.errors import choices
from reportgen.references.apa_style import in_text, list_entry
from reportgen.references.works import Work, bibliography

REFERENCE_LIST = Heading(1, ("References",), new_page=True)


def cite(*keys: str | list[str], bare: bool = False, narrative: bool = False) -> Inlines:
    """(Firth, 1993), or the same without parentheses, or Firth (1993). Lists of keys are unpacked."""
    flat = tuple(str(key) for entry in keys for key in (entry if isinstance(entry, list) else [entry]))
    for key in flat:
        if key not in bibliography():
            raise TemplateMistake(
                f"There is no reference '{key}'.", choices(key, bibliography(), "references")
            )
    form: CitationForm = "narrative" if narrative else "bare" if bare else "parenthetical"
    return (Citation(flat, form, in_text(_works(flat), form, ())),)


def with_references(
    blocks: Sequence[Block], wanted: bool, exhibits_at_end: bool = False
) -> tuple[Block, ...]:
    """The arranged blocks with their reference list, or without citations if none is wanted."""
    citations = [find(Citation, block) for block in blocks]
    keys = (key for own in citations for citation in own for key in citation.keys)
    listed = sorted(_works(keys), key=lambda work: work.place_in_list) if wanted else []
    finished = [
        rewritten(block, lambda content: _with_citations(content, listed)) if own else block
        for block, own in zip(blocks, citations, strict=True)
        if block != REFERENCE_LIST
    ]
    if listed:
        place = _place_of_list(blocks, exhibits_at_end)
        finished[place:place] = [REFERENCE_LIST, *map(_entry, listed)]
    return tuple(finished)


def _works(keys: Iterable[str]) -> set[Work]:
    return {work for key in keys for work in bibliography()[key]}


def _place_of_list(blocks: Sequence[Block], exhibits_at_end: bool) -> int:
    """Where the text asks for it, or else at the end of the main text."""
    if REFERENCE_LIST in blocks:
        return blocks.index(REFERENCE_LIST)
    for index, block in enumerate(blocks):
        if block == APPENDIX or (exhibits_at_end and isinstance(block, Table | Figure)):
            return index
    return len(blocks)


def _with_citations(content: Inlines, listed: list[Work]) -> Inlines:
    nodes: list[Inline] = []
    for node in content:
        if not isinstance(node, Citation):
            nodes.append(node)
        elif node.keys and (listed or node.form == "narrative"):  # a sentence needs its narrative citation
            nodes.append(replace(node, content=in_text(_works(node.keys), node.form, listed)))
        elif nodes and isinstance(nodes[-1], str):
            nodes[-1] = nodes[-1].rstrip(" ;," if node.form == "bare" else " ")
    return run(tuple(nodes))


def _entry(work: Work) -> ReferenceEntry:
    fields = {
        "journal": work.journal,
        "year": work.year,
        "volume": work.volume,
        "number": work.issue,
        "pages": work.pages or work.article,
        "edition": work.edition,
        "publisher": work.publisher,
        "note": f"Computer software, version {work.version}" if work.version else "",
    }
    return ReferenceEntry(
        list_entry(work),
        key=work.id,
        kind="article" if work.journal else "book" if work.publisher else "misc",
        authors=work.authors,
        title=fill(work.title),
        fields=tuple((name, value) for name, value in fields.items() if value),
        doi=work.doi,
    )
