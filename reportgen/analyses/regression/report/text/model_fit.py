"""How well a model fitted."""

import math
from collections.abc import Iterator

from reportgen.analyses.comparison.results import INDISTINGUISHABLE
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.equation import equation
from reportgen.analyses.regression.report.measures import R2_LABELS, headline_measures, measures
from reportgen.analyses.regression.report.model import METHOD_NAMES, Model
from reportgen.analyses.regression.robustness import UNDERDISPERSED
from reportgen.apa import numbers, wording
from reportgen.apa.notation import Printed, equals
from reportgen.apa.sentences import Sentence
from reportgen.apa.statistic_views import cohen_label
from reportgen.document.inlines import fill, joined, run

_NOTABLE_DISPERSION = 1.5


def fit(model: Model, subject: str | Sentence, brief: bool = False) -> Sentence | None:
    result, notation = model.result, model.notation
    if not model.design.columns:
        return _without_predictors(model, subject)
    if result.perfect:
        return Sentence("model.perfect", subject=subject, equation=equation(model))
    is_alone = isinstance(subject, str) and subject == "the model"
    if model.outline.is_experiment and is_alone and not (result.random or result.clusters):
        return None
    known = measures(model)
    statistics = [
        known[key if brief else f"{key}_ci" if f"{key}_ci" in known else key]._content()
        for key, measure in headline_measures(model).items()
        if not measure.of_errors
    ]
    statistics = statistics[:1] if brief else statistics
    # A null test that is mostly of covariates would seem to contradict the focal finding.
    is_diluted = is_alone and model.outline.covariates and not notation.significant(result.test)
    is_diluted = is_diluted and not ((result.fit.r2 or 0) > R2_LABELS[1] and result.inference in METHOD_NAMES)
    if (
        result.random
        or (not brief and len(result.effects) == 1 and result.fit.r2 is None)
        or (not brief and _is_one_null_curve(model))
        or result.test is None
        or is_diluted
        # Differences within clusters can be clear, yet explain little.
        or (is_alone and model.outline.is_experiment and result.clusters)
    ):
        return (
            Sentence("model.measures", subject=subject, statistics=joined(", ", statistics))
            if statistics
            else None
        )
    significant, test = notation.significant(result.test), sizes.sample_test(model, result.test)
    if result.trials:  # its N would count rows, just after the trials were counted
        test = notation.test(result.test)
    if (result.fit.r2 or 0) > R2_LABELS[1] and result.inference in METHOD_NAMES and not significant:
        # This tests the slopes, and may disagree with a large R².
        return Sentence("model.robust_fit", subject=subject, statistics=joined(", ", statistics), test=test)
    if result.fit.r2 is None:
        return Sentence(
            "model.fit",
            subject=subject,
            significant=significant,
            statistics=joined(", ", [test, *statistics]),
        )
    label = (
        cohen_label(result.fit.r2, R2_LABELS) if model.context.spec.report.effect_labels == "cohen" else None
    )
    return Sentence(
        "model.variance",
        subject=subject,
        significant=significant,
        statistics=joined(", ", [*statistics, test]),
        label=label,
        logged=model.log_outcome,
    )


def _is_one_null_curve(model: Model) -> bool:
    """Its finding has the test of the whole model."""
    is_null = not any(sizes.is_directed(model, each) for each in model.result.effects.values())
    return is_null and len(model.design.formula.predictors) == 1 < len(model.result.effects)


def as_rival(model: Model, comparison: str) -> str | Sentence:
    """A model that is described although it lost is said to have."""
    found = model.context.results.comparisons[comparison].models.get(model.id)
    has_lost = found and (found.delta_aicc or 0) > INDISTINGUISHABLE
    return Sentence("model.rival", name=model.name) if has_lost else model.name


def errors(model: Model) -> Iterator[Sentence]:
    """Overdispersion that led to robust errors is given with them. Events that happen once have none."""
    known = measures(model)
    is_once_only = model.arrays.happens_once
    if is_once_only and model.spec.exposure:
        yield Sentence("model.constant_rate", exposure=model.variable(model.spec.exposure).label)
    for measure in model.outline.vocabulary.measures:
        given = measure.key == "dispersion" and (
            model.result.robust_because or model.result.inference not in ("profile", "hc3") or is_once_only
        )
        is_assumed = measure.key == "dispersion" and model.result.inference == "profile"
        if measure.key == "ar1" and model.is_random_walk:
            yield Sentence("model.random_walk", where=())
        elif measure.of_errors and measure.key in known and not given:
            yield Sentence(
                "model.errors",
                meaning=fill(measure.meaning),
                symbol=fill(measure.symbol),
                value=known[measure.key].value,
                excess=is_assumed
                and (model.result.fit.dispersion or 0) > _NOTABLE_DISPERSION
                and all(each.code != "overdispersion" for each in model.notices),
                lacking=is_assumed and (model.result.fit.dispersion or 1) < UNDERDISPERSED,
            )


