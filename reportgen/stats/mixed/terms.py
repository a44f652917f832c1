"""Random terms as they are given, and in the standard form in which they are fitted."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Effects:
    """One random term: k effects for each unit, with an unrestricted covariance.

    Effects that are not to correlate are separate terms with the same `units`. Units that are nested in
    others need codes that are unique over all rows.
    """

    units: Ints  # each row's unit, as any integers
    columns: Floats  # n × k; an intercept is a column of ones


@dataclass(frozen=True, eq=False)
class Grouping:
    """A partition of the rows into units."""

    labels: Ints  # the codes that were given, ascending
    codes: Ints  # each row's position in `labels`
    first_rows: Ints  # one row of each unit

    @classmethod
    def of(cls, units: Ints) -> "Grouping":
        labels, first_rows, codes = np.unique(units, return_index=True, return_inverse=True)
        return cls(labels, codes, first_rows)

    @property
    def count(self) -> int:
        return len(self.labels)

    @property
    def is_rows(self) -> bool:
        return self.count == len(self.codes)

    def lies_within(self, other: "Grouping") -> bool:
        return bool(np.array_equal(other.codes[self.first_rows][self.codes], other.codes))

    def holds_constant(self, values: Floats) -> bool:
        """Whether the values differ within no unit, beyond rounding."""
        spread = np.abs(values - values[self.first_rows][self.codes]).max()
        return bool(spread <= 1e-13 * np.abs(values).max())

    def sums(self, values: Floats) -> Floats:
        """The sums of an n × c matrix over the rows of each unit."""
        return np.asarray(summing(self.codes, self.count) @ values)

    def products(self, left: Floats, right: Floats) -> Floats:
        """left.T @ right over the rows of each unit."""
        return np.stack([self.sums(column[:, None] * right) for column in left.T], axis=1)


@dataclass(frozen=True, eq=False)
class Term:
    """A term whose columns are uncorrelated with mean square 1, so that their scale and origin drop out.

    Its covariance, relative to the error variance, is root @ root.T. The entries of the lower triangular
    root are its share of the parameters, theta. They are not bounded, so a variance of zero is an ordinary
    stationary point.
    """

    grouping: Grouping
    columns: Floats
    to_given: Floats  # k × k: turns effects of these columns into effects of the given ones
    parameters: slice

    @property
    def width(self) -> int:
        return int(self.columns.shape[1])

    @property
    def effects(self) -> int:
        return self.grouping.count * self.width

    @property
    def is_intercept(self) -> bool:
        return self.width == 1 and bool(np.ptp(self.columns) < 1e-9)

    def root(self, theta: Floats) -> Floats:
        root = np.zeros((self.width, self.width))
        root[np.tril_indices(self.width)] = theta[self.parameters]
        return root


def standardise(grouping: Grouping, columns: Floats, first_parameter: int) -> Term:
    n, k = columns.shape
    triangle = np.linalg.qr(columns, mode="r")
    to_given = np.linalg.inv(triangle * np.sign(np.diag(triangle))[:, None]) * n**0.5
    parameters = slice(first_parameter, first_parameter + k * (k + 1) // 2)
    return Term(grouping, columns @ to_given, to_given, parameters)


def summing(targets: Ints, count: int) -> sparse.csc_array:
    """The matrix that adds row i of its operand into row targets[i] of `count` rows."""
    n = len(targets)
    return sparse.csc_array((np.ones(n), targets, np.arange(n + 1)), shape=(count, n))
