"""Whether the cells of a design differ grossly in spread, which checks of the residuals can miss."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.notices import SMALL_SAMPLE, Notice
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.model_input import ModelInput
from reportgen.families.fitted import Fitted
from reportgen.families.results import Concern
from reportgen.stats.results import Test
from reportgen.stats.spread import bartlett, has_thin_cells
from reportgen.support.arrays import Floats

_RATIO, _P = 2.5, 0.001
_ENOUGH_CLUSTERS = 20


def _gross_spread(model: ModelInput, values: Floats) -> tuple[float, Test] | None:
    """The largest SD over the smallest, with Bartlett's test."""
    focal = (model.design.variables[name] for name in model.outline.focus)
    if not len(factors := np.array([each.values for each in focal if each.levels])):
        return None
    cell = np.unique(factors, axis=1, return_inverse=True)[1].ravel()
    sizes = np.bincount(cell)
    squares = np.bincount(cell, (values - (np.bincount(cell, values) / sizes)[cell]) ** 2)
    # Cells of two or three rows show little, so each factor's levels pool theirs too.
    first_rows = np.unique(cell, return_index=True)[1]
    for groups in (np.arange(len(sizes)), *factors[:, first_rows].astype(np.intp)):
        ratio, test = bartlett(*(np.bincount(groups, each).astype(float) for each in (squares, sizes - 1)))
        if ratio > _RATIO and test.p < _P:
            return ratio, test
    return None


def reason_in_cells(model: ModelInput, fit: Fitted) -> Concern | None:
    """For HC3 errors. One wild cell can hide itself from the Breusch–Pagan test, by its heavy tail."""
    own, is_small = fit.least_squares, model.design.n < SMALL_SAMPLE or has_thin_cells(fit.data.basis)
    if is_small or not own:
        return None
    found = _gross_spread(model, own.residuals)
    return Concern("unequal-cells", "The groups differ in spread.", *found) if found else None


def unequal_cells(model: FittedModel) -> Iterator[Notice]:
    """Where HC3 errors are no remedy: with random effects, or thin cells."""
    data = model.fit.data
    is_thin = has_thin_cells(data.basis) and not model.inference.is_robust
    is_of_pairs = bool(data.random) and data.basis.size == 2 and np.bincount(data.random[0].units).max() == 2
    if is_of_pairs or not (model.outline.is_experiment and (data.random or is_thin)):
        return
    if found := _gross_spread(model.input, data.y):
        can_cluster = data.random and min(each.units.max() for each in data.random) + 1 >= _ENOUGH_CLUSTERS
        remedies = {
            "If the outcome is positive and its spread grows with the mean, model its ln.": not data.logged,
            "You can put 'cluster' in place of the random effects.": can_cluster,
        }
        remedy = (
            " ".join(words for words, applies in remedies.items() if applies) or "Check for entry errors."
        )
        message = (
            f"The SD of one group is {found[0]:.1f} times that of another, but the model pools them. {remedy}"
        )
        yield Notice("heteroscedasticity", message, value=found[0])
