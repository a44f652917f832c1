"""What generalised linear models share. `binary.py` and `counts.py` build on it."""

import numpy as np

from reportgen.families.bases import FittedMeans, likelihood_inference
from reportgen.families.concerns import excess_dispersion
from reportgen.families.fitted import Linearised, Request
from reportgen.families.model_data import ModelData
from reportgen.families.results import Concern
from reportgen.families.vocabulary import FitMeasure
from reportgen.stats.glm import GlmLikelihood, fit_glm
from reportgen.stats.inference import Inference
from reportgen.support.arrays import Floats

DISPERSION = FitMeasure("dispersion", "Pearson χ^2^/*df*", meaning="dispersion", of_errors=True)


class FittedGlm(FittedMeans):
    def __init__(self, data: ModelData, likelihood: GlmLikelihood, start: Floats | None = None) -> None:
        super().__init__(data, fit_glm(likelihood, data.basis, start))
        self.likelihood = likelihood

    def model_based(self, request: Request) -> Inference:
        return likelihood_inference(self.likelihood, self.fit, request)

    def average(self, design_rows: Floats, weights: Floats | None, offset: float = 0.0) -> Linearised:
        distribution, to_coefficients = self.likelihood.distribution, self.equations[0]
        eta = design_rows @ (to_coefficients @ self.coordinates) + offset
        if len(eta) == 1:  # there and back would lose a fitted value at the very end of its range
            return Linearised(eta, design_rows @ to_coefficients)
        shares = np.full(len(eta), 1 / len(eta)) if weights is None else weights
        with np.errstate(all="ignore"):
            value = distribution.link(np.array([shares @ distribution.mean(eta)]))
            row = (shares * distribution.slope(eta)) @ design_rows / distribution.slope(value)
        if not np.isfinite(row).all():  # every row is at that end, where the link scale serves as well
            value, row = np.array([shares @ eta]), shares @ design_rows
        return Linearised(value, row[None] @ to_coefficients)

    def inverse_link(self, values: Floats) -> Floats:
        return self.likelihood.distribution.mean(values)

    def overdispersion(self, distribution: str, remedy: str, least: float) -> Concern | None:
        dispersion = self.fit.dispersion
        if not (test := excess_dispersion(dispersion, self.fit.residual_df, least)):
            return None
        message = (
            f"The counts vary {dispersion:.1f} times as much as a {distribution} model allows, so its "
            f"intervals are too narrow. {remedy}"
        )
        return Concern("overdispersion", message, dispersion, test)
