"""What fitted models share whose linear predictor is the mean itself."""

import math

import numpy as np

from reportgen.families.fitted import Fitted, Linearised
from reportgen.stats.distributions import critical_value
from reportgen.stats.inference import Inference
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats


class FittedIdentity(Fitted):
    def average(self, design_rows: Floats, weights: Floats | None, offset: float = 0.0) -> Linearised:
        return linear_average(self, design_rows, weights, offset)

    def inverse_link(self, values: Floats) -> Floats:
        return values

    def normal_prediction(
        self, design_row: Floats, offset: float, variance: float, inference: Inference
    ) -> Interval:
        """For an observation that has this variance about its mean."""
        mean = self.average(np.atleast_2d(design_row), None, offset)
        center, se = float(mean.values[0]), float(inference.standard_errors(mean.contrasts)[0])
        margin = critical_value(inference.level, inference.df_of(mean.contrasts[0])) * math.sqrt(
            se**2 + variance
        )
        return Interval(center - margin, center + margin, inference.level, inference.method)


def linear_average(fitted: Fitted, design_rows: Floats, weights: Floats | None, offset: float) -> Linearised:
    contrasts = np.average(design_rows, axis=0, weights=weights)[None] @ fitted.equations[0]
    return Linearised(contrasts @ fitted.coordinates + offset, contrasts)
