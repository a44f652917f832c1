"""Scores questionnaire scales, and measures their reliability (Cronbach, 1951)."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from reportgen.data.dataset import Scale
from reportgen.data.orders import code_of
from reportgen.data.table import tidy
from reportgen.errors import InputError, refusal
from reportgen.formula.expression_values import RowFault, Values, fold
from reportgen.spec.data_keys import ScaleSpec, VariableSpec
from reportgen.support.arrays import Floats, Mask


def range_faults(name: str, numbers: Floats, ends: tuple[float | None, float | None]) -> tuple[RowFault, ...]:
    low, high = -np.inf if ends[0] is None else ends[0], np.inf if ends[1] is None else ends[1]
    # A calculated value can pass an end by a rounding error.
    outside = (numbers < low - 1e-14 * abs(low)) | (numbers > high + 1e-14 * abs(high))

    def explain(row: int) -> tuple[str, str]:
        return (
            f"'{name}' is {numbers[row]:.15g} here, outside its range of {low:g} to {high:g}.",
            "Correct the cell or 'range', list the value under 'missing_values', or exclude the row.",
        )

    return (RowFault(outside, explain),) if outside.any() else ()


def score_scale(name: str, spec: ScaleSpec, items: Sequence[Values]) -> Values:
    """A sum with unanswered items is prorated: the mean of the answers times the number of items."""
    faults = [fault for item in items for fault in item.faults]
    if spec.range:
        faults += [fault for item in items for fault in range_faults(item.name, item.numbers, spec.range)]
    responses = _keyed(spec, items)
    answered = (~np.isnan(responses)).sum(axis=0)
    with np.errstate(over="ignore", invalid="ignore"):
        total = np.nansum(responses, axis=0) * (len(items) if spec.score == "sum" else 1)
    if not np.isfinite(total).all():
        raise refusal(f"The items of '{name}' are too large to add up.", "Check the item columns.")
    scores = np.where(answered >= (spec.min_items or len(items)), total / np.maximum(answered, 1), np.nan)
    return Values(name, scores, faults=tuple(dict.fromkeys(faults)))


def reliability(spec: ScaleSpec, items: Sequence[Values], kept: Mask) -> Scale:
    responses = _keyed(spec, items)
    complete = responses[:, kept & ~np.isnan(responses).any(axis=0)]
    complete = complete / (np.abs(complete).max(initial=0) or 1)
    count, total = len(items), complete.sum(axis=0)
    alpha = None
    if _varies(total):
        alpha = float(count / (count - 1) * (1 - complete.var(axis=1).sum() / total.var()))
    correlations = {
        item: float(np.corrcoef(own, total - own)[0, 1]) if _varies(own) and _varies(total - own) else None
        for item, own in zip(spec.items, complete, strict=True)
    }
    fewest = spec.min_items or count
    return Scale(tuple(spec.items), tuple(spec.reverse), spec.score, fewest, len(total), alpha, correlations)


def _varies(scaled: Floats) -> bool:
    return scaled.size > 1 and bool(np.ptp(scaled) > 1e-12)


def item_responses(name: str, items: Sequence[Values], specs: Sequence[VariableSpec]) -> list[Values]:
    """The items as numbers. Words count 1, 2, ... in the order of their declared levels."""
    responses, orders = [], set()
    for item, spec in zip(items, specs, strict=True):
        codes = [code_of(key) for key in item.keys or ()]
        try:
            numbers = item.by_key(codes) if codes and not np.isnan(codes).any() else item.as_numbers()
        except InputError:
            numbers = item.by_key(_level_scores(item, spec))
            orders.add(tuple(dict.fromkeys(map(fold, (spec.levels or {}).values()))))
        responses.append(Values(item.name, numbers, faults=item.faults))
    # An answer that one item's levels lack would shift its scores.
    if len(set(map(len, orders))) > 1 or any(_shifted(one, other) for one, other in combinations(orders, 2)):
        raise refusal(
            f"The items of '{name}' have different 'levels', so the same answer would get different scores.",
            "List every possible answer, from low to high, under the scale's 'scores'.",
        )
    return responses


def _shifted(one: Sequence[str], other: Sequence[str]) -> bool:
    """Whether an answer has two places, though the items are not simply keyed in reverse."""
    return one != other[::-1] and any(
        word in other and other.index(word) != place for place, word in enumerate(one)
    )


def _level_scores(item: Values, spec: VariableSpec) -> list[float]:
    keys = item.keys or ()
    if not spec.levels or spec.ordered is False:
        word = next(key for key in keys if np.isnan(code_of(key)))
        raise refusal(
            f"The item '{item.name}' holds words such as '{word[:60]}', and a scale needs numbers.",
            "List the answers from low to high under the scale's 'scores', and other words under 'missing_values'.",
        ) from None
    labels = list(dict.fromkeys(spec.levels.values()))
    scores = {tidy(key): labels.index(label) + 1.0 for key, label in spec.levels.items()}
    return [scores.get(key, np.nan) for key in keys]


def _keyed(spec: ScaleSpec, items: Sequence[Values]) -> Floats:
    """One row for each item, after reverse scoring."""
    responses = np.array([item.numbers for item in items])
    scores = list((spec.scores or {}).values())
    if spec.reverse:
        ends = spec.range or (min(scores), max(scores))
        reverse = [item in spec.reverse for item in spec.items]
        responses[reverse] = sum(ends) - responses[reverse]
    return responses
