"""A curve: its shape in words, its slope along a few stretches, and where it turns."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from reportgen.analyses.regression.curves import END, rows_of_side, sides_of
from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.checks import added_power, remedy_words
from reportgen.analyses.regression.report.text.slopes import slope_statistics
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Breakdown, Effect, Probe
from reportgen.apa import nouns, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.data.design import transformed
from reportgen.document.inlines import Content, joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Term

_ALIKE = 0.85  # as a ratio of slopes
_LONG_REACH = 0.2  # of the range
_FEWEST_ON_A_SIDE, _LEAST_ON_A_SIDE = 15, 0.2  # rows, and their share
_LEAST_BEYOND = 0.05  # of the rows; a turn with fewer beyond it goes unmentioned


def curve(voice: Voice, term: Term, breakdown: Breakdown) -> Iterator[Sentence]:
    model, name = voice.model, breakdown.of
    effect = model.own(model.result.effects[breakdown.effect])
    slopes = [model.own(probe.effect) for probe in breakdown.probes]
    turns = [
        Sentence(
            "curves.turn",
            peak=turn.is_peak,
            local=len(breakdown.turns) > 1,
            several=len(breakdown.inner_turns) > 1,
            at=at_value(model, name, turn.about),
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
    has_plain_shape = has_plain_shape and (bool(turns) or name not in model.result.unmodeled_curves)
    is_log_odds = model.scale_name.startswith("log odds") and not turns
    yield voice.tell(
        "curves.shape" if has_plain_shape else "curves.curved",
        conditions.on_average(model, name, or_else=""),
        log_odds=is_log_odds,
        # A curve that bends one way on the model's scale may bend the other way in the figure.
        relative=bool(model.outline.vocabulary.ratio) and not (is_log_odds or turns),
        predictor=wording.in_sentence(model.variable(name).label),
        signs=signs,
        pace=_pace(model, breakdown),
        steeper=abs(slopes[-1].estimate or 0) > abs(slopes[0].estimate or 0),
        turns=turns,
        years=model.context.is_calendar(name),
        term=model.power_name(term),
        test=model.notation.test(effect.test),
    )
    yield from not_jointly(voice, name)
    yield slopes_along(voice, breakdown, with_average=name in model.reported_terms)
    yield from unconfirmed(voice, breakdown)
    yield from _thin_end(voice, breakdown)
    for probe in breakdown.probes:
        if probe.unadjusted:
            yield voice.say(
                "curves.reversed_stretch",
                rise=(probe.effect.estimate or 0) > 0,
                stretch=conditions.stretch(model, probe),
                statistics=slope_statistics(model, name, probe.unadjusted, brief=True, signed=True),
            )
    outer = []
    for turn in breakdown.turns:
        values, upper = model.arrays.values(name), turn.share_below > 0.5
        is_beyond = values > turn.about if upper else values < turn.about
        beyond = float(is_beyond.mean())
        ends_there = turn.about in (breakdown.probes[0].values[name], breakdown.probes[-1].until)
        # A figure of a measure runs to the last point, so it shows even a turn that few rows follow.
        low, at, high = transformed(
            model.design.bases(name)[0], np.array([values.min(), turn.about, values.max()])
        )
        reach = (high - at if upper else at - low) / (high - low)
        is_seen = model.is_measure and reach > _LONG_REACH
        is_told = turn.is_inside or breakdown.probes[-1 if upper else 0].unconfirmed
        if beyond and (beyond >= _LEAST_BEYOND or ends_there or is_seen) and not is_told:
            is_one_value = len(set(values[is_beyond].tolist())) == 1
            outer.append(
                {
                    "peak": turn.is_peak,
                    "at": at_value(model, name, turn.about),
                    "upper": upper,
                    "share": None if is_one_value else numbers.share(beyond),
                }
            )
    if outer:
        label = wording.in_sentence(model.variable(name).label)
        years, rows = model.context.is_calendar(name), model.context.row.plural
        yield voice.say("curves.outer_turns", turns=outer, predictor=label, years=years, rows=rows)


def _thin_end(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    """Where nearly all rows share one or two values, a stretch has to reach beyond them."""
    model, name = voice.model, breakdown.of
    values, last = model.arrays.values(name), breakdown.probes[-1]
    beyond = int(np.count_nonzero(values > last.values[name]))
    if 0 < beyond < min(_FEWEST_ON_A_SIDE, END * len(values)) and not last.unconfirmed:
        rows, start = model.context.row.counted(beyond), model.context.setting(name, last.values[name])
        yield voice.say("curves.thin_end", rows=rows, start=start)


def _pace(model: Model, breakdown: Breakdown) -> int:
    """1 if each stretch is clearly steeper than the last, −1 if flatter. Only if the model's scale is the data's."""
    if model.outline.vocabulary.ratio or model.design.bases(breakdown.of)[0].transform:
        return 0
    slopes = [model.own(each.effect) for each in breakdown.probes]
    gains = [
        (abs(later.estimate or 0) - abs(earlier.estimate or 0)) / math.hypot(earlier.se or 1, later.se or 1)
        for earlier, later in pairwise(slopes)
    ]
    return next((sign for sign in (1, -1) if gains and all(sign * each > 1 for each in gains)), 0)


def unmodeled(model: Model, several: bool) -> Iterator[Sentence]:
    """The slopes of the curve that the next power would give."""
    for index, (name, found) in enumerate(model.result.unmodeled_curves.items()):
        refit, label = (
            model.result.robustness["higher_powers"],
            wording.in_sentence(model.variable(name).label),
        )
        term = added_power(model, [name], refit.powers_added[name])
        where, slopes = f"in {model.name}" if several else "", [each.effect for each in found.probes]
        if model.result.equations or len(slopes) < 2 or _has_doubtful_side(model, found):
            own = (key for key, each in model.reported_terms.items() if each.variables == (name,))
            was_null = not any(sizes.is_directed(model, model.result.effects[key]) for key in own)
            test = model.notation.test(found.test)
            yield Sentence("curves.added_power", where=where, term=term, test=test, null=was_null and label)
            continue
        if _are_alike(slopes) and not model.is_curved(name):
            continue
        ratio, changes = changes_along(model, slopes)
        step = sizes.step_words(model, name, slopes[0].step or 1)
        yield Sentence(
            "curves.unmodeled",
            where=where,
            refit=None if index else remedy_words(model, "higher_powers", refit),
            test=model.notation.p_phrase(found.test) if found.test and len(refit.powers_added) == 1 else None,
            ratio=ratio,
            response=wording.in_sentence(model.response),
            relative=model.log_outcome,
            points=_points(model, found, changes, step, named=True),
        )
        yield from _undone(model, found)
        yield from _untold_turns(model, found)


def _untold_turns(model: Model, refitted: Breakdown) -> Iterator[Sentence]:
    """Those within a stretch, or at the end of them all, which the slopes do not show."""
    between = {probe.until for probe in refitted.probes[:-1]}
    turns = [
        {"peak": turn.is_peak, "at": at_value(model, refitted.of, turn.about)}
        for turn in refitted.turns
        if turn.about not in between and min(turn.share_below, 1 - turn.share_below) > END
    ]
    if turns:
        yield Sentence("curves.refitted_turns", turns=turns)


def _undone(model: Model, refitted: Breakdown) -> Iterator[Sentence]:
    """The significant stretches that are not so with the next power."""
    told = (probe for each in model.result.breakdowns if each.by == (refitted.of,) for probe in each.probes)
    signs = {
        (probe.values[refitted.of], probe.until): sizes.sign(model, probe.effect)
        for probe in told
        if not probe.unconfirmed
    }
    for probe in refitted.probes:
        if (sign := signs.get((probe.values[refitted.of], probe.until))) and sign != sizes.sign(
            model, probe.effect
        ):
            yield Sentence("curves.undone", rise=sign > 0, stretch=conditions.stretch(model, probe))


def powers_in_products(model: Model, several: bool) -> Iterator[Sentence]:
    """Such a predictor has no one curve whose slopes could be given."""
    refit = model.result.robustness.get("higher_powers")
    for name, test in refit.power_tests.items() if refit else ():
        if refit and name in model.outline.focus and model.notation.significant(test):
            term, where = (
                added_power(model, [name], refit.powers_added[name]),
                f"in {model.name}" if several else "",
            )
            yield Sentence(
                "curves.added_power", where=where, term=term, test=model.notation.test(test), null=None
            )


def _are_alike(slopes: list[Effect]) -> bool:
    ratios = [(each.estimate or 0) / (slopes[0].estimate or math.inf) for each in slopes]
    return all(_ALIKE < each < 1 / _ALIKE for each in ratios)


def _points(
    model: Model, curve: Breakdown, changes: list[dict[str, Content]], step: str, named: bool
) -> list[Sentence]:
    later_step = step.partition(" (")[0]
    if rate := re.fullmatch(r"increase of (\S+) per .*", step):  # said in full once
        later_step = "unit" if rate[1] == "1" else f"{rate[1]} units"
    return [
        Sentence(
            "curves.point",
            at=conditions.stretch(model, probe, named=named and not index),
            # Without its step, a slope would read as the change over the whole stretch.
            size=wording.with_step(run(change["size"]), later_step if index else step),
            statistics=change["statistics"],
        )
        for index, (probe, change) in enumerate(zip(curve.probes, changes, strict=False))
    ]


def _has_doubtful_side(model: Model, found: Breakdown) -> bool:
    """A power must turn somewhere, and a few rows cannot show that the data do."""
    values = model.arrays.values(found.of)
    turns = [
        each
        for each in found.turns
        if found.probes[0].values[found.of] <= each.about <= (found.probes[-1].until or 0)
    ]
    fewest = min(
        (min((values < each.at).sum(), (values > each.at).sum()) for each in turns), default=len(values)
    )
    runs_both_ways = {1, -1} <= {sizes.sign(model, each.effect) for each in found.probes}
    is_thin = fewest < max(_FEWEST_ON_A_SIDE, _LEAST_ON_A_SIDE * len(values))
    return any(each.unconfirmed for each in found.probes) or bool(runs_both_ways and is_thin)


def not_jointly(voice: Voice, name: str) -> Iterator[Sentence]:
    """After a claim about one of a curve's terms."""
    model, test = voice.model, voice.model.result.curve_tests.get(name)
    if test and not model.notation.significant(test):
        label = wording.in_sentence(model.variable(name).label)
        yield voice.say("curves.not_jointly", predictor=label, test=model.notation.test(test))


