"""Turns the bytes of users' files into text."""

import logging
from pathlib import Path

from bs4 import UnicodeDammit

from reportgen.errors import Place, refusal

ASSUMED_ENCODING = "windows-1252"  # of text that is not Unicode
# It logs what the refusal below says better.
logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())


def decode(raw: bytes, place: Place, remedy: str) -> tuple[str, str]:
    """The text and the name of its encoding."""
    decoded = UnicodeDammit(raw, user_encodings=["utf-8", ASSUMED_ENCODING])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
    if text and (
        decoded.contains_replacement_characters or not encoding.startswith(("utf", ASSUMED_ENCODING))
    ):
        raise refusal("The file is not text in UTF-8, UTF-16 or Windows-1252.", remedy, place)
    return text, encoding


def read_text(path: Path, most_bytes: int) -> str:
    """A spec, a style or a template."""
    place = Place(str(path))
    try:
        with path.open("rb") as file:
            raw = file.read(most_bytes + 1)
    except OSError as error:
        raise refusal(f"The file cannot be read: {error.strerror}.", "Check its path.", place) from None
    if len(raw) > most_bytes:
        raise refusal(f"The file is larger than the limit of {most_bytes:,} bytes.", "Split it.", place)
    return decode(raw, place, "Save it as UTF-8.")[0]
