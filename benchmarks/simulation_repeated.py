"""Prints the tables of docs/repeated.md: OPENBLAS_NUM_THREADS=1 python benchmarks/simulation_repeated.py"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas
from numpy.random import Generator
from simulation_data import outcome

import reportgen
from reportgen.errors import InputError

Outcomes = Iterator[tuple[str, bool]]
Trial = Callable[[Generator], Outcomes]

SEED, UNITS, ROWS_A_UNIT = 1, 20, 10
EFFECTS = {"within": 0.3, "between": 0.4}
INTERCEPT_SD, SLOPE_SD = 0.6, 0.3
TREND = 0.02


def mixed(family: str, slope: bool, rng: Generator) -> Outcomes:
    unit = np.repeat(np.arange(UNITS), ROWS_A_UNIT)
    within, between = rng.normal(size=len(unit)), unit % 2
    eta = 0.5 + rng.normal(0, INTERCEPT_SD, UNITS)[unit] + EFFECTS["between"] * between
    eta += (EFFECTS["within"] + rng.normal(0, SLOPE_SD if slope else 0, UNITS)[unit]) * within
    data = pandas.DataFrame(
        {"id": unit, "within": within, "between": between, "y": outcome(rng, family, eta)}
    )
    formula = f"y ~ within + between + ({'1 + within' if slope else '1'} | id)"
    model = reportgen.build({"models": {"m": {"formula": formula, "family": family}}}, data).results.models[
        "m"
    ]
    for name, effect in EFFECTS.items():
        limits = model.coefficients[name].ci
        yield name, limits is not None and limits.low < effect < limits.high


def trend(n: int, autocorrelation: float, rng: Generator) -> Outcomes:
    errors = rng.normal(size=n)
    errors[0] /= (1 - autocorrelation**2) ** 0.5
    for index in range(1, n):
        errors[index] += autocorrelation * errors[index - 1]
    steps = np.arange(n)
    data = pandas.DataFrame({"year": 1900 + steps, "x": steps, "y": TREND * steps + errors})
    results = reportgen.build({"models": {"m": {"formula": "y ~ x", "time": "year"}}}, data).results
    limits = results.models["m"].coefficients["x"].ci
    yield "covered", limits is not None and limits.low < TREND < limits.high
    yield "cautioned", any(notice.code == "short-series" for notice in results.notices)


def independent(kind: str, rng: Generator) -> Outcomes:
    """Rows that are independent, beside unused columns that might pass for units or times."""
    n = int(rng.choice([30, 60, 120, 300]))
    x, rows = rng.normal(size=n), np.arange(n)
    data = pandas.DataFrame({"id": rows + 1, "x": x, "y": 0.4 * x + rng.normal(size=n)})
    if kind == "survey":
        data["age"], data["item_1"] = rng.integers(18, 70, n), rng.integers(1, 8, n)
        data["education"], data["country"] = rng.integers(1, 8, n), rng.choice(list("ABCDEFGH"), n)
        data["date"] = np.datetime64("2024-01-01") + np.sort(rng.integers(0, 60, n))
        data["y"] += 0.02 * data["age"] + 0.15 * data["education"] + 0.15 * data["item_1"]
    elif kind == "experiment":
        data["dose"], data["condition"] = rows % 6 * 10, np.array(list("abcdef"))[rows * 6 // n]
        data["version"] = rng.permutation(rows % 6) + 1
        data["y"] += 0.02 * data["dose"] + rng.normal(0, 0.5, 6)[rows * 6 // n]
    else:
        data["year"] = 1700 + rows
    try:
        reportgen.build({"models": {"m": "y ~ x"}}, data)
    except InputError as error:
        if "'acknowledge'" not in str(error):
            raise
        yield "stopped", True
    else:
        yield "stopped", False


TABLES: dict[str, dict[str, Trial]] = {
    **{
        family: {"intercept": partial(mixed, family, False), "slope": partial(mixed, family, True)}
        for family in ("linear", "logistic", "poisson")
    },
    "series": {
        f"n = {n}, autocorrelation {r}": partial(trend, n, r) for n in (30, 100) for r in (0.3, 0.7, 0.9)
    },
    "stops": {kind: partial(independent, kind) for kind in ("survey", "experiment", "series")},
}


def summary(trial: Trial, count: int) -> str:
    outcomes: dict[str, list[bool]] = defaultdict(list)
    refused = 0
    for index in range(count):
        try:
            for name, value in trial(np.random.default_rng([SEED, index])):
                outcomes[name].append(value)
        except InputError:  # a refusal publishes no number
            refused += 1
    shares = [f"{name} {100 * np.mean(values):.1f}%" for name, values in outcomes.items()]
    return ", ".join([*shares, f"refused {refused} of {count:,}"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", action="append", choices=TABLES, help="default: all")
    parser.add_argument("--count", type=int, default=500, help="data sets for each row")
    options = parser.parse_args()
    for table in options.table or TABLES:
        for name, trial in TABLES[table].items():
            print(f"{table}, {name}: {summary(trial, options.count)}", flush=True)


if __name__ == "__main__":
    main()
