"""Inline content as LaTeX: in ASCII for pdflatex, or in Unicode for text that pdflatex cannot set."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache
from urllib.parse import quote

from reportgen.document.nodes import Citation, Inline, Inlines, Link, Reference, Span
from reportgen.writers.column_widths import LONGEST_WORD
from reportgen.writers.measure import width
from reportgen.writers.text import printable


def _pairs(form: str, table: str) -> dict[str, str]:
    return {entry[0]: form % entry[1:] for entry in table.split()}


_RESERVED = (
    {character: "\\" + character for character in "#$%&_{}"}
    | _pairs(r"\text%s{}", r'\backslash ~asciitilde ^asciicircum `asciigrave "quotedbl')
    | {"\u00a0": "~", "\u00ad": r"\-", "\u2009": r"\,", "\u202f": r"\,", "\u200b": "", "\u2060": ""}
)
_SYMBOLS = (
    _pairs(
        r"\text%s{}",
        "−minus ×times ±pm ÷div –endash —emdash ‘quoteleft ’quoteright “quotedblleft ”quotedblright °degree "
        "†dagger ‡daggerdbl •bullet ·periodcentered …ellipsis µmu €euro £sterling ¥yen ¢cent §section "
        "©copyright ®registered ™trademark ‰perthousand ½onehalf ¼onequarter ¾threequarters ¿questiondown "
        "¡exclamdown ªordfeminine ºordmasculine",
    )
    | _pairs(
        r"\%s{}", "ßss æae ÆAE œoe ŒOE øo ØO łl ŁL ıi ðdh ÐDH þth ÞTH đdj ĐDJ «guillemotleft »guillemotright"
    )
    | _pairs(r"\ensuremath{\%s}", "≤leq ≥geq ≠neq ≈approx ∞infty →rightarrow ←leftarrow √surd")
    | _pairs(
        r"\ensuremath{\up%s}",
        "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho "
        "σsigma τtau υupsilon φvarphi χchi ψpsi ωomega",
    )
    | _pairs(r"\ensuremath{\%s}", "ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega")
    | _pairs(r"\textsuperscript{%s}", "⁰0 ¹1 ²2 ³3 ⁴4 ⁵5 ⁶6 ⁷7 ⁸8 ⁹9 ′\\ensuremath{\\prime} ⁻\\textminus")
    | _pairs(r"\textsubscript{%s}", "₀0 ₁1 ₂2 ₃3 ₄4 ₅5 ₆6 ₇7 ₈8 ₉9")
)
_ACCENTS = _pairs(
    r"\%s",
    "\u0300` \u0301' \u0302^ \u0303~ \u0304= \u0306u \u0307. \u0308\" \u030ar \u030bH \u030cv \u0323d \u0327c \u0328k",
)
_COMMANDS = {
    "italic": "textit",
    "bold": "textbf",
    "sub": "textsubscript",
    "sup": "textsuperscript",
    "code": "texttt",
}
_LIGATURE = re.compile(r"([-,'<>])(?=\1)")
_LONG_WORD = re.compile(r"(\S{13,})")
_PIECE = re.compile(r"[^_/.-]{1,12}[_/.-]?|.")


@lru_cache(maxsize=4096)
def ascii_spelling(character: str) -> str | None:
    """None if pdflatex has no way to set the character with its standard fonts."""
    if character in _RESERVED or character.isascii():
        return _RESERVED.get(character, character)
    parts = unicodedata.normalize("NFD", character)
    if parts[0].isascii() and parts[1:] in _ACCENTS:
        return f"{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return _SYMBOLS.get(character)


def not_an_argument(latex: str) -> str:
    r"""Keeps a leading [ or * from being read as an argument of the \\ or \item before it."""
    return "{}" + latex if latex.lstrip().startswith(("[", "*")) else latex


@dataclass(frozen=True)
class Text:
    unicode: bool

    def inlines(self, content: Inlines) -> str:
        return "".join(map(self._inline, content))

    def escape(self, text: str) -> str:
        return "".join(
            r"\allowbreak{}".join(map(self._spell, _PIECE.findall(piece)))
            if index % 2 and width((piece,)) > LONGEST_WORD
            else self._spell(piece)
            for index, piece in enumerate(_LONG_WORD.split(printable(text)))
        )

    def _breakable(self, address: str) -> str:
        """A web address may end a line after a slash or a full stop."""
        return r"\allowbreak{}".join(map(self._spell, re.split(r"(?<=[/.])(?!/)", printable(address))))

    def _spell(self, text: str) -> str:
        spell = _RESERVED.get if self.unicode else ascii_spelling
        spelt = (character if (spelling := spell(character)) is None else spelling for character in text)
        return _LIGATURE.sub(r"\1\\kern0pt{}", "".join(spelt))

    def _inline(self, node: Inline) -> str:
        match node:
            case str():
                return self.escape(node)
            case Reference():
                return ("" if node.bare else f"{node.kind}~") + f"\\ref{{{node.anchor}}}"
            case Link():
                address = re.sub("[#%&]", r"\\\g<0>", quote(printable(node.address), safe=":/?#@!&'()*+,;=%"))
                if node.content == (node.address,) and node.address.isascii():
                    return f"\\href{{{address}}}{{{self._breakable(node.address)}}}"
                return f"\\href{{{address}}}{{{self.inlines(node.content)}}}"
            case Citation():
                return self.inlines(node.content)
            case Span(style="nobreak"):
                return self.inlines(node.content).replace(" ", "~")
            case Span():
                return f"\\{_COMMANDS[node.style]}{{{self.inlines(node.content)}}}"
