"""Sentences against results that are written out here, in the shapes of results.json."""

import random

import pytest

from reportgen.manuscript.claims import find_quotations
from reportgen.manuscript.findings import collect_findings
from reportgen.manuscript.matching import judge
from reportgen.manuscript.paragraphs import Paragraph


def result(estimate, low, high, name, value, df, p, **more):
    test = {"name": name, "value": value, "df": df, "p": p}
    return {"estimate": estimate, "ci": {"low": low, "high": high, "level": 0.95}, "test": test, **more}


SLOPE = result(-0.3142, -0.4241, -0.2043, "t", -5.6372, [202], 5.8e-8, se=0.05574, beta=-0.3611)
WEIGHT = result(-0.01625, -0.0305, -0.00367, "chi2", 6.6349, [1], 0.01)
WEIGHT["ratio"] = {"estimate": 0.98388, "low": 0.96996, "high": 0.99634}
CONTRAST = result(3.6274, 1.8612, 5.3936, "t", 2.4312, [41.37], 0.0195, p_adjusted=0.039, d=1.1412)
CONTRAST["d_ci"] = {"low": 0.512, "high": 1.771, "level": 0.95}
MODEL = {
    "n": 207,
    "fit": {"r2": 0.2517, "adj_r2": 0.2369, "r2_ci": {"low": 0.158, "high": 0.319, "level": 0.9}},
    "test": {"name": "F", "value": 16.987, "df": [4, 1202], "p": 1e-11},
    "coefficients": {"stress": SLOPE, "weight": WEIGHT},
    "contrasts": {"g": {"B - A": CONTRAST}},
    "effects": {
        "g": {"test": {"name": "F", "value": 12.304, "df": [2, 62], "p": 3e-5}, "partial_eta2": 0.284}
    },
}
PAIRS = {"stress,support": result(-0.1418, -0.269, -0.0093, "t", -2.11, [217], 0.036, n=219)}
STUDY = {
    "confidence": 0.95,
    "models": {"m": MODEL},
    "correlations": {"c": {"method": "pearson", "pairs": PAIRS}},
}
FINDINGS = collect_findings({"studies": {"Study 1": STUDY}}, "s.yaml")


def verdicts(text):
    return judge(list(find_quotations(Paragraph(text, "paper.md", 1))), FINDINGS)


@pytest.mark.parametrize(
    "text",
    [
        "b = -0.31, SE = 0.06, 95% CI [-0.42, -0.20], t(202) = -5.64, p < .001",
        "(B=-.314, 95% CI: -.424 to -.204; t(202)=5.6, p=5.8e-08)",
        "β = -.36, p < .05",
        "β = -0.31, p = .000",
        "t(202) = -5,64, p < 0,001",
        "It fell by 0.31 points, 95% CI [0.20, 0.42], t(202) = -5.64",
        "The odds fell by 15.0% for each 10 lb, 95% CI [3.6%, 26.3%], p = .010",
        "For every 10 lb, OR = 0.85, 95% CI (0.74, 0.96), χ2(1) = 6.63, p = .01",
        "B scored 3.63 points above A (6.19), 95% CI [1.86, 5.39], p = .039, d = 1.14, 95% CI [0.51, 1.77]",
        "t(41.4) = 2.43, p = .020, adjusted p = .039",
        "In a one-tailed test, t(41.37) = 2.43, p = .010",
        "R2 = .25, 90% CI [.16, .32], adjusted R2 = .24, F(4, 1,202) = 16.99, p < .001",
        "R2 = 25.2%, F(4,1202) = 16.99",
        "R2 = .25, F(2, 62) = 12.30, p < .001, ηp2 = .28",
        "r(217) = -.14, p = .036, 95% CI [-.27, -.01]",
    ],
)
def test_right_numbers_are_current_however_they_are_written(text):
    assert [verdict.status for verdict in verdicts(text)] == ["current"]


