"""A fitted model in, its coefficients, term tests, fit statistics and diagnostics out."""

import math
from dataclasses import replace

import numpy as np

from reportgen.analysis.fitting import FittedModel
from reportgen.analysis.results import Coefficient, Diagnostics, ModelResult, Ratio, TermResult
from reportgen.data.design import Coding, Design
from reportgen.stats import residuals
from reportgen.stats.basis import Basis, factorise, variance_inflation
from reportgen.stats.bootstrap import BootstrapInference
from reportgen.stats.distributions import r2_interval
from reportgen.stats.families.linear import total_sum_of_squares
from reportgen.stats.fit import FitStatistics
from reportgen.stats.inference import adjusted, orthonormal
from reportgen.stats.profile import profile
from reportgen.stats.results import Aliased, Test
from reportgen.support.arrays import Floats


def summarise(model: FittedModel) -> ModelResult:
    fit, spec, inference = model.fit, model.input.spec, model.inference
    test = test_against_smaller(model, np.eye(fit.basis.size)[1:])
    coefficients = coefficients_of(model)
    for key, beta in _betas(model).items():
        coefficients[key] = replace(coefficients[key], beta=beta)
    return ModelResult(
        formula=str(model.design.formula),
        family=spec.family,
        estimator=spec.estimator or ("maximum likelihood" if fit.likelihood else "least squares"),
        inference=inference.method,
        n=fit.n,
        events=int(fit.y.sum()) if model.input.family.outcome == "binary" else None,
        clusters=None if model.input.clusters is None else len(np.unique(model.input.clusters)),
        resamples=len(inference.draws) if isinstance(inference, BootstrapInference) else None,
        fit=_fit_statistics(model, test),
        test=test,
        coefficients=coefficients,
        terms=_terms(model),
        diagnostics=_diagnostics(model),
    )


def coefficients_of(model: FittedModel) -> dict[str, Coefficient]:
    keys = ["intercept", *(column.key for column in model.design.columns)]
    return {key: effect(model, row) for key, row in zip(keys, model.fit.basis.to_coefficients, strict=True)}


def effect(model: FittedModel, contrast: Floats) -> Coefficient:
    found = model.inference.estimate(contrast)
    # Noise of the factorisation would otherwise print as an estimate with sixteen decimals.
    noise = 1e-15 * float(np.linalg.norm(contrast) * np.linalg.norm(model.fit.coordinates))
    if abs(found.estimate) < max(1e-11 * found.se, 0 if found.ci else 10 * noise):
        found = replace(found, estimate=0.0)
    ratio = None
    if model.input.is_multiplicative:
        limits = (_exp(found.ci.low), _exp(found.ci.high)) if found.ci else (None, None)
        ratio = Ratio(_exp(found.estimate), *limits)
    return Coefficient(found.estimate, found.se, found.ci, found.test, ratio=ratio)


def _exp(value: float) -> float:
    return math.exp(value) if value < 700 else math.inf


def test_against_smaller(model: FittedModel, contrasts: Floats) -> Test | None:
    """A test of whole models. Like SPSS and Stata, a Wald model still uses the likelihood ratio for it."""
    inference = model.inference
    return (profile(model.fit, inference.level) if inference.method == "wald" else inference).joint_test(
        contrasts
    )


def _fit_statistics(model: FittedModel, test: Test | None) -> FitStatistics:
    fit, statistics = model.fit, model.input.family.statistics(model.fit)
    if fit.perfect:
        return statistics
    if test and model.inference.method == "t":
        statistics = replace(statistics, r2_ci=r2_interval(test, fit.n, model.inference.level))
    jacobian = float(fit.y.sum()) if model.design.formula.outcome.transform else 0.0
    log_likelihood, k = fit.log_likelihood - jacobian, fit.parameters
    aic = 2 * k - 2 * log_likelihood
    return replace(
        statistics,
        log_likelihood=log_likelihood,
        aic=aic,
        aicc=aic + 2 * k * (k + 1) / (fit.n - k - 1) if fit.n > k + 1 else None,
        bic=k * math.log(fit.n) - 2 * log_likelihood,
    )


def _terms(model: FittedModel) -> dict[str, TermResult]:
    design, fit = model.design, model.fit
    slopes, terms = fit.basis.to_coefficients[1:], {}
    for term in design.formula.terms:
        tested, ignored = slopes[design.columns_of(term)], slopes[design.columns_of(*design.relatives(term))]
        sr2 = None
        if fit.likelihood is None:
            own = adjusted(tested, ignored, fit.unscaled_covariance) if len(ignored) else tested
            sr2 = float(np.sum((orthonormal(own) @ fit.coordinates) ** 2)) / total_sum_of_squares(fit)
        terms[term.key] = TermResult(model.inference.joint_test(tested, ignored), sr2)
    return terms


def _is_additive(design: Design) -> bool:
    return all(len(term.parts) == 1 and term.parts[0].power == 1 for term in design.formula.terms)


def _recoded(design: Design, coding: Coding) -> Basis | None:
    try:
        return factorise(design.matrix(coding))
    except Aliased:
        return None


def standardized_contrasts(model: FittedModel) -> Floats | None:
    """Of the slopes with numeric predictors standardised, so per SD and at the means. None if that is another model."""
    design, own = model.design, model.fit.basis
    if _is_additive(design):
        parts = [column.term.parts[0] for column in design.columns]
        spreads = [1 if design.variables[p.variable].levels else design.moments[p.base][1] for p in parts]
        return np.asarray(own.to_coefficients[1:] * np.array(spreads)[:, None])
    basis = _recoded(design, "standardized")
    return basis.to_coefficients[1:] @ (basis.columns.T @ own.columns) if basis and own.spans(basis) else None


def _betas(model: FittedModel) -> dict[str, float]:
    fit = model.fit
    if fit.likelihood or (contrasts := standardized_contrasts(model)) is None:
        return {}
    betas = contrasts @ fit.coordinates / fit.y.std(ddof=1)
    return {column.key: float(beta) for column, beta in zip(model.design.columns, betas, strict=True)}


def _diagnostics(model: FittedModel) -> Diagnostics:
    design, fit = model.design, model.fit
    basis = fit.basis if _is_additive(design) else _recoded(design, "centered")
    vif = (
        {t.key: variance_inflation(basis, design.columns_of(t)) for t in design.formula.terms}
        if basis
        else {}
    )
    cooks = None if fit.perfect else float(np.nanmax(fit.cooks_distance))
    diagnostics = Diagnostics(cooks, float(fit.leverage.max()), vif)
    if fit.likelihood or fit.perfect:
        return diagnostics
    return replace(
        diagnostics,
        shapiro_wilk=residuals.shapiro_wilk(fit.pearson_residuals),
        breusch_pagan=residuals.breusch_pagan(fit)[0] if design.columns else None,
        durbin_watson=residuals.durbin_watson(fit.pearson_residuals),
    )
