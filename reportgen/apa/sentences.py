"""Python decides what is said, as sentences with their parts; a macro in templates/sentences has the words for each."""

import re
from collections.abc import Callable, Iterable, Mapping
from contextvars import ContextVar

from reportgen.apa.exhibits import Exhibit, mention
from reportgen.apa.views import Phrase, View
from reportgen.apa.wording import sentence_case
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines, plain_text

CURRENT_WORDS: ContextVar[Callable[[str, Mapping[str, object]], Inlines]] = ContextVar("words")


class Sentence(View):
    """`Sentence("findings.slope", size=...)` calls the macro `slope` of sentences/findings.md.jinja.

    A macro starts in lower case and has no full stop, so that it can also be a part of another sentence.
    Parts are views, text, runs of text, plain values, or lists of these.
    """

    def __init__(self, macro: str, /, **parts: object) -> None:
        self._macro, self._parts = macro, {name: _for_template(part) for name, part in parts.items()}
        self._exhibits: list[Exhibit] = []
        self._terms: list[set[str]] = []

    def about(self, *terms: Iterable[str]) -> "Sentence":
        """The variables of each term that it tells of, so that a figure of them can be cited here."""
        self._terms = [set(each) for each in terms]
        return self

    def pointing_to(self, exhibits: Iterable[Exhibit]) -> "Sentence":
        """Ends it with a call-out in parentheses."""
        self._exhibits += exhibits
        return self

    def _names(self) -> list[str]:
        return []

    def _content(self) -> Inlines:
        words = CURRENT_WORDS.get()(self._macro, self._parts)
        if not self._exhibits:
            return words
        *start, last = words
        if isinstance(last, str) and last.endswith(")"):  # APA sets no parentheses back to back
            return run(tuple(start), last[:-1], fill("; {})", mention(self._exhibits)))
        return run(words, fill(" ({})", mention(self._exhibits)))


def _for_template(part: object) -> object:
    if isinstance(part, list):
        return [_for_template(each) for each in part]
    return Phrase(part) if isinstance(part, tuple) else part


class Passage(View):
    """A paragraph of sentences. An empty one is false."""

    def __init__(self, sentences: Iterable[Sentence | None], repeats: bool = False) -> None:
        """Without `repeats`, a sentence that comes out the same as an earlier one is said once."""
        self._repeats = repeats
        self._sentences = [sentence for sentence in sentences if sentence]

    def _content(self) -> Inlines:
        said = (sentence._content() for sentence in self._sentences)
        whole = [
            _punctuated(run(_opened(words), "" if plain_text(words).endswith(".") else "."))
            for words in said
            if words
        ]
        return joined(" ", whole if self._repeats else dict.fromkeys(whole))

    def __bool__(self) -> bool:
        return bool(self._sentences)


def _opened(words: Inlines) -> Inlines:
    """A label such as 1978 earnings must not start a sentence with a numeral."""
    return run("The ", words) if plain_text(words)[:1].isdigit() else sentence_case(words)


def _punctuated(words: Inlines) -> Inlines:
    """APA sets a comma or full stop inside a closing quotation mark."""
    return tuple(re.sub("”([,.])", r"\1”", node) if isinstance(node, str) else node for node in words)


def introductions(exhibits: Iterable[Exhibit]) -> list[Sentence]:
    """For tables and figures that no finding points to."""
    return [Sentence("report.shows", exhibit=mention([each]), subject=each._subject) for each in exhibits]
