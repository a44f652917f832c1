"""Decides by linear programming (Konis, 2007) whether a likelihood has its maximum at infinity."""

from collections.abc import Callable

import numpy as np

from reportgen.support.arrays import Floats

_ROWS_A_ROUND = 500


def separating_terms(
    design: Floats, terms: list[list[int]], margins: Callable[[Floats], Floats]
) -> list[int]:
    """A smallest set of terms that separates the outcome, given each term's columns. Empty if none does.

    `margins` turns design rows, with an intercept, into the contrasts that can rise for ever without lowering the
    likelihood. The estimate is infinite if some direction raises one of them and lowers none.
    """
    scaled = np.column_stack([np.ones(len(design)), *map(_robustly_scaled, design.T)])

    def separates(chosen: list[int]) -> bool:
        return _escapes(margins(scaled[:, [0, *(column + 1 for term in chosen for column in terms[term])]]))

    needed = list(range(len(terms)))
    if not separates(needed):
        return []
    for term in reversed(range(len(terms))):
        if separates(others := [other for other in needed if other != term]):
            needed = others
    return needed


def _robustly_scaled(column: Floats) -> Floats:
    """On the scale of its SD, one extreme value would squeeze the rest to within the solver's tolerance."""
    centered = column - np.quantile(column, 0.5, method="lower")
    return np.asarray(centered / np.median(np.abs(centered[centered != 0])))


def _escapes(constraints: Floats) -> bool:
    from scipy.optimize import linprog  # slow to import, and only a failed fit needs it

    constraints = constraints / np.linalg.norm(constraints, axis=1, keepdims=True)
    objective, active = -constraints.sum(axis=0), np.zeros(len(constraints), dtype=bool)
    active[:: max(1, len(constraints) // _ROWS_A_ROUND)] = True
    while True:  # few rows bind, so add the violated ones until none is left
        solution = linprog(objective, A_ub=-constraints[active], b_ub=np.zeros(active.sum()), bounds=(-1, 1))
        if not solution.success:
            return False
        margins = constraints @ solution.x
        violated = np.flatnonzero((margins < -1e-8) & ~active)
        if not len(violated):
            return bool(margins.max() > 1e-5)
        active[violated[np.argsort(margins[violated])[:_ROWS_A_ROUND]]] = True
