"""Sentences about interactions, which are described by the effects that make them up."""

import math
from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.steps import divisor, is_elasticity, table_step, term_step
from reportgen.analyses.regression.report.text import comparing, contrasts, regions
from reportgen.analyses.regression.report.text.curves import at_value
from reportgen.analyses.regression.report.text.simple_effects import has_contrasts_within, simple_effects
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import (
    Breakdown,
    Effect,
    rescaled,
)
from reportgen.apa import group_names, level_names, numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Part, Term

_SLIGHT_GAP = 0.1  # of an SD


def _has_plain_size(model: Model, term: Term) -> bool:
    """Whether its coefficient in the table is for the steps that the slopes around it have."""
    steps = {name: effect.step for name in term.variables if (effect := model.result.effects.get(name))}
    is_plain = not any(part.transform for part in term.parts) and divisor(model, term) == 1
    is_plain = is_plain and not (len(term.parts) == 1 and term_step(model, term) != 1)
    return is_plain and all(
        step in (None, term_step(model, Term((Part(name),)))) for name, step in steps.items()
    )


def term_statistics(model: Model, term: Term, effect: Effect, kind: str = "") -> Inlines:
    """Of an interaction or a power. `kind` says which, where the sentence does not."""
    found, notation = sizes.single(effect), model.notation
    of_factors = all(model.variable(name).levels for name in term.variables)
    is_plain = of_factors and len(term.parts) == 2  # a three-way contrast has no name that helps
    if found is None or (
        model.outline.is_experiment and not is_plain and (of_factors or sizes.is_directed(model, effect))
    ):
        return sizes.with_eta2(model, effect)
    if model.outline.is_experiment and of_factors:
        text = sizes.printed_ratio(model, found) if found.ratio else sizes.printed(model, found)
        size = (
            equals("ratio of ratios", text.value)
            if found.ratio
            else equals("difference in differences", sizes.Size(model, found).with_unit(text.value))
        )
        return joined(", ", [size, notation.ci(text), sizes.with_eta2(model, effect)])
    numbers = [name for name in term.variables if not model.variable(name).levels]
    of_one_slope = len(term.parts) == 2 and len(numbers) == 1 and all(part.power == 1 for part in term.parts)
    if not (of_one_slope or _has_plain_size(model, term)):
        tabulated = sizes.single(sizes.in_steps(model, term, effect))
        if not (tabulated and model.is_measure and len(term.parts) > 1) or model.is_averaged(term):
            return notation.test(effect.test)
        text = sizes.printed(model, tabulated)  # its steps are in the table
        return joined(
            ", ",
            [run(kind, equals(fill("*b*"), text.value)), notation.ci(text), sizes.tested(model, tabulated)],
        )
    slope = (
        model.equations[0].own(model.result.effects[numbers[0]])
        if of_one_slope and numbers[0] in model.result.effects
        else None
    )
    step = (slope.step or 1) if slope else term_step(model, term)
    if of_one_slope and is_elasticity(model, model.design.bases(numbers[0])[0]):
        text = sizes.printed(model, found)
        estimate = equals("difference in elasticities", text.value)
        return joined(", ", [estimate, notation.ci(text), sizes.tested(model, found)])
    found = found if step == 1 else rescaled(found, step)
    if model.is_measure or len(term.parts) == 1:
        text, symbol = sizes.printed(model, found), fill("*b*")
    else:
        text, symbol = sizes.printed_ratio(model, found), fill("ratio of {}s", model.ratio_symbol)
    scale = ""
    if found.ratio and symbol == fill("*b*"):
        scale = " in log odds" if model.scale_name.startswith("log odds") else " on the log scale"
    if symbol == fill("*b*") and not math.isclose(step, table_step(model, term)):  # no table has this number
        symbol, kind = run("difference in slopes"), ""
    per = sizes.step_words(model, numbers[0], step) if of_one_slope else "unit"
    value = text.value if found.ratio or per == "unit" else sizes.Size(model, found).with_unit(text.value)
    estimate = run(
        "average " if model.is_averaged(term) else "",
        kind if model.is_measure else "",
        equals(symbol, value),
        scale,
    )
    if len(numbers) == 2 and step != 1:
        steps = [
            wording.difference(f"{term_step(model, Term((Part(each),))):,g}", model.context.step_unit(each))
            for each in numbers
        ]
        labels = [wording.in_sentence(model.variable(each).label) for each in numbers]
        if not sizes.is_directed(model, effect):  # the table has its size, with room for both steps
            return notation.test(effect.test)
        named = (
            f"{steps[0]} in each"
            if len(set(steps)) == 1
            else series(_step_of(*each) for each in zip(steps, labels, strict=True))
        )
        estimate = fill("{} for steps of {}", estimate, named)
    estimate = wording.with_step(estimate, "" if per == "unit" else per)
    return joined(", ", [estimate, notation.ci(text), sizes.tested(model, found)])


