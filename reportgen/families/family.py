"""What a family of models must provide."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import ClassVar, Literal

from reportgen.data.dataset import Variable
from reportgen.families.fitted import Fitted
from reportgen.families.model_data import ModelData
from reportgen.families.vocabulary import Vocabulary
from reportgen.stats.results import Inestimable
from reportgen.support.arrays import Floats, Ints


@dataclass(frozen=True)
class Explanation:
    """Why a fit failed. The cause follows "In model 'm', ", and the remedy is a whole sentence."""

    cause: str
    remedy: str


class Family(ABC):
    name: ClassVar[str]  # as a spec writes it
    vocabulary: ClassVar[Vocabulary]
    # The keys of a model that it takes, from: estimator, exposure, trials, time, cluster, bootstrap, inference,
    # predict, crude, simple_slopes, "hc3" for `standard_errors: hc3`, "random" for random effects and "ln" for a
    # logged outcome.
    options: ClassVar[frozenset[str]]
    # Options that make it another model, with its own options and words. A variant keeps the `name`.
    variants: ClassVar[Mapping[str, "Family"]] = {}
    # Only models that agree in this can be ranked by their likelihoods.
    likelihood: ClassVar[str]
    # Families to refit with as a robustness check, by the check's key in results.json.
    alternatives: ClassVar[Mapping[str, "Family"]] = {}
    # Whether the outcome is measured, counted, an event or not, or one of several categories.
    outcome_kind: ClassVar[Literal["measure", "count", "event", "categories"]]

    def variant(self, options: Collection[str]) -> "Family":
        """The first that the options call for. A variant may have variants of its own."""
        return next((self.variants[key].variant(options) for key in self.variants if key in options), self)

    @abstractmethod
    def outcome(self, variable: Variable, cases: Ints, trials: Floats | None) -> Variable:
        """The outcome as the family codes it, or a refusal. A multinomial outcome has its reference first."""

    @abstractmethod
    def fit(self, data: ModelData) -> Fitted:
        """Raises Inestimable if the data do not determine the model."""

    def explain(self, failure: Inestimable, data: ModelData) -> Explanation | None:
        """The family's own account of a failure, such as which terms separate the outcome."""
        return None
