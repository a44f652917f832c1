"""Sentences about interactions and curves, which are described by the effects that make them up."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing, contrasts, regions
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import (
    Breakdown,
    Effect,
    rescaled,
)
from reportgen.apa import level_names, nouns, wording
from reportgen.apa.notation import equals
from reportgen.apa.nouns import is_plural
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term


def slope_statistics(
    model: Model, name: str, effect: Effect, qualifier: str = "", brief: bool = False
) -> Inlines:
    found = sizes.single(effect)
    assert found and effect.step
    as_in_table = effect.step == (model.variable(name).per or 1) and not any(
        base.transform for base in model.design.bases(name)
    )
    symbol = (
        fill("*b*~1~" if len(model.coefficients) == 2 and not model.result.random else "*b*")
        if as_in_table
        else ()
    )
    estimate = sizes.stated(model, found, symbol, sizes.step_words(model, name, effect.step), qualifier)
    return joined(", ", [estimate, sizes.tested(model, found, brief)])


def slope(
    voice: Voice, name: str, effect: Effect, where: str = "", again: bool = False, qualifier: str = ""
) -> Sentence:
    model = voice.model
    return voice.say(
        "slope" if sizes.is_directed(model, effect) else "no_slope",
        where,
        again,
        increased=(effect.estimate or 0) > 0,
        predictor=model.variable(name).label,
        statistics=slope_statistics(model, name, effect, qualifier),
    )


def term_statistics(model: Model, term: Term, effect: Effect, kind: str = "") -> Inlines:
    """Of an interaction or a power. `kind` says which, where the sentence does not."""
    found, notation = sizes.single(effect), model.notation
    if found is None or model.outline.is_experiment:
        return sizes.with_eta2(model, effect)
    found = rescaled(found, model.step(term))
    if model.is_measure or len(term.parts) == 1:
        text, symbol = sizes.printed(model, found), fill("*b*")
    else:
        text, symbol = sizes.printed_ratio(model, found), fill("ratio of {}s", model.ratio_symbol)
    scale = ""
    if found.ratio and symbol == fill("*b*"):
        scale = " in log odds" if model.scale_name.startswith("log odds") else " on the log scale"
    estimate = run(
        "average " if model.is_averaged(term) else "",
        kind if model.is_measure else "",
        equals(symbol, text.value),
        scale,
    )
    return joined(", ", [estimate, notation.ci(text), sizes.tested(model, found)])


def needs_table(model: Model, breakdown: Breakdown) -> bool:
    """Whether it has too many estimates for the text. An experiment's joint tests and figure are enough."""
    contrasts = max(len(model.variable(breakdown.of).levels) - 1, 1)
    asked = any(each.of == breakdown.of for each in model.spec.simple_slopes)
    count = len(breakdown.probes) * (contrasts if asked or not model.outline.is_experiment else 1)
    return count > MOST_SPELLED_OUT and not _contrasts_within(model, breakdown)


def _contrasts_within(model: Model, breakdown: Breakdown) -> bool:
    names = {breakdown.of, *breakdown.by}
    return any({each.of, each.by} == names for each in model.result.contrast_sets.values())


def interaction(voice: Voice, key: str) -> Iterator[Sentence]:
    model = voice.model
    term, effect = model.outline.effect_terms[key], model.own(model.result.effects[key])
    parts = [each for each in model.result.breakdowns if each.effect == key]
    significant, statistics = sizes.is_directed(model, effect), term_statistics(model, term, effect)
    if significant and parts and len(term.parts) == 1:
        yield from _curve(voice, term, parts[0], effect)
        return
    if (
        significant
        and parts
        and len(term.parts) == 2
        and not model.outline.is_experiment
        and len(model.variable(parts[0].of).levels) < 3
    ):
        yield _dependence(
            voice,
            parts[0],
            term_statistics(model, term, effect, "interaction "),
        )
    else:
        yield voice.say(
            "term",
            name=model.effect_name(term),
            significant=significant,
            statistics=statistics,
            equation=bool(model.equation),
        )
    for breakdown in parts:
        if not _contrasts_within(model, breakdown):
            yield from _probes(voice, breakdown)
            if others := conditions.moderators(model, breakdown.of, *breakdown.by):
                voice.change_subject()
                yield Sentence("findings.averaged_over", moderators=others)
            found = list(regions.regions(model, breakdown))
            if significant and breakdown.crossing is not None and not found:
                found = [_crossing(model, breakdown, breakdown.crossing)]
            if found:
                voice.change_subject()
            yield from found
    within = [
        contrasts.sets_of(model, *names)
        for names in (term.variables, term.variables[::-1])
        if len(names) == 2
    ]
    for sets in within:
        yield from contrasts.contrasts(voice, sets, again=False)
    if not significant and (parts or any(within)):
        voice.change_subject()
        yield Sentence("findings.not_moderated")


def _crossing(model: Model, breakdown: Breakdown, at: float) -> Sentence:
    of, by = model.variable(breakdown.of), model.variable(breakdown.by[0])
    number = of if by.levels else by
    return Sentence(
        "findings.crossing",
        kind="lines" if by.levels else "difference" if of.levels else "slope",
        number=wording.in_sentence(number.label),
        at=model.context.measured(number.id, at),
    )


