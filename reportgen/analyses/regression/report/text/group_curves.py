"""Curves that differ between groups or along a moderator."""

from collections.abc import Iterator
from itertools import groupby

from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import moderation
from reportgen.analyses.regression.report.text.comparing import directed_name
from reportgen.analyses.regression.report.text.curves import at_value, changes_along, unconfirmed
from reportgen.analyses.regression.report.text.simple_effects import brief_statistics
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Breakdown
from reportgen.apa import group_names, level_names, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import joined

_MOST_GROUPS, _MOST_EXCEPTIONS = 4, 2
_MOST = 2 / 3  # of a range
_MOST_SLOPES, _MOST_BESIDE_TURNS = 8, 4
_MUCH_BEYOND = 0.3  # of the rows


def curves_by_group(voice: Voice, breakdown: Breakdown, is_tested: bool) -> Iterator[Sentence]:
    """The table has the intervals. `is_tested` if another sentence gives the test of the interaction."""
    model, (factor, name) = voice.model, breakdown.by
    verdicts = [sizes.sign(model, probe.effect) for probe in breakdown.probes]
    signs, is_mostly = _directions(breakdown, verdicts)
    products = [term for term in model.design.formula.terms if set(term.variables) == {factor, name}]
    product = min(products, key=lambda term: max(part.power for part in term.parts))
    on_average = model.result.effects[effect_key(product)]
    variable = model.variable(factor)
    # Curves that rise and fall have no one slope to compare.
    is_plain = len(variable.levels) < 3 and len(signs) == 1 and not (is_tested or is_mostly)
    is_plain = (
        is_plain and all(part.power == 1 for part in product.parts) and _is_steeper_throughout(breakdown)
    )
    powers = (
        key
        for key, term in model.outline.effect_terms.items()
        if term.variables == (name,) and not term.is_main and not model.design.relatives(term)
    )
    highest = max(
        (key for key in powers if sizes.is_directed(model, model.result.effects[key])), default=None
    )
    trend = signs.pop() if len(signs) == 1 else 0
    yield voice.tell(
        "curves.differ",
        sign=trend,
        first=_shared_start(model, breakdown),
        bends_differ=len(products) > 1,
        mostly=is_mostly or bool(breakdown.group_turns),
        curvature=model.notation.test(model.result.effects[highest].test) if highest else None,
        term=model.power_name(model.outline.effect_terms[highest]) if highest else None,
        predictor=wording.in_sentence(model.variable(name).label),
        factor=wording.in_sentence(variable.label),
        test=None if (is_plain or is_tested) and len(products) == 1 else model.notation.test(breakdown.test),
    )
    if is_plain and sizes.is_directed(model, on_average):
        where = f"at higher values of {wording.in_sentence(variable.label)}"
        if variable.levels:
            reference = model.design.reference(factor)
            other = next(level for level in variable.levels if level != reference)
            where = " than ".join(group_names.in_groups(variable, other, reference))
        yield voice.say(
            "curves.slope_gap",
            steeper=sizes.sign(model, on_average) == trend,
            rise=trend > 0,
            relative=bool(model.outline.vocabulary.ratio),
            place=where,
            statistics=moderation.term_statistics(model, product, on_average),
        )
    ratio, changes = changes_along(model, [probe.effect for probe in breakdown.probes])
    points: dict[str, list[dict[str, object]]] = {}
    exceptions, significant = list[str](), list[str]()
    for index, (probe, change) in enumerate(zip(breakdown.probes, changes, strict=True)):
        group, at = conditions.group_of(model, probe), conditions.stretch(model, probe, named=not index)
        points.setdefault(group, []).append({"size": change["size"], "at": at})
        (significant if verdicts[index] else exceptions).append(f"{conditions.stretch(model, probe)} {group}")
    # Percentages of a percentage would be a thicket, which the table keeps apart.
    is_thicket = model.log_outcome and model.variable(name).unit == "%"
    most = _MOST_BESIDE_TURNS if breakdown.group_turns else _MOST_SLOPES
    if are_listed := 0 < len(breakdown.probes) <= most and not is_thicket:
        step = sizes.step_words(model, name, breakdown.probes[0].effect.step or 1)
        yield voice.say("curves.group_slopes", ratio=ratio, step=step, groups=points)
        if not any(probe.unconfirmed for probe in breakdown.probes):
            yield voice.say("curves.significant_slopes", exceptions=exceptions, significant=significant)
    elif len(points) <= _MOST_GROUPS and not breakdown.group_turns:
        yield _group_shapes(voice, breakdown)
    values = model.arrays.values(name)
    ends = [end for each in breakdown.probes for end in (each.values[name], each.until or 0)]
    if ends and (beyond := float(((values < min(ends)) | (values > max(ends))).mean())) > _MUCH_BEYOND:
        yield voice.say("curves.beyond_shared", share=numbers.share(beyond), rows=model.context.row.plural)
    yield from unconfirmed(voice, breakdown)
    if len(points) <= _MOST_GROUPS:
        yield from _group_turns(voice, breakdown)
    if breakdown.group_turns and not are_listed and 0 < len(exceptions) <= _MOST_EXCEPTIONS:
        yield voice.say("curves.flat_stretches", exceptions=exceptions)
    is_asked = any((each.of, each.by) == (factor, name) for each in model.spec.simple_slopes)
    if len(breakdown.gaps) > 1 and not is_asked:
        yield _gaps(voice, breakdown)
    is_misfitted = any(each.code == "nonlinearity" and name in each.variables for each in model.notices)
    if breakdown.crossing is not None and not is_misfitted:
        yield voice.say("curves.crossing", at=at_value(model, name, breakdown.crossing))


