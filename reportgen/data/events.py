"""Decides which of a variable's two values counts as 1."""

from dataclasses import replace
from itertools import product

import numpy as np

from reportgen.data.categories import level_index
from reportgen.data.dataset import Level, Variable
from reportgen.errors import InputError, refusal
from reportgen.formula.expression_values import NO_AND_YES, fold, number_key


def as_binary(variable: Variable, event: str | None = None) -> Variable:
    """The variable with levels (other, event). Without `event`, its values or labels must say no and yes."""
    if variable.kind == "binary":
        return variable
    known = ~np.isnan(variable.values)
    present, inverse = np.unique(variable.values[known], return_inverse=True)
    if variable.kind == "numeric":
        levels = [Level(key, key) for key in map(number_key, present[:6].tolist())]
    elif len(variable.levels) == 2:
        levels, inverse = list(variable.levels), variable.values[known].astype(np.intp)
    else:
        levels = [variable.levels[int(index)] for index in present[:6]]
    if len(levels) > 2:
        raise _too_many(variable.id, levels, len(present))
    if len(levels) == 1:
        levels += _counterpart(variable.id, levels[0])
    index = _usual_event(variable, levels) if event is None else level_index(event, levels, variable.id)
    values = np.full(len(known), np.nan)
    values[known] = inverse == index
    pair = (levels[1 - index], levels[index])
    # Low and not low, of "low birth weight", say only whether the label applies.
    name = pair[1].label.casefold()
    is_negated = pair[0].label.casefold() in (f"no {name}", f"not {name}", f"non-{name}", f"non{name}")
    label = variable.label.casefold()
    if is_negated and f" {name} " in f" {label} " and label not in (name, f"{name} status"):
        pair = (replace(pair[0], label="no"), replace(pair[1], label="yes"))
    return replace(variable, kind="binary", values=values, levels=pair, reference=None, range=(None, None))


def _too_many(name: str, levels: list[Level], count: int) -> InputError:
    shown = ", ".join(level.key[:60] for level in levels[:5]) + (", ..." if count > 5 else "")
    return refusal(
        f"'{name}' has more than two values ({shown}), so it is not binary.",
        "List codes for no answer under 'missing_values', or define a 0/1 variable with 'compute', "
        "such as: score >= 10.",
    )


def _counterpart(name: str, only: Level) -> list[Level]:
    for pair in NO_AND_YES:
        if fold(only.key) in pair:
            return [Level(key, key) for key in pair if key != fold(only.key)]
    raise refusal(
        f"'{name}' has only the value '{only.key[:60]}', and a binary variable needs two.",
        "Check the exclusions, or list both values under 'levels' and name the 'event'.",
    )


def _usual_event(variable: Variable, levels: list[Level]) -> int:
    keys = [fold(level.key) for level in levels]
    reference = None if variable.reference is None else variable.levels[variable.reference]
    for words, (no, yes) in product((keys, [fold(level.label) for level in levels]), NO_AND_YES):
        if set(words) == {no, yes} and levels[words.index(yes)] != reference:
            return words.index(yes)
    shown = " and ".join(f"'{level.key[:60]}'" for level in levels) or "none"
    raise refusal(
        f"'{variable.id}' has the values {shown}, and it is not clear which counts as 1.",
        f"Under 'variables', give '{variable.id}' the key 'event' with the value that does.",
    )
