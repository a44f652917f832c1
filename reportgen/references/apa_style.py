"""How APA 7 writes a work in the text and in the reference list."""

from collections.abc import Collection
from itertools import groupby

from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import CitationForm, Inlines, Link, Span
from reportgen.references.works import Work

_MOST_AUTHORS = 20
_NO_DATE = "n.d."


def in_text(works: Collection[Work], form: CitationForm, listed: Collection[Work]) -> Inlines:
    """The works in the order of the list, with the years of the same authors together."""
    ordered = sorted(works, key=lambda work: work.place_in_list)
    conjunction = "and" if form == "narrative" else "&"
    groups = [
        (names, ", ".join(work.year or _NO_DATE for work in own))
        for names, own in groupby(ordered, lambda work: _names(work, conjunction, listed))
    ]
    if form == "narrative":
        return series(run(names, f" ({years})") for names, years in groups)
    bare = joined("; ", (run(names, f", {years}") for names, years in groups))
    return bare if form == "bare" else run("(", bare, ")")


def _names(work: Work, conjunction: str, listed: Collection[Work]) -> Inlines:
    if not work.authors:
        return _italic(work.title)
    first, *others = work.surnames
    # Initials tell apart first authors who share a surname.
    if any(other.surnames[:1] == (first,) and other.authors[0] != work.authors[0] for other in listed):
        first = f"{work.authors[0].partition(', ')[2]} {first}"
    return (f"{first} et al." if len(others) > 1 else f" {conjunction} ".join([first, *others]),)


def list_entry(work: Work) -> Inlines:
    date = f"({work.year or _NO_DATE})."
    if work.version:
        return run(_italic(work.title), f" (Version {work.version}) [Computer software]. {date}")
    address = f"https://doi.org/{work.doi}"
    link = (Link(address, (address,)),) if work.doi else ()
    return joined(" ", [_authors(work), date, _article(work) if work.journal else _book(work), link])


def _authors(work: Work) -> str:
    *others, last = work.authors
    if len(work.authors) > _MOST_AUTHORS:
        names = f"{', '.join(others[: _MOST_AUTHORS - 1])}, . . . {last}"
    else:
        names = f"{', '.join(others)}, & {last}" if others else last
    return names.removesuffix(".") + "."


def _article(work: Work) -> Inlines:
    issue = f"({work.issue})" if work.issue else ""
    pages = work.pages or f"Article {work.article}"
    return run(
        fill(work.title), ". ", _italic(work.journal), ", ", _italic(work.volume), f"{issue}, {pages}."
    )


def _book(work: Work) -> Inlines:
    edition = f" ({work.edition} ed.)" if work.edition else ""
    return run(_italic(work.title), f"{edition}. {work.publisher}.")


def _italic(text: str) -> Inlines:
    return (Span("italic", (text,)),)
