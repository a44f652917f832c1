"""Logistic regression of a binary outcome or of events among trials, with or without Firth's penalty."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

import numpy as np
from scipy import special

from reportgen.families.binary import MEASURES, BinaryFamily
from reportgen.families.dependent.variants import mixed
from reportgen.families.family import Family
from reportgen.families.glm import DISPERSION
from reportgen.families.trials import TrialsFamily
from reportgen.families.vocabulary import Ratio, Vocabulary
from reportgen.stats.firth import FirthLikelihood
from reportgen.support.arrays import Floats

ODDS_RATIO = Ratio("*OR*", "odds ratio")


class Logit:
    """y may be a proportion."""

    def mean(self, eta: Floats) -> Floats:
        return np.asarray(special.expit(eta))

    def link(self, mean: Floats) -> Floats:
        return np.asarray(special.logit(mean))

    def slope(self, eta: Floats) -> Floats:
        odds = np.exp(-np.abs(eta))
        return np.asarray(odds / (1 + odds) ** 2)

    def kernel_and_score(self, y: Floats, eta: Floats) -> tuple[Floats, Floats]:
        # Written for the less likely outcome, whose probability keeps its precision near 0.
        size = np.abs(eta)
        odds, surprise = np.exp(-size), y - ~np.signbit(eta)
        return surprise * eta - np.log1p(odds), surprise + np.copysign(odds / (1 + odds), eta)

    def curvature(self, y: Floats, eta: Floats) -> Floats:
        return self.slope(eta)

    def constant(self, y: Floats) -> float:
        return 0.0


def _penalised(vocabulary: Vocabulary) -> Vocabulary:
    return replace(vocabulary, estimation="Firth’s penalized likelihood", citations=("firth",))


class LogisticBase(BinaryFamily):
    name = "logistic"
    distribution = Logit()
    options = BinaryFamily.options | {"estimator", "trials", "case_control", "random"}
    vocabulary = Vocabulary(
        adjective="logistic",
        model="logistic regression",
        estimation="maximum likelihood",
        citations=(),
        ratio=ODDS_RATIO,
        response="the odds of {event}",
        scale="log odds of {event}",
        fitted="probability of {event}",
        is_probability=True,
        in_outcome_units=False,
        remark="",
        measures=MEASURES,
    )


class Firth(LogisticBase):
    objective = FirthLikelihood
    vocabulary = _penalised(LogisticBase.vocabulary)


class TrialsBase(TrialsFamily, LogisticBase):
    options = LogisticBase.options | {"hc3"}
    vocabulary = replace(
        LogisticBase.vocabulary,
        adjective="binomial logistic",
        model="binomial logistic regression",
        response="the odds of {outcome}",
        scale="log odds of {outcome}",
        fitted="probability of {outcome}",
        measures=(*MEASURES, DISPERSION),
    )


class FirthTrials(TrialsBase):
    objective = FirthLikelihood
    vocabulary = _penalised(TrialsBase.vocabulary)


class Trials(TrialsBase):
    variants: ClassVar[Mapping[str, Family]] = {"estimator": FirthTrials()}


class Logistic(LogisticBase):
    variants: ClassVar[Mapping[str, Family]] = {
        "random": mixed(LogisticBase(), trials=TrialsBase()),
        "trials": Trials(),
        "estimator": Firth(),
    }
