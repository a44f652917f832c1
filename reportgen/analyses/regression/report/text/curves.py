"""A curve: its shape in words, its slope along a few stretches, and where it turns."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import moderation
from reportgen.analyses.regression.report.text.slopes import slope_statistics
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Breakdown, Effect, Waypoint
from reportgen.apa import group_names, level_names, nouns, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import Content, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term

_MOST_GROUPS, _MOST_SLOPES = 4, 8
_LONG_REACH = 0.2  # of the range
_SHORT_STEP = 3  # words; a longer one is given once
_LEAST_BEYOND = 0.05  # of the rows; a turn with fewer beyond it goes unmentioned


def curve(voice: Voice, term: Term, breakdown: Breakdown) -> Iterator[Sentence]:
    model, name = voice.model, breakdown.of
    effect = model.own(model.result.effects[breakdown.effect])
    slopes = [model.own(probe.effect) for probe in breakdown.probes]
    turns = [
        Sentence(
            "curves.turn", peak=turn.is_peak, local=len(breakdown.turns) > 1, at=_at(model, name, turn.about)
        )
        for turn in breakdown.inner_turns
    ]
    signs, is_transformed = (
        [
            0 if probe.unconfirmed else sizes.sign(model, model.own(probe.effect))
            for probe in breakdown.probes
        ],
        model.design.bases(name)[0].transform,
    )
    has_plain_shape = len(slopes) == 2 and bool(turns or (any(signs) and not is_transformed))
    is_log_odds = model.scale_name.startswith("log odds") and not turns
    yield voice.tell(
        "curves.shape" if has_plain_shape else "curves.curved",
        conditions.on_average(model, name, or_else=""),
        log_odds=is_log_odds,
        # A curve that bends one way on the model's scale may bend the other way in the figure.
        relative=bool(model.outline.vocabulary.ratio) and not (is_log_odds or turns),
        predictor=wording.in_sentence(model.variable(name).label),
        signs=signs,
        steeper=abs(slopes[-1].estimate or 0) > abs(slopes[0].estimate or 0),
        turns=turns,
        years=model.context.is_year(name),
        term=model.power_name(term),
        test=model.notation.test(effect.test),
    )
    yield _slopes_along(voice, breakdown, slopes)
    yield from _unconfirmed(voice, breakdown)
    for turn in breakdown.turns:
        values, upper = model.arrays.values(name), turn.share_below > 0.5
        is_beyond = values > turn.about if upper else values < turn.about
        beyond = float(is_beyond.mean())
        ends_there = turn.about in (breakdown.probes[0].values[name], breakdown.probes[-1].until)
        # A figure of a measure runs to the last point, so it shows even a turn that few rows follow.
        reach = (values.max() - turn.about if upper else turn.about - values.min()) / (
            values.max() - values.min()
        )
        is_seen = model.is_measure and reach > _LONG_REACH
        if beyond and (beyond >= _LEAST_BEYOND or ends_there or is_seen) and not turn.is_inside:
            yield voice.say(
                "curves.outer_turn",
                peak=turn.is_peak,
                at=_at(model, name, turn.about),
                upper=upper,
                share=numbers.share(beyond) if len(set(values[is_beyond].tolist())) > 1 else None,
                rows=model.context.row.plural,
            )


def curves_by_group(voice: Voice, breakdown: Breakdown, is_tested: bool) -> Iterator[Sentence]:
    """The table has the intervals. `is_tested` if another sentence gives the test of the interaction."""
    model, (factor, name) = voice.model, breakdown.by
    signs = {sizes.sign(model, probe.effect) for probe in breakdown.probes} - {0}
    products = [term for term in model.design.formula.terms if set(term.variables) == {factor, name}]
    product = min(products, key=lambda term: max(part.power for part in term.parts))
    on_average = model.result.effects[effect_key(product)]
    variable = model.variable(factor)
    # Curves that rise and fall have no one slope to compare.
    is_plain = len(variable.levels) < 3 and len(signs) == 1 and not is_tested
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
        mostly=bool(breakdown.group_turns),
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
            place=where,
            statistics=moderation.term_statistics(model, product, on_average),
        )
    ratio, changes = _changes(model, [probe.effect for probe in breakdown.probes])
    points: dict[str, list[dict[str, object]]] = {}
    exceptions = []
    for index, (probe, change) in enumerate(zip(breakdown.probes, changes, strict=True)):
        group, at = conditions.group_of(model, probe), conditions.stretch(model, probe, named=not index)
        points.setdefault(group, []).append({"size": change["size"], "at": at})
        if not sizes.is_directed(model, probe.effect):
            exceptions.append(f"{conditions.stretch(model, probe)} {group}")
    # Percentages of a percentage would be a thicket, which the table keeps apart.
    is_thicket = model.log_outcome and model.variable(name).unit == "%"
    if 0 < len(breakdown.probes) <= _MOST_SLOPES and not (is_thicket or breakdown.group_turns):
        step = sizes.step_words(model, name, breakdown.probes[0].effect.step or 1)
        yield voice.say("curves.group_slopes", ratio=ratio, step=step, groups=points)
        yield voice.say("curves.significant_slopes", exceptions=exceptions, total=len(breakdown.probes))
    elif len(points) <= _MOST_GROUPS and not breakdown.group_turns:
        yield _group_shapes(voice, breakdown)
    if len(points) <= _MOST_GROUPS:
        yield from _group_turns(voice, breakdown)
    is_misfitted = any(each.code == "nonlinearity" and name in each.variables for each in model.notices)
    if breakdown.crossing is not None and not is_misfitted:
        yield voice.say("curves.crossing", at=_at(model, name, breakdown.crossing))
    yield from _unconfirmed(voice, breakdown)


def _is_steeper_throughout(breakdown: Breakdown) -> bool:
    """Whether the same one of two groups has the larger slope in every stretch."""
    slopes = [probe.effect.estimate or 0 for probe in breakdown.probes]
    half = len(slopes) // 2
    return len({first > second for first, second in zip(slopes[:half], slopes[half:], strict=False)}) == 1


def of_categories(voice: Voice, key: str) -> Iterator[Sentence]:
    """A curve in a multinomial model. `key` is its highest significant power."""
    model, term = voice.model, voice.model.outline.effect_terms[key]
    name = term.variables[0]
    yield voice.tell(
        "curves.of_categories",
        predictor=wording.in_sentence(model.variable(name).label),
        test=model.notation.test(model.result.curve_tests.get(name)),
        term=model.power_name(term),
        curvature=model.notation.test(model.result.effects[key].test),
    )
    if not (curves := model.result.category_curves.get(name)):
        return
    decimals = model.notation.decimals
    if len(model.result.category_curves) > 1:  # the figure has the rest
        curves = dict([max(curves.items(), key=lambda each: _reach(each[1]))])
    courses = [
        {
            "category": level_names.category_name(model.outcome, model.level(model.outcome.id, category)),
            "start": sizes.probability(own[0].probability, decimals),
            "moves": [
                {
                    "rises": after.probability > before.probability,
                    "to": sizes.probability(after.probability, decimals),
                    "at": _at(model, name, after.at) if after is not own[-1] else "",
                }
                for before, after in pairwise(own)
            ],
        }
        for category, own in curves.items()
    ]
    first, *_, last = next(iter(curves.values()))
    span = conditions.span(model, name, first.at, last.at, named=True)
    yield voice.say("curves.courses", span=span, courses=courses)


def _reach(course: Sequence[Waypoint]) -> float:
    return max(each.probability for each in course) - min(each.probability for each in course)


def _group_shapes(voice: Voice, breakdown: Breakdown) -> Sentence:
    """The directions of each group's significant stretches. Groups with the same course share a clause."""
    model, signs, alike = voice.model, dict[str, list[int]](), dict[tuple[int, ...], list[str]]()
    for probe in breakdown.probes:
        sign = 0 if probe.unconfirmed else sizes.sign(model, probe.effect)
        signs.setdefault(conditions.group_of(model, probe), []).append(sign)
    for group, own in signs.items():
        alike.setdefault(tuple(sign for sign, _ in groupby(own)), []).append(group)
    shapes = [{"signs": list(course), "groups": groups} for course, groups in alike.items()]
    return voice.say("curves.group_shapes", shapes=shapes)


