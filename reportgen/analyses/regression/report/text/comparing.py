"""Sentences that compare the groups of a factor."""

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from reportgen.analyses.descriptives.labels import noun_for
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Claim, Voice
from reportgen.analyses.regression.results import Coefficient, Contrast, Effect, ObservedGroup, Probe
from reportgen.apa import group_names, level_names, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Phrase
from reportgen.document.inlines import Content, fill, joined, run, series
from reportgen.document.nodes import Inlines

_LEVEL = 0.1  # of the range of three groups
_SAME = 0.005  # of the range of more groups
_TIED = 0.03  # of the range of the cells


def difference_statistics(
    model: Model,
    found: Coefficient,
    effect: Effect | None = None,
    qualifier: str = "",
    is_contrast: bool = False,
    brief: bool = False,
    signed: bool = False,
) -> Inlines:
    """With `effect`, a factor of a larger design is tested as an ANOVA table tests it."""
    experiment = model.outline.is_experiment
    estimate = sizes.stated(
        model,
        found,
        fill("*M*~diff~" if experiment or is_contrast else "*b*"),
        qualifier="" if experiment else qualifier,
        signed=signed,
        long_unit=not brief,
    )
    robust = sizes.robust_label(model) if experiment and effect and not model.result.clusters else ""
    if experiment and effect and len(model.result.effects) > 1:
        return joined(", ", [estimate, sizes.with_eta2(model, effect)])
    return joined(
        ", ",
        [
            estimate,
            run(robust, sizes.tested(model, found, brief)),
            sizes.cohens_d(model, found, with_interval=effect is not None),
        ],
    )


def two_groups(
    voice: Voice,
    name: str,
    pair: tuple[str, str],
    found: Coefficient,
    statistics: Inlines,
    within: Mapping[str, str] | None,
) -> Claim:
    """`within` sets the other factors of the means that go with the groups; without it there are none."""
    model, variable = voice.model, voice.model.variable(name)
    first, second = (model.level(name, key) for key in pair)
    directed, places = sizes.is_directed(model, found), group_names.in_groups(variable, first, second)
    rows = noun_for(
        model.context, model.context.described[name].per
    )  # patients have a drug, not their visits
    names = group_names.pair_names(variable, first, second, rows.plural)
    means = [() if within is None else voice.mean(name, key, within) for key in pair]
    return difference(directed, found, places if directed else names, statistics, means)


def difference(
    directed: bool,
    found: Coefficient,
    groups: Sequence[Content],
    statistics: Inlines,
    means: Sequence[Inlines] = ((), ()),
) -> Claim:
    parts = {"groups": list(groups), "means": list(means), "statistics": statistics}
    if directed:
        return Claim("findings.difference", None, parts | {"higher": found.estimate > 0})
    return Claim("findings.no_difference", None, parts)


def depends_on_scale(model: Model, name: str, effect: Effect, within: Mapping[str, str]) -> bool:
    """Whether a ratio, averaged on the log scale, runs against the two groups' average probabilities or counts."""
    if (
        model.is_measure
        or effect.estimate is None
        or not (effect.differences and sizes.is_directed(model, effect))
    ):
        return False
    pair = next(iter(effect.differences)), model.design.reference(name).key
    first, second = (Voice(model).fitted_mean({name: level, **within}) for level in pair)
    return bool(first and second and (first[0].estimate - second[0].estimate) * effect.estimate < 0)


def directed_name(model: Model, name: str) -> str:
    """A predictor in a sentence, with the direction of its estimate if it has two levels."""
    variable = model.variable(name)
    reference = model.design.reference(name) if variable.levels else None
    return wording.in_sentence(level_names.directed_label(variable, reference))


def needs_naming(model: Model, name: str) -> bool:
    others = (model.variable(each) for each in model.design.formula.predictors if each != name)
    return group_names.needs_naming(model.variable(name), others)


def omnibus(
    voice: Voice,
    name: str,
    effect: Effect,
    where: str = "",
    ends: Sentence | None = None,
    unlike: Sentence | None = None,
) -> Sentence:
    model = voice.model
    significant, statistics = sizes.is_directed(model, effect), sizes.with_eta2(model, effect)
    factor = wording.in_sentence(model.variable(name).label)
    return voice.tell(
        "groups.omnibus",
        where,
        factor=factor,
        significant=significant,
        statistics=statistics,
        ends=ends,
        unlike=unlike,
    )


