"""How far a refit moves an estimate whose verdict it leaves alone."""

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.steps import table_step, term_step
from reportgen.analyses.regression.report.text.comparing import levels_of
from reportgen.analyses.regression.results import Coefficient, Contrast, Effect, ratio_of
from reportgen.apa import numbers, wording
from reportgen.apa.notation import equals
from reportgen.document.inlines import fill, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term
from reportgen.stats.results import Estimate

_FAR = ((0.4, 0), (0.25, 1), (0.1, 4))  # each is a share of the estimate, and a number of standard errors
_MUCH = 0.4  # of the range of all groups
_SAME = 0.1
_BLURRED = 2  # as a ratio of standard errors


def is_far(before: Coefficient, after: Coefficient) -> bool:
    moved, se = abs(after.estimate - before.estimate), min(before.se, after.se)  # a wild row inflates its own
    return any(moved > share * abs(before.estimate) and moved > errors * se for share, errors in _FAR)


def is_blurred(before: Coefficient | Effect, after: Coefficient | Effect) -> bool:
    return bool(before.se and after.se and after.se > _BLURRED * before.se)


def moved_pair(model: Model, name: str, before: Effect, after: Effect) -> tuple[str, str] | None:
    """Of the pairs that the report compares, one that lies far apart and moves far."""
    old, new = (levels_of(model, name, each) for each in (before, after))
    least = _MUCH * (max(old.values()) - min(old.values()))
    moves = {
        (one, other): abs(new[one] - new[other] - old[one] + old[other])
        for one, other in _compared_pairs(model, name)
        if abs(old[one] - old[other]) > least
    }
    return next((pair for pair in sorted(moves, key=lambda pair: -moves[pair]) if moves[pair] > least), None)


def _compared_pairs(model: Model, name: str) -> list[tuple[str, str]]:
    sets = [each for each in model.result.contrast_sets.values() if each.of == name and not each.by]
    weights = [own for each in sets for own in each.weights.values() if len(own) == 2]
    if sets:
        return [(max(own, key=own.__getitem__), min(own, key=own.__getitem__)) for own in weights]
    return [
        (level, model.design.reference(name).key) for level in model.result.effects[name].differences or ()
    ]


def gap(model: Model, name: str, effect: Effect, pair: tuple[str, str]) -> Contrast:
    """It has no standard error."""
    levels = levels_of(model, name, effect)
    found = Estimate(levels[pair[0]] - levels[pair[1]], 0.0, None, None)
    ratio = ratio_of(found) if model.outline.vocabulary.ratio else None
    return Contrast(found.estimate, 0.0, None, None, ratio=ratio)


def beside_reported(
    model: Model, term: Term, old: Coefficient, new: Coefficient, is_needed: bool = False
) -> Inlines:
    """Such as b = 0.25 cm per year (originally 0.68). Empty if it is as good as the same, and not needed."""
    is_same = abs(new.estimate - old.estimate) <= _SAME * abs(old.estimate)
    has_unsaid_steps = len(term.parts) > 1 and table_step(model, term) != 1
    if (is_same and not is_needed) or has_unsaid_steps:
        return ()
    step = model.result.effects[term.variables[0]].step if term.is_main else None
    kind = "change" if step else "difference"
    if not model.is_measure:
        symbol = model.ratio_symbol if len(term.parts) == 1 else fill("ratio of {}s", model.ratio_symbol)
        value, reported = (sizes.printed_ratio(model, each).value for each in (new, old))
    elif old.ratio and model.outline.is_experiment and _is_of_two_factors(model, term):
        symbol = run("ratio of ratios")
        value, reported = (sizes.printed_ratio(model, each).value for each in (new, old))
    elif not (old.ratio and term.is_main):
        symbol, text = _symbol(model, term, step), sizes.printed(model, old)
        value, reported = numbers.telling(new.estimate, text.decimals), text.value
        value = sizes.Size(model, new).with_unit(value) if term.is_main else value
    elif any(sizes.Size(model, each).is_factor for each in (old, new)):
        symbol = run("ratio")
        value, reported = (sizes.printed_ratio(model, each).value for each in (new, old))
    else:
        symbol = run(kind)
        value, reported = (sizes.Size(model, each).printed(signed=True).value for each in (new, old))
    per = sizes.step_words(model, term.variables[0], step).partition(" (")[0] if step else ""
    return run(wording.with_step(equals(symbol, value), per), "" if is_same else f" (originally {reported})")


def _is_of_two_factors(model: Model, term: Term) -> bool:
    return len(term.parts) == 2 and all(model.variable(name).levels for name in term.variables)


def _symbol(model: Model, term: Term, step: float | None) -> Inlines:
    """It is b only if a table has the same number."""
    if step and (step != term_step(model, term) or term.parts[0].transform):
        return run("change")
    if step or not model.outline.is_experiment:
        return fill("*b*")
    is_of_cells = _is_of_two_factors(model, term)
    return fill("*M*~diff~" if term.is_main else "difference in differences" if is_of_cells else "estimate")