def unconfirmed(voice: Voice, breakdown: Breakdown) -> Iterator[Sentence]:
    model = voice.model
    for probe in (probe for probe in breakdown.probes if probe.unconfirmed):
        assert probe.unconfirmed
        low, high = _side_of(model, breakdown, probe)
        yield voice.say(
            "curves.unconfirmed",
            rise=(probe.effect.estimate or 0) > 0,
            is_opposed=sizes.sign(model, probe.unconfirmed) * (probe.effect.estimate or 0) < 0,
            adjusted=len(model.design.formula.predictors) > 1 + breakdown.is_curves_by_group,
            of_group=breakdown.is_curves_by_group,
            stretch=joined(" ", [conditions.stretch(model, probe), conditions.group_of(model, probe)]),
            low=low,
            high=high,
            statistics=slope_statistics(model, breakdown.of, probe.unconfirmed, brief=True, signed=True),
        )
    for probe in breakdown.probes:
        if probe.own_line:
            yield voice.say(
                "curves.misfit",
                stretch=joined(" ", [conditions.stretch(model, probe), conditions.group_of(model, probe)]),
                adjusted=len(model.design.formula.predictors) > 1 + breakdown.is_curves_by_group,
                statistics=slope_statistics(model, breakdown.of, probe.own_line, brief=True, signed=True),
            )