def final_fit(model: Model, name: str) -> Sentence | None:
    """Of the last step, whose gain has been tested already."""
    known = measures(model)
    statistics = [
        known.get(f"{key}_ci", known[key])._content()
        for key, measure in headline_measures(model).items()
        if not measure.of_errors
    ]
    if model.result.perfect or (model.result.test and not model.notation.significant(model.result.test)):
        return fit(model, name)
    return (
        Sentence("model.measures", subject=name, statistics=joined(", ", statistics)) if statistics else None
    )


def _without_predictors(model: Model, subject: str | Sentence) -> Sentence:
    icc = measures(model).get("icc")
    intercept = model.coefficients.get("intercept")
    text = intercept and sizes.printed(model, intercept)
    estimate = text and joined(", ", [equals(fill("*b*~0~"), text.value), model.notation.ci(text)])
    is_one_sample = (
        subject == "the model" and model.is_measure and not (model.result.random or model.log_outcome)
    )
    if is_one_sample and intercept and intercept.test and text and not model.design.formula.outcome.transform:
        mean = equals(fill("*M*"), sizes.Size(model, intercept).with_unit(text.value))
        statistics = joined(", ", [mean, model.notation.ci(text), model.notation.test(intercept.test)])
        return Sentence("model.one_sample", sign=sizes.sign(model, intercept), statistics=statistics)
    if model.outline.outcome_kind == "event" and intercept and intercept.ci and not model.spec.case_control:
        value, *limits = (
            numbers.bounded(1 / (1 + math.exp(-each)), 3)
            for each in (intercept.estimate, intercept.ci.low, intercept.ci.high)
        )
        probability = model.notation.ci(Printed(value, (limits[0], limits[1]), 3))
        whose = " where the random effects are zero" if model.result.random else ""
        estimate = run(
            estimate or (),
            f", in log odds, or a probability of {value}, ",
            probability,
            "," if whose else "",
            whose,
        )
    shares = _variance_shares(model)
    return Sentence(
        "model.no_predictors", subject=subject, intercept=estimate, icc=None if shares else icc, shares=shares
    )


def _variance_shares(model: Model) -> list[dict[str, str]]:
    """Of several groupings, whose one ICC would be their sum."""
    variances = {key: each.sd.get("intercept", 0) ** 2 for key, each in model.result.random.items()}
    if len(variances) < 2 or not (icc := model.result.fit.icc) or not model.is_measure:
        return []
    total = sum(variances.values()) / icc
    return [
        {"units": model.units(key).plural, "share": numbers.share(own / total)}
        for key, own in variances.items()
    ]


def has_plausible_intercept(model: Model) -> bool:
    found, outcome = model.coefficients.get("intercept"), model.context.results.descriptives[model.outcome.id]
    return found is not None and (outcome.min or 0) <= found.estimate <= (outcome.max or 0)


def _is_zero_near(model: Model, name: str) -> bool:
    values = model.arrays.values(name)
    reach = float(values.max() - values.min()) / 2
    return bool(values.min() - reach <= 0 <= values.max() + reach)


def gives_intercept(model: Model) -> bool:
    """Readers of a simple linear regression expect b₀ beside b₁, unless zero is far from the data."""
    result = model.result
    if len(result.coefficients) != 2 or result.fit.r2 is None or result.perfect or model.log_outcome:
        return False
    part = model.design.formula.parts[0]
    is_plain = not (part.transform or part.power > 1 or model.variable(part.variable).levels)
    return (
        is_plain
        and not model.context.is_year(part.variable)
        and (part.centered or _is_zero_near(model, part.variable))
    )


def intercept(model: Model) -> Sentence | None:
    if not gives_intercept(model):
        return None
    parts, result = model.design.formula.parts, model.result
    text = sizes.printed(model, result.coefficients["intercept"])
    value = equals(fill("*b*~0~"), wording.quantity(text.value, model.outcome.unit))
    return Sentence(
        "model.intercept",
        statistics=joined(", ", [value, model.notation.ci(text)]),
        centered=parts[0].centered,
        predictor=model.variable(parts[0].variable).label,
    )
