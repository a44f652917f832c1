"""Where an adjusted comparison goes beyond the data."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.apa import nouns, wording
from reportgen.apa.sentences import Sentence
from reportgen.formula.terms import LOGARITHMS


def extrapolations(model: Model) -> Iterator[Sentence]:
    probed = {(each.of, each.by) for each in model.spec.simple_slopes}
    for factor, names in model.result.poor_overlap.items():
        if not (names := tuple(name for name in names if (factor, name) not in probed)):
            continue
        name = max(names, key=lambda name: len(model.result.groups_apart[f"{factor},{name}"]))
        sides = model.result.groups_apart[f"{factor},{name}"]
        above, below = (
            comparing.in_groups(model, factor, [key for key in sides if sides[key] == side])
            for side in (1, -1)
        )
        number = wording.in_sentence(model.variable(name).label)
        yield Sentence(
            "findings.poor_overlap",
            factor=model.variable(factor).label,
            several=len(sides) > 1,
            never=all(_lies_wholly(model, factor, key, name, side) for key, side in sides.items()),
            disjoint=len(names) == 1 and _are_disjoint(model, factor, name),
            logged=model.design.bases(name)[0].transform in LOGARITHMS,
            number=number,
            plural=nouns.is_plural(number),
            above=above,
            below=below,
            others=[wording.in_sentence(model.variable(each).label) for each in names if each != name],
        )


def _lies_wholly(model: Model, factor: str, key: str, number: str, side: int) -> bool:
    """On one side of the number's mean."""
    index = model.variable(factor).levels.index(model.level(factor, key))
    values = model.arrays.values(number)[model.arrays.values(factor) == index]
    return bool(np.all(side * (values - model.arrays.probe_points(number)["mean"]) > 0))


def _are_disjoint(model: Model, factor: str, number: str) -> bool:
    codes, values = model.arrays.values(factor), model.arrays.values(number)
    groups = [values[codes == index] for index in range(len(model.variable(factor).levels))]
    return len(groups) == 2 and max(own.min() for own in groups) > min(own.max() for own in groups)


def is_out_of_range(model: Model) -> bool:
    """Whether a group that others hardly overlap has an adjusted mean that no row comes up to, or down to."""
    if not model.is_measure:
        return False
    y = model.arrays.values(model.outcome.id)
    means = (model.result.marginal_means.get(factor, {}).values() for factor in model.result.poor_overlap)
    return any(not y.min() <= each.estimate <= y.max() for own in means for each in own)
