"""Comparisons in results.json."""

from dataclasses import dataclass, field

from reportgen.stats.results import Test

INDISTINGUISHABLE = 2  # AICc units


@dataclass(frozen=True)
class ComparedModel:
    aic: float | None
    aicc: float | None
    bic: float | None
    delta_aicc: float | None
    weight: float | None
    r2_original: float | None
    loo_rmse: float | None


@dataclass(frozen=True)
class Step:
    delta_r2: float | None
    test: Test | None
    # By the last model's refits that change its verdict.
    changed: dict[str, Test] = field(default_factory=dict)


@dataclass(frozen=True)
class Reranking:
    """Without the rows that are influential in any of the models."""

    cases_removed: tuple[int, ...]
    delta_aicc: dict[str, float]


@dataclass(frozen=True)
class ComparisonResult:
    n: int
    nested: bool
    best: str | None
    models: dict[str, ComparedModel]
    steps: dict[str, Step]
    without_influential: Reranking | None = None
    first_changed: dict[str, Test] = field(
        default_factory=dict
    )  # as in a step, for the first model as a whole

    @property
    def most_accurate(self) -> str | None:
        errors = {key: found.loo_rmse for key, found in self.models.items() if found.loo_rmse is not None}
        return min(errors, key=errors.__getitem__) if len(errors) == len(self.models) else None
