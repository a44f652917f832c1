"""What fitted models of dependent rows share: information criteria, and tests of whole models."""

from abc import abstractmethod
from dataclasses import replace
from functools import cached_property

import numpy as np

from reportgen.families.bases import with_criteria
from reportgen.families.concerns import nonnormality
from reportgen.families.fitted import Fitted, Request
from reportgen.families.model_data import ModelData, RandomBlock
from reportgen.families.results import Concern, FitStatistics
from reportgen.stats.distributions import chi2_test
from reportgen.stats.inference import Inference
from reportgen.stats.mixed.terms import Grouping
from reportgen.stats.results import Inestimable, Test
from reportgen.support.arrays import Floats


class FittedDependent(Fitted):
    @abstractmethod
    def measures(self) -> FitStatistics:
        """Its fit statistics, apart from the likelihood and the information criteria."""

    @abstractmethod
    def maximum_likelihood(self) -> tuple[float, int]:
        """The log-likelihood and the number of parameters. A restricted likelihood cannot compare fixed effects."""

    def statistics(self, inference: Inference) -> FitStatistics:
        return self._statistics

    @cached_property
    def _statistics(self) -> FitStatistics:
        try:
            log_likelihood, parameters = self.maximum_likelihood()
        except Inestimable:  # the estimates stand without it
            return self.measures()
        measures = replace(self.measures(), log_likelihood=log_likelihood + self.data.log_jacobian)
        return with_criteria(measures, parameters, len(self.data.y))

    def overall_test(self, inference: Inference) -> Test | None:
        return inference.joint_test(self.equations[0][1:])

    def extends(self, smaller: Fitted) -> bool:
        own, other = self.data, smaller.data
        return (
            _size(own) > _size(other)
            and own.basis.spans(other.basis)
            and (other.time is None or (own.time is not None and np.array_equal(own.time, other.time)))
            and all(any(_contains(mine, block) for mine in own.random) for block in other.random)
        )

    def step_test(self, smaller: Fitted, inference: Inference) -> Test | None:
        before = smaller.statistics(smaller.inference(Request(inference.level))).log_likelihood
        after = self._statistics.log_likelihood
        if before is None or after is None:
            return None
        return chi2_test(2 * (after - before), _size(self.data) - _size(smaller.data))

    def nonnormality(self, residuals: Floats) -> list[Concern]:
        can_be_logged = not self.data.logged and self.data.y.min() > 0

        def remedy(skewed: bool) -> str:
            other = ", or model ln of the outcome" if skewed and can_be_logged else ""
            return f"Check for entry errors{other}."

        return nonnormality(residuals, remedy)


def _size(data: ModelData) -> int:
    """The number of fixed effects, and of the parameters that describe how the rows depend on each other."""
    widths = [len(block.keys) for block in data.random]
    return data.basis.size + sum(k * (k + 1) // 2 for k in widths) + int(data.time is not None)


def _contains(larger: RandomBlock, smaller: RandomBlock) -> bool:
    one, other = Grouping.of(larger.units), Grouping.of(smaller.units)
    if one.count != other.count or not one.lies_within(other):
        return False
    span = np.linalg.qr(larger.columns)[0]
    left = np.linalg.norm(smaller.columns - span @ (span.T @ smaller.columns), axis=0)
    return bool(np.all(left < 1e-9 * np.linalg.norm(smaller.columns, axis=0)))
