"""What is said of one predictor on its own, or on average."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import cast

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, contrasts
from reportgen.analyses.regression.report.text.selection import varies
from reportgen.analyses.regression.report.text.slopes import slope
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Claim, Voice, in_even_parts
from reportgen.analyses.regression.results import Effect, Probe
from reportgen.apa import group_names, level_names, nouns, wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count, Phrase
from reportgen.data.dataset import Level
from reportgen.document.inlines import joined
from reportgen.document.nodes import Inlines

_FEW_ROWS = 10
_APART = 0.1  # of the range of the groups


def main_effect(voice: Voice, name: str, effect: Effect) -> Iterator[Sentence]:
    model = voice.model
    qualifier, where = _averaging(model, name)
    if _was_probed_at_mean(model, name, effect):
        return
    sets = contrasts.sets_of(model, name, None)
    if comparing.depends_on_scale(model, name, effect, {}):
        (ratio,) = (effect.differences or {}).values()
        yield voice.say(
            "findings.depends_on_scale",
            predictor=level_names.directed_label(model.variable(name), model.design.reference(name)),
            statistics=comparing.difference_statistics(model, ratio, qualifier="average "),
            fitted=comparing.fitted_by_level(voice, name),
        )
    elif sizes.single(effect) and not any(each.compare == "weights" for each in sets.values()):
        yield voice.claim([_single(voice, name, effect, qualifier)], where)
    else:
        # Pairs that are averaged over an interaction may describe none of its cells.
        is_varying = varies(model, model.outline.effect_terms[name]) and not model.equation
        is_ranked = sizes.is_directed(model, effect) and (model.outline.is_experiment or is_varying)
        ends = (
            comparing.ends_of(voice, name)
            if (is_ranked or _hides_an_end(model, name, effect))
            and not (
                sets
                or (is_varying and (_has_extrapolated_end(model, name) or _runs_against_test(model, name)))
            )
            else None
        )
        # Where an interaction is significant, the order on average may hold in none of its cells.
        unlike = comparing.other_orders(model, name) if ends and is_varying else None
        yield comparing.omnibus(voice, name, effect, where, ends, unlike)
        if sets:
            found = (each for key in sets for each in model.result.contrasts[key].values())
            if any(sizes.is_directed(model, each) for each in found) and not sizes.is_directed(model, effect):
                kinds = {each.compare for each in sets.values()}
                scope = contrasts.SCOPES.get(kinds.pop()) if len(kinds) == 1 else None
                voice.opening = (
                    f"however, {scope}" if scope and not contrasts.are_many(model, sets) else "however"
                )
            yield from contrasts.contrasts(voice, sets, again=True)
        elif name in model.result.third_pairs:
            yield from comparing.three_pairs(voice, name, qualifier)
        elif sizes.is_directed(model, effect) and not is_ranked:
            yield comparing.against_reference(voice, name, effect.differences or {}, qualifier)
    if _gives_fitted(model, name):
        yield comparing.fitted_by_level(voice, name)


def _runs_against_test(model: Model, name: str) -> bool:
    """Average probabilities or counts can be in another order than the average ratios that were tested."""
    highest, lowest = comparing.ends(model, name)
    tested = comparing.levels_of(model, name, model.result.effects[name])
    return tested[highest] < tested[lowest]


def _has_extrapolated_end(model: Model, name: str) -> bool:
    """A group whose own line, from a few rows, has to reach far to the mean."""
    apart = {
        level
        for key, levels in model.result.groups_apart.items()
        if key.partition(",")[0] == name
        for level in levels
    }
    return any(
        (model.arrays.values(name) == index).sum() < _FEW_ROWS
        for index, level in enumerate(model.variable(name).levels)
        if level.key in apart and level.key in comparing.ends(model, name)
    )


def _hides_an_end(model: Model, name: str, effect: Effect) -> bool:
    """Whether the comparisons with the reference would leave out the highest level or the lowest."""
    differences = (effect.differences or {}).items()
    directed = {key for key, each in differences if sizes.is_directed(model, each)}
    if (
        not (directed and sizes.is_directed(model, effect))
        or model.equation
        or name in model.result.third_pairs
    ):
        return False
    ends = comparing.ends(model, name)
    refit = model.result.robustness.get("without_influential")
    if refit and refit.effects and ends != comparing.ends_in(model, name, refit.effects[name]):
        return False  # they rest on the influential rows
    levels = comparing.levels_of(model, name, effect)
    least = _APART * (max(levels.values()) - min(levels.values()))  # else it is level with the reference
    return any(key not in directed and abs(levels[key]) > least for key in ends)


def is_plain(model: Model, name: str) -> bool:
    """Whether it is a significant slope or difference that needs no other words before or after it."""
    effect = model.own(model.result.effects[name])
    if (
        not model.outline.effect_terms[name].is_main
        or model.outline.is_experiment
        or not sizes.single(effect)
    ):
        return False
    has_more = (
        _averaging(model, name)[1]
        or contrasts.sets_of(model, name, None)
        or _gives_fitted(model, name)
        or comparing.depends_on_scale(model, name, effect, {})
    )
    return sizes.is_directed(model, effect) and not (has_more or _was_probed_at_mean(model, name, effect))


def together(voice: Voice, names: list[str]) -> Iterator[Sentence]:
    model = voice.model
    claims = {
        name: _single(voice, name, model.own(model.result.effects[name]), _averaging(model, name)[0])
        for name in names
    }
    for own in in_even_parts(list(claims.values()), 3):
        yield voice.claim(own, again=True).about(*([name] for name in names if claims[name] in own))


def is_presence(model: Model, name: str) -> bool:
    """Whether it is a significant yes/no predictor with nothing to qualify."""
    term = model.outline.effect_terms[name]
    if not term.is_main or model.is_measure or not group_names.takes_with(model.variable(name)):
        return False
    is_against_no = not level_names.is_yes(model.design.reference(name))
    is_plain = not (model.is_averaged(term) or contrasts.sets_of(model, name, None))
    return is_against_no and is_plain and sizes.is_directed(model, model.own(model.result.effects[name]))


def presences(voice: Voice, names: list[str]) -> Iterator[Sentence]:
    """With the predictor as the subject, which reads well with any label: smoking was associated with higher odds."""
    model, alike = voice.model, dict[int, list[dict[str, object]]]()
    for name in names:
        effect, label = model.own(model.result.effects[name]), model.variable(name).label
        (found,) = (effect.differences or {}).values()
        statistics = Phrase(comparing.difference_statistics(model, found))
        alike.setdefault(sizes.sign(model, effect), []).append(
            {"label": wording.as_present(label), "plural": nouns.is_plural(label), "statistics": statistics}
        )
    for sign, (first, *others) in alike.items():
        response = voice.response.removeprefix("the ")
        article = "a" if response != voice.response and not voice.plural else ""
        yield voice.say(
            "findings.presence",
            article=article,
            response=response,
            higher=sign > 0,
            first=first,
            others=others,
        )
    yield from (comparing.fitted_by_level(voice, name) for name in names if _gives_fitted(model, name))


def _base_category(model: Model) -> Level:
    return next(level for level in model.outcome.levels if level.key not in model.result.equations)


def in_categories(voice: Voice, name: str) -> Iterator[Sentence]:
    """Over the equations of a multinomial model: one sentence, or for a larger factor one for each equation."""
    model, effect = voice.model, voice.model.result.effects[name]
    found = {each: each.own(effect) for each in model.equations}
    if any(len(each.contrasts) > 1 for each in found.values()):
        told = [
            each
            for each, own in found.items()
            if any(sizes.is_directed(model, one) for one in own.contrasts.values())
        ]
        for each in told:
            differences, qualifier = found[each].differences or {}, _averaging(each, name)[0]
            is_unclear = each is told[0] and comparing.needs_naming(model, name)
            opening = f"for {wording.in_sentence(model.variable(name).label)}" if is_unclear else ""
            yield comparing.against_reference(Voice(each, opening), name, differences, qualifier)
        yield from _third_pairs(model, name)
        if told and significant_ratios(model, name) < sum(len(each.contrasts) for each in found.values()):
            yield Sentence(
                "findings.no_other_ratio",
                reference=group_names.group_name(model.variable(name), model.design.reference(name)),
                category=level_names.category_name(model.outcome, _base_category(model)),
                averaged=model.is_averaged(model.outline.effect_terms[name]),
            )
        return
    signs = {each: sizes.sign(model, own) for each, own in found.items()}
    if not (first := next((each for each in found if signs[each]), None)):
        return
    claims = {each: _single(Voice(each), name, own, _averaging(each, name)[0]) for each, own in found.items()}
    alike: dict[int, list[Inlines]] = {1: [], -1: [], 0: []}
    for each in (each for each in found if each is not first):
        alike[signs[each]].append(
            joined(", ", [_category(each), cast(Inlines, claims[each].parts["statistics"])])
        )
    yield Sentence(
        "findings.in_categories",
        category=_category(first),
        reference=level_names.category_name(model.outcome, model.outcome.levels[0]),
        claim=Sentence(claims[first].macro, plural=True, repeated=False, **claims[first].parts),
        of_groups=bool(found[first].differences),
        alike=alike[signs[first]],
        opposite=alike[-signs[first]],
        unclear=alike[0] if len(alike[0]) < 3 else [],
    )


def at_probe(equations: list[Model], name: str, probe: Probe) -> Iterator[Sentence]:
    """In a multinomial model, each significant odds ratio of a simple effect."""
    for equation in equations:
        own = equation.own(probe.effect)
        if sizes.single(own) and sizes.is_directed(equation, own):
            voice = Voice(equation)
            yield voice.claim([_single(voice, name, own, "")], conditions.where(equation, probe))
        elif not sizes.single(own) and any(
            sizes.is_directed(equation, each) for each in own.contrasts.values()
        ):
            voice = Voice(equation, conditions.where(equation, probe))
            yield comparing.against_reference(voice, name, own.differences or {})


def _third_pairs(model: Model, name: str) -> Iterator[Sentence]:
    """The significant ones, which the table lacks since neither group is the reference."""
    for equation in model.equations:
        found = model.result.third_pairs.get(f"{name} [{equation.equation}]")
        if found and sizes.is_directed(model, found):
            earlier, later = equation.own(model.result.effects[name]).differences or {}
            voice, qualifier = Voice(equation), _averaging(equation, name)[0]
            statistics = comparing.difference_statistics(equation, found, qualifier=qualifier, brief=True)
            yield voice.claim([comparing.two_groups(voice, name, (later, earlier), found, statistics, None)])


def _category(equation: Model) -> str:
    return level_names.category_event(
        equation.outcome, equation.level(equation.outcome.id, equation.equation or "")
    )


def between_categories(voice: Voice, name: str) -> Iterator[Sentence]:
    """What a significant joint test rests on, if no comparison with the reference does."""
    model = voice.model
    for key, others in (model.result.effects[name].widest_pair or {}).items():
        ((other, effect),) = others.items()
        claim = _single(Voice(replace(model, equation=key)), name, effect, "")
        first, second = (
            level_names.category_name(model.outcome, model.level(model.outcome.id, each))
            for each in (key, other)
        )
        yield Sentence(
            "findings.between_categories",
            reference=level_names.category_name(model.outcome, model.outcome.levels[0]),
            first=first,
            second=second,
            claim=Sentence(claim.macro, plural=True, repeated=False, **claim.parts),
        )


def significant_ratios(model: Model, name: str) -> int:
    found = (each.own(model.result.effects[name]).differences or {} for each in model.equations)
    return sum(sizes.is_directed(model, contrast) for own in found for contrast in own.values())


def widest_gap(voice: Voice, name: str) -> Iterator[Sentence]:
    """Where a factor matters, and none of its odds ratios is significant or too many are to list."""
    model, variable = voice.model, voice.model.variable(name)
    found = model.result.probabilities.get(name)
    if not (found and variable.levels and sizes.is_directed(model, model.result.effects[name])):
        return
    category, low, high = max(
        product(model.outcome.levels, variable.levels, variable.levels),
        key=lambda each: found[each[2].key][each[0].key].estimate - found[each[1].key][each[0].key].estimate,
    )
    values = [
        f"{sizes.fitted_words(model, found[each.key][category.key])} {group_names.in_group(variable, each)}"
        for each in (low, high)
    ]
    yield Sentence(
        "findings.widest_gap",
        factor=wording.in_sentence(variable.label),
        category=level_names.category_name(model.outcome, category),
        values=values,
        significant=Count(significant_ratios(model, name)),
        total=Count((len(variable.levels) - 1) * len(model.equations)),
    )


def _single(voice: Voice, name: str, effect: Effect, qualifier: str) -> Claim:
    model = voice.model
    if not effect.differences:
        return slope(voice, name, effect, qualifier)
    level = next(iter(effect.differences))
    found, pair = effect.differences[level], (level, model.design.reference(name).key)
    statistics = comparing.difference_statistics(model, found, effect, qualifier)
    claim = comparing.two_groups(voice, name, pair, found, statistics, {})
    if comparing.needs_naming(model, name):
        factor = wording.in_sentence(model.variable(name).label)
        macro = "named_difference" if claim.macro == "findings.difference" else "named_no_difference"
        return Claim(f"findings.{macro}", name, {**claim.parts, "factor": factor})
    return claim


def _averaging(model: Model, name: str) -> tuple[str, str]:
    """An average is marked before its estimate or, where that would not do, at the start of its sentence."""
    term = model.outline.effect_terms[name]
    if not model.is_averaged(term):
        return "", ""
    if not model.equation and (varies(model, term) or model.log_outcome or model.outline.is_experiment):
        return "", conditions.on_average(model, name)
    return "average ", ""


def _gives_fitted(model: Model, name: str) -> bool:
    """Whether the probabilities or counts behind a ratio are given. Those of a ratio that varies would mislead."""
    is_few = (
        0 < len(model.result.marginal_means.get(name, ())) <= MOST_SPELLED_OUT
        and len(model.outline.focus) <= 2
    )
    is_averaged = model.is_averaged(model.outline.effect_terms[name])
    is_the_question = model.variable(name).within or model.outline.focus == [name]
    return (
        is_few
        and (not model.is_measure or (is_the_question and not model.outline.is_experiment))
        and not model.result.overshoot
        and not varies(model, model.outline.effect_terms[name])
        and not comparing.depends_on_scale(model, name, model.result.effects[name], {})
        and (sizes.is_directed(model, model.result.effects[name]) or not is_averaged)
    )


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
