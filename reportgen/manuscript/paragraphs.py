"""A manuscript as paragraphs of plain text. Sub- and superscripts are flattened, so R² reads as R2."""

import html
import os
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reportgen.errors import Place, refusal
from reportgen.manuscript.word import word_paragraphs
from reportgen.spec.access import check_access
from reportgen.support.text_files import read_text

_MOST_BYTES = 20_000_000
_OPENING_WORDS = 6

# Between these delimiters is text that a reader never sees, or code.
_HIDDEN_IN_MARKDOWN = re.compile(r"^ *(```|~~~).*?(?:^ *\1|\Z)|<!--.*?(?:-->|\Z)|~~[^~]+~~", re.M | re.S)
_HIDDEN_IN_LATEX = re.compile(
    r"\\begin\{(comment|verbatim|lstlisting)\}.*?(?:\\end\{\1\}|\Z)|\\iffalse\b.*?(?:\\else\b|\\fi\b|\Z)"
    r"|\\end\{document\}.*",
    re.S,
)
_ARGUMENT = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_DELETED = re.compile(rf"\\(?:deleted|DIFdel|sout)(?:\[[^][]*\])?{_ARGUMENT}")
_REPLACED = re.compile(rf"\\replaced(?:\[[^][]*\])?({_ARGUMENT})({_ARGUMENT})")
_INCLUDED = re.compile(r"\\(?:input|include|subfile)\s*\{([^{}\\\0]+)\}")
_COMMANDS = {
    "chi": "χ", "beta": "β", "eta": "η", "rho": "ρ", "tau": "τ", "alpha": "α", "Delta": "Δ", "times": "×",
    "minus": "-", "endash": "-", "less": "<", "lt": "<", "greater": ">", "gt": ">", "le": "≤", "leq": "≤",
    "ge": "≥", "geq": "≥", "pm": "±", "lbrack": "[", "rbrack": "]", "quad": " ",
}  # fmt: skip
_LOOKALIKES = str.maketrans(
    dict.fromkeys("−–‐‑‒", "-") | dict.fromkeys("\u00ad\u200b\u2060\ufeff", "") | {"∆": "Δ", "ꭓ": "χ"}
)


@dataclass(frozen=True)
class Paragraph:
    text: str  # with the file's line breaks
    file: str
    line: int | None = None
    number: int | None = None  # in a Word file, which has no lines

    def place(self, offset: int) -> Place:
        return Place(self.file, self.line and self.line + self.text.count("\n", 0, offset))

    @property
    def name(self) -> str | None:
        opening = " ".join(self.text.split()[:_OPENING_WORDS])
        return f'Paragraph {self.number} ("{opening}...")' if self.number else None


def read_manuscript(path: Path) -> list[Paragraph]:
    suffix = path.suffix.lower()
    if suffix == ".docx":
        texts = enumerate(filter(str.strip, word_paragraphs(path)), 1)
        return [Paragraph(_normalised(text), str(path), number=number) for number, text in texts]
    if suffix == ".tex":
        return list(_latex_paragraphs(path, path.parent, set()))
    if suffix in (".md", ".markdown", ".qmd", ".rmd", ".txt"):
        return list(_split(_without_markdown(_lines_of(path)), path))
    raise refusal(
        "This is not a Word (.docx), Markdown (.md) or LaTeX (.tex) file.",
        "Save the manuscript in one of those formats, and name it before the specs.",
        Place(str(path)),
    )


def _lines_of(path: Path) -> str:
    return re.sub(r"\r\n?", "\n", read_text(path, _MOST_BYTES))


def _split(text: str, path: Path) -> Iterator[Paragraph]:
    line = 1
    for block in _normalised(text).split("\n\n"):
        yield Paragraph(block, str(path), line)
        line += block.count("\n") + 2


def _normalised(text: str) -> str:
    return re.sub(r"[^\S\n]+", " ", unicodedata.normalize("NFKC", text).translate(_LOOKALIKES))


def _line_breaks(text: str) -> str:
    """What stands in for removed text, so that later lines keep their numbers."""
    return " \n" * text.count("\n")


def _without_markdown(text: str) -> str:
    text = _HIDDEN_IN_MARKDOWN.sub(lambda match: _line_breaks(match[0]), text)
    text = re.sub(r"^(?:> ?)+|</?(?:i|b|em|strong|sub|sup|span)\b[^<>\n]*>|[*~`]", "", text, flags=re.M)
    return _without_commands(html.unescape(text))  # Markdown's mathematics is LaTeX


def _latex_paragraphs(path: Path, folder: Path, seen: set[str]) -> Iterator[Paragraph]:
    seen.add(os.path.realpath(path))
    text = re.sub(r"(\\.)|%.*", lambda match: match[1] or " ", _lines_of(path))
    for hidden in (_HIDDEN_IN_LATEX, _DELETED):
        text = hidden.sub(lambda match: _line_breaks(match[0]), text)
    text = _REPLACED.sub(lambda match: match[1] + _line_breaks(match[2]), text)
    yield from _split(_without_commands(text.replace("~", " ")), path)
    for match in _INCLUDED.finditer(text):
        name = match[1].strip()
        included = folder / (name if name.endswith(".tex") else f"{name}.tex")
        # One that is not here may be part of the TeX installation.
        if os.path.isfile(included) and os.path.realpath(included) not in seen:  # noqa: PTH113
            check_access(included, folder, Place(str(path), text.count("\n", 0, match.start()) + 1))
            yield from _latex_paragraphs(included, folder, seen)


def _without_commands(text: str) -> str:
    def spelt(match: re.Match[str]) -> str:
        return _COMMANDS.get(re.sub("^(up|text)", "", match[1]), "")

    text = re.sub(r"\\kern-?[\d.]+(?:pt|em)|\\[,;: ]|\\\\", " ", text)
    text = re.sub(r"\\([A-Za-z]+) *", spelt, text)
    return re.sub(r"\\[()!]|[\\{}$^_]", "", text).replace("--", "-")
