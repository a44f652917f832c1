"""Brant's (1990) check of proportional odds: a binary logit at each threshold, whose slopes should agree."""

import math
from dataclasses import dataclass
from itertools import combinations_with_replacement

import numpy as np

from reportgen.stats.fit import MeanFit
from reportgen.stats.inference import Inference, hotelling_test, orthonormal
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Splits:
    """Binary fits of one design, from the lowest threshold to the highest, with their joint covariance."""

    fits: list[MeanFit]
    joint: Inference

    @classmethod
    def of(cls, fits: list[MeanFit], clusters: Ints | None) -> "Splits":
        own, df = _joint_covariance(fits), None
        covariance = own
        if clusters is not None:
            pulls = [fit.objective.unit_scores(fit.coordinates, clusters) @ fit.covariance for fit in fits]
            stacked, df = np.hstack(pulls), int(clusters.max())
            covariance = stacked.T @ stacked * (df + 1) / df
        coordinates = np.concatenate([fit.coordinates for fit in fits])
        return cls(fits, Inference(coordinates, covariance, own, 0.95, "wald", df))

    def test(self, contrasts: Floats) -> Test | None:
        """That these contrasts are the same at every threshold."""
        steps = np.diff(np.eye(len(self.fits)), axis=0)
        test = self.joint.joint_test(np.asarray(np.kron(steps, contrasts), dtype=float))
        if test is None or self.joint.df is None:
            return test
        count = int(test.df[0])  # a covariance from few clusters inflates a test of many contrasts
        return hotelling_test(test.value * count, count, self.joint.df)

    def widest_gap(self, contrasts: Floats) -> float:
        """Between two thresholds, in the log odds ratio for two SDs of what the contrasts add to the model."""
        values = np.array([orthonormal(contrasts) @ fit.coordinates for fit in self.fits])
        return 2 * float(np.linalg.norm(values[:, None] - values, axis=2).max()) / math.sqrt(self.fits[0].n)


def _joint_covariance(fits: list[MeanFit]) -> Floats:
    columns = fits[0].basis.columns
    blocks = np.empty((len(fits), len(fits), columns.shape[1], columns.shape[1]))
    for low, high in combinations_with_replacement(range(len(fits)), 2):
        # Separate fits can cross, and the smaller probability keeps this the covariance of nested events.
        pair = fits[low].fitted, fits[high].fitted
        shared = (columns.T * (np.minimum(*pair) * (1 - np.maximum(*pair)))) @ columns
        blocks[low, high] = fits[low].covariance @ shared @ fits[high].covariance
        blocks[high, low] = blocks[low, high].T
    return np.block([list(row) for row in blocks])
