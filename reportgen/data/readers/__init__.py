"""A data file in, a table out. One module for each family of formats."""

from collections.abc import Callable, Collection
from importlib import import_module
from pathlib import Path

from reportgen.data.readers.request import Request
from reportgen.data.table import Table, tidy
from reportgen.errors import Place, Problems, closest, refusal
from reportgen.spec.data_keys import DataSpec

_BY_SUFFIX = {
    ".parquet": "parquet",
    ".rds": "r",
    ".rdata": "r",
    ".rda": "r",
    ".por": "por",
    ".sav": "spss",
    ".zsav": "spss",
    ".dta": "stata",
    ".sas7bdat": "sas",
    ".xpt": "xpt",
}
_SIGNATURES = {
    b"PK\x03\x04": "workbook",
    b"\xd0\xcf\x11\xe0": "workbook",
    b"$FL2": "spss",
    b"$FL3": "spss",
    b"<stata_dta>": "stata",
    b"PAR1\x15": "parquet",
}
# The module, imported only when needed, whose `read_table` reads each kind; and the keys that apply.
_READERS: dict[str, tuple[str, tuple[str, ...]]] = {
    "text": ("delimited", ("header_row", "delimiter", "encoding")),
    "workbook": ("workbooks", ("header_row", "sheet")),
    "parquet": ("frames", ()),
    "r": ("r_data", ("sheet", "encoding")),
    "por": ("statistical", ()),
    **dict.fromkeys(("spss", "stata", "sas", "xpt"), ("statistical", ("encoding",))),
}
_UNREADABLE = {
    ".omv": "In jamovi, choose Export from the menu, and save the data as CSV or SPSS (.sav).",
    ".jasp": "In JASP, choose Export Data from the menu, and save the data as CSV.",
    **dict.fromkeys((".json", ".pdf", ".mat", ".pkl", ".psydat", ".feather"), "Save the data as CSV."),
}


def open_table(path: Path, spec: DataSpec, expected: Collection[str], place: Callable[..., Place]) -> Table:
    """`expected` are column names that help to find the header; `place` gives the line of a spec key."""
    kind = _format(path)
    module, keys = _READERS[kind]
    problems = Problems()
    for key in ("sheet", "header_row", "delimiter", "encoding"):
        if getattr(spec, key) is not None and key not in keys:
            cause = f"'data.{key}' does not apply to {path.name}, which is a {kind} file."
            problems.add(cause, "Remove the key.", place("data", key))
    problems.raise_any()
    reader: Callable[[Request], Table] = import_module(f"{__name__}.{module}").read_table
    return reader(Request(path, kind, spec, frozenset(tidy(name).casefold() for name in expected), place))


def _format(path: Path) -> str:
    """The content decides, since programs save text as .xls and people rename workbooks to .csv."""
    try:
        if path.exists() and not path.is_file():
            raise refusal(f"The data file {path} is a folder or a device.", "Name a file.")
        with path.open("rb") as file:
            start = file.read(16)
    except (OSError, ValueError) as error:
        near = closest(path.name, [other.name for other in path.parent.glob("*.*")]) if path.name else None
        hint = f"Did you mean '{near}'? " if near and isinstance(error, FileNotFoundError) else ""
        raise refusal(
            f"The data file {path} cannot be read: {getattr(error, 'strerror', error)}.",
            f"{hint}Check the path, which is relative to the spec.",
        ) from None
    suffix = path.suffix.lower()
    if suffix in _UNREADABLE:
        raise refusal(f"{suffix} files cannot be read.", _UNREADABLE[suffix], Place(str(path)))
    by_suffix = _BY_SUFFIX.get(suffix, "text")
    return next((kind for signature, kind in _SIGNATURES.items() if start.startswith(signature)), by_suffix)
