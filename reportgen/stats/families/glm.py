"""The engine that the logistic, Poisson and negative binomial families share."""

import numpy as np

from reportgen.stats.basis import Basis
from reportgen.stats.firth import FirthLikelihood
from reportgen.stats.fit import Fit
from reportgen.stats.likelihood import Distribution, Likelihood
from reportgen.support.arrays import Floats


def fit_glm(
    distribution: Distribution,
    basis: Basis,
    y: Floats,
    offset: Floats | None,
    firth: bool = False,
    start: Floats | None = None,
) -> Fit:
    offset = np.zeros(len(y)) if offset is None else offset
    likelihood = (FirthLikelihood if firth else Likelihood)(distribution, basis.columns, y, offset)
    if start is None:
        start = np.zeros(basis.size)
        start[0] = distribution.start(y, offset) * len(y) ** 0.5
    coordinates = likelihood.maximise(start)
    eta = basis.columns @ coordinates + offset
    mean = distribution.mean(eta)
    kernel, score = distribution.kernel_and_score(y, eta)
    weights = np.maximum(distribution.curvature(mean, eta), 1e-300)
    information = Likelihood(distribution, basis.columns, mean, offset).curvature(coordinates)
    return Fit(
        basis=basis,
        y=y,
        coordinates=coordinates,
        fitted=mean,
        pearson_residuals=score / np.sqrt(weights),
        weights=weights,
        unscaled_covariance=np.asarray(np.linalg.inv(information), dtype=float),
        scale=1.0,
        log_likelihood=float(kernel.sum()) + distribution.constant(y),
        parameters=basis.size,
        likelihood=likelihood,
    )


def dispersion(fit: Fit) -> float:
    return float(fit.pearson_residuals @ fit.pearson_residuals) / fit.residual_df
