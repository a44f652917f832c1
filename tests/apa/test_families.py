"""Every family gets a whole report, and a new one needs only its module and a line in the table."""

import re

import numpy as np
import pytest
from probit_family import Probit
from reports import exhibits, prose
from statsmodels.formula.api import probit

import reportgen
from reportgen.document.nodes import Figure, Table
from reportgen.families import FAMILIES
from reportgen.writers.text import passages

OUTCOMES = {"measure": "score", "event": "relapse", "count": "visits", "categories": "grade"}


def whole_report(frame, name, **keys):
    outcome = OUTCOMES[FAMILIES[name].outcome_kind]
    model = {"formula": f"{outcome} ~ dose + site", "family": name, "contrasts": [{"of": "site"}], **keys}
    return reportgen.build({"models": {"m": model}}, frame.assign(grade=np.digitize(frame.visits, [2, 6])))


@pytest.mark.parametrize("name", FAMILIES)
def test_every_family_renders(trial, name):
    report = whole_report(trial, name)
    document, files = report._renderer.draft().document, report._renderer.render(["md"]).files
    assert FAMILIES[name].vocabulary.model in prose(document)
    assert "m-coefficients" in [table.anchor for table in exhibits(document, Table)]
    assert [figure.number for figure in exhibits(document, Figure)] == ["1", "A1"]
    assert sum(path.endswith(".svg") for path in files) == 2
    assert not re.search(r"\b(nan|None)\b", files["report.md"].decode())


def test_a_probit_family_is_reported_in_its_own_words(trial, monkeypatch):
    monkeypatch.setitem(FAMILIES, "probit", Probit())
    shown = ["term_table", "means_table", "contrast_table", "roc_figure", "probability_figure"]
    report = whole_report(trial, "probit", crude=True, show=shown, predict=[{"dose": 5, "site": "west"}])
    draft, theirs = report._renderer.draft(), probit("relapse ~ dose + site", trial).fit(disp=False)
    everything = " ".join([*passages(draft.document), *(re.findall("'.*?'", str(draft.plots)))])
    assert (
        re.findall(
            r"\b(?:[Oo]dds|OR|IRR|(?<!positive )[Rr]ates?|[Ll]ogistic|logit|ratios?(?<!likelihood.ratio))\b",
            everything.replace("overall rate", "share"),
        )
        == []
    )
    assert "probit regression" in everything
    assert re.search(rf"increased with dose, b1? = {theirs.params['dose']:.2f}", prose(draft.document))
    assert "probit" in report.to_html()
