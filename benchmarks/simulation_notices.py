"""Trials of the notices, on data that are sound and on data with one fault."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from simulation_data import clustered, linear_predictor, normals, outcome
from simulation_intervals import Outcomes

from reportgen.analyses.run import analyse
from reportgen.data.prepare import prepare
from reportgen.errors import Problems
from reportgen.spec.load import load_sound_parts
from reportgen.spec.study import Study
from reportgen.support.arrays import Floats

_SHAPE = ("influential", "nonlinearity", "collinearity")
_POSSIBLE = {
    "linear": (*_SHAPE, "heteroscedasticity", "nonnormality"),
    "logistic": (*_SHAPE, "few-events"),
    "poisson": (*_SHAPE, "overdispersion"),
    "negative_binomial": _SHAPE,
    "correlation": ("influential", "nonnormality"),
}


@cache
def _study(kind: str, cluster: bool) -> Study:
    spec: dict[str, Any] = {"correlations": {"c": {"variables": ["x", "y"]}}}
    if kind != "correlation":
        spec = {
            "models": {
                "m": {"formula": "y ~ x + z", "family": kind} | ({"cluster": "site"} if cluster else {})
            }
        }
    return load_sound_parts({"data": "DataFrame", **spec}, Problems())[0]


def _codes(kind: str, design: Floats, y: Floats, **site: Any) -> set[str]:
    study, frame = (
        _study(kind, bool(site)),
        pd.DataFrame({"x": design[:, 0], "z": design[:, 1], "y": y, **site}),
    )
    return {notice.code for notice in analyse(study, prepare(study, frame)).results.notices}


def clean(kind: str, rng: Generator, n: int) -> Outcomes:
    design, name = normals(rng, n), kind.replace("_", " ").capitalize()
    codes = _codes(
        kind, design, outcome(rng, kind.replace("correlation", "linear"), linear_predictor(design))
    )
    yield f"**{name}, any notice**", bool(codes)
    for code in _POSSIBLE[kind]:
        yield f"{name}, `{code}`", code in codes


def clean_clusters(rng: Generator, n: int) -> Outcomes:
    design, y, clusters = clustered(rng, n, "linear")
    codes = _codes("linear", design, y, site=clusters)
    yield "**Linear with `cluster`, any notice**", bool(codes)
    for code in ("influential", "nonlinearity", "nonnormality", "few-clusters"):
        yield f"Linear with `cluster`, `{code}`", code in codes


Fault = Callable[[Generator, Floats], tuple[Floats, Floats]]


def _curved(family: str, size: float) -> Fault:
    return lambda rng, d: (d, outcome(rng, family, linear_predictor(d) - size * d[:, 0] ** 2))


def _spread(rate: float) -> Fault:
    return lambda rng, d: (d, rng.normal(linear_predictor(d), np.exp(rate * d[:, 0])))


def _skewed(shape: float) -> Fault:
    return lambda rng, d: (d, linear_predictor(d) + rng.gamma(shape, shape**-0.5, len(d)))


def _slip(rng: Generator, design: Floats) -> tuple[Floats, Floats]:
    y = rng.normal(linear_predictor(design))
    design[0, 0], y[0] = 10, -5
    return design, y


def _twins(rng: Generator, design: Floats) -> tuple[Floats, Floats]:
    design = normals(rng, len(design), 2, 0.98)
    return design, rng.normal(linear_predictor(design))


def _frail(theta: float) -> Fault:
    return lambda rng, d: (d, rng.poisson(np.exp(linear_predictor(d)) * rng.gamma(theta, 1 / theta, len(d))))


def faulty(code: str, kind: str, description: str, fault: Fault, rng: Generator, n: int) -> Outcomes:
    yield f"`{code}`, {description}", code in _codes(kind, *fault(rng, normals(rng, n)))


_FAULTS = [
    ("nonlinearity", "linear", "linear, − 0.4x²", _curved("linear", 0.4)),
    ("nonlinearity", "logistic", "logistic, − 0.8x²", _curved("logistic", 0.8)),
    ("nonlinearity", "poisson", "Poisson, − 0.4x²", _curved("poisson", 0.4)),
    ("heteroscedasticity", "linear", "SD exp(0.5x)", _spread(0.5)),
    ("nonnormality", "linear", "exponential errors", _skewed(1)),
    ("influential", "linear", "one row at x = 10, y = −5", _slip),
    ("collinearity", "linear", "predictors with r = .98", _twins),
    ("overdispersion", "poisson", "θ = 2", _frail(2)),
    ("few-events", "logistic", "10% events", lambda rng, d: (d, 1.0 * (rng.random(len(d)) < 0.1))),
    (
        "nonnormality",
        "correlation",
        "correlation, lognormal x and y",
        lambda rng, d: (np.exp(d), np.exp(d[:, 1])),
    ),
    ("influential", "correlation", "correlation, one row at x = 10, y = −5", _slip),
]
_SLIGHT_FAULTS = [
    ("nonlinearity", "linear", "− 0.05x²", _curved("linear", 0.05)),
    ("heteroscedasticity", "linear", "SD exp(0.1x)", _spread(0.1)),
    ("nonnormality", "linear", "errors with skewness 0.5", _skewed(16)),
    ("overdispersion", "poisson", "θ = 20", _frail(20)),
]

FALSE_ALARMS = [
    *((partial(clean, kind), (300, 1000, 200, 50)) for kind in _POSSIBLE),
    (clean_clusters, (300, 1000, 200, 50)),
]
DETECTION = [(partial(faulty, *fault), (150, 200, 100, 30)) for fault in _FAULTS]
SLIGHT = [(partial(faulty, *fault), (100, 100, 100, 30)) for fault in _SLIGHT_FAULTS]
