"""Trials of the intervals for slopes and for R²."""

import math
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy import special, stats
from simulation_data import SLOPE, TRIALS, clustered, linear_predictor, normals, overdispersed_counts, sample
from simulation_trials import FAMILY_NAMES, LEVEL, Outcomes, Part, fitted, holds, new_seed

from reportgen.families.fitted import Fitted, Request
from reportgen.stats.bootstrap import Resampling
from reportgen.stats.inference import Inference
from reportgen.support.arrays import Floats

SPREADS = {
    "constant SD": np.ones_like,
    "SD exp(*x*/2)": lambda x: np.exp(x / 2),
    "small group": lambda x: 1 + x,
    "SD √((1 + *x*²)/2)": lambda x: np.sqrt((1 + x**2) / 2),
}


def _covers(fit: Fitted, inference: Inference | None = None) -> bool:
    low, high = (inference or fit.inference(Request(LEVEL))).limits_at(fit.equations[0][1], LEVEL)
    return low <= SLOPE <= high


def _automatic(fit: Fitted) -> Outcomes:
    classical, robust = _covers(fit), _covers(fit, fit.inference(Request(LEVEL, hc3=True)))
    switches = fit.reason_for_hc3() is not None
    yield "**Default**", robust if switches else classical
    yield "Classical", classical
    yield "Always HC3", robust
    yield "Share that switch", switches


def _with_spread(shape: str, predictors: int, rng: Generator, n: int) -> tuple[Floats, Floats]:
    design = normals(rng, n, predictors)
    if shape == "small group":
        design[:, 0] = np.arange(n) < n / 5
    return design, rng.normal(linear_predictor(design), SPREADS[shape](design[:, 0]))


def spread(shape: str, predictors: int, rng: Generator, n: int) -> Outcomes:
    return _automatic(fitted("linear", *_with_spread(shape, predictors, rng, n)))


def not_overdispersed(family: str, rng: Generator, n: int) -> Outcomes:
    return _automatic(fitted(family, *sample(rng, n, family)))


def overdispersed(theta: float, times: float, rng: Generator, n: int) -> Outcomes:
    design = normals(rng, n)
    y = overdispersed_counts(rng, linear_predictor(design) + math.log(times), theta)
    return _automatic(fitted("poisson", design, y))


def correlated_trials(r: float, rng: Generator, n: int) -> Outcomes:
    design, size = normals(rng, n), 1 / r - 1
    mean = special.expit(linear_predictor(design))
    y = rng.binomial(TRIALS, rng.beta(size * mean, size * (1 - mean))).astype(float)
    return _automatic(fitted("trials", design, y))


def likelihood(family: str, rng: Generator, n: int, options: tuple[str, ...] = ()) -> Outcomes:
    fit = fitted(family, *sample(rng, n, family), options=options)
    yield "Profile", _covers(fit)
    if not options:
        yield "Wald", _covers(fit, fit.inference(Request(LEVEL, wald=True)))


def events_a_slope(slopes: int, events: int, rng: Generator, n: int) -> Outcomes:
    """The rows with the highest latent values are the events, so that their number is exact."""
    design = normals(rng, n, slopes)
    latent = linear_predictor(design) + rng.logistic(size=n)
    yield "Profile", _covers(fitted("logistic", design, (stats.rankdata(-latent) <= events).astype(float)))


def r_squared(r2: float, predictors: int, rng: Generator, n: int) -> Outcomes:
    design = normals(rng, n, predictors)
    fit = fitted("linear", design, rng.normal(design[:, 0] * math.sqrt(r2 / (1 - r2))))
    yield "90% interval", holds(fit.statistics(fit.inference(Request(LEVEL))).r2_ci, r2)


def jackknife(family: str, rng: Generator, n: int) -> Outcomes:
    design, y, clusters = clustered(rng, n, family)
    yield "Cluster jackknife", _covers(fitted(family, design, y, clusters))
    if family == "linear":
        yield "Clusters ignored", _covers(fitted(family, design, y))


def _bootstrapped(fit: Fitted, rng: Generator) -> Outcomes:
    resampling = Resampling(1000 if fit.least_squares else 400, new_seed(rng), lambda done, total: None)
    inference = fit.inference(Request(LEVEL, resampling=resampling, units=fit.data.clusters))
    yield "As reported", _covers(fit, inference)
    if inference.expansion_df:
        yield "Not expanded", _covers(fit, replace(inference, expansion_df=None))


