import numpy as np
import pytest
from family_data import fit, plot_words, sample
from pytest import approx
from scipy import stats

from reportgen.stats import residuals


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12, 50, 5000])
@pytest.mark.parametrize("shape", ["normal", "exponential"])
def test_shapiro_wilk(n, shape):
    values = getattr(np.random.default_rng(n), shape)(size=n)
    ours, theirs = residuals.shapiro_wilk(values), stats.shapiro(values)
    assert (ours.value, ours.p) == (approx(theirs.statistic), approx(theirs.pvalue, rel=1e-3, abs=0))


@pytest.mark.parametrize("n", [2, 5001])
def test_shapiro_wilk_stays_within_its_approximation(n):
    assert residuals.shapiro_wilk(np.arange(float(n))) is None


def test_moments():
    values = np.random.default_rng(1).exponential(size=40)
    assert residuals.skewness_and_kurtosis(values) == approx((stats.skew(values), stats.kurtosis(values)))


def test_largest_pull_equals_leaving_each_row_out():
    pair = np.random.default_rng(2).standard_t(2, size=(25, 2))
    without = [stats.pearsonr(*np.delete(pair, row, axis=0).T).statistic for row in range(25)]
    moves = abs(np.arctanh(without) - np.arctanh(stats.pearsonr(*pair.T).statistic)) * np.sqrt(22)
    row = moves.argmax()
    assert residuals.largest_pull(pair - pair.mean(axis=0)) == approx((row, moves[row], without[row]))


@pytest.mark.parametrize(
    ("family", "options"),
    [("logistic", ["trials"]), ("poisson", []), ("negative_binomial", []), ("ordinal", [])],
)
def test_quantile_residuals_of_a_true_model_are_normal(family, options):
    design, y, keys = sample(family, options, n=3000)
    fitted = fit(family, design, y, options, **keys)
    panels = fitted.diagnostic_plot(plot_words(fitted.data)).plot.panels
    drawn = next(panel for panel in panels if "Q–Q" in panel.title).layers[-1]
    assert stats.kstest(drawn.y, "norm").pvalue > 0.01