def other_orders(model: Model, name: str) -> Sentence | None:
    """Where another of its groups is highest or lowest: one level of another factor, or else that factor."""
    variable, overall = model.variable(name), ends(model, name)
    places, moved = list[Inlines](), list[str | None]()
    for key, cells in model.result.cell_means.items():
        names = key.split(",")
        if name in names and len(names) == 2:
            spread = float(np.ptp([each.estimate for each in cells.values()]))
            other, unlike = model.variable(names[names[0] == name]), []
            for level in other.levels:
                own = {}
                for each in variable.levels:
                    keys = {name: each.key, other.id: level.key}
                    own[each.key] = cells[",".join(keys[part] for part in names)].estimate
                own_ends = [
                    None
                    if abs(own[one] - own[two]) <= _TIED * spread
                    else group_names.in_group(variable, model.level(name, one))
                    for one, two in zip(_ends(own), overall, strict=True)
                ]
                if any(own_ends):
                    unlike.append(run(group_names.within_group(other, level)))
                    moved += own_ends
            places += unlike if len(unlike) < 2 else [wording.every_level(wording.in_sentence(other.label))]
    if len(moved) == 2:
        return Sentence("groups.other_ends", place=places[0], highest=moved[0], lowest=moved[1])
    return Sentence("groups.other_order", places=places) if places else None


def groups(model: Model, name: str, keys: Iterable[str]) -> Inlines:
    return group_names.groups_name(model.variable(name), [model.level(name, key) for key in keys])


def in_groups(model: Model, name: str, keys: Iterable[str]) -> Inlines:
    return group_names.in_several_groups(model.variable(name), [model.level(name, key) for key in keys])


def _ratio_name(model: Model, found: Contrast) -> Inlines | None:
    return (
        model.ratio_symbol
        if not model.is_measure
        else run("ratio")
        if sizes.Size(model, found).is_factor
        else None
    )


def _amount(model: Model, found: Contrast) -> str:
    if _ratio_name(model, found):
        return sizes.printed_ratio(model, found).value
    return sizes.Size(model, found).amount(signed=True)


def _in_outcome_units(model: Model, difference: str) -> str:
    unit = model.context.unit(model.outcome.id)
    return wording.difference(difference, unit) if unit else difference


def span(model: Model, differences: Iterable[Contrast]) -> Sentence | None:
    """The least and the greatest, each of the higher group against the lower."""
    values = [abs(each.estimate) for each in differences]
    if not values:
        return None
    if model.outline.vocabulary.ratio:
        low, high = (model.notation.estimate(math.exp(end(values)), None, null=1).value for end in (min, max))
        return Sentence(
            "groups.span",
            ratio=run("ratio") if model.is_measure else model.ratio_symbol,
            two=len(values) == 2,
            low=low,
            high=high,
        )
    least = max(model.context.decimals(model.outcome.id), model.notation.decimals)
    low, high = (model.notation.estimate(end(values), None, least=least).value for end in (min, max))
    return Sentence(
        "groups.span",
        ratio=None,
        two=len(values) == 2,
        low=low,
        high=_in_outcome_units(model, high),
    )


