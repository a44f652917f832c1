"""What a model misses if its residuals curve: the shape of that association, and its bearing on the others."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from reportgen.analyses.kind import Run
from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.curves import (
    curve,
    significant_sign,
    stretches,
    with_misfits,
    with_own_lines,
)
from reportgen.analyses.regression.effects import effect
from reportgen.analyses.regression.fitting import FittedModel, for_check
from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.results import Breakdown, Effect, ModelResult
from reportgen.analyses.regression.robustness import is_large
from reportgen.analyses.regression.verdicts import Reported, compared
from reportgen.errors import InputError
from reportgen.formula.terms import Term
from reportgen.stats.results import Inestimable, Test

_HIGHEST_POWER = 3
_MOVED = 0.2  # of a slope


def with_higher_powers(
    run: Run, model: FittedModel, result: ModelResult, notices: list[Notice]
) -> ModelResult:
    """Refits it with the next power of each predictor that curves, all together, less those that the others explain."""
    powers = dict(_next_powers(model, notices))
    if not powers or is_large(model):
        return result
    with suppress(Inestimable, InputError):
        refitted, tests = _with_powers(run, model, powers)
        needed = {name: term for name, term in powers.items() if refitted.is_significant(tests[name])}
        if 0 < len(needed) < len(powers):  # one predictor's curve can show in the residuals along another
            powers = needed
            refitted, tests = _with_powers(run, model, powers)
        crossed = {
            name for term in model.design.formula.terms if len(term.parts) > 1 for name in term.variables
        }
        curves = {
            name: replace(
                with_own_lines(run, refitted, curve(refitted, effect_key(term), term)), test=tests[name]
            )
            for name, term in powers.items()
            if name in model.outline.focus and refitted.is_significant(tests[name]) and name not in crossed
        }
        refit = compared(refitted, Reported(replace(result, breakdowns=()), ()))
        # The effects of a predictor that does curve are no longer the same quantities. An interaction may have
        # stood in for the curve.
        others = (
            key for key in refit.changed if not curves.keys() & set(model.outline.effect_terms[key].variables)
        )
        refit = replace(
            refit,
            changed=tuple(others),
            follow_ups=(),
            power_tests={name: test for name in powers if name in crossed and (test := tests[name])},
            powers_added={name: term.parts[0].power for name, term in powers.items()},
        )
        news = {name: _news(refitted, result, each) for name, each in curves.items()}
        result = replace(
            result,
            unmodeled_curves={name: each for name, each in news.items() if each},
            robustness={**result.robustness, "higher_powers": refit},
        )
    return result


def with_misfit_stretches(
    run: Run, model: FittedModel, result: ModelResult, notices: list[Notice]
) -> ModelResult:
    """For the curves that a further power has not mended."""
    names = {name for each in notices if each.code == "nonlinearity" for name in each.variables}
    names -= result.unmodeled_curves.keys()
    if model.categories or is_large(model):
        return result
    checked = (
        with_misfits(run, model, each) if each.is_curve and each.of in names else each
        for each in result.breakdowns
    )
    return replace(result, breakdowns=tuple(checked))


def _with_powers(
    run: Run, model: FittedModel, powers: dict[str, Term]
) -> tuple[FittedModel, dict[str, Test | None]]:
    formula = model.design.formula
    refitted = for_check(run, model, replace(formula, terms=(*formula.terms, *powers.values())))
    terms = refitted.outline.effect_terms
    return refitted, {
        name: effect(refitted, terms[effect_key(term)], {}).test for name, term in powers.items()
    }


def _news(refitted: FittedModel, result: ModelResult, found: Breakdown) -> Breakdown | None:
    """Beside a curve that the text has described: other slopes over the same stretches, or else another direction."""

    def directions(each: Breakdown) -> set[int]:
        return {significant_sign(refitted, probe.effect) for probe in each.probes} - {0}

    told = next((each for each in result.breakdowns if each.of == found.of), None)
    if not told or told.by != (told.of,) or refitted.categories:
        return found
    knots = [told.probes[0].values[told.of], *(probe.until or 0 for probe in told.probes)]
    probes = stretches(refitted, told.of, knots, {})
    is_moved = any(_is_moved(old.effect, new.effect) for old, new in zip(told.probes, probes, strict=True))
    if is_moved:
        return replace(found, probes=probes)
    return found if directions(told) != directions(found) else None


def _is_moved(old: Effect, new: Effect) -> bool:
    return abs((new.estimate or 0) - (old.estimate or 0)) > max(_MOVED * abs(old.estimate or 0), old.se or 0)


def _next_powers(model: FittedModel, notices: list[Notice]) -> Iterator[tuple[str, Term]]:
    for name in (name for each in notices if each.code == "nonlinearity" for name in each.variables):
        own = [term.parts[0] for term in model.design.formula.terms if term.variables == (name,)]
        highest = max(own, key=lambda part: part.power, default=None)
        if highest and len(model.design.bases(name)) == 1 and highest.power < _HIGHEST_POWER:
            yield name, Term((replace(highest, power=highest.power + 1),))
