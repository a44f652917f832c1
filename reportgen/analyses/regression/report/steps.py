"""What a term's coefficient is per in a table, and the names that say so."""

import math
from dataclasses import replace

from reportgen.analyses.regression.report.model import Model
from reportgen.apa import numbers, wording
from reportgen.apa.nouns import counted_thing
from reportgen.document.inlines import run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import LOG_OF_TWO, LOGARITHMS, Part, Term

_FOLDS = {1: "10% increase", 2: "doubling", 10: "tenfold increase"}
_FOLD_BASES = {"doubling": "log2", "tenfold increase": "log10"}
_HIGHEST_POWER = 10
_READABLE = 0.01  # of a coefficient


def term_step(model: Model, term: Term) -> float:
    """What a coefficient is multiplied by, so that it is for the `per` of each of its numbers."""
    return math.prod(_step_of(model, part) ** part.power for part in term.parts)


def _step_of(model: Model, part: Part) -> float:
    """A table has the steps of the text, except that a measure keeps the coefficient of a logarithm."""
    effect = model.result.effects.get(part.variable)
    is_single = [each.transform for each in model.design.bases(part.variable)] == [part.transform]
    if effect and is_single and not (model.is_measure and part.transform):
        return model.equations[0].own(effect).step or 1
    return 1 if part.transform else model.variable(part.variable).per or 1


def is_elasticity(model: Model, part: Part) -> bool:
    outcome = model.design.formula.outcome
    return part.is_unshifted_log and outcome.is_unshifted_log and part.transform == outcome.transform


def is_told_per_doubling(model: Model, term: Term) -> bool:
    """Whether a table of ratios gives a logarithm the step of the text."""
    logged = (part for part in term.parts if part.transform in LOGARITHMS)
    return not model.is_measure and any(
        len(model.design.bases(part.variable)) == 1 and part.variable in model.result.effects
        for part in logged
    )


def divisor(model: Model, term: Term) -> int:
    """Of a power in a table, so that its tiny coefficient does not set the decimals of the others."""
    part = max(term.parts, key=lambda each: each.power)
    if part.power == 1 or part.transform or _step_of(model, part) != 1:
        return 1
    results = model.context.results.models.values()  # models that share a table share its lines
    # So do a number's powers, and their products, whose rows readers add.
    keys = [replace(part, power=power).key for power in range(2, _HIGHEST_POWER)]
    found = [
        own[key]
        for each in results
        for own in (each.coefficients, *each.equations.values())
        for key in keys
        if key in own
    ]
    if all(max(abs(each.estimate), each.se) >= _READABLE for each in found):
        return 1
    sd = model.context.results.descriptives[part.variable].sd or 1
    return int(10 ** (part.power * max(0, round(math.log10(sd)))))


def table_step(model: Model, term: Term) -> float:
    """What its coefficient is per in a table."""
    return term_step(model, term) * divisor(model, term)


def tabulated_name(model: Model, term: Term, name: Inlines) -> Inlines:
    """A power or product with what its coefficient is per."""
    scale = table_step(model, term)
    if scale == 1:
        return name
    if is_told_per_doubling(model, term):
        steps = [_step_name(model, part) for part in term.parts if not model.variable(part.variable).levels]
        base = _FOLD_BASES.get(steps[0]) if len(set(steps)) == 1 else None
        if base:  # the coefficient is that of this logarithm
            for part in (part for part in term.parts if part.transform):
                name = _replaced(name, f"{part.transform}(", f"{base}(")
            return name
        if len(term.parts) == 1:  # a square has no effect per step
            (part,) = term.parts
            label, fold = (
                model.transformed_label(part),
                2 ** (_step_of(model, part) / LOG_OF_TWO[str(part.transform)]),
            )
            return _replaced(name, label, f"[{label} / {part.transform}({fold:g})]")
        for part in (
            part for part in term.parts if part.transform and part.power == 1 and len(term.parts) > 1
        ):
            name = _replaced(name, model.transformed_label(part), model.shifted_label(part))
        return run(name, f" (per {' and per '.join(dict.fromkeys(steps))})")
    if any(part.power > 1 for part in term.parts):
        return rescaled_name(model, term, name)
    stepped = [part for part in term.parts if _step_of(model, part) != 1]
    first, count = stepped[0].variable, sum(not model.variable(name).levels for name in term.variables)
    follows_name = first == term.variables[-1]
    is_evident = follows_name or model.context.is_year(first) or counted_thing(model.variable(first).label)
    of = "" if len(stepped) == count or is_evident else f" of {model.variable(first).label}"
    return run(name, f" (per {' × '.join(_step_name(model, part) for part in stepped)}{of})")


def rescaled_name(model: Model, term: Term, name: Inlines) -> Inlines:
    """A term with a power has each of its numbers divided by its step: (age / 10)²."""
    if is_told_per_doubling(model, term):
        return tabulated_name(model, term, name)
    has_power = any(part.power > 1 for part in term.parts)
    for part in term.parts if has_power else ():
        if (step := round(table_step(model, Term((part,))) ** (1 / part.power), 10)) != 1:
            name = _replaced(
                name,
                model.part_name(part)[0],
                f"({model.transformed_label(part)} / {numbers.as_typed(step)})",
            )
    return name


def _step_name(model: Model, part: Part) -> str:
    step = _step_of(model, part)
    if part.transform in LOGARITHMS:
        return fold_name(part, step)
    return wording.step_name(step, None if part.transform else model.context.step_unit(part.variable))


def _replaced(name: Inlines, old: object, new: str) -> Inlines:
    return tuple(each.replace(str(old), new, 1) if isinstance(each, str) else each for each in name)


def fold_name(part: Part, step: float) -> str:
    """Of a step in a logarithm."""
    return _FOLDS[round(2 ** (step / LOG_OF_TWO[str(part.transform)]))]
