"""The README and the tutorial do what they say."""

import re
import shlex
import shutil

import numpy as np
import pandas
import pytest
import yaml
from reports import drafted, prose
from studies import ROOT, page, snippets

from reportgen.cli import run

PAGES = [ROOT / "README.md", ROOT / "examples" / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_readme_quotes_what_its_spec_writes():
    (spec,) = snippets("../README.md", "yaml")
    penguins = pandas.read_csv(ROOT / "examples" / "penguin_mass" / "penguins.csv")
    quoted = " ".join(re.findall(r"^> (.*)", page("../README.md"), re.M)).replace("*", "")
    assert len(quoted) > 100
    assert quoted in prose(drafted(yaml.safe_load(spec), penguins)).replace("\u2060", "")


@pytest.mark.parametrize("lines", snippets("choosing.md", "yaml"))
def test_each_question_has_a_spec_that_runs(lines):
    random = np.random.default_rng(1)
    frame = pandas.DataFrame(
        {
            **{name: random.normal(50, 10, 90) for name in ("score", "pretest", "hours", "stress")},
            "errors": random.poisson(3, 90),
            "passed": random.choice(["yes", "no"], 90),
            "rating": random.integers(1, 6, 90),
            "method": random.choice(["lecture", "seminar", "online"], 90),
            "sex": random.choice(["female", "male"], 90),
        }
    )
    assert "The sample comprised 90" in prose(drafted(yaml.safe_load(lines), frame))


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", path.read_text("utf-8"))
    assert [target for target in targets if not (path.parent / target).exists()] == []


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
