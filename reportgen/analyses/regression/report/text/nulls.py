"""The effects that did not reach significance, together."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, curves, moderation
from reportgen.analyses.regression.report.text.slopes import slope_statistics
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Voice
from reportgen.apa import level_names, wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines


def not_significant(voice: Voice, main: list[str], higher: list[str]) -> Iterator[Sentence]:
    model = voice.model
    untested = [key for key in (*main, *higher) if model.result.effects[key].test is None]
    main, higher = ([key for key in keys if key not in untested] for keys in (main, higher))
    for key in [key for key in main if model.notation.significant(model.result.curve_tests.get(key))]:
        main.remove(key)
        effect = model.result.effects[key]
        yield voice.tell(
            "curves.jointly",
            predictor=wording.in_sentence(model.variable(key).label),
            test=model.notation.test(model.result.curve_tests[key]),
            average=slope_statistics(model, key, effect) if effect.step else model.notation.test(effect.test),
        )
        if found := model.result.joint_curves.get(key):
            yield curves.slopes_along(voice, found, with_average=False)
    wholes = {
        key: own for key in (*main, *higher) if (own := _null_curve_terms(model, key, [*main, *higher]))
    }
    higher = [key for key in higher if key in wholes or not any(key in own for own in wholes.values())]
    if main and model.outline.is_experiment:
        tests = [
            run(model.variable(key).label, ", ", sizes.with_eta2(model, model.result.effects[key]))
            for key in main
        ]
        yield voice.say(
            "findings.no_main_effects",
            factors=tests,
            response=voice.response if len(model.spec.formulas) > 1 else None,
        )
    elif main:
        brief = len(main) > MOST_SPELLED_OUT
        parts = [
            run(model.variable(key).label)
            if brief
            else _as_a_curve(model, key)
            if key in wholes
            else _with_statistics(model, key, len(main) > 1)
            for key in main
        ]
        yield voice.tell("findings.not_significant", again=True, predictors=parts, brief=brief)
    if higher:
        terms, brief = [model.outline.effect_terms[key] for key in higher], len(higher) > MOST_SPELLED_OUT
        statistics = [
            run("joint ", model.notation.test(model.result.curve_tests[key]))
            if key in wholes
            else moderation.term_statistics(model, term, model.result.effects[key])
            for key, term in zip(higher, terms, strict=True)
        ]
        if len(higher) == 1:
            yield voice.say(
                "interactions.term",
                name=model.effect_name(terms[0]),
                significant=False,
                statistics=statistics[0],
                response=None,
            )
        else:
            parts = [
                joined(", ", [model.effect_name(term), () if brief else each])
                for term, each in zip(terms, statistics, strict=True)
            ]
            yield voice.say("findings.no_terms", terms=parts, brief=brief)
    if higher and model.notation.significant(model.result.powers_test):
        yield voice.say("curves.powers_together", test=model.notation.test(model.result.powers_test))
    described = {each.of for each in model.result.breakdowns if each.by == (each.of,)}
    for name in (name for name in model.result.curve_tests if name not in described and name not in wholes):
        keys = (key for key, term in model.reported_terms.items() if term.variables == (name,))
        if any(sizes.is_directed(model, model.result.effects[key]) for key in keys):
            yield from curves.not_jointly(voice, name)
    if untested:
        yield Sentence(
            "findings.untested",
            terms=[model.effect_name(model.outline.effect_terms[key]) for key in untested],
        )


def _null_curve_terms(model: Model, key: str, nulls: list[str]) -> list[str]:
    """The terms that the joint test under this key stands for, if it and each of them is not significant."""
    terms, test = model.outline.effect_terms, model.result.curve_tests.get(key)
    own = [each for each, term in terms.items() if set(term.variables) == set(terms[key].variables)]
    return own if test and not model.notation.significant(test) and set(own) <= set(nulls) else []


def _as_a_curve(model: Model, name: str) -> Inlines:
    label, test = wording.in_sentence(model.variable(name).label), model.result.curve_tests[name]
    return fill("{} (with the terms of its curve tested together), {}", label, model.notation.test(test))


def _with_statistics(model: Model, name: str, brief: bool) -> Inlines:
    effect, variable = model.result.effects[name], model.variable(name)
    found = sizes.single(effect)
    trend = " as a linear trend" if name in model.result.unmodeled_curves else ""
    if found is None:
        averaged = " on average" if model.is_averaged(model.outline.effect_terms[name]) else ""
        return run(variable.label, trend or averaged, ", ", sizes.with_eta2(model, effect))
    qualifier = "average " if model.is_averaged(model.outline.effect_terms[name]) else ""
    if not effect.differences:
        statistics = slope_statistics(model, name, effect, qualifier, brief)
        return run(wording.in_sentence(variable.label), trend, ", ", statistics)
    label = level_names.directed_label(variable, model.design.reference(name))
    return fill(
        "{}, {}", label, comparing.difference_statistics(model, found, qualifier=qualifier, brief=brief)
    )
