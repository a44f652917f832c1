"""Departures from a model's assumptions that several families look for."""

from collections.abc import Callable

from reportgen.families.bases import EVIDENCE
from reportgen.families.model_data import ModelData
from reportgen.families.results import Concern
from reportgen.stats.distributions import chi2_test
from reportgen.stats.residuals import SHAPIRO_MOST, shapiro_wilk, skewness_and_kurtosis
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats

FEW_EVENTS, EVENTS_A_SLOPE = 10, 5
_SKEWNESS, _KURTOSIS = 1, 3
OVERDISPERSED = 1.25
VARIANCE_RATIO = 1.15  # if the true variance exceeds the assumed one by less, 95% limits still cover 93%


def nonnormality(residuals: Floats, remedy: Callable[[bool], str]) -> list[Concern]:
    """The remedy depends on whether they are skewed to the right."""
    shape = shapiro_wilk(residuals)
    is_clear = shape.p < EVIDENCE if shape else len(residuals) > SHAPIRO_MOST
    skewness, kurtosis = skewness_and_kurtosis(residuals)
    if not is_clear or (abs(skewness) <= _SKEWNESS and kurtosis <= _KURTOSIS):
        return []
    message = (
        f"The residuals are far from normal (skewness {skewness:.1f}, excess kurtosis {kurtosis:.1f}). "
        f"{remedy(skewness > _SKEWNESS)}"
    )
    return [Concern("nonnormality", message, skewness, shape)]


def few_events(data: ModelData, estimate: str, remedy: str) -> list[Concern]:
    events, trials = data.y.sum(), len(data.y) if data.trials is None else data.trials.sum()
    rarer, needed = int(min(events, trials - events)), max(FEW_EVENTS, EVENTS_A_SLOPE * (data.basis.size - 1))
    if rarer >= needed:
        return []
    message = (
        f"The rarer outcome occurs {rarer} times, and a model of this size needs {needed}, so {estimate}s are "
        f"unstable. {remedy}"
    )
    return [Concern("few-events", message, rarer)]


def excess_dispersion(dispersion: float, df: int, least: float = OVERDISPERSED) -> Test | None:
    """Pearson's test, if counts clearly vary more than their model allows."""
    test = chi2_test(dispersion * df, df)
    return test if dispersion > least and test.p < EVIDENCE else None
