"""What a model found: interactions first, then average effects, then what did not reach significance."""

from collections.abc import Collection, Iterator
from itertools import groupby

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import curves, moderation
from reportgen.analyses.regression.report.text.adjustment import adjustment
from reportgen.analyses.regression.report.text.category_curves import entangled, of_categories
from reportgen.analyses.regression.report.text.group_curves import curves_by_group
from reportgen.analyses.regression.report.text.main_effects import (
    at_probe,
    between_categories,
    in_categories,
    is_plain,
    is_presence,
    main_effect,
    presences,
    significant_ratios,
    together,
    widest_gap,
)
from reportgen.analyses.regression.report.text.nulls import not_significant
from reportgen.analyses.regression.report.text.selection import is_superseded, is_told, varies
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import deciding_p
from reportgen.apa import wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import joined
from reportgen.document.nodes import Inlines

_MOST_RATIOS = 7  # significant ones of one factor in a multinomial model
_MOST_SLOPES = 5  # of more significant slopes than this, the table carries the numbers


def findings(model: Model, opening: str = "", background: Collection[str] = ()) -> list[Sentence]:
    """Predictors of the `background`, such as those of a first step, come after the others."""
    if model.result.perfect:
        return []
    voice = Voice(model, opening or ("after adjustment" if is_adjusted(model) else ""))
    effects = model.result.effects
    terms = {key: term for key, term in model.reported_terms.items() if not is_superseded(model, term)}
    higher = sorted(
        (key for key in terms if not terms[key].is_main),
        key=lambda key: (-len(terms[key].parts), -sum(p.power for p in terms[key].parts), _rank(model, key)),
    )
    leading = [key for key in higher if sizes.is_directed(model, effects[key])]
    main = [key for key in terms if terms[key].is_main]
    main.sort(key=lambda key: (not sizes.is_directed(model, effects[key]), key in background))
    # An interaction's average effects follow it, before any curve.
    crossed = [key for key in leading if len(terms[key].parts) > 1]
    averages = [
        key
        for key in main
        if any(key in terms[each].variables for each in crossed) and not model.is_curved(key)
    ]
    is_mixed = 0 < len(crossed) < len(leading)
    first = (
        (*crossed, *(key for key in averages if sizes.is_directed(model, effects[key]))) if is_mixed else ()
    )
    told = [key for key in dict.fromkeys((*first, *leading, *main, *higher)) if is_told(model, key)]
    if background and not crossed:
        told.sort(key=lambda key: set(terms[key].variables) <= set(background))
    slopes = [
        key for key in main if key in told and effects[key].per_step and not model.is_averaged(terms[key])
    ]
    listed = slopes if len(slopes) > _MOST_SLOPES else []
    early = [key for key in told if key not in listed and (key in leading or key in main)]
    nulls = [key for key in higher if key not in told]
    # Where groups are followed over occasions, the interaction is the question.
    is_question = model.outline.is_experiment and any(
        model.variable(name).within for name in model.outline.focus
    )
    first_nulls = nulls if is_question and len(higher) == 1 else []
    sentences = list(not_significant(voice, [], first_nulls)) if first_nulls else []
    sentences += _effects(voice, early)
    if listed:
        up, down = (
            [model.variable(key).label for key in listed if sizes.sign(model, effects[key]) == sign]
            for sign in (1, -1)
        )
        sentences.append(voice.tell("findings.slopes", increasing=up, decreasing=down))
    sentences += not_significant(
        voice, [key for key in main if key not in told], [] if first_nulls else nulls
    )
    sentences += _effects(voice, [key for key in told if key not in (*early, *listed)])
    return [*sentences, *entangled(model), *adjustment(model, background)]


def is_adjusted(model: Model) -> bool:
    """Whether its findings could be taken for what the data show on their own."""
    formula = model.design.formula
    has_others = all(len(term.variables) < len(formula.predictors) for term in formula.terms)
    is_multiple = len(model.design.formula.predictors) > 1 and not model.outline.is_experiment
    return bool(model.result.crude_effects or model.result.emerging) or (has_others and is_multiple)


def _rank(model: Model, key: str) -> float:
    """Of significant interactions, the clearest comes first."""
    effect = model.result.effects[key]
    is_ranked = len(model.outline.effect_terms[key].parts) > 1 and sizes.is_directed(model, effect)
    return (deciding_p(effect) or 0) if is_ranked else 1


