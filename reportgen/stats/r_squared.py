"""Limits for the population R², from its exact distribution when the predictors are sampled (Fisher, 1928)."""

import math

import numpy as np
from scipy import special

from reportgen.stats.results import Interval

_MOST_TERMS = 1000
_HIGHEST_LOG_ODDS = 30.0  # beyond it, ρ² is 1 to thirteen decimals


def r2_interval(r2: float, slopes: int, n: int, level: float) -> Interval:
    """At 1 − 2α, so that the limits exclude zero just when the F test rejects."""
    from scipy.optimize import brentq  # slow to import

    def limit(probability: float) -> float:
        def excess(log_odds: float) -> float:
            return _cdf(r2, slopes, n, math.exp(log_odds)) - probability

        if excess(-_HIGHEST_LOG_ODDS) <= 0:
            return 0.0
        if excess(_HIGHEST_LOG_ODDS) >= 0:
            return 1.0
        return float(special.expit(brentq(excess, -_HIGHEST_LOG_ODDS, _HIGHEST_LOG_ODDS, xtol=1e-11)))

    return Interval(limit(level), limit(1 - level), round(2 * level - 1, 12), "exact")


def _cdf(r2: float, slopes: int, n: int, odds: float) -> float:
    """A mixture over k of beta distributions, with negative binomial weights. The odds are ρ²/(1 − ρ²)."""
    size = (n - 1) / 2
    mean, sd = size * odds, math.sqrt(size * odds * (1 + odds))
    first, last = math.floor(max(mean - 10 * sd, 0)), math.ceil(mean + 20 * sd + 20)
    if last - first <= _MOST_TERMS:
        edges = np.arange(first, last + 1.0)
    else:  # the terms change slowly, so the middle one of a run stands for the run
        edges = np.unique(np.round(np.geomspace(first + 1.0, last + 1.0, _MOST_TERMS))) - 1
    widths = np.diff(edges)
    k = edges[:-1] + (widths - 1) / 2
    log_weights = -special.betaln(size, k + 1) - np.log(size + k) - k * math.log1p(1 / odds)
    weights = widths * np.exp(log_weights - log_weights.max())
    # SciPy gives NaN for some of the terms so far out that they underflow.
    below = np.nan_to_num(special.betainc(slopes / 2 + k, (n - slopes - 1) / 2, r2))
    return float(weights @ below / weights.sum())
