"""A fitted model in, its coefficients, term tests, fit statistics and diagnostics out."""

from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.effect_sizes import betas, is_additive, recoded, semipartial_r2
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import Coefficient, ModelResult, TermResult
from reportgen.stats.basis import variance_inflation


def summarise(model: FittedModel) -> ModelResult:
    fit, design, inference, data = model.fit, model.design, model.inference, model.fit.data
    coefficients = {} if model.categories else coefficients_of(model)
    for key, beta in betas(model).items():
        coefficients[key] = replace(coefficients[key], beta=beta)
    return ModelResult(
        formula=str(design.formula),
        family=model.input.family.name,
        estimator=model.input.plan.spec.estimator
        or model.outline.vocabulary.estimation.removeprefix("ordinary "),
        inference=inference.method,
        n=design.n,
        events=int(model.outline.outcome.values.sum()) if model.outline.outcome_kind == "event" else None,
        clusters=None if data.clusters is None else int(data.clusters.max()) + 1,
        resamples=inference.resamples,
        fit=fit.statistics(inference),
        test=fit.overall_test(inference),
        coefficients=coefficients,
        terms=_terms(model),
        diagnostics=replace(
            fit.diagnostics(),
            vif=_variance_inflation(model),
            threshold_slopes=fit.threshold_slopes(inference.level),
        ),
        perfect=fit.perfect,
        trials=None if data.trials is None else int(data.trials.sum()),
        centers={
            replace(part, power=1).key: design.origin(part) for part in design.formula.parts if part.centered
        },
        equations={key: coefficients_of(model, index) for index, key in enumerate(model.categories)},
        thresholds={
            "|".join(data.categories[index] for index in parameter.between): inference.estimate(
                parameter.contrast
            )
            for parameter in fit.other_parameters
        },
        random=fit.random_effects(),
    )


def coefficients_of(model: FittedModel, equation: int = 0) -> dict[str, Coefficient]:
    keys = ["intercept", *(column.key for column in model.design.columns)]
    rows = zip(keys, np.eye(len(keys)), strict=True)
    return {
        key: model.estimate(row, equation)
        for key, row in rows
        if key != "intercept" or model.fit.has_intercept
    }


def _terms(model: FittedModel) -> dict[str, TermResult]:
    design, terms = model.design, {}
    slopes = np.eye(len(design.columns) + 1)[1:]
    for term in design.formula.terms:
        tested = model.in_all_equations(slopes[design.columns_of(term)])
        ignored = model.in_all_equations(slopes[design.columns_of(*design.relatives(term))])
        # With robust errors, the Type II test of a lower-order term is of a precision-weighted average.
        meaningless = len(ignored) > 0 and model.inference.is_robust
        test = None if meaningless else model.inference.joint_test(tested, ignored)
        terms[term.key] = TermResult(test, semipartial_r2(model, tested, ignored))
    return terms


def _variance_inflation(model: FittedModel) -> dict[str, float]:
    design = model.design
    basis = model.fit.data.basis if is_additive(design) else recoded(design, "centered")
    return (
        {term.key: variance_inflation(basis, design.columns_of(term)) for term in design.formula.terms}
        if basis
        else {}
    )
