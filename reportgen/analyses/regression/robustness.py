"""Refits a model under the remedies that apply, and compares the effects."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.notices import LARGE_SAMPLE
from reportgen.analyses.regression import mixed_refits
from reportgen.analyses.regression.effects import effect_rows, effects_of
from reportgen.analyses.regression.fitting import FittedModel, with_inference, without_resampling
from reportgen.analyses.regression.model_input import ModelInput
from reportgen.analyses.regression.results import Effect, Refit
from reportgen.analyses.regression.verdicts import MUCH_WIDER, Reported, compared, is_borderline, widening
from reportgen.errors import InputError
from reportgen.families.concerns import OVERDISPERSED
from reportgen.stats.distributions import critical_value
from reportgen.stats.results import Inestimable
from reportgen.stats.spread import has_thin_cells
from reportgen.support.arrays import Ints

# In a small sample, or where no remedy applies, the most influential row is left out.
# Past this size that only costs time.
_ALWAYS_REFIT_ROWS, _ALWAYS_REFIT_COLUMNS = 10_000, 30
_NOTABLE_DISTANCE = 0.5
_DECISIVE = 0.15  # of an estimate
UNDERDISPERSED = 0.5


def influential(model: FittedModel) -> Ints:
    """Cook's D above 1, or leverage 1. Under robust errors, the D of counts is divided by their dispersion."""
    fit = model.fit
    if not fit.influence:
        return np.zeros(0, dtype=np.intp)
    dispersion = fit.statistics(model.inference).dispersion if model.inference.is_robust else None
    distances = fit.influence.cooks_distance / max(dispersion or 1, 1)
    return np.flatnonzero((distances > 1) | np.isnan(distances))


def robustness(run: Run, model: FittedModel, reported: Reported, switched: bool) -> dict[str, Refit]:
    if model.fit.perfect or not model.design.columns:
        return {}
    others = dict(_other_models(run, model, switched))
    refits = {name: compared(other, reported) for name, other in others.items()}
    if widened := others.get("random_slopes"):
        refit = refits["random_slopes"]
        matters = (
            refit.changed or refit.follow_ups or widening(model.outline, reported.result, refit) > MUCH_WIDER
        )
        gain = widened.fit.step_test(model.fit, widened.inference) if matters else None
        pairs = zip(model.design.formula.random, widened.design.formula.random, strict=True)
        added = (term.variables[0] for old, new in pairs for term in new.terms if term not in old.terms)
        refits["random_slopes"] = replace(refit, slopes_added=tuple(dict.fromkeys(added)), gain=gain)
    if within := _within_units(run, model, reported):
        refits["within_units"] = within
    is_checked = bool(set(refits) - {"classical", "jackknife"}) and not is_borderline(
        (reported.result.effects[key] for key in model.outline.focal_terms), 1 - model.inference.level
    )
    refits |= dict(_without_some(run, model, reported, is_checked))
    if decisive := _without_decisive(run, model, reported, refits):
        refits["without_decisive"] = decisive
    outliers = _outliers(model)
    cases = set(model.input.cases[outliers].tolist())
    if cases and not any(cases <= set(each.cases_removed) for each in refits.values()):
        refits["without_outliers"] = _without(run, model, outliers, reported)
    return refits


def _without_decisive(
    run: Run, model: FittedModel, reported: Reported, refits: dict[str, Refit]
) -> Refit | None:
    """Cook's D weighs all coefficients at once, and can miss the one row that a finding rests on."""
    if model.design.n >= LARGE_SAMPLE or (shifts := model.fit.row_shifts()) is None:
        return None
    lost = {key for each in refits.values() if each.cases_removed for key in each.changed}
    tried = {each.cases_removed for each in refits.values()}
    for key, term in model.outline.focal_terms.items():
        found = reported.result.effects[key]
        is_clear = model.is_significant(found.test) and not is_borderline([found], 1 - model.inference.level)
        if key in lost or not (found.estimate and is_clear):
            continue
        (row,) = effect_rows(model, term, {}).values()
        moves = shifts @ (row @ model.fit.equations[0]) / found.estimate
        case = np.argmin(moves, keepdims=True)
        if moves[case[0]] < -_DECISIVE and tuple(model.input.cases[case].tolist()) not in tried:
            refit = _without(run, model, case, reported)
            if (
                refit.effects
                and key in refit.changed
                and not is_borderline([refit.effects[key]], 1 - model.inference.level)
            ):
                return refit
    return None


