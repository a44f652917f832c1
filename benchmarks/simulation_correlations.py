"""Trials of the intervals for correlations."""

import math
from functools import partial

import numpy as np
from numpy.random import Generator
from scipy import special
from simulation_data import cluster_numbers, normals
from simulation_trials import LEVEL, Outcomes, Part, holds, new_seed, result

from reportgen.stats.correlation import METHODS
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats, Ints

RHO = 0.5
SPEARMAN, KENDALL = 6 / math.pi * math.asin(RHO / 2), 2 / math.pi * math.asin(RHO)


def _classical(method: str, data: Floats) -> Interval | None:
    return METHODS[method].interval(METHODS[method].coefficient(data), data, LEVEL)


def _reported(data: Floats, site: Ints | None = None, seed: int = 1, **keys: object) -> Interval | None:
    columns = {"x": data[:, 0], "y": data[:, 1]} | ({} if site is None else {"site": site})
    return result("correlations", {"variables": ["x", "y"], **keys}, columns, seed=seed).pairs["x,y"].ci


def normal(rng: Generator, n: int) -> Outcomes:
    data = normals(rng, n, 4, RHO)
    yield "Pearson", holds(_classical("pearson", data[:, :2]), RHO)
    yield "Partial, two controls", holds(_classical("pearson", data), RHO / (1 + 2 * RHO))
    yield "Spearman", holds(_classical("spearman", data[:, :2]), SPEARMAN)
    yield "Kendall", holds(_classical("kendall", data[:, :2]), KENDALL)


def phi(share: float, rng: Generator, n: int) -> Outcomes:
    cut = special.ndtri(share)
    both = share - 2 * special.owens_t(cut, math.sqrt((1 - RHO) / (1 + RHO)))
    data = (normals(rng, n, 2, RHO) < cut).astype(float)
    if np.ptp(data, axis=0).all():
        yield "φ", holds(_classical("phi", data), (both - share**2) / (share * (1 - share)))


def _lognormal(sd: float, rho: float, rng: Generator, n: int) -> tuple[Floats, float]:
    return np.exp(sd * normals(rng, n, 2, rho)), math.expm1(rho * sd**2) / math.expm1(sd**2)


def skewed(sd: float, rho: float, rng: Generator, n: int) -> Outcomes:
    data, truth = _lognormal(sd, rho, rng, n)
    interval = _reported(data)
    yield "**Default**", holds(interval, truth)
    yield "Classical", holds(_classical("pearson", data), truth)
    yield "Share that switch", interval.method == "jackknife"


def bootstrap(is_skewed: bool, rng: Generator, n: int) -> Outcomes:
    data, truth = _lognormal(1, RHO, rng, n) if is_skewed else (normals(rng, n, 2, RHO), RHO)
    yield "Pearson", holds(_reported(data, seed=new_seed(rng), bootstrap=400), truth)


def clustered(rng: Generator, n: int) -> Outcomes:
    site = cluster_numbers(n)
    data = (normals(rng, n, 2, RHO)[site] + normals(rng, n, 2, RHO)) / 2**0.5
    yield "Pearson, `cluster`", holds(_reported(data, site, cluster="site"), RHO)
    yield "Spearman, `cluster`", holds(_reported(data, site, cluster="site", method="spearman"), SPEARMAN)
    yield "Pearson, `within`", holds(_reported(data, site, within="site"), RHO)
    yield "Pearson, clusters ignored", holds(_classical("pearson", data), RHO)


_CHEAP, _USUAL = (2000, 3000, 1000, 200), (300, 1500, 600, 0)

PARTS = {
    "correlations": Part(
        """Normal variables that correlate .5, cut in two for φ, or exponentiated. For skewed data, the
        default switches from Fisher's limits to the jackknife. In clustered data, half of each variable's
        variance belongs to the cluster. A bootstrap has 400 resamples.""",
        [
            ("Normal", normal, _CHEAP),
            *((f"{share:.0%} in one category", partial(phi, share), _CHEAP) for share in (0.5, 0.25, 0.1)),
            ("Lognormal, skewness 1.8", partial(skewed, 0.5, RHO), _USUAL),
            ("Lognormal, skewness 6.2", partial(skewed, 1, RHO), _USUAL),
            ("Lognormal, skewness 6.2, independent", partial(skewed, 1, 0), _USUAL),
            ("Clustered", clustered, (0, 1200, 400, 0)),
            ("Normal, bootstrap", partial(bootstrap, False), (300, 600, 0, 0)),
            ("Lognormal, skewness 6.2, bootstrap", partial(bootstrap, True), (0, 600, 200, 0)),
        ],
    ),
}
