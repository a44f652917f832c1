from pytest import approx
from scipy import stats

from reportgen.stats.distributions import chi2_test, f_test, t_test


def test_small_p_values_keep_their_digits():
    ours = t_test(-30, 50).p, t_test(12, None).p, f_test(400, 3, 80).p, chi2_test(500, 2).p
    theirs = 2 * stats.t.sf(30, 50), 2 * stats.norm.sf(12), stats.f.sf(400, 3, 80), stats.chi2.sf(500, 2)
    assert ours == approx(theirs, rel=1e-9, abs=0)


def test_degrees_of_freedom_may_be_fractional_and_whole_ones_stay_whole():
    assert t_test(2, 7.5).p == approx(2 * stats.t.sf(2, 7.5))
    assert [repr(test.df) for test in (t_test(2, 7.0), f_test(2, 3, 7.5))] == ["(7,)", "(3, 7.5)"]
