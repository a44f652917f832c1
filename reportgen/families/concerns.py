"""Departures from a model's assumptions that several families look for."""

from reportgen.families.bases import EVIDENCE
from reportgen.families.model_data import ModelData
from reportgen.families.results import Concern
from reportgen.stats.distributions import chi2_test
from reportgen.stats.residuals import SHAPIRO_MOST, shapiro_wilk, skewness_and_kurtosis
from reportgen.support.arrays import Floats

FEW_EVENTS, EVENTS_A_SLOPE = 10, 5
_SKEWNESS, _KURTOSIS = 1, 3
_OVERDISPERSED = 1.25


def nonnormality(residuals: Floats, data: ModelData) -> list[Concern]:
    shape = shapiro_wilk(residuals)
    is_clear = shape.p < EVIDENCE if shape else len(residuals) > SHAPIRO_MOST
    skewness, kurtosis = skewness_and_kurtosis(residuals)
    if not is_clear or (abs(skewness) <= _SKEWNESS and kurtosis <= _KURTOSIS):
        return []
    logarithm_fits = skewness > _SKEWNESS and not data.logged and data.y.min() > 0
    message = (
        f"The residuals are far from normal (skewness {skewness:.1f}, excess kurtosis {kurtosis:.1f}). "
        f"Check for entry errors{', or model ln of the outcome' if logarithm_fits else ''}."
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


def is_overdispersed(dispersion: float, df: float) -> bool:
    return dispersion > _OVERDISPERSED and chi2_test(dispersion * df, max(round(df), 1)).p < EVIDENCE
