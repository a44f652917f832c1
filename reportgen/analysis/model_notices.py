"""Notices about one model. Each needs a departure large enough to matter, not only a small p."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analysis.fitting import FittedModel
from reportgen.analysis.results import ModelResult, Notice
from reportgen.analysis.robustness import influential_rows
from reportgen.stats import residuals
from reportgen.stats.distributions import chi2_test
from reportgen.support.arrays import Floats

SMALL_SAMPLE = 20
_ROWS_A_COEFFICIENT = 5
_FEW_EVENTS, _EVENTS_A_SLOPE = 10, 5
_FEW_CLUSTERS = 20
_EVIDENCE = 0.01
_CURVED_SHARE = 0.02
_SD_RATIO = 1.5
_SKEWNESS, _KURTOSIS = 1, 3
_VIF = 10
_DISPERSION = 1.25


def model_notices(model: FittedModel, result: ModelResult) -> list[Notice]:
    checks = [_size(model, result), _collinearity(model, result), _predictions(result)]
    if model.fit.perfect:
        message = (
            "The model fits the data exactly, so it has no intervals or tests. "
            "Check that the outcome was not computed from the predictors."
        )
        checks.append(iter([Notice("perfect-fit", message)]))
    else:
        checks += [
            _influence(model, result),
            _curvature(model),
            _errors(model, result),
            _dispersion(model, result),
        ]
    return [replace(notice, model=model.input.name) for check in checks for notice in check]


def _size(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    size = model.fit.basis.size
    if result.n < max(SMALL_SAMPLE, _ROWS_A_COEFFICIENT * size):
        message = (
            f"With {result.n} rows for {size} coefficients, estimates are imprecise and assumptions can hardly "
            "be checked. Collect more data, or treat the result as preliminary."
        )
        yield Notice("small-sample", message, value=result.n)
    if result.events is not None:
        rarer = min(result.events, result.n - result.events)
        if rarer < (needed := max(_FEW_EVENTS, _EVENTS_A_SLOPE * (size - 1))):
            other = "" if model.input.spec.estimator else ", or set 'estimator: firth'"
            message = (
                f"The rarer outcome occurs {rarer} times, and a model of this size needs {needed}, so odds "
                f"ratios are unstable. Use fewer predictors{other}."
            )
            yield Notice("few-events", message, value=rarer)
    if result.clusters is not None and result.clusters < _FEW_CLUSTERS:
        message = (
            f"With {result.clusters} clusters, cluster-robust intervals are only approximate. "
            "Collect more clusters, or use 'data.aggregate'."
        )
        yield Notice("few-clusters", message, value=result.clusters)


def _collinearity(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    design, vif = model.design, result.diagnostics.vif
    inflation = {t.key: vif.get(t.key, 1) ** (1 / len(design.columns_of(t))) for t in design.formula.terms}
    if inflated := tuple(key for key, value in inflation.items() if value > _VIF):
        largest = max(inflation.values())
        message = (
            f"The variance of {', '.join(inflated)} is inflated up to {largest:,.1f} times by the other "
            "predictors. Combine or drop overlapping predictors, or interpret them jointly."
        )
        yield Notice("collinearity", message, variables=inflated, value=largest)


def _predictions(result: ModelResult) -> Iterator[Notice]:
    for prediction in result.predictions:
        reasons = ["beyond the observed predictors"] * prediction.extrapolated
        reasons += ["outside the outcome's possible range"] * prediction.impossible
        if reasons:
            at = ", ".join(
                f"{k} = {v if isinstance(v, str) else format(v, 'g')}" for k, v in prediction.at.items()
            )
            message = (
                f"The prediction at {at} lies {' and '.join(reasons)}. "
                "Predict within the data, or choose a model that suits that range."
            )
            yield Notice("extrapolation", message, value=prediction.estimate)


def _influence(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    if cases := tuple(model.input.cases[influential_rows(model.fit)].tolist()):
        listed = ", ".join(map(str, cases[:10])) + (" and others" if len(cases) > 10 else "")
        subject = f"Data rows {listed} are" if len(cases) > 1 else f"Data row {listed} is"
        message = (
            f"{subject} influential (Cook's D above 1, or leverage 1). "
            "Check for entry errors, and read the robustness table."
        )
        yield Notice("influential", message, cases=cases, value=result.diagnostics.max_cooks_distance)


def _curvature(model: FittedModel) -> Iterator[Notice]:
    design, fit = model.design, model.fit
    highest = {
        part.base: max(other.power for other in design.formula.parts if other.base == part.base)
        for part in design.formula.parts
        if design.variables[part.variable].kind == "numeric"
    }
    about: list[tuple[str, ...]] = []

    def candidates() -> Iterator[Floats]:
        for base, power in highest.items():
            mean, sd = design.moments[base]
            standard = (design.base_values(base) - mean) / sd
            about.extend([(base.variable,)] * 2)
            yield (next_power := standard ** (power + 1))
            yield next_power * standard
        if highest and len(design.formula.predictors) > 1:
            about.append(())
            yield np.square(fit.basis.columns[:, 1:] @ fit.coordinates[1:])

    found = residuals.strongest_curvature(fit, candidates(), model.input.clusters)
    if found and found.p < _EVIDENCE and found.share > _CURVED_SHARE:
        variables = about[found.candidate]
        remedy = (
            f"Add a power of {variables[0]}, or take a logarithm."
            if variables
            else "Add a power or interaction."
        )
        message = f"The residuals curve along {variables[0] if variables else 'the fitted values'}. {remedy}"
        yield Notice("nonlinearity", message, variables=variables, value=found.share)


def _errors(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    if model.fit.likelihood:
        return
    spread, shape = result.diagnostics.breusch_pagan, result.diagnostics.shapiro_wilk
    two_valued = model.input.outcome.levels or np.isin(model.fit.y, (0, 1)).all()
    other = "set 'family: logistic'" if two_valued else "model ln of the outcome"
    suspect = spread and spread.p < _EVIDENCE and result.inference == "t"
    if suspect and (ratio := residuals.breusch_pagan(model.fit)[1]) > _SD_RATIO:
        message = f"The residuals' spread is unequal. Set 'standard_errors: hc3', or {other}."
        yield Notice("heteroscedasticity", message, value=ratio)
    if result.inference != "bca" and (shape.p < _EVIDENCE if shape else result.n > residuals.SHAPIRO_MOST):
        skewness, kurtosis = residuals.skewness_and_kurtosis(model.fit.pearson_residuals)
        if abs(skewness) > _SKEWNESS or kurtosis > _KURTOSIS:
            message = (
                f"The residuals are far from normal (skewness {skewness:.1f}, excess kurtosis {kurtosis:.1f}). "
                f"Set 'bootstrap: 5000', or {other}."
            )
            yield Notice("nonnormality", message, value=skewness)


def _dispersion(model: FittedModel, result: ModelResult) -> Iterator[Notice]:
    dispersion, df = result.fit.dispersion, model.fit.residual_df
    trusts_variance = result.family == "poisson" and result.inference in ("profile", "wald")
    if (
        trusts_variance
        and dispersion
        and dispersion > _DISPERSION
        and chi2_test(dispersion * df, df).p < _EVIDENCE
    ):
        message = (
            f"The counts vary {dispersion:.1f} times as much as a Poisson model allows, so its intervals are "
            "too narrow. Use 'family: negative_binomial'."
        )
        yield Notice("overdispersion", message, value=dispersion)
