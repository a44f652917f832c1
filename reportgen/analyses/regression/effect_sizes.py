"""The standardised sizes that least squares has: β, sr², ηp² and d."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.results import Coefficient, Contrast
from reportgen.data.design import Coding, Design
from reportgen.stats.basis import Basis, factorise
from reportgen.stats.distributions import critical_value
from reportgen.stats.inference import adjusted, orthonormal
from reportgen.stats.results import Aliased, Interval
from reportgen.support.arrays import Floats

_LARGEST_EXACT_T = 30  # past it the noncentral t is slow, and all but normal


def _sum_of_squares(model: FittedModel, contrasts: Floats) -> float:
    return float(np.sum((orthonormal(contrasts) @ model.fit.coordinates) ** 2))


def partial_eta2(model: FittedModel, contrasts: Floats) -> float | None:
    if model.fit.least_squares is None or model.fit.perfect:
        return None
    own = _sum_of_squares(model, contrasts)
    return own / (own + model.fit.least_squares.residual_sum)


def semipartial_r2(model: FittedModel, tested: Floats, ignored: Floats) -> float | None:
    if model.fit.least_squares is None:
        return None
    own = adjusted(tested, ignored, np.eye(tested.shape[1])) if len(ignored) else tested
    return _sum_of_squares(model, own) / model.fit.least_squares.total_sum


def is_additive(design: Design) -> bool:
    return all(term.is_main for term in design.formula.terms)


def recoded(design: Design, coding: Coding) -> Basis | None:
    try:
        return factorise(design.matrix(coding))
    except Aliased:
        return None


def betas(model: FittedModel) -> dict[str, float]:
    """With numbers standardised before powers and products are formed. Empty if that would be another model."""
    design, own = model.design, model.fit.data.basis
    if model.fit.least_squares is None:
        return {}
    if is_additive(design):
        parts = [column.term.parts[0] for column in design.columns]
        spreads = [
            design.moments[p.base][1] if design.variables[p.variable].kind == "numeric" else 1 for p in parts
        ]
        contrasts = own.to_coefficients[1:] * np.array(spreads)[:, None]
    elif (basis := recoded(design, "standardized")) and own.spans(basis):
        contrasts = basis.to_coefficients[1:] @ (basis.columns.T @ own.columns)
    else:
        return {}
    values = contrasts @ model.fit.coordinates / model.fit.data.y.std(ddof=1)
    return {column.key: float(beta) for column, beta in zip(design.columns, values, strict=True)}


def as_contrast(model: FittedModel, found: Coefficient, cells: Sequence[str]) -> Contrast:
    """With d, if there are `cells`: the factors within whose groups the SD is pooled."""
    d, d_z, interval, paired = None, None, None, None
    independent = model.fit.least_squares is not None and model.fit.data.clusters is None
    on_all_rows = len(model.fit.data.y) == model.design.n  # a robustness refit needs no d
    if cells and found.ci and independent and on_all_rows:
        sd, df = _pooled_sd(model, _crossed_with(model.design, cells))
        d = found.estimate / sd
        low, high = _noncentrality_limits(found.estimate / found.se, df, model.inference.level)
        interval = Interval(low * found.se / sd, high * found.se / sd, model.inference.level, "noncentral t")
    elif (
        cells and found.ci and on_all_rows and len(changes := _paired_changes(model)) > 1 and np.ptp(changes)
    ):
        d_z, root = found.estimate / float(changes.std(ddof=1)), len(changes) ** 0.5
        low, high = _noncentrality_limits(d_z * root, len(changes) - 1, model.inference.level)
        paired = found.test
        interval = Interval(low / root, high / root, model.inference.level, "noncentral t")
    return Contrast(
        found.estimate, found.se, found.ci, found.test, None, found.ratio, None, d, interval, d_z, paired
    )


def _paired_changes(model: FittedModel) -> Floats:
    """Each unit's difference, if the model is a paired t test: one row of each unit at each of two levels."""
    data = model.fit.data
    if not data.is_paired or model.outline.outcome_kind != "measure":
        return np.zeros(0)
    signs = np.sign(data.basis.columns[:, 1])
    return np.asarray(np.bincount(data.random[0].units, signs * data.y), dtype=float)


def _crossed_with(design: Design, factors: Sequence[str]) -> tuple[str, ...]:
    """In a factorial design the groups are its cells, so that every d has the same SD."""
    crossings = (
        term.variables
        for term in design.formula.terms
        if set(factors) <= set(term.variables)
        and all(design.variables[name].levels for name in term.variables)
    )
    return max(sorted(crossings, key=sorted), key=len, default=tuple(factors))


def _pooled_sd(model: FittedModel, cells: tuple[str, ...]) -> tuple[float, int]:
    factors, y = [model.design.variables[name] for name in cells], model.fit.data.y
    codes = np.ravel_multi_index(
        [factor.values.astype(int) for factor in factors], [len(f.levels) for f in factors]
    )
    sizes = np.bincount(codes)
    deviations = y - (np.bincount(codes, y) / np.maximum(sizes, 1))[codes]
    df = len(y) - np.count_nonzero(sizes)
    return float(np.sqrt(deviations @ deviations / df)), int(df)


def _noncentrality_limits(t: float, df: int, level: float) -> tuple[float, float]:
    if abs(t) > _LARGEST_EXACT_T:
        margin = critical_value(level) * (1 + t * t / (2 * df)) ** 0.5
        return t - margin, t + margin
    low, high = special.nctdtrinc(df, [(1 + level) / 2, (1 - level) / 2], t)
    return float(low), float(high)
