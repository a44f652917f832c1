"""The bibliography in configs/references.yaml."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import yaml

from reportgen.support import shipped
from reportgen.support.version import VERSION


@dataclass(frozen=True)
class Work:
    """An article has a journal, a book a publisher, and software a version."""

    id: str  # its key in report.bib
    title: str  # in sentence case
    authors: tuple[str, ...] = ()  # "Surname, I. I.", or the name of a group
    year: str = ""
    journal: str = ""
    volume: str = ""
    issue: str = ""
    pages: str = ""
    article: str = ""  # the number that an online journal gives in place of pages
    edition: str = ""
    publisher: str = ""
    version: str = ""
    doi: str = ""

    @property
    def surnames(self) -> tuple[str, ...]:
        return tuple(author.partition(",")[0] for author in self.authors)

    @property
    def place_in_list(self) -> tuple[list[str], str]:
        """By author, ignoring accents and case, and then by year."""
        names = (unicodedata.normalize("NFD", name.casefold()) for name in self.authors or (self.title,))
        return [name.encode("ascii", "ignore").decode() for name in names], self.year


@cache
def bibliography() -> Mapping[str, tuple[Work, ...]]:
    """The works to cite for each method or program."""
    text = (shipped.CONFIGS / "references.yaml").read_text("utf-8")
    topics = {
        topic: tuple(Work(**entry | {"authors": tuple(entry["authors"].split("; "))}) for entry in entries)
        for topic, entries in yaml.load(text, yaml.BaseLoader).items()  # which reads every value as text
    }
    return topics | {"reportgen": (Work("reportgen", "reportgen", version=VERSION),)}
