"""Counts with a log link and a variance equal to the mean."""

from collections.abc import Mapping
from typing import ClassVar

from reportgen.families.concerns import OVERDISPERSED, VARIANCE_RATIO
from reportgen.families.counts import (
    CountFamily,
    FittedCounts,
    PoissonDistribution,
    as_rates,
    count_vocabulary,
)
from reportgen.families.dependent.variants import mixed
from reportgen.families.family import Family
from reportgen.families.fitted import Fitted
from reportgen.families.glm import DISPERSION
from reportgen.families.model_data import ModelData
from reportgen.families.negative_binomial import NegativeBinomial, NegativeBinomialRates
from reportgen.families.results import Concern
from reportgen.stats.inference import Inference


class FittedPoisson(FittedCounts):
    def reason_for_hc3(self) -> Concern | None:
        return self._overdispersion(VARIANCE_RATIO) if self.allows_hc3 else None

    def concerns(self, inference: Inference) -> list[Concern]:
        found = None if inference.is_robust else self._overdispersion(OVERDISPERSED)
        return [found] if found else []

    def _overdispersion(self, least: float) -> Concern | None:
        # Single events over time at risk give a large χ², but cannot be overdispersed.
        if self.data.happens_once:
            return None
        return self.overdispersion("Poisson", "Use 'family: negative_binomial'.", least)


class PoissonBase(CountFamily):
    name = "poisson"
    options = CountFamily.options | {"hc3", "random"}
    vocabulary = count_vocabulary("Poisson", DISPERSION)

    def fit(self, data: ModelData) -> Fitted:
        return FittedPoisson(data, PoissonDistribution())


class PoissonRates(PoissonBase):
    vocabulary = as_rates(PoissonBase.vocabulary)
    alternatives: ClassVar[Mapping[str, Family]] = {"negative_binomial": NegativeBinomialRates()}


class Poisson(PoissonBase):
    variants: ClassVar[Mapping[str, Family]] = {
        "random": mixed(PoissonBase(), exposure=PoissonRates()),
        "exposure": PoissonRates(),
    }
    alternatives: ClassVar[Mapping[str, Family]] = {"negative_binomial": NegativeBinomial()}
