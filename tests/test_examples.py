"""The example reports, read as a journal's checks would read them."""

import re
from collections import Counter
from dataclasses import replace

import pandas
import pytest
from printed import visible_text
from reports import EXAMPLES, example, prose
from sample_documents import AWKWARD
from scipy import stats
from studies import ROOT

import reportgen
from reportgen.cli import run
from reportgen.output.background import draw
from reportgen.writers import WRITERS
from reportgen.writers.text import passages

NUMBER = r"−?[\d,]*\.\d+"
TEST = re.compile(
    rf"\b(t|F|r|z|χ2)(?:\(([\d.]+)(?:, ([\d.]+))?(?:, N = [\d,]+)?\))? = ({NUMBER}), p ([=<>]) (\.\d+)"
)


def tail(name, value, df):
    if name == "r":
        name, value = "t", value * (df[0] / (1 - value**2)) ** 0.5
    distribution = {"t": stats.t, "F": stats.f, "z": stats.norm, "χ2": stats.chi2}[name]
    return distribution.sf(value, *df) * (2 if name in ("t", "z") else 1)


def half_unit(text):
    return 0.5 * 10.0 ** -len(text.partition(".")[2])


@pytest.mark.parametrize("name", EXAMPLES)
def test_every_p_value_follows_from_its_statistic(name):
    text = prose(example(name).draft().document)
    tests = TEST.findall(text)
    assert len(tests) == len(re.findall(r"\b(?:t|F|r|χ2)\(\d[^)]*\) =", text))
    assert tests or name == "media"  # a path has only its interval and p
    for symbol, df1, df2, printed, sign, p in tests:
        df, size = (
            [float(df) for df in (df1, df2) if df],
            abs(float(printed.replace("−", "-").replace(",", ""))),
        )
        highest, lowest = (tail(symbol, max(size + side * half_unit(printed), 0), df) for side in (-1, 1))
        consistent = {
            "=": lowest - half_unit(p) <= float(p) <= highest + half_unit(p),
            "<": lowest < float(p),
            ">": highest > float(p),
        }
        assert consistent[sign], (symbol, df, printed, p)


@pytest.mark.parametrize("name", EXAMPLES)
def test_committed_results_still_hold(name):
    folder = ROOT / "examples" / name
    assert run(["verify", str(folder / f"{name}.yaml"), "--against", str(folder / "results.json")]) == 0


def illustrated(renderer):
    draft = renderer.draft()
    pictures = {
        anchor: draw(plot, ["svg", "pdf", "png"], renderer._theme)[0] for anchor, plot in draft.plots.items()
    }
    return replace(draft.document, pictures=pictures)


@pytest.mark.parametrize("kind", WRITERS)
def test_every_format_carries_the_same_numbers(kind, tmp_path):
    document = illustrated(example("memory"))
    expected = Counter(re.findall(NUMBER, " ".join(passages(document))))
    shown = Counter(re.findall(NUMBER, visible_text(document, kind, tmp_path)))
    assert expected.total() > 200
    assert expected - shown == Counter()
    # In these two, figures hold their tick labels as text.
    assert kind in ("tex", "pdf") or shown - expected == Counter()


@pytest.mark.parametrize("kind", WRITERS)
def test_awkward_labels_in_a_spec_stay_text(kind, tmp_path):
    frame = pandas.read_csv(ROOT / "examples" / "anscombe" / "anscombe.csv")
    labels = [*AWKWARD, "{{ 7 * 7 }}"]
    variables = {
        f"v{index}": {"compute": "x1 + 1", "label": f"Q {label}"} for index, label in enumerate(labels)
    }
    variables |= {"y1": {"label": "Q *error* (cm)_$x$"}, "x1": {"label": "Q <b>a</b> & {{ b }}"}}
    report = reportgen.build({"variables": variables, "models": {"m": "y1 ~ x1"}}, frame)
    text = visible_text(illustrated(report._renderer), kind, tmp_path).replace(" ", "")
    assert "relatedQ*error*(cm)_$x$toQ<b>a</b>&{{b}}" in text
    assert [label for label in labels if "".join(label.split()) not in text] == []
