"""Intervals and tests for contrasts. A model has one method, which serves its coefficients, slopes and bands."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.distributions import chi2_test, critical_value, f_test, t_test
from reportgen.stats.results import Estimate, Interval, Test
from reportgen.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Inference:
    """Wald inference from a covariance: t and F with degrees of freedom, z and χ² without."""

    coordinates: Floats
    covariance: Floats  # zero for a perfect fit
    reference_covariance: Floats  # the model's own, beside which a robust one can be seen to be singular
    level: float
    method: str
    df: float | None

    @property
    def is_robust(self) -> bool:
        """Whether it does without the variance that the model assumes."""
        return self.method in ("hc3", "cluster jackknife", "bca")

    @property
    def resamples(self) -> int | None:
        return None

    def df_of(self, contrast: Floats) -> float | None:
        return self.df

    def joint_df(self, hypothesis: Floats) -> float | None:
        """The denominator's, for these orthonormal contrasts."""
        return self.df

    def standard_errors(self, contrasts: Floats) -> Floats:
        variances: Floats = np.einsum("ij,ij->i", contrasts @ self.covariance, contrasts)
        return np.sqrt(np.maximum(variances, 0))

    def estimate(self, contrast: Floats) -> Estimate:
        value, se = float(contrast @ self.coordinates), float(self.standard_errors(contrast[None])[0])
        if not self.is_informative(contrast[None]):
            return Estimate(value, 0.0, None, None)
        low, high = self.limits_at(contrast, self.level)
        return Estimate(value, se, Interval(low, high, self.level, self.method), self.test_of(contrast))

    def limits_at(self, contrast: Floats, level: float) -> tuple[float, float]:
        low, high = self._band_at(contrast[None], level)
        return float(low[0]), float(high[0])

    def test_of(self, contrast: Floats) -> Test:
        se = self.standard_errors(contrast[None])[0]
        return t_test(contrast @ self.coordinates / se, self.df_of(contrast))

    @property
    def band_method(self) -> str:
        return self.method

    def band(self, contrasts: Floats) -> tuple[Floats, Floats]:
        """Pointwise limits for fitted values, which have no test to agree with."""
        return self._band_at(contrasts, self.level)

    def _band_at(self, contrasts: Floats, level: float) -> tuple[Floats, Floats]:
        values = contrasts @ self.coordinates
        critical = np.array([critical_value(level, self.df_of(contrast)) for contrast in contrasts])
        margins = critical * self.standard_errors(contrasts)
        return values - margins, values + margins

    def joint_test(self, tested: Floats, ignored: Floats | None = None) -> Test | None:
        """Tests that some contrasts are zero. A Type II test ignores those of the term's higher relatives."""
        if not len(tested):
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
        reference = np.linalg.eigvalsh(rows @ self.reference_covariance @ rows.T)[0]
        return bool(np.linalg.eigvalsh(rows @ self.covariance @ rows.T)[0] > 1e-11 * reference)

    def _wald_test(self, hypothesis: Floats) -> Test | None:
        statistic = quadratic_form(hypothesis, self.coordinates, self.covariance)
        count, df = len(hypothesis), self.joint_df(hypothesis)
        return chi2_test(statistic, count) if df is None else f_test(statistic / count, count, df)


def hotelling_test(statistic: float, count: int, df: float) -> Test | None:
    """Of a Wald statistic for `count` contrasts, whose covariance was estimated on `df` degrees of freedom."""
    left = df - count + 1
    return f_test(statistic * left / (df * count), count, left) if left >= 1 else None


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
