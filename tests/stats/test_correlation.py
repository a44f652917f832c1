from itertools import permutations

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.stats.multitest import multipletests

from reportgen.stats.correlation import METHODS, adjust_p, ranks

Z = stats.norm.ppf(0.975)


def sample(n, decimals=12):
    rng = np.random.default_rng(n)
    return rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], n).round(decimals)


def run(name, data, level=0.95):
    method = METHODS[name]
    r = method.coefficient(data)
    return r, method.test(r, data), method.interval(r, data, level)


@pytest.mark.parametrize(("n", "level"), [(4, 0.95), (30, 0.9), (500, 0.99)])
def test_pearson(n, level):
    r, test, ci = run("pearson", sample(n), level)
    expected = stats.pearsonr(*sample(n).T)
    assert (r, test.p, ci.low, ci.high) == approx(
        (*expected, *expected.confidence_interval(level)), rel=1e-9, abs=0
    )
    assert test.df == (n - 2,)


@pytest.mark.parametrize("n", [3, 5, 7])
@pytest.mark.parametrize("sign", [1, -1])
def test_spearman_is_exact_in_a_small_untied_sample(n, sign):
    data = sample(n) * [1, sign]
    observed = stats.spearmanr(*data.T).statistic
    every = np.corrcoef(np.arange(n), np.array(list(permutations(range(n)))))[0, 1:]
    r, test, _ = run("spearman", data)
    assert (test.name, r, test.p) == ("exact", approx(observed), approx(np.mean(abs(every) >= abs(r) - 1e-9)))


@pytest.mark.parametrize("data", [sample(10), sample(9, 0), sample(80, 1)], ids=["ten", "tied", "large"])
def test_spearman_otherwise_uses_t(data):
    r, test, ci = run("spearman", data)
    assert (r, test.p) == approx(tuple(stats.spearmanr(*data.T)))
    margin = Z * np.sqrt((1 + r**2 / 2) / (len(data) - 3))
    assert np.arctanh([ci.low, r, ci.high]) - np.arctanh(r) == approx([-margin, 0, margin])


@pytest.mark.parametrize(
    ("data", "method"),
    [(sample(49), "exact"), (sample(50), "asymptotic"), (sample(12, 0), "asymptotic")],
    ids=["49", "50", "tied"],
)
def test_kendall(data, method):
    tau, test, ci = run("kendall", data)
    assert (tau, test.p) == approx(tuple(stats.kendalltau(*data.T, method=method)))
    assert test.name == ("exact" if method == "exact" else "z")
    assert np.arctanh(ci.high) - np.arctanh(tau) == approx(Z * np.sqrt(0.437 / (len(data) - 4)))


def test_phi_against_a_numerical_delta_method():
    counts = np.array([30, 8, 12, 14])
    data = np.repeat([[0.0, 0], [0, 1], [1, 0], [1, 1]], counts, axis=0)

    def phi_of(cells):
        a, b, c, d = cells
        return (a * d - b * c) / np.sqrt((a + b) * (c + d) * (a + c) * (b + d))

    shares = (counts + 0.5) / 66
    slope = np.array([(phi_of(shares + h) - phi_of(shares - h)) / 2e-6 for h in 1e-6 * np.eye(4)])
    se = np.sqrt(slope @ (np.diag(shares) - np.outer(shares, shares)) @ slope / counts.sum())
    phi, test, ci = run("phi", data)
    assert (ci.low, phi, ci.high) == approx(
        (phi_of(shares) - Z * se, phi_of(counts), phi_of(shares) + Z * se)
    )
    assert (test.value, test.p) == approx(stats.chi2_contingency(counts.reshape(2, 2), correction=False)[:2])


@pytest.mark.parametrize("counts", [(50, 5, 5, 0), (58, 0, 1, 1), (500, 0, 1, 500), (1, 1, 1, 0)])
def test_phi_of_a_sparse_table_lies_within_limits_of_some_width(counts):
    phi, _, ci = run("phi", np.repeat([[0.0, 0], [0, 1], [1, 0], [1, 1]], counts, axis=0), 0.6)
    assert -1 <= ci.low <= phi <= ci.high <= 1
    assert ci.high - ci.low > 1 / sum(counts)


@pytest.mark.parametrize("name", ["pearson", "spearman", "kendall"])
def test_a_perfect_correlation_has_no_interval(name):
    r, _, ci = run(name, np.arange(12.0)[:, None] * [0.1, -0.3])
    assert (r, ci) == (-1, None)


def test_three_rows_have_a_test_but_no_interval():
    _, test, ci = run("pearson", sample(3))
    assert (test.df, ci) == ((1,), None)


@pytest.mark.parametrize(("ours", "theirs"), [("holm", "holm"), ("fdr", "fdr_bh")])
def test_adjusted_p(ours, theirs):
    p = np.array([0.04, 0.001, 0.6, 0.04, 0.012, 0.9, 0.011])
    assert adjust_p(p, ours) == approx(multipletests(p, method=theirs)[1])


def test_ranks_of_counted_values_are_those_of_the_repeated_values():
    rng = np.random.default_rng(3)
    values, repeats = rng.integers(8, size=30).astype(float), rng.integers(3, size=(5, 30))
    for found, counts in zip(ranks(values, repeats.astype(float)), repeats, strict=True):
        assert np.repeat(found, counts) == approx(stats.rankdata(np.repeat(values, counts)))
