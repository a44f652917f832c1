"""Generalised least squares for one series with AR(1) errors, as nlme's gls fits it."""

import math
from dataclasses import dataclass

import numpy as np

from reportgen.stats.results import Inestimable
from reportgen.support.arrays import Floats, Ints

_GRID = np.linspace(-7, 7, 29)  # in Fisher's z of the autocorrelation


class NoSeriesError(Inestimable):
    """The predictors leave no error, or too few rows to estimate both its variance and its correlation."""


class RepeatedTime(Inestimable):
    """This row has the same time as another."""

    def __init__(self, row: int) -> None:
        super().__init__(row)
        self.row = row


@dataclass(frozen=True, eq=False)
class SeriesFit:
    """Arrays by row are in the order in which the rows were given."""

    coordinates: Floats
    covariance: Floats  # as in nlme, from an error variance on `residual_df` under either method
    residual_df: int  # of every t and F
    ar1: float  # the correlation of errors one step apart
    at_limit: bool  # the likelihood rises all the way to ±1, where sigma and the intercept's SE mean nothing
    sigma: float  # the SD of the errors, not of their innovations
    log_likelihood: float  # with `reml`, the restricted one of the orthonormal design
    reml: bool
    parameters: int  # with sigma and ar1
    fitted: Floats
    residuals: Floats
    whitened_residuals: Floats  # independent with SD 1 under the model: nlme's normalized residuals
    # With the autocorrelation held fixed; NaN for a row that the fit must pass through.
    cooks_distance: Floats


def fit_series(fixed: Floats, y: Floats, times: Ints, *, reml: bool = True) -> SeriesFit:
    """`fixed` is `Basis.columns`. `times` counts whole steps, in any order and with gaps if rows are missing."""
    from scipy.optimize import minimize_scalar  # slow to import

    n, p = fixed.shape
    order = np.argsort(times, kind="stable")
    gaps = np.diff(times[order])
    if not gaps.all():
        raise RepeatedTime(int(order[np.argmin(gaps) + 1]))
    least_squares = y @ fixed
    rest = y - fixed @ least_squares
    if n - p < 2 or np.linalg.norm(rest) <= 1e-13 * np.linalg.norm(y):
        raise NoSeriesError
    series = _Series(np.column_stack([fixed, rest])[order], gaps, reml)

    # The deviance can have two minima, and without an odd gap it cannot tell the sign.
    grid = _GRID if np.any(gaps % 2) else _GRID[_GRID >= 0]
    best = int(np.argmin([series.deviance(z) for z in grid]))
    bounds = grid[max(best - 1, 0)], grid[min(best + 1, len(grid) - 1)]
    z = float(minimize_scalar(series.deviance, bounds=bounds, method="bounded", options={"xatol": 1e-8}).x)

    whitened = series.whiten(z)[0]
    triangle = np.asarray(np.linalg.qr(whitened, mode="r"))
    inverse = np.linalg.inv(triangle[:-1, :-1])
    shift, squares = inverse @ triangle[:-1, -1], float(triangle[-1, -1] ** 2)
    sigma = math.sqrt(squares / series.df)
    residuals = rest - fixed @ shift
    return SeriesFit(
        coordinates=least_squares + shift,
        covariance=squares / (n - p) * inverse @ inverse.T,
        residual_df=n - p,
        ar1=math.tanh(z),
        at_limit=bool(abs(z) > _GRID[-2]),
        sigma=sigma,
        log_likelihood=-series.deviance(z) / 2,
        reml=reml,
        parameters=p + 2,
        fitted=y - residuals,
        residuals=residuals,
        whitened_residuals=(whitened @ np.append(-shift, 1.0) / sigma)[np.argsort(order)],
        cooks_distance=series.cooks_distance(z, shift, inverse, sigma)[np.argsort(order)],
    )


@dataclass(frozen=True, eq=False)
class _Series:
    columns: Floats  # the design and then the outcome, in the order of time
    gaps: Ints
    reml: bool

    @property
    def df(self) -> int:
        n, width = self.columns.shape
        return int(n - (width - 1) if self.reml else n)

    def whiten(self, z: float) -> tuple[Floats, float]:
        """What is new in each row, and the log-determinant of the errors' correlation matrix."""
        carried = math.tanh(z) ** self.gaps
        fresh = 1 - carried**2
        whitened = self.columns.copy()
        whitened[1:] -= carried[:, None] * self.columns[:-1]
        whitened[1:] /= np.sqrt(fresh)[:, None]
        return whitened, float(np.log(fresh).sum())

    def cooks_distance(self, z: float, shift: Floats, root: Floats, sigma: float) -> Floats:
        """After Christensen, Pearson and Johnson (1992). `root` is a square root of the unscaled covariance."""
        carried = np.append(0, math.tanh(z) ** self.gaps)
        scales = 1 / np.sqrt(1 - carried**2)
        # The columns times the inverse of the errors' correlation matrix, and the diagonal of that inverse.
        weighted, precision = self.whiten(z)[0] * scales[:, None], scales**2
        weighted[:-1] -= carried[1:, None] * weighted[1:]
        precision[:-1] += (carried * scales)[1:] ** 2
        pull = np.sum((weighted[:, :-1] @ root) ** 2, axis=1)
        left = np.where(pull < (1 - 1e-10) * precision, precision - pull, np.nan)
        return np.asarray(pull * (weighted @ np.append(-shift, 1.0) / left / sigma) ** 2 / len(shift))

    def deviance(self, z: float) -> float:
        whitened, log_determinant = self.whiten(z)
        pivots = np.diag(np.linalg.qr(whitened, mode="r")) ** 2
        if self.reml:
            log_determinant += float(np.log(pivots[:-1]).sum())
        return log_determinant + self.df * (1 + math.log(2 * math.pi * pivots[-1] / self.df))