@pytest.mark.parametrize(
    ("text", "symbols"),
    [
        ("b = -0.37, 95% CI [-0.42, -0.20], t(202) = -5.64, p < .001", ["b"]),
        ("b = 0.31, 95% CI [-0.42, -0.20], t(202) = -5.64, p < .001", ["b"]),
        ("b = -0.33, 95% CI [-0.44, -0.22], t(205) = -5.91, p < .001", ["b", "CI", "t", "df"]),
        ("t(202) = -5.64, p = .012", ["p"]),
        ("r(217) = .14, p = .036", ["r"]),
        ("F(2, 64) = 12.85, p < .001, ηp2 = .29", ["F", "df", "ηp2"]),
        ("B scored 3.36 points higher, 95% CI [1.86, 5.39], p = .039", ["estimate"]),
        ("The odds fell by 15.0% for each 10 lb, 95% CI [3.6%, 28.3%], p = .010", ["CI"]),
        ("t(41.4) = 2.43, p = .020, d = 1.41", ["d"]),
        ("OR = 0.984, 95% CI [0.970, 0.996], χ2(1) = 6.63, p < .001", ["p"]),
    ],
)
def test_stale_numbers_are_singled_out(text, symbols):
    (verdict,) = verdicts(text)
    assert [reading.statistic.symbol for reading in verdict.outdated] == symbols


@pytest.mark.parametrize(
    "text",
    [
        "Earlier work found r = -.15",
        "t(28) = 2.10, p = .045",
        "r(58) = -.14, p = .29",
        "b = 0.31, 95% CI [0.20, 0.42], t(202) = 5.64, p < .001",
        "b = -3.14, 95% CI [-4.24, -2.04], t(202) = -5.64, p < .001",
        "For each SD, b = -0.39, t(202) = -5.64, p < .001",
        "b = -0.31, 90% CI [-0.41, -0.22], t(202) = -5.64",
        "OR = 0.984, 95% CI [0.971, 0.997], z = -2.41, p = .016",
        "With Bonferroni's correction, r(217) = -.14, p = .108",
        "F(1.62, 50.22) = 12.30, p < .001, ηp2 = .28",
        "B was above A, whose mean was 1.95, 95% CI [1.86, 5.39], p = .039",
    ],
)
def test_numbers_that_may_be_right_are_not_stale(text):
    assert [verdict.status for verdict in verdicts(text)] == ["unmatched"]


def test_criteria_and_citations_are_not_statistics():
    assert verdicts("We used p < .05 [3, 4] and probed M + 1 SD = 5.20, with χ2/df = 4.26.") == []


def test_other_papers_statistics_are_hardly_ever_stale():
    chance, stale = random.Random(1), 0
    for _ in range(500):
        df, t, b = chance.randint(10, 400), chance.gauss(0, 3), chance.lognormvariate(-1, 1.5)
        low, high = sorted(b * (1 + side * 2 / t) for side in (-1, 1))
        text = f"b = {b:.2f}, 95% CI [{low:.2f}, {high:.2f}], t({df}) = {abs(t):.2f}. "
        text += f"Also r({df}) = {chance.uniform(-0.7, 0.7):.2f}. And F(2, {df}) = {t * t:.2f}."
        stale += sum(verdict.status == "stale" for verdict in verdicts(text))
    assert stale <= 5  # of 1,500


@pytest.mark.parametrize(
    ("text", "status"),
    [
        (
            "It fell, a = -0.66 kg per 10 years of age, 95% CI [-1.06, -0.25], t(54) = -3.26, p = .002.",
            "current",
        ),
        ("It was lower, a = -0.63 kg, 95% CI [-1.02, -0.23], p = .002.", "stale"),
        ("The direct effect held, c′ = 10.13, 95% CI [6.74, 13.53], p < .001.", "stale"),
        ("The indirect effect was 2.87 mg, 95% CI [1.02, 5.10].", "current"),
        ("The indirect effect was 2.77 mg, 95% CI [0.95, 4.85].", "stale"),
        ("They found an indirect effect of 0.31, 95% CI [0.12, 0.55].", "unmatched"),
        ("They found an indirect effect of 4.10, 95% CI [2.20, 6.30].", "unmatched"),
    ],
)
def test_the_results_of_a_mediation(text, status):
    mediation = {
        "a": {"wt": result(-0.657, -1.061, -0.253, "t", -3.26, [54], 0.0019)},
        "direct": result(10.03, 6.5, 13.56, "t", 5.7, [53], 5e-7),
        "indirect": {"wt": {"estimate": 2.87, "ci": {"low": 1.02, "high": 5.1, "level": 0.95}}},
    }
    findings = collect_findings(STUDY | {"mediations": {"m": mediation}}, "s.yaml")
    (verdict,) = judge(list(find_quotations(Paragraph(text, "paper.md", 1))), findings)
    assert verdict.status == status
