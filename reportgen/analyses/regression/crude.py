"""Each predictor on its own, on the model's rows and with its method of inference."""

import math
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cache

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.regression.curves import significant_sign
from reportgen.analyses.regression.effects import effect, effects_of, mean_slope
from reportgen.analyses.regression.fitting import FittedModel, is_automatic, with_formula, with_inference
from reportgen.analyses.regression.recentering import at_means
from reportgen.analyses.regression.results import Breakdown, Effect, ModelResult
from reportgen.analyses.regression.robustness import is_large
from reportgen.analyses.regression.summary import coefficients_of
from reportgen.errors import InputError
from reportgen.formula.terms import Term
from reportgen.stats.results import IndispensableUnit, Inestimable

_SIGNLESS = 0.5  # an adjusted effect with a larger p has vanished rather than turned
_SUGGESTIVE = 0.2  # a p value
_LEAST_RAW_Z = 1.2
_CLEAR = 0.003  # a p value
_HINT = 3  # a raw z, from which no fit is needed to know that the association shows


def _alone(run: Run, model: FittedModel, name: str) -> FittedModel:
    def own(terms: tuple[Term, ...]) -> tuple[Term, ...]:
        return tuple(term for term in terms if term.variables == (name,))

    formula = model.design.formula
    random = (replace(each, terms=own(each.terms)) for each in formula.random)
    kept = tuple(each for each in random if each.intercept or each.terms)
    alone = with_formula(run, model, replace(formula, terms=own(formula.terms), random=kept))
    # What the other predictors explain is overdispersion once they are left out. Among trials it would
    # depend on how they were grouped into rows.
    is_of_counts = alone.outline.outcome_kind == "count"
    if is_of_counts and is_automatic(run, alone.input) and alone.fit.reason_for_hc3():
        with suppress(IndispensableUnit):
            return with_inference(run, alone.input, alone.fit, hc3=True)
    return alone


def with_crude(run: Run, model: FittedModel, result: ModelResult) -> ModelResult:
    names = dict.fromkeys(term.variables[0] for term in model.design.formula.terms if len(term.parts) == 1)
    fits = {name: _alone(run, model, name) for name in names}
    found = {key: each for fit in fits.values() for key, each in coefficients_of(fit).items()}
    found.pop("intercept", None)
    effects = {key: each for fit in fits.values() for key, each in effects_of(fit).items()}
    if moved := result.recentered:
        at_mean = {
            key: each
            for fit in fits.values()
            for key, each in at_means(fit, coefficients_of(fit)).coefficients.items()
        }
        result = replace(result, recentered=replace(moved, crude={key: at_mean[key] for key in found}))
    return replace(result, crude=found, crude_effects=effects)


def of_lone_focus(run: Run, model: FittedModel) -> dict[str, Effect]:
    """Of one focal predictor among covariates, as in an analysis of covariance."""
    (name, *others), found = model.outline.focal_terms, {}
    if not (others or model.categories or (model.design.formula.random and is_large(model))):
        with suppress(InputError, Inestimable):
            found[name] = effect(_alone(run, model, name), model.outline.effect_terms[name], {})
    return found


def reversals(run: Run, model: FittedModel, effects: Mapping[str, Effect]) -> dict[str, Effect]:
    """The clear unadjusted effects whose sign is opposite to that of the adjusted one."""
    design, found, alpha = model.design, {}, 1 - model.inference.level
    if len(design.formula.predictors) < 2:
        return {}
    if model.categories:
        return dict(_reversals_in_equations(run, model, effects))
    for name in set(model.outline.focus) & set(effects):
        adjusted = signs(effects[name], _SIGNLESS)
        # A model is fitted only where the raw data already run the other way.
        found_levels = signs(effects[name], alpha) if effects[name].estimate is None else {}
        if not any(
            sign * _raw_sign(model, name, level, is_finding=bool(found_levels.get(level))) < 0
            for level, sign in adjusted.items()
        ):
            continue
        try:
            unadjusted = effect(_alone(run, model, name), model.outline.effect_terms[name], {})
        except InputError:
            continue
        # A finding that the raw data contradict needs less evidence from them.
        bar = _SUGGESTIVE if effects[name].estimate and model.is_significant(effects[name].test) else alpha
        # A level's observed mean can be seen to contradict it, with any p.
        is_belied = any(found_levels.get(level, 0) * sign < 0 for level, sign in signs(unadjusted, 1).items())
        if is_belied or any(adjusted[level] * sign < 0 for level, sign in signs(unadjusted, bar).items()):
            found[name] = unadjusted
    return {name: found[name] for name in effects if name in found}