def against_reference(
    voice: Voice, name: str, differences: Mapping[str, Contrast], qualifier: str = ""
) -> Sentence:
    model, variable = voice.model, voice.model.variable(name)
    reference = group_names.group_name(variable, model.design.reference(name))
    directed = {key: each for key, each in differences.items() if sizes.is_directed(model, each)}
    is_adjusted = any(each.p_adjusted is not None for each in differences.values())
    if not directed:
        return extremes(voice, name)
    if len(directed) < MOST_SPELLED_OUT:
        significant, rest = [], []
        # Of many levels, only the significant ones are spelled out; a table has the rest.
        are_many = len(differences) > MOST_SPELLED_OUT
        for key, each in (directed if are_many or model.equation else differences).items():
            statistics = difference_statistics(model, each, qualifier=qualifier, brief=True)
            group = group_names.in_group(variable, model.level(name, key))
            if len(directed) == 1:
                group += f" than {group_names.in_other_group(variable, model.design.reference(name))}"
            if sign := sizes.sign(model, each):
                significant.append(
                    Claim("groups.level", sign, {"sign": sign, "group": group, "statistics": statistics})
                )
            else:
                other = group_names.group_name(variable, model.level(name, key))
                rest.append({"group": other, "statistics": Phrase(statistics)})
        return voice.tell(
            "groups.levels",
            again=True,
            reference=reference,
            is_one_pair=len(directed) == 1,
            levels=voice.clauses(significant),
            rest=rest,
            others=are_many and not model.equation,
            adjusted=is_adjusted,
        )
    higher, lower = (
        in_groups(model, name, [key for key, each in directed.items() if sizes.sign(model, each) == sign])
        for sign in (1, -1)
    )
    if len(directed) == len(differences) and not (higher and lower):
        higher, lower = (
            run(group_names.in_every_other(variable)) if side else () for side in (higher, lower)
        )
    outermost = [end(directed, key=lambda key: directed[key].estimate) for end in (min, max)]
    named = level_names.level_name if level_names.are_codes(variable) else level_names.level_label
    amounts = [
        f"{_amount(model, directed[key])} ({named(variable, model.level(name, key))})" for key in outermost
    ]
    sizes_given = Sentence(
        "groups.span", ratio=_ratio_name(model, directed[outermost[0]]), low=amounts[0], high=amounts[1]
    )
    return voice.tell(
        "groups.many_levels",
        again=True,
        reference=reference,
        higher=higher,
        lower=lower,
        span=sizes_given,
    )


def three_pairs(voice: Voice, name: str, qualifier: str) -> Iterator[Sentence]:
    """All of them, so that the reference decides only which way each is worded."""
    model, differences = voice.model, voice.model.result.effects[name].differences or {}
    earlier, later = differences
    pairs = {(key, model.design.reference(name).key): each for key, each in differences.items()}
    pairs[later, earlier] = model.result.third_pairs[name]
    claims: dict[bool, list[Claim]] = {True: [], False: []}
    for pair, found in pairs.items():
        statistics = difference_statistics(model, found, qualifier=qualifier, brief=True)
        claims[sizes.is_directed(model, found)].append(two_groups(voice, name, pair, found, statistics, None))
    yield voice.claim(claims[True], again=True) if claims[True] else extremes(voice, name)
    if claims[False]:
        yield voice.say("groups.no_differences", pairs=voice.clauses(claims[False], continued=True))


def extremes(voice: Voice, name: str) -> Sentence:
    return voice.tell("groups.extremes", again=True, ends=ends_of(voice, name))


def _ranked(model: Model, name: str, probe: Probe | None) -> dict[str, float]:
    if not probe and name in model.result.marginal_means:  # as a table or figure would show them
        return {key: each.estimate for key, each in model.result.marginal_means[name].items()}
    return levels_of(model, name, model.own(probe.effect if probe else model.result.effects[name]))


def levels_of(model: Model, name: str, effect: Effect) -> dict[str, float]:
    """Each level's difference from the reference."""
    differences = {key: each.estimate for key, each in (effect.differences or {}).items()}
    return differences | {model.design.reference(name).key: 0.0}


def ends(model: Model, name: str, probe: Probe | None = None) -> tuple[str, str]:
    """The highest level and the lowest."""
    return _ends(_ranked(model, name, probe))


def ends_in(model: Model, name: str, effect: Effect) -> tuple[str, str]:
    """The same, by the differences of this effect, such as a refit's."""
    return _ends(levels_of(model, name, effect))


def _ends(means: Mapping[str, float]) -> tuple[str, str]:
    return max(means, key=means.__getitem__), min(means, key=means.__getitem__)


