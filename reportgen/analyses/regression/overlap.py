"""Groups that differ so much on a number that comparing them at its mean extrapolates."""

from collections.abc import Mapping
from itertools import product

import numpy as np

from reportgen.analyses.regression.fitting import FittedModel
from reportgen.support.arrays import Floats, Mask

_COVERED = 0.8  # of a group's rows
_FEWEST_IN_GROUP = 10
_STRAYS = 0.02  # of a group's rows at each end, which do not extend its range
_LEAST_OVERLAP, _LEAST_OF_TWO_GROUPS, _LEAST_OF_TWO_LINES = 1 / 3, 0.5, 0.6  # of all rows


def poor_overlap(apart: Mapping[str, object]) -> dict[str, tuple[str, ...]]:
    """For each focal factor, the numbers on which its groups differ so much that comparing them extrapolates."""
    found: dict[str, tuple[str, ...]] = {}
    for factor, number in (key.split(",") for key in apart):
        found[factor] = (*found.get(factor, ()), number)
    return found


def groups_apart(model: FittedModel) -> dict[str, dict[str, int]]:
    """By "factor,number", where the groups share little of its range: the levels above (1) or below (−1) its mean."""
    known, outline = model.design.variables, model.outline
    crossed = (name for term in outline.focal_terms.values() for name in term.variables)
    compared = dict.fromkeys([*outline.focus, *(crossed if outline.is_experiment else ())])
    factors = [name for name in compared if known[name].levels]
    numbers = [name for name in model.design.formula.predictors if not known[name].levels]
    found = {
        f"{factor},{number}": _apart(model, factor, number) for factor, number in product(factors, numbers)
    }
    return {key: sides for key, sides in found.items() if sides is not None}


def _apart(model: FittedModel, factor: str, number: str) -> dict[str, int] | None:
    design = model.design
    base, variable = design.bases(number)[0], design.variables[factor]
    values, mean = design.base_values(base), design.moments[base][0]
    rows = {level.key: variable.values == index for index, level in enumerate(variable.levels)}
    interacts = any({factor, number} <= set(term.variables) for term in design.formula.terms)
    fewest = 1 if interacts else _FEWEST_IN_GROUP
    ranges = {key: _range(values[own]) for key, own in rows.items() if own.sum() >= fewest}
    if len(ranges) < 2:
        return None
    apart = {key: 1 if low > mean else -1 for key, (low, high) in ranges.items() if not low <= mean <= high}
    shared = np.all([(low <= values) & (values <= high) for low, high in ranges.values()], axis=0)
    # A group that lies inside the range of the others can be compared with them, though its mean is extrapolated.
    by_side = (
        np.any([rows[key] for key in apart if apart[key] == side], axis=0) for side in set(apart.values())
    )
    is_covered = all(not own.all() and _is_covered(values, own) for own in by_side)
    if is_covered and not (interacts or model.outline.is_experiment):
        return None
    if (
        model.outline.is_experiment
        and len(ranges) == 2
        and not interacts
        and shared.mean() < _LEAST_OF_TWO_GROUPS
    ):
        return apart if shared.any() else {}
    least = _LEAST_OF_TWO_LINES if interacts and len(ranges) == 2 else _LEAST_OVERLAP
    if not ((apart and interacts) or ((apart or interacts) and shared.mean() < least)):
        return None
    if len(ranges) == 2 and not shared.any():
        return {}  # neither is singled out
    # Once some are named, silence would clear the small groups.
    sides = {key: np.unique(np.sign(values[own] - mean)) for key, own in rows.items() if key not in ranges}
    return apart | {key: int(own[0]) for key, own in sides.items() if len(own) == 1}


def _range(values: Floats) -> Floats:
    strays = max(_STRAYS, 1 / len(values)) if len(values) >= 2 * _FEWEST_IN_GROUP else _STRAYS
    return np.asarray(np.quantile(values, [strays, 1 - strays], method="nearest"))


def _is_covered(values: Floats, in_group: Mask) -> bool:
    low, high = _range(values[~in_group])
    return bool(np.mean((low <= values[in_group]) & (values[in_group] <= high)) >= _COVERED)