def _step_of(step: str, label: str) -> str:
    """10 percentage points in humidity, but 10 transactions."""
    return step if step.split()[-1].removesuffix("s") in label else f"{step} in {label}"


def interaction(voice: Voice, key: str) -> Iterator[Sentence]:
    model = voice.model
    term, effect = model.outline.effect_terms[key], model.own(model.result.effects[key])
    parts = [each for each in model.result.breakdowns if each.effect == key and not each.is_curves_by_group]
    significant = sizes.is_directed(model, effect)
    is_simple = len(term.parts) == 2 and parts and len(model.variable(parts[0].of).levels) < 3
    # Where curves differ along several moderators, each one's average slope says how.
    if significant and not parts and len(term.parts) > 1:
        parts = [
            each for each in model.result.breakdowns if sorted([each.of, *each.by]) == sorted(term.variables)
        ]
    if effect.test is None:
        yield Sentence("findings.untested", terms=[model.effect_name(term)])
    elif significant and is_simple and not model.outline.is_experiment:
        yield _dependence(voice, parts[0], term_statistics(model, term, effect, "interaction "))
    else:
        yield voice.say(
            "interactions.term",
            name=model.effect_name(term),
            significant=significant,
            statistics=term_statistics(model, term, effect),
            response=voice.response
            if model.equation or (significant and len(model.spec.formulas) > 1)
            else None,
        )
    yield from _change_by_group(voice, term) if significant else ()
    for breakdown in (probed := [each for each in parts if not has_contrasts_within(model, each)]):
        if significant and 0 < len(breakdown.simple_interactions) <= MOST_SPELLED_OUT:
            yield _simple_interactions(voice, breakdown)
        yield from simple_effects(voice, breakdown)
        yield from _without_events(model, breakdown)
        if others := conditions.moderators(model, breakdown.of, *breakdown.by):
            yield voice.say("interactions.averaged_over", moderators=others, logged=not model.is_measure)
        found = list(regions.regions(voice, breakdown, significant))
        if significant and breakdown.crossing is not None and not found:
            found = [_crossing(voice, breakdown, breakdown.crossing)]
        yield from found
    within = [
        contrasts.sets_of(model, *names)
        for names in (term.variables, term.variables[::-1])
        if len(names) == 2 and names[0] not in (each.of for each in probed)
    ]
    for sets in within:
        yield from contrasts.contrasts(voice, sets, again=False)
    # Verdicts that differ invite the conclusion that the effects do.
    verdicts = [[model.own(probe.effect) for probe in each.probes] for each in parts]
    differ = any(len({sizes.sign(model, each) for each in own}) > 1 for own in verdicts)
    if effect.test and not significant and (differ or any(within)):
        yield voice.say("interactions.not_moderated")


def _change_by_group(voice: Voice, term: Term) -> Iterator[Sentence]:
    """Of two groups over several occasions. The gaps at each would still hold the one at the start."""
    model = voice.model
    if len(term.parts) != 2 or not model.is_measure or model.log_outcome:
        return
    group, time = sorted(map(model.variable, term.variables), key=lambda each: len(each.levels))
    if not (len(group.levels) == 2 < len(time.levels) and level_names.are_occasions(time)):
        return
    design, coefficients = model.design, model.result.coefficients
    own = [each for each in design.formula.terms if time.id in each.variables]
    if len(own) != 2 or design.conditions(term) or design.reference(time.id) != time.levels[0]:
        return
    # Their last columns are the change in the reference group, and how that of the other differs.
    change, gap = (
        coefficients[design.columns[design.columns_of(each)[-1]].key]
        for each in sorted(own, key=lambda each: len(each.parts))
    )
    base = design.reference(group.id)
    other = next(level for level in group.levels if level != base)
    decimals = sizes.printed(model, gap).decimals
    yield Sentence(
        "interactions.change_by_group",
        ends=[time.levels[0].label, time.levels[-1].label],
        changes=[
            sizes.Size(model, gap).with_unit(numbers.fixed(each, decimals))
            for each in (change.estimate + gap.estimate, change.estimate)
        ],
        groups=group_names.in_groups(group, other, base),
        statistics=joined(", ", [sizes.stated(model, gap, "difference"), sizes.tested(model, gap)]),
    )


