"""Each case is the changed columns, the analysis, and words from the cause and from the remedy."""

import numpy as np
import pandas as pd
import pytest

ROW = np.arange(24)
x, z, y = np.random.default_rng(1).normal(size=(3, 24))
FRAME = pd.DataFrame({"x": x, "z": z, "y": y, "g": list("abc") * 8, "k": ROW % 5 * (ROW % 4), "b": ROW % 2})
LONE = 1 * (ROW == 4)
LOGISTIC, POISSON = {"family": "logistic"}, {"family": "poisson"}

MODELS = {
    "no rows": ({"x": np.where(ROW < 1, x, np.nan)}, "y ~ x", {}, "only 1 complete row", "more data"),
    "few rows": ({"x": np.where(ROW < 3, x, np.nan)}, "y ~ x + z", {}, "3 coefficients", "fewer terms"),
    "constant": ({"x": 2}, "y ~ x", {}, "'x' is constant", "Remove it"),
    "constant outcome": ({"y": 2}, "y ~ x", {}, "'y' is constant", "check the column"),
    "aliased": ({"z": 2 * x + 1}, "y ~ x + z", {}, "x and z are aliased", "Remove one"),
    "empty cell": ({"h": list("uuuvvu") * 4}, "y ~ g * h", {}, "g = c and h = v", "Merge levels"),
    "huge": ({"x": x * 1e60}, "y ~ x", {}, "too large", "rescale"),
    "huge power": ({"x": x * 1e20}, "y ~ x^3", {}, "'x^3' are too large", "rescale"),
    "ln of zero": ({}, "ln(k) ~ x", {}, "0 in data row 1", "ln(k + 1)"),
    "negative root": ({"x": ROW - 2}, "y ~ sqrt(x)", {}, "-2 in data row 1", "sqrt(x + 3)"),
    "ln of a factor": ({}, "y ~ ln(g)", {}, "needs numbers", "plain 'g'"),
    "factor as outcome": ({}, "g ~ x", {}, "is categorical", "family: multinomial"),
    "two levels as outcome": ({"g": list("uv") * 12}, "g ~ x", {}, "is categorical", "family: logistic"),
    "bare interaction": ({}, "y ~ x + x:g", {}, "lower-order term g", "x * g"),
    "fractional count": ({"k": ROW / 2}, "k ~ x", POISSON, "0.5 in data row 2", "exposure"),
    "nearly whole count": ({"k": [3.0000001, *ROW[1:]]}, "k ~ x", POISSON, "3.0000001 in", "exposure"),
    "negative count": ({"k": ROW - 1}, "k ~ x", POISSON, "-1 in data row 1", "linear model"),
    "zero exposure": ({}, "k ~ x", POISSON | {"exposure": "b"}, "must be positive", "b <= 0"),
    "factor as exposure": ({}, "k ~ x", POISSON | {"exposure": "g"}, "is categorical", "numeric"),
    "separation": ({"b": 1 * (x > 0)}, "b ~ z + x", LOGISTIC, "separated by x:", "firth"),
    "quasi-separation": ({"b": ROW % 2 * (ROW % 3 > 0)}, "b ~ x + g", LOGISTIC, "separated by g:", "firth"),
    "level of zeros": ({"k": ROW * (ROW % 3)}, "k ~ x + g", POISSON, "separated by g:", "Merge"),
    "no overdispersion": ({"k": 4 + ROW % 2}, "k ~ x", {"family": "negative_binomial"}, "θ", "poisson"),
    "leverage 1": ({"z": LONE}, "y ~ z", {"standard_errors": "hc3"}, "row 5 has leverage 1", "single row"),
    "one cluster": ({"s": 1}, "y ~ x", {"cluster": "s"}, "single cluster", "at least two"),
    "needed cluster": ({"z": LONE}, "y ~ z", {"cluster": "g"}, "data row 2", "finer column"),
    "few clusters": ({}, "y ~ x", {"cluster": "g", "bootstrap": 200}, "3 clusters", "jackknife"),
    "rare value": ({"z": LONE}, "y ~ z", {"bootstrap": 200}, "could not be fitted", "Merge rare"),
    "separated resamples": (
        {"b": (ROW > 11) ^ (ROW == 9) ^ 0, "x": ROW},
        "b ~ x",
        LOGISTIC | {"bootstrap": 200},
        "infinite",
        "firth",
    ),
    "unknown level": ({}, "y ~ g", {"predict": [{"g": "d"}]}, "'d' is not a level", "a, b, c"),
    "word for a number": ({}, "y ~ x", {"predict": [{"x": "high"}]}, "cannot be 'high'", "'mean'"),
    "ln of a setting": ({"x": ROW + 1}, "y ~ ln(x)", {"predict": [{"x": 0}]}, "no finite", "positive"),
}