def _effects(voice: Voice, keys: list[str]) -> Iterator[Sentence]:
    """Plain findings that follow each other share sentences, and so do all yes/no predictors."""
    model = voice.model
    if model.result.equations and not model.equation:
        yield from _in_equations(voice, keys)
        return
    present = [key for key in keys if is_presence(model, key)]
    keys = [key for key in keys if key not in present[1:]]
    for are_plain, own in groupby(keys, lambda key: key not in present and is_plain(model, key)):
        if are_plain:
            yield from together(voice, list(own))
            continue
        for key in own:
            told = presences(voice, present) if key in present else _effect(voice, key)
            yield from (each.about(model.outline.effect_terms[key].variables) for each in told)
            if (
                len(model.outline.effect_terms[key].parts) > 1
            ):  # "it" would seem to stay within the last subgroup
                voice.interrupt()


def _effect(voice: Voice, key: str) -> list[Sentence]:
    model, term = voice.model, voice.model.outline.effect_terms[key]
    effect = model.own(model.result.effects[key])
    if term.is_main:
        return list(main_effect(voice, key, effect))
    own = [each for each in model.result.breakdowns if each.effect == key]
    if by_group := [each for each in own if each.is_curves_by_group]:
        is_probed = len(by_group) < len(own)
        asked = list(moderation.interaction(voice, key)) if is_probed else []
        sentences = [
            sentence
            for index, each in enumerate(by_group)
            for sentence in curves_by_group(voice, each, is_tested=is_probed or index > 0)
        ]
        return [*asked, *sentences]
    curve = next((each for each in own if each.is_curve), None)
    if curve and sizes.is_directed(model, effect):
        return list(curves.curve(voice, term, curve))
    return list(moderation.interaction(voice, key))


def _in_equations(voice: Voice, keys: list[str]) -> Iterator[Sentence]:
    """The joint tests of plain predictors share a sentence, and then each has its categories."""
    model, terms = voice.model, voice.model.outline.effect_terms
    plain = [
        key
        for key in keys
        if terms[key].is_main
        and not varies(model, terms[key])
        and sizes.is_directed(model, model.result.effects[key])
    ]
    for key in keys:
        effect = model.result.effects[key]
        significant = sizes.is_directed(model, effect)
        if significant and len(terms[key].parts) == 1 and not terms[key].is_main:
            yield from of_categories(voice, key)
            continue
        if key in model.result.category_curves and _has_significant_power(model, key):
            continue
        if not terms[key].is_main:
            name, test = model.effect_name(terms[key]), model.notation.test(effect.test)
            yield voice.say(
                "interactions.term", name=name, significant=significant, statistics=test, response=None
            )
            yield from _joint_simple_effects(voice, key) if significant else ()
        elif key not in plain[1:]:
            tests = [
                joined(
                    ", ",
                    [
                        wording.in_sentence(model.variable(each).label),
                        model.notation.test(model.result.effects[each].test),
                    ],
                )
                for each in (plain if key in plain else [key])
            ]
            where = conditions.on_average(model, key) if varies(model, terms[key]) else ""
            yield voice.tell("findings.joint", where, tests=tests, significant=significant)
        yield from _by_category(voice, key)
        voice.interrupt()


def _joint_simple_effects(voice: Voice, key: str) -> Iterator[Sentence]:
    """Over all equations, at each value of the moderator."""
    model = voice.model
    for found in (each for each in model.result.breakdowns if each.effect == key):
        if len(found.probes) > MOST_SPELLED_OUT:
            continue
        places: dict[bool, list[Inlines]] = {True: [], False: []}
        for probe in found.probes:
            words = joined(", ", [conditions.where(model, probe), model.notation.test(probe.effect.test)])
            places[sizes.is_directed(model, probe.effect)].append(words)
        predictor = wording.in_sentence(model.variable(found.of).label)
        yield voice.say(
            "interactions.joint", predictor=predictor, significant=places[True], others=places[False]
        )
        # An equation whose own interaction is significant has its simple effects told with it.
        whole = model.result.effects[key]
        untold = [each for each in model.equations if not sizes.is_directed(each, each.own(whole))]
        for probe in (each for each in found.probes if sizes.is_directed(model, each.effect)):
            yield from at_probe(untold, found.of, probe)


def _has_significant_power(model: Model, name: str) -> bool:
    return any(each.by == (name,) == (each.of,) for each in model.result.breakdowns)


def _by_category(voice: Voice, key: str) -> Iterator[Sentence]:
    model, effect = voice.model, voice.model.result.effects[key]
    if model.outline.effect_terms[key].is_main and not model.spec.contrasts:
        are_many = significant_ratios(model, key) > _MOST_RATIOS and model.result.probabilities
        told = [] if are_many else list(in_categories(voice, key)) or list(between_categories(voice, key))
        yield from told or widest_gap(voice, key)
        return
    for equation in model.equations:
        if model.spec.contrasts or sizes.is_directed(equation, equation.own(effect)):
            yield from _effect(Voice(equation), key)
