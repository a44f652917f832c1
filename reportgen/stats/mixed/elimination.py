"""Factors Λ'Z'WZΛ + I, where Λ holds the terms' roots: tier by tier in batches, then the crossed effects.

S = Λ (Λ'Z'WZΛ + I)⁻¹ Λ' is the conditional covariance of the random effects. Nothing here inverts Λ, so
every result holds on the boundary too.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from reportgen.stats.mixed.layout import Layout, Tier
from reportgen.support.arrays import Floats


@dataclass(frozen=True, eq=False)
class Solution:
    """For each column r of a right side: effects = S r = Λ spherical, and slack = r − Z'WZ effects."""

    effects: Floats
    spherical: Floats
    slack: Floats


@dataclass(frozen=True, eq=False)
class Inverse:
    """The entries of S where Z'WZ has any, in the parts of `Layout.cross_products`."""

    by_unit: Floats
    crossed: Floats
    gradient: Floats  # of the log-determinant, in theta


@dataclass(frozen=True, eq=False)
class _Step:
    """One tier, after those before it are eliminated. Arrays have a first axis of units."""

    tier: Tier
    root: Floats
    own: Floats  # products of the tier's columns with themselves
    upward: Floats  # with their ancestors'
    across: Floats  # with the crossed ones, as one matrix
    inverse: Floats  # of the Cholesky factor of root' own root + I

    def spherical(self, right: Floats) -> Floats:
        # Factor by factor: their product would lose twice the digits where variances dwarf the error's.
        return self.inverse.mT @ (self.inverse @ (self.root.T @ right))


class Elimination:
    def __init__(self, layout: Layout, products: tuple[Floats, Floats], theta: Floats) -> None:
        self.layout, self.theta = layout, theta
        self.log_determinant = 0.0
        self._steps: list[_Step] = []
        by_unit, self._crossed = products
        for tier in layout.tiers:
            by_unit = self._eliminate(tier, by_unit)
        self._root = layout.crossed.matrix(theta)
        self._scaled = self._root.T @ self._crossed
        system = self._root.T @ self._scaled.T + np.eye(layout.crossed.size)
        self._triangle = linalg.cholesky(system, lower=True, check_finite=False)
        self.log_determinant += 2 * float(np.log(np.diag(self._triangle)).sum())

    def _eliminate(self, tier: Tier, by_unit: Floats) -> Floats:
        (units, above), k = tier.ancestors.shape, tier.pattern.size
        root = np.zeros((k, k))
        root[tier.pattern.rows, tier.pattern.columns] = self.theta[tier.pattern.parameters]
        own, border = by_unit[:, :k, :k], by_unit[:, :k, k:]
        triangle = np.linalg.cholesky(root.T @ own @ root + np.eye(k))
        self.log_determinant += 2 * float(np.log(np.diagonal(triangle, axis1=1, axis2=2)).sum())
        inverse = np.linalg.inv(triangle)
        across = border[:, :, above:].reshape(units * k, -1)
        self._steps.append(_Step(tier, root, own, border[:, :, :above], across, inverse))

        reduced = inverse @ root.T @ border
        flat = reduced[:, :, above:].reshape(across.shape)
        self._crossed = self._crossed - flat.T @ flat
        left = by_unit[:, k:, k:] - reduced[:, :, :above].mT @ reduced
        summed = tier.to_parents @ left.reshape(units, -1)
        return np.asarray(summed.reshape(len(summed), *left.shape[1:]))

    def solve(self, right: Floats) -> Solution:
        """`right` has a row for each random effect, as Z' times a matrix has."""
        crossed, count = self.layout.crossed_span, right.shape[1]
        slack, effects, spherical = right.copy(), np.empty_like(right), np.empty_like(right)
        for step in self._steps:
            alone = step.root @ step.spherical(slack[step.tier.span].reshape(len(step.own), -1, count))
            slack -= step.tier.to_ancestors @ (step.upward.mT @ alone).reshape(-1, count)
            slack[crossed] -= step.across.T @ alone.reshape(-1, count)
        spherical[crossed] = linalg.cho_solve(
            (self._triangle, True), self._root.T @ slack[crossed], check_finite=False
        )
        effects[crossed] = self._root @ spherical[crossed]
        slack[crossed] -= self._crossed @ effects[crossed]
        for step in reversed(self._steps):
            span = step.tier.span
            left = (slack[span] - step.across @ effects[crossed]).reshape(len(step.own), -1, count)
            left -= step.upward @ effects[step.tier.ancestors]
            own_spherical = step.spherical(left)
            own_effects = step.root @ own_spherical
            spherical[span], effects[span] = own_spherical.reshape(-1, count), own_effects.reshape(-1, count)
            slack[span] = (left - step.own @ own_effects).reshape(-1, count)
        return Solution(effects, spherical, slack)

    def invert(self) -> Inverse:
        """Takahashi's recurrence, from the crossed effects back down the tiers."""
        pattern = self.layout.crossed
        inverse = _inverse(self._triangle)
        by_entry = np.einsum("ij,ij->i", self._scaled.T[pattern.rows], inverse[pattern.columns])
        gradient = 2 * pattern.gradient(by_entry, self.theta)
        crossed = self._root @ (self._root @ inverse).T
        by_unit = np.zeros((1, 0, pattern.size))
        for step in reversed(self._steps):
            (units, above), pattern = step.tier.ancestors.shape, step.tier.pattern
            later = by_unit[step.tier.parents]
            across = step.across.reshape(units, pattern.size, -1)
            carried = step.upward @ later
            carried[:, :, :above] += across @ later[:, :, above:].mT
            carried[:, :, above:] += (step.across @ crossed).reshape(across.shape)
            inherited = carried[:, :, :above] @ step.upward.mT + carried[:, :, above:] @ across.mT
            weighed = step.spherical(inherited)
            by_root = step.spherical(step.own - inherited + (step.own @ step.root @ weighed).mT).mT
            gradient += 2 * pattern.gradient(by_root.sum(axis=0)[pattern.rows, pattern.columns], self.theta)
            own = step.root @ step.spherical(np.eye(pattern.size) + (step.root @ weighed).mT)
            border = -step.root @ step.spherical(carried)
            by_unit = np.block([[own, border], [border[:, :, :above].mT, later]])
        return Inverse(by_unit, crossed, gradient)


def _inverse(triangle: Floats) -> Floats:
    if not triangle.size:
        return triangle
    lower = linalg.lapack.dpotri(triangle, lower=True)[0]
    return np.asarray(lower + np.tril(lower, -1).T)
