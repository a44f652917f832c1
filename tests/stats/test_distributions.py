import pytest
from pytest import approx
from scipy import stats

from reportgen.stats.distributions import chi2_test, f_test, find_root, r2_interval, t_test


def test_small_p_values_keep_their_digits():
    ours = t_test(-30, 50).p, t_test(12, None).p, f_test(400, 3, 80).p, chi2_test(500, 2).p
    theirs = 2 * stats.t.sf(30, 50), 2 * stats.norm.sf(12), stats.f.sf(400, 3, 80), stats.chi2.sf(500, 2)
    assert ours == approx(theirs, rel=1e-9, abs=0)


@pytest.mark.parametrize(("value", "q", "n"), [(9.1, 1, 6), (12, 3, 60), (2500, 2, 10_000), (2e6, 1, 100)])
def test_r2_limits_put_the_observed_f_in_the_tails(value, q, n):
    ci = r2_interval(f_test(value, q, n - q - 1), n, 0.95)
    tails = [stats.ncf.cdf(value, q, n - q - 1, n * r2 / (1 - r2)) for r2 in (ci.low, ci.high)]
    assert (ci.level, tails) == (0.9, approx([0.95, 0.05], abs=1e-5))


@pytest.mark.parametrize("p", [0.049, 0.051])
def test_r2_limits_exclude_zero_just_when_f_rejects(p):
    assert (r2_interval(f_test(stats.f.isf(p, 2, 27), 2, 27), 30, 0.95).low > 0) == (p < 0.05)


def test_root_of_a_lopsided_function():
    assert find_root(lambda x: x**9 - 2, 0, 50) == approx(2 ** (1 / 9), rel=1e-10)