def _side_of(model: Model, breakdown: Breakdown, probe: Probe) -> tuple[str | None, str | None]:
    """The limits of the rows that its straight line was fitted to. An outer side has only one."""
    sides = sides_of(each for each in breakdown.probes if each.positions == probe.positions)
    side = next(side for side in sides if any(each is probe for each in side))
    low, high = (
        None if math.isinf(end) else model.context.setting(breakdown.of, end)
        for end in rows_of_side(model.design.formula, breakdown.of, sides, side)
    )
    return low, high


def at_value(model: Model, name: str, value: float, named: bool = False) -> str:
    """A bare number does not say what it is a value of."""
    setting, variable = model.context.setting(name, value), model.variable(name)
    if model.context.is_calendar(name) or (model.context.is_year(name) and not named):
        return f"around {setting}"
    at, about = "at ", "about"
    if value % 1 and not (model.arrays.values(name) % 1).any():
        at, about = "", f"between {numbers.fixed(math.floor(value), 0)} and"
        setting = model.context.setting(name, math.ceil(value))
    if variable.unit and variable.unit != model.outcome.unit and not named:
        return f"{at}{about} {setting}"
    if things := nouns.counted_thing(variable.label):
        return f"{at}{about} {wording.quantity(setting, things)}"
    label = wording.in_sentence(variable.label)
    return f"where {label} {'were' if nouns.is_plural(label) else 'was'} {about} {setting}"