def _is_curved(model: Model, name: str) -> bool:
    """Whether its slope changes along it, so that a simple slope is an average."""
    return any(part.variable == name and part.power > 1 for part in model.design.formula.parts)


def _dependence(voice: Voice, breakdown: Breakdown, statistics: Inlines) -> Sentence:
    """Stronger and weaker are said only of effects that run the same way."""
    model = voice.model
    of, by = model.variable(breakdown.of), model.variable(breakdown.by[0])
    first, last = (
        model.own(probe.effect).estimate or 0 for probe in (breakdown.probes[0], breakdown.probes[-1])
    )
    groups = [level_names.group_name(of, level) for level in of.levels[::-1]]
    comparison, alike = None, first * last > 0 and not _is_curved(model, of.id)
    if alike and not by.levels:
        comparison = (
            f"in later {by.label}s"
            if by.label == "year"
            else f"at higher {'values of ' if nouns.is_plural(by.label) else ''}{by.label}"
        )
    elif alike and len(by.levels) == 2:
        comparison = (
            f"{level_names.in_group(by, by.levels[1])} than {level_names.in_other_group(by, by.levels[0])}"
        )
    return voice.say(
        "dependence",
        predictor=of.label,
        groups=groups,
        moderator=by.label,
        comparison=comparison,
        stronger=abs(last) > abs(first),
        statistics=statistics,
    )


def _curve(voice: Voice, term: Term, breakdown: Breakdown, effect: Effect) -> Iterator[Sentence]:
    model, name = voice.model, breakdown.of
    turn, bend = breakdown.turning_point, model.own(model.result.effects[breakdown.effect]).estimate or 0
    degree = {2: "quadratic ", 3: "cubic "}.get(term.parts[0].power, "highest-order ")
    on_other_scale = (
        model.outline.vocabulary.ratio is not None or model.design.bases(name)[0].transform is not None
    )
    yield voice.say(
        "curve",
        predictor=model.variable(name).label,
        term=model.effect_name(term),
        statistics=term_statistics(model, term, effect, "" if on_other_scale else degree),
        plain=not on_other_scale,
    )
    slopes = [
        Sentence(
            "findings.slope_at",
            sign=0 if not sizes.is_directed(model, own) else 1 if (own.estimate or 0) > 0 else -1,
            predictor=wording.in_sentence(model.variable(name).label)
            if probe is breakdown.probes[0]
            else None,
            at=model.context.measured(name, probe.values[name]),
            plural=is_plural(model.response),
            side=None if turn is None else probe.positions[name],
            statistics=slope_statistics(model, name, own, brief=True),
        )
        for probe, own in ((each, model.own(each.effect)) for each in breakdown.probes)
    ]
    if turn is not None:
        yield Sentence(
            "findings.turning_point",
            predictor=wording.in_sentence(model.variable(name).label),
            at=model.context.measured(name, turn),
            lowest=bend > 0,
        )
    yield Sentence(
        "findings.slopes_along",
        response=wording.in_sentence(model.response),
        slopes=slopes,
    )
    voice.change_subject()


def _probes(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    model, name = voice.model, breakdown.of
    levels = model.variable(name).levels
    if len(breakdown.probes) > MOST_SPELLED_OUT:
        yield _probes_in_brief(voice, breakdown)
        return
    probes = list(breakdown.probes)
    if not probes[0].values and not model.variable(breakdown.by[0]).within:  # they have no order of their own
        probes.sort(key=lambda probe: not sizes.is_directed(model, model.own(probe.effect)))
    for index, probe in enumerate(probes):
        effect, where, again = model.own(probe.effect), conditions.where(model, probe), index > 0
        if not levels:
            yield slope(
                voice, name, effect, f"{where}, on average" if _is_curved(model, name) else where, again
            )
        elif found := sizes.single(effect):
            pair = next(iter(effect.differences or ())), model.design.reference(name).key
            statistics = comparing.difference_statistics(model, found)
            yield comparing.two_groups(voice, name, pair, found, statistics, probe.positions, where, again)
        else:
            yield comparing.omnibus(voice, name, effect, where, again)
            if not sizes.is_directed(model, effect) or needs_table(model, breakdown):
                continue
            if model.outline.is_experiment:
                yield comparing.extremes(voice, name, probe)
            else:
                yield comparing.against_reference(voice, name, effect.differences or {})


def _probes_in_brief(voice: Voice, breakdown: Breakdown) -> Sentence:
    model, variable = voice.model, voice.model.variable(breakdown.of)
    places: dict[int, list[str]] = {1: [], -1: [], 0: []}
    for probe in breakdown.probes:
        effect = model.own(probe.effect)
        places[0 if not sizes.is_directed(model, effect) else -1 if (effect.estimate or 1) < 0 else 1].append(
            conditions.where(model, probe)
        )
    reference = model.design.reference(variable.id) if variable.levels else None
    other = next((level for level in variable.levels if level != reference), None)
    return voice.say(
        "probes",
        kind={0: "slope", 2: "difference"}.get(len(variable.levels), "factor"),
        predictor=variable.label,
        first=other and level_names.in_group(variable, other),
        second=reference and level_names.in_other_group(variable, reference),
        positive=places[1],
        negative=places[-1],
        others=bool(places[0]),
    )
