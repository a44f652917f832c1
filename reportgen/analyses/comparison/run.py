"""Compares models that were fitted to the same rows."""

import math
from itertools import pairwise

import numpy as np

from reportgen.analyses.results import ComparedModel, ComparisonResult, ModelResult, Step
from reportgen.analysis.fitting import FittedModel
from reportgen.analysis.summary import test_against_smaller
from reportgen.support.arrays import Floats


def compare(models: dict[str, FittedModel], results: dict[str, ModelResult]) -> ComparisonResult:
    criteria = {name: aicc for name in models if (aicc := results[name].fit.aicc) is not None}
    if len(criteria) < len(models):
        criteria = {}
    best = min(criteria, key=lambda name: round(criteria[name], 8), default=None)
    deltas = {name: max(aicc - min(criteria.values()), 0.0) for name, aicc in criteria.items()}
    total = sum(math.exp(-delta / 2) for delta in deltas.values())
    compared = {}
    for name, model in models.items():
        fit, delta = results[name].fit, deltas.get(name)
        weight = None if delta is None else math.exp(-delta / 2) / total
        compared[name] = ComparedModel(fit.aic, fit.aicc, fit.bic, delta, weight, *_in_original_units(model))
    steps = _steps(models, results)
    return ComparisonResult(next(iter(models.values())).fit.n, bool(steps), best, compared, steps)


def _in_original_units(model: FittedModel) -> tuple[float | None, float | None]:
    """R² and leave-one-out RMSE, with Duan's (1983) smearing for an ln outcome."""
    fit, observed = model.fit, model.input.outcome.values
    if fit.likelihood:
        return None, None
    residuals = fit.pearson_residuals
    smearing = math.log(np.exp(residuals).mean()) if model.design.formula.outcome.transform else 0.0
    with np.errstate(over="ignore"):
        fitted, left_out = (
            float(np.mean((observed - model.in_outcome_units(fit.y - errors + smearing)) ** 2))
            for errors in (residuals, residuals / fit.slack)
        )
    return 1 - fitted / float(observed.var()), math.sqrt(left_out) if math.isfinite(left_out) else None


def _added_contrasts(smaller: FittedModel, larger: FittedModel) -> Floats | None:
    scales = {
        (m.design.formula.outcome, m.input.spec.family, m.input.spec.exposure) for m in (smaller, larger)
    }
    return larger.fit.basis.complement_of(smaller.fit.basis) if len(scales) == 1 else None


def _steps(models: dict[str, FittedModel], results: dict[str, ModelResult]) -> dict[str, Step]:
    steps = {}
    for before, after in pairwise(models):
        added = _added_contrasts(models[before], models[after])
        if added is None:
            return {}
        old, new = results[before].fit.r2, results[after].fit.r2
        gain = None if old is None or new is None else max(new - old, 0.0)
        steps[after] = Step(gain, test_against_smaller(models[after], added))
    return steps