def _reversals_in_equations(
    run: Run, model: FittedModel, effects: Mapping[str, Effect]
) -> Iterator[tuple[str, Effect]]:
    """Of a single estimate in a multinomial model, where it is significant both ways for some category."""
    alpha = 1 - model.inference.level

    def verdicts(found: Effect) -> list[int]:
        return [sign for each in (found.equations or {}).values() for sign in signs(each, alpha).values()]

    for name in (name for name in model.outline.focus if name in effects):
        adjusted = verdicts(effects[name])
        if any(adjusted) and len(model.design.variables[name].levels) <= 2 and not is_large(model):
            with suppress(InputError, Inestimable):
                unadjusted = effect(_alone(run, model, name), model.outline.effect_terms[name], {})
                if any(one * other < 0 for one, other in zip(adjusted, verdicts(unadjusted), strict=True)):
                    yield name, unadjusted


def with_reversed_stretches(run: Run, model: FittedModel, found: Breakdown) -> Breakdown:
    """Of a curve on its own that has other predictors to be adjusted for."""
    is_adjusted = len(model.design.formula.predictors) > 1 and not (model.categories or is_large(model))
    if not (is_adjusted and found.by == (found.of,)):
        return found
    with suppress(InputError, Inestimable):
        alone, probes = _alone(run, model, found.of), []
        for probe in found.probes:
            slope = mean_slope(alone, found.of, probe.values[found.of], probe.until or 0, {})
            turns = significant_sign(alone, slope) * significant_sign(model, probe.effect) < 0
            probes.append(replace(probe, unadjusted=slope if turns else None))
        return replace(found, probes=tuple(probes))
    return found


def emerging(run: Run, model: FittedModel, effects: Mapping[str, Effect]) -> dict[str, Effect]:
    """If adjustment brings out a finding or hides a clear one, the unadjusted effects of all plain predictors."""
    outline, terms = model.outline, model.design.formula.terms
    is_survey = all(term.is_main for term in terms) and not outline.covariates  # if its cells are unequal
    if (
        len(terms) < 2
        or (model.categories and is_large(model))
        or (outline.is_experiment and not is_survey)
        or (model.fit.data.random and (outline.is_experiment or is_large(model)))
    ):
        return {}
    qualifying = [
        term
        for key, term in outline.effect_terms.items()
        if not term.is_main and (len(term.parts) == 1 or model.is_significant(effects[key].test))
    ]
    plain = [
        name
        for name in outline.focus
        if name in effects and not any(name in term.variables for term in qualifying)
    ]

    @cache
    def unadjusted(name: str) -> Effect:
        return effect(_alone(run, model, name), outline.effect_terms[name], {})

    def emerges(name: str) -> bool:
        adjusted = effects[name]
        if model.categories or (model.fit.data.sizes is not None and not is_large(model)):
            # The raw data say little of categories, or of rows with unequal exposures.
            test = None if model.is_significant(adjusted.test) else unadjusted(name).test
            if test or model.categories:
                return test is not None and test.p < _CLEAR
        shows = any(abs(_raw_z(model, name, level)) > _HINT for level in adjusted.contrasts)
        if not model.is_significant(adjusted.test):
            return shows
        if shows or outline.is_experiment or model.fit.data.random:
            return False
        test, is_small = unadjusted(name).test, _extent(unadjusted(name)) < _extent(adjusted) / 2
        return is_small and test is not None and test.p > 2 * (1 - model.inference.level)

    try:
        return {name: unadjusted(name) for name in plain} if any(map(emerges, plain)) else {}
    except (InputError, Inestimable):
        return {}


def _extent(found: Effect) -> float:
    return float(np.ptp([0, *(each.estimate or 0 for each in found.contrasts.values())]))


def signs(found: Effect, alpha: float) -> dict[str, int]:
    """Of each of an effect's contrasts; 0 where it is not significant."""
    return {
        key: int(np.sign(each.estimate or 0)) if each.test and each.test.p < alpha else 0
        for key, each in found.contrasts.items()
    }


def _raw_sign(model: FittedModel, name: str, level: str, is_finding: bool) -> float:
    """0 if the raw association is too weak to be worth a fit."""
    z, data = _raw_z(model, name, level), model.fit.data
    # Within units, or with weights, the model's own test can be far stronger than this one.
    least = 0 if is_finding or data.random or data.sizes is not None else _LEAST_RAW_Z
    return float(np.sign(z)) if abs(z) > least else 0.0


def _raw_z(model: FittedModel, name: str, level: str) -> float:
    variable, data = model.design.variables[name], model.fit.data
    y = data.y if data.sizes is None else data.y / data.sizes
    if level:
        keys = [each.key for each in variable.levels]
        compared = np.isin(variable.values, [keys.index(level), keys.index(model.design.reference(name).key)])
        x, y = (variable.values[compared] == keys.index(level)).astype(float), y[compared]
    else:
        x = model.design.base_values(model.design.bases(name)[0])
    r = float(np.corrcoef(x, y)[0, 1]) if np.ptp(y) else 0.0
    return r * math.sqrt(len(y) / max(1 - r**2, 1e-12))
