"""Estimates that rest on few cases, or whose intervals are in doubt."""

import math
from collections.abc import Iterator
from itertools import product

import numpy as np

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.verdicts import MUCH_WIDER, widening
from reportgen.apa import group_names, level_names, numbers, wording
from reportgen.apa.nouns import Noun, is_plural
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count

VAST = math.log(100)
_FEWEST_EVENTS = 2
_FEWEST_CLUSTERS = 3
_SMALL_GROUP = 5  # rows
_EXTREME_LEVERAGE = 0.8
_FEW_DF = 20
_DOMINANT = 0.25  # of the rows, in one cluster
_ROUGH_SD = 3  # log odds


def small_groups(model: Model) -> Iterator[Sentence]:
    cluster = model.spec.cluster or next(iter(model.result.random), None)
    # Rows of many trials each are enough, unless the errors rest on how the rows differ.
    rests_on_rows = cluster or model.result.fit.theta or model.result.inference in ("hc3", "bca")
    if (model.spec.trials or model.spec.exposure) and not rests_on_rows:
        return
    noun = model.units(cluster) if cluster else model.context.row
    small: dict[int, list[str]] = {}
    for variable in (each for each in map(model.variable, model.outline.focus) if each.levels):
        counts = model.arrays.units_by_level(variable.id)
        is_between = cluster and counts.sum() == (model.result.clusters or model.result.random[cluster].n)
        if is_between and (most := int(counts.max())) <= _FEWEST_CLUSTERS:
            yield Sentence(
                "cautions.few_units",
                factor=variable.label,
                units=noun.counted(most),
                even=counts.min() == most,
                ignored=not model.spec.cluster and not any(model.result.random[cluster or ""].sd.values()),
            )
            continue
        is_few = model.spec.cluster and counts.min() <= _FEWEST_CLUSTERS < counts.max()
        if (
            is_few
            or counts.min() < min(_SMALL_GROUP, counts.mean() / 4)
            or (counts.min() == 1 < counts.max() and not cluster)
        ):
            name = group_names.group_name(variable, variable.levels[int(counts.argmin())])
            small.setdefault(int(counts.min()), []).append(name)
    for count, names in small.items():
        yield Sentence("cautions.small_group", groups=names, rows=noun.counted(count))


def few_for_slopes(model: Model) -> Iterator[Sentence]:
    for key, found in model.result.random.items():
        if len(found.sd) > 1 and found.n <= _SMALL_GROUP:
            yield Sentence("cautions.few_for_slopes", units=model.units(key).counted(found.n))


def against_the_majority(model: Model, several: bool) -> Iterator[Sentence]:
    """A few large differences within pairs can make a mean that most pairs contradict."""
    if not model.is_paired or (units := model.arrays.units) is None:
        return
    name = model.design.formula.predictors[0]
    gaps = np.bincount(units, model.arrays.values(model.outcome.id) * (2 * model.arrays.values(name) - 1))
    gaps = gaps[np.bincount(units) == 2]
    against = int(np.count_nonzero(gaps * gaps.mean() < 0))
    if (
        sizes.is_directed(model, model.result.effects[name])
        and 2 * against > len(gaps)
        and not model.log_outcome
    ):
        yield Sentence(
            "cautions.against_the_majority",
            outcome=wording.in_sentence(model.outcome.label) if several else None,
            count=Count(against),
            units=model.units(next(iter(model.result.random))).counted(len(gaps)),
        )


def too_narrow(model: Model, several: bool) -> Iterator[Sentence]:
    """Counts can vary more than even a negative binomial model allows."""
    refit = model.result.robustness.get("hc3")
    is_levered = (model.result.diagnostics.max_leverage or 0) > _EXTREME_LEVERAGE / 2  # then HC3 overstates
    if model.result.fit.theta is None or is_levered or not (refit and refit.effects):
        return
    if (ratio := widening(model.outline, model.result, refit)) > MUCH_WIDER:
        yield Sentence(
            "cautions.too_narrow",
            model=model.name if several else "",
            ratio=numbers.fixed(ratio, 1),
            focal=[
                wording.in_sentence(model.variable(name).label)
                for name in model.outline.focus
                if model.outline.covariates
            ],
        )


