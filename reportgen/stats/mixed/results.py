"""A fitted mixed model. Everything is in the units of the columns and the outcome that were given."""

from dataclasses import dataclass

import numpy as np

from reportgen.stats.mixed.degrees import BetweenWithin, Satterthwaite
from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class TermFit:
    units: Ints  # the distinct codes, ascending; `modes` and `cooks_distance` follow them
    covariance: Floats  # k × k
    standardised: Floats  # the covariance free of all units of measurement, from which a later fit can start
    singular: bool  # a variance is 0, or a correlation ±1; with k > 2, perhaps only a multiple correlation
    modes: Floats  # units × k: the conditional modes
    cooks_distance: Floats  # how far the fixed effects move without the unit, in one step at these variances
    icc: float | None  # its share of the variance that the fixed effects leave; None if any term has a slope

    @property
    def sd(self) -> Floats:
        return np.sqrt(np.diag(self.covariance))

    @property
    def correlations(self) -> Floats:
        """k × k; NaN beside an SD of 0."""
        sd = np.where(self.sd > 0, self.sd, np.nan)
        return np.asarray(np.clip(self.covariance / np.outer(sd, sd), -1, 1))


@dataclass(frozen=True, eq=False)
class MixedFit:
    """`degrees.df(contrast)` and `degrees.joint_df(contrasts)` give the denominator df of t and F.

    R² and ICC follow Nakagawa and Schielzeth (2013) and Johnson (2014). They are on the scale of the linear
    predictor, where the error variance is π²/3 for a binary outcome and ln(1 + 1/mean) for counts. A term
    with a unit for each row counts as error.
    """

    coordinates: Floats  # of the fixed effects
    covariance: Floats
    degrees: Satterthwaite | BetweenWithin
    terms: tuple[TermFit, ...]  # in the order given
    sigma: float | None  # None for binary outcomes and counts
    log_likelihood: float  # with `reml`, the restricted one of the orthonormal design
    reml: bool
    parameters: int  # fixed effects, variances and correlations, with sigma
    fitted: Floats  # the conditional means
    residuals: Floats  # y − fitted
    pearson_residuals: Floats  # each over its conditional SD
    residual_df: float  # n less the trace of the conditional hat matrix
    r2_marginal: float
    r2_conditional: float
    icc: float | None  # of all terms together; None if any has a slope
    # Of the fixed effects and then the cells of each term's covariance. None for a linear model.
    joint_covariance: Floats | None = None

    @property
    def n(self) -> int:
        return len(self.fitted)

    @property
    def singular(self) -> bool:
        return any(term.singular for term in self.terms)

    @property
    def dispersion(self) -> float | None:
        """Pearson's χ² over `residual_df`. Well above 1, counts are overdispersed.

        None where the model estimates the spread of single rows, by sigma or by a term with a unit for each.
        """
        if self.sigma is not None or any(len(term.units) == self.n for term in self.terms):
            return None
        return float(self.pearson_residuals @ self.pearson_residuals) / self.residual_df

    def criterion(self, to_coefficients: Floats) -> float:
        """−2 log-likelihood as lme4 prints it, which under REML depends on how the fixed effects are coded."""
        coding = float(np.linalg.slogdet(to_coefficients)[1]) if self.reml else 0.0
        return -2 * (self.log_likelihood + coding)
