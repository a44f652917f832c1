"""The tests that readers of a classical design expect where its spread is unequal."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from reportgen.analyses.regression.contrasts import tukey_p
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import Effect, Sphericity
from reportgen.stats.distributions import f_test, t_test
from reportgen.stats.group_tests import welch_test
from reportgen.stats.mixed.terms import Grouping
from reportgen.stats.results import Test
from reportgen.stats.sphericity import mauchly
from reportgen.support.arrays import Floats

_MOST_LEVELS = 8  # whose pairs are tested again


def welch(model: FittedModel) -> Test | None:
    """Of independent groups with robust errors, whose df are too many if a variable group is small."""
    design = model.design
    if not (model.outline.is_experiment and len(design.formula.terms) == 1 and model.fit.least_squares):
        return None
    if model.inference.method != "hc3":
        return None
    (name,) = design.formula.predictors
    variable = design.variables[name]
    reference = variable.levels.index(design.reference(name))
    order = sorted(range(len(variable.levels)), key=lambda level: level != reference)
    return welch_test([model.fit.data.y[variable.values == level] for level in order])


def sphericity(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[tuple[str, Sphericity]]:
    """Of a factor at each of whose levels a unit has one row, among the units that have them all."""
    design, data = model.design, model.fit.data
    is_plain = len(data.random) == 1 and not design.formula.random[0].terms
    if not (is_plain and model.outline.outcome_kind == "measure"):
        return
    if any(not any(each.sd.values()) for each in model.fit.random_effects().values()):
        return  # its tests then have the df of independent rows, which ε does not apply to
    units = data.random[0].units
    numbers = (
        design.variables[name] for name in design.formula.predictors if not design.variables[name].levels
    )
    if not model.outline.is_experiment and not all(
        Grouping.of(units).holds_constant(each.values) for each in numbers
    ):
        return  # Mauchly's test cannot allow for them
    for name in model.outline.focus:
        levels, codes = len(design.variables[name].levels), design.variables[name].values.astype(np.intp)
        if levels < 3 or np.bincount(units * levels + codes).max() > 1:
            continue
        rows = np.full((units.max() + 1, levels), -1)
        rows[units, codes] = np.arange(len(units))
        rows = rows[(rows >= 0).all(axis=1)]
        if len(rows) <= levels:
            continue
        between = data.basis.columns[rows].mean(axis=1)  # what the model knows of each unit
        fitted, _, rank, _ = np.linalg.lstsq(between, data.y[rows], rcond=1e-8)
        if found := mauchly(data.y[rows] - between @ fitted, len(rows) - int(rank)):
            test, epsilon = found
            corrected = {
                key: f_test(own.value, epsilon * own.df[0], epsilon * own.df[1])
                for key, term in model.outline.focal_terms.items()
                if name in term.variables and (own := effects[key].test) and own.name == "F"
            }
            is_checked = (
                len(design.formula.terms) == 1 and model.is_significant(test) and levels <= _MOST_LEVELS
            )
            complete = len(rows) if len(rows) <= units.max() else None
            keys = [level.key for level in design.variables[name].levels]
            yield (
                name,
                Sphericity(
                    test,
                    epsilon,
                    corrected,
                    dict(_paired(keys, data.y[rows])) if is_checked else {},
                    complete,
                ),
            )


def _paired(levels: list[str], values: Floats) -> Iterator[tuple[str, float]]:
    """Each pair's p from its own differences, with Tukey's adjustment."""
    n = len(values)
    for first, second in combinations(range(len(levels)), 2):
        gaps = values[:, second] - values[:, first]
        if np.ptp(gaps):
            test = t_test(float(gaps.mean() / gaps.std(ddof=1)) * n**0.5, n - 1)
            yield f"{levels[first]},{levels[second]}", tukey_p(test.p, len(levels), n - 1)
