"""Sentences about interactions and curves, which are described by the effects that make them up."""

from collections.abc import Iterator
from itertools import pairwise

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.analyses.regression.report.text.comparing import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import (
    Breakdown,
    Effect,
    JohnsonNeyman,
    SimpleSlopes,
)
from reportgen.apa import numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term


def slope_statistics(model: Model, name: str, effect: Effect, qualifier: str = "") -> Inlines:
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
    return joined(", ", [estimate, model.notation.test(found.test)])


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


def term_statistics(model: Model, term: Term, effect: Effect) -> Inlines:
    """Of an interaction or a power."""
    found, notation = sizes.single(effect), model.notation
    if found is None or model.outline.is_experiment:
        return sizes.with_eta2(model, effect)
    if model.is_measure or len(term.parts) == 1:
        text, symbol = sizes.printed(model, found), fill("*b*")
    else:
        text, symbol = sizes.printed_ratio(model, found), fill("ratio of {}s", model.ratio_symbol)
    on_log_scale = found.ratio is not None and symbol == fill("*b*")
    estimate = run(
        "average " if model.is_averaged(term) else "",
        "log-scale " if on_log_scale else "",
        equals(symbol, text.value),
    )
    return joined(", ", [estimate, notation.ci(text), notation.test(found.test)])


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
        yield from _curve(voice, term, parts[0], statistics)
        return
    if (
        significant
        and parts
        and len(term.parts) == 2
        and not model.outline.is_experiment
        and len(model.variable(parts[0].of).levels) < 3
    ):
        yield _dependence(voice, parts[0], statistics)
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
            for region in _regions(model, breakdown):
                voice.change_subject()
                yield region
    within = [
        comparing.sets_of(model, *names)
        for names in (term.variables, term.variables[::-1])
        if len(names) == 2
    ]
    for sets in within:
        yield from comparing.contrasts(voice, sets, again=False)
    if not significant and (parts or any(within)):
        voice.change_subject()
        yield Sentence("findings.not_moderated")


def _dependence(voice: Voice, breakdown: Breakdown, statistics: Inlines) -> Sentence:
    """Stronger and weaker are said only of effects that run the same way."""
    model = voice.model
    of, by = model.variable(breakdown.of), model.variable(breakdown.by[0])
    first, last = (
        model.own(probe.effect).estimate or 0 for probe in (breakdown.probes[0], breakdown.probes[-1])
    )
    groups = [wording.group_name(of, level) for level in of.levels[::-1]]
    comparison = None
    if first * last > 0 and not by.levels:
        comparison = (
            f"in later {by.label}s"
            if by.label == "year"
            else f"at higher {'values of ' if wording.is_plural(by.label) else ''}{by.label}"
        )
    elif first * last > 0 and len(by.levels) == 2:
        comparison = f"{wording.in_group(by, by.levels[1])} than {wording.in_other_group(by, by.levels[0])}"
    return voice.say(
        "dependence",
        predictor=of.label,
        groups=groups,
        moderator=by.label,
        comparison=comparison,
        stronger=abs(last) > abs(first),
        statistics=statistics,
    )


def _curve(voice: Voice, term: Term, breakdown: Breakdown, statistics: Inlines) -> Iterator[Sentence]:
    model, name = voice.model, breakdown.of
    turn, bend = breakdown.turning_point, model.own(model.result.effects[breakdown.effect]).estimate or 0
    on_other_scale = (
        model.outline.vocabulary.ratio is not None or model.design.bases(name)[0].transform is not None
    )
    yield voice.say(
        "curve",
        predictor=model.variable(name).label,
        term=model.effect_name(term),
        statistics=statistics,
        plain=not on_other_scale,
    )
    yield from _probes(voice, breakdown)
    if turn is not None:
        voice.change_subject()
        yield Sentence("findings.turning_point", at=model.context.measured(name, turn), lowest=bend > 0)


def _probes(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    model, name = voice.model, breakdown.of
    levels = model.variable(name).levels
    if len(breakdown.probes) > MOST_SPELLED_OUT:
        yield _probes_in_brief(voice, breakdown)
        return
    for index, probe in enumerate(breakdown.probes):
        effect, where, again = model.own(probe.effect), conditions.where(model, probe), index > 0
        if not levels:
            yield slope(voice, name, effect, where, again)
        elif found := sizes.single(effect):
            pair = next(iter(effect.differences or ())), model.design.reference(name).key
            statistics = comparing.difference_statistics(model, found)
            yield comparing.two_groups(voice, name, pair, found, statistics, probe.positions, where, again)
        else:
            yield comparing.omnibus(voice, name, effect, where)
            if (
                sizes.is_directed(model, effect)
                and effect.differences
                and not slope_results(model, name, breakdown.by[0])
            ):
                yield from filter(
                    None, [comparing.against_reference(voice, name, effect.differences, in_brief=True)]
                )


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
        first=other and wording.in_group(variable, other),
        second=reference and wording.in_other_group(variable, reference),
        positive=places[1],
        negative=places[-1],
        others=bool(places[0]),
    )


def slope_results(model: Model, of: str, by: str) -> dict[str, SimpleSlopes]:
    """Of a probe that the spec asks for, by the level that is set against the reference."""
    levels = [level.key for level in model.variable(of).levels if level != model.design.reference(of)] or [""]
    keys = {level: f"{of}[{level}]" if len(levels) > 1 else of for level in levels}
    return {
        level: found
        for level, key in keys.items()
        if (found := model.result.simple_slopes.get(key, {}).get(by))
    }


def stretches(model: Model, by: str, found: JohnsonNeyman) -> Iterator[tuple[str, str, int, str]]:
    """The ends, sign and share of each."""
    ends = [model.context.measured(by, end) for end in (found.low or 0, *found.limits, found.high or 0)]
    for (low, high), sign, share in zip(pairwise(ends), found.signs, found.shares, strict=True):
        yield low, high, sign, numbers.share(share)


def _regions(model: Model, breakdown: Breakdown) -> Iterator[Sentence]:
    variable, by = model.variable(breakdown.of), breakdown.by[0]
    results = slope_results(model, breakdown.of, by) if len(breakdown.by) == 1 else {}
    for level, found in results.items():
        groups = (
            [
                wording.group_name(variable, each)
                for each in (model.level(variable.id, level), model.design.reference(variable.id))
            ]
            if level
            else []
        )
        if found.johnson_neyman:
            regions = [
                Sentence(
                    "findings.region",
                    positive=sign > 0,
                    low=low,
                    high=high,
                    share=share,
                    rows=model.context.row.plural,
                )
                for low, high, sign, share in stretches(model, by, found.johnson_neyman)
                if sign
            ]
            whole = len(found.johnson_neyman.signs) == 1
            yield Sentence(
                "findings.regions",
                groups=groups,
                moderator=model.variable(by).label,
                regions=regions,
                whole=whole,
                first=level == next(iter(results)),
            )
        if found.overlap:
            low, high = (model.context.measured(by, end) for end in found.overlap)
            shared = found.overlap[0] < found.overlap[1]
            yield Sentence(
                "findings.overlap",
                groups=groups,
                moderator=model.variable(by).label,
                low=low,
                high=high,
                shared=shared,
            )
