"""Prints the tables of docs/calibration.md: OPENBLAS_NUM_THREADS=1 python benchmarks/simulation.py"""

import argparse
import math
from collections import defaultdict
from collections.abc import Callable, Iterator

import numpy as np
import simulation_intervals as intervals
import simulation_notices as notices

from reportgen.errors import InputError
from reportgen.stats.results import Inestimable

Trial = Callable[[np.random.Generator, int], intervals.Outcomes]

SEED, SIZES = 1, (20, 60, 500, 10_000)
TABLES = {
    "coverage": intervals.CLEAN,
    "strain": intervals.STRAINED,
    "expansion": intervals.EXPANSION,
    "events": intervals.EVENTS,
    "false-alarms": notices.FALSE_ALARMS,
    "detection": notices.DETECTION,
    "slight": notices.SLIGHT,
}


def replicate(trial: Trial, n: int, count: int) -> dict[str, list[float]]:
    """Each replication has its own stream, so a row depends on no other row and a short run starts a long one."""
    outcomes = defaultdict(list)
    for index in range(count):
        try:
            found = list(trial(np.random.default_rng([SEED, n, index]), n))
        except (Inestimable, InputError):  # a refusal publishes no number; the counts show how often
            continue
        for name, value in found:
            outcomes[name].append(value)
    return outcomes


def cell(values: list[float] | None) -> str:
    if not values:
        return "—"
    return (
        f"{100 * np.mean(values):.1f} ± {100 * np.std(values) / math.sqrt(len(values)):.1f} ({len(values):,})"
    )


def table(trials: list[tuple[Trial, tuple[int, ...]]], share: float) -> Iterator[str]:
    yield "| | " + " | ".join(f"n = {n:,}" for n in SIZES) + " |"
    yield "|---|" + "--:|" * len(SIZES)
    for trial, counts in trials:
        columns = [replicate(trial, n, math.ceil(share * c)) for n, c in zip(SIZES, counts, strict=True)]
        for name in dict.fromkeys(name for column in columns for name in column):
            yield f"| {name} | " + " | ".join(cell(column.get(name)) for column in columns) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--table", action="append", choices=TABLES, help="default: all")
    parser.add_argument("--share", type=float, default=1, help="multiplies the numbers of replications")
    options = parser.parse_args()
    for name in options.table or TABLES:
        print(f"\n## {name}\n")
        for line in table(TABLES[name], options.share):
            print(line, flush=True)


if __name__ == "__main__":
    main()
