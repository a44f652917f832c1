"""The closed set of nodes. A plain string is always text: only a node can be markup."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Span:
    """`nobreak` keeps a statistic or an interval on one line, although its spaces are ordinary ones."""

    style: Literal["italic", "bold", "sub", "sup", "code", "nobreak"]
    content: "Inlines"


@dataclass(frozen=True)
class Reference:
    """A call-out such as "Table 4", to the table or figure with this anchor."""

    anchor: str
    kind: Literal["Table", "Figure"]
    number: str = ""
    bare: bool = False  # the number alone, as in "Figures 1 and 2"

    @property
    def text(self) -> str:
        return self.number if self.bare else f"{self.kind} {self.number}"


@dataclass(frozen=True)
class Link:
    """A link to an http, https or mailto address."""

    address: str
    content: "Inlines"


CitationForm = Literal["parenthetical", "bare", "narrative"]


@dataclass(frozen=True)
class Citation:
    keys: tuple[str, ...]  # in the bibliography
    form: CitationForm
    content: "Inlines"


Inline = str | Span | Reference | Link | Citation
Inlines = tuple[Inline, ...]


@dataclass(frozen=True)
class Heading:
    level: int  # APA's levels 1 to 5
    content: Inlines
    new_page: bool = False


@dataclass(frozen=True)
class Paragraph:
    content: Inlines


@dataclass(frozen=True)
class ReferenceEntry(Paragraph):
    """A paragraph of the reference list, with the same facts as BibTeX names them."""

    key: str
    kind: Literal["article", "book", "misc"]
    authors: tuple[str, ...]
    title: Inlines
    fields: tuple[tuple[str, str], ...]
    doi: str


@dataclass(frozen=True)
class Listing:
    items: tuple[tuple["Block", ...], ...]
    start: int | None = None  # the first number; None for bullets


@dataclass(frozen=True)
class Quotation:
    blocks: tuple["Block", ...]


@dataclass(frozen=True)
class Column:
    """`decimal` lines cells up on the end of their first whole number, as in −1,204.50, < .001 or 12 (40.0%)."""

    header: Inlines
    align: Literal["left", "center", "decimal"] = "decimal"
    spanner: Inlines = ()  # neighbours with the same spanner share one heading above their own


@dataclass(frozen=True)
class Row:
    """A `heading` has one cell, which spans the table and stays with the next row.

    A `continuation` stays with the row before it, as the intervals under a row of correlations do.
    Rows that are indented under another, such as a variable's levels, stay on its page.
    """

    cells: tuple[Inlines, ...]
    role: Literal["body", "heading", "continuation"] = "body"
    indent: int = 0  # of the first cell


@dataclass(frozen=True)
class Table:
    """The first column is the stub, which repeats when a wide table is split."""

    anchor: str  # ASCII letters, digits, hyphens and underscores
    title: Inlines
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    note: Inlines = ()  # the general note, without "Note."
    probability_note: Inlines = ()
    number: str = ""


@dataclass(frozen=True)
class Figure:
    anchor: str
    title: Inlines
    alt_text: str
    note: Inlines = ()
    number: str = ""

    @property
    def file_stem(self) -> str:
        """The picture is `figures/<file_stem>.svg`, `.pdf` or `.png` beside the report."""
        return f"figure-{self.number}"


Block = Heading | Paragraph | Listing | Quotation | Table | Figure


@dataclass(frozen=True)
class Picture:
    width: float  # inches, at most 6.5
    height: float  # inches, at most 7
    files: Mapping[str, bytes]  # by suffix: svg, pdf, png


@dataclass(frozen=True)
class Page:
    paper: Literal["letter", "a4"] = "letter"
    font: str = "Times New Roman"
    font_size: float = 12
    line_spacing: float = 2


@dataclass(frozen=True)
class Document:
    title: str | None
    authors: tuple[str, ...]
    blocks: tuple[Block, ...]  # tables and figures stand at this level only
    page: Page = Page()
    pictures: Mapping[str, Picture] = field(default_factory=dict)  # by the figure's anchor


def plain_text(content: Inlines) -> str:
    return "".join(
        node
        if isinstance(node, str)
        else node.text
        if isinstance(node, Reference)
        else plain_text(node.content)
        for node in content
    )
