"""The verdicts that a robustness check changed, among those that the text has given."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, contrasts
from reportgen.analyses.regression.results import ChangedFollowUp, Probe, Refit, deciding_p
from reportgen.apa import wording
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term


@dataclass(frozen=True)
class Change:
    subject: Literal["step", "effect", "follow-up"]
    name: Inlines  # without an article
    kind: str  # lost, gained or reversed
    p_before: float | None
    p_after: float | None
    p_phrase: Inlines
    sign: int = 0  # of a slope that the text has given no direction
    share_left: float = 1  # of the estimate of a lost effect, which may have lost more than precision


def changes_under(model: Model, remedy: str) -> list[Change]:
    refit = model.result.robustness[remedy]
    effects = list(_of_effects(model, refit))
    # A step that adds one term has that term's test.
    steps = [
        each for each in _of_steps(model, remedy) if all(each.p_phrase != own.p_phrase for own in effects)
    ]
    found = [*steps, *effects]
    if remedy != "classical":
        return [*found, *_of_follow_ups(model, refit)]
    # Classical errors of overdispersed counts are known to be too small, so what they gain is no news.
    return [each for each in found if model.is_measure or each.kind != "gained"]


def kind_of_change(model: Model, refit: Refit, key: str) -> str:
    assert refit.effects
    if not sizes.is_directed(model, refit.effects[key]):
        return "lost"
    return "reversed" if sizes.is_directed(model, model.result.effects[key]) else "gained"


def effect_name(model: Model, term: Term) -> Inlines:
    label = wording.in_sentence(model.variable(term.variables[0]).label)
    if term.is_main and model.outline.is_experiment:
        return fill("main effect of {}" if len(model.outline.focus) > 1 else "difference by {}", label)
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
    for key, term in model.reported_terms.items():
        if key in refit.changed and refit.effects:
            before, after, kind = (
                model.result.effects[key],
                refit.effects[key],
                kind_of_change(model, refit, key),
            )
            yield Change(
                "effect",
                effect_name(model, term),
                kind,
                deciding_p(before),
                deciding_p(after),
                model.notation.p_phrase(after.test) if after.test else run("which left no test"),
                sizes.sign(model, after)
                if after.estimate and not after.differences and kind == "gained"
                else 0,
                (after.estimate or 0) / before.estimate if kind == "lost" and before.estimate else 1,
            )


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
