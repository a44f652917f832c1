"""What a robustness check changed, of the verdicts and sizes that the text has given."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, contrasts
from reportgen.analyses.regression.results import ChangedFollowUp, Effect, Probe, Refit, deciding_p
from reportgen.apa import numbers, wording
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term

_FAR = ((0.5, 0), (0.25, 1), (0.1, 4))  # each is a share of the estimate, and a number of standard errors
_SUGGESTIVE = 1.65  # standard errors
_BLURRED = 2  # as a ratio of standard errors


@dataclass(frozen=True)
class Change:
    subject: Literal["step", "effect", "follow-up"]
    name: Inlines  # without an article
    kind: (
        str  # lost, gained or reversed; with the same verdict, stronger, weaker, vanished, flipped or blurred
    )
    p_before: float | None
    p_after: float | None
    statistics: Inlines
    sign: int = 0  # of a slope that the text has given no direction


def changes_under(model: Model, remedy: str) -> list[Change]:
    refit = model.result.robustness[remedy]
    effects = list(_of_effects(model, refit))
    # A step that adds one term has that term's test.
    steps = [each for each in _of_steps(model, remedy) if not _is_among(each, effects)]
    follow_ups = _of_follow_ups(model, refit) if remedy != "classical" else ()
    return [
        each for each in (*steps, *effects, *follow_ups) if each.kind != "gained" or _can_gain(model, remedy)
    ]


def _can_gain(model: Model, remedy: str) -> bool:
    """Classical errors of overdispersed counts are known to be too small, so what they gain is no news."""
    return model.is_measure or remedy != "classical"


def _is_among(step: Change, effects: list[Change]) -> bool:
    return any(math.isclose(step.p_after or 0, each.p_after or 0, rel_tol=1e-4) for each in effects)


def effect_name(model: Model, term: Term) -> Inlines:
    label = wording.in_sentence(model.variable(term.variables[0]).label)
    if term.is_main and model.outline.is_experiment:
        return fill("main effect of {}" if model.is_averaged(term) else "difference by {}", label)
    if term.is_main:
        return fill("{}association with {}", "average " if model.is_averaged(term) else "", label)
    first, *rest = model.effect_name(term)
    return run(str(first).removeprefix("the "), tuple(rest))


def _of_steps(model: Model, remedy: str) -> Iterator[Change]:
    for comparison in model.context.results.comparisons.values():
        for key, step in comparison.steps.items() if list(comparison.models)[-1] == model.id else ():
            if test := step.changed.get(remedy):
                yield Change(
                    "step",
                    fill("improvement in {}", model.context.views["models"]._get(key)._model.name),
                    "gained" if model.notation.significant(test) else "lost",
                    step.test.p if step.test else None,
                    test.p,
                    model.notation.p_phrase(test),
                )


def _of_effects(model: Model, refit: Refit) -> Iterator[Change]:
    for key, term in model.reported_terms.items() if refit.effects else ():
        before, after = model.result.effects[key], (refit.effects or {})[key]
        kind = kind_of_change(model, refit, key) if key in refit.changed else _shift(model, refit, key)
        if not kind:
            continue
        is_moved = refit.cases_removed or refit.units_removed or refit.slopes_added or refit.means_added
        size = _beside_reported(model, term, before, after) if is_moved or kind == "lost" else ()
        if kind == "blurred" and before.se and after.se:
            size = fill("with an *SE* {} times as large", numbers.fixed(after.se / before.se, 1))
        is_new_slope = kind == "gained" and after.estimate and not after.differences and model.is_measure
        yield Change(
            "effect",
            effect_name(model, term),
            kind,
            deciding_p(before),
            deciding_p(after),
            joined(", ", [size, model.notation.p_phrase(after.test) if after.test else "which left no test"]),
            sizes.sign(model, after) if is_new_slope else 0,
        )


def kind_of_change(model: Model, refit: Refit, key: str) -> str:
    if not sizes.is_directed(model, (refit.effects or {})[key]):
        return "lost"
    return "reversed" if sizes.is_directed(model, model.result.effects[key]) else "gained"


def _shift(model: Model, refit: Refit, key: str) -> str | None:
    """How a refit moves an estimate that a reader would take for a finding, if it moves it far."""
    before, after = model.result.effects[key], (refit.effects or {})[key]
    if before.estimate is None or not (before.se and after.se):
        return None
    is_gained = not sizes.is_directed(model, before) and any(
        key in each.changed for name, each in model.result.robustness.items() if _can_gain(model, name)
    )
    is_finding = is_gained or sizes.is_directed(model, before)
    change = _relative_change(before, after)
    errors = abs(change * before.estimate) / before.se
    is_far = any(abs(change) > share and errors > least for share, least in _FAR)
    is_far = is_far or (is_gained and change < -0.25)  # silence would seem to confirm the gain
    # An estimate that falls short of significance may still look large.
    is_headline = len(model.reported_terms) == 1 and abs(before.estimate) > before.se / 2
    collapses = (is_headline or abs(before.estimate) > _SUGGESTIVE * before.se) and change < -0.5
    if (is_finding and is_far) or collapses:
        if change < -0.9 and not sizes.is_directed(model, after):
            return "vanished" if change > -1.1 else "flipped"
        return "stronger" if change > 0 else "weaker"
    return "blurred" if is_finding and refit.slopes_added and after.se > _BLURRED * before.se else None


def _relative_change(before: Effect, after: Effect) -> float:
    return (after.estimate or 0) / before.estimate - 1 if before.estimate else 0


def _beside_reported(model: Model, term: Term, before: Effect, after: Effect) -> Inlines:
    """Such as b = 0.25 (vs. 0.68). Empty if the estimate is as good as the same."""
    old, new = (sizes.single(sizes.in_steps(model, term, each)) for each in (before, after))
    if not (old and new) or abs(_relative_change(before, after)) < 0.1:
        return ()
    if not model.is_measure or (old.ratio and term.is_main):
        symbol = run("ratio") if model.is_measure else model.ratio_symbol
        is_percent = model.is_measure and not any(sizes.Size(model, each).is_factor for each in (old, new))
        if is_percent:
            symbol = run("difference" if before.differences else "change")
            first, second = (sizes.Size(model, each).printed(signed=True).value for each in (new, old))
        else:
            symbol = symbol if len(term.parts) == 1 else fill("ratio of {}s", symbol)
            first, second = (sizes.printed_ratio(model, each).value for each in (new, old))
    else:
        is_difference = model.outline.is_experiment and before.differences
        symbol = fill("*b*" if not is_difference else "*M*~diff~" if term.is_main else "estimate")
        is_tabulated = not before.step or (before.step == model.step(term) and not term.parts[0].transform)
        symbol = symbol if is_tabulated else run("change")
        reported = sizes.printed(model, old)
        first, second = numbers.telling(new.estimate, reported.decimals), reported.value
    return fill("{} = {} (vs. {})", symbol, first, second)


def _of_follow_ups(model: Model, refit: Refit) -> Iterator[Change]:
    """Those of an effect whose own verdict changed go without saying."""
    terms = model.reported_terms
    changed = [set(term.variables) for key, term in terms.items() if key in refit.changed]
    for each in refit.follow_ups:
        is_implied = {each.of, *each.positions} in changed or (
            {each.of} in changed and "mean" in each.positions.values()
        )
        if is_implied or _has_no_verdict(model, each):
            continue
        adjusted, notation = each.p_adjusted, model.notation
        yield Change(
            "follow-up",
            _follow_up_name(model, each),
            each.change,
            each.p_before,
            each.test.p if adjusted is None else adjusted,
            notation.p_phrase(each.test) if adjusted is None else notation.adjusted_p(adjusted),
        )


def _has_no_verdict(model: Model, found: ChangedFollowUp) -> bool:
    """The simple effects of an interaction that is not significant are only listed."""
    own = (each for each in model.result.breakdowns if (each.of, *each.by) == (found.of, *found.positions))
    return not found.weights and any(
        not sizes.is_directed(model, model.result.effects[each.effect]) for each in own
    )


def _follow_up_name(model: Model, found: ChangedFollowUp) -> Inlines:
    variable = model.variable(found.of)
    label = wording.in_sentence(variable.label)
    if found.until is not None:
        probe = Probe(found.positions, found.values, model.result.effects[found.of], found.until)
        return joined(
            " ", [f"slope of {label}", conditions.stretch(model, probe), conditions.group_of(model, probe)]
        )
    place = conditions.where(model, found, among_groups=bool(variable.levels))
    if not found.weights:
        return joined(" ", [f"{'difference by' if variable.levels else 'association with'} {label}", place])
    sides = (comparing.groups(model, found.of, side) for side in contrasts.sides(found.weights))
    is_unclear = comparing.needs_naming(model, found.of) and not variable.phrase
    return joined(
        " ",
        [fill("difference between {} and {}", *sides), f"({variable.label})" if is_unclear else "", place],
    )
