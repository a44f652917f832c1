"""Turns the bytes of users' files into text."""

from pathlib import Path

import charset_normalizer

from reportgen.errors import Place, refusal


def decode(raw: bytes, place: Place, remedy: str) -> tuple[str, str]:
    """The text and the name of its encoding."""
    match = charset_normalizer.from_bytes(
        raw, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0
    ).best()
    if match is None:
        raise refusal("The file is not text in UTF-8, UTF-16 or Windows-1252.", remedy, place)
    return str(match), match.encoding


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
