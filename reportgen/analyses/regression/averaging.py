"""The one operation behind effects, slopes, means and contrasts: a design row, averaged over the model's rows."""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses.regression.outline import Outline
from reportgen.data.dataset import Level
from reportgen.data.design import Design, DesignColumn, transform_slope, transformed, untransformed
from reportgen.formula.terms import Part
from reportgen.support.arrays import Floats, Mask

Settings = Mapping[str, float]  # the value of a number, or the position of a level
_NEAR = 0.3  # of the rows


@dataclass(frozen=True)
class Weights:
    """Of a factor's levels, summing to zero."""

    of_levels: tuple[float, ...]


@dataclass(frozen=True)
class Derivative:
    """Of a number, on the scale on which it enters. Order 2 is half the second derivative, as a square's b is."""

    order: int = 1


@dataclass(frozen=True)
class Chord:
    """From one value of a number to another, per unit of the scale on which it enters."""

    low: float
    high: float


Change = Weights | Derivative | Chord


def difference(design: Design, name: str, level: Level, other: Level) -> Weights:
    return Weights(
        tuple(float(each == level) - float(each == other) for each in design.variables[name].levels)
    )


def mean_row(outline: Outline, changes: Mapping[str, Change], at: Settings) -> Floats:
    """The mean design row with some variables set, or its mixed difference over those that change."""
    design, equal = outline.design, outline.plan.spec.averaging == "equal"
    row = [0.0 if changes else 1.0]
    for column in design.columns:
        if not set(changes) <= set(column.term.variables):
            row.append(0.0)
            continue
        fixed, varying = 1.0, []
        for part, level in zip(column.term.parts, column.levels, strict=True):
            change, levels = changes.get(part.variable), design.variables[part.variable].levels
            order = change.order if isinstance(change, Derivative) else 0
            if isinstance(change, Weights):
                fixed *= float(
                    _coded(design, part, level, np.arange(len(levels), dtype=float), 0) @ change.of_levels
                )
            elif isinstance(change, Chord):
                ends = np.array([change.low, change.high])
                span = ends if len(design.bases(part.variable)) > 1 else transformed(part, ends)
                fixed *= float(np.diff(design.coded(part, None, ends))[0] / np.diff(span)[0])
            elif part.variable in at:
                fixed *= float(_coded(design, part, level, np.array([at[part.variable]]), order)[0])
            elif levels and equal:
                fixed *= float(_coded(design, part, level, np.arange(len(levels), dtype=float), 0).mean())
            else:
                varying.append((part, level, order))
        row.append(fixed * _mean_product(design, tuple(varying)) if fixed else 0.0)
    return np.array(row)


def averaged_column(outline: Outline, column: DesignColumn, kept: Collection[str]) -> Floats | float:
    """Each row's value with the variables that are not `kept` averaged, as `mean_row` averages them."""
    design, equal = outline.design, outline.plan.spec.averaging == "equal"
    values: Floats | float = 1.0
    varying = []
    for part, level in zip(column.term.parts, column.levels, strict=True):
        variable = design.variables[part.variable]
        if part.variable in kept:
            values = values * design.coded(part, level, variable.values)
        elif variable.levels and equal:
            values = values * design.coded(part, level, np.arange(len(variable.levels), dtype=float)).mean()
        else:
            varying.append((part, level, 0))
    return values * _mean_product(design, tuple(varying))


def _mean_product(design: Design, factors: tuple[tuple[Part, Level | None, int], ...]) -> float:
    if factors not in design.known_means:
        arrays = (
            _coded(design, part, level, design.variables[part.variable].values, order)
            for part, level, order in factors
        )
        design.known_means[factors] = design.average(np.atleast_1d(math.prod(arrays)))
    return design.known_means[factors]


def _coded(design: Design, part: Part, level: Level | None, values: Floats, order: int) -> Floats:
    if not order:
        return design.coded(part, level, values)
    if order > part.power:
        return np.zeros(1)
    slope = math.comb(part.power, order) * design.coded(replace(part, power=part.power - order), None, values)
    # A variable that enters on several scales, as in x + ln(x), has its slope in its own units.
    return slope * transform_slope(part, values) if len(design.bases(part.variable)) > 1 else slope


def probe_points(design: Design, name: str) -> dict[str, float]:
    """A factor's levels, or a number's mean and 1 SD to each side, kept within the values that occur."""
    variable = design.variables[name]
    if variable.levels:
        return {level.key: float(index) for index, level in enumerate(variable.levels)}
    return spread_points(design, name)


def nearest_rows(values: Floats, value: float) -> Mask:
    """The rows that a probed value of a number stands for."""
    distances = np.abs(values - value)
    return np.asarray(distances <= np.quantile(distances, _NEAR))


def spread_points(design: Design, name: str) -> dict[str, float]:
    base, values = design.bases(name)[0], design.variables[name].values
    mean, sd = design.moments[base]
    points = np.clip(untransformed(base, np.array([mean - sd, mean, mean + sd])), values.min(), values.max())
    return dict(zip(("low", "mean", "high"), points.tolist(), strict=True))
