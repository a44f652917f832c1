"""Linear regression, of an outcome or of its logarithm."""

from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from reportgen.data.dataset import Variable
from reportgen.families.dependent.variants import mixed, series
from reportgen.families.family import Family
from reportgen.families.fitted import Fitted
from reportgen.families.least_squares import FittedLeastSquares
from reportgen.families.model_data import ModelData
from reportgen.families.refusals import require_numbers
from reportgen.families.vocabulary import FitMeasure, Ratio, Vocabulary
from reportgen.support.arrays import Floats, Ints


class LinearBase(Family):
    name = "linear"
    likelihood = "continuous"
    outcome_kind = "measure"
    options = frozenset(
        {"ln", "random", "time", "hc3", "cluster", "bootstrap", "predict", "crude", "simple_slopes"}
    )
    vocabulary = Vocabulary(
        adjective="linear",
        model="linear regression",
        estimation="ordinary least squares",
        citations=(),
        ratio=None,
        response="{outcome}",
        scale="{outcome}",
        fitted="{outcome}",
        is_probability=False,
        in_outcome_units=True,
        remark="",
        measures=(
            FitMeasure("r2", "*R*^2^", bounded=True, headline=True),
            FitMeasure("adj_r2", "adjusted *R*^2^", bounded=True, headline=True),
            FitMeasure("sigma", "residual *SD*"),
        ),
    )

    def outcome(self, variable: Variable, cases: Ints, trials: Floats | None) -> Variable:
        require_numbers(variable, "a linear model")
        return variable

    def fit(self, data: ModelData) -> Fitted:
        return FittedLeastSquares(data)


class LogLinear(LinearBase):
    vocabulary = replace(
        LinearBase.vocabulary,
        ratio=Ratio("exp(*b*)", "ratio of geometric means"),
        scale="ln({outcome})",
        in_outcome_units=False,
    )


class Linear(LinearBase):
    variants: ClassVar[Mapping[str, Family]] = {
        "random": mixed(LinearBase(), ln=LogLinear()),
        "time": series(LinearBase(), ln=LogLinear()),
        "ln": LogLinear(),
    }
