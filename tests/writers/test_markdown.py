import json

from printed import run, save
from sample_documents import AWKWARD, document, italic, models, ordinary, side_by_side

from reportgen.document.nodes import Paragraph, Span

STARTS = [
    "- a",
    "+ a",
    "> a",
    "# a",
    "a. b",
    "(i) b",
    "2) b",
    ": a",
    "Table: a",
    "---",
    "===",
    "% a",
    "    a",
    "| a",
]
TYPED = ["\"a\" 'b' Cook's", "a... b---c", "![a](b)", "<!-- a -->", "http://a.b/c_d_e", "a\\"]


def pandoc(sample, to, folder):
    return run("pandoc", "--wrap=none", "--to", to, save(sample, "md", folder).name, folder=folder)


def test_any_text_is_one_plain_paragraph(tmp_path):
    texts = [*AWKWARD, *STARTS, *TYPED]
    blocks = json.loads(pandoc(document(*(Paragraph((text,)) for text in texts)), "json", tmp_path))["blocks"]
    assert {block["t"] for block in blocks} == {"Para"}
    assert {node["t"] for block in blocks for node in block["c"]} == {"Str", "Space"}
    read = ["".join(node.get("c", " ") for node in block["c"]).replace("’", "'") for block in blocks]
    assert read == [text.strip() for text in texts]


def test_neighbouring_styles_stay_apart(tmp_path):
    content = (italic("a "), italic("b"), Span("bold", ("c",)), Span("sub", ("d e",)), Span("code", ("`",)))
    page = pandoc(document(Paragraph(content)), "html", tmp_path).replace("<!-- -->", "")
    assert page == "<p><em>a b</em><strong>c</strong><sub>d\u00a0e</sub><code>`</code></p>\n"


def test_models_side_by_side_stay_in_one_table(tmp_path):
    tables = pandoc(document(side_by_side(4, 4)), "html", tmp_path).split("<table")[1:]
    assert [table.count(": <em>OR</em>") for table in tables] == [4]


def test_tables_figures_lists_and_links_are_pandocs_own(tmp_path):
    page = pandoc(document(*ordinary().blocks, models(2)), "html", tmp_path)
    assert page.count("<table") == 2
    assert "Model 2: <em>b</em>" in page
    assert 'alt="Error falls, then rises."' in page
    assert "<figcaption" not in page
    assert all(part in page for part in ('<ol start="3"', "<ul>", 'href="#table-4"', 'id="table-4"'))
