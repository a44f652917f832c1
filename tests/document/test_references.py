from dataclasses import replace

import pytest
from printed import compile_latex, pdf_text, run, save, visible_text
from sample_documents import coefficients, document

from reportgen.document.nodes import Heading, Paragraph, ReferenceEntry, Table, plain_text
from reportgen.document.numbering import APPENDIX
from reportgen.document.templating import TemplateMistake
from reportgen.references.citing import REFERENCE_LIST, cite, with_references
from reportgen.references.works import bibliography
from reportgen.support.version import VERSION
from reportgen.writers import WRITERS


def lines(*content, wanted=True):
    return [plain_text(block.content) for block in with_references([Paragraph(content)], wanted)]


@pytest.mark.parametrize(
    ("citation", "expected"),
    [
        (cite("hc3"), "(Long & Ervin, 2000; MacKinnon & White, 1985)"),
        (cite("mixed", ["bca", "bca"], bare=True), "Bates et al., 2015; Efron, 1987"),
        (cite("firth", narrative=True), "Firth (1993) and Heinze and Schemper (2002)"),
        (cite("mediation", "moderated_mediation"), "(Hayes, 2015, 2022)"),
        (
            cite("johnson_neyman", "mixed_r2", bare=True),
            "P. C. D. Johnson, 2014; P. O. Johnson & Neyman, 1936; Nakagawa & Schielzeth, 2013",
        ),
    ],
)
def test_citations_in_the_text(citation, expected):
    assert lines(*citation)[0] == expected


def test_the_list_has_each_cited_work_once_in_order():
    assert lines(*cite("reportgen", "cohen"), *cite("within_correlation", "cohen", "brant"))[1:] == [
        "References",
        "Bakdash, J. Z., & Marusich, L. R. (2017). Repeated measures correlation. Frontiers in Psychology, 8, "
        "Article 456. https://doi.org/10.3389/fpsyg.2017.00456",
        "Brant, R. (1990). Assessing proportionality in the proportional odds model for ordinal logistic "
        "regression. Biometrics, 46(4), 1171–1178. https://doi.org/10.2307/2532457",
        "Cohen, J. (1988). Statistical power analysis for the behavioral sciences (2nd ed.). "
        "Lawrence Erlbaum Associates.",
        f"reportgen (Version {VERSION}) [Computer software]. (n.d.).",
    ]


def test_of_more_than_twenty_authors_nineteen_and_the_last_are_listed():
    authors = lines(*cite("numpy"))[2].partition(" (2020)")[0]
    assert authors.endswith("Peterson, P., . . . Oliphant, T. E.")
    assert authors.count("., ") == 19


def test_without_references_the_sentence_closes_up():
    content = ("Errors ", *cite("hc3"), " and limits (BCa; ", *cite("bca", bare=True), ") follow ")
    assert lines(*content, *cite("cohen", narrative=True), ".", wanted=False) == [
        "Errors and limits (BCa) follow Cohen (1988)."
    ]


def test_nothing_cited_leaves_no_trace():
    blocks = [Paragraph(("Text ", *cite([]), ".")), REFERENCE_LIST]
    assert with_references(blocks, True) == (Paragraph(("Text.",)),)


def test_the_list_stands_where_it_is_put_or_ends_the_main_text():
    text, table = Paragraph(("Text.",)), replace(coefficients(), note=cite("holm"))

    def kinds(*blocks, **options):
        return [type(block) for block in with_references(blocks, True, **options)]

    assert kinds(table, APPENDIX, text) == [Table, Heading, ReferenceEntry, Heading, Paragraph]
    assert kinds(table, REFERENCE_LIST, text) == [Table, Heading, ReferenceEntry, Paragraph]
    assert kinds(text, table, exhibits_at_end=True) == [Paragraph, Heading, ReferenceEntry, Table]


def test_an_unknown_key_is_explained():
    with pytest.raises(TemplateMistake, match="Did you mean 'firth'"):
        cite("frith")


def test_no_two_works_are_cited_alike():
    works = [work for own in bibliography().values() for work in own]
    assert len({(work.surnames[:1], work.year) for work in works}) == len({w.id for w in works}) == len(works)


def cited(*keys):
    return document(*with_references([Paragraph(("See ", *cite(*keys), "."))], True))


@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_prints_the_list(kind, tmp_path):
    sample = cited("hc3", "scipy", "cluster_jackknife")
    text = visible_text(sample, kind, tmp_path).replace(" ", "")
    for expected in ("(Long&Ervin,2000;MacKinnonetal.,2023;", "Nielsen,M.Ø.", "10.1016/0304-4076(85)90158-7"):
        assert expected in text


def test_bibtex_reads_the_whole_bibliography(tmp_path):
    source = save(cited(*bibliography()), "tex", tmp_path)
    assert source.read_text().startswith("% !TeX program = pdflatex")
    paper = tmp_path / "paper.tex"
    paper.write_text(
        r"\documentclass{article}\begin{document}\nocite{*}\bibliographystyle{abbrv}\bibliography{report}\end{document}"
    )
    compile_latex(paper, "pdflatex")
    assert "Warning" not in run("bibtex", "paper", folder=tmp_path)
    text = pdf_text(compile_latex(paper, "pdflatex").read_bytes()).replace(" ", "")
    assert all(part in text for part in ("M.Ø.Nielsen", "withNumPy", "SciPy1.0Contributors"))
