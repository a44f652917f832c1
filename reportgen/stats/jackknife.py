"""The leave-one-cluster-out jackknife, for any family."""

import numpy as np

from reportgen.stats.fit import Fit
from reportgen.stats.inference import Inference
from reportgen.stats.results import IndispensableUnit
from reportgen.support.arrays import Floats, Ints

# Refitting every cluster costs clusters × rows. Past this, a cluster that barely moves the fit keeps its
# first Newton step, which is then within about 0.1% of the refit.
_REFIT_ALL_WORK = 2e7
_SMALL_SHIFT, _SMALL_OWN_SHIFT = 2e-3, 0.02  # in the linear predictor: of all rows, and of the cluster's
_CELLS_A_BATCH = 2_000_000


def cluster_jackknife(fit: Fit, clusters: Ints, level: float) -> Inference:
    """`clusters` numbers the clusters from 0, without gaps."""
    shifts = left_out_shifts(fit, clusters)
    count = len(shifts)
    return fit.inference(level, "cluster jackknife", (count - 1) / count * shifts.T @ shifts, count - 1)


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
    objective, size = fit.objective, len(fit.coordinates)
    pulls, total = objective.unit_scores(fit.coordinates, clusters), objective.information(fit.coordinates)
    smallest = np.linalg.eigvalsh(total)[0]
    order, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    starts = np.cumsum(sizes) - sizes
    shifts = np.empty((len(sizes), size))
    for rows_each in np.unique(sizes):  # clusters of one size stack into one array
        alike = np.flatnonzero(sizes == rows_each)
        cells = len(alike) * size * max(size, rows_each)
        for batch in np.array_split(alike, min(len(alike), 1 + cells // _CELLS_A_BATCH)):
            rows = order[starts[batch, None] + np.arange(rows_each)]
            own = objective.information_roots(fit.coordinates, rows.ravel()).reshape(len(batch), -1, size)
            rest = total - own.transpose(0, 2, 1) @ own
            doubtful = np.flatnonzero(np.einsum("gij,gij->g", own, own) > smallest / 2)
            if np.any(singular := np.linalg.eigvalsh(rest[doubtful])[:, 0] < 1e-10 * smallest):
                raise IndispensableUnit(int(batch[doubtful[np.argmax(singular)]]))
            shifts[batch] = -np.linalg.solve(rest, pulls[batch, :, None])[:, :, 0]
    return shifts
