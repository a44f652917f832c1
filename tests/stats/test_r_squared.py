import numpy as np
import pytest
from pytest import approx
from scipy import stats

from reportgen.stats.r_squared import r2_interval


@pytest.mark.parametrize(
    ("r2", "slopes", "n", "limits"),
    [
        (0.7, 1, 8, (0.177020246, 0.900056336)),
        (0.4, 3, 60, (0.205269924, 0.535089594)),
        (0.995, 2, 12, (0.981172092, 0.997886915)),
        (0.9, 5, 5000, (0.89538884, 0.904230555)),
    ],
)
def test_limits_equal_the_whole_series_summed_in_r(r2, slopes, n, limits):
    ci = r2_interval(r2, slopes, n, 0.95)
    assert (ci.level, (ci.low, ci.high)) == (0.9, approx(limits, abs=2e-7))


@pytest.mark.parametrize("p", [0.049, 0.051])
def test_limits_exclude_zero_just_when_f_rejects(p):
    assert (r2_interval(stats.beta.isf(p, 1, 27 / 2), 2, 30, 0.95).low > 0) == (p < 0.05)


@pytest.mark.parametrize("r2", [0.01, 0.5, 0.999999])
def test_many_rows_give_the_limits_of_fishers_z(r2):
    z = np.arctanh(r2**0.5) + np.array([-1, 1]) * stats.norm.ppf(0.95) / 10**3.5
    ci = r2_interval(r2, 1, 10**7, 0.95)
    assert (ci.low - r2, ci.high - r2) == approx(np.tanh(z) ** 2 - r2, rel=1e-3)