def bootstrap(family: str, rng: Generator, n: int) -> Outcomes:
    return _bootstrapped(fitted(family, *sample(rng, n, family)), rng)


def bootstrap_of_clusters(rng: Generator, n: int) -> Outcomes:
    return _bootstrapped(fitted("linear", *clustered(rng, n, "linear")), rng)


def bootstrap_with_spread(rng: Generator, n: int) -> Outcomes:
    return _bootstrapped(fitted("linear", *_with_spread("SD exp(*x*/2)", 2, rng, n)), rng)


_MANY, _USUAL = (1000, 10_000, 10_000, 200), (500, 4000, 4000, 0)

PARTS = {
    "spread": Part(
        """Linear slopes. The default switches to HC3 where it finds unequal spread. In "small group", *x*
        marks a fifth of the rows, whose errors have twice the SD.""",
        [(f"Linear, {shape}", partial(spread, shape, 2), _MANY) for shape in SPREADS]
        + [(f"Six predictors, {shape}", partial(spread, shape, 6), (0, 4000, 0, 0)) for shape in SPREADS],
    ),
    "overdispersion": Part(
        """Slopes of Poisson models and of models with `trials`. The default switches from profile limits to
        HC3 where it finds overdispersion. Counts average about 2 unless stated. Correlated trials are
        beta-binomial.""",
        [
            ("Poisson counts", partial(not_overdispersed, "poisson"), (1000, 3000, 2000, 200)),
            ("Counts with θ = 2", partial(overdispersed, 2, 1), _MANY),
            ("Counts with θ = 2, mean 9", partial(overdispersed, 2, 5), _USUAL),
            ("Counts with θ = 10", partial(overdispersed, 10, 1), _USUAL),
            ("Independent trials", partial(not_overdispersed, "trials"), (500, 2000, 2000, 0)),
            ("Trials that correlate .1", partial(correlated_trials, 0.1), (500, 3000, 3000, 0)),
        ],
    ),
    "likelihood": Part(
        "Slopes of the other families, on sound data. Profile limits are the default.",
        [
            ("Logistic", partial(likelihood, "logistic"), (2000, 3000, 1000, 200)),
            ("Logistic, Firth", partial(likelihood, "logistic", options=("estimator",)), (500, 1000, 500, 0)),
            ("Negative binomial", partial(likelihood, "negative_binomial"), (400, 2000, 600, 0)),
            ("Ordinal", partial(likelihood, "ordinal"), (400, 1500, 600, 0)),
            ("Multinomial", partial(likelihood, "multinomial"), (400, 1500, 600, 0)),
        ],
    ),
    "events": Part(
        "Logistic slopes, with the number of events fixed.",
        [
            (
                f"{slopes} slopes, {events} events",
                partial(events_a_slope, slopes, events),
                (0, 1000 if events <= 30 else 0, 1000, 0),
            )
            for slopes, events in [(2, 5), (2, 10), (2, 20), (5, 10), (5, 25), (5, 50)]
        ],
    ),
    "r-squared": Part(
        "The population's *R*², with the predictors sampled anew each time.",
        [
            (f"*R*² = {r2}, {count} predictors", partial(r_squared, r2, count), (1000, 2000, 1000, 0))
            for r2, count in [(0.2, 2), (0.5, 2), (0.5, 6)]
        ],
    ),
    "clusters": Part(
        "Slopes of models with `cluster`.",
        [("Linear", partial(jackknife, "linear"), (2000, 4000, 2000, 200))]
        + [
            (FAMILY_NAMES[family], partial(jackknife, family), (0, 1000, 400, 0))
            for family in ("logistic", "trials", "poisson", "ordinal", "multinomial")
        ],
    ),
    "bootstrap": Part(
        """BCa limits of slopes, from 1,000 resamples for linear models and 400 for the others. Limits with
        and without the expansion come from the same resamples.""",
        [
            ("Linear", partial(bootstrap, "linear"), (1000, 1000, 200, 0)),
            ("Linear, clusters resampled", bootstrap_of_clusters, (0, 1000, 0, 0)),
            ("Linear, SD exp(*x*/2)", bootstrap_with_spread, (0, 600, 0, 0)),
            ("Logistic", partial(bootstrap, "logistic"), (0, 400, 0, 0)),
            ("Poisson", partial(bootstrap, "poisson"), (0, 400, 0, 0)),
        ],
    ),
}
