"""The reference list as a .bib file, which BibTeX and biber both read."""

import re
from collections.abc import Iterable

from reportgen.document.nodes import ReferenceEntry
from reportgen.writers.latex_text import Text

_SPECIAL_LETTER = re.compile(r"\\.\{\w?\}")


def bib_file(entries: Iterable[ReferenceEntry], text: Text) -> str:
    return "\n".join(_entry(entry, text) for entry in entries)


def _entry(entry: ReferenceEntry, text: Text) -> str:
    fields = {
        "author": " and ".join(_name(author, text) for author in entry.authors),
        "title": f"{{{text.inlines(entry.title)}}}",  # braces keep its capitals
        **{name: text.escape(value).replace(r"\textendash{}", "--") for name, value in entry.fields},
        "doi": entry.doi,
        "key": "" if entry.authors else entry.key,  # BibTeX sorts by this if there is no author
    }
    lines = "".join(f"  {name} = {{{value}}},\n" for name, value in fields.items() if value)
    return f"@{entry.kind}{{{entry.key},\n{lines}}}\n"


def _name(author: str, text: Text) -> str:
    """Braces make one letter of an accent with its letter, and one surname of a group's name."""
    name = _SPECIAL_LETTER.sub(r"{\g<0>}", text.escape(author))
    return name if "," in author else f"{{{name}}}"
