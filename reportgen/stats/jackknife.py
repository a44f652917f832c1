"""The leave-one-cluster-out jackknife, for any family."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from reportgen.stats.fit import Fit
from reportgen.stats.inference import Inference, hotelling_test, quadratic_form
from reportgen.stats.results import IndispensableUnit, Test
from reportgen.support.arrays import Floats, Ints

# Refitting every cluster costs clusters × rows. Past this, a cluster that barely moves the fit keeps its
# first Newton step, which is then within about 0.1% of the refit.
_REFIT_ALL_WORK = 2e7
_SMALL_SHIFT, _SMALL_OWN_SHIFT = 2e-3, 0.02  # in the linear predictor: of all rows, and of the cluster's
_CELLS_A_BATCH = 2_000_000


@dataclass(frozen=True, eq=False)
class JackknifeInference(Inference):
    fit: Fit
    clusters: Ints

    def _wald_test(self, hypothesis: Floats) -> Test | None:
        """A plain F test of several contrasts rejects far too often with few or unequal clusters."""
        if len(hypothesis) == 1:
            return super()._wald_test(hypothesis)
        statistic = quadratic_form(hypothesis, self.coordinates, self.covariance)
        df = min(self._effective_clusters(hypothesis), float(self.clusters.max()))
        return hotelling_test(statistic, len(hypothesis), df)

    def _effective_clusters(self, hypothesis: Floats) -> float:
        """The df of a Wishart matrix as variable as the sum of the clusters' shares of the contrasts' covariance."""
        weights = np.linalg.solve(self.fit.objective.information(self.coordinates), hypothesis.T)
        weights = np.linalg.solve(np.linalg.cholesky(hypothesis @ weights), weights.T).T
        variance = 0.0
        for _, roots in _information_roots(self.fit, self.clusters):
            own = roots @ weights
            shares = own.transpose(0, 2, 1) @ own
            variance += float(np.sum(shares**2) + np.sum(np.trace(shares, axis1=1, axis2=2) ** 2))
        return len(hypothesis) * (len(hypothesis) + 1) / variance


def cluster_jackknife(fit: Fit, clusters: Ints, level: float) -> Inference:
    """`clusters` numbers the clusters from 0, without gaps."""
    shifts = left_out_shifts(fit, clusters)
    count = len(shifts)
    covariance = (count - 1) / count * shifts.T @ shifts
    return JackknifeInference(
        fit.coordinates, covariance, fit.covariance, level, "cluster jackknife", count - 1, fit, clusters
    )


def left_out_shifts(fit: Fit, clusters: Ints) -> Floats:
    """How the coordinates move when each cluster is left out."""
    shifts = _newton_shifts(fit, clusters)
    if fit.objective.is_quadratic:
        return shifts
    small = _SMALL_SHIFT * fit.n**0.5 if len(shifts) * fit.n > _REFIT_ALL_WORK else 0.0
    moved = np.linalg.norm(shifts, axis=1) >= small
    own_shifts = np.abs(fit.objective.predictors(shifts[clusters])).max(axis=1)
    moved[clusters[own_shifts > _SMALL_OWN_SHIFT]] = True
    for cluster in np.flatnonzero(moved):
        without = fit.objective.refit(fit.coordinates, (clusters != cluster).astype(float)[None])[0]
        if np.isinf(without).any():
            raise IndispensableUnit(int(cluster))
        shifts[cluster] = without - fit.coordinates
    return shifts


def cluster_distances(fit: Fit, clusters: Ints) -> Floats:
    """Cook's distance of each cluster, from one Newton step."""
    shifts = _newton_shifts(fit, clusters)
    return np.asarray(np.sum(shifts * np.linalg.solve(fit.covariance, shifts.T).T, axis=1) / shifts.shape[1])


def _newton_shifts(fit: Fit, clusters: Ints) -> Floats:
    """One Newton step from the full fit for each cluster left out."""
    pulls = fit.objective.unit_scores(fit.coordinates, clusters)
    total = fit.objective.information(fit.coordinates)
    smallest = np.linalg.eigvalsh(total)[0]
    shifts = np.empty_like(pulls)
    for batch, own in _information_roots(fit, clusters):
        rest = total - own.transpose(0, 2, 1) @ own
        doubtful = np.flatnonzero(np.einsum("gij,gij->g", own, own) > smallest / 2)
        if np.any(singular := np.linalg.eigvalsh(rest[doubtful])[:, 0] < 1e-10 * smallest):
            raise IndispensableUnit(int(batch[doubtful[np.argmax(singular)]]))
        shifts[batch] = -np.linalg.solve(rest, pulls[batch, :, None])[:, :, 0]
    return shifts


def _information_roots(fit: Fit, clusters: Ints) -> Iterator[tuple[Ints, Floats]]:
    """Batches of clusters of one size, which stack into one array, with the roots of their information."""
    size = len(fit.coordinates)
    order, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    starts = np.cumsum(sizes) - sizes
    for rows_each in np.unique(sizes):
        alike = np.flatnonzero(sizes == rows_each)
        cells = len(alike) * size * max(size, rows_each)
        for batch in np.array_split(alike, min(len(alike), 1 + cells // _CELLS_A_BATCH)):
            rows = order[starts[batch, None] + np.arange(rows_each)]
            roots = fit.objective.information_roots(fit.coordinates, rows.ravel())
            yield batch, roots.reshape(len(batch), -1, size)
