"""Describes a variable on every analysed row."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.results import Descriptives
from reportgen.analysis.model_input import check_magnitude
from reportgen.data.dataset import Variable


def describe(variable: Variable) -> Descriptives:
    values = variable.values[~np.isnan(variable.values)]
    found = Descriptives(len(values), len(variable.values) - len(values))
    if variable.levels:
        counts = np.bincount(values.astype(int), minlength=len(variable.levels)).tolist()
        labels = {level.key: level.label for level in variable.levels}
        found = replace(found, counts=dict(zip(labels, counts, strict=True)), labels=labels)
    if variable.kind == "categorical" or not len(values):
        return found
    check_magnitude(values, variable.id)
    lowest, highest = float(values.min()), float(values.max())
    if not variable.levels and (lowest, highest) == (0, 1) and np.all(values % 1 == 0):
        found = replace(found, counts={"0": int(np.sum(values == 0)), "1": int(values.sum())})
    return replace(
        found,
        mean=float(values.mean()),
        sd=None if len(values) == 1 else float(values.std(ddof=1)) if lowest < highest else 0.0,
        median=float(np.median(values)),
        min=lowest,
        max=highest,
    )