def _outliers(model: FittedModel) -> Ints:
    """By Bonferroni’s test of the studentised residuals, at .05. They can hide an effect without being influential."""
    fit, influence, n = model.fit.least_squares, model.fit.influence, model.design.n
    df = n - model.fit.data.basis.size - 1
    if fit is None or influence is None or influence.leverage is None or df < 1 or is_large(model):
        return np.zeros(0, dtype=np.intp)
    own = fit.residuals**2 / np.where(influence.leverage < 1, 1 - influence.leverage, np.inf)
    return np.flatnonzero(own * df > critical_value(1 - 0.05 / n, df) ** 2 * (fit.residual_sum - own))


def is_large(model: FittedModel) -> bool:
    return model.design.n > _ALWAYS_REFIT_ROWS or len(model.design.columns) > _ALWAYS_REFIT_COLUMNS


def _without_some(
    run: Run, model: FittedModel, reported: Reported, is_checked: bool
) -> Iterator[tuple[str, Refit]]:
    """The influential rows or units, or else the most influential one."""
    influence, design = model.fit.influence, model.design
    if not influence:
        return
    if len(flagged := influential(model)):
        defined = removable(model, flagged)
        yield "without_influential", _without(run, model, defined if len(defined) else flagged, reported)
        # A row that is alone in its group says nothing about the other groups.
        if len(defined) or not any(design.variables[name].levels for name in design.formula.predictors):
            return
    if is_large(model):
        return
    try:
        of_clusters = model.fit.cluster_distances()
    except Inestimable:
        return
    distances = influence.cooks_distance if of_clusters is None else of_clusters
    if np.isnan(distances).all():
        return
    if not is_checked or design.n < LARGE_SAMPLE or np.nanmax(distances) > _NOTABLE_DISTANCE:
        # Two rows of a cell tie, and the order of the rows must not choose between them.
        tied = np.flatnonzero(np.round(distances, 10) == np.nanmax(np.round(distances, 10)))
        is_of_rows = of_clusters is None and not influence.grouping
        most = tied[np.argsort(model.fit.data.y[tied])[-1:]] if is_of_rows else tied[:1]
        cluster = model.input.plan.spec.cluster
        yield "without_most_influential", _without(run, model, most, reported, unmask=True, cluster=cluster)


def _within_units(run: Run, model: FittedModel, reported: Reported) -> Refit | None:
    """A model of grouped rows blends the slopes within and between units, which matters only if they differ."""
    if not (found := mixed_refits.blended(model)):
        return None
    grouping, units, names = found
    with suppress(Inestimable, InputError):
        refitted = _with_unit_means(run, model.input, units)
        if refitted.is_significant(mixed_refits.means_test(refitted, names)):
            refit = replace(compared(refitted, reported), means_added={grouping: tuple(names)})
            apart = [] if refit.singular else list(mixed_refits.between_units(refitted, names))
            if apart and any(each.terms for each in model.design.formula.random):
                plain = _without_random_slopes(run, model, units, names)
                apart = [each for each in apart if _agree(each[1], plain.get(each[0]))]
            return replace(
                refit,
                between={name: between for name, between, _ in apart},
                gap_tests={name: test for name, _, test in apart},
            )
    return None


def _with_unit_means(run: Run, model: ModelInput, units: Ints) -> FittedModel:
    other = mixed_refits.with_means(model, units)
    return with_inference(run, other, other.family.fit(other.data()), hc3=False)


def _without_random_slopes(run: Run, model: FittedModel, units: Ints, names: list[str]) -> dict[str, Effect]:
    """The effects between units. Random slopes can feign one that the units' own means do not show."""
    formula = model.design.formula
    intercepts = tuple(replace(each, terms=()) for each in formula.random if each.intercept)
    refitted = _with_unit_means(run, model.input.with_formula(replace(formula, random=intercepts)), units)
    return {name: between for name, between, _ in mixed_refits.between_units(refitted, names)}


