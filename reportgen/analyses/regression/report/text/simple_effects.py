"""The effects of one predictor at set values of its moderators."""

import math
from collections.abc import Iterator
from dataclasses import replace

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.analyses.regression.report.text.slopes import slope, slope_statistics
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import Breakdown, Effect, Probe
from reportgen.apa import group_names, nouns, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Phrase
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines


def needs_table(model: Model, breakdown: Breakdown) -> bool:
    """Whether it has too many estimates for the text. An experiment's joint tests and figure are enough."""
    contrasts = max(len(model.variable(breakdown.of).levels) - 1, 1)
    asked = any(each.of == breakdown.of for each in model.spec.simple_slopes)
    count = len(breakdown.probes) * (contrasts if asked or not model.outline.is_experiment else 1)
    if breakdown.is_curves_by_group:
        return True
    return count > MOST_SPELLED_OUT and not has_contrasts_within(model, breakdown)


def has_contrasts_within(model: Model, breakdown: Breakdown) -> bool:
    """Whether contrasts stand in for its simple effects. Those of two levels are the simple effects."""
    names = {breakdown.of, *breakdown.by}
    asked = (each for each in model.result.contrast_sets.values() if {each.of, each.by} == names)
    return any(each.of != breakdown.of or len(model.variable(each.of).levels) > 2 for each in asked)