def ends_of(voice: Voice, name: str, probe: Probe | None = None) -> Sentence:
    model, variable = voice.model, voice.model.variable(name)
    top, bottom = _ends(ranked := _ranked(model, name, probe))
    highest, lowest = (group_names.in_group(variable, model.level(name, key)) for key in (top, bottom))
    within = probe.positions if probe else {}
    high, low = (voice.mean(name, key, within, always=True) for key in (top, bottom))
    between = [key for key in ranked if key not in (top, bottom)]

    def placed(key: str) -> Inlines:
        place = group_names.in_group(variable, model.level(name, key))
        mean = voice.mean(name, key, within, always=True)
        return fill("{} ({})", place, mean) if mean else run(place)

    middle = [placed(between[0])] if len(between) == 1 and high and low else []
    near = _SAME * (ranked[top] - ranked[bottom])
    as_high, as_low = (
        [placed(key) for key in between if not middle and abs(ranked[key] - ranked[end]) < near]
        for end in (top, bottom)
    )
    gap = None
    if probe and probe.values and not model.outline.vocabulary.ratio:  # no means are stored at such a probe
        gap = _in_outcome_units(model, model.notation.estimate(ranked[top] - ranked[bottom], None).value)
    return Sentence(
        "groups.ends",
        highest=highest,
        lowest=lowest,
        highest_mean=high,
        lowest_mean=low,
        middle=middle,
        as_high=as_high,
        as_low=as_low,
        tied=_tied_end(model, name, model.own(probe.effect if probe else model.result.effects[name]), ranked)
        if middle
        else None,
        gap=gap,
    )


def _tied_end(model: Model, name: str, effect: Effect, ranked: Mapping[str, float]) -> str | None:
    """Of three groups, the end that the middle one all but equals, and lies well within error of."""
    low, middle, high = sorted(ranked, key=ranked.__getitem__)
    share = (ranked[middle] - ranked[low]) / (ranked[high] - ranked[low] or 1)
    levels, error = levels_of(model, name, effect), min(each.se or 0 for each in effect.contrasts.values())
    for word, end, is_near in (("highest", high, share > 1 - _LEVEL), ("lowest", low, share < _LEVEL)):
        if is_near and abs(levels[middle] - levels[end]) <= error:
            return word
    return None


def fitted_by_level(voice: Voice, name: str) -> Sentence:
    """The probabilities or counts behind a ratio."""
    model = voice.model
    means, variable = model.result.marginal_means[name], model.variable(name)
    # Two are in the order of their finding.
    levels = variable.levels[::-1] if len(means) == 2 else variable.levels
    places = group_names.in_groups(variable, *levels)
    is_plain = len(model.design.formula.predictors) == 1 and not (
        model.result.random or model.spec.case_control
    )
    if (
        is_plain
        and model.outline.outcome_kind == "event"
        and (len(model.spec.formulas) > 1 or model.spec.estimator == "firth")
    ):
        return _events_by_level(voice, [model.result.groups[name][level.key] for level in levels], places)
    values = [
        f"{sizes.fitted_words(model, means[level.key], means.values())} {place}"
        for level, place in zip(levels, places, strict=True)
    ]
    # Among several outcomes, the sentence before has named this one.
    probability = "probability" if len(model.spec.formulas) > 1 else model.fitted_name
    return voice.say(
        "groups.fitted_by_level",
        adjusted=len(model.design.formula.predictors) > 1,
        probability=probability if model.outline.vocabulary.is_probability else None,
        exposure=model.rate_unit if model.spec.exposure else None,
        geometric=model.log_outcome,
        values=values,
        over_units=series(
            model.units(key).plural
            for key in model.result.random
            if key not in model.row_level and not model.is_measure
        ),
    )


def _events_by_level(voice: Voice, groups: list[ObservedGroup], places: list[str]) -> Sentence:
    """No table has these counts if there are several outcomes, and a penalty would shrink their shares."""
    counts = ((each.events or 0, each.trials or each.n) for each in groups)
    values = [
        f"{numbers.share(events / n)} ({events:,} of {n:,}) {place}"
        for (events, n), place in zip(counts, places, strict=True)
    ]
    return voice.say("groups.events_by_level", values=values)


def observed_means(model: Model, name: str) -> Sentence:
    variable, decimals = model.variable(name), model.context.decimals(model.outcome.id)
    groups = [
        {
            "place": group_names.in_group(variable, model.level(name, key)),
            "mean": model.context.measured(model.outcome.id, each.mean or 0),
            "sd": numbers.DASH if each.sd is None else numbers.fixed(each.sd, decimals),
        }
        for key, each in model.result.groups[name].items()
    ]
    return Sentence("groups.observed_means", groups=groups)