CORRELATIONS = {
    "few rows": ({"x": np.where(ROW < 2, x, np.nan)}, "xy", {}, "only 2 complete rows", "missing values"),
    "constant": ({"x": 1}, "xy", {}, "'x' is constant", "Remove it"),
    "phi of three": ({}, "gb", {"method": "phi"}, "'g' has 3", "another 'method'"),
    "factor": ({}, "gy", {}, "categorical with 3 levels", "spearman"),
    "unordered ranks": ({}, "gy", {"method": "kendall"}, "categorical with 3 levels", "'levels'"),
    "duplicate control": ({"z": 3 * x}, "xy", {"controlling_for": ["z"]}, "x and z duplicate", "Remove"),
    "rare value": ({"x": LONE}, "xy", {"bootstrap": 200}, "too many resamples", "Remove 'bootstrap'"),
}

STUDIES = {
    "repeated ids in a model": ({"data": {"id": "g"}, "models": {"m": "y ~ x"}}, "3 values", "cluster: g"),
    "ids across clusters": (
        {"data": {"id": "g"}, "models": {"m": {"formula": "y ~ x", "cluster": "b"}}},
        "several clusters",
        "cluster: g",
    ),
    "repeated ids in a correlation": (
        {"data": {"id": "g"}, "correlations": {"c": {"variables": ["x", "y"]}}},
        "treated as independent",
        "data.aggregate",
    ),
    "few resamples": (
        {"confidence": 0.999, "models": {"m": {"formula": "y ~ x", "bootstrap": 200}}},
        "too few",
        "2,000",
    ),
    "absent reference": (
        {
            "variables": {"g": {"levels": list("abcd"), "reference": "d"}},
            "models": {"m": "y ~ g"},
        },
        "'d'",
        "reference",
    ),
}

INCOMPARABLE = {
    "outcomes": ("y ~ x", "z ~ x", "different outcomes", "one outcome"),
    "likelihoods": (
        "k ~ x",
        {"formula": "k ~ x", **POISSON},
        "likelihoods cannot be compared",
        "one kind",
    ),
    "estimators": (
        {"formula": "b ~ x", **LOGISTIC},
        {"formula": "b ~ z", "estimator": "firth", **LOGISTIC},
        "Firth",
        "same 'estimator'",
    ),
}


def assert_explained(problem, cause, remedy):
    assert cause in problem.cause
    assert remedy in problem.remedy
    assert problem.place


@pytest.mark.parametrize("case", MODELS)
def test_model(refused, case):
    columns, formula, keys, *words = MODELS[case]
    assert_explained(refused(FRAME.assign(**columns), models={"m": {"formula": formula, **keys}}), *words)


@pytest.mark.parametrize("case", CORRELATIONS)
def test_correlation(refused, case):
    columns, names, keys, *words = CORRELATIONS[case]
    entry = {"variables": list(names), **keys}
    assert_explained(refused(FRAME.assign(**columns), correlations={"c": entry}), *words)


@pytest.mark.parametrize("case", STUDIES)
def test_study(refused, case):
    spec, *words = STUDIES[case]
    assert_explained(refused(FRAME, **spec), *words)


@pytest.mark.parametrize("case", INCOMPARABLE)
def test_comparison(refused, case):
    a, b, *words = INCOMPARABLE[case]
    assert_explained(
        refused(FRAME, models={"a": a, "b": b}, comparisons={"c": {"models": ["a", "b"]}}), *words
    )


def test_too_many_coefficients(refused):
    row = np.arange(1250)
    frame = {"y": np.sin(row), "g": [f"g{i}" for i in row % 25], "h": [f"h{i}" for i in row // 50]}
    assert_explained(refused(frame, models={"m": "y ~ g * h"}), "625 coefficients", "fewer terms")