def simple_effects(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    model, probes = voice.model, list(breakdown.probes)
    levels = model.variable(breakdown.of).levels
    if len(probes) > MOST_SPELLED_OUT:
        yield _in_brief(voice, breakdown)
        directed = [each for each in probes if sizes.is_directed(model, model.own(each.effect))]
        if len(levels) < 3 and len(directed) > MOST_SPELLED_OUT:
            yield _range(voice, breakdown.of, directed)
        elif len(directed) == len(probes):
            yield from _strongest_and_weakest(voice, breakdown)
        elif len(levels) > 2:
            yield from _ends_by_level(voice, breakdown, directed)
        return
    if not sizes.is_directed(model, model.result.effects[breakdown.effect]):
        # The average effect has been given, and is the one at the mean.
        probes = [probe for probe in probes if not (probe.values and "mean" in probe.positions.values())]
        if len(levels) < 3:
            yield _without_verdicts(voice, breakdown.of, probes)
            return
    are_null = not any(sizes.is_directed(model, model.own(each.effect)) for each in probes)
    if are_null and len(probes) > 2 and len(levels) < 3:
        yield _without_verdicts(voice, breakdown.of, probes)
        yield Sentence("interactions.none_alone")
        return
    if any(
        comparing.depends_on_scale(model, breakdown.of, model.own(each.effect), each.positions)
        for each in probes
    ):
        yield _without_verdicts(voice, breakdown.of, probes)
        return
    if len(levels) == 2:
        probes.sort(key=lambda probe: -abs(model.own(probe.effect).estimate or 0))
    probes.sort(key=lambda probe: not sizes.is_directed(model, model.own(probe.effect)))
    places = [conditions.where(model, probe, not index, bool(levels)) for index, probe in enumerate(probes)]
    if not levels:
        yield from _slopes(voice, breakdown.of, probes, places)
    elif len(levels) == 2:
        yield from _differences(voice, breakdown.of, probes, places)
    else:
        yield from _joint_tests(voice, breakdown, probes, places)


def _without_verdicts(voice: Voice, name: str, probes: list[Probe]) -> Sentence:
    """Set side by side, "increased" and "not significant" would suggest the difference that was not found."""
    model, estimates = voice.model, []
    for index, probe in enumerate(probes):
        statistics = brief_statistics(model, name, model.own(probe.effect))
        place = conditions.where(model, probe, named=not index)
        estimates.append(joined(", ", [place, statistics]))
    return voice.say(
        "interactions.estimates", predictor=comparing.directed_name(model, name), estimates=estimates
    )


def _slopes(voice: Voice, name: str, probes: list[Probe], places: list[str]) -> Iterator[Sentence]:
    model = voice.model
    if places[0].startswith(("with ", "without ")):  # "with age with smoking" would be two predictors
        is_of_people = nouns.is_person(model.context.row.singular)
        for probe, place in zip(probes, places, strict=True):
            where = f"among those {place}" if is_of_people else place
            yield voice.claim([slope(voice, name, model.own(probe.effect))], where)
        return
    claims = [
        slope(voice, name, model.own(probe.effect), place=place)
        for probe, place in zip(probes, places, strict=True)
    ]
    significant, others = ([each for each in claims if bool(each.verb) == wanted] for wanted in (True, False))
    where = "on average" if model.is_curved(name) else ""
    yield voice.claim(significant or others, where, joiner="and" if significant else "or")
    if significant and others:
        yield voice.say("interactions.no_associations", places=voice.clauses(others, continued=True))


def _differences(voice: Voice, name: str, probes: list[Probe], places: list[str]) -> Iterator[Sentence]:
    """The largest significant one is given in full, and the others by how they compare with it."""
    model, leading_sign, largest, leading_se = voice.model, 0, 0.0, 0.0
    alike: dict[str, list[Inlines]] = {kind: [] for kind in ("similar", "smaller", "reversed", "null")}
    for index, (probe, place) in enumerate(zip(probes, places, strict=True)):
        ((level, found),) = (model.own(probe.effect).differences or {}).items()
        pair = level, model.design.reference(name).key
        # After "smaller", "by 5%" would seem to compare the two differences.
        statistics = comparing.difference_statistics(model, found, signed=index > 0)
        means = voice.means(name, pair, probe.positions)
        if index:
            own = joined(", ", [joined(" ", [place, means and fill("({})", means)]), statistics])
            is_tied = largest - abs(found.estimate) < math.hypot(found.se, leading_se)
            same = "similar" if is_tied else "smaller"
            alike[{1: same, -1: "reversed", 0: "null"}[sizes.sign(model, found) * leading_sign]].append(own)
            continue
        leading_sign, largest, leading_se = sizes.sign(model, found), abs(found.estimate), found.se
        claim = comparing.two_groups(voice, name, pair, found, statistics, probe.positions)
        if not model.is_measure:
            claim = replace(claim, parts={**claim.parts, "means": [(), means]})
        yield voice.claim([claim], place)
    if (
        len(probes) == 2 or probes[0].values
    ):  # the interaction has shown two groups, or any two values, to differ
        alike["smaller"] = alike.pop("similar") + alike["smaller"]
    for index, kind in enumerate(kind for kind in alike if alike[kind]):
        yield voice.say(
            "interactions.other_differences",
            again=index > 0,
            kind=kind,
            ratios_for=not model.is_measure and wording.in_sentence(model.variable(name).label),
            relative=model.log_outcome,
            places=alike[kind],
        )


def _joint_tests(
    voice: Voice, breakdown: Breakdown, probes: list[Probe], places: list[str]
) -> Iterator[Sentence]:
    model, name = voice.model, breakdown.of
    others, alike = [], []
    significant = [probe for probe in probes if sizes.is_directed(model, model.own(probe.effect))]
    has_one_order = len({comparing.ends(model, name, probe) for probe in significant}) == 1
    is_merged = has_one_order and len(significant) > 1 and model.outline.is_experiment
    is_listed = len(significant) > 1 and not is_merged and needs_table(model, breakdown)
    for probe, place in zip(probes, places, strict=True):
        effect = model.own(probe.effect)
        if (is_merged or is_listed) and probe in significant:
            alike.append(joined(", ", [place, sizes.with_eta2(model, effect)]))
            continue
        if effect.test and not sizes.is_directed(model, effect):
            others.append(joined(", ", [place, sizes.with_eta2(model, effect)]))
            continue
        is_detailed = effect.test and not needs_table(model, breakdown)
        has_ends = is_detailed and model.outline.is_experiment
        yield comparing.omnibus(
            voice, name, effect, place, comparing.ends_of(voice, name, probe) if has_ends else None
        )
        if is_detailed and not has_ends:
            yield comparing.against_reference(voice, name, effect.differences or {})
    factor = wording.in_sentence(model.variable(name).label)
    if (
        len(significant) > 1
        and model.outline.is_experiment
        and not (is_merged or needs_table(model, breakdown))
    ):
        yield voice.say("groups.untested_orders")
    if is_listed:
        yield voice.tell("groups.alike_omnibus", factor=factor, places=alike, highest=None, lowest=None)
        yield from _ends_by_level(voice, breakdown, significant)
    elif alike:
        highest, lowest = (
            comparing.in_groups(model, name, [key]) for key in comparing.ends(model, name, significant[0])
        )
        yield voice.tell("groups.alike_omnibus", factor=factor, places=alike, highest=highest, lowest=lowest)
        if not others:
            yield from _strongest_and_weakest(voice, breakdown)
    if others:
        yield voice.tell("groups.no_omnibus", factor=factor, places=others)


def _ends_by_level(voice: Voice, breakdown: Breakdown, significant: list[Probe]) -> Iterator[Sentence]:
    """Which group was highest, and which lowest, at the moderator's levels where they differed."""
    model, (by, *more) = voice.model, breakdown.by
    if more or not significant or not model.variable(by).levels:
        return
    parts: dict[str, list[dict[str, Phrase | None]]] = {}
    for index, end in enumerate(("highest", "lowest")):
        alike: dict[str, list[str]] = {}
        for probe in significant:
            alike.setdefault(comparing.ends(model, breakdown.of, probe)[index], []).append(
                probe.positions[by]
            )
        if len(alike) < MOST_SPELLED_OUT:
            parts[end] = [
                {
                    "group": Phrase(comparing.in_groups(model, breakdown.of, [key])),
                    "place": Phrase(comparing.in_groups(model, by, own)) if len(alike) > 1 else None,
                }
                for key, own in alike.items()
            ]
    if parts:
        yield voice.say("interactions.ends_by_level", ends=parts)


def _in_brief(voice: Voice, breakdown: Breakdown) -> Sentence:
    """Of many simple effects, a few significant ones still have their estimates."""
    model, variable = voice.model, voice.model.variable(breakdown.of)
    effects = [model.own(probe.effect) for probe in breakdown.probes]
    are_few = sum(sizes.is_directed(model, each) for each in effects) <= MOST_SPELLED_OUT
    places: dict[int, list[Inlines]] = {1: [], -1: [], 0: []}
    for probe, effect in zip(breakdown.probes, effects, strict=True):
        place = conditions.where(model, probe, among_groups=bool(variable.levels))
        statistics = brief_statistics(model, breakdown.of, effect) if are_few else ()
        places[sizes.sign(model, effect)].append(joined(", ", [place, statistics]))
    moderators = series(wording.in_sentence(model.variable(each).label) for each in breakdown.by)
    counts, (by, *more) = {sign: len(own) for sign, own in places.items()}, breakdown.by
    for sign in (sign for sign in (1, -1) if counts[sign] > 1 and not (more or are_few)):
        keys = (
            probe.positions[by]
            for probe, each in zip(breakdown.probes, effects, strict=True)
            if sizes.sign(model, each) == sign
        )
        places[sign] = [comparing.in_groups(model, by, keys)]
    for sign in (sign for sign in (1, -1) if counts[sign] == len(effects)):
        weakest = max((each.test for each in effects if each.test), key=lambda test: test.p)
        bound = "all" if weakest.p < 0.001 else "largest"
        places[sign] = [
            fill("{} ({} {})", wording.every_level(moderators), bound, model.notation.p_phrase(weakest))
        ]
    if places[1] and not places[0] and counts[-1] >= MOST_SPELLED_OUT:  # they come last
        places[-1] = [fill("in each of the other {} conditions", numbers.count_in_words(counts[-1]))]
    reference = model.design.reference(variable.id) if variable.levels else None
    other = next((level for level in variable.levels if level != reference), None)
    return voice.tell(
        "interactions.probes",
        kind={0: "slope", 2: "difference"}.get(len(variable.levels), "factor"),
        predictor=wording.in_sentence(variable.label),
        first=other and group_names.in_group(variable, other),
        second=reference and group_names.in_other_group(variable, reference),
        positive=places[1],
        negative=places[-1],
        others=moderators if places[0] else None,
        crossed=len(breakdown.by) > 1,
        rest=places[0] if len(places[0]) < MOST_SPELLED_OUT else [],
        detailed=are_few,
    )


def _range(voice: Voice, name: str, probes: list[Probe]) -> Sentence:
    model = voice.model
    probes = sorted(probes, key=lambda probe: model.own(probe.effect).estimate or 0)
    ends = sorted((probes[0], probes[-1]), key=lambda probe: -abs(model.own(probe.effect).estimate or 0))
    estimates = [
        joined(", ", [conditions.where(model, each), brief_statistics(model, name, model.own(each.effect))])
        for each in ends
    ]
    return voice.say(
        "interactions.extremes",
        estimates=estimates,
        one_way=len({sizes.sign(model, model.own(each.effect)) for each in ends}) == 1,
    )


def _strongest_and_weakest(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    """That all are significant says what they share, not how they differ. Slopes are ranked with their interaction."""
    model = voice.model
    if not (
        model.variable(breakdown.of).levels
        and sizes.is_directed(model, model.result.effects[breakdown.effect])
    ):
        return

    def spread(probe: Probe) -> float:
        differences = [0.0, *(each.estimate for each in (model.own(probe.effect).differences or {}).values())]
        return max(differences) - min(differences)

    tops, bottoms = zip(
        *(comparing.ends(model, breakdown.of, each) for each in breakdown.probes), strict=True
    )
    if len(breakdown.probes) > MOST_SPELLED_OUT and len(model.variable(breakdown.of).levels) > 2:
        highest, lowest = (
            comparing.in_groups(model, breakdown.of, set(own)) if len(set(own)) == 1 else ()
            for own in (tops, bottoms)
        )
        if highest or lowest:
            yield voice.say("interactions.same_ends", highest=highest, lowest=lowest)
    ends = [end(breakdown.probes, key=spread) for end in (max, min)]
    ratio = (
        (run("ratio") if model.is_measure else model.ratio_symbol) if model.outline.vocabulary.ratio else None
    )
    least = None if ratio else max(model.context.decimals(model.outcome.id), 1)
    values = [
        model.notation.estimate(math.exp(spread(each)) if ratio else spread(each), None, least=least).value
        for each in ends
    ]
    unit = None if ratio else model.context.unit(model.outcome.id)
    yield voice.say(
        "interactions.spread",
        ratio=ratio,
        factor=wording.in_sentence(model.variable(breakdown.of).label),
        places=[conditions.where(model, each, among_groups=True) for each in ends],
        values=[wording.difference(each, unit) if unit else each for each in values],
    )


def brief_statistics(model: Model, name: str, effect: Effect) -> Inlines:
    if effect.estimate is None:
        return sizes.with_eta2(model, effect)
    if effect.differences:
        return comparing.difference_statistics(
            model, next(iter(effect.differences.values())), signed=True, brief=True
        )
    return slope_statistics(model, name, effect, brief=True, signed=True)
