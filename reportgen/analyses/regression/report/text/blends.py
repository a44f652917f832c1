"""Estimates that blend several associations, or compare other groups than their names suggest."""

from collections.abc import Iterator
from itertools import permutations

from reportgen.analyses.regression.report.model import METHOD_NAMES, Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.analyses.regression.report.text.comparing import directed_name
from reportgen.analyses.regression.report.text.simple_effects import brief_statistics
from reportgen.analyses.time_columns import period_of
from reportgen.apa import wording
from reportgen.apa.group_names import takes_with
from reportgen.apa.level_names import is_yes
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Part, Term
from reportgen.stats.results import Test

_FEWEST_FOR_A_SLOPE = 4  # rows
_CHANCE = 1e-4  # that all rows with one predictor happen to have another


def blends(model: Model) -> list[Sentence]:
    return [
        *_nested(model),
        *_within_and_between(model),
        *_unequal_slopes(model),
        *_omitted_interactions(model),
    ]


def _nested(model: Model) -> Iterator[Sentence]:
    """A yes/no predictor that is a special case of another changes what both estimates compare."""
    present = {
        name: model.arrays.values(name) == list(map(is_yes, model.variable(name).levels)).index(True)
        for name in model.outline.focus
        if takes_with(model.variable(name))
    }
    for inner, outer in permutations(present, 2):
        is_likely = present[outer].mean() ** present[inner].sum() > _CHANCE
        if present[outer][present[inner]].all() and not is_likely:
            labels = (wording.as_present(model.variable(name).label) for name in (inner, outer))
            yield Sentence("findings.nested", labels=list(labels))


def _within_and_between(model: Model) -> Iterator[Sentence]:
    """The model's own estimate blends the two."""
    refit = model.result.robustness.get("within_units")
    if not (refit and refit.effects):
        return
    is_first = True
    for name, between in refit.between.items():
        within, across = (brief_statistics(model, name, each) for each in (refit.effects[name], between))
        if _is_follow_up(model, name):
            yield Sentence(
                "findings.dropout",
                units=model.units(next(iter(refit.means_added or ()))).plural,
                higher=(between.estimate or 0) > (refit.effects[name].estimate or 0),
                outcome=wording.in_sentence(model.outcome.label),
                predictor=directed_name(model, name),
                within=within,
            )
            continue
        yield Sentence(
            "findings.within_and_between",
            predictor=directed_name(model, name),
            units=model.units(next(iter(refit.means_added or ()))).plural,
            is_first=is_first,
            p=model.notation.p_phrase(refit.gap_tests[name]),
            within=within,
            between=across,
        )
        is_first = False


def _is_follow_up(model: Model, name: str) -> bool:
    """A time at whose start all units were seen, so that a unit's mean says only how long it stayed."""
    variable, values, units = model.variable(name), model.arrays.values(name), model.arrays.units
    is_time = period_of(variable.unit or "") is not None and not variable.levels
    return (
        is_time and units is not None and set(units[values == values.min()].tolist()) == set(units.tolist())
    )


def _unequal_slopes(model: Model) -> Iterator[Sentence]:
    for name, test in model.result.unequal_slopes.items():
        factor, slopes = model.outline.focus[0], model.result.group_slopes[name]
        sizable = [key for key, each in model.result.groups[factor].items() if each.n >= _FEWEST_FOR_A_SLOPE]
        told = sizable if len(sizable) > 1 else list(slopes)
        ends = [end(told, key=lambda key: slopes[key].estimate or 0) for end in (min, max)]
        is_classical = model.result.inference in METHOD_NAMES and any(
            each.ci and each.ci.method == "t" for each in slopes.values()
        )
        yield Sentence(
            "findings.unequal_slopes",
            covariate=wording.in_sentence(model.variable(name).label),
            response=wording.in_sentence(model.response),
            factor=wording.in_sentence(model.variable(factor).label),
            groups=[comparing.in_groups(model, factor, [key]) for key in ends],
            slopes=[
                brief_statistics(model, name, slopes[key]) for key in ends if len(model.spec.formulas) == 1
            ],
            at_extremes=len(told) == len(slopes) > 2,
            statistics=run("classical ", model.notation.test(test)) if is_classical else _check(model, test),
        )


def _omitted_interactions(model: Model) -> Iterator[Sentence]:
    found = [
        joined(", ", [model.effect_name(Term(tuple(map(Part, key.split(":"))))), _check(model, test)])
        for key, test in model.result.omitted_interactions.items()
    ]
    if found:
        outcome = model.outcome_among_others
        yield Sentence("findings.omitted", outcome=outcome, interactions=found)


def _check(model: Model, test: Test) -> Inlines:
    """A bootstrapped model is checked with robust errors too."""
    return run(
        "robust " if model.is_measure and model.result.inference in METHOD_NAMES else "",
        model.notation.test(test),
    )