def _directions(breakdown: Breakdown, verdicts: list[int]) -> tuple[set[int], bool]:
    """One sign if the curves share a direction, and whether that holds over only most of each one's range."""
    runs_one_way = len({(each.effect.estimate or 0) > 0 for each in breakdown.probes}) == 1
    if runs_one_way and 2 * verdicts.count(0) <= len(verdicts):
        return set(verdicts) - {0}, False
    lengths: dict[str, dict[int, float]] = {}
    for probe, sign in zip(breakdown.probes, verdicts, strict=True):
        own, sign = lengths.setdefault(probe.positions[breakdown.by[0]], {}), 0 if probe.unconfirmed else sign
        own[sign] = own.get(sign, 0) + (probe.until or 0) - probe.values[breakdown.of]
    for sign in (1, -1):
        if all(-sign not in own and own.get(sign, 0) > _MOST * sum(own.values()) for own in lengths.values()):
            return {sign}, True
    return {1, -1}, False


def _gaps(voice: Voice, breakdown: Breakdown) -> Sentence:
    """The average difference between the groups would hide that it holds over only part of the range."""
    model, (factor, name) = voice.model, breakdown.by
    variable = model.variable(factor)
    is_present = group_names.takes_with(variable) and not level_names.is_yes(model.design.reference(factor))
    at = "in" if model.context.is_calendar(name) else "at" if model.variable(name).unit else "at a value of"
    return voice.say(
        "curves.gaps",
        factor=directed_name(model, factor) + (" (with vs. without)" if is_present else ""),
        of_groups=bool(model.variable(factor).levels),
        predictor=wording.in_sentence(model.variable(name).label),
        gaps=[
            joined(
                ", ",
                [
                    f"{at} {model.context.setting(name, each.values[name])}",
                    brief_statistics(model, factor, each.effect),
                ],
            )
            for each in breakdown.gaps
        ],
    )


def _is_steeper_throughout(breakdown: Breakdown) -> bool:
    """Whether the same one of two groups has the larger slope in every stretch."""
    slopes = [probe.effect.estimate or 0 for probe in breakdown.probes]
    half = len(slopes) // 2
    return len({first > second for first, second in zip(slopes[:half], slopes[half:], strict=False)}) == 1


def _group_shapes(voice: Voice, breakdown: Breakdown) -> Sentence:
    """The directions of each group's significant stretches. Groups with the same course share a clause."""
    model, signs, alike = voice.model, dict[str, list[int]](), dict[tuple[int, ...], list[str]]()
    for probe in breakdown.probes:
        signs.setdefault(conditions.group_of(model, probe), []).append(sizes.sign(model, probe.effect))
    for group, own in signs.items():
        alike.setdefault(tuple(sign for sign, _ in groupby(own)), []).append(group)
    shapes = [{"signs": list(course), "groups": groups} for course, groups in alike.items()]
    return voice.say("curves.group_shapes", shapes=shapes)


def _group_turns(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    model, (factor, name) = voice.model, breakdown.by
    groups = {probe.positions[factor]: conditions.group_of(model, probe) for probe in breakdown.probes}
    for is_peak in (True, False):
        turns = [
            f"{groups[key]} {at_value(model, name, turn.about, named=True)}"
            if model.variable(name).unit == "%"  # else it would read as the height of the peak
            else f"{at_value(model, name, turn.about)} {groups[key]}"
            for key, turn in breakdown.group_turns.items()
            if turn.is_peak == is_peak
        ]
        if turns:
            yield voice.say("curves.group_turns", peak=is_peak, turns=turns)


def _shared_start(model: Model, breakdown: Breakdown) -> int:
    """1 if every group's curve rises and then falls, −1 for the reverse, and else 0."""
    signs: dict[str, list[int]] = {}
    for probe in breakdown.probes:
        signs.setdefault(probe.positions[breakdown.by[0]], []).append(
            0 if probe.unconfirmed else sizes.sign(model, probe.effect)
        )
    return next((first for first in (1, -1) if all(own == [first, -first] for own in signs.values())), 0)
