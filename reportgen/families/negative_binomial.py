"""Counts with a log link and the variance μ + μ²/θ.

Profile limits and likelihood-ratio tests estimate θ again under each constraint. Standard errors, the jackknife
and the bootstrap hold it fixed.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import ClassVar

import numpy as np
from scipy import special

from reportgen.families.bases import likelihood_inference
from reportgen.families.counts import (
    CountFamily,
    FittedCounts,
    PoissonDistribution,
    as_rates,
    count_vocabulary,
)
from reportgen.families.family import Explanation, Family
from reportgen.families.fitted import Fitted, Request
from reportgen.families.glm import DISPERSION
from reportgen.families.model_data import ModelData
from reportgen.families.results import FitStatistics
from reportgen.families.vocabulary import FitMeasure
from reportgen.stats.glm import GlmLikelihood
from reportgen.stats.inference import Inference
from reportgen.stats.likelihood import Distribution, Maximum
from reportgen.stats.results import Inestimable, NoOverdispersion, NotConverged
from reportgen.support.arrays import Floats

_MOST_ROUNDS = 200  # of estimating θ and the coefficients in turn
_SMALLEST_THETA = 1e-8
_MOST_FALL = 100  # of θ in one round, while the means may still be far from their best


@dataclass(frozen=True)
class NegativeBinomialDistribution(PoissonDistribution):
    theta: float

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        # The log odds of a binomial with y successes and θ failures, which stays exact at any size.
        odds = eta - math.log(self.theta)
        shared = np.log1p(np.exp(-np.abs(odds)))
        success, failure = np.minimum(odds, 0) - shared, -np.maximum(odds, 0) - shared
        return y * success + self.theta * failure, y * np.exp(failure) - self.theta * np.exp(success)

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        odds = np.exp(-np.abs(eta - math.log(self.theta)))
        return np.asarray((y + self.theta) * odds / (1 + odds) ** 2)

    def constant(self, y: Floats) -> float:
        counts, repeats = np.unique(y, return_counts=True)
        return -float(repeats @ (special.betaln(self.theta, counts + 1) + np.log(self.theta + counts)))

    def cdf(self, y: Floats, mean: Floats) -> Floats:
        return np.where(
            y < 0, 0.0, special.betainc(self.theta, np.maximum(y, 0) + 1, 1 / (1 + mean / self.theta))
        )


def _best_distribution(y: Floats, eta: Floats, last: Distribution | None) -> PoissonDistribution:
    """With the best θ for these log means, or the Poisson limit. The search starts beside the last θ."""
    from scipy.optimize import brentq  # slow to import

    counts, repeats = np.unique(y, return_counts=True)

    @cache
    def score(log_theta: float) -> float:
        theta = math.exp(log_theta)
        rising = repeats @ (special.digamma(counts + theta) - special.digamma(theta))
        odds = eta - log_theta  # under a constraint, a mean can be too large for a float
        rest = special.expit(odds) - y / theta * special.expit(-odds) + special.log_expit(-odds)
        return theta * float(rising + rest.sum())

    # At the upper end the variance exceeds the mean by 0.01%; rounding error hides the score beyond it.
    low, high = math.log(_SMALLEST_THETA), math.log(1e4 * max(float(y.mean()), 1))
    if isinstance(last, NegativeBinomialDistribution):
        low = math.log(last.theta / _MOST_FALL)
        near = math.log(last.theta) - 0.1, min(math.log(last.theta) + 0.1, high)
        if score(near[0]) > 0 > score(near[1]):
            low, high = near
    if score(high) >= 0:
        return PoissonDistribution()
    if score(low) <= 0:
        return NegativeBinomialDistribution(math.exp(low))
    return NegativeBinomialDistribution(math.exp(brentq(score, low, high, xtol=1e-10)))


class _FreeThetaLikelihood(GlmLikelihood):
    """The whole log-likelihood, with θ at its best wherever it is maximised."""

    def value_and_gradient(self, coordinates: Floats) -> tuple[float, Floats]:
        value, gradient = super().value_and_gradient(coordinates)
        return value + self.distribution.constant(self.y), gradient

    def maximise_along(
        self, start: Floats, free: Floats, curvature: Floats | None, tolerance: float
    ) -> Maximum:
        held, last_value = GlmLikelihood(self.columns, self.y, self.distribution, self.offset), -math.inf
        for _ in range(_MOST_ROUNDS):
            found = held.maximise_along(start, free, curvature, tolerance)
            value = found.value + held.distribution.constant(self.y)
            if value - last_value < tolerance + 1e-13 * abs(value):
                return replace(found, value=value)
            start, last_value = found.point, value
            held = replace(held, distribution=_best_distribution(self.y, self.eta(start), held.distribution))
        raise NotConverged


class FittedNegativeBinomial(FittedCounts):
    extra_parameters = 1
    distribution: NegativeBinomialDistribution

    def model_based(self, request: Request) -> Inference:
        data = self.data
        likelihood = _FreeThetaLikelihood(data.basis.columns, data.y, self.distribution, data.offset)
        return likelihood_inference(likelihood, self.fit, request)

    def measures(self, inference: Inference) -> FitStatistics:
        return replace(super().measures(inference), theta=self.distribution.theta)


class NegativeBinomialBase(CountFamily):
    name = "negative_binomial"
    vocabulary = count_vocabulary(
        "negative binomial",
        FitMeasure("theta", "θ", headline=True, meaning="shape parameter", of_errors=True),
        replace(DISPERSION, of_errors=False),
    )

    def fit(self, data: ModelData) -> Fitted:
        # A Poisson fit bends towards the largest counts and can hide their dispersion, so start from θ = 1.
        held = GlmLikelihood(data.basis.columns, data.y, NegativeBinomialDistribution(1.0), data.offset)
        coordinates = held.maximise(held.first_guess())
        for _ in range(_MOST_ROUNDS):
            best = _best_distribution(data.y, held.eta(coordinates), None)
            held, previous = replace(held, distribution=best), coordinates
            coordinates = held.maximise(coordinates)
            if np.max(np.abs(held.predictors(coordinates - previous))) < 1e-8:
                break
        else:
            raise NotConverged
        if not isinstance(best, NegativeBinomialDistribution):
            raise NoOverdispersion
        fitted = FittedNegativeBinomial(data, best, coordinates)
        if fitted.log_likelihood < _poisson_limit(data, coordinates):
            raise NoOverdispersion
        return fitted

    def explain(self, failure: Inestimable, data: ModelData) -> Explanation | None:
        if isinstance(failure, NoOverdispersion):
            return Explanation(
                "the counts vary no more than a Poisson model expects, so θ does not converge.",
                "Use 'family: poisson'.",
            )
        return super().explain(failure, data)


def _poisson_limit(data: ModelData, start: Floats) -> float:
    try:
        return FittedCounts(data, PoissonDistribution(), start).log_likelihood
    except NotConverged:  # counts so dispersed that a Poisson fit sends some means to zero
        return -math.inf


class NegativeBinomialRates(NegativeBinomialBase):
    vocabulary = as_rates(NegativeBinomialBase.vocabulary)


class NegativeBinomial(NegativeBinomialBase):
    variants: ClassVar[Mapping[str, Family]] = {"exposure": NegativeBinomialRates()}
