"""The leave-one-cluster-out jackknife, for any family."""

from dataclasses import replace

import numpy as np

from reportgen.stats.fit import Fit
from reportgen.stats.inference import Inference
from reportgen.stats.results import IndispensableUnit, NotConverged
from reportgen.support.arrays import Floats, Ints

# Refitting every cluster costs clusters × rows. Past this, a cluster that barely moves the fit keeps its
# first Newton step, which is then within about 0.1% of the refit.
_REFIT_ALL_WORK = 2e7
_SMALL_SHIFT, _SMALL_OWN_SHIFT = 2e-3, 0.02  # in the linear predictor: of all rows, and of the cluster's
_CELLS_A_BATCH = 2_000_000


def cluster_jackknife(fit: Fit, clusters: Ints, level: float) -> Inference:
    """`clusters` numbers the clusters from 0, without gaps."""
    count = int(clusters.max()) + 1
    shifts = _newton_shifts(fit, clusters, count)
    if fit.likelihood is not None:
        small = _SMALL_SHIFT * fit.n**0.5 if count * fit.n > _REFIT_ALL_WORK else 0.0
        moved = np.linalg.norm(shifts, axis=1) >= small
        own_shifts = np.einsum("ij,ij->i", fit.basis.columns, shifts[clusters])
        moved[clusters[np.abs(own_shifts) > _SMALL_OWN_SHIFT]] = True
        for cluster in np.flatnonzero(moved):
            without = replace(fit.likelihood, repeats=(clusters != cluster).astype(float))
            try:
                shifts[cluster] = without.maximise(fit.coordinates) - fit.coordinates
            except NotConverged:
                raise IndispensableUnit(int(cluster)) from None
    return Inference(fit, level, "cluster jackknife", (count - 1) / count * shifts.T @ shifts, count - 1)


def _newton_shifts(fit: Fit, clusters: Ints, count: int) -> Floats:
    """One Newton step from the full fit for each cluster left out. For least squares that is the refit."""
    columns, size = fit.basis.columns, fit.basis.size
    weights = np.ones(fit.n)
    if fit.likelihood is not None:
        eta = columns @ fit.coordinates + fit.likelihood.offset
        weights = fit.likelihood.distribution.curvature(fit.y, eta)
    weighted, pulls = columns * np.sqrt(weights)[:, None], cluster_sums(fit, clusters)
    total = weighted.T @ weighted
    smallest = np.linalg.eigvalsh(total)[0]
    order, sizes = np.argsort(clusters, kind="stable"), np.bincount(clusters)
    starts = np.cumsum(sizes) - sizes
    shifts = np.empty((count, size))
    for rows_each in np.unique(sizes):  # clusters of one size stack into one array
        alike = np.flatnonzero(sizes == rows_each)
        for batch in np.array_split(alike, min(len(alike), 1 + len(alike) * size**2 // _CELLS_A_BATCH)):
            own = weighted[order[starts[batch, None] + np.arange(rows_each)]]
            rest = total - own.transpose(0, 2, 1) @ own
            doubtful = np.flatnonzero(np.einsum("gij,gij->g", own, own) > smallest / 2)
            if np.any(singular := np.linalg.eigvalsh(rest[doubtful])[:, 0] < 1e-10 * smallest):
                raise IndispensableUnit(int(batch[doubtful[np.argmax(singular)]]))
            shifts[batch] = -np.linalg.solve(rest, pulls[batch, :, None])[:, :, 0]
    return shifts


def cluster_sums(fit: Fit, clusters: Ints) -> Floats:
    """Each cluster's contribution to the gradient."""
    scores = fit.scores
    return np.column_stack([np.bincount(clusters, column * scores) for column in fit.basis.columns.T])
