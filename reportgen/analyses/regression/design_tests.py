"""The tests that readers of a classical design expect where its spread is unequal."""

from collections.abc import Iterator, Mapping
from itertools import combinations

import numpy as np

from reportgen.analyses.regression.contrasts import tukey_p
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import Effect, Sphericity
from reportgen.data.dataset import Variable
from reportgen.stats.distributions import f_test, t_test
from reportgen.stats.group_tests import welch_test
from reportgen.stats.mixed.terms import Grouping
from reportgen.stats.results import Test
from reportgen.stats.sphericity import mauchly
from reportgen.support.arrays import Floats, Ints, Mask

_MOST_LEVELS = 8  # whose pairs are tested again


def welch(model: FittedModel) -> Test | None:
    """Of independent groups with robust errors, whose df are too many if a variable group is small."""
    design = model.design
    if not (model.outline.is_experiment and len(design.formula.terms) == 1 and model.fit.least_squares):
        return None
    if model.inference.method != "hc3":
        return None
    (name,) = design.formula.predictors
    return welch_test([model.fit.data.y[rows] for rows in _reference_first(model, name)])


def _reference_first(model: FittedModel, name: str) -> list[Mask]:
    """The rows at each level of a factor."""
    factor = model.design.variables[name]
    reference = factor.levels.index(model.design.reference(name))
    order = sorted(range(len(factor.levels)), key=lambda level: level != reference)
    return [factor.values == level for level in order]


def sphericity(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[tuple[str, Sphericity]]:
    """Of a repeated factor, among the units that have all its levels. Other repeated factors are averaged over."""
    design = model.design
    if (units := _units_of_classical_design(model)) is None:
        return
    grouping = Grouping.of(units)
    repeated = [
        name
        for name in design.formula.predictors
        if design.variables[name].levels and not grouping.holds_constant(design.variables[name].values)
    ]
    has_strata = len(design.formula.random) > 1
    for name in (name for name in model.outline.focus if name in repeated):
        keys = [level.key for level in design.variables[name].levels]
        crossed = [name, *(other for other in repeated if other != name and has_strata)]
        rows = _complete_rows(units, [design.variables[each] for each in crossed])
        if not 2 < len(keys) < len(rows):
            continue
        values = model.fit.data.y[rows].mean(axis=2)
        between = model.fit.data.basis.columns[rows].mean(axis=(1, 2))  # what the model knows of each unit
        fitted, _, rank, _ = np.linalg.lstsq(between, values, rcond=1e-8)
        if found := mauchly(values - between @ fitted, len(rows) - int(rank)):
            test, epsilon = found
            corrected = {
                key: f_test(own.value, epsilon * own.df[0], epsilon * own.df[1])
                for key, term in model.outline.focal_terms.items()
                if set(term.variables) & set(crossed) == {name}
                and (own := effects[key].test)
                and own.name == "F"
            }
            is_checked = (
                len(design.formula.terms) == 1 and model.is_significant(test) and len(keys) <= _MOST_LEVELS
            )
            pairs = dict(_paired(keys, values)) if is_checked else {}
            complete = len(rows) if len(rows) <= units.max() else None
            groups = _groups(model, name, rows[:, 0, 0]) if len(repeated) == 1 else []
            changes = values[:, -1] - values[:, 0]
            change = welch_test([changes[own] for own in groups]) if len(groups) == 2 else None
            at_levels = {
                key: own_test
                for key, column in zip(keys, values.T, strict=True)
                if groups and not complete and (own_test := welch_test([column[own] for own in groups]))
            }
            yield name, Sphericity(test, epsilon, corrected, pairs, complete, change, at_levels)


def _groups(model: FittedModel, repeated: str, first_rows: Ints) -> list[Mask]:
    """The units at each level of the one other predictor, if that is a factor."""
    others = [model.design.variables[each] for each in model.design.formula.predictors if each != repeated]
    if len(others) != 1 or not others[0].levels or not model.outline.is_experiment:
        return []
    return [rows[first_rows] for rows in _reference_first(model, others[0].id)]


def _units_of_classical_design(model: FittedModel) -> Ints | None:
    """If the random effects are the error strata of a repeated-measures ANOVA, and none has vanished."""
    design, blocks = model.design, model.fit.data.random
    if (
        not blocks
        or model.outline.outcome_kind != "measure"
        or any(each.terms for each in design.formula.random)
    ):
        return None
    first, *strata = sorted(design.formula.random, key=lambda each: len(each.groups))
    if any(not set(first.groups) < set(each.groups) <= {*first.groups, *design.variables} for each in strata):
        return None
    if any(not any(each.sd.values()) for each in model.fit.random_effects().values()):
        return None  # its tests then have the df of independent rows, which ε does not apply to
    units = next(block.units for block in blocks if block.grouping == first.key)
    numbers = (
        design.variables[name] for name in design.formula.predictors if not design.variables[name].levels
    )
    # Mauchly's test cannot allow for a number that varies within units.
    is_classical = model.outline.is_experiment or all(
        Grouping.of(units).holds_constant(each.values) for each in numbers
    )
    return units if is_classical else None


def _complete_rows(units: Ints, factors: list[Variable]) -> Ints:
    """By unit, level of the first factor, and cell of the others. There are none if a unit repeats a cell."""
    shape = (units.max() + 1, *(len(each.levels) for each in factors))
    cells = np.ravel_multi_index((units, *(each.values.astype(np.intp) for each in factors)), shape)
    rows = np.full(np.prod(shape), -1)
    if len(np.unique(cells)) == len(cells):
        rows[cells] = np.arange(len(cells))
    rows = rows.reshape(*shape[:2], -1)
    return np.asarray(rows[(rows >= 0).all(axis=(1, 2))])


def _paired(levels: list[str], values: Floats) -> Iterator[tuple[str, float]]:
    """Each pair's p from its own differences, with Tukey's adjustment."""
    n = len(values)
    for first, second in combinations(range(len(levels)), 2):
        gaps = values[:, second] - values[:, first]
        if np.ptp(gaps):
            test = t_test(float(gaps.mean() / gaps.std(ddof=1)) * n**0.5, n - 1)
            yield f"{levels[first]},{levels[second]}", tukey_p(test.p, len(levels), n - 1)
