"""The README and the tutorial do what they say."""

import re
import shlex
import shutil

import pytest
from studies import ROOT, snippets

from reportgen.cli import run

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_readme_shows_the_memory_spec():
    assert snippets("../README.md", "yaml") == [
        (ROOT / "examples" / "memory" / "memory.yaml").read_text("utf-8")
    ]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_the_tutorial_can_be_followed(tmp_path, monkeypatch, capsys):
    shutil.copy(ROOT / "examples" / "questionnaire" / "survey.csv", tmp_path)
    monkeypatch.chdir(tmp_path)
    lines = "".join(snippets("tutorial.md", "sh")).splitlines()
    init, _, validate, build = (shlex.split(line)[1:] for line in lines if line.startswith("reportgen"))
    variables, analyses = snippets("tutorial.md", "yaml")
    assert run(init) == 0

    (tmp_path / "survey.yaml").write_text(variables)
    assert run(validate) == 0
    assert re.search(r"\[reversed-item\].*Q3_3", capsys.readouterr().out)

    mended = variables.replace("Q3_4]\n", "Q3_4]\n      reverse: [Q3_3]\n")
    (tmp_path / "survey.yaml").write_text(mended + analyses)
    assert run(build) == 0
    assert "reversed-item" not in capsys.readouterr().out
    assert (tmp_path / "reports" / "survey" / "report.docx").exists()
    assert "Hierarchical Regression" in (tmp_path / "reports" / "survey" / "report.html").read_text("utf-8")
