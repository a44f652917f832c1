"""Scores questionnaire scales, and measures their reliability (Cronbach, 1951)."""

from collections.abc import Sequence

import numpy as np

from reportgen.data.dataset import Scale
from reportgen.errors import InputError, refusal
from reportgen.formula.expression_values import RowFault, Values, key_number
from reportgen.spec.data_keys import ScaleSpec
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
        faults += [fault for item in items for fault in range_faults(item.name, _responses(item), spec.range)]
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


def _responses(item: Values) -> Floats:
    try:
        return item.as_numbers()
    except InputError:
        word = next(key for key in item.keys or () if np.isnan(key_number(key)))
        raise refusal(
            f"The item '{item.name}' holds words such as '{word[:60]}', and a scale needs numbers.",
            "Export the survey with numeric values instead of choice text.",
        ) from None


def _keyed(spec: ScaleSpec, items: Sequence[Values]) -> Floats:
    """One row for each item, after reverse scoring."""
    responses = np.array([_responses(item) for item in items])
    if spec.range:
        reverse = [item in spec.reverse for item in spec.items]
        responses[reverse] = sum(spec.range) - responses[reverse]
    return responses