def _agree(one: Effect, other: Effect | None) -> bool:
    return bool(other and other.ci and other.ci.low < (one.estimate or 0) < other.ci.high)


def _other_models(run: Run, model: FittedModel, switched: bool) -> Iterator[tuple[str, FittedModel]]:
    """Those that can be fitted, such as a negative binomial model if the counts have any overdispersion."""
    original, fit = model.input, model.fit
    families = {} if fit.data.happens_once else original.family.alternatives
    others = {name: replace(original, family=family) for name, family in families.items()}
    if with_slopes := mixed_refits.with_random_slopes(model):
        others["random_slopes"] = with_slopes
    if switched:
        yield "classical", with_inference(run, original, fit, hc3=False)
    elif _doubts_variance(model) and not model.inference.is_robust and fit.diagnostics().max_leverage != 1:
        yield "hc3", with_inference(run, original, fit, hc3=True)
    elif (
        model.inference.resamples
        and fit.least_squares
        and fit.data.clusters is None
        and fit.diagnostics().max_leverage != 1
    ):
        yield "hc3", without_resampling(run, original, fit, hc3=True)
    elif model.inference.resamples and fit.data.clusters is not None:
        with suppress(Inestimable):
            yield "jackknife", without_resampling(run, original, fit, hc3=False)
    for name, other in others.items():
        try:
            refitted = with_inference(run, other, other.family.fit(other.data(fit.data.basis)), hc3=False)
            effects_of(refitted)
        except (Inestimable, InputError):
            continue
        yield name, refitted


def _doubts_variance(model: FittedModel) -> bool:
    """Least squares does if HC3 can tell; counts do if their dispersion is off, short of making them switch."""
    if model.fit.least_squares:
        return not has_thin_cells(model.fit.data.basis)
    statistics = model.fit.statistics(model.inference)
    if statistics.theta is not None:  # its variance function is an assumption too
        return True
    dispersion = None if model.fit.data.random else statistics.dispersion
    most = np.inf if model.fit.data.happens_once else OVERDISPERSED
    return dispersion is not None and not UNDERDISPERSED <= dispersion <= most


def removable(model: FittedModel, flagged: Ints) -> Ints:
    """Without a row of leverage 1 some coefficient is undefined, which would hide what the others do."""
    influence = model.fit.influence
    return flagged[~np.isnan(influence.cooks_distance[flagged])] if influence else flagged


def on_fewer_rows(run: Run, model: FittedModel, kept: Ints) -> FittedModel | None:
    """None if it cannot be fitted to them."""
    original, data = model.input, model.fit.data
    if len(kept) > data.basis.size and np.ptp(data.y[kept]):
        with suppress(Inestimable, InputError):
            fit = original.family.fit(original.data(kept=kept))
            return with_inference(
                run, original.averaged_over(kept), fit, model.inference.method == "hc3", kept
            )
    return None


def _without(
    run: Run,
    model: FittedModel,
    removed: Ints,
    reported: Reported,
    unmask: bool = False,
    cluster: str | None = None,
) -> Refit:
    """`removed` are rows or, where influence is by unit or `cluster` is given, units.

    Two outliers side by side hide each other. With `unmask`, rows that become influential are left out too, unless
    a conclusion has changed already.
    """
    assert model.fit.influence
    data, grouping = model.fit.data, cluster or model.fit.influence.grouping
    units = data.clusters if cluster and data.clusters is not None else np.arange(len(data.y))
    units = next((block.units for block in data.random if block.grouping == grouping), units)
    kept = np.flatnonzero(~np.isin(units, removed))
    refit = Refit(len(kept), (), None, ())
    if refitted := on_fewer_rows(run, model, kept):
        with suppress(Inestimable, InputError):
            refit = compared(refitted, reported)
        if (
            unmask
            and not (grouping or refit.changed)
            and len(masked := removable(refitted, influential(refitted)))
        ):
            return _without(run, model, np.union1d(removed, kept[masked]), reported)
    if grouping:
        first = (int(model.input.cases[units == each].min()) for each in removed)
        return replace(refit, units_removed={grouping: len(removed)}, unit_cases=tuple(sorted(first)))
    return replace(refit, cases_removed=tuple(model.input.cases[removed].tolist()))
