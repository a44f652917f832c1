"""Ways in which a model can miss its data: curves, unequal cells, floors and runaway counts."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import PileUp
from reportgen.stats.residuals import skewness_and_kurtosis
from reportgen.stats.spread import has_thin_cells
from reportgen.support.arrays import Floats

_MOST_CURVED = 3
_LONG_TAIL = 0.75  # a skewness
_CELL_RATIO, _CELL_P = 3, 0.001
_PILED = 0.25  # of the rows
_SCALE_POINTS = 11
_OVERSHOT = 1.5


def curvature(model: FittedModel) -> Iterator[Notice]:
    """The predictor that curves most, then any other that does so too."""
    is_discrete = model.outline.outcome_kind in ("event", "count") and model.fit.data.trials is None
    curved, shares = list[str](), list[float]()
    while len(curved) < _MOST_CURVED:
        found = model.fit.curvature(column for _, column in _candidates(model, curved))
        if not found:
            break
        name, _ = next(islice(_candidates(model, curved), found.candidate, None))
        # The text describes the shape of a fitted curve, so less evidence against it is worth telling.
        is_curve = any(part.variable == name and part.power > 1 for part in model.design.formula.parts)
        if not found.is_clear(is_discrete, alpha=0.05 if is_curve else 0.01):
            break
        shares.append(found.share)
        if not name:
            break
        curved.append(name)
    if curved:
        message = f"The residuals curve along {' and '.join(curved)}. Add the next power, or transform the predictor."
        yield Notice("nonlinearity", message, variables=tuple(curved), value=shares[0])
    elif shares:
        message = "The residuals curve along the fitted values. Add a power or an interaction."
        yield Notice("nonlinearity", message, value=shares[0])


def _candidates(model: FittedModel, skipped: list[str]) -> Iterator[tuple[str | None, Floats]]:
    """The columns that a curve would need, each after its predictor. They are made one at a time, to save memory."""
    design = model.design
    highest = {
        part.base: max(other.power for other in design.formula.parts if other.base == part.base)
        for part in design.formula.parts
        if not design.variables[part.variable].levels and part.variable not in skipped
    }
    for base, power in highest.items():
        mean, sd = design.moments[base]
        standard = (design.base_values(base) - mean) / sd
        columns = [next_power := standard ** (power + 1), next_power * standard]
        if skewness_and_kurtosis(standard)[0] > _LONG_TAIL:  # powers would then see only the tail
            columns.append(np.sqrt(standard - standard.min()))
        # None may differ from some, as of a count.
        if np.mean(at_floor := standard == standard.min()) >= _PILED:
            columns.append(at_floor.astype(float))
        yield from ((base.variable, column) for column in columns)
    if highest and len(design.formula.predictors) > 1 and not (model.categories or skipped):
        basis = model.fit.data.basis
        slopes = model.fit.equations[0][1:] @ model.fit.coordinates
        yield None, np.square(basis.columns[:, 1:] @ (basis.centered_design @ slopes))


def unequal_cells(model: FittedModel) -> Iterator[Notice]:
    """Where the residuals are no guide: random effects can absorb the spread, and thin cells distort it."""
    data = model.fit.data
    is_thin = has_thin_cells(data.basis) and not model.inference.is_robust
    if not (model.outline.is_experiment and (data.random or is_thin)):
        return
    factors = np.array([model.design.variables[name].values for name in model.outline.focus])
    cell = np.unique(factors, axis=1, return_inverse=True)[1].ravel()
    cells = [own for index in range(cell.max() + 1) if np.ptp(own := model.fit.data.y[cell == index])]
    spreads = [float(own.std(ddof=1)) for own in cells]
    if len(cells) < 2 or (ratio := max(spreads) / min(spreads)) <= _CELL_RATIO:
        return
    from scipy.stats import bartlett  # slow to import

    if bartlett(*cells).pvalue < _CELL_P:
        message = (
            f"The SD of one cell is {ratio:.1f} times that of another, but the model pools them. If the spread grows "
            "with the mean, model ln of the outcome"
            + ("; or else put 'cluster' in place of the random effects." if data.random else ".")
        )
        yield Notice("heteroscedasticity", message, value=ratio)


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
    y = model.fit.data.y
    low, high = (float(np.mean(y == end)) for end in (y.min(), y.max()))
    is_piled = max(low, high) >= _PILED and len(np.unique(y)) > _SCALE_POINTS
    return PileUp(high > low, max(low, high)) if is_piled else None
