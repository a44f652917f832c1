"""Reports of seeded random models: no slips, true direction words, and no number that results.json lacks."""

import re
from functools import cache

import numpy as np
import pandas
import pytest
from reports import prose

import reportgen
from reportgen.manuscript.claims import find_quotations
from reportgen.manuscript.findings import collect_findings
from reportgen.manuscript.matching import judge
from reportgen.manuscript.paragraphs import read_manuscript
from reportgen.writers.text import passages

# Every id holds "qq", which no label does.
VARIABLES = {
    "xqq": {"label": "sleep", "unit": "hours"},
    "zqq": {"label": "income"},
    "gqq": {"label": "treatment", "levels": {"aqq": "placebo", "bqq": "drug"}},
    "hqq": {"label": "region", "levels": {"nqq": "north", "sqq": "south", "wqq": "west"}},
    "dqq": {"label": "smoking"},
    "yqq": {"label": "recall", "unit": "points"},
    "wqq": {"label": "speed"},
    "bqq": {"label": "relapse"},
    "kqq": {"label": "visits"},
    "oqq": {"label": "pain", "levels": {0: "mild", 1: "moderate", 2: "severe"}},
}
KINDS = [
    ("yqq", {}),
    ("yqq", {"averaging": "equal"}),
    ("ln(yqq)", {}),
    ("yqq", {"bootstrap": 200}),
    ("yqq + wqq", {}),
    ("yqq", {"by": "dqq"}),
    ("bqq", {"family": "logistic"}),
    ("kqq", {"family": "poisson"}),
    ("oqq", {"family": "ordinal"}),
    ("oqq", {"family": "multinomial", "inference": "wald"}),
]
RIGHT_SIDES = [
    "xqq",
    "gqq",
    "hqq",
    "xqq * gqq",
    "xqq * zqq",
    "gqq * hqq",
    "hqq * xqq",
    "ln(xqq) + hqq",
    "xqq + xqq^2 + gqq",
    "xqq + zqq + gqq + hqq",
    "gqq * dqq + zqq",
]
SLIPS = r"qq|\bNone\b|\bnan\b|\binf\b|  | [,;:)]| \.(?!\d)|\( |,[,.]|\.\.|\(\)|−0?\.0+\b|\de[-+]\d|\b(\w+) \1\b(?<!\d)"
NUMBER = r"(−?[\d,]*\.?\d+)"
seeds = pytest.mark.parametrize("seed", range(70))


@cache
def random_report(seed):
    rng = np.random.default_rng(seed)
    (outcome, keys), right = KINDS[seed % len(KINDS)], RIGHT_SIDES[seed % len(RIGHT_SIDES)]
    n = int(rng.integers(90, 160) if "family" in keys else rng.integers(36, 90))
    x, z, e, other = rng.normal(size=(4, n))
    g, h, d = (rng.permutation(n) % levels for levels in (2, 3, 2))
    parts = np.array(
        [x, z, g, h == 1, h == 2, d, x * z / 2, x * g, g * (h == 2), x * (h == 1), x * x / 2, g * d]
    )
    signal = rng.choice([-0.8, 0, 0.8], len(parts)) @ parts
    y = signal - signal.mean() + e
    columns = {
        "xqq": 7 + x,
        "zqq": (50 + 10 * z) * 10.0 ** rng.integers(-2, 4),
        "gqq": np.array(["aqq", "bqq"])[g],
        "hqq": np.array(["nqq", "sqq", "wqq"])[h],
        "dqq": d,
        "yqq": 20 + y,
        "wqq": other - signal,
        "bqq": 1 * (y + 2 * other > 0),
        "kqq": rng.poisson(np.exp(1 + y / 4)),
        "oqq": np.digitize(y + 2 * other, [-1, 1]),
    }
    if "by" in keys:
        right = right.replace("dqq", "xqq")
    if "hqq" in right and rng.random() < 0.5:
        keys = keys | {"contrasts": [{"of": "hqq", "compare": str(rng.choice(["pairwise", "reference"]))}]}
    spec = {
        "variables": VARIABLES,
        "models": {"m": {"formula": f"{outcome} ~ {right}", **keys}},
        "report": {"references": False},
    }
    report = reportgen.build(spec, pandas.DataFrame(columns))
    return report, report._renderer.draft().document


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


