"""What a robustness check changed, of the verdicts and sizes that the text has given."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, contrasts, shifts
from reportgen.analyses.regression.report.text.selection import is_null_curve, is_superseded, varies
from reportgen.analyses.regression.report.text.simple_effects import has_contrasts_within
from reportgen.analyses.regression.results import (
    ChangedFollowUp,
    Coefficient,
    Effect,
    Probe,
    Refit,
    deciding_p,
)
from reportgen.apa import wording
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Part, Term

_SLIGHT = 0.25  # of a gap; one that ends so little past zero has closed
_TINY_GROUP = 3  # rows
_FAR_ERRORS = 1.5  # standard errors


@dataclass(frozen=True)
class Change:
    # A pair is one of three, which the text gives in full; a contrast is one of many.
    subject: Literal["step", "effect", "curve", "pair", "contrast", "simple effect"]
    name: Inlines  # without an article
    # Lost, gained or reversed. With the same verdict: stronger or weaker;
    # of a gap between groups, widened, narrowed or flipped.
    kind: str
    p_before: float | None
    p_after: float | None
    statistics: Inlines
    sign: int = 0  # of a slope that the text has given no direction
    ends: Inlines = ()  # likewise, of a factor


def changes_under(model: Model, remedy: str) -> list[Change]:
    return [each for each in all_changes(model, remedy) if each.kind != "gained" or can_gain(model, remedy)]


def all_changes(model: Model, remedy: str) -> list[Change]:
    refit = model.result.robustness[remedy]
    effects = list(_of_effects(model, refit))
    # A step that adds one term has that term's test.
    steps = [each for each in step_changes(model, remedy) if not _is_among(each, effects)]
    return [*steps, *effects, *_of_follow_ups(model, refit)]


def can_gain(model: Model, remedy: str) -> bool:
    """Classical errors are too small for counts, and beside an influential row. So are robust ones of two rows."""
    if model.result.robustness[remedy].cases_removed and model.result.inference == "hc3":
        groups = (each for name in model.outline.focus for each in model.result.groups.get(name, {}).values())
        return all(each.n > _TINY_GROUP for each in groups)
    return remedy != "classical" or (
        model.is_measure and "without_influential" not in model.result.robustness
    )


def _is_among(step: Change, effects: list[Change]) -> bool:
    return any(
        math.isclose(step.p_after or 0, each.p_after or 0, rel_tol=1e-4)
        for each in effects
        if each.p_after is not None
    )


def effect_name(model: Model, term: Term) -> Inlines:
    label = wording.in_sentence(model.variable(term.variables[0]).label)
    if term.is_main and model.outline.is_experiment:
        return fill("main effect of {}" if model.is_averaged(term) else "difference by {}", label)
    if term.is_main:
        return fill("{}association with {}", "average " if model.is_averaged(term) else "", label)
    first, *rest = model.effect_name(term)
    return run(str(first).removeprefix("the "), tuple(rest))


def step_changes(model: Model, remedy: str) -> Iterator[Change]:
    for comparison in model.context.results.comparisons.values():
        first, *_, last = comparison.models
        tests = {first: (model.context.results.models[first].test, comparison.first_changed)}
        tests |= {key: (step.test, step.changed) for key, step in comparison.steps.items()}
        for key, (reported, changed) in tests.items() if last == model.id else ():
            if test := changed.get(remedy):
                name = model.context.views["models"]._get(key)._model.name
                yield Change(
                    "step",
                    fill("overall test of {}" if key == first else "improvement in {}", name),
                    "gained" if model.notation.significant(test) else "lost",
                    reported.p if reported else None,
                    test.p,
                    model.notation.p_phrase(test),
                )


def _of_effects(model: Model, refit: Refit) -> Iterator[Change]:
    for key, term in model.reported_terms.items() if refit.effects else ():
        # Beside a higher power, a square is another quantity.
        is_reshaped = refit.powers_added.keys() & set(term.variables) and not (
            key in refit.changed and all(part.power == 1 for part in term.parts)
        )
        # The curves of groups are compared by a joint test, and not by this one coefficient.
        is_part = len(term.parts) > 1 and any(
            part.power > 1 and each.speaks_for((part.variable,))
            for part in term.parts
            for each in model.result.breakdowns
        )
        if (
            is_part
            or key in refit.between
            or is_reshaped
            or (not term.is_main and is_superseded(model, term))
        ):
            continue  # other sentences tell of these
        if (
            (whole := model.result.curve_tests.get(key))
            and term.is_main
            and not model.notation.significant(whole)
        ):
            yield from _of_whole_curve(model, refit, key)
        if len(term.parts) == 1 and is_null_curve(model, term.variables[0]):
            continue
        before, after = model.result.effects[key], (refit.effects or {})[key]
        old, new = (sizes.single(sizes.in_steps(model, term, each)) for each in (before, after))
        name, size = effect_name(model, term), run()
        if key in refit.changed:
            kind = kind_of_change(model, refit, key)
        elif old and new and (shift := _shift(model, refit, old, new, model.is_curved(term.variables[0]))):
            kind = shift
        else:
            if refit.n < model.result.n and all(each.of != key for each in refit.follow_ups):
                yield from _of_groups(model, term, before, after)
            continue
        # The size of a power means nothing to readers, except beside its earlier size.
        if old and new and (key not in refit.changed or all(part.power == 1 for part in term.parts)):
            size = shifts.beside_reported(model, term, old, new, is_needed=kind == "gained" and term.is_main)
        is_new_factor = kind == "gained" and term.is_main and len(after.differences or ()) > 1
        is_new_slope = kind == "gained" and after.estimate and not after.differences and model.is_measure
        yield Change(
            "effect",
            name,
            kind,
            deciding_p(before),
            deciding_p(after),
            joined(", ", [size, model.notation.p_phrase(after.test) if after.test else "which left no test"]),
            sizes.sign(model, after) if is_new_slope else 0,
            _new_ends(model, key, after) if is_new_factor else (),
        )


def _new_ends(model: Model, name: str, effect: Effect) -> Inlines:
    """The text has given a factor that was not significant no direction."""
    ends = comparing.ends_in(model, name, effect)
    highest, lowest = (comparing.in_groups(model, name, [key]) for key in ends)
    return fill("with the highest estimate {} and the lowest {}", highest, lowest)


def _of_whole_curve(model: Model, refit: Refit, name: str) -> Iterator[Change]:
    if (test := refit.curve_tests.get(name)) and model.notation.significant(test):
        words = fill("curved association with {}", wording.in_sentence(model.variable(name).label))
        square, shape = (refit.effects or {}).get(f"{name}^2"), ""
        if (
            square
            and square.estimate
            and sizes.is_directed(model, square)
            and f"{name}^3" not in model.result.effects
        ):
            shape = f"with a {'positive' if square.estimate > 0 else 'negative'} quadratic term"
        statistics = joined(", ", [shape, run("joint ", model.notation.test(test))])
        yield Change("curve", words, "gained", model.result.curve_tests[name].p, test.p, statistics)


def _of_groups(model: Model, term: Term, before: Effect, after: Effect) -> Iterator[Change]:
    """A factor can stay significant while one of its groups moves far."""
    name = term.variables[0]
    if not (term.is_main and len(before.differences or ()) > 1 and sizes.is_directed(model, before)):
        return
    if pair := shifts.moved_pair(model, name, before, after):
        old, new = (shifts.gap(model, name, each, pair) for each in (before, after))
        yield Change(
            "effect",
            fill("difference between {} and {}", *(comparing.groups(model, name, [key]) for key in pair)),
            "widened"
            if (left := new.estimate / old.estimate) > 1
            else "narrowed"
            if left > -_SLIGHT
            else "flipped",
            None,
            None,
            shifts.beside_reported(model, term, old, new),
        )


def kind_of_change(model: Model, refit: Refit, key: str) -> str:
    if not sizes.is_directed(model, (refit.effects or {})[key]):
        return "lost"
    return "reversed" if sizes.is_directed(model, model.result.effects[key]) else "gained"


def _shift(model: Model, refit: Refit, old: Coefficient, new: Coefficient, is_curved: bool) -> str | None:
    """How a refit moves an estimate, if it moves it far. The findings have a line's slope within units.

    One that is not significant matters only if influential rows made it.
    """
    if refit is model.result.robustness.get("without_influential") and not sizes.is_directed(model, old):
        left = new.estimate / old.estimate if old.estimate else math.inf
        is_far = abs(new.estimate - old.estimate) > _FAR_ERRORS * min(old.se, new.se)
        return ("flipped" if left < 0 else "stronger" if left > 1 else "weaker") if is_far else None
    if not sizes.is_directed(model, old) or (refit.means_added and not is_curved):
        return None
    if shifts.is_far(old, new):
        return "stronger" if new.estimate / old.estimate > 1 else "weaker"
    return None


def _of_follow_ups(model: Model, refit: Refit) -> Iterator[Change]:
    """Those of an effect whose own verdict changed go without saying."""
    terms = model.reported_terms
    changed = [set(term.variables) for key, term in terms.items() if key in refit.changed]
    for each in refit.follow_ups:
        is_implied = {*each.of.split(":"), *each.positions} in changed or (
            {each.of} in changed and "mean" in each.positions.values()
        )
        is_untold = not each.weights and any(
            (found.of, *found.by) == (each.of, *each.positions)
            and (
                has_contrasts_within(model, found)
                or (
                    found.by != (found.of,) and is_superseded(model, model.outline.effect_terms[found.effect])
                )
            )
            for found in model.result.breakdowns
        )
        # Beside a significant interaction, the text compares the averages of groups only on request.
        is_average = (
            each.weights and not each.positions and varies(model, model.outline.effect_terms[each.of])
        )
        if is_implied or is_untold or (is_average and not contrasts.sets_of(model, each.of, None)):
            continue
        adjusted, notation = each.p_adjusted, model.notation
        p = notation.p_phrase(each.test) if adjusted is None else notation.adjusted_p(adjusted)
        yield Change(
            ("pair" if len(model.variable(each.of).levels) == 3 and not each.positions else "contrast")
            if each.weights
            else "simple effect",
            _follow_up_name(model, each),
            each.change,
            each.p_before,
            each.test.p if adjusted is None else adjusted,
            joined(", ", [_size_of_pair(model, each), p]),
        )


def _size_of_pair(model: Model, found: ChangedFollowUp) -> Inlines:
    """Of one that was not significant, and so has been given no direction."""
    if found.change != "gained" or len(found.weights) != 2 or not found.contrasts:
        return ()
    old, new = found.contrasts
    return shifts.beside_reported(model, model.outline.effect_terms[found.of], old, new, is_needed=True)


def _follow_up_name(model: Model, found: ChangedFollowUp) -> Inlines:
    if ":" in found.of:
        term = Term(tuple(map(Part, found.of.split(":"))))
        return joined(" ", [effect_name(model, term), conditions.where(model, found)])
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
    own = (
        name
        for each in model.result.contrast_sets.values()
        for name, weights in each.weights.items()
        if weights == found.weights
    )
    if len(found.weights) > 2 and (given := next(own, None)):
        return joined(" ", [f"planned contrast “{given}”", place])
    sides = (comparing.groups(model, found.of, side) for side in contrasts.sides(found.weights))
    is_unclear = (
        comparing.needs_naming(model, found.of) and not variable.phrase and len(model.outline.focus) > 1
    )
    return joined(
        " ",
        [fill("difference between {} and {}", *sides), f"({variable.label})" if is_unclear else "", place],
    )