def _without_events(model: Model, breakdown: Breakdown) -> Iterator[Sentence]:
    """An odds ratio at a value where the outcome never occurs comes from the product alone."""
    by = breakdown.by[0]
    if model.outline.outcome_kind != "event" or len(breakdown.by) > 1 or model.variable(by).levels:
        return
    seen = model.arrays.values(by)[model.arrays.values(model.outcome.id) > 0]
    probed = [probe.values[by] for probe in breakdown.probes]
    slack = _SLIGHT_GAP * model.arrays.values(by).std()
    for side, limit, is_beyond in (
        ("below", seen.min(), min(probed) < seen.min() - slack),
        ("above", seen.max(), max(probed) > seen.max() + slack),
    ):
        if is_beyond:
            yield Sentence(
                "interactions.no_events",
                moderator=wording.in_sentence(model.variable(by).label),
                side=side,
                limit=model.context.setting(by, float(limit)),
            )


def _simple_interactions(voice: Voice, breakdown: Breakdown) -> Sentence:
    model, places = voice.model, dict[bool, list[Inlines]]({True: [], False: []})
    for probe in breakdown.simple_interactions:
        effect = model.own(probe.effect)
        test = run(sizes.robust_label(model), model.notation.test(effect.test))
        places[sizes.is_directed(model, effect)].append(joined(", ", [conditions.where(model, probe), test]))
    names = (
        name
        for name in (breakdown.of, *breakdown.by)
        if name not in breakdown.simple_interactions[0].positions
    )
    name = model.effect_name(Term(tuple(map(Part, names))))
    return voice.say(
        "interactions.simple_interactions", name=name, significant=places[True], others=places[False]
    )


def _crossing(voice: Voice, breakdown: Breakdown, at: float) -> Sentence:
    model = voice.model
    of, by = model.variable(breakdown.of), model.variable(breakdown.by[0])
    number, factor = (of, by) if by.levels else (by, of)
    label = wording.in_sentence(factor.label) if factor.levels else None
    return voice.say("interactions.crossing", factor=label, at=at_value(model, number.id, at, named=True))


def _ends(model: Model, breakdown: Breakdown) -> list[list[str]]:
    """The levels with the strongest effect and those with the weakest. Near ties are not ranked."""
    effects = {probe.positions[breakdown.by[0]]: model.own(probe.effect) for probe in breakdown.probes}
    size = {key: abs(each.estimate or 0) for key, each in effects.items()}
    top, bottom = max(size, key=size.__getitem__), min(size, key=size.__getitem__)

    def is_tied(key: str, end: str, other: str) -> bool:
        gap = abs(size[key] - size[end])
        return gap <= math.hypot(effects[key].se or 0, effects[end].se or 0) and gap < abs(
            size[key] - size[other]
        )

    return [
        [key for key in size if is_tied(key, *ends)] or [ends[0]] for ends in ((top, bottom), (bottom, top))
    ]


def _dependence(voice: Voice, breakdown: Breakdown, statistics: Inlines) -> Sentence:
    """Stronger and weaker are said only of effects that run the same way."""
    model = voice.model
    of, by = model.variable(breakdown.of), model.variable(breakdown.by[0])
    slopes = [model.own(probe.effect).estimate or 0 for probe in breakdown.probes]
    comparison, extremes = None, []
    changes_sign = breakdown.crossing is not None and not by.levels
    found = (model.own(probe.effect) for probe in breakdown.probes)
    is_flat = any(abs(each.estimate or 0) < (each.se or 0) for each in found)  # it has no direction to share
    if (min(slopes) > 0 or max(slopes) < 0) and not (changes_sign or is_flat or model.is_curved(of.id)):
        if not by.levels:
            moderator = wording.in_sentence(by.label)
            comparison = (
                "in later years" if model.context.is_calendar(by.id) else f"at higher values of {moderator}"
            )
        elif len(by.levels) == 2:
            comparison = " than ".join(group_names.in_groups(by, *by.levels[::-1]))
        elif not of.levels or len(breakdown.probes) > MOST_SPELLED_OUT:  # else the differences are ranked
            # Most levels cannot all be the strongest.
            extremes = [
                comparing.in_groups(model, by.id, keys) if 2 * len(keys) <= len(by.levels) else ()
                for keys in _ends(model, breakdown)
            ]
    return voice.say(
        "interactions.dependence",
        # Ratios can differ where the differences in the outcome's units do not.
        relative=bool(model.outline.vocabulary.ratio) and not model.outline.vocabulary.is_probability,
        response=voice.response,
        predictor=wording.in_sentence(of.label),
        moderator=wording.in_sentence(by.label),
        comparison=comparison,
        extremes=extremes,
        direction=("positive" if slopes[0] > 0 else "negative") if comparison and not of.levels else "",
        stronger=abs(slopes[-1]) > abs(slopes[0]),
        statistics=statistics,
    )
