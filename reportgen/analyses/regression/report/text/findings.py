"""What a model found: interactions first, then average effects, then what did not reach significance."""

import math
from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, contrasts, moderation
from reportgen.analyses.regression.report.text.adjustment import adjustment
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import Effect
from reportgen.apa import level_names, wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines, plain_text
from reportgen.formula.terms import Term

_MOST_SLOPES = 5  # of more significant slopes than this, the table carries the numbers


def _is_main(term: Term) -> bool:
    return len(term.parts) == 1 and term.parts[0].power == 1


def findings(model: Model, opening: str = "") -> list[Sentence]:
    if model.result.perfect:
        return []
    voice = Voice(model, opening or ("after adjustment" if model.spec.crude else ""))
    effects = model.result.effects
    terms = {key: term for key, term in model.reported_terms.items() if not _is_superseded(model, term)}
    higher = sorted(
        (key for key in terms if not _is_main(terms[key])),
        key=lambda key: -sum(p.power for p in terms[key].parts),
    )
    main = [key for key in terms if _is_main(terms[key])]
    told = [key for key in (*higher, *main) if _is_told(model, key)]
    slopes = [
        key for key in main if key in told and effects[key].per_step and not model.is_averaged(terms[key])
    ]
    listed = slopes if len(slopes) > _MOST_SLOPES else []
    sentences = []
    for key in (key for key in told if key not in listed):
        sentences += _in_each_equation(voice, key) if model.result.equations else _effect(voice, key)
    if listed:
        up, down = (
            [model.variable(key).label for key in listed if ((effects[key].estimate or 0) > 0) == sign]
            for sign in (True, False)
        )
        sentences.append(voice.say("slopes", increasing=up, decreasing=down))
    sentences += _not_significant(
        voice, [key for key in main if key not in told], [key for key in higher if key not in told]
    )
    return [*sentences, *adjustment(model)]


def _varies(model: Model, term: Term) -> bool:
    """Whether it is a part of a significant interaction or curve."""
    return any(
        other != term
        and set(term.variables) <= set(other.variables)
        and sum(part.power for part in other.parts) > sum(part.power for part in term.parts)
        and sizes.is_directed(model, model.result.effects[key])
        for key, other in model.outline.effect_terms.items()
    )


def _is_superseded(model: Model, term: Term) -> bool:
    """An interaction within a significant one is left to the table, unless the spec asks about it."""
    return (
        len(term.parts) > 1
        and _varies(model, term)
        and not (model.spec.simple_slopes or model.spec.contrasts)
    )


def _is_told(model: Model, key: str) -> bool:
    """Whether an effect gets a sentence of its own."""
    term, result = model.outline.effect_terms[key], model.result
    asked = any(
        {each.of, each.by or each.of} == set(term.variables) for each in result.contrast_sets.values()
    )
    probed = any(each.effect == key for each in result.breakdowns)
    is_group_comparison = (
        _is_main(term)
        and bool(model.variable(key).levels)
        and (model.outline.is_experiment or len(result.effects) == 1)
        and not _varies(model, term)
    )
    # Among the nulls, an average of effects that differ would read as no association at all.
    is_average = _is_main(term) and _varies(model, term) and not model.outline.is_experiment
    return (
        sizes.is_directed(model, result.effects[key]) or asked or probed or is_group_comparison or is_average
    )


def _effect(voice: Voice, key: str) -> list[Sentence]:
    model, term = voice.model, voice.model.outline.effect_terms[key]
    if _is_main(term):
        return list(filter(None, _main_effect(voice, key, model.own(model.result.effects[key]))))
    return list(moderation.interaction(voice, key))


def _in_each_equation(voice: Voice, key: str) -> list[Sentence]:
    model = voice.model
    term, effect = model.outline.effect_terms[key], model.result.effects[key]
    significant, statistics = sizes.is_directed(model, effect), model.notation.test(effect.test)
    if _is_main(term):
        sentences = [
            voice.say(
                "joint",
                _averaged(model, key) if _varies(model, term) else "",
                predictor=model.variable(key).label,
                significant=significant,
                statistics=statistics,
            )
        ]
    else:
        sentences = [
            voice.say(
                "term",
                name=model.effect_name(term),
                significant=significant,
                statistics=statistics,
                equation=False,
            )
        ]
    few = len(model.equations) * len(model.outline.focal_terms) <= MOST_SPELLED_OUT
    for equation in model.equations:
        own = equation.own(effect)
        several = _is_main(term) and own.estimate is None and not model.spec.contrasts
        if several and any(sizes.is_directed(model, each) for each in (own.differences or {}).values()):
            sentences.append(
                comparing.against_reference(Voice(equation), key, own.differences or {}, again=False)
            )
        elif not several and (few or model.spec.contrasts or sizes.is_directed(model, own)):
            sentences += _effect(Voice(equation), key)
    return sentences


def _averaged(model: Model, name: str) -> str:
    others = conditions.moderators(model, name)
    return f"averaged over {plain_text(series(others))}" if 0 < len(others) < 3 else "on average"


