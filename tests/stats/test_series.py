"""Stored numbers are from nlme: gls(level ~ year, correlation = corAR1(form = ~ year))."""

import numpy as np
import pytest
from mixed_models import basis_of, coefficients, dataset, dense_gls
from pytest import approx

from reportgen.stats.series import NoSeriesError, RepeatedTime, fit_series

NLME = {
    "reml": ([616.4887, -0.01943459], [24.36263, 0.01266414], [0.8247674, 1.260554], 217.8304),
    "ml": ([618.2938, -0.02038447], [20.30227, 0.01055354], [0.7834751, 1.133914], 210.4501),
    "gaps": ([617.5519, -0.019985], [24.35241, 0.01265865], [0.8227615, 1.264654], 212.551),
}
NORMALIZED = {
    "reml": [0.2627123, 2.184971, -1.190672],
    "ml": [0.2708274, 2.223657, -1.16221],
    "gaps": [0.2371871, 2.160716, 0.02426858],
}


@pytest.mark.parametrize("case", NLME)
def test_lake_huron_in_shuffled_rows(case):
    d = dataset("huron").drop([4, 5, 39, 76] if case == "gaps" else []).sample(frac=1, random_state=1)
    basis = basis_of(len(d), d.year)
    fit = fit_series(basis.columns, d.level.to_numpy(), d.year.to_numpy(), reml=case != "ml")
    b, se, errors, deviance = NLME[case]
    assert coefficients(basis, fit) == (approx(b, rel=1e-5), approx(se, rel=1e-5))
    assert [fit.ar1, fit.sigma] == approx(errors, rel=1e-5)
    coding = np.linalg.slogdet(basis.to_coefficients)[1] if fit.reml else 0
    assert -2 * (fit.log_likelihood + coding) == approx(deviance)
    assert fit.whitened_residuals[np.argsort(d.year)[:5]][[0, 1, 4]] == approx(NORMALIZED[case], abs=1e-5)
    assert (fit.residual_df, fit.parameters, fit.at_limit) == (len(d) - 2, 4, False)


@pytest.mark.parametrize("rho", [-0.7, 0, 0.6])
def test_agrees_with_the_dense_likelihood(rho):
    random = np.random.default_rng(3)
    times = random.permutation(50)[:40]
    lags, fixed = np.abs(times[:, None] - times), basis_of(40, times, random.normal(size=40)).columns
    y = np.linalg.cholesky(rho**lags) @ random.normal(size=40)
    fit = fit_series(fixed, y, times)
    deviance, estimates, covariance = dense_gls(fixed, y, fit.sigma**2 * fit.ar1**lags, True)
    assert -2 * fit.log_likelihood == approx(deviance)
    assert (fit.coordinates, fit.covariance) == (approx(estimates), approx(covariance))
    for sigma, ar1 in [fit.sigma, fit.ar1] + 1e-3 * random.normal(size=(10, 2)):
        assert dense_gls(fixed, y, sigma**2 * ar1**lags, True)[0] > deviance


def test_cooks_distance_equals_leaving_each_row_out():
    random = np.random.default_rng(4)
    times = random.permutation(40)[:30]
    lags, fixed = np.abs(times[:, None] - times), basis_of(30, times, random.normal(size=30)).columns
    y = np.linalg.cholesky(0.6**lags) @ random.normal(size=30)
    fit = fit_series(fixed, y, times)
    errors = fit.sigma**2 * fit.ar1**lags
    for row in range(30):
        kept = np.arange(30) != row
        shift = dense_gls(fixed[kept], y[kept], errors[kept][:, kept], True)[1] - fit.coordinates
        assert fit.cooks_distance[row] == approx(shift @ np.linalg.solve(fit.covariance, shift) / 3)


def test_a_series_that_never_returns_is_marked():
    times = np.arange(30)
    assert fit_series(basis_of(30, times).columns, times**2.0, times).at_limit


def test_refusals():
    times = np.arange(10)
    fixed = basis_of(10, times).columns
    with pytest.raises(NoSeriesError):
        fit_series(fixed, 2.0 * times, times)
    with pytest.raises(RepeatedTime) as caught:
        fit_series(fixed, np.sin(times), np.where(times == 7, 2, times))
    assert caught.value.row == 7
