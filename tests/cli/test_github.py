import re
from pathlib import Path

import pytest
from markdown_it import MarkdownIt
from studies import MODEL, rows, run, write_study

from reportgen.cli.github import annotation
from reportgen.errors import Place

JSON = ("--format", "json")


@pytest.fixture
def summary(outside_ci, tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_ACTIONS", "true")
    monkeypatch.setenv("GITHUB_WORKSPACE", str(tmp_path))
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary.md"))
    return tmp_path / "summary.md"


def commands(text):
    return [line for line in text.splitlines() if line.lstrip().startswith("::")]


def test_escaping():
    line = annotation("error", "a:b,c", "50%\r\nnext: a,b", Place("x,y%.yaml", 3))
    assert line == "::error file=x%2Cy%25.yaml,line=3,title=a%3Ab%2Cc::50%25%0Anext: a,b"


def test_an_error_is_annotated_on_its_line_relative_to_the_workspace(summary, tmp_path):
    (line,) = commands(run("validate", write_study(tmp_path / "sub", "\ntitel: a")).out)
    assert line.startswith("::error file=sub/s.yaml,line=3,title=reportgen::Unknown key 'titel'.")
    assert "**Error:**" in summary.read_text()


def test_notices_that_say_the_same_share_an_annotation(summary):
    keys = """\
models:
  a: y ~ x
  b: y ~ x
  c: y ~ x
acknowledge:
  - {notice: small-sample, model: b, reason: r}
  - {notice: few-events, reason: r}
"""
    lines = commands(run("build", write_study(Path(), keys, count=8), *JSON).out)
    assert [line.split("::")[1] for line in lines] == [
        "warning file=s.yaml,line=8,title=reportgen",
        "warning file=s.yaml,line=3,title=small-sample",
        "notice file=s.yaml,line=4,title=small-sample",
    ]


def test_text_from_a_spec_cannot_pass_for_a_runners_command(summary):
    ran = run("validate", write_study(Path(), '"a\\n::notice::one\\r::notice::two ##[group]\\e[2J": 1'))
    assert [line.split()[0] for line in commands(ran.out + ran.err)] == ["::error"]
    assert not re.search(r"##\[|\x1b", ran.out + ran.err + summary.read_text())


def test_the_summary_adds_key_results_and_shows_labels_as_text(summary):
    summary.write_text("Earlier step.\n\n")
    label = "a|b <img src=x> [c](d) *e* `f`"
    run(
        "build",
        write_study(Path(), f"title: '{label}'\nvariables: {{x: {{label: '{label}'}}}}\n{MODEL}"),
        *JSON,
    )
    html = MarkdownIt().enable("table").render(summary.read_text(encoding="utf-8"))
    assert html.startswith("<p>Earlier step.</p>")
    assert html.lower().count("a|b &lt;img src=x&gt; [c](d) *e* `f`") == 2
    assert "<td>40</td>" in html and "95% CI" in html


def test_a_command_stays_within_ten_annotations_of_a_level_and_drops_nothing(summary):
    specs = [write_study(Path(), "".join(f"key{n}{name}: 1\n" for n in range(7)), name) for name in "ab"]
    lines = commands(run("validate", *specs).out)
    assert len(lines) == 10
    assert len(set(re.findall(r"key\d[ab]", "".join(lines)))) == 14


def test_after_drift_the_summary_shows_what_moved(summary):
    run("build", write_study(Path()), *JSON)
    Path("s.csv").write_text(rows(41))
    assert run("verify", "s.yaml", "--against", "reports/s/results.json").code == 1
    html = MarkdownIt().enable("table").render(summary.read_text(encoding="utf-8"))
    assert "<td>data.rows_read</td>\n<td>40</td>\n<td>41</td>" in html


def test_an_unwritable_summary_is_only_a_warning(summary):
    summary.mkdir()
    code, _, err = run("build", write_study(Path()), *JSON)
    assert (code, "summary cannot be written" in err) == (0, True)


def test_elsewhere_there_are_no_annotations():
    assert commands(run("validate", write_study(Path(), "titel: a")).out) == []
