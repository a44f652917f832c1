"""Refuses, before any search, the random terms whose variances the design does not determine."""

from collections.abc import Sequence
from itertools import combinations_with_replacement
from typing import Literal

import numpy as np

from reportgen.stats.mixed import failures
from reportgen.stats.mixed.terms import Effects, Grouping, Term, standardise
from reportgen.support.arrays import Floats

MOST_VARIANCES = 120  # variances and correlations, over all terms
_DEPENDENT = 1e-11

Outcome = Literal["continuous", "binary", "count"]


def checked_terms(fixed: Floats, y: Floats, random: Sequence[Effects], outcome: Outcome) -> list[Term]:
    widths = [effects.columns.shape[1] for effects in random]
    if (variances := sum(k * (k + 1) // 2 for k in widths)) > MOST_VARIANCES:
        raise failures.TooManyVariances(variances, MOST_VARIANCES)
    terms: list[Term] = []
    for index, effects in enumerate(random):
        grouping, columns = Grouping.of(effects.units), np.asarray(effects.columns, dtype=float)
        _check_term(index, grouping, columns, outcome)
        if outcome != "count" and np.ptp(y) > 0 and grouping.holds_constant(y):
            raise failures.ConstantOutcome(index)
        terms.append(standardise(grouping, columns, terms[-1].parameters.stop if terms else 0))
        if _is_absorbed(terms[-1], fixed):
            raise failures.AbsorbedByFixedEffects(index)
    _check_distinct(terms, with_residual=outcome == "continuous")
    return terms


def _check_term(index: int, grouping: Grouping, columns: Floats, outcome: Outcome) -> None:
    n, k = columns.shape
    if grouping.count == 1:
        raise failures.OneLevel(index)
    # lme4's rule. It also lets a binary outcome have an effect for each row, which no data can show.
    effects = grouping.count * k
    too_many = effects > n if outcome != "continuous" else effects >= n
    if grouping.is_rows and (too_many or outcome == "binary"):
        raise failures.TooManyEffects(index, effects, n)
    intercept = next((j for j in range(k) if np.all(columns[:, j] == 1)), None)
    for j in range(k):
        if j != intercept and grouping.holds_constant(columns[:, j]):
            raise failures.ConstantSlope(index, j)
    if too_many:
        raise failures.TooManyEffects(index, effects, n)
    if np.linalg.svd(columns / np.linalg.norm(columns, axis=0), compute_uv=False)[-1] < _DEPENDENT:
        raise failures.Confounded([index])


def _is_absorbed(term: Term, fixed: Floats) -> bool:
    """Whether some combination of the term's columns lies, for every unit, in the span of the fixed ones."""
    if term.grouping.count > fixed.shape[1]:
        return False
    overlap = term.grouping.products(term.columns, fixed)
    explained = np.einsum("uap,ubp->ab", overlap, overlap) / len(fixed)
    return bool(np.linalg.eigvalsh(explained)[-1] > 1 - 1e-9)


def _check_distinct(terms: list[Term], with_residual: bool) -> None:
    """Each variance and covariance adds a matrix to the covariance of the rows. These must be independent."""
    if with_residual:
        n = len(terms[0].columns)
        terms = [*terms, standardise(Grouping.of(np.arange(n)), np.ones((n, 1)), terms[-1].parameters.stop)]
    gram = np.zeros((terms[-1].parameters.stop,) * 2)
    for one, other in combinations_with_replacement(terms, 2):
        gram[one.parameters, other.parameters] = _inner_products(one, other)
        gram[other.parameters, one.parameters] = gram[one.parameters, other.parameters].T
    lengths = np.sqrt(np.maximum(np.diag(gram), 1.0))
    values, vectors = np.linalg.eigh(gram / np.outer(lengths, lengths))
    involved = np.linalg.norm(vectors[:, values < _DEPENDENT], axis=1) > 1e-4
    if involved.any():
        among = [bool(involved[term.parameters].any()) for term in terms]
        residual = with_residual and among.pop()
        raise failures.Confounded(np.flatnonzero(among).tolist(), residual)


def _inner_products(one: Term, other: Term) -> Floats:
    """trace(A @ B) for each matrix A of one term and B of the other, from the rows that two units share."""
    cells = Grouping.of(one.grouping.codes * other.grouping.count + other.grouping.codes)
    shared = cells.products(one.columns, other.columns).reshape(cells.count, -1)
    moments = (shared.T @ shared).reshape(one.width, other.width, one.width, other.width)
    a, b = (index[:, None] for index in np.tril_indices(one.width))
    c, d = np.tril_indices(other.width)
    return np.asarray(moments[a, c, b, d] + moments[a, d, b, c])
