"""A fitted model of any family. Effects, slopes, means and contrasts are written once, against this.

Its parameters are `coordinates`, in whatever form suits the family, and a contrast is a row vector that
multiplies them. A design row is a row of the design matrix as written, with the intercept's column first.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from reportgen.families.model_data import ModelData
from reportgen.families.results import Concern, Diagnostics, FitStatistics, RandomEffects, ThresholdSlopes
from reportgen.figures.plot import Plot
from reportgen.stats.bootstrap import Resampling
from reportgen.stats.inference import Inference
from reportgen.stats.residuals import Curvature
from reportgen.stats.results import Interval, Test
from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Request:
    """What the spec asks of inference. With none of it, a family uses its usual method."""

    level: float
    wald: bool = False
    hc3: bool = False
    resampling: Resampling | None = None
    # What a bootstrap draws: the clusters, or else the rows in an order-free numbering.
    units: Ints | None = None


@dataclass(frozen=True, eq=False)
class Parameter:
    """One that is not a coefficient of the design. Intercepts and slopes are the rows of `Fitted.equations`."""

    role: Literal["threshold"]
    between: tuple[int, int]  # categories of the outcome
    contrast: Floats


@dataclass(frozen=True, eq=False)
class Linearised:
    """Fitted values on the link scale, with the contrasts that give their errors by the delta method.

    A value need not equal its contrast times the coordinates, so limits for the contrast are moved by the difference.
    """

    values: Floats  # one, or one for each category of the outcome
    contrasts: Floats  # a row for each value


@dataclass(frozen=True, eq=False)
class Influence:
    """Of each row or, where `grouping` names one, of each of its units."""

    cooks_distance: Floats  # NaN where the leverage is 1
    leverage: Floats | None
    grouping: str | None = None


@dataclass(frozen=True, eq=False)
class LeastSquares:
    """What β, sr², ηp², d and prediction error need. The coordinates are orthonormal, with the mean's first."""

    residuals: Floats
    residual_sum: float  # of squares
    total_sum: float


@dataclass(frozen=True)
class PlotWords:
    """What a diagnostic plot needs to know of the report."""

    unit: str | None  # the outcome's
    level: float
    seed: int
    cases: Ints  # the number by which each row is known
    term_names: dict[str, str]  # by the key of a term, a design column or "intercept"
    category_names: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class DiagnosticPlot:
    plot: Plot
    note: str  # a pattern, with *italic*
    thinned: bool  # only a sample of the points is drawn


class Fitted(ABC):
    data: ModelData
    coordinates: Floats
    # For each equation, a matrix whose rows are the contrasts of the intercept and the slopes. Most models have one.
    # With several, equation i sets category i + 1 against the reference.
    equations: tuple[Floats, ...]
    has_intercept: bool = True  # else its row of `equations` is zero
    other_parameters: tuple[Parameter, ...] = ()
    perfect: bool = False  # no error is left to infer from
    fitted_values: Floats | None  # each row's mean on the model's response scale; None for categories
    influence: Influence | None = None
    least_squares: LeastSquares | None = None

    @abstractmethod
    def inference(self, request: Request) -> Inference:
        """The one method for all its intervals and tests. With `data.clusters`, it allows for them."""

    @abstractmethod
    def average(self, design_rows: Floats, weights: Floats | None, offset: float = 0.0) -> Linearised:
        """The mean, probability or rate averaged over rows, with equal weights or weights that sum to 1."""

    @abstractmethod
    def inverse_link(self, values: Floats) -> Floats:
        """From the scale of `average` to means, probabilities or rates."""

    @abstractmethod
    def statistics(self, inference: Inference) -> FitStatistics:
        """Information criteria come from maximum likelihood, with the Jacobian of a logged outcome."""

    @abstractmethod
    def diagnostics(self) -> Diagnostics:
        """With `vif` empty, since that belongs to the design."""

    def threshold_slopes(self, level: float) -> ThresholdSlopes | None:
        return None

    @abstractmethod
    def diagnostic_plot(self, words: PlotWords) -> DiagnosticPlot: ...

    @abstractmethod
    def concerns(self, inference: Inference) -> list[Concern]:
        """What is particular to the family, such as few events, and that this inference does not allow for."""

    @abstractmethod
    def overall_test(self, inference: Inference) -> Test | None:
        """Of all slopes together."""

    @abstractmethod
    def step_test(self, smaller: "Fitted", inference: Inference) -> Test | None:
        """Against a model that `extends` accepts."""

    def extends(self, smaller: "Fitted") -> bool:
        """Whether a model of the same family, rows and outcome is nested in this one."""
        is_ordinary = not smaller.data.random and smaller.data.time is None
        return is_ordinary and self.data.basis.complement_of(smaller.data.basis) is not None

    def reason_for_hc3(self) -> Concern | None:
        """Why `standard_errors: auto` should switch, if it should and HC3 is defined."""
        return None

    def cluster_distances(self) -> Floats | None:
        """Cook's distance of each cluster, if it has clusters."""
        return None

    def row_shifts(self) -> Floats | None:
        """How far the coordinates move without each row, by one Newton step, if its rows are independent."""
        return None

    def curvature(self, candidates: Iterable[Floats]) -> Curvature | None:
        """The added column that would explain most of the residuals."""
        return None

    def prediction_interval(self, design_row: Floats, offset: float, inference: Inference) -> Interval | None:
        """For one new observation, on the scale of y."""
        return None

    def left_out_residuals(self) -> Floats | None:
        """Each row's error when predicted without it, or without its cluster."""
        return None

    def random_effects(self) -> dict[str, RandomEffects]:
        return {}

    def roc_curve(self) -> tuple[Floats, Floats] | None:
        """False and true positive rates."""
        return None
