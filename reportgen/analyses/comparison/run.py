"""Compares models that were fitted to the same rows."""

import math
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from reportgen.analyses.comparison.results import ComparedModel, ComparisonResult, Reranking, Step
from reportgen.analyses.kind import Run
from reportgen.analyses.regression.fitting import FittedModel, failures_explained, without_resampling
from reportgen.analyses.regression.results import ModelResult, Refit
from reportgen.analyses.regression.robustness import influential, on_fewer_rows, removable
from reportgen.stats.results import Inestimable, Test


def run_comparisons(run: Run) -> dict[str, ComparisonResult]:
    fitted, results = run.prepared["models"].models, {}
    for name, spec in run.study.spec.comparisons.items():
        if all(key in fitted for key in spec.models):
            with run.problems.collect(run.study.place("comparisons", name)):
                models = {key: fitted[key] for key in spec.models}
                found = results[name] = _compare(models, run.results["models"])
                if found.nested:
                    results[name] = _retested(run, models, found)
                elif found.best:
                    results[name] = replace(found, without_influential=_reranking(run, models))
    return results


def _reranking(run: Run, models: dict[str, FittedModel]) -> Reranking | None:
    first = next(iter(models.values()))
    if any(model.fit.data.random for model in models.values()):
        return None  # their influence is by unit
    removed = np.unique(np.concatenate([removable(each, influential(each)) for each in models.values()]))
    if not len(removed):
        return None
    kept, criteria = np.setdiff1d(np.arange(first.design.n), removed), {}
    for name, model in models.items():
        refitted = on_fewer_rows(run, model, kept)
        if not refitted or (aicc := refitted.fit.statistics(refitted.inference).aicc) is None:
            return None
        criteria[name] = aicc
    deltas = {name: aicc - min(criteria.values()) for name, aicc in criteria.items()}
    return Reranking(tuple(first.input.cases[removed].tolist()), deltas)


def _retested(run: Run, models: dict[str, FittedModel], found: ComparisonResult) -> ComparisonResult:
    first, *_, last = models
    reported = {first: run.results["models"][first].test} | {
        name: step.test for name, step in found.steps.items()
    }
    changed: dict[str, dict[str, Test]] = {name: {} for name in models}
    for remedy, refit in run.results["models"][last].robustness.items():
        refitted = [_under(run, model, remedy, refit) for model in models.values()]
        for index, (name, model) in enumerate(zip(models, refitted, strict=True)):
            test = _test_of(model, refitted[index - 1] if index else model) if model else None
            if test and models[name].is_significant(test) != models[name].is_significant(reported[name]):
                changed[name][remedy] = test
    steps = {name: replace(step, changed=changed[name]) for name, step in found.steps.items()}
    return replace(found, steps=steps, first_changed=changed[first])


def _test_of(model: FittedModel, before: FittedModel | None) -> Test | None:
    """The first step has only itself before it, and is tested as a whole."""
    with suppress(Inestimable):
        if before is model:
            return model.fit.overall_test(model.inference)
        return model.fit.step_test(before.fit, model.inference) if before else None
    return None


def _under(run: Run, model: FittedModel, remedy: str, refit: Refit) -> FittedModel | None:
    """Only other standard errors and fewer rows apply to every step."""
    if refit.cases_removed:
        return on_fewer_rows(run, model, np.flatnonzero(~np.isin(model.input.cases, refit.cases_removed)))
    if remedy not in ("hc3", "classical"):
        return None
    return without_resampling(run, model.input, model.fit, remedy == "hc3")


def _compare(models: dict[str, FittedModel], results: dict[str, ModelResult]) -> ComparisonResult:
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
    return ComparisonResult(next(iter(models.values())).design.n, bool(steps), best, compared, steps)


def _in_original_units(model: FittedModel) -> tuple[float | None, float | None]:
    """R² and the RMSE of left-out rows, with Duan's (1983) smearing for an ln outcome."""
    fit, observed = model.fit, model.outline.outcome.values
    if fit.least_squares is None:
        return None, None
    residuals, left_out = fit.least_squares.residuals, fit.left_out_residuals()
    smearing = math.log(np.exp(residuals).mean()) if fit.data.logged else 0.0
    with np.errstate(over="ignore"):
        fitted, unseen = (
            math.nan
            if errors is None
            else float(np.mean((observed - model.in_outcome_units(fit.data.y - errors + smearing)) ** 2))
            for errors in (residuals, left_out)
        )
    return 1 - fitted / float(observed.var()), math.sqrt(unseen) if math.isfinite(unseen) else None


def _is_step(smaller: FittedModel, larger: FittedModel) -> bool:
    scales = {
        (each.design.formula.outcome, each.input.family.name, each.input.plan.spec.exposure)
        for each in (smaller, larger)
    }
    return len(scales) == 1 and larger.fit.extends(smaller.fit)


def _steps(models: dict[str, FittedModel], results: dict[str, ModelResult]) -> dict[str, Step]:
    if not all(_is_step(*pair) for pair in pairwise(models.values())):
        return {}
    steps = {}
    for before, after in pairwise(models):
        old, new = results[before].fit.r2, results[after].fit.r2
        with failures_explained(models[after].input):
            test = models[after].fit.step_test(models[before].fit, models[after].inference)
        steps[after] = Step(None if old is None or new is None else max(new - old, 0.0), test)
    return steps
