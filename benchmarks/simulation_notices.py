"""Trials of the notices, on data that are sound and on data with one fault."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.random import Generator
from simulation_data import (
    THRESHOLDS,
    TRIALS,
    clustered,
    linear_predictor,
    normals,
    outcome,
    sample,
)
from simulation_trials import FAMILY_NAMES, Outcomes, Part, prepared

from reportgen.analyses.run import analyse
from reportgen.support.arrays import Floats

Fault = Callable[[Generator, Floats], tuple[Floats, Floats]]

_MODEL = {"formula": "y ~ x + z"}
_SPECS = {family: {"models": {"m": _MODEL | {"family": family}}} for family in FAMILY_NAMES} | {
    "trials": {"models": {"m": _MODEL | {"family": "logistic", "trials": "size"}}},
    "cluster": {"models": {"m": _MODEL | {"cluster": "site"}}},
    "correlation": {"correlations": {"c": {"variables": ["x", "y"]}}},
    "mediation": {"mediations": {"m": {"x": "z", "mediators": ["x"], "y": "y", "bootstrap": 200}}},
}


def _codes(kind: str, design: Floats, y: Floats, site: Any = None) -> list[str]:
    columns = {"x": design[:, 0], "z": design[:, 1], "y": y}
    columns |= {"trials": {"size": TRIALS}, "cluster": {"site": site}}.get(kind, {})
    return [notice.code for notice in analyse(*prepared(columns, _SPECS[kind])).results.notices]


def sound(kind: str, possible: tuple[str, ...], rng: Generator, n: int) -> Outcomes:
    if kind == "cluster":
        codes = _codes(kind, *clustered(rng, n, "linear"))
    else:
        codes = _codes(kind, *sample(rng, n, kind if kind in FAMILY_NAMES else "linear"))
    yield "**Any notice**", bool(codes)
    for code in possible:
        yield f"`{code}`", code in codes


def faulty(code: str, kind: str, fault: Fault, rng: Generator, n: int) -> Outcomes:
    yield f"`{code}`", code in _codes(kind, *fault(rng, normals(rng, n)))


def _curved(family: str, size: float) -> Fault:
    return lambda rng, d: (d, outcome(rng, family, linear_predictor(d) - size * d[:, 0] ** 2))


def _skewed(shape: float) -> Fault:
    return lambda rng, d: (d, linear_predictor(d) + rng.gamma(shape, shape**-0.5, len(d)))


def _slip(rng: Generator, design: Floats) -> tuple[Floats, Floats]:
    y = rng.normal(linear_predictor(design))
    design[0, 0], y[0] = 10, -5
    return design, y


def _twins(rng: Generator, design: Floats) -> tuple[Floats, Floats]:
    design = normals(rng, len(design), 2, 0.98)
    return design, rng.normal(linear_predictor(design))


def _lognormal(rng: Generator, design: Floats) -> tuple[Floats, Floats]:
    return np.exp(design), np.exp(design[:, 1])


def _unequal_odds(rng: Generator, design: Floats) -> tuple[Floats, Floats]:
    thresholds = THRESHOLDS - np.outer(design[:, 0], [0, 0.4, 0.8])
    return design, np.sum(rng.logistic(size=(len(design), 1)) > thresholds, axis=1).astype(float)


_SHAPE = ("influential", "nonlinearity")
_SOUND = [
    ("Linear", "linear", (*_SHAPE, "nonnormality"), (200, 500, 100, 20)),
    ("Linear with `cluster`", "cluster", _SHAPE, (0, 300, 100, 0)),
    ("Logistic", "logistic", (*_SHAPE, "few-events"), (100, 300, 100, 20)),
    ("Trials", "trials", _SHAPE, (0, 200, 50, 0)),
    ("Poisson", "poisson", _SHAPE, (100, 200, 50, 0)),
    ("Negative binomial", "negative_binomial", _SHAPE, (0, 200, 50, 0)),
    ("Ordinal", "ordinal", ("nonlinearity", "proportional-odds", "few-events"), (0, 300, 100, 0)),
    ("Multinomial", "multinomial", ("influential", "nonlinearity", "few-events"), (0, 200, 50, 0)),
    ("Correlation", "correlation", (), (100, 300, 100, 20)),
    ("Mediation", "mediation", (), (0, 200, 50, 0)),
]
_FAULTS = [
    ("Linear, − 0.4*x*²", "nonlinearity", "linear", _curved("linear", 0.4)),
    ("Logistic, − 0.8*x*²", "nonlinearity", "logistic", _curved("logistic", 0.8)),
    ("Poisson, − 0.4*x*²", "nonlinearity", "poisson", _curved("poisson", 0.4)),
    ("Exponential errors", "nonnormality", "linear", _skewed(1)),
    ("One row at *x* = 10, *y* = −5", "influential", "linear", _slip),
    ("Predictors that correlate .98", "collinearity", "linear", _twins),
    ("Ordinal, slopes of 0, 0.4 and 0.8", "proportional-odds", "ordinal", _unequal_odds),
    ("Correlation, lognormal", "nonnormality", "correlation", _lognormal),
    ("Correlation, one row at *x* = 10, *y* = −5", "influential", "correlation", _slip),
]
_SLIGHT_FAULTS = [
    ("Slight: − 0.05*x*²", "nonlinearity", "linear", _curved("linear", 0.05)),
    ("Slight: errors with skewness 0.5", "nonnormality", "linear", _skewed(16)),
]

PARTS = {
    "false-alarms": Part(
        "How often an analysis of sound data gets a notice. Any notice counts, also those not listed.",
        [(label, partial(sound, kind, codes), counts) for label, kind, codes, counts in _SOUND],
    ),
    "detection": Part(
        """How often data with one fault get its notice. A square is added to the linear predictor. Slight
        faults are too small to matter, and should get none. Unequal spread and overdispersion switch the
        inference instead.""",
        [(label, partial(faulty, *fault), (0, 100, 30, 0)) for label, *fault in _FAULTS]
        + [(label, partial(faulty, *fault), (0, 100, 100, 20)) for label, *fault in _SLIGHT_FAULTS],
    ),
}
