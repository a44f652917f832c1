"""Reads CSV and other delimited text."""

import gzip
import io
import re
import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from reportgen import limits
from reportgen.data.numerals import decimal_marks
from reportgen.data.readers.body import Body
from reportgen.data.readers.headers import Header, find_header
from reportgen.data.readers.records import find_delimiter, head_rows, records
from reportgen.data.readers.request import Request
from reportgen.data.readers.rows import Row
from reportgen.data.readers.sheets import sheet_table
from reportgen.data.readers.text_body import CELL_END, fitted_rows, read_body
from reportgen.data.table import Marks, Table, written_by_psychopy
from reportgen.errors import Place
from reportgen.support.text_files import decode

_GZIP = b"\x1f\x8b"
_BLOCK_BYTES = 1_000_000


def read_table(request: Request) -> Table:
    data, encoding = _as_utf8(request)
    delimiter = find_delimiter(data, request)
    if re.match(rb'"?sep=.', data):
        data = data[data.find(b"\n") :]
    head = head_rows(data, delimiter, request)
    header = find_header(head, request)
    sample = head[header.rows :]
    if _has_row_names(header, sample, data, delimiter):
        header = replace(header, names=["", *header.names])
    shown = decimal_marks(cell for _, cells in sample for cell in cells)
    if delimiter == ",":
        shown -= {","}  # "1,3" may be a list of choices
    likely = shown.pop() if len(shown) == 1 else None
    if header.labels and delimiter == ",":
        likely = "."  # survey tools write points
    marks = Marks(request.spec.decimal, likely, delimiter == ";", written_by_psychopy(header.names))

    def read() -> Body:
        rows = islice(records(data, delimiter, request), header.rows, None)
        return read_body(fitted_rows(rows, header, sample, delimiter, request), marks)

    reading = {
        "format": "text",
        "encoding": encoding,
        "delimiter": delimiter,
        "decimal": marks.stated or likely,
    }
    return sheet_table(request, head, header, read, marks, reading, _empty_rows(data, delimiter, header.line))


def _empty_rows(data: bytes, delimiter: str, header_line: int) -> int:
    """Among the data, a row of delimiters alone may be a case without any value. At the end it is padding."""
    mark, start = delimiter.encode(), 0
    for _ in range(header_line - 1):
        start = data.find(b"\n", start) + 1
    empty = re.compile(rb"\n%b%b*(?=\r?\n)" % (re.escape(mark), re.escape(mark)))
    return len(empty.findall(data.rstrip(mark + b"\r\n "), start))


def _content(request: Request) -> bytes:
    raw = request.path.read_bytes()
    if not raw.startswith(_GZIP):
        return raw
    try:
        with gzip.open(io.BytesIO(raw)) as file:
            raw = b"".join(
                islice(iter(lambda: file.read(_BLOCK_BYTES), b""), limits.UNPACKED_BYTES // _BLOCK_BYTES + 1)
            )
    except (OSError, EOFError, zlib.error):
        raise request.bad_file("The compressed file is damaged.", "Copy or compress it again.") from None
    if len(raw) > limits.UNPACKED_BYTES:
        cause = f"The file unpacks to more than the limit of {limits.UNPACKED_BYTES:,} bytes."
        raise request.bad_file(cause, "Unpack it yourself.")
    return raw


def _as_utf8(request: Request) -> tuple[bytes, str]:
    remedy = "Save it as CSV in UTF-8, or state 'data.encoding'."
    raw = _content(request)
    if (encoding := request.spec.encoding) is None:
        text, encoding = decode(raw, Place(str(request.path)), remedy)
    else:
        try:
            text = raw.decode(encoding)
        except (LookupError, ValueError):
            cause = f"{request.path.name} cannot be read as '{encoding}'."
            raise request.bad_key("encoding", cause, "Name its encoding, such as utf-8 or cp1251.") from None
    if text[:10_000].rstrip("\0").count("\0") > 5:
        raise request.bad_file("The file is not a table of text.", remedy)
    text = text.lstrip("\ufeff").rstrip("\x1a\0").replace("\0", "\ufffd").replace(CELL_END, " ")
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text.encode(errors="replace"), encoding


def _has_row_names(header: Header, sample: Sequence[Row], data: bytes, delimiter: str) -> bool:
    """R's write.table gives its row names no heading."""
    width = len(header.names) + 1
    if not sample or any(len(cells) != width for _, cells in sample) or not any(c[-1] for _, c in sample):
        return False
    names = [cells[0] for _, cells in sample]
    lines = islice(io.BytesIO(data), header.line - 1, header.line + 1)
    quoted = all(line.startswith(b'"') for line in lines) and len(set(names)) == len(names)
    counted = names == [str(number) for number in range(1, len(names) + 1)]
    return (quoted and counted) if delimiter == "," else (quoted or counted)
