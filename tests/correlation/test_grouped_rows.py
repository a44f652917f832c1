"""Stored numbers are R's: cor() without each cluster in turn, and lm(weight ~ Time + factor(Chick))."""

import numpy as np
import pytest
from pytest import approx
from scipy.stats import pearsonr
from small_studies import dataset, refusal_of, results_of, tables_of, text_of


def only_pair(frame, spec=None, **keys):
    (pair,) = results_of(frame, correlations={"c": keys}, **spec or {}).correlations["c"].pairs.values()
    return pair


@pytest.mark.parametrize(
    ("method", "expected"),
    [
        ("pearson", (0.83710169954, 0.77759760260, 0.88174449827, 14.14172672354)),
        ("spearman", (0.90221796622, 0.86007515676, 0.93213124833, 15.66435644817)),
        ("kendall", (0.77410437601, 0.72425334494, 0.81590528597, 18.17239521785)),
    ],
)
def test_cluster_jackknife(method, expected):
    pair = only_pair(dataset("chicks"), variables=["weight", "Time"], cluster="Chick", method=method)
    assert (pair.estimate, pair.ci.low, pair.ci.high, pair.test.value) == approx(expected)
    assert (pair.test.df, pair.units) == ((49,), 50)


def test_cluster_jackknife_of_a_partial_correlation():
    chicks = dataset("chicks")

    def z(frame):
        precision = np.linalg.inv(frame[["weight", "Time", "Diet"]].cov())
        return np.arctanh(-precision[0, 1] / np.sqrt(precision[0, 0] * precision[1, 1]))

    se = np.sqrt(49 / 50 * sum((z(chicks[chicks.Chick != each]) - z(chicks)) ** 2 for each in range(1, 51)))
    pair = only_pair(chicks, variables=["weight", "Time"], cluster="Chick", controlling_for="Diet")
    assert pair.test.value == approx(z(chicks) / se)


def test_within_units():
    pair = only_pair(dataset("chicks"), variables=["weight", "Time"], within="Chick")
    assert (pair.estimate, pair.test.value, *pair.test.df) == approx((0.90731153478, 49.53795526804, 527))


def test_skew_brings_the_jackknife_unless_errors_are_classical():
    births, keys = dataset("birthwt"), {"variables": ["ptl", "bwt"]}
    robust, classical = only_pair(births, **keys), only_pair(births, {"standard_errors": "classical"}, **keys)
    assert (robust.ci.low, robust.ci.high, robust.test.value) == approx(
        (-0.3106373050394, 0.0094415945647, -1.8600164435987)
    )
    fishers = pearsonr(births.ptl, births.bwt)
    assert (classical.test.p, classical.ci.low) == approx((fishers.pvalue, fishers.confidence_interval().low))
    text = text_of(births, correlations={"c": keys})
    assert "jackknife" in text
    assert "r = −.15, t(188) = −1.86" in text
    assert "inaccurate" not in text


def test_the_jackknife_is_never_surer_than_fishers_error():
    """Here its own standard error is 0.057, and Fisher's 0.073."""
    pair = only_pair(dataset("birthwt"), variables=["ptl", "lwt"])
    assert (pair.ci.low, pair.test.value) == approx((-0.2780780210071, -1.9223720757772))


def test_each_group_has_its_result_and_all_share_a_table():
    duncan, spec = (
        dataset("duncan"),
        {"correlations": {"c": {"variables": ["prestige", "income"], "by": "type"}}},
    )
    found = results_of(duncan, **spec).correlations
    for level, group in duncan.groupby("type"):
        assert found[f"c[{level}]"].pairs["prestige,income"].estimate == approx(
            group.prestige.corr(group.income)
        )
    assert list(tables_of(duncan, **spec)["Table 2"]["n"]) == ["21", "18", "6"]
    assert text_of(duncan, **spec).count("correlations was not tested") == 1


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"variables": ["weight", "Diet"], "within": "Chick"}, "'Diet' does not vary within 'Chick'"),
        ({"within": "Chick", "method": "spearman"}, "partial Pearson"),
        ({"cluster": "Chick", "bootstrap": 1000}, "resamples single rows"),
        ({"cluster": "Chick", "within": "Diet"}, "different columns"),
        ({"cluster": "Chick", "by": "Diet"}, "'by' needs a factor"),
        ({"cluster": "half"}, "too few"),
        ({"cluster": "Chick", "show": "table", "hide": "table"}, "in 'show' and in 'hide'"),
    ],
)
def test_refusals(keys, said):
    chicks = dataset("chicks").assign(half=lambda frame: frame.Chick > 25)
    assert said in refusal_of(chicks, correlations={"c": {"variables": ["weight", "Time"]} | keys})


def test_a_group_that_is_too_small_is_named():
    duncan = dataset("duncan")
    duncan.loc[:1, "type"] = "rare"
    said = refusal_of(duncan, correlations={"c": {"variables": ["prestige", "income"], "by": "type"}})
    assert "where 'type' is rare has only 2 complete rows" in said


def test_words_in_no_chosen_order_are_not_ranked():
    keys = {"variables": ["type", "income"], "method": "spearman"}
    assert "list them in 'levels'" in refusal_of(dataset("duncan"), correlations={"c": keys})


def test_traits_of_clusters_are_not_weighted_by_their_rows():
    x, y = np.random.default_rng(1).normal(size=(2, 30))
    family = np.repeat(np.arange(30), 1 + np.arange(30) % 4)
    pair = only_pair(
        {"family": family, "x": x[family], "y": y[family]}, variables=["x", "y"], cluster="family"
    )
    assert (pair.n, pair.estimate) == (30, approx(pearsonr(x, y).statistic))
