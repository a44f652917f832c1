"""Makes the variants `random` and `time` of a family, which keep its outcome, its likelihood and most of its words."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import ClassVar

from reportgen.data.dataset import Variable
from reportgen.families.binary import BinaryFamily
from reportgen.families.counts import PoissonDistribution
from reportgen.families.dependent.failures import explain_mixed
from reportgen.families.dependent.generalised import FittedLogisticMixed, FittedPoissonMixed
from reportgen.families.dependent.mixed import FittedLinearMixed
from reportgen.families.dependent.series import FittedSeries
from reportgen.families.family import Explanation, Family
from reportgen.families.fitted import Fitted
from reportgen.families.glm import DISPERSION
from reportgen.families.model_data import ModelData
from reportgen.families.vocabulary import FitMeasure, Vocabulary
from reportgen.stats.mixed.failures import Separated
from reportgen.stats.results import Inestimable
from reportgen.stats.series import NoSeriesError
from reportgen.support.arrays import Floats, Ints

_KEPT_OPTIONS = {"ln", "exposure", "trials", "case_control", "predict", "crude", "simple_slopes"}
_SIGMA = FitMeasure("sigma", "residual *SD*")
_SHARES = (
    FitMeasure(
        "r2_marginal", "marginal *R*^2^", True, True, "variance explained by the fixed effects", "mixed_r2"
    ),
    FitMeasure(
        "r2_conditional",
        "conditional *R*^2^",
        True,
        True,
        "variance explained by fixed and random effects",
        "mixed_r2",
    ),
    FitMeasure(
        "icc",
        "ICC",
        True,
        True,
        "intraclass correlation",
    ),
)


def mixed(plain: Family, **others: Family) -> Family:
    """`others` are the plain family's variants that can have random effects too."""
    words = replace(
        plain.vocabulary,
        model=f"{plain.vocabulary.adjective} mixed model",
        estimation="restricted maximum likelihood, with Satterthwaite’s degrees of freedom",
        citations=("mixed", "satterthwaite"),
        measures=(*_SHARES, _SIGMA),
    )
    if plain.outcome_kind != "measure":
        assert words.ratio
        words = replace(
            words,
            estimation="maximum likelihood with Laplace’s approximation",
            citations=("mixed",),
            remark=f"{words.ratio.name.capitalize()}s are conditional on the random effects, and their "
            "tests have between–within degrees of freedom.",
            measures=(*_SHARES, replace(DISPERSION, of_errors=False))
            if DISPERSION in plain.vocabulary.measures
            else _SHARES,
        )

    def fit(data: ModelData) -> Fitted:
        if isinstance(plain, BinaryFamily):
            return FittedLogisticMixed(data, plain.distribution)
        if plain.outcome_kind == "count":
            return FittedPoissonMixed(data, PoissonDistribution())
        return FittedLinearMixed(data)

    return _variant(plain, "random", words, fit, {key: mixed(other) for key, other in others.items()})


def series(plain: Family, **others: Family) -> Family:
    words = replace(
        plain.vocabulary,
        model="time-series regression",
        estimation="restricted maximum likelihood, with first-order autoregressive errors",
        citations=("gls",),
        measures=(
            FitMeasure("ar1", "φ", True, True, "lag-1 autocorrelation of the errors", of_errors=True),
            _SIGMA,
        ),
    )
    return _variant(plain, "time", words, FittedSeries, {key: series(other) for key, other in others.items()})


def _variant(
    plain: Family,
    option: str,
    words: Vocabulary,
    fit: Callable[[ModelData], Fitted],
    own: Mapping[str, Family],
) -> Family:
    class Variant(Family):
        name, likelihood, outcome_kind = plain.name, plain.likelihood, plain.outcome_kind
        vocabulary = words
        options = plain.options & _KEPT_OPTIONS | {option}
        variants: ClassVar[Mapping[str, Family]] = own

        def outcome(self, variable: Variable, cases: Ints, trials: Floats | None) -> Variable:
            return plain.outcome(variable, cases, trials)

        def fit(self, data: ModelData) -> Fitted:
            return fit(data)

        def explain(self, failure: Inestimable, data: ModelData) -> Explanation | None:
            return _explain(plain, failure, data)

    return Variant()


def _explain(plain: Family, failure: Inestimable, data: ModelData) -> Explanation | None:
    if isinstance(failure, NoSeriesError):
        return Explanation(
            "the predictors leave too little error to estimate its variance and autocorrelation.",
            "Use a longer series or fewer predictors, and check that the outcome was not computed from them.",
        )
    if isinstance(failure, Separated) and not failure.within_units:
        found = plain.explain(failure, data)  # its remedy may be an estimator that a mixed model lacks
        return found and replace(found, remedy="Merge rare levels, or remove the term.")
    return explain_mixed(failure, data)
