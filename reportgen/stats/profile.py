"""Profile-likelihood limits, with the likelihood-ratio tests that they invert."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from reportgen.stats.distributions import chi2_test, critical_value
from reportgen.stats.inference import Inference, orthonormal
from reportgen.stats.likelihood import Likelihood, Maximum
from reportgen.stats.results import NotConverged, Test
from reportgen.support.arrays import Floats

_NEAR_MISS = 0.1  # standard errors past a limit, within which a fit is still the best start for the next


@dataclass(frozen=True, eq=False)
class ProfileInference(Inference):
    likelihood: Likelihood
    _deviances: dict[bytes, float] = field(default_factory=dict)  # a coefficient and its term share a test

    @property
    def band_method(self) -> str:
        return "wald"

    def limits_at(self, contrast: Floats, level: float) -> tuple[float, float]:
        return self._limit(contrast, level, -1), self._limit(contrast, level, 1)

    def test_of(self, contrast: Floats) -> Test:
        return chi2_test(self._deviance_without(contrast[None]), 1)

    def joint_test(self, tested: Floats, ignored: Floats | None = None) -> Test | None:
        if not len(tested):
            return None
        if ignored is None or not len(ignored):
            return chi2_test(self._deviance_without(tested), len(tested))
        both = self._deviance_without(np.vstack([tested, ignored]))
        return chi2_test(both - self._deviance_without(ignored), len(tested))

    @cached_property
    def _peak(self) -> float:
        return self.likelihood.value_and_gradient(self.coordinates)[0]

    @cached_property
    def _curvature(self) -> Floats:
        return self.likelihood.curvature(self.coordinates)

    def _deviance_without(self, contrasts: Floats) -> float:
        key = contrasts.tobytes()
        if key not in self._deviances:
            contrasts = orthonormal(contrasts)
            pull = self.covariance @ contrasts.T
            start = self.coordinates - pull @ np.linalg.solve(contrasts @ pull, contrasts @ self.coordinates)
            free = _free_directions(contrasts)
            try:
                maximum = self._maximise(start, free, 1e-9)
            except NotConverged:  # far from the estimate, the quadratic guess can overflow
                maximum = self._maximise(self.likelihood.safe_start(contrasts), free, 1e-9)
            self._deviances[key] = 2 * (self._peak - maximum.value)
        return self._deviances[key]

    def _maximise(self, start: Floats, free: Floats, tolerance: float) -> Maximum:
        return self.likelihood.maximise_along(start, free, self._curvature, tolerance)

    def _limit(self, contrast: Floats, level: float, side: int) -> float:
        """Newton's method on the root of the deviance, which is nearly linear in the distance travelled."""
        se = float(self.standard_errors(contrast[None])[0])
        direction = side * self.covariance @ contrast / se  # one standard error along the contrast
        free, target = _free_directions(contrast[None]), critical_value(level)
        inside, outside, distance = 0.0, math.inf, target
        known, known_distance, worst_miss = self.coordinates, 0.0, 0.0
        for _ in range(200):
            try:
                maximum = self._maximise(known + (distance - known_distance) * direction, free, 1e-7)
            except NotConverged:
                distance = (known_distance + distance) / 2
                continue
            root = math.sqrt(max(2 * (self._peak - maximum.value), 1e-12))
            miss, slope = target - root, -float(maximum.gradient @ direction) / root
            if miss > 0:
                inside = distance
            else:
                outside = distance
            if miss > -_NEAR_MISS:
                known, known_distance = maximum.point, distance
            worst_miss = max(worst_miss, abs(miss))
            proposal = distance + miss / slope if slope > 0 else math.inf
            # The error after this step is about miss² times the profile's bend, which the worst miss gauges.
            if math.isfinite(proposal) and miss**2 * worst_miss < 1e-9:
                return float(contrast @ self.coordinates) + side * se * proposal
            if outside - inside < 1e-9 * inside:
                return float(contrast @ self.coordinates) + side * se * inside
            if inside < proposal < outside:
                distance = min(proposal, 2 * distance)
            else:
                distance = min((inside + outside) / 2, 2 * distance)
        raise NotConverged


def _free_directions(contrasts: Floats) -> Floats:
    return np.asarray(np.linalg.qr(contrasts.T, mode="complete")[0][:, len(contrasts) :])


def profile(likelihood: Likelihood, coordinates: Floats, covariance: Floats, level: float) -> Inference:
    return ProfileInference(coordinates, covariance, covariance, level, "profile", None, likelihood)
