"""A model's fit statistics, as its family declares them."""

from reportgen.analyses.regression.report.model import Model
from reportgen.apa.notation import R2
from reportgen.apa.statistic_views import Statistic
from reportgen.document.inlines import fill
from reportgen.families.vocabulary import FitMeasure

R2_LABELS = (0.02, 0.13, 0.26)  # Cohen's small, medium and large
_CRITERIA = (FitMeasure("aic", "AIC"), FitMeasure("aicc", "AICc"), FitMeasure("bic", "BIC"))


def measure_value(model: Model, measure: FitMeasure) -> str:
    """Empty if the model lacks it."""
    value = getattr(model.result.fit, measure.key)
    is_only_error = model.row_level and len(model.row_level) == len(model.result.random)
    if value is None or (is_only_error and measure.key in ("icc", "r2_conditional")):
        return ""
    if measure.key == "sigma":
        return model.notation.estimate(value, None).value
    return model.notation.explained(value) if measure.bounded else model.notation.number(value)


def measures(model: Model) -> dict[str, Statistic]:
    declared = (*_CRITERIA, *model.outline.vocabulary.measures)
    found = {
        each.key: Statistic(fill(each.symbol), value)
        for each in declared
        if (value := measure_value(model, each))
    }
    fit, notation = model.result.fit, model.notation
    if fit.r2 is not None and fit.r2_ci:
        text = notation.correlation(fit.r2, fit.r2_ci, squared=True)
        found["r2_ci"] = Statistic(R2, text.value, notation.ci(text, fit.r2_ci.level))
    return found


def headline_measures(model: Model) -> dict[str, FitMeasure]:
    # A share of the variation of single trials is tiny however closely the rows are fitted.
    is_pooled = model.result.trials and not model.result.random
    return {
        each.key: each
        for each in model.outline.vocabulary.measures
        if each.headline and measure_value(model, each) and (each.of_errors or not is_pooled)
    }
