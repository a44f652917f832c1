import re
import subprocess
from dataclasses import replace

import pytest
from printed import compile_latex, paged, pdf_text, run, save, written
from programs import require
from pypdf import PdfReader
from sample_documents import document, labelled, long_table, matrix, models, ordinary, side_by_side

from reportgen.document.nodes import Figure, Heading, Paragraph
from reportgen.writers.latex_text import Text, ascii_spelling


@pytest.mark.parametrize(
    ("label", "engine"),
    [
        ("Größe × Δχ² − Łódź", "pdflatex"),
        ("Возраст", "lualatex"),
        ("Ηλικία", "lualatex"),
        ("年齢", "lualatex"),
    ],
)
def test_the_first_line_names_the_engine(label, engine):
    source = written(document(labelled(label)), "tex").decode()
    assert source.startswith(f"% !TeX program = {engine}\n")
    assert source.isascii() == (engine == "pdflatex")


@pytest.mark.parametrize(
    ("text", "latex"),
    [
        ("a--b", r"a-\kern0pt{}-b"),
        ("<<", r"<\kern0pt{}<"),
        ("é", r"\'{e}"),
        ("e\u0301", r"\'{e}"),
        ("^^5c", r"\textasciicircum{}\textasciicircum{}5c"),
    ],
)
def test_escapes(text, latex):
    assert Text(unicode=False).escape(text) == latex


def test_the_font_name_adds_no_command():
    assert rb"\evil" not in written(document(labelled("Возраст"), font=r"x}\evil{"), "tex")


def test_pdflatex_sets_every_character_that_it_is_given(tmp_path):
    characters = " ".join(chr(code) for code in range(33, 0x3000) if ascii_spelling(chr(code)))
    source = save(document(Paragraph((characters,))), "tex", tmp_path)
    assert "Ł" in pdf_text(compile_latex(source, "pdflatex").read_bytes())


def manuscript(sample, document_class, folder):
    """The text of a manuscript that inputs the body, with the packages that the body names."""
    if "apa7" in document_class and subprocess.run([require("kpsewhich"), "apa7.cls"]).returncode:
        require("apa7.cls")  # skips, or fails in CI
    save(sample, "tex", folder)
    lines = (folder / "report-body.tex").read_text().splitlines()
    packages = "\n".join(line.removeprefix("% ") for line in lines if line.startswith(r"% \usepackage"))
    source = folder / "manuscript.tex"
    source.write_text(
        rf"\documentclass{document_class}{packages}\usepackage{{mathptmx}}\title{{T}}\author{{A}}"
        r"\begin{document}\maketitle\raggedright\input{report-body}"
        r"\section{Discussion}See \ref{table-A1}.\end{document}"
    )
    pdf = compile_latex(source, "pdflatex")
    log = source.with_suffix(".log").read_text("latin-1")
    assert not re.search(r"Overfull \\hbox|Float too large|undefined|multiply", log)
    return "".join(run("pdftotext", "-raw", pdf.name, "-", folder=folder).split())


@pytest.mark.parametrize(
    ("document_class", "tables_last"),
    [
        ("{article}", False),
        ("[man]{apa7}", True),
        ("[man,floatsintext]{apa7}", False),
        ("[jou]{apa7}", False),
    ],
)
def test_the_body_goes_into_a_manuscript(document_class, tables_last, tmp_path):
    *main, appendix, figure = ordinary().blocks
    run_ins = (Heading(4, ("BMI",)), Paragraph(("Four.",)), Heading(5, ("Age",)), Paragraph(("Five.",)))
    wide, turned, long = side_by_side(6, number="5"), matrix(10, "6"), side_by_side(2, 12, "7")
    sample = document(*main, *run_ins, wide, turned, long, appendix, figure, long_table())
    text = manuscript(sample, document_class, tmp_path)
    for part in ("(Table4andFigureA1)", "BMI.Four.Age.Five.", "Much12", "Case60", "ErrorbyTime"):
        assert part in text
    captions = ["4Regression", "5Models", "5(continued)", "6Correlations", "7Models", "A1Every"]
    places = [text.replace(":", "").index(f"Table{caption}") for caption in captions]
    assert places == sorted(places)
    assert (text.index("SeeA1.") < places[0]) == tables_last


def test_an_appendix_of_very_many_figures_compiles(tmp_path):
    figures = (Figure(f"f{n}", ("Title",), "", number=f"A{n}") for n in range(1, 121))
    pages = PdfReader(paged(document(*figures), "tex", tmp_path)).pages
    assert "A120" in pages[-1].extract_text()


def test_a_table_both_too_wide_and_too_long_compiles(tmp_path):
    wide = models(12)
    pages = paged(document(replace(wide, rows=wide.rows * 30)), "tex", tmp_path)
    assert "(continued)" in pdf_text(pages.read_bytes())
