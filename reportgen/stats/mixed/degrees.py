"""Denominator degrees of freedom for contrasts, which are rows in the coordinates of the fixed effects."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.stats.mixed.terms import Grouping, Term
from reportgen.support.arrays import Floats

_EQUAL_DF = 1e-3  # as close as a balanced design's df come, through a numerical Hessian


@dataclass(frozen=True, eq=False)
class Satterthwaite:
    """As lmerTest computes them (Kuznetsova, Brockhoff and Christensen, 2017)."""

    covariance: Floats
    changes: Floats  # of the covariance, over one standard error of each independent variance parameter

    def df(self, contrast: Floats) -> float:
        relative = self.changes @ contrast @ contrast / (contrast @ self.covariance @ contrast)
        return float(2 / (relative @ relative))

    def joint_df(self, contrasts: Floats) -> float:
        """For independent rows. As in lmerTest, other rows with the same span can give other df.

        Orthonormal rows, such as those of `Basis.complement_of`, give df that no coding affects.
        """
        axes = np.linalg.svd(contrasts @ np.linalg.cholesky(self.covariance), full_matrices=False)[0]
        each = np.array([self.df(contrast) for contrast in axes.T @ contrasts])
        if np.ptp(each) < _EQUAL_DF:
            return float(each.mean())
        if each.min() <= 2:
            return 2.0
        return float(2 + len(each) / np.sum(1 / (each - 2)))  # matches the mean of F


@dataclass(frozen=True, eq=False)
class _Stratum:
    grouping: Grouping
    width: int
    between: Floats  # p × d: the directions of the fixed effects that the units' own effects could mimic
    spent: int  # fixed effects for each of a unit's own


@dataclass(frozen=True, eq=False)
class BetweenWithin:
    """A contrast has the df of a grouping if it cannot be estimated once each unit has its own effects.

    So a mean, a difference between units and an effect with a random slope all count units, and other
    effects count rows. The fewest df apply. For nested intercepts, slopes have the df of nlme's lme.
    """

    strata: tuple[tuple[Floats, int], ...]  # the directions between the units of each grouping, and their df
    within: int

    def df(self, contrast: Floats) -> float:
        return self.joint_df(contrast[None, :])

    def joint_df(self, contrasts: Floats) -> float:
        rows = contrasts / np.linalg.norm(contrasts, axis=1, keepdims=True)
        touched = [df for between, df in self.strata if np.linalg.norm(rows @ between) > 1e-7]
        return float(min(touched, default=self.within))


def between_within(fixed: Floats, terms: list[Term]) -> BetweenWithin:
    n, p = fixed.shape
    strata: list[_Stratum] = []
    dfs: list[int] = []
    for grouping, columns in _by_grouping(terms):
        between = _mimicked(fixed, grouping, columns)
        constant = _mimicked(fixed, grouping, np.ones((n, 1))).shape[1]
        spent = max(constant, math.ceil(between.shape[1] / columns.shape[1]))
        df = grouping.count - spent
        outer = [i for i, other in enumerate(strata) if grouping.lies_within(other.grouping)]
        if outer:
            # Where nearly every unit is alone in its outer one, the outer units carry the information.
            df = max(df - (strata[outer[-1]].grouping.count - strata[outer[-1]].spent), dfs[outer[-1]])
        strata.append(_Stratum(grouping, columns.shape[1], between, spent))
        dfs.append(max(df, 1))
    taken = max((one.grouping.count * one.width - one.between.shape[1] for one in strata), default=0)
    directions = tuple((stratum.between, df) for stratum, df in zip(strata, dfs, strict=True))
    return BetweenWithin(directions, max(n - p - taken, *dfs, 1))


def _by_grouping(terms: list[Term]) -> list[tuple[Grouping, Floats]]:
    """Each distinct grouping with the columns of all its terms, the coarsest first."""
    found: list[tuple[Grouping, Floats]] = []
    for grouping in sorted((term.grouping for term in terms), key=lambda grouping: grouping.count):
        if not grouping.is_rows and not any(_same(grouping, other) for other, _ in found):
            found.append((grouping, np.hstack([t.columns for t in terms if _same(grouping, t.grouping)])))
    return found


def _same(one: Grouping, other: Grouping) -> bool:
    return one.count == other.count and one.lies_within(other)


def _mimicked(fixed: Floats, grouping: Grouping, columns: Floats) -> Floats:
    """The directions of the orthonormal design that lie, in every unit, in the span of these columns."""
    overlap = grouping.products(columns, fixed)
    fitted = np.linalg.pinv(grouping.products(columns, columns), rcond=1e-12, hermitian=True) @ overlap
    p = fixed.shape[1]
    shares, directions = np.linalg.eigh(overlap.reshape(-1, p).T @ fitted.reshape(-1, p))
    return np.asarray(directions[:, shares > 1 - 1e-8])