def sparse_groups(model: Model) -> Iterator[Sentence]:
    """A group with hardly any events, or hardly anything else, has an odds ratio that the data barely bound."""
    noun = Noun(model.trials_noun) if model.spec.trials else model.context.row
    for key, groups in model.result.groups.items() if model.outline.outcome_kind == "event" else ():
        factors = [model.variable(name) for name in key.split(",")]
        found = (model.result.effects.get(each.id) for each in factors if each.id in model.outline.focus)
        is_finding = any(each and sizes.is_directed(model, each) for each in found)
        if not (is_finding or model.spec.estimator == "firth"):
            continue
        most = _FEWEST_EVENTS if len(factors) == 1 and is_finding else 0  # many cells are small
        sparse = [
            {
                "events": Count(events),
                "missed": Count(size - events),
                **_whose(noun, size, " and ".join(map(group_names.in_group, factors, levels))),
            }
            for levels, each in zip(
                product(*(factor.levels for factor in factors)), groups.values(), strict=True
            )
            if min(events := each.events or 0, (size := each.trials or each.n) - events) <= most
        ]
        if sparse:
            is_separated = any(each.events in (0, each.trials or each.n) for each in groups.values())
            yield Sentence(
                "cautions.sparse",
                event=(event := model.event if "being " not in model.event else ""),
                plural=is_plural(event),
                groups=sparse,
                several=len(groups) > 2,
                separated=is_separated,
            )


def separation(model: Model, several: bool) -> Iterator[Sentence]:
    terms = (term for term in model.design.formula.terms if term.key in model.result.diagnostics.separated_by)
    if names := dict.fromkeys(name for term in terms for name in term.variables):
        labels = [wording.in_sentence(model.variable(name).label) for name in names]
        yield Sentence("cautions.separation", where=f"in {model.name}" if several else "", predictors=labels)


def unstable_ratios(model: Model) -> Iterator[Sentence]:
    """A significant ratio whose limits lie a hundredfold apart, for want of some combination of values."""
    if model.is_measure:
        return
    names = [
        wording.in_sentence(model.variable(name).label)
        for name in model.outline.focus
        if name in model.reported_terms
        and any(
            sizes.is_directed(model, each) and each.ci and each.ci.high - each.ci.low > VAST
            for part in model.equations
            for each in (part.own(model.result.effects[name]).differences or {}).values()
        )
    ]
    if names:
        yield Sentence("cautions.unstable", predictors=names, ratio=model.ratio_symbol)


def _whose(noun: Noun, count: int, place: str) -> dict[str, str]:
    """17 patients in the control group, 17 women, 17 children not eating fish."""
    name = place.removeprefix("for ")
    if name != place and level_names.are_kinds(name) and " and " not in name:
        return {"rows": f"{numbers.count_in_words(count)} {name}", "place": ""}
    return {"rows": noun.counted(count), "place": place.removeprefix("for those ")}


def extreme_leverage(group: Group) -> Iterator[Sentence]:
    """HC3 errors grow without bound as a row's leverage nears 1."""
    levered = [
        each
        for each in group.models
        if each.result.inference == "hc3" and (each.result.diagnostics.max_leverage or 0) > _EXTREME_LEVERAGE
    ]
    if levered:
        where = names_of(levered) if len(group.models) > 1 else ()
        leverage = group.first.notation.bounded(
            max(each.result.diagnostics.max_leverage or 0 for each in levered)
        )
        yield Sentence("cautions.leverage", row=group.context.row.singular, where=where, leverage=leverage)


def few_df(model: Model) -> Iterator[Sentence]:
    spare = model.result.n - len(model.design.columns) - 1
    has_nulls = not all(sizes.is_directed(model, model.result.effects[key]) for key in model.reported_terms)
    if model.spec.trials and model.result.inference == "hc3" and spare < _FEW_DF:
        yield Sentence("cautions.few_df", df=Count(spare), has_nulls=has_nulls)


def dominant_cluster(model: Model) -> Iterator[Sentence]:
    if model.spec.cluster and (share := model.arrays.largest_cluster) > max(
        _DOMINANT, 2 / (model.result.clusters or 1)
    ):
        unit, rows = model.units(model.spec.cluster).singular, model.context.row.plural
        yield Sentence("cautions.dominant_cluster", unit=unit, share=numbers.share(share), rows=rows)


def rough_approximation(model: Model) -> Iterator[Sentence]:
    sd = max((each.sd.get("intercept", 0) for each in model.result.random.values()), default=0)
    is_plain = all(len(each.sd) == 1 for each in model.result.random.values())
    if model.outline.outcome_kind == "event" and not model.spec.trials and is_plain and sd > _ROUGH_SD:
        yield Sentence("cautions.rough_approximation", sd=model.notation.number(sd))
