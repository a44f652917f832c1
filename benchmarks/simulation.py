"""Writes benchmarks/calibration.md: OPENBLAS_NUM_THREADS=1 python benchmarks/simulation.py"""

import argparse
import inspect
import math
import sys
import time
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import simulation_correlations
import simulation_data
import simulation_effects
import simulation_models
import simulation_notices
from simulation_trials import SIZES, Part, Trial

from reportgen.errors import InputError
from reportgen.stats.results import Inestimable

SEED = 1
PAGE = Path(__file__).with_name("calibration.md")
PARTS = (
    simulation_models.PARTS
    | simulation_effects.PARTS
    | simulation_correlations.PARTS
    | simulation_notices.PARTS
)
INTRODUCTION = f"""# Calibration in full

[simulation.py](simulation.py) writes this page, and [docs/calibration.md](../docs/calibration.md) draws the
conclusions.

A cell is a percentage ± its Monte Carlo standard error, with the number of samples in brackets. It is the
coverage of a 95% interval unless the text says otherwise. Samples that reportgen refuses are left out, so
some counts are not round. A dash was not run. A cell of 0 or 100 has an error of 0 only in name.

{inspect.getdoc(simulation_data)}
"""


def replicate(label: str, trial: Trial, n: int, count: int) -> dict[str, list[float]]:
    """Each sample has its own stream, so a cell depends on no other and a short run starts a long one."""
    outcomes = defaultdict(list)
    for index in range(count):
        rng = np.random.default_rng([SEED, zlib.crc32(label.encode()), n, index])
        try:
            found = list(trial(rng, n))
        except (Inestimable, InputError):  # a refusal publishes no number; the counts show how often
            continue
        for name, value in found:
            outcomes[name].append(value)
    if count and not outcomes:
        print(f"Every sample was refused: {label}, n = {n}", file=sys.stderr)
    return outcomes


def cell(values: list[float] | None) -> str:
    if not values:
        return "—"
    error = np.std(values) / math.sqrt(len(values))
    return f"{100 * np.mean(values):.1f} ± {100 * error:.1f} ({len(values):,})"


def section(name: str, part: Part, share: float) -> Iterator[str]:
    used = [index for index in range(len(SIZES)) if any(counts[index] for _, _, counts in part.rows)]
    yield f"{name}\n\n{inspect.cleandoc(part.design)}\n"
    yield "| Data | Measure | " + " | ".join(f"*n* = {SIZES[index]:,}" for index in used) + " |"
    yield "|---|---|" + "--:|" * len(used)
    for label, trial, counts in part.rows:
        columns = [replicate(label, trial, SIZES[index], math.ceil(share * counts[index])) for index in used]
        for place, measure in enumerate(dict.fromkeys(key for column in columns for key in column)):
            cells = " | ".join(cell(column.get(measure)) for column in columns)
            yield f"| {'' if place else label} | {measure} | {cells} |"


def store(name: str, text: str) -> None:
    """Replaces one part of the page, and keeps the others."""
    stored = PAGE.read_text(encoding="utf-8").split("\n## ")[1:] if PAGE.exists() else []
    sections = {each.partition("\n")[0]: each for each in stored} | {name: text}
    kept = [sections[key] for key in PARTS if key in sections]
    PAGE.write_text("\n## ".join([INTRODUCTION, *kept]), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="default: all")
    parser.add_argument("--share", type=float, help="multiplies the numbers of samples, and only prints")
    options = parser.parse_args()
    for name in options.part or PARTS:
        start = time.process_time()
        text = "\n".join(section(name, PARTS[name], options.share or 1)) + "\n"
        print(f"## {text}\n{time.process_time() - start:.0f} CPU seconds\n", flush=True)
        if options.share is None:
            store(name, text)


if __name__ == "__main__":
    main()
