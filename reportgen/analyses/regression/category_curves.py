"""How each category's probability runs along a curved predictor of a multinomial model."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.regression.curves import bulk_of, roughly
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.means import averaged
from reportgen.analyses.regression.results import Waypoint
from reportgen.support.arrays import Floats

_GRID = 41
_CLEAR = 0.025  # in probability; a smaller turn is not told


def category_curves(model: FittedModel) -> Iterator[tuple[str, dict[str, tuple[Waypoint, ...]]]]:
    """The odds of one category against another do not show whether either becomes more common."""
    curved = (part.variable for part in model.design.formula.parts if part.power > 1)
    for name in dict.fromkeys(curved if model.categories and not model.input.plan.spec.case_control else ()):
        grid = np.linspace(*bulk_of(model, name), _GRID)
        along = _probabilities(model, name, grid).T
        categories = enumerate(model.fit.data.categories)
        yield name, {key: _waypoints(model, name, index, grid, along[index]) for index, key in categories}


def _probabilities(model: FittedModel, name: str, at: Floats) -> Floats:
    found = averaged(model, ({name: value} for value in at.tolist()))
    return np.array([model.in_outcome_units(each.values) for each in found])


def _waypoints(
    model: FittedModel, name: str, category: int, grid: Floats, along: Floats
) -> tuple[Waypoint, ...]:
    """Both ends, and between them a highest or lowest point that stands out from both."""
    ends = along[[0, -1]]
    turns = [grid[along.argmax()]] if along.max() > ends.max() + _CLEAR else []
    turns += [grid[along.argmin()]] if along.min() < ends.min() - _CLEAR else []
    at = np.unique([grid[0], *(roughly(model, name, each) for each in turns), grid[-1]])
    return tuple(map(Waypoint, at.tolist(), _probabilities(model, name, at)[:, category].tolist()))
