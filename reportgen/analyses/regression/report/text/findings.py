"""What a model found: interactions first, then average effects, then what did not reach significance."""

import math
from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, contrasts, curves, moderation
from reportgen.analyses.regression.report.text.adjustment import adjustment
from reportgen.analyses.regression.report.text.slopes import slope, slope_statistics
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Claim, Voice, in_even_parts
from reportgen.analyses.regression.results import Effect
from reportgen.apa import level_names, nouns, wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Phrase
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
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
    leading = [key for key in higher if sizes.is_directed(model, effects[key])]
    main = [key for key in terms if _is_main(terms[key])]
    main.sort(key=lambda key: not sizes.is_directed(model, effects[key]))
    told = [key for key in dict.fromkeys((*leading, *main, *higher)) if _is_told(model, key)]
    slopes = [
        key for key in main if key in told and effects[key].per_step and not model.is_averaged(terms[key])
    ]
    listed = slopes if len(slopes) > _MOST_SLOPES else []
    early = [key for key in told if key not in listed and (key in leading or key in main)]
    sentences = _effects(voice, early)
    if listed:
        up, down = (
            [model.variable(key).label for key in listed if sizes.sign(model, effects[key]) == sign]
            for sign in (1, -1)
        )
        sentences.append(voice.tell("slopes", increasing=up, decreasing=down))
    sentences += _not_significant(
        voice, [key for key in main if key not in told], [key for key in higher if key not in told]
    )
    sentences += _effects(voice, [key for key in told if key not in (*early, *listed)])
    return [*sentences, *adjustment(model)]


def _effects(voice: Voice, keys: list[str]) -> list[Sentence]:
    """Plain findings that follow each other share sentences."""
    model, sentences, waiting = voice.model, list[Sentence](), list[Claim]()
    if model.result.equations and not model.equation:
        return [sentence for key in keys for sentence in _in_each_equation(voice, key)]
    present = [key for key in keys if _is_presence(model, key)]
    for key in (*keys, None):
        if key in present[1:]:
            continue
        if key and key not in present and (claim := _plain_claim(voice, key)):
            waiting.append(claim)
            continue
        is_parallel = len({claim.macro for claim in waiting}) == 1
        sentences += (voice.claim(claims) for claims in in_even_parts(waiting, 3 if is_parallel else 2))
        waiting = []
        sentences += _presences(voice, present) if key in present else _effect(voice, key) if key else []
    return sentences


def _is_presence(model: Model, name: str) -> bool:
    """Whether it is a significant yes/no predictor with nothing to qualify."""
    term = model.outline.effect_terms[name]
    if not _is_main(term) or model.outline.is_experiment or not level_names.takes_with(model.variable(name)):
        return False
    is_against_no = not level_names.is_yes(model.design.reference(name))
    is_plain = not (model.is_averaged(term) or contrasts.sets_of(model, name, None))
    return is_against_no and is_plain and sizes.is_directed(model, model.own(model.result.effects[name]))


def _presences(voice: Voice, names: list[str]) -> Iterator[Sentence]:
    """With the predictor as the subject, which reads well with any label: smoking was associated with higher odds."""
    model, alike = voice.model, dict[int, list[dict[str, object]]]()
    for name in names:
        effect, label = model.own(model.result.effects[name]), model.variable(name).label
        (found,) = (effect.differences or {}).values()
        statistics = Phrase(comparing.difference_statistics(model, found))
        alike.setdefault(sizes.sign(model, effect), []).append(
            {"label": label, "plural": nouns.is_plural(label), "statistics": statistics}
        )
    for sign, (first, *others) in alike.items():
        response = voice.response.removeprefix("the ")
        article = "a" if response != voice.response and not voice.plural else ""
        yield voice.say(
            "presence", article=article, response=response, higher=sign > 0, first=first, others=others
        )
    yield from (comparing.fitted_by_level(voice, name) for name in names if _gives_fitted(model, name))


def _plain_claim(voice: Voice, name: str) -> Claim | None:
    """Of a significant slope or difference that needs no other words before or after it."""
    model, term = voice.model, voice.model.outline.effect_terms[name]
    effect = model.own(model.result.effects[name])
    if (
        not (_is_main(term) and sizes.sign(model, effect) and sizes.single(effect))
        or model.outline.is_experiment
    ):
        return None
    qualifier, where = _averaging(model, name)
    has_more = where or contrasts.sets_of(model, name, None) or _gives_fitted(model, name)
    return (
        None
        if has_more or _was_probed_at_mean(model, name, effect)
        else _single(voice, name, effect, qualifier)
    )


def _averaging(model: Model, name: str) -> tuple[str, str]:
    """An average is marked before its estimate or, where that would not do, at the start of its sentence."""
    term = model.outline.effect_terms[name]
    if not model.is_averaged(term):
        return "", ""
    if not model.equation and (_varies(model, term) or model.log_outcome or model.outline.is_experiment):
        return "", conditions.on_average(model, name)
    return "average ", ""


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
    """A curve speaks for its lower powers, and an interaction for those within it, unless the spec asks about them."""
    if len(term.parts) == 1:
        curves = (each for each in model.result.breakdowns if each.by == term.variables == (each.of,))
        return any(
            model.outline.effect_terms[each.effect].parts[0].power > term.parts[0].power for each in curves
        )
    return _varies(model, term) and not (model.spec.simple_slopes or model.spec.contrasts)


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
        and (len(model.spec.formulas) == 1 or len(model.outline.focus) == 1)
        and not _varies(model, term)
    )
    # Among the nulls, an average of effects that differ would read as no association at all.
    is_average = _is_main(term) and _varies(model, term) and not model.outline.is_experiment
    return (
        sizes.is_directed(model, result.effects[key]) or asked or probed or is_group_comparison or is_average
    )


