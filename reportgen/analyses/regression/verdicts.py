"""Which of a model's conclusions a refit changes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses.regression.averaging import probe_points
from reportgen.analyses.regression.contrasts import contrast_sets, third_pair
from reportgen.analyses.regression.curves import curve_tests
from reportgen.analyses.regression.effects import effect, mean_slope
from reportgen.analyses.regression.fitting import FittedModel
from reportgen.analyses.regression.keys import ContrastSpec
from reportgen.analyses.regression.outline import Outline
from reportgen.analyses.regression.results import (
    ChangedFollowUp,
    Coefficient,
    Contrast,
    Effect,
    ModelResult,
    Probe,
    Refit,
    deciding_p,
)
from reportgen.analyses.regression.summary import coefficients_of
from reportgen.data.design import Design
from reportgen.formula.terms import Part, Term

MUCH_WIDER = 1.5  # a ratio of standard errors
_CLOSE = 2.5  # as a ratio of p to α


@dataclass(frozen=True)
class Reported:
    result: ModelResult
    contrasts: Sequence[ContrastSpec]


@dataclass(frozen=True)
class _FollowUp:
    of: str
    weights: dict[str, float]
    positions: dict[str, str]
    values: dict[str, float]
    before: Coefficient | Effect
    after: Coefficient | Effect
    until: float | None = None


def compared(refitted: FittedModel, reported: Reported) -> Refit:
    headline = reported.result.effects
    effects = {key: effect(refitted, refitted.outline.effect_terms[key], {}) for key in headline}
    changed = tuple(
        key for key in effects if _verdict(refitted, effects[key]) != _verdict(refitted, headline[key])
    )
    coefficients = {} if refitted.categories else coefficients_of(refitted)
    follow_ups = []
    for each in () if refitted.categories else _follow_ups(refitted, reported, effects):
        before, after = _verdict(refitted, each.before), _verdict(refitted, each.after)
        if before != after and (test := each.after.test):
            change = "reversed" if before and after else "lost" if before else "gained"
            adjusted = each.after.p_adjusted if isinstance(each.after, Contrast) else None
            follow_ups.append(
                ChangedFollowUp(
                    each.of,
                    each.weights,
                    each.positions,
                    each.values,
                    change,
                    test,
                    adjusted,
                    deciding_p(each.before),
                    each.until,
                    tuple(
                        replace(one, d=None, d_ci=None)
                        for one in (each.before, each.after)
                        if isinstance(one, Contrast)
                    ),
                )
            )
    concerns = refitted.fit.concerns(refitted.inference) if refitted.fit.data.random else []
    singular = any(each.code == "singular" for each in concerns)
    return Refit(
        len(refitted.fit.data.y),
        (),
        coefficients,
        changed,
        effects,
        follow_ups=tuple(follow_ups),
        singular=singular,
        curve_tests=dict(curve_tests(refitted)) if reported.result.curve_tests else {},
    )


def is_close(p: float | None, alpha: float) -> bool:
    return p is not None and 1 / _CLOSE < p / alpha < _CLOSE


def is_borderline(effects: Iterable[Effect], alpha: float) -> bool:
    """Whether leaving out some row could tip a verdict."""
    return any(is_close(deciding_p(each), alpha) for each in effects)


def widening(outline: Outline, result: ModelResult, refit: Refit) -> float:
    """The largest ratio of a refit's standard error to that of a focal effect."""
    ratios = (
        (refit.effects[key].contrasts[level].se or 0) / each.se
        for key in outline.focal_terms
        for level, each in result.effects[key].contrasts.items()
        if each.se and refit.effects
    )
    return max(ratios, default=0)


def _follow_ups(
    refitted: FittedModel, reported: Reported, effects: Mapping[str, Effect]
) -> Iterator[_FollowUp]:
    result, design, outline = reported.result, refitted.design, refitted.outline
    for breakdown in result.breakdowns:
        name = breakdown.of
        for probe in breakdown.probes:
            at = _settings(design, probe)
            if probe.until is None:
                after = effect(refitted, Term((Part(name),)), at)
            else:
                after = mean_slope(refitted, name, at.pop(name), probe.until, at)
            yield _FollowUp(name, {}, probe.positions, probe.values, probe.effect, after, probe.until)
        for probe in breakdown.simple_interactions:
            pair = [each for each in (name, *breakdown.by) if each not in probe.positions]
            after = effect(refitted, Term(tuple(map(Part, pair))), _settings(design, probe))
            yield _FollowUp(":".join(pair), {}, probe.positions, probe.values, probe.effect, after)
    probed = {(each.of, *each.by) for each in result.breakdowns}
    for asked in reported.contrasts:
        levels = len(design.variables[asked.of].levels)
        if levels == 2 and (not asked.by or (asked.of, asked.by) in probed):
            continue  # these are the effects themselves
        for key, described, found in contrast_sets(refitted, asked):
            within = {asked.by: described.level} if asked.by and described.level else {}
            for name, contrast in found.items():
                own = (
                    contrast if len(found) > 1 else replace(contrast, p_adjusted=None)
                )  # one needs no adjusting
                yield _FollowUp(
                    asked.of, described.weights[name], within, {}, result.contrasts[key][name], own
                )
    contrasted = {asked.of for asked in reported.contrasts}
    for name in (name for name in outline.focus if name in effects and name not in contrasted):
        differences = result.effects[name].differences or {}
        if len(differences) > 1 and not outline.is_experiment and _verdict(refitted, result.effects[name]):
            for level, contrast in (effects[name].differences or {}).items():
                weights = {level: 1.0, design.reference(name).key: -1.0}
                yield _FollowUp(name, weights, {}, {}, differences[level], contrast)
        if name in result.third_pairs:
            weights = dict(zip(differences, (-1.0, 1.0), strict=True))
            yield _FollowUp(name, weights, {}, {}, result.third_pairs[name], third_pair(refitted, name))


def _settings(design: Design, probe: Probe) -> dict[str, float]:
    return {by: probe_points(design, by).get(key, 0.0) for by, key in probe.positions.items()} | probe.values


def _verdict(model: FittedModel, found: Coefficient | Effect) -> int:
    """The sign of a significant or exactly fitted effect, 1 if it has no sign, and 0 if it is not significant."""
    p = deciding_p(found)
    if (found.estimate is None) if p is None else (p >= round(1 - model.inference.level, 12)):
        return 0
    return 1 if found.estimate is None else int(np.sign(found.estimate))
