"""The text of a Word file, with tracked changes read as accepted."""

import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from reportgen.errors import Place, refusal

_MOST_XML_BYTES = 100_000_000
_TEXT_PARTS = re.compile(r"word/(document\d*|footnotes|endnotes)\.xml")
# A fallback repeats its text box for older versions of Word. Properties hold tab stops, which are not tabs.
_UNREAD = {"del", "moveFrom", "Fallback", "pPr", "rPr"}
_CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
_SYMBOL_FONT = str.maketrans("abchrtD£³", "αβχηρτΔ≤≥")


def word_paragraphs(path: Path) -> list[str]:
    place = Place(str(path))
    try:
        with zipfile.ZipFile(path) as archive:
            parts = [part for part in archive.infolist() if _TEXT_PARTS.fullmatch(part.filename)]
            if not parts:
                raise zipfile.BadZipFile
            if sum(part.file_size for part in parts) > _MOST_XML_BYTES:
                cause = f"The document's text is larger than the limit of {_MOST_XML_BYTES:,} bytes."
                raise refusal(cause, "Split it.", place)
            parts.sort(key=lambda part: part.filename)
            roots = (ElementTree.fromstring(archive.read(part)) for part in parts)
            return "".join(piece for root in roots for piece in _pieces(root)).split("\n")
    except OSError as error:
        raise refusal(f"The file cannot be read: {error.strerror}.", "Check its path.", place) from None
    except (zipfile.BadZipFile, zlib.error, ElementTree.ParseError, RuntimeError):
        remedy = "Open it in Word, and save it as .docx without a password."
        raise refusal("The file is damaged, encrypted or not a Word document.", remedy, place) from None


def _pieces(element: ElementTree.Element) -> Iterator[str]:
    """Text, and a line break where a paragraph ends."""
    tag = element.tag.rpartition("}")[2]
    if tag in _UNREAD:
        return
    if tag == "t":
        yield (element.text or "").replace("\n", " ")
    elif tag == "sym":
        code = re.fullmatch("(?:f0|00)([2-9a-f][0-9a-f])", _attribute(element, "char").lower())
        yield chr(int(code[1], 16)).translate(_SYMBOL_FONT) if code else " "
    elif tag in _CHARACTERS:
        yield _CHARACTERS[tag]
    elif tag == "r" and _attribute(element.find("{*}rPr/{*}rFonts"), "ascii") == "Symbol":
        yield from (piece.translate(_SYMBOL_FONT) for child in element for piece in _pieces(child))
    elif tag == "d":  # an equation's brackets are not in its text
        opening = _attribute(element.find("{*}dPr/{*}begChr"), "val") or "("
        inside = ", ".join("".join(_pieces(part)) for part in element.iterfind("{*}e"))
        yield f"[{inside}]" if opening == "[" else f"({inside})"
    else:
        for child in element:
            yield from _pieces(child)
        # A deleted paragraph mark joins two paragraphs.
        if tag == "p" and element.find("{*}pPr/{*}rPr/{*}del") is None:
            yield "\n"


def _attribute(element: ElementTree.Element | None, name: str) -> str:
    attributes = {} if element is None else element.attrib
    return next((value for key, value in attributes.items() if key.endswith("}" + name)), "")
