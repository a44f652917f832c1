"""Splits a formula or an expression into tokens that keep their position."""

import re
from dataclasses import dataclass

from reportgen import limits
from reportgen.errors import InputError, refusal

IDENTIFIER = r"[^\W\d]\w*(?:\.\w+)*"
_TOKEN = re.compile(
    rf"""(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)
      | (?P<name>{IDENTIFIER})
      | (?P<text>"[^"]*"|'[^']*')
      | (?P<symbol>\*\*|[<>=!]=|\S)""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    kind: str  # number, name, text, symbol or end
    text: str
    position: int


class Tokens:
    """A cursor over the tokens of one formula or expression."""

    def __init__(self, source: str) -> None:
        if len(source) > limits.FORMULA_CHARACTERS:
            raise refusal(
                f"This has {len(source):,} characters, and the limit is {limits.FORMULA_CHARACTERS:,}.",
                "Shorten it.",
            )
        self._source = source
        self._tokens = [Token(hit.lastgroup or "", hit[0], hit.start()) for hit in _TOKEN.finditer(source)]
        self._tokens.append(Token("end", "", len(source)))
        self._index = 0
        depth = 0
        for token in self._tokens:
            depth += (token.text in ("(", "[")) - (token.text in (")", "]"))
            if depth > limits.FORMULA_DEPTH:
                raise refusal(
                    f"Brackets are nested past the limit of {limits.FORMULA_DEPTH}.", "Use fewer brackets."
                )

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[min(self._index + ahead, len(self._tokens) - 1)]

    def take(self) -> Token:
        token = self.peek()
        self._index += 1
        return token

    def accept(self, *texts: str) -> Token | None:
        return self.take() if self.peek().text in texts else None

    def expect(self, text: str, remedy: str) -> None:
        if not self.accept(text):
            raise self.unexpected(f"'{text}'", remedy)

    def unexpected(self, wanted: str, remedy: str) -> InputError:
        token = self.peek()
        found = "it ends" if token.kind == "end" else f"found '{token.text[:40]}'"
        excerpt = self._source[max(0, token.position - 60) : token.position + 40].strip()
        return refusal(
            f"Expected {wanted} at character {token.position + 1} of '{excerpt}', but {found}.", remedy
        )
