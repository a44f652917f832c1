"""Ways in which a model can miss its data: curves, floors and runaway counts."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import PileUp
from reportgen.stats.residuals import LEAST_SHARE, skewness_and_kurtosis
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats, Ints, Mask

_MOST_CURVED = 3
_LONG_TAIL = 0.75  # a skewness
_END = 0.2  # of the rows
_PILED = 0.25  # of the rows
_SCALE_POINTS = 11
_OVERSHOT = 1.5


def _least_share(model: FittedModel, overall: Test | None) -> float:
    """Residuals of events, categories and small counts are nearly all noise: even the model explains little."""
    if model.outline.outcome_kind == "measure" or model.fit.data.trials is not None:
        return LEAST_SHARE
    explained = overall.value / model.design.n if overall and overall.name == "chi2" else 1
    return min(LEAST_SHARE / 2, explained / 4)


def curvature(model: FittedModel, overall: Test | None, kept: Ints | slice = slice(None)) -> Iterator[Notice]:
    """The predictor that curves most, then any other that does so too. `overall` tests the whole model.

    A model that was fitted to only some rows has them in `kept`.
    """
    curved, shares = list[str](), list[float]()
    while len(curved) < _MOST_CURVED:
        names: list[str | None] = []
        found = model.fit.curvature(_noting(_candidates(model, curved, kept, with_fitted=not shares), names))
        if not found:
            break
        name = names[found.candidate]
        # The text describes the shape of a fitted curve, so less evidence against it is worth telling.
        is_curve = name is not None and model.design.is_curved(name)
        if not found.is_clear(_least_share(model, overall), alpha=0.05 if is_curve else 0.01):
            break
        # A curve along the fitted values is told only if no predictor has one of its own.
        shares = [found.share, *shares] if name and not curved else [*shares, found.share]
        curved += [name] if name else []
    if curved:
        has_power = model.design.is_curved(curved[0])
        is_transformed = model.design.bases(curved[0])[0].transform
        if has_power and is_transformed:
            remedy = "A factor of its values may fit better than a further power."
        elif has_power:
            remedy = "A transformation, or a factor of its values, may fit better than a further power."
        elif is_transformed:
            remedy = "Add the next power."
        else:
            remedy = "Add the next power, or transform the predictor."
        message = f"The residuals curve along {', '.join(curved)}. {remedy}"
        yield Notice("nonlinearity", message, variables=tuple(curved), value=shares[0])
    elif shares:
        message = "The residuals curve along the fitted values. Add a power or an interaction."
        yield Notice("nonlinearity", message, value=shares[0])


def _noting(candidates: Iterator[tuple[str | None, Floats]], names: list[str | None]) -> Iterator[Floats]:
    for name, column in candidates:
        names.append(name)
        yield column


def _candidates(
    model: FittedModel, skipped: list[str], kept: Ints | slice, with_fitted: bool
) -> Iterator[tuple[str | None, Floats]]:
    """The columns that a curve would need, each after its predictor. They are made one at a time, to save memory."""
    design = model.design
    highest = {
        part.base: max(other.power for other in design.formula.parts if other.base == part.base)
        for part in design.formula.parts
        if not design.variables[part.variable].levels and part.variable not in skipped
    }
    for base, power in highest.items():
        mean, sd = design.moments[base]
        standard = (design.base_values(base)[kept] - mean) / sd
        columns = [next_power := standard ** (power + 1), next_power * standard]
        if skewness_and_kurtosis(standard)[0] > _LONG_TAIL:  # powers would then see only the tail
            columns.append(np.sqrt(standard - standard.min()))
        if power > 1:  # a steep end beside a plateau needs two powers at once, and either alone would miss it
            low, high = np.quantile(standard, [_END, 1 - _END])
            columns += [np.minimum(standard, low), np.maximum(standard, high)]
        # None may differ from some, as of a count.
        if np.mean(at_floor := standard == standard.min()) >= _PILED:
            columns.append(at_floor.astype(float))
        yield from ((base.variable, column) for column in columns)
        yield from ((base.variable, next_power * rows[kept]) for rows in _own_curves(model, base.variable))
    if highest and len(design.formula.predictors) > 1 and with_fitted and not model.categories:
        basis = model.fit.data.basis
        slopes = model.fit.equations[0][1:] @ model.fit.coordinates
        yield None, np.square(basis.columns[:, 1:] @ (basis.centered_design @ slopes))


def _own_curves(model: FittedModel, name: str) -> Iterator[Mask]:
    """The groups that have a curve of their own, whose misfits could cancel."""
    design = model.design
    curves = (
        term for term in design.formula.terms if any(p.variable == name and p.power > 1 for p in term.parts)
    )
    for other in dict.fromkeys(each for term in curves for each in term.variables):
        factor = design.variables[other]
        yield from (factor.values == index for index in range(len(factor.levels)))


def overshoot(model: FittedModel) -> float | None:
    """A few such rows dominate every fitted mean, which is an average over the rows."""
    fitted, y = model.fit.fitted_values, model.fit.data.y
    if model.outline.outcome_kind != "count" or fitted is None:
        return None
    return float(fitted.max()) if fitted.sum() > _OVERSHOT * y.sum() and fitted.max() > 2 * y.max() else None


def pile_up(model: FittedModel) -> PileUp | None:
    """The ends of a short rating scale are often chosen, and are no limit that hides other values."""
    if model.outline.outcome_kind != "measure" or model.fit.perfect:
        return None
    y = model.outline.outcome.values
    low, high = (float(np.mean(y == end)) for end in (y.min(), y.max()))
    is_long_scale = len(np.unique(y)) > _SCALE_POINTS or (
        max(low, high) > 1 / 2 and np.ptp(y) > _SCALE_POINTS
    )
    is_piled = max(low, high) >= _PILED and is_long_scale and len(np.unique(y)) > 2
    return PileUp(high > low, max(low, high), float(y.max() if high > low else y.min())) if is_piled else None