def _effect(voice: Voice, key: str) -> list[Sentence]:
    model, term = voice.model, voice.model.outline.effect_terms[key]
    effect = model.own(model.result.effects[key])
    if _is_main(term):
        return list(_main_effect(voice, key, effect))
    curve = next(
        (each for each in model.result.breakdowns if each.effect == key and each.of in each.by), None
    )
    if curve and sizes.is_directed(model, effect):
        return list(curves.curve(voice, term, curve))
    return list(moderation.interaction(voice, key))


def _in_each_equation(voice: Voice, key: str) -> list[Sentence]:
    model = voice.model
    term, effect = model.outline.effect_terms[key], model.result.effects[key]
    significant, statistics = sizes.is_directed(model, effect), model.notation.test(effect.test)
    if _is_main(term):
        sentences = [
            voice.tell(
                "joint",
                conditions.on_average(model, key) if _varies(model, term) else "",
                predictor=wording.in_sentence(model.variable(key).label),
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
                response=None,
            )
        ]
    few = len(model.equations) * len(model.outline.focal_terms) <= MOST_SPELLED_OUT
    for equation in model.equations:
        own = equation.own(effect)
        several = _is_main(term) and own.estimate is None and not model.spec.contrasts
        if several and any(sizes.is_directed(model, each) for each in (own.differences or {}).values()):
            sentences.append(comparing.against_reference(Voice(equation), key, own.differences or {}))
        elif not several and (few or model.spec.contrasts or sizes.is_directed(model, own)):
            sentences += _effect(Voice(equation), key)
    return sentences


def _gives_fitted(model: Model, name: str) -> bool:
    """Whether the probabilities or counts behind a ratio are given. An average ratio is not theirs."""
    is_few = (
        0 < len(model.result.marginal_means.get(name, ())) <= MOST_SPELLED_OUT
        and len(model.outline.focus) <= 2
    )
    return is_few and not model.is_measure and not model.is_averaged(model.outline.effect_terms[name])


def _single(voice: Voice, name: str, effect: Effect, qualifier: str) -> Claim:
    model, found = voice.model, sizes.single(effect)
    if not (effect.differences and found):
        return slope(model, name, effect, qualifier)
    pair = next(iter(effect.differences)), model.design.reference(name).key
    statistics = comparing.difference_statistics(model, found, effect, qualifier)
    claim = comparing.two_groups(voice, name, pair, found, statistics, {})
    if claim.macro == "difference" and comparing.needs_naming(model, name):
        factor = wording.in_sentence(model.variable(name).label)
        return Claim("named_difference", name, {**claim.parts, "factor": factor})
    return claim


def _main_effect(voice: Voice, name: str, effect: Effect) -> Iterator[Sentence]:
    model = voice.model
    qualifier, where = _averaging(model, name)
    if _was_probed_at_mean(model, name, effect):
        return
    sets = contrasts.sets_of(model, name, None)
    if sizes.single(effect) and not any(each.compare == "weights" for each in sets.values()):
        yield voice.claim([_single(voice, name, effect, qualifier)], where)
    else:
        yield comparing.omnibus(voice, name, effect, where)
        if sets:
            found = (each for key in sets for each in model.result.contrasts[key].values())
            if any(sizes.is_directed(model, each) for each in found) and not sizes.is_directed(model, effect):
                unplanned = all(each.compare != "weights" for each in sets.values())
                voice.opening = "however, in the comparisons of single levels" if unplanned else "however"
            yield from contrasts.contrasts(voice, sets, again=True)
        elif sizes.is_directed(model, effect) and model.outline.is_experiment:
            yield comparing.extremes(voice, name)
        elif sizes.is_directed(model, effect):
            yield comparing.against_reference(voice, name, effect.differences or {}, qualifier)
    if _gives_fitted(model, name):
        yield comparing.fitted_by_level(voice, name)


def _was_probed_at_mean(model: Model, name: str, effect: Effect) -> bool:
    """Whether the text has given this very estimate, as the simple effect at the moderator's mean."""
    earlier = (
        each
        for each in model.result.breakdowns
        if sizes.is_directed(model, model.result.effects[each.effect])
    )
    probes = (probe for each in earlier if each.of == name for probe in each.probes)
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
        yield voice.say(
            "no_main_effects",
            factors=tests,
            response=voice.response if len(model.spec.formulas) > 1 else None,
        )
    elif main:
        brief = len(main) > MOST_SPELLED_OUT
        parts = [
            run(model.variable(key).label) if brief else _with_statistics(model, key, len(main) > 1)
            for key in main
        ]
        yield voice.tell("not_significant", again=True, predictors=parts, brief=brief)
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
                response=None,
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
        statistics = slope_statistics(model, name, effect, qualifier, brief)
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
            found[sizes.sign(model, effect)].append(place)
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
