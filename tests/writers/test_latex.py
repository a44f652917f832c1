from dataclasses import replace

import pytest
from printed import compile_latex, paged, pdf_text, save, written
from sample_documents import document, labelled, long_table, matrix, models, ordinary

from reportgen.document.nodes import Paragraph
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


def test_the_body_goes_into_a_manuscript_with_the_packages_it_names(tmp_path):
    save(document(*ordinary().blocks, models(8), matrix(10), long_table()), "tex", tmp_path)
    lines = (tmp_path / "report-body.tex").read_text().splitlines()
    packages = "\n".join(line.removeprefix("% ") for line in lines if line.startswith(r"% \usepackage"))
    manuscript = tmp_path / "manuscript.tex"
    manuscript.write_text(
        rf"\documentclass{{article}}\usepackage[margin=1in]{{geometry}}{packages}\usepackage{{mathptmx}}"
        r"\begin{document}\input{report-body}See \ref{table-A1}.\end{document}"
    )
    text = pdf_text(compile_latex(manuscript, "pdflatex").read_bytes()).replace(" ", "")
    assert all(part in text for part in ("(Table4andFigureA1)", "Table2(continued)", "SeeA1."))
    assert "Overfull" not in manuscript.with_suffix(".log").read_text("latin-1")


def test_a_table_both_too_wide_and_too_long_compiles(tmp_path):
    wide = models(12)
    pages = paged(document(replace(wide, rows=wide.rows * 30)), "tex", tmp_path)
    assert "(continued)" in pdf_text(pages.read_bytes())
