"""What a trial is, and the ways in which one calls reportgen."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from simulation_data import TRIALS, probabilities

from reportgen.analyses.kind import Run
from reportgen.analyses.kinds import KINDS
from reportgen.data.dataset import Dataset
from reportgen.data.prepare import prepare
from reportgen.errors import Problems
from reportgen.families import FAMILIES
from reportgen.families.fitted import Fitted
from reportgen.families.model_data import ModelData
from reportgen.spec.load import load_sound_parts
from reportgen.spec.study import Study
from reportgen.stats.basis import factorise
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats, Ints

Outcomes = Iterator[tuple[str, float]]  # what was measured in one sample, and its score from 0 to 1
Trial = Callable[[Generator, int], Outcomes]

LEVEL, SIZES = 0.95, (20, 60, 500, 10_000)
FAMILY_NAMES = {
    "linear": "Linear",
    "logistic": "Logistic",
    "trials": "Trials",
    "poisson": "Poisson",
    "negative_binomial": "Negative binomial",
    "ordinal": "Ordinal",
    "multinomial": "Multinomial",
}


@dataclass(frozen=True)
class Part:
    design: str
    rows: list[tuple[str, Trial, tuple[int, int, int, int]]]  # with the number of samples at each size


def holds(interval: Interval | None, truth: float) -> bool:
    return interval is not None and interval.low <= truth <= interval.high


def fitted(
    family: str, design: Floats, y: Floats, clusters: Ints | None = None, options: tuple[str, ...] = ()
) -> Fitted:
    """The model alone, which is ten times as fast as its whole analysis."""
    categories, trials = (), None
    if family == "trials":
        family, options, trials = "logistic", ("trials",), np.full(len(y), float(TRIALS))
    elif FAMILIES[family].outcome_kind == "categories":
        categories = tuple(map(str, range(probabilities(family, np.zeros(1)).size)))
    terms = {f"x{column}": [column] for column in range(design.shape[1])}
    data = ModelData(
        factorise(design), y, "y", categories, terms, lambda: design, trials=trials, clusters=clusters
    )
    return FAMILIES[family].variant(options).fit(data)


def prepared(columns: dict[str, Any], spec: dict[str, Any]) -> tuple[Study, Dataset]:
    problems = Problems()
    study = load_sound_parts({"data": "DataFrame", **spec}, problems)[0]
    assert not problems.found, problems.found  # else a faulty spec would pass for a refused sample
    return study, prepare(study, pd.DataFrame(columns))


def result(kind: str, entry: dict[str, Any], columns: dict[str, Any], **spec: Any) -> Any:
    """What results.json would hold for this entry of `models`, `correlations` or `mediations`."""
    run = Run(*prepared(columns, {kind: {"it": entry}, **spec}), lambda subject, done, total: None)
    found = next(each for each in KINDS if each.key == kind).run(run)
    run.problems.raise_any()
    return found["it"]


def new_seed(rng: Generator) -> int:
    """For a bootstrap, so that the samples do not share the luck of one set of resamples."""
    return int(rng.integers(2**31))
