import re
import shutil

import pytest
from reports import EXAMPLES, drafted, example, exhibits, prose, views_of
from studies import ROOT, page

from reportgen import InputError
from reportgen.analyses.run import Analysis
from reportgen.apa.views import Named, View
from reportgen.document.nodes import Figure, Paragraph, Table, plain_text
from reportgen.spec.style import Style


@pytest.fixture
def written(tmp_path):
    """The memory report with these keys under `report`, and these files beside the spec."""
    shutil.copytree(ROOT / "examples" / "memory", tmp_path, dirs_exist_ok=True)
    spec = (tmp_path / "memory.yaml").read_text()

    def run(keys, files):
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text, encoding="utf-8")
        (tmp_path / "memory.yaml").write_text(f"{spec}report: {{{keys}}}\n")
        return drafted(tmp_path / "memory.yaml")

    return run


def test_the_manual_s_example_builds(written):
    text = re.search(r"```jinja\n(.*?)```", (ROOT / "docs" / "text.md").read_text("utf-8"), re.S)[1]
    document = written("body: text.md, first_table: 2", {"text.md": text})
    assert "The slope was b1 = −0.26, 95% CI [−0.49, −0.02] (Table 2)." in prose(document)
    assert "Table 3" in prose(document)


def test_exhibits_are_numbered_by_first_mention(written):
    text = (
        "See {{ ref(models.log_log.table) }}, "
        "then {{ ref(models.linear.table, models.linear.diagnostics_figure) }}.\n\n"
        "{{ models.linear.table }}\n\n{{ models.log_log.table }}\n\n{{ models.linear.figure }}\n"
    )
    document = written("body: text.md, first_table: 4, first_figure: 7", {"text.md": text})
    assert (
        prose(document)
        == "See Table 4, then Table 5 and Figure A1.\nAppendix\nSupplementary Analyses and Diagnostics"
    )
    assert [(t.number, t.anchor) for t in exhibits(document, Table)] == [
        ("4", "log-log-coefficients"),
        ("5", "linear-coefficients"),
    ]
    assert [figure.number for figure in exhibits(document, Figure)] == ["7", "A1"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        (
            "{{ models.lineer.test }}",
            "Did you mean 'linear'? The names are: linear, log_time, log_error, log_log.",
        ),
        ("{{ modles }}", "Did you mean 'models'?"),
        ("{{ models.linear.intercept.beta }}", "does not exist for this analysis"),
        ("{{ models.linear.fit }}", "r2, adj_r2"),
        ("{{ ref(models.linear) }}", "takes a table or a figure"),
        ("{{ models.linear._model }}", "There is no '_model' here"),
        ("{{ models.linear.test.p|float < 0.05 }}", "finished text, not a number"),
        ("{{ models.linear.test.p < 0.05 }}", "finished text, not a number"),
        ("{{ variables.time.mean.value|int }}", "finished text, not a number"),
        ("{{ variables.time.mean.value|round(1) }}", "finished text, not a number"),
        ("{% if %}", "cannot be parsed"),
    ],
)
def test_a_mistake_names_its_line(written, line, said):
    with pytest.raises(InputError, match=r"text\.md:3: .*" + re.escape(said)):
        written("body: text.md", {"text.md": f"# Results\n\n{line}\n"})


def test_a_template_overrides_the_shipped_one(written):
    text = prose(
        written("templates: mine", {"mine/sections/sample.md.jinja": "We tested {{ sample.n|words }}."})
    )
    assert text.startswith("Results\nWe tested six.\n")


def test_a_house_style_changes_digits_stars_and_placement(written):
    document = written("style: s.yaml", {"s.yaml": "decimals: 3\nstars: all\nplacement: end\npaper: a4"})
    assert "r(4) = −.835, p = .039" in prose(document)
    assert document.page.paper == "a4"
    coefficients = exhibits(document, Table)[1]
    assert plain_text(coefficients.rows[2].cells[1]) == "−0.258*"
    assert plain_text(coefficients.probability_note) == "*p < .05. **p < .01."
    kinds = [
        type(b) for b in document.blocks if isinstance(b, Paragraph) or getattr(b, "number", "A").isdigit()
    ]
    assert kinds[kinds.index(Table) :][:4] == [Table, Table, Table, Figure]


def test_a_matrix_can_go_without_intervals(trial, tmp_path):
    (tmp_path / "s.yaml").write_text("matrix_intervals: false\nstars: none")
    spec = {"correlations": {"r": {"variables": ["age", "dose", "score"]}}}
    usual, plain = (
        " ".join(
            plain_text(cell) for row in exhibits(drafted(s, trial), Table)[-1].rows for cell in row.cells
        )
        for s in (spec, spec | {"report": {"style": str(tmp_path / "s.yaml")}})
    )
    assert {"[", "*"} <= set(usual)
    assert not {"[", "*"} & set(plain)


def test_every_style_key_is_documented():
    manual = (ROOT / "docs" / "style.md").read_text("utf-8")
    assert [key for key in Style.model_fields if f"| `{key}` |" not in manual] == []


def test_every_view_name_is_documented():
    names, seen = set(), {}
    studies = [name for name in EXAMPLES if isinstance(example(name).analysis, Analysis)]
    pending = [view for name in studies for view in views_of(name).values()]
    while pending:
        if id(view := pending.pop()) in seen:
            continue
        seen[id(view)] = view
        if isinstance(view, list | Named):
            pending += view
        elif isinstance(view, View):
            names.update(view._names())
            pending += [view._get(name) for name in view._names() if "figure" not in name]
    pages = ("views.md", "sample.md", "correlations.md", "mediation.md")
    documented = {name for each in pages for name in re.findall(r"[`.](\w+)`", page(each))}
    assert len(names) > 100
    assert names - documented == set()


def test_counts_compare_pairs_turn_and_comments_go(written):
    text = "{{ 'six' if sample.n == 6 }} <!-- ask\nBob --> {{ correlations.main.pairs['error,time'].value }}"
    assert prose(written("body: text.md", {"text.md": text})) == "six −.83"


def test_an_override_outside_its_subfolder_is_refused(written):
    with pytest.raises(InputError, match=r"overrides no template\. Move it to .*sections.sample\.md\.jinja"):
        written("templates: mine", {"mine/sample.md.jinja": "Text"})