@seeds
def test_no_slips(seed):
    assert [text for text in passages(random_report(seed)[1]) if re.search(SLIPS, text)] == []


@seeds
def test_every_statistic_is_in_the_results(seed, tmp_path):
    report, document = random_report(seed)
    (tmp_path / "text.md").write_text(prose(document).replace("\n", "\n\n"), encoding="utf-8")
    quotations = [
        each for paragraph in read_manuscript(tmp_path / "text.md") for each in find_quotations(paragraph)
    ]
    verdicts = judge(quotations, collect_findings(report.to_dict(), "results"))
    assert verdicts
    missing = [
        verdict.quotation.paragraph.text[each.start : each.end]
        for verdict in verdicts
        for each in (*verdict.unmatched, *(reading.statistic for reading in verdict.outdated))
    ]
    assert missing == []


def test_each_direction_word_agrees_with_the_statistic_after_it():
    word = r"\b(increased|decreased|(?<=was |ere |lso )(?:higher|lower))\b"
    statistic = rf"\b(b1?|Mdiff|OR|IRR|RRR|t\([\d.,]+\)|z) = {NUMBER}"
    found = [
        match
        for seed in seeds.args[1]
        for match in re.finditer(
            rf"{word}(?:(?!\. [A-Z]|; |, and ).)*?{statistic}", prose(random_report(seed)[1])
        )
    ]
    assert len(found) > 50 and {match[1] for match in found} == {"increased", "decreased", "higher", "lower"}
    for match in found:
        size = value(match[3]) - (1 if match[2].endswith("R") else 0)
        assert (size > 0) == (match[1] in ("increased", "higher")), match[0]


def prose_of(columns, formula, **keys):
    spec = {
        "variables": {name: VARIABLES[name] for name in columns},
        "models": {"m": {"formula": formula, **keys}},
    }
    return prose(reportgen.build(spec, pandas.DataFrame(columns))._renderer.draft().document)


@pytest.mark.parametrize("sign", [-1, 1])
@pytest.mark.parametrize(("change", "word"), [(0.3, "stronger"), (-0.3, "weaker")])
def test_stronger_and_weaker_follow_the_size_of_the_slope_whatever_its_sign(sign, change, word):
    x, z, e = np.random.default_rng(1).uniform(-1, 1, (3, 200))
    text = prose_of({"xqq": x, "zqq": z, "yqq": sign * x * (1 + change * z) + e / 10}, "yqq ~ xqq * zqq")
    assert re.findall(r"(stronger|weaker) \w+ (higher|lower)", text) == [(word, "higher")]


def test_a_slope_that_changes_sign_is_neither_stronger_nor_weaker():
    x, z, e = np.random.default_rng(1).uniform(-1, 1, (3, 200))
    text = prose_of({"xqq": x, "zqq": z, "yqq": x * (0.1 + z) + e / 10}, "yqq ~ xqq * zqq")
    assert not re.search("stronger|weaker", text)
    assert re.search(
        "decreased with sleep at low values of income.*increased with sleep at high values", text
    )


@pytest.mark.parametrize(("sign", "word"), [(1, "increased"), (-1, "decreased")])
@pytest.mark.parametrize(
    ("outcome", "family"),
    [("ln(yqq)", "linear"), ("bqq", "logistic"), ("kqq", "poisson"), ("oqq", "ordinal")],
)
def test_direction_words_follow_the_data(outcome, family, sign, word):
    rng = np.random.default_rng(2)
    x, e = rng.normal(size=(2, 150))
    y = sign * x + e
    columns = {
        "xqq": 7 + x,
        "yqq": 20 + y,
        "bqq": 1 * (y > 0),
        "kqq": rng.poisson(np.exp(y / 2)),
        "oqq": np.digitize(y, [-1, 1]),
    }
    assert re.findall("increased|decreased", prose_of(columns, f"{outcome} ~ ln(xqq)", family=family)) == [
        word
    ]
