"""Trials of interval coverage. They call the statistics directly where they can, which is ten times as fast."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from numpy.random import Generator
from reportgen.stats.families import FAMILIES
from scipy import special, stats
from simulation_data import SLOPE, clustered, linear_predictor, normals, outcome

import reportgen
from reportgen.stats.basis import factorise
from reportgen.stats.bootstrap import Bca, BootstrapInference, Resampling, bootstrap
from reportgen.stats.correlation import METHODS, bootstrap_interval
from reportgen.stats.distributions import r2_interval
from reportgen.stats.fit import Fit
from reportgen.stats.inference import Inference, hc3, model_based
from reportgen.stats.jackknife import cluster_jackknife
from reportgen.stats.profile import profile
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats

Outcomes = Iterator[tuple[str, float]]

LEVEL, RHO = 0.95, 0.5


def _holds(interval: Interval | None, truth: float) -> bool:
    return interval is not None and interval.low <= truth <= interval.high


def _covers(inference: Inference) -> bool:
    low, high = inference.limits(inference.fit.basis.to_coefficients[1])
    return low <= SLOPE <= high


def _fit(family: str, design: Floats, y: Floats, firth: bool = False) -> Fit:
    return FAMILIES[family].fit(factorise(design), y, None, firth)


def _sample(rng: Generator, n: int, family: str, firth: bool = False) -> Fit:
    design = normals(rng, n)
    return _fit(family, design, outcome(rng, family, linear_predictor(design)), firth)


def _resampling(rng: Generator, count: int) -> Resampling:
    return Resampling(count, int(rng.integers(2**32)), lambda done, total: None)


def _correlation_covers(name: str, data: Floats, truth: float) -> bool:
    method = METHODS[name]
    return _holds(method.interval(method.coefficient(data), data, LEVEL), truth)


def correlations(rng: Generator, n: int) -> Outcomes:
    data = normals(rng, n, 4, RHO)
    pair = data[:, :2]
    yield "Pearson", _correlation_covers("pearson", pair, RHO)
    yield "Partial, two controls", _correlation_covers("pearson", data, RHO / (1 + 2 * RHO))
    yield "Spearman", _correlation_covers("spearman", pair, 6 / math.pi * math.asin(RHO / 2))
    yield "Kendall", _correlation_covers("kendall", pair, 2 / math.pi * math.asin(RHO))


def phi(share: float, rng: Generator, n: int) -> Outcomes:
    cut = special.ndtri(share)
    both = share - 2 * special.owens_t(cut, math.sqrt((1 - RHO) / (1 + RHO)))
    data = (normals(rng, n, 2, RHO) < cut).astype(float)
    if np.ptp(data, axis=0).all():
        truth = (both - share**2) / (share * (1 - share))
        yield f"φ, {share:.0%} in one category", _correlation_covers("phi", data, truth)


def correlation_bootstrap(skewed: bool, rng: Generator, n: int) -> Outcomes:
    data, truth = normals(rng, n, 2, RHO), RHO
    if skewed:
        data, truth = np.exp(data), math.expm1(RHO) / math.expm1(1)
        yield "Pearson, lognormal data", _correlation_covers("pearson", data, truth)
    interval = bootstrap_interval(METHODS["pearson"], data, LEVEL, _resampling(rng, 400))
    yield "Pearson, bootstrap" + ", lognormal data" * skewed, _holds(interval, truth)


def linear(rng: Generator, n: int) -> Outcomes:
    design = normals(rng, n)
    signal = linear_predictor(design)
    fit = _fit("linear", design, rng.normal(signal))
    inference = model_based(fit, LEVEL)
    yield "Linear, t", _covers(inference)
    yield "Linear, HC3", _covers(hc3(fit, LEVEL))
    interval = r2_interval(inference.joint_test(np.eye(3)[1:]), n, LEVEL)
    yield "R² (90%), for the sampled predictors", _holds(interval, signal.var() / (signal.var() + 1))


def population_r2(r2: float, rng: Generator, n: int) -> Outcomes:
    design = normals(rng, n)
    fit = _fit("linear", design, rng.normal(design[:, 0] * math.sqrt(r2 / (1 - r2))))
    interval = r2_interval(model_based(fit, LEVEL).joint_test(np.eye(3)[1:]), n, LEVEL)
    yield f"R² (90%), for a population R² of {r2}", _holds(interval, r2)


def _unequal(rng: Generator, n: int) -> Fit:
    design = normals(rng, n)
    return _fit("linear", design, rng.normal(linear_predictor(design), np.exp(design[:, 0] / 2)))


def unequal_spread(rng: Generator, n: int) -> Outcomes:
    fit = _unequal(rng, n)
    yield "Linear, t, unequal spread", _covers(model_based(fit, LEVEL))
    yield "Linear, HC3, unequal spread", _covers(hc3(fit, LEVEL))
    yield (
        "Linear, bootstrap, unequal spread",
        _covers(bootstrap(fit, np.arange(n), LEVEL, _resampling(rng, 400))),
    )


def _unexpanded_covers(inference: BootstrapInference) -> bool:
    contrast = inference.fit.basis.to_coefficients[1]
    estimate, influence = contrast @ inference.fit.coordinates, inference.influence @ contrast
    low, high = Bca.of(estimate, inference.draws @ contrast, influence, len(influence), None).limits(LEVEL)
    return low <= SLOPE <= high


def linear_bootstrap(rng: Generator, n: int) -> Outcomes:
    inference = bootstrap(_sample(rng, n, "linear"), np.arange(n), LEVEL, _resampling(rng, 1000))
    yield "Linear, bootstrap", _covers(inference)


def expansion(rng: Generator, n: int) -> Outcomes:
    """Both kinds of limits from the same resamples."""
    design, y, clusters = clustered(rng, n, "linear")
    cases = [("Rows", _sample(rng, n, "linear"), np.arange(n))]
    if n >= 30:  # a bootstrap of fewer than 10 clusters is refused
        cases.append(("Clusters", _fit("linear", design, y), clusters))
    for name, fit, units in cases:
        inference = bootstrap(fit, units, LEVEL, _resampling(rng, 1000))
        yield f"{name}, expanded BCa (reported)", _covers(inference)
        yield f"{name}, plain BCa", _unexpanded_covers(inference)


def jackknife(family: str, rng: Generator, n: int) -> Outcomes:
    design, y, clusters = clustered(rng, n, family)
    fit = _fit(family, design, y)
    yield f"{family.capitalize()}, cluster jackknife", _covers(cluster_jackknife(fit, clusters, LEVEL))


def ignored_clusters(rng: Generator, n: int) -> Outcomes:
    design, y, _ = clustered(rng, n, "linear")
    yield "Linear, t, clusters ignored", _covers(model_based(_fit("linear", design, y), LEVEL))


def generalised(family: str, rng: Generator, n: int) -> Outcomes:
    fit, name = _sample(rng, n, family), family.replace("_", " ").capitalize()
    yield f"{name}, profile", _covers(profile(fit, LEVEL))
    yield f"{name}, Wald", _covers(model_based(fit, LEVEL))


def firth(rng: Generator, n: int) -> Outcomes:
    yield "Logistic, Firth", _covers(profile(_sample(rng, n, "logistic", firth=True), LEVEL))


def generalised_bootstrap(family: str, rng: Generator, n: int) -> Outcomes:
    inference = bootstrap(_sample(rng, n, family), np.arange(n), LEVEL, _resampling(rng, 400))
    yield f"{family.capitalize()}, bootstrap", _covers(inference)


def overdispersed(rng: Generator, n: int) -> Outcomes:
    design = normals(rng, n)
    fit = _fit("poisson", design, outcome(rng, "negative_binomial", linear_predictor(design)))
    yield "Poisson, profile, overdispersed counts", _covers(profile(fit, LEVEL))


def predictions(family: str, rng: Generator, n: int) -> Outcomes:
    """At x = 1. A prediction interval scores the probability that it holds, which is less noisy than a draw."""
    design, eta = normals(rng, n), linear_predictor(np.ones((1, 2)))[0]
    frame = pd.DataFrame(design, columns=["x", "z"]).assign(y=outcome(rng, family, linear_predictor(design)))
    model = {"formula": "y ~ x + z", "family": family, "predict": [{"x": 1, "z": 0}]}
    (found,) = reportgen.build({"models": {"m": model}}, frame).results.models["m"].predictions
    name = family.replace("_", " ").capitalize()
    yield f"{name}, predicted mean", _holds(found.ci, FAMILIES[family].inverse_link(eta))
    if interval := found.prediction_interval:
        new = outcome(rng, family, np.full(1000, eta))
        yield f"{name}, new observation", np.mean((interval.low <= new) & (new <= interval.high))


def events_a_slope(slopes: int, events: int, rng: Generator, n: int) -> Outcomes:
    """The rows with the highest latent values are the events, so that their number is exact."""
    design = normals(rng, n, slopes)
    latent = linear_predictor(design) + rng.logistic(size=n)
    fit = _fit("logistic", design, (stats.rankdata(-latent) <= events).astype(float))
    yield f"{slopes} slopes, {events} events", _covers(profile(fit, LEVEL))


# Each trial has its replications at each of the four sample sizes.
_CHEAP, _USUAL, _COSTLY = (4000, 4000, 2000, 400), (2000, 3000, 1000, 300), (500, 1000, 300, 100)

CLEAN = [
    (correlations, (4000, 4000, 2000, 2000)),
    (partial(phi, 0.5), _CHEAP),
    (partial(phi, 0.25), _CHEAP),
    (partial(correlation_bootstrap, False), (500, 1000, 200, 0)),
    (linear, _CHEAP),
    (linear_bootstrap, (1000, 2000, 300, 50)),
    (partial(jackknife, "linear"), _CHEAP),
    (partial(generalised, "logistic"), _USUAL),
    (firth, _COSTLY),
    (partial(jackknife, "logistic"), (500, 10_000, 300, 100)),
    (partial(generalised_bootstrap, "logistic"), (200, 1500, 300, 0)),
    (partial(generalised, "poisson"), _USUAL),
    (partial(generalised_bootstrap, "poisson"), (200, 400, 100, 0)),
    (partial(generalised, "negative_binomial"), (1000, 3000, 500, 200)),
    (partial(predictions, "linear"), (200, 600, 1500, 50)),
    *((partial(predictions, family), (200, 600, 200, 50)) for family in ("logistic", "poisson")),
    (partial(predictions, "negative_binomial"), (200, 2000, 200, 50)),
]
STRAINED = [
    (unequal_spread, (1000, 1000, 300, 50)),
    (ignored_clusters, _COSTLY),
    (overdispersed, _COSTLY),
    (partial(correlation_bootstrap, True), (300, 400, 200, 0)),
    *((partial(population_r2, r2), _USUAL) for r2 in (0.2, 0.5)),
]
EXPANSION = [(expansion, (2000, 2000, 200, 0))]
EVENTS = [
    (partial(events_a_slope, slopes, events), (0, 1000 * (events <= 30), 1000, 0))
    for slopes, events in [(2, 5), (2, 10), (2, 20), (5, 10), (5, 25), (5, 50)]
]
