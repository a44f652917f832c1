"""Contrasts between the levels of a factor."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
from scipy import special

from reportgen.analyses.regression.averaging import Weights, difference, mean_row, probe_points
from reportgen.analyses.regression.effect_sizes import as_contrast
from reportgen.analyses.regression.effects import effect_rows
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.keys import ContrastSpec
from reportgen.analyses.regression.results import Contrast, ContrastSet, Effect, ratio_of
from reportgen.data.categories import level_index
from reportgen.data.dataset import Level
from reportgen.errors import refusal
from reportgen.formula.terms import Part, Term
from reportgen.stats.correlation import adjust_p
from reportgen.stats.results import Interval
from reportgen.support.arrays import Floats

_MOST_UNASKED_LEVELS = 12
_MOST_CONTRASTS = 500


def follow_ups(model: FittedModel, effects: Mapping[str, Effect]) -> list[ContrastSpec]:
    """In an experiment, a significant factor that no contrast or interaction explains has its pairs compared."""
    outline = model.outline
    significant = [
        term for key, term in outline.effect_terms.items() if model.is_significant(effects[key].test)
    ]
    explained = {name for term in significant if len(term.parts) > 1 for name in term.variables}
    explained |= {asked.of for asked in outline.plan.spec.contrasts}
    names = [term.variables[0] for term in significant if term.variables[0] in set(outline.focus) - explained]
    sizes = {name: len(model.design.variables[name].levels) for name in names}
    return [
        ContrastSpec(of=name)
        for name in names
        if outline.is_experiment and 2 < sizes[name] <= _MOST_UNASKED_LEVELS
    ]


def third_pair(model: FittedModel, name: str, equation: int = 0) -> Contrast:
    earlier, later = effect_rows(model, Term((Part(name),)), {}).values()
    return as_contrast(model, model.estimate(later - earlier, equation), [])


def third_pairs(model: FittedModel, effects: Mapping[str, Effect]) -> Iterator[tuple[str, Contrast]]:
    """Of three levels, the reference leaves one pair out. After a significant joint test, none needs adjusting."""
    outline = model.outline
    contrasted = {asked.of for asked in outline.plan.spec.contrasts}
    products = {key: term for key, term in outline.effect_terms.items() if len(term.parts) > 1}
    varying = {
        name
        for key in products
        if model.is_significant(effects[key].test)
        for name in products[key].variables
    }
    for name in () if outline.is_experiment else outline.focus:
        found = effects.get(name)
        if (
            found
            and len(model.design.variables[name].levels) == 3
            and model.is_significant(found.test)
            and name not in contrasted | varying
        ):
            for equation, category in enumerate(model.categories or [""]):
                yield f"{name} [{category}]" if category else name, third_pair(model, name, equation)


def contrast_sets(
    model: FittedModel, asked: ContrastSpec
) -> Iterator[tuple[str, ContrastSet, dict[str, Contrast]]]:
    for name in filter(None, (asked.of, asked.by)):
        if not model.design.variables[name].levels:
            raise refusal(
                f"'{name}' is numeric, and contrasts are between the levels of factors.",
                f"Use 'simple_slopes', or give '{name}' 'type: categorical'.",
            )
    pairs = {f"{a.key} - {b.key}": (a, b) for a, b in _pairs(model, asked)}
    weights = {name: difference(model.design, asked.of, *pair) for name, pair in pairs.items()}
    weights |= {name: _planned(model, asked.of, written) for name, written in (asked.weights or {}).items()}
    within = probe_points(model.design, asked.by) if asked.by else {"": 0.0}
    if len(weights) * len(within) > _MOST_CONTRASTS:
        cause = f"This asks for {len(weights) * len(within):,} contrasts, and the limit is {_MOST_CONTRASTS}."
        raise refusal(cause, "Use 'compare: reference', or merge levels.")
    keys = [level.key for level in model.design.variables[asked.of].levels]
    by_level = {
        name: {key: w for key, w in zip(keys, each.of_levels, strict=True) if w}
        for name, each in weights.items()
    }
    for (equation, category), (level, position) in product(
        enumerate(model.categories or [""]), within.items()
    ):
        at = {asked.by: position} if asked.by else {}
        rows = {name: mean_row(model.outline, {asked.of: each}, at) for name, each in weights.items()}
        key = f"{asked.of} | {asked.by} = {level}" if asked.by else asked.of
        described = ContrastSet(
            asked.of, asked.by, level or None, category or None, asked.kind, asked.adjustment, by_level
        )
        yield (
            f"{key} [{category}]" if category else key,
            described,
            _family(model, asked, rows, weights, equation),
        )


def _pairs(model: FittedModel, asked: ContrastSpec) -> list[tuple[Level, Level]]:
    levels, reference = model.design.variables[asked.of].levels, model.design.reference(asked.of)
    if asked.kind == "reference":
        return [(level, reference) for level in levels if level != reference]
    in_order = {"pairwise": combinations(levels, 2), "consecutive": pairwise(levels), "weights": ()}[
        asked.kind
    ]
    return [(later, earlier) for earlier, later in in_order]


def _planned(model: FittedModel, name: str, written: Mapping[str, float]) -> Weights:
    levels = model.design.variables[name].levels
    weights = np.zeros(len(levels))
    for level, weight in written.items():
        weights[level_index(level, levels, name)] += weight
    if not weights.any():
        raise refusal(
            "The weights of a contrast cancel out, since two of them name one level.", "Name each level once."
        )
    return Weights(tuple(weights.tolist()))


def _family(
    model: FittedModel,
    asked: ContrastSpec,
    rows: Mapping[str, Floats],
    weights: Mapping[str, Weights],
    equation: int,
) -> dict[str, Contrast]:
    found = {}
    for name, row in rows.items():
        # Only a difference between two means, or two averages of means, is on the scale of d.
        is_difference = math.isclose(sum(map(abs, weights[name].of_levels)), 2, rel_tol=1e-3)
        cells = list(filter(None, (asked.of, asked.by))) if is_difference else []
        found[name] = as_contrast(model, model.estimate(row, equation), cells)
    tests = [each.test for each in found.values() if each.test]
    if asked.adjustment == "none" or len(tests) < len(found):
        return found
    if asked.adjustment == "holm" or len(found) == 1:
        adjusted = adjust_p(np.array([test.p for test in tests]), "holm").tolist()
        return {
            name: replace(each, p_adjusted=p) for (name, each), p in zip(found.items(), adjusted, strict=True)
        }
    groups = len(model.design.variables[asked.of].levels)
    return {
        name: _by_tukey(model, each, rows[name] @ model.fit.equations[equation], groups)
        for name, each in found.items()
    }


def _by_tukey(model: FittedModel, found: Contrast, contrast: Floats, groups: int) -> Contrast:
    """Through the model's own p and limits, so that it holds under any method of inference."""
    assert found.test and found.ci
    df = round(model.inference.df_of(contrast) or math.inf, 6)
    limits = model.inference.limits_at(contrast, _tukey_level(model.inference.level, groups, df))
    interval = Interval(*limits, found.ci.level, f"{found.ci.method}, Tukey")
    found = replace(found, ci=interval, p_adjusted=tukey_p(found.test.p, groups, df))
    return replace(found, ratio=found.ratio and ratio_of(found))


def tukey_p(p: float, groups: int, df: float) -> float:
    from scipy.stats import studentized_range  # slow to import

    size = -float(special.stdtrit(df, max(p, 1e-300) / 2))
    # Far in the tail the integral is lost in rounding, and these bounds take over.
    return min(
        float(np.clip(studentized_range.sf(size * 2**0.5, groups, df), p, math.comb(groups, 2) * p)), 1.0
    )


@cache
def _tukey_level(level: float, groups: int, df: float) -> float:
    """The level of a single interval that is as wide as Tukey's."""
    from scipy.stats import studentized_range

    return float(2 * special.stdtr(df, studentized_range.ppf(level, groups, df) / 2**0.5) - 1)
