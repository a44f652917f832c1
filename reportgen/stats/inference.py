"""Intervals and tests for contrasts. A model has one method, which serves its coefficients, slopes and bands."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.distributions import chi2_test, critical_value, f_test, t_test
from reportgen.stats.fit import Fit
from reportgen.stats.results import Estimate, IndispensableUnit, Interval, Test
from reportgen.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Inference:
    """Wald inference from a covariance: t and F with degrees of freedom, z and χ² without."""

    fit: Fit
    level: float
    method: str
    covariance: Floats
    df: int | None

    def standard_errors(self, contrasts: Floats) -> Floats:
        variances: Floats = np.einsum("ij,ij->i", contrasts @ self.covariance, contrasts)
        return np.sqrt(np.maximum(variances, 0))

    def estimate(self, contrast: Floats) -> Estimate:
        value, se = float(contrast @ self.fit.coordinates), float(self.standard_errors(contrast[None])[0])
        if self.fit.perfect or not self.is_informative(contrast[None]):
            return Estimate(value, 0.0, None, None)
        low, high = self.limits(contrast)
        return Estimate(value, se, Interval(low, high, self.level, self.method), self.test_of(contrast))

    def limits(self, contrast: Floats) -> tuple[float, float]:
        low, high = self.band(contrast[None])
        return float(low[0]), float(high[0])

    def test_of(self, contrast: Floats) -> Test:
        return t_test(contrast @ self.fit.coordinates / self.standard_errors(contrast[None])[0], self.df)

    @property
    def band_method(self) -> str:
        return self.method

    def band(self, contrasts: Floats) -> tuple[Floats, Floats]:
        """Pointwise limits for fitted values, which have no test to agree with."""
        values = contrasts @ self.fit.coordinates
        margins = critical_value(self.level, self.df) * self.standard_errors(contrasts)
        return values - margins, values + margins

    def joint_test(self, tested: Floats, ignored: Floats | None = None) -> Test | None:
        """Tests that some contrasts are zero. A Type II test ignores those of the term's higher relatives."""
        if self.fit.perfect or not len(tested):
            return None
        hypothesis = tested
        if ignored is not None and len(ignored):
            if not self.is_informative(ignored):
                return None
            hypothesis = adjusted(tested, ignored, self.covariance)
        hypothesis = orthonormal(hypothesis)
        return self._wald_test(hypothesis) if self.is_informative(hypothesis) else None

    def is_informative(self, contrasts: Floats) -> bool:
        """False where the covariance is singular, as when there are fewer clusters than contrasts."""
        rows = orthonormal(contrasts)
        reference = np.linalg.eigvalsh(rows @ self.fit.covariance @ rows.T)[0]
        return bool(np.linalg.eigvalsh(rows @ self.covariance @ rows.T)[0] > 1e-11 * reference)

    def _wald_test(self, hypothesis: Floats) -> Test:
        statistic = quadratic_form(hypothesis, self.fit.coordinates, self.covariance)
        count = len(hypothesis)
        return chi2_test(statistic, count) if self.df is None else f_test(statistic / count, count, self.df)


def orthonormal(contrasts: Floats) -> Floats:
    return np.asarray(np.linalg.qr(contrasts.T)[0].T)


def adjusted(tested: Floats, ignored: Floats, covariance: Floats) -> Floats:
    """The part of the tested contrasts that is uncorrelated with the ignored ones."""
    ignored, tested = np.split(orthonormal(np.vstack([ignored, tested])), [len(ignored)])
    shares = np.linalg.solve(ignored @ covariance @ ignored.T, ignored @ covariance @ tested.T)
    return np.asarray(tested - shares.T @ ignored)


def quadratic_form(hypothesis: Floats, coordinates: Floats, covariance: Floats) -> float:
    values = hypothesis @ coordinates
    return float(values @ np.linalg.solve(hypothesis @ covariance @ hypothesis.T, values))


def model_based(fit: Fit, level: float) -> Inference:
    if fit.likelihood is None:
        return Inference(fit, level, "t", fit.covariance, fit.residual_df)
    return Inference(fit, level, "wald", fit.covariance, None)


def hc3(fit: Fit, level: float) -> Inference:
    """MacKinnon and White's (1985) covariance for unequal variances."""
    if fit.leverage.max() == 1:
        raise IndispensableUnit(int(np.argmax(fit.leverage)))
    influence = fit.basis.columns * (fit.pearson_residuals / fit.slack)[:, None]
    return Inference(fit, level, "hc3", influence.T @ influence, fit.residual_df)