def changes_along(model: Model, slopes: list[Effect]) -> tuple[Inlines | None, list[dict[str, Content]]]:
    """What kind of ratio they are, if any, and each with its statistics."""
    found = [each.per_step for each in slopes if each.per_step]
    as_ratios = not model.is_measure or any(sizes.Size(model, each).is_factor for each in found)
    is_mixed = len({each.estimate > 0 for each in found}) > 1
    changes: list[dict[str, Content]] = []
    is_rate = "per " in (model.outcome.unit or "")
    for each in found:
        size = sizes.Size(model, each, has_unit=not (is_rate and changes))
        text = sizes.printed_ratio(model, each) if as_ratios else size.printed(signed=True)
        statistics = joined(", ", [model.notation.ci(text), sizes.tested(model, each, brief=True)])
        plus = "+" if is_mixed and each.estimate > 0 else ""
        changes.append(
            {"size": text.value if as_ratios else plus + size.amount(signed=True), "statistics": statistics}
        )
    return (
        run("multiplicative change") if model.is_measure else model.ratio_symbol
    ) if as_ratios else None, changes


def slopes_along(voice: Voice, breakdown: Breakdown, with_average: bool) -> Sentence:
    model, name = voice.model, breakdown.of
    slopes = [model.own(probe.effect) for probe in breakdown.probes]
    average = model.own(model.result.effects[name]) if with_average else None
    estimates = [each.estimate or 0 for each in slopes]
    if average and not min(estimates) <= (average.estimate or 0) <= max(estimates):
        average = None  # most rows sit at one end, and it would look like a slip
    step = sizes.step_words(model, name, slopes[0].step or 1)
    ratio, changes = changes_along(model, [*slopes, *filter(None, [average])])
    is_named = not model.variable(name).unit or model.design.bases(name)[0].transform is not None
    is_named = is_named or (model.variable(name).unit or "").startswith("per ")
    is_named = is_named or sum(each.is_curve for each in model.result.breakdowns) > 1
    is_factor = bool(ratio) and model.is_measure
    is_among_others = len(model.outline.focus) > 1 and not is_factor
    on_average = Sentence(
        "curves.average_change",
        predictor=wording.in_sentence(model.variable(name).label) if is_among_others else None,
        ratio="factor" if is_factor else ratio,
        size=wording.with_step(run(changes[-1]["size"]), step),
        statistics=changes[-1]["statistics"],
    )
    return voice.say(
        "curves.slopes_along",
        multiplied=voice.response if is_factor else None,
        ratio=ratio,
        relative=model.log_outcome and model.outcome.unit == "%",
        points=_points(model, breakdown, changes, step, is_named),
        average=on_average if average else None,
    )
