"""What a model found: interactions first, then average effects, then what did not reach significance."""

import math
from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, moderation
from reportgen.analyses.regression.report.text.comparing import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import Effect
from reportgen.apa import wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term

_MOST_SLOPES = 5  # of more significant slopes than this, the table carries the numbers


def _is_main(term: Term) -> bool:
    return len(term.parts) == 1 and term.parts[0].power == 1


def findings(model: Model, opening: str = "") -> list[Sentence]:
    if model.result.perfect:
        return []
    voice, effects = Voice(model, opening), model.result.effects
    terms = model.outline.focal_terms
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
    return [*sentences, *_reversals(model), *_extrapolations(model)]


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
    )
    return sizes.is_directed(model, result.effects[key]) or asked or probed or is_group_comparison


def _effect(voice: Voice, key: str) -> list[Sentence]:
    model, term = voice.model, voice.model.outline.effect_terms[key]
    if _is_main(term):
        return list(filter(None, _main_effect(voice, key, model.own(model.result.effects[key]))))
    containing = (
        other for other, each in model.outline.effect_terms.items() if term.signature < each.signature
    )
    if (
        any(sizes.is_directed(model, model.result.effects[other]) for other in containing)
        and not model.spec.simple_slopes
        and not model.spec.contrasts
    ):
        effect = model.own(model.result.effects[key])
        statistics = moderation.term_statistics(model, term, effect)
        significant = sizes.is_directed(model, effect)
        return [
            voice.say(
                "term",
                "on average",
                name=model.effect_name(term),
                significant=significant,
                statistics=statistics,
                equation=bool(model.equation),
            )
        ]
    return list(moderation.interaction(voice, key))


def _in_each_equation(voice: Voice, key: str) -> list[Sentence]:
    model = voice.model
    term, effect = model.outline.effect_terms[key], model.result.effects[key]
    significant, statistics = sizes.is_directed(model, effect), model.notation.test(effect.test)
    if _is_main(term):
        sentences = [
            voice.say(
                "joint", predictor=model.variable(key).label, significant=significant, statistics=statistics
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
    few = len(model.equations) * len(model.outline.focal_terms) <= 2 * MOST_SPELLED_OUT
    for equation in model.equations:
        if few or model.spec.contrasts or sizes.is_directed(model, equation.own(effect)):
            sentences += _effect(Voice(equation), key)
    return sentences


def _main_effect(voice: Voice, name: str, effect: Effect) -> Iterator[Sentence | None]:
    model, term = voice.model, voice.model.outline.effect_terms[name]
    qualifier = "average " if model.is_averaged(term) else ""
    varies = any(
        name in each.variables and sizes.is_directed(model, model.result.effects[key])
        for key, each in model.outline.effect_terms.items()
        if key != name
    )
    where = ""
    if qualifier and (varies or (model.is_measure and (model.log_outcome or model.outline.is_experiment))):
        where, qualifier = "on average", ""
    if _was_probed_at_mean(model, name, effect):
        return
    if not effect.differences:
        yield moderation.slope(voice, name, effect, where, qualifier=qualifier)
        return
    sets = comparing.sets_of(model, name, None)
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
            yield from comparing.contrasts(voice, sets, again=True)
        elif sizes.is_directed(model, effect) and model.outline.is_experiment:
            yield comparing.extremes(voice, name)
        elif sizes.is_directed(model, effect):
            yield comparing.against_reference(voice, name, effect.differences, qualifier)
    if len(model.outline.focus) <= 2 and not varies:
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
    if main:
        brief = len(main) > MOST_SPELLED_OUT
        parts = [run(model.variable(key).label) if brief else _with_statistics(model, key) for key in main]
        averaged = any(model.is_averaged(model.outline.effect_terms[key]) for key in main)
        yield voice.say("not_significant", "on average" if averaged else "", predictors=parts, brief=brief)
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


def _with_statistics(model: Model, name: str) -> Inlines:
    effect, variable = model.result.effects[name], model.variable(name)
    found = sizes.single(effect)
    if found is None:
        return run(variable.label, ", ", model.notation.test(effect.test))
    if not effect.differences:
        return run(variable.label, ", ", moderation.slope_statistics(model, name, effect))
    label = wording.directed_label(variable, model.design.reference(name))
    return fill("{}, {}", label, comparing.difference_statistics(model, found))


def _reversals(model: Model) -> Iterator[Sentence]:
    for name, unadjusted in model.result.reversals.items():
        variable, found = model.variable(name), sizes.single(unadjusted)
        if found is None:
            yield Sentence("findings.reversed_levels", predictor=variable.label)
            continue
        statistics = (
            comparing.difference_statistics(model, found)
            if variable.levels
            else moderation.slope_statistics(model, name, unadjusted)
        )
        yield Sentence("findings.reversed", predictor=variable.label, statistics=statistics)


def _extrapolations(model: Model) -> Iterator[Sentence]:
    probed = {(each.of, each.by) for each in model.spec.simple_slopes}
    for factor, names in model.result.poor_overlap.items():
        if labels := [model.variable(name).label for name in names if (factor, name) not in probed]:
            yield Sentence("findings.poor_overlap", factor=model.variable(factor).label, numbers=labels)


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
        signed = all(model.result.effects[key].estimate is not None for model in models)
        subject = first.effect_name(term)
        if signed and _is_main(term) and first.variable(name).levels:
            subject = fill(
                "the association with {}",
                wording.directed_label(first.variable(name), first.design.reference(name)),
            )
        yield Sentence(
            "findings.across_models",
            name=subject,
            signed=signed,
            positive=found[1],
            negative=found[-1],
            others=bool(found[0]),
        )


def predictions(model: Model) -> Iterator[Sentence]:
    found = model.result.predictions
    for prediction in (
        found if len(found) < MOST_SPELLED_OUT and not any(each.category for each in found) else ()
    ):
        text, interval = (
            sizes.printed_fitted(model, prediction.estimate, prediction.ci),
            conditions.printed_new_value(model, prediction),
        )
        yield Sentence(
            "findings.prediction",
            setting=conditions.setting_words(model, prediction),
            fitted=model.outcome.label if model.spec.exposure else model.fitted_name,
            geometric=model.log_outcome,
            value=joined(
                ", ",
                [
                    sizes.fitted_words(model, prediction),
                    model.notation.ci(text),
                    model.notation.ci(interval, kind="prediction interval") if interval else None,
                ],
            ),
            extrapolated=prediction.extrapolated,
            impossible=prediction.impossible,
        )
