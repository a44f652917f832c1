import getpass
import io
import os
import pickle
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from printed import visible_text, written
from programs import require_pango
from sample_documents import AWKWARD, awkward, coefficients, document, labelled, ordinary, strained

from reportgen.document.nodes import Heading, Paragraph, plain_text
from reportgen.writers import WRITERS

every_format = pytest.mark.parametrize("kind", WRITERS)


def python(code: str, folder: Path, **environment: str) -> str:
    command = [sys.executable, "-c", code]
    return subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=True
    ).stdout


@every_format
def test_carries_every_cell_and_call_out(kind, tmp_path):
    text = visible_text(ordinary(), kind, tmp_path).replace(" ", "")
    cells = [plain_text(cell) for row in coefficients().rows for cell in row.cells]
    for expected in [*cells, "(Table 4 and Figure A1)", "(1, N = 189) = 4.92, p = .027", "Note. N = 6."]:
        assert expected.replace(" ", "") in text


@every_format
def test_awkward_labels_stay_text(kind, tmp_path):
    text = visible_text(awkward(), kind, tmp_path).replace(" ", "")
    for label in AWKWARD:
        assert text.count(label.replace(" ", "")) >= 2, label  # as a paragraph and as a cell


@every_format
def test_low_headings_run_into_their_paragraph(kind, tmp_path):
    blocks = (Heading(4, ("Age",)), Paragraph(("It rose.",)), Heading(5, ("Why?",)), Paragraph(("Time.",)))
    assert "Age. It rose. Why? Time." in visible_text(document(*blocks), kind, tmp_path)


@every_format
def test_control_characters_are_dropped(kind):
    dirty, clean = (
        document(labelled(text), Paragraph((text,)), title=text)
        for text in ("a\x00\x1b\ud800\uffffb\n\nc", "ab c")
    )
    assert written(dirty, kind) == written(clean, kind)


@every_format
def test_an_empty_document_is_written(kind):
    assert written(document(), kind)


@every_format
def test_same_bytes_anywhere_and_silently(kind, tmp_path):
    sample = ordinary()
    (tmp_path / "document").write_bytes(pickle.dumps(sample))
    expected = written(sample, kind)
    code = f"""
import os, pathlib, pickle, time
from reportgen.document.templating import Templates
from reportgen.writers import WRITERS
time.time = lambda: 1e9
before = dict(os.environ)
files = WRITERS['{kind}'].write(pickle.loads(pathlib.Path('document').read_bytes()), Templates())
pathlib.Path('again').write_bytes(files['report.{kind}'])
assert before == dict(os.environ)
"""
    assert python(code, tmp_path, TZ="Asia/Tokyo", LC_ALL="C", PYTHONHASHSEED="7") == ""
    assert (tmp_path / "again").read_bytes() == expected


def test_word_names_no_user_or_library():
    with zipfile.ZipFile(io.BytesIO(written(strained(), "docx"))) as archive:
        everything = b"".join(map(archive.read, archive.namelist())).decode()
    assert "python-docx" not in everything
    assert f">{getpass.getuser()}<" not in everything


def test_html_needs_no_heavy_library(tmp_path):
    code = "import sys; from reportgen.writers import WRITERS; WRITERS['html'].load(); print(*sys.modules)"
    assert not {"numpy", "matplotlib", "weasyprint", "fontTools", "docx"} & set(
        python(code, tmp_path).split()
    )


def test_without_pango_the_error_says_what_to_install(tmp_path):
    code = """
import cffi
from reportgen.errors import SetupError
from reportgen.writers import WRITERS
def absent(*arguments):
    raise OSError("cannot load library")
cffi.FFI.dlopen = absent
try:
    WRITERS['pdf'].load()
except SetupError as error:
    print(error)
"""
    said = python(code, tmp_path)
    assert said.startswith("PDF output needs the Pango library")
    assert all(system in said for system in ("Linux", "macOS", "Windows"))


def test_pdf_is_times_like_on_a_machine_with_no_fonts(tmp_path):
    require_pango()
    (tmp_path / "fonts.conf").write_text(f"<fontconfig><cachedir>{tmp_path}</cachedir></fontconfig>")
    (tmp_path / "document").write_bytes(pickle.dumps(document(coefficients(), labelled("Возраст", "Ηλικία"))))
    code = """
import io, pathlib, pickle, pypdf
from reportgen.document.templating import Templates
from reportgen.writers import WRITERS
pdf = WRITERS['pdf'].write(pickle.loads(pathlib.Path('document').read_bytes()), Templates())['report.pdf']
print(*(font['/BaseFont'] for font in pypdf.PdfReader(io.BytesIO(pdf)).pages[0]['/Resources']['/Font'].values()))
"""
    fonts = python(code, tmp_path, FONTCONFIG_FILE=str(tmp_path / "fonts.conf")).split()
    assert len(fonts) >= 3
    assert all("Fallback-Times" in font or "STIX" in font for font in fonts), fonts
