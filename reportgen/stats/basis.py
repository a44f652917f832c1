"""One factorisation per model: an orthonormal basis of the design, by pivoted QR on centred, scaled columns.

Every family is fitted in the basis's coordinates, where the problem is well conditioned however the
predictors are scaled. A contrast is a row vector in those coordinates.
"""

from dataclasses import dataclass

import numpy as np
from scipy import linalg

from reportgen.stats.results import Aliased
from reportgen.support.arrays import Floats

_RANK_TOLERANCE = 1e-12  # below NIST's Filip, above rounding error
_ROUNDING = 20 * np.finfo(float).eps


@dataclass(frozen=True, eq=False)
class Basis:
    columns: Floats  # n × p; the first is constant
    to_coefficients: Floats  # row j is the contrast of coefficient j; row 0 is the intercept's
    centered_design: Floats  # q × q: the centred design columns, in the coordinates after the first

    @property
    def size(self) -> int:
        return int(self.columns.shape[1])

    @property
    def noise(self) -> float:
        """About how far rounding moves a fitted value, relative to its size."""
        lengths = np.linalg.norm(self.centered_design, axis=0)
        return 1e-12 + 1e-13 * float(np.linalg.norm(self.to_coefficients[1:, 1:] * lengths[:, None]))

    def contrasts(self, design_rows: Floats) -> Floats:
        """The contrasts that predict at these rows, which have no intercept column."""
        return np.asarray(self.to_coefficients[0] + design_rows @ self.to_coefficients[1:])

    def complement_of(self, other: "Basis") -> Floats | None:
        """The contrasts that are zero under the other design, or None if it is not a proper subspace."""
        overlap = self.columns.T @ other.columns
        directions, cosines, _ = np.linalg.svd(overlap)
        if other.size >= self.size or cosines.min() < 1 - 1e-12:
            return None
        return np.asarray(directions[:, other.size :].T)

    def spans(self, other: "Basis") -> bool:
        cosines = np.linalg.svd(self.columns.T @ other.columns, compute_uv=False)
        return other.size <= self.size and bool(cosines.min() > 1 - 1e-10)


def factorise(design: Floats) -> Basis:
    """The basis of an intercept and these columns."""
    n, q = design.shape
    columns = np.empty((n, q + 1), order="F")
    columns[:, 0] = n**-0.5
    to_coefficients = np.zeros((q + 1, q + 1))
    to_coefficients[0, 0] = n**-0.5
    if q == 0:
        return Basis(columns, to_coefficients, np.zeros((0, 0)))

    scaled = columns[:, 1:]
    means = design.mean(axis=0)
    np.subtract(design, means, out=scaled)
    leftover = scaled.mean(axis=0)  # what rounding left, which matters when the mean dwarfs the spread
    scaled -= leftover
    means += leftover
    lengths = np.sqrt(np.einsum("ij,ij->j", scaled, scaled))
    noise = _ROUNDING * np.abs(means) * n**0.5
    if np.any(constant := lengths <= noise):
        raise Aliased([int(np.argmax(constant))])
    scaled /= lengths

    orthonormal, triangle, pivots = linalg.qr(
        scaled, mode="economic", pivoting=True, overwrite_a=True, check_finite=False
    )
    rank = int(np.sum(np.abs(np.diag(triangle)) > _RANK_TOLERANCE))
    inverse = linalg.solve_triangular(triangle[:rank, :rank], np.eye(rank))
    # A direction is also lost if the rounding of the columns that make it up could account for all of it.
    if np.any(lost := (noise / lengths)[pivots[:rank]] @ np.abs(inverse) >= 1):
        rank = int(np.argmax(lost))
    if rank < q:
        shares = linalg.solve_triangular(triangle[:rank, :rank], triangle[:rank, rank])
        raise Aliased(sorted(int(j) for j in [*pivots[:rank][np.abs(shares) > 1e-6], pivots[rank]]))
    columns[:, 1:] = orthonormal
    order = np.argsort(pivots)
    to_coefficients[1:, 1:] = inverse[order] / lengths[:, None]
    to_coefficients[0, 1:] = -means @ to_coefficients[1:, 1:]
    return Basis(columns, to_coefficients, triangle[:, order] * lengths)


def variance_inflation(basis: Basis, columns: list[int]) -> float:
    """Fox and Monette's generalised VIF of these design columns."""
    own, inverse = basis.centered_design[:, columns], basis.to_coefficients[1:, 1:][columns]
    return float(np.exp(np.linalg.slogdet(own.T @ own)[1] + np.linalg.slogdet(inverse @ inverse.T)[1]))