def _main_effect(voice: Voice, name: str, effect: Effect) -> Iterator[Sentence | None]:
    model, term = voice.model, voice.model.outline.effect_terms[name]
    qualifier = "average " if model.is_averaged(term) else ""
    varies, where = _varies(model, term), ""
    if qualifier and not model.equation and (varies or model.log_outcome or model.outline.is_experiment):
        where, qualifier = _averaged(model, name), ""
    if _was_probed_at_mean(model, name, effect):
        return
    if not effect.differences:
        yield moderation.slope(voice, name, effect, where, qualifier=qualifier)
        return
    sets = contrasts.sets_of(model, name, None)
    if (found := sizes.single(effect)) and not any(each.compare == "weights" for each in sets.values()):
        pair = next(iter(effect.differences)), model.design.reference(name).key
        yield comparing.two_groups(
            voice,
            name,
            pair,
            found,
            comparing.difference_statistics(model, found, effect, qualifier),
            {},
            where,
        )
    else:
        yield comparing.omnibus(voice, name, effect, where)
        if sets:
            found_any = any(
                sizes.is_directed(model, each)
                for key in sets
                for each in model.result.contrasts[key].values()
            )
            if found_any and not sizes.is_directed(model, effect):
                unplanned = all(each.compare != "weights" for each in sets.values())
                voice.opening = "however, in the comparisons of single levels" if unplanned else "however"
            yield from contrasts.contrasts(voice, sets, again=True)
        elif sizes.is_directed(model, effect) and model.outline.is_experiment:
            yield comparing.extremes(voice, name)
        elif sizes.is_directed(model, effect):
            yield comparing.against_reference(voice, name, effect.differences, qualifier)
    if len(model.outline.focus) <= 2 and not model.is_averaged(term):  # else their ratio is not the one given
        yield comparing.fitted_by_level(voice, name)


def _was_probed_at_mean(model: Model, name: str, effect: Effect) -> bool:
    """Whether the text has given this very estimate, as the simple effect at the moderator's mean."""
    probes = (probe for each in model.result.breakdowns if each.of == name for probe in each.probes)
    at_mean = (
        model.own(probe.effect).estimate
        for probe in probes
        if "mean" in probe.positions.values() and probe.values
    )
    return effect.estimate is not None and any(math.isclose(each or 0, effect.estimate) for each in at_mean)


def _not_significant(voice: Voice, main: list[str], higher: list[str]) -> Iterator[Sentence]:
    model = voice.model
    untested = [key for key in (*main, *higher) if model.result.effects[key].test is None]
    main, higher = ([key for key in keys if key not in untested] for keys in (main, higher))
    if main and model.outline.is_experiment:
        tests = [
            run(model.variable(key).label, ", ", sizes.with_eta2(model, model.result.effects[key]))
            for key in main
        ]
        yield Sentence("findings.no_main_effects", factors=tests)
    elif main:
        brief = len(main) > MOST_SPELLED_OUT
        parts = [
            run(model.variable(key).label) if brief else _with_statistics(model, key, len(main) > 1)
            for key in main
        ]
        yield voice.say("not_significant", predictors=parts, brief=brief)
    if higher:
        terms, brief = [model.outline.effect_terms[key] for key in higher], len(higher) > MOST_SPELLED_OUT
        statistics = [
            moderation.term_statistics(model, term, model.result.effects[key])
            for key, term in zip(higher, terms, strict=True)
        ]
        if len(higher) == 1:
            yield voice.say(
                "term",
                name=model.effect_name(terms[0]),
                significant=False,
                statistics=statistics[0],
                equation=False,
            )
        else:
            parts = [
                joined(", ", [model.effect_name(term), () if brief else each])
                for term, each in zip(terms, statistics, strict=True)
            ]
            yield voice.say("no_terms", terms=parts, brief=brief)
    if untested:
        yield Sentence(
            "findings.untested",
            terms=[model.effect_name(model.outline.effect_terms[key]) for key in untested],
        )


def _with_statistics(model: Model, name: str, brief: bool) -> Inlines:
    effect, variable = model.result.effects[name], model.variable(name)
    found = sizes.single(effect)
    if found is None:
        return run(variable.label, ", ", model.notation.test(effect.test))
    qualifier = "average " if model.is_averaged(model.outline.effect_terms[name]) else ""
    if not effect.differences:
        statistics = moderation.slope_statistics(model, name, effect, qualifier, brief)
        return run(wording.in_sentence(variable.label), ", ", statistics)
    label = level_names.directed_label(variable, model.design.reference(name))
    return fill(
        "{}, {}", label, comparing.difference_statistics(model, found, qualifier=qualifier, brief=brief)
    )


def in_brief(models: list[Model], places: list[str]) -> Iterator[Sentence]:
    """For many groups or outcomes: where each focal effect was significant."""
    for key, term in models[0].outline.focal_terms.items():
        found: dict[int, list[str]] = {1: [], -1: [], 0: []}
        for model, place in zip(models, places, strict=True):
            effect = model.result.effects[key]
            found[
                0 if not sizes.is_directed(model, effect) else -1 if (effect.estimate or 1) < 0 else 1
            ].append(place)
        first, name = models[0], term.variables[0]
        tests = [test for model in models if (test := model.result.effects[key].test)]
        signed = all(model.result.effects[key].estimate is not None for model in models)
        subject = first.effect_name(term)
        if signed and _is_main(term) and first.variable(name).levels:
            subject = fill(
                "the association with {}",
                level_names.directed_label(first.variable(name), first.design.reference(name)),
            )
        yield Sentence(
            "findings.across_models",
            name=subject,
            signed=signed,
            positive=found[1],
            negative=found[-1],
            others=bool(found[0]),
            smallest_p=first.notation.p(min(tests, key=lambda test: test.p)) if tests else None,
            everywhere=len(models) in (len(found[1]), len(found[-1])),
        )
