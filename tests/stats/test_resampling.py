import family_data
import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats

from reportgen.stats import jackknife
from reportgen.stats.bootstrap import Bca

SKEWED = np.random.default_rng(1).exponential(size=25)


@pytest.mark.parametrize("df", [24, 10**9], ids=["expanded", "plain"])
def test_bca_equals_scipy_at_the_expanded_level(df):
    level = 2 * stats.norm.cdf(np.sqrt((df + 1) / df) * stats.t.ppf(0.975, df)) - 1
    theirs = stats.bootstrap((SKEWED,), np.mean, n_resamples=50_000, confidence_level=level, rng=1)
    ours = Bca.of(SKEWED.mean(), theirs.bootstrap_distribution, SKEWED, df + 1, df)
    assert ours.limits(0.95) == approx(tuple(theirs.confidence_interval), rel=2e-3)


@pytest.mark.parametrize("shift", [0.7, 0.85, 1.4, 1.7])
def test_bca_p_is_the_level_at_which_a_limit_reaches_zero(shift):
    values = SKEWED / SKEWED.mean() - shift
    draws = np.random.default_rng(2).choice(values, (4000, 25)).mean(axis=1)
    bca = Bca.of(values.mean(), draws, values, 25, 24)
    assert min(map(abs, bca.limits(1 - bca.p_value()))) == approx(0, abs=1e-9)


def test_bca_p_is_no_smaller_than_the_resamples_resolve():
    draws = np.random.default_rng(3).normal(50, 1, 999)
    assert Bca.of(50, draws, SKEWED, 25, 24).p_value() == 0.002


def test_the_jackknife_shortcut_for_large_files_stays_close_to_refitting(monkeypatch):
    rng = np.random.default_rng(4)
    x, clusters = rng.normal(size=(3000, 1)), np.arange(3000) % 100
    y = rng.poisson(np.exp(1 + x[:, 0] / 3)).astype(float)
    monkeypatch.setattr(jackknife, "_REFIT_ALL_WORK", 0)
    fit = family_data.fit("poisson", x, y).fit
    ours = jackknife.cluster_jackknife(fit, clusters, 0.95).standard_errors(fit.basis.to_coefficients)

    def refit(rows):
        return sm.Poisson(y[rows], sm.add_constant(x[rows])).fit([1, 0.3], disp=False).params

    shifts = np.array([refit(clusters != left_out) for left_out in range(100)]) - refit(clusters >= 0)
    assert ours == approx(np.sqrt(0.99 * (shifts**2).sum(axis=0)), rel=1e-3)


@pytest.mark.parametrize("sizes", [[10] * 10, [90] + [8] * 14], ids=["few", "dominant"])
def test_joint_tests_of_clusters_keep_their_level(sizes):
    rng, clusters, rejected = np.random.default_rng(5), np.repeat(np.arange(len(sizes)), sizes), 0
    for _ in range(400):
        values = rng.normal(size=(len(clusters), 5)) + rng.normal(size=(len(sizes), 5))[clusters] / 2
        fit = family_data.fit("linear", values[:, 1:], values[:, 0]).fit
        test = jackknife.cluster_jackknife(fit, clusters, 0.95).joint_test(fit.basis.to_coefficients[1:])
        rejected += test is not None and test.p < 0.05
    assert rejected / 400 < 0.075