def _group_turns(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    model, (factor, name) = voice.model, breakdown.by
    groups = {probe.positions[factor]: conditions.group_of(model, probe) for probe in breakdown.probes}
    for is_peak in (True, False):
        turns = [
            f"{_at(model, name, turn.about)} {groups[key]}"
            for key, turn in breakdown.group_turns.items()
            if turn.is_peak == is_peak
        ]
        if turns:
            yield voice.say("curves.group_turns", peak=is_peak, turns=turns)


def _unconfirmed(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    model = voice.model
    for probe in (probe for probe in breakdown.probes if probe.unconfirmed):
        assert probe.unconfirmed
        yield voice.say(
            "curves.unconfirmed",
            rise=(probe.effect.estimate or 0) > 0,
            adjusted=len(model.design.formula.predictors) > 1,
            stretch=joined(" ", [conditions.stretch(model, probe), conditions.group_of(model, probe)]),
            statistics=slope_statistics(model, breakdown.of, probe.unconfirmed, brief=True, signed=True),
        )


def _shared_start(model: Model, breakdown: Breakdown) -> int:
    """1 if every group's curve rises and then falls, −1 for the reverse, and else 0."""
    signs: dict[str, list[int]] = {}
    for probe in breakdown.probes:
        signs.setdefault(probe.positions[breakdown.by[0]], []).append(
            0 if probe.unconfirmed else sizes.sign(model, probe.effect)
        )
    return next((first for first in (1, -1) if all(own == [first, -first] for own in signs.values())), 0)


def _at(model: Model, name: str, value: float) -> str:
    """A bare number does not say what it is a value of."""
    setting, variable = model.context.setting(name, value), model.variable(name)
    if model.context.is_year(name):
        return f"around {setting}"
    if variable.unit and variable.unit != model.outcome.unit:
        return f"at about {setting}"
    if things := nouns.counted_thing(variable.label):
        return f"at about {wording.quantity(setting, things)}"
    label = wording.in_sentence(variable.label)
    return f"where {label} {'were' if nouns.is_plural(label) else 'was'} about {setting}"


def _changes(model: Model, slopes: list[Effect]) -> tuple[Inlines | None, list[dict[str, Content]]]:
    """What kind of ratio they are, if any, and each with its statistics."""
    found = [each.per_step for each in slopes if each.per_step]
    as_ratios = not model.is_measure or any(sizes.Size(model, each).is_factor for each in found)
    is_mixed = len({each.estimate > 0 for each in found}) > 1
    changes: list[dict[str, Content]] = []
    for each in found:
        size = sizes.Size(model, each)
        text = sizes.printed_ratio(model, each) if as_ratios else size.printed(signed=True)
        statistics = joined(", ", [model.notation.ci(text), sizes.tested(model, each, brief=True)])
        plus = "+" if is_mixed and each.estimate > 0 else ""
        changes.append(
            {"size": text.value if as_ratios else plus + size.amount(signed=True), "statistics": statistics}
        )
    return (
        run("multiplicative change") if model.is_measure else model.ratio_symbol
    ) if as_ratios else None, changes


def _slopes_along(voice: Voice, breakdown: Breakdown, slopes: list[Effect]) -> Sentence:
    model, name = voice.model, breakdown.of
    average = model.own(model.result.effects[name]) if name in model.reported_terms else None
    step = sizes.step_words(model, name, slopes[0].step or 1)
    ratio, changes = _changes(model, [*slopes, *filter(None, [average])])
    is_named = not model.variable(name).unit or model.design.bases(name)[0].transform is not None
    is_named = is_named or sum(each.is_curve for each in model.result.breakdowns) > 1
    points = [
        Sentence(
            "curves.point",
            at=conditions.stretch(model, probe, named=is_named and not index),
            size=wording.with_step(
                run(change["size"]), "" if index and len(step.split()) > _SHORT_STEP else step
            ),
            statistics=change["statistics"],
        )
        for index, (probe, change) in enumerate(zip(breakdown.probes, changes, strict=False))
    ]
    on_average = Sentence(
        "curves.average_change",
        ratio=ratio,
        size=wording.with_step(run(changes[-1]["size"]), step),
        statistics=changes[-1]["statistics"],
    )
    return voice.say(
        "curves.slopes_along",
        ratio=ratio,
        relative=model.log_outcome and model.outcome.unit == "%",
        points=points,
        average=on_average if average else None,
    )
