"""Which effects the text gives a sentence of their own."""

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.formula.terms import Term


def is_told(model: Model, key: str) -> bool:
    """Whether an effect gets a sentence of its own."""
    term, result = model.outline.effect_terms[key], model.result
    asked = any(
        {each.of, each.by or each.of} == set(term.variables) for each in result.contrast_sets.values()
    )
    probed = any(each.effect == key for each in result.breakdowns)
    if len(term.parts) == 1 and is_null_curve(model, term.variables[0]):
        return False
    is_group_comparison = (
        term.is_main
        and bool(model.variable(key).levels)
        and (model.outline.is_experiment or len(result.effects) == 1)
        and (len(model.spec.formulas) == 1 or len(model.outline.focus) == 1)
        and not varies(model, term)
    )
    # Among the nulls, an average of effects that differ would read as no association at all.
    is_average = term.is_main and varies(model, term) and not model.outline.is_experiment
    return (
        sizes.is_directed(model, result.effects[key]) or asked or probed or is_group_comparison or is_average
    )


def is_null_curve(model: Model, name: str) -> bool:
    """Then the text has only the joint test of its terms."""
    result = model.result
    test, is_described = result.curve_tests.get(name), any(each.of == name for each in result.breakdowns)
    is_sloped = name in result.effects and sizes.is_directed(model, result.effects[name])
    return bool(test) and not (model.notation.significant(test) or is_described or is_sloped)


def is_superseded(model: Model, term: Term) -> bool:
    """A curve speaks for its lower powers, and an interaction for those within it, unless the spec asks about them."""
    if len(term.parts) == 1:
        curves = (each for each in model.result.breakdowns if each.by == term.variables == (each.of,))
        return any(
            model.outline.effect_terms[each.effect].parts[0].power > term.parts[0].power for each in curves
        )
    if any(each.speaks_for(term.variables) for each in model.result.breakdowns):
        return False
    return varies(model, term) and not (model.spec.simple_slopes or model.spec.contrasts)


def varies(model: Model, term: Term) -> bool:
    """Whether it is a part of a significant interaction or curve."""
    return any(
        other != term
        and set(term.variables) <= set(other.variables)
        and sum(part.power for part in other.parts) > sum(part.power for part in term.parts)
        and sizes.is_directed(model, model.result.effects[key])
        for key, other in model.outline.effect_terms.items()
    )


def last_significant_step(model: Model, name: str) -> str | None:
    """The id of the latest step before this one in which a predictor was significant."""
    results = model.context.results
    for comparison in (each for each in results.comparisons.values() if model.id in each.steps):
        steps = list(comparison.models)
        for key in reversed(steps[: steps.index(model.id)]):
            found, curve = results.models[key].effects.get(name), results.models[key].curve_tests.get(name)
            if model.notation.significant(curve) or (found and sizes.is_directed(model, found)):
                return key
    return None
