"""Case resampling with Efron's (1987) bias-corrected and accelerated (BCa) limits.

Resampling understates the spread of a small sample, so normal quantiles are expanded to √(n/df) t (Hesterberg, 2015).
Resampling the rows of a categorical outcome overstates it already, so there they are not.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import special

from reportgen.stats.distributions import chi2_test, critical_value, f_test, t_test
from reportgen.stats.fit import Fit
from reportgen.stats.inference import Inference, quadratic_form
from reportgen.stats.results import ResamplesDiverged, ResamplesFailed, Test
from reportgen.support.arrays import Floats, Ints

MOST_FAILED = 0.05
_MOST_STRETCH = 4  # the acceleration's factor has a pole, which only a handful of rows can reach
_CELLS_A_BATCH = 1_000_000


@dataclass(frozen=True)
class Resampling:
    count: int
    seed: int
    progress: Callable[[int, int], None]  # resamples done, of how many


@dataclass(frozen=True, eq=False)
class Bca:
    """The bootstrap distribution of one statistic."""

    draws: Floats  # sorted
    bias: float
    acceleration: float
    df: int | None  # None for limits that are not expanded
    expansion: float  # √(units/df)

    @classmethod
    def of(cls, estimate: float, draws: Floats, influence: Floats, units: int, df: int | None) -> "Bca":
        tied = np.abs(draws - estimate) <= 1e-9 * draws.std()
        below = (np.sum((draws < estimate) & ~tied) + tied.sum() / 2 + 0.5) / (len(draws) + 1)
        influence = influence - influence.mean()
        acceleration = float(np.sum((influence / (np.linalg.norm(influence) or 1)) ** 3)) / 6
        return cls(
            np.sort(draws), float(special.ndtri(below)), acceleration, df, (units / df) ** 0.5 if df else 1
        )

    def _quantiles(self) -> tuple[Floats, Floats]:
        """Normal scores and the draws at them. Normal tails continue both ends, so no limit sticks at the last draw."""
        scores = special.ndtri(np.arange(1, len(self.draws) + 1) / (len(self.draws) + 1))
        far, reach = 1e4, 1e4 * self.draws.std()
        return (
            np.concatenate([[scores[0] - far], scores, [scores[-1] + far]]),
            np.concatenate([[self.draws[0] - reach], self.draws, [self.draws[-1] + reach]]),
        )

    def limits(self, level: float) -> tuple[float, float]:
        expanded = critical_value(level, self.df) * self.expansion
        shifted = self.bias + expanded * np.array([-1, 1])
        scores = self.bias + shifted / np.maximum(1 - self.acceleration * shifted, 1 / _MOST_STRETCH)
        low, high = np.interp(scores, *self._quantiles())
        return float(low), float(high)

    def p_value(self) -> float:
        """The α at which a limit reaches zero, and at least what this many resamples can resolve."""
        scores, draws = self._quantiles()
        # Draws of exactly zero, as with a discrete outcome, count against rejecting it.
        zeros = scores[np.abs(draws) <= 1e-9 * self.draws.std()]
        reach = (np.clip(0, zeros[0], zeros[-1]) if len(zeros) else np.interp(0, draws, scores)) - self.bias
        z = reach / np.clip(1 + self.acceleration * reach, 1e-9, _MOST_STRETCH) - self.bias
        return max(t_test(z / self.expansion, self.df).p, 2 / (len(self.draws) + 1))


def usable(draws: Floats) -> Floats:
    kept = draws[np.isfinite(draws.reshape(len(draws), -1)).all(axis=1)]
    if len(kept) < (1 - MOST_FAILED) * len(draws):
        raise ResamplesFailed
    return kept


@dataclass(frozen=True, eq=False)
class BootstrapInference(Inference):
    draws: Floats  # resamples × coordinates
    influence: Floats  # units × coordinates
    expansion_df: int | None

    @property
    def resamples(self) -> int:
        return len(self.draws)

    def _band_at(self, contrasts: Floats, level: float) -> tuple[Floats, Floats]:
        limits = np.array([self._bca(contrast).limits(level) for contrast in contrasts])
        return limits[:, 0], limits[:, 1]

    def test_of(self, contrast: Floats) -> Test:
        return Test("bootstrap", super().test_of(contrast).value, (), self._bca(contrast).p_value())

    def _wald_test(self, hypothesis: Floats) -> Test:
        """Refers the Wald statistic to its own distribution over the resamples."""
        statistic = quadratic_form(hypothesis, self.coordinates, self.covariance)
        if len(hypothesis) == 1:
            return Test("bootstrap", statistic, (1,), self._bca(hypothesis[0]).p_value())
        errors = hypothesis @ (self.draws - self.coordinates).T
        null = np.sum(errors * np.linalg.solve(hypothesis @ self.covariance @ hypothesis.T, errors), axis=0)
        count, df, floor = len(hypothesis), self.expansion_df, 1 / (len(null) + 1)
        # The χ² with the same tail share is expanded to an F, as the limits are to a t.
        chi2 = special.chdtri(count, (1 + np.sum(null >= statistic)) * floor) * max(1, statistic / null.max())
        p = (f_test(chi2 / count * df / len(self.influence), count, df) if df else chi2_test(chi2, count)).p
        return Test("bootstrap", statistic, (count,), max(p, floor))

    def _bca(self, contrast: Floats) -> Bca:
        estimate, influence = float(contrast @ self.coordinates), self.influence @ contrast
        return Bca.of(estimate, self.draws @ contrast, influence, len(influence), self.expansion_df)


def bootstrap(
    fit: Fit, units: Ints, level: float, resampling: Resampling, rows_are_categories: bool
) -> Inference:
    """`units` numbers the rows or clusters that are drawn, from 0 and without gaps."""
    count, generator = int(units.max()) + 1, np.random.default_rng(resampling.seed)
    each_batch = int(np.clip(_CELLS_A_BATCH // (fit.n * fit.basis.size), 1, 100))
    draws = np.empty((resampling.count, len(fit.coordinates)))
    for start in range(0, resampling.count, each_batch):
        picks = generator.integers(count, size=(min(each_batch, resampling.count - start), count))
        repeats = np.array([np.bincount(pick, minlength=count) for pick in picks], dtype=float)[:, units]
        draws[start : start + len(picks)] = _refit(fit, repeats)
        resampling.progress(start + len(picks), resampling.count)
        # Infinite estimates all belong in a tail, so dropping more than a few would pull that limit in.
        if np.isinf(draws[: start + len(picks), 0]).sum() / resampling.count > (1 - level) / 4:
            raise ResamplesDiverged
    draws = usable(draws)
    influence = fit.objective.unit_scores(fit.coordinates, units) @ fit.unscaled_covariance
    if count == fit.n:
        influence[units] /= np.nan_to_num(fit.residual_share, nan=1)[:, None]
    df = None if count == fit.n and rows_are_categories else min(count - 1, fit.residual_df)
    covariance = np.atleast_2d(np.cov(draws.T))
    return BootstrapInference(
        fit.coordinates, covariance, fit.covariance, level, "bca", None, draws, influence, df
    )


def _refit(fit: Fit, repeats: Floats) -> Floats:
    """The coordinates for each row of repeat counts; NaN where a resample is aliased, inf where it diverges."""
    draws = np.full((len(repeats), len(fit.coordinates)), np.nan)
    grams = (fit.basis.columns.T * repeats[:, None, :]) @ fit.basis.columns
    full_rank = np.linalg.eigvalsh(grams)[:, 0] > 1e-10
    draws[full_rank] = fit.objective.refit(fit.coordinates, repeats[full_rank])
    return draws
