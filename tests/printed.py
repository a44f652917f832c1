"""Writes a document to a folder, and reads back what a reader of each format would see."""

import html
import io
import os
import re
import subprocess
import zipfile
from pathlib import Path

from programs import require, require_pango
from pypdf import PdfReader

from reportgen.document.nodes import Document, Figure
from reportgen.document.templating import Templates
from reportgen.writers import WRITERS


def written(document: Document, kind: str, *template_folders: Path) -> bytes:
    if kind == "pdf":
        require_pango()
    return WRITERS[kind].write(document, Templates(*template_folders))[f"report.{kind}"]


def save(document: Document, kind: str, folder: Path) -> Path:
    (folder / "figures").mkdir(parents=True, exist_ok=True)
    suffix = WRITERS[kind].picture
    for block in document.blocks:
        if isinstance(block, Figure):
            (folder / "figures" / f"{block.file_stem}.{suffix}").write_bytes(
                document.pictures[block.anchor].files[suffix]
            )
    for name, content in WRITERS[kind].write(document, Templates()).items():
        (folder / name).write_bytes(content)
    return folder / f"report.{kind}"


def run(program: str, *arguments: str, folder: Path) -> str:
    done = subprocess.run(
        [require(program), *arguments],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        timeout=300,
        env=os.environ | {"LC_ALL": "C.UTF-8"},
    )
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]
    return done.stdout


def compile_latex(source: Path, engine: str | None = None) -> Path:
    """With the engine that the first line names, twice for the references."""
    engine = engine or source.read_text("utf-8").split("\n")[0].removeprefix("% !TeX program = ")
    for _ in range(2):
        run(engine, "-halt-on-error", "-interaction=nonstopmode", source.name, folder=source.parent)
    return source.with_suffix(".pdf")


def convert_word(source: Path) -> Path:
    profile = f"-env:UserInstallation={(source.parent / 'profile').as_uri()}"
    run("soffice", profile, "--headless", "--convert-to", "pdf", source.name, folder=source.parent)
    return source.with_suffix(".pdf")


def paged(document: Document, kind: str, folder: Path) -> Path:
    """A PDF of the pages that this format gives."""
    if kind == "pdf":
        require_pango()
    source = save(document, kind, folder)
    return {"pdf": Path, "tex": compile_latex, "docx": convert_word}[kind](source)


def word_part(content: bytes, name: str = "word/document.xml") -> str:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return archive.read(name).decode()


def markup_text(markup: str) -> str:
    markup = re.sub(r"<style.*?</style>|</(w:p|p|td|th|h\d|div)>", " ", markup, flags=re.S)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


def pdf_text(content: bytes) -> str:
    return " ".join(" ".join(page.extract_text() for page in PdfReader(io.BytesIO(content)).pages).split())


def visible_text(document: Document, kind: str, folder: Path) -> str:
    match kind:
        case "html":
            return markup_text(written(document, kind).decode())
        case "docx":
            return markup_text(word_part(written(document, kind)))
        case "md":
            source = save(document, kind, folder)
            return markup_text(run("pandoc", "--standalone", "-M", "pagetitle=x", source.name, folder=folder))
    return " ".join(run("pdftotext", "-raw", paged(document, kind, folder).name, "-", folder=folder).split())
