"""A spec with `studies` makes one document of several."""

import json
import re

import pytest
from reports import drafted, exhibits, prose
from studies import MODEL, problems_of, run, write_study

import reportgen
from reportgen import limits
from reportgen.document.nodes import Figure, Heading, Table, plain_text

TWO = "studies:\n  Study 1: one/s.yaml\n  Study 2: two/s.yaml\n"


@pytest.fixture
def paper(tmp_path):
    write_study(tmp_path / "one")
    write_study(tmp_path / "two", "models:\n  m: y ~ w + g\n", count=60)

    def written(text=TWO, **files):
        for name, content in files.items():
            (tmp_path / f"{name}.md").write_text(content)
        (tmp_path / "paper.yaml").write_text(text)
        return tmp_path / "paper.yaml"

    return written


def test_numbers_run_on_and_there_is_one_appendix(paper):
    document = drafted(paper())
    tops = [plain_text(each.content) for each in exhibits(document, Heading) if each.level == 1]
    assert tops[:4] == ["Study 1", "Study 2", "References", "Appendix"]
    assert [table.number for table in exhibits(document, Table)] == [*"1234", "A1", "A2", "A3", "A4"]
    assert [figure.number for figure in exhibits(document, Figure)] == ["1", "2", "A1", "A2"]


def test_each_study_has_the_results_that_it_has_alone(paper, tmp_path):
    report = reportgen.build(paper())
    assert report.to_dict()["studies"]["Study 2"] == reportgen.build(tmp_path / "two" / "s.yaml").to_dict()
    assert report.tables["models"].loc[("Study 2", "m"), "n"] == 60


def test_the_author_can_quote_any_study(paper):
    text = '{{ studies["Study 1"].sample.n }} and {{ studies["Study 2"].sample.n }}.'
    text += '\n\n{{ studies["Study 2"].sections.models }}'
    said = prose(drafted(paper(TWO + "report: {body: body.md}\n", body=text)))
    assert said.startswith("40 and 60.")
    assert "related y to w and g" in said


def test_a_study_keeps_its_own_text_below_its_heading(paper, tmp_path):
    write_study(tmp_path / "one", MODEL + "report: {body: own.md}\n")
    (tmp_path / "one" / "own.md").write_text(
        "# Results\n\n## Slope\n\nIt was {{ models.m.coefficients.x.value }}."
    )
    assert re.match(r"Study 1\nSlope\nIt was 0\.\d\d\.\nStudy 2\n", prose(drafted(paper())))


def test_the_paper_s_report_keys_hold_for_all(paper):
    document = drafted(paper(TWO + "report: {figures: false, appendix: false, references: false}\n"))
    assert not exhibits(document, Figure)
    assert not re.search("Figure|Appendix|References|Table A", prose(document))


def test_verify_follows_the_included_specs(paper, tmp_path):
    stored = tmp_path / "stored.json"
    stored.write_text(json.dumps(reportgen.build(paper()).to_dict()))
    assert run("verify", paper(), "--against", stored).code == 0
    write_study(tmp_path / "two", "models:\n  m: y ~ w + g\n", count=61)
    ran = run("verify", paper(), "--against", stored)
    assert (ran.code, "Study 2" in ran.out + ran.err) == (1, True)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("studies: {A: paper.yaml}", "cycle"),
        ("studies: {A: back.yaml}", "cycle"),
        ("studies: {A: inner.yaml}", "'studies' of its own"),
        ("studies: {A: absent.yaml}", "no spec 'absent.yaml'"),
        (TWO + "data: s.csv", "no 'data' of its own"),
        ("studies:\n" + "".join(f"  S{i}: one/s.yaml\n" for i in range(limits.STUDIES + 1)), "wrong form"),
    ],
)
def test_a_faulty_paper_is_refused(paper, tmp_path, text, cause):
    (tmp_path / "back.yaml").write_text("studies: {B: paper.yaml}")
    (tmp_path / "inner.yaml").write_text(TWO)
    (problem,) = problems_of(paper(text))
    assert cause in problem.cause


def test_a_study_s_fault_is_placed_in_its_own_spec(paper, tmp_path):
    write_study(tmp_path / "two", "models:\n  m: y ~ absent\n")
    (problem,) = problems_of(paper())
    assert (problem.place.file, problem.place.line) == (str(tmp_path / "two" / "s.yaml"), 3)
