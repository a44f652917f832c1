import io
import zipfile
from pathlib import Path

import pypdf
from programs import require_pango
from studies import REPORTGEN, contents, run_apart, write_study

KEYS = """\
title: Größe
variables:
  y: {unit: µm}
correlations:
  c: {variables: [x, y, w]}
models:
  a: y ~ x
  b: {formula: y ~ x * g, bootstrap: 200}
comparisons:
  both: {models: [a, b]}
report:
  formats: [html, pdf, docx, tex, md]
"""


def readable(name, content):
    """The bytes, and what is compressed within them."""
    yield content
    if name.endswith(".docx"):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            yield from map(archive.read, archive.namelist())
    if name.endswith(".pdf"):
        pdf = pypdf.PdfReader(io.BytesIO(content))
        yield repr((pdf.metadata, [page.extract_text() for page in pdf.pages])).encode()


def test_the_same_bytes_anywhere_with_no_trace_of_the_machine(tmp_path):
    require_pango()
    write_study(tmp_path / "first", KEYS)
    far = write_study(tmp_path / "private folder" / "deeper", KEYS)
    here = {"TZ": "UTC", "LC_ALL": "C.UTF-8", "PYTHONHASHSEED": "1"}
    there = {"TZ": "XYZ-13:45", "LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONHASHSEED": "2"}
    there |= dict.fromkeys(["USER", "LOGNAME", "USERNAME"], "privateuser")
    assert run_apart(*REPORTGEN, "build", "s.yaml", cwd="first", **here).code == 0
    assert run_apart(*REPORTGEN, "build", far, "--out", tmp_path / "second", **there).code == 0

    first, second = contents(Path("first/reports/s")), contents(Path("second/s"))
    assert {f"report.{suffix}" for suffix in ("html", "pdf", "docx", "tex", "md")} < first.keys()
    assert [name for name in first | second if first.get(name) != second.get(name)] == []
    traces = [b"privateuser", b"private folder", tmp_path.name.encode(), b"site-packages"]
    for name, content in second.items():
        assert not any(trace in text for text in readable(name, content) for trace in traces), name
