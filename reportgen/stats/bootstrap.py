"""Case resampling with Efron's (1987) bias-corrected and accelerated (BCa) limits."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from reportgen.arrays import Floats, Ints
from reportgen.stats.distributions import critical_value
from reportgen.stats.fit import Fit
from reportgen.stats.inference import Inference, quadratic_form
from reportgen.stats.jackknife import cluster_sums
from reportgen.stats.results import NotConverged, ResamplesFailed, Test

MOST_FAILED = 0.05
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

    @classmethod
    def of(cls, estimate: float, draws: Floats, influence: Floats) -> "Bca":
        tied = np.abs(draws - estimate) <= 1e-9 * draws.std()
        below = (np.sum((draws < estimate) & ~tied) + tied.sum() / 2 + 0.5) / (len(draws) + 1)
        influence = influence - influence.mean()
        spread = float(influence @ influence) ** 1.5
        return cls(
            np.sort(draws), float(special.ndtri(below)), float(np.sum(influence**3)) / (6 * spread or 1)
        )

    @property
    def _positions(self) -> Floats:
        return np.arange(1, len(self.draws) + 1) / (len(self.draws) + 1)

    def limits(self, level: float) -> tuple[float, float]:
        shifted = self.bias + critical_value(level) * np.array([-1, 1])
        shares = special.ndtr(self.bias + shifted / np.maximum(1 - self.acceleration * shifted, 1e-9))
        low, high = np.interp(shares, self._positions, self.draws)
        return float(low), float(high)

    def p_value(self) -> float:
        """The α at which a limit reaches zero, and at least what this many resamples can resolve."""
        floor = 2 / (len(self.draws) + 1)
        if not self.draws[0] <= 0 <= self.draws[-1]:
            return floor
        reach = special.ndtri(np.interp(0, self.draws, self._positions)) - self.bias
        z = reach / max(1 + self.acceleration * reach, 1e-9) - self.bias
        return max(float(2 * special.ndtr(-abs(z))), floor)


def usable(draws: Floats) -> Floats:
    kept = draws[np.isfinite(draws.reshape(len(draws), -1)).all(axis=1)]
    if len(kept) < (1 - MOST_FAILED) * len(draws):
        raise ResamplesFailed
    return kept


@dataclass(frozen=True, eq=False)
class BootstrapInference(Inference):
    draws: Floats  # resamples × coordinates
    influence: Floats  # units × coordinates

    def band(self, contrasts: Floats) -> tuple[Floats, Floats]:
        limits = np.array([self._bca(contrast).limits(self.level) for contrast in contrasts])
        return limits[:, 0], limits[:, 1]

    def test_of(self, contrast: Floats) -> Test:
        return Test("bootstrap", super().test_of(contrast).value, (), self._bca(contrast).p_value())

    def _wald_test(self, hypothesis: Floats) -> Test:
        """Refers the Wald statistic to its own distribution over the resamples."""
        statistic = quadratic_form(hypothesis, self.fit.coordinates, self.covariance)
        if len(hypothesis) == 1:
            return Test("bootstrap", statistic, (1,), self._bca(hypothesis[0]).p_value())
        errors = hypothesis @ (self.draws - self.fit.coordinates).T
        null = np.sum(errors * np.linalg.solve(hypothesis @ self.covariance @ hypothesis.T, errors), axis=0)
        return Test(
            "bootstrap", statistic, (len(hypothesis),), float(1 + np.sum(null >= statistic)) / (len(null) + 1)
        )

    def _bca(self, contrast: Floats) -> Bca:
        return Bca.of(
            float(contrast @ self.fit.coordinates), self.draws @ contrast, self.influence @ contrast
        )


def bootstrap(fit: Fit, units: Ints, level: float, resampling: Resampling) -> Inference:
    """`units` numbers the rows or clusters that are drawn, from 0 and without gaps."""
    count, generator = int(units.max()) + 1, np.random.default_rng(resampling.seed)
    each_batch = int(np.clip(_CELLS_A_BATCH // (fit.n * fit.basis.size), 1, 100))
    draws = np.empty((resampling.count, fit.basis.size))
    for start in range(0, resampling.count, each_batch):
        picks = generator.integers(count, size=(min(each_batch, resampling.count - start), count))
        repeats = np.array([np.bincount(pick, minlength=count) for pick in picks], dtype=float)[:, units]
        draws[start : start + len(picks)] = _refit(fit, repeats)
        resampling.progress(start + len(picks), resampling.count)
    draws = usable(draws)
    influence = cluster_sums(fit, units) @ fit.unscaled_covariance
    if count == fit.n:
        influence[units] /= np.nan_to_num(fit.slack, nan=1)[:, None]
    return BootstrapInference(fit, level, "bca", np.atleast_2d(np.cov(draws.T)), None, draws, influence)


def _refit(fit: Fit, repeats: Floats) -> Floats:
    """The coordinates for each row of repeat counts; NaN where a resample has no estimate."""
    draws = np.full((len(repeats), fit.basis.size), np.nan)
    weighted = fit.basis.columns.T * repeats[:, None, :]
    grams = weighted @ fit.basis.columns
    full_rank = np.linalg.eigvalsh(grams)[:, 0] > 1e-10
    if fit.likelihood is None:
        pulls = (weighted @ fit.pearson_residuals)[full_rank, :, None]
        draws[full_rank] = fit.coordinates + np.linalg.solve(grams[full_rank], pulls)[:, :, 0]
        return draws
    for index in np.flatnonzero(full_rank):
        try:
            draws[index] = replace(fit.likelihood, repeats=repeats[index]).maximise(fit.coordinates)
        except NotConverged:
            continue
    return draws
