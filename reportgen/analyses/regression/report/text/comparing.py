"""Sentences that compare the groups of a factor."""

from collections.abc import Iterable, Mapping

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT, Voice
from reportgen.analyses.regression.results import Coefficient, Contrast, Effect, Probe
from reportgen.apa import level_names
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines


def difference_statistics(
    model: Model,
    found: Coefficient,
    effect: Effect | None = None,
    qualifier: str = "",
    is_contrast: bool = False,
    brief: bool = False,
) -> Inlines:
    """With `effect`, a factor of a larger design is tested as an ANOVA table tests it."""
    experiment = model.outline.is_experiment
    estimate = sizes.stated(
        model,
        found,
        fill("*M*~diff~" if experiment or is_contrast else "*b*"),
        qualifier="" if experiment else qualifier,
    )
    if experiment and effect and len(model.result.effects) > 1:
        return joined(", ", [estimate, sizes.with_eta2(model, effect)])
    return joined(
        ", ",
        [
            estimate,
            sizes.tested(model, found, brief),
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
    where: str = "",
    again: bool = False,
) -> Sentence:
    """`within` sets the other factors of the means that go with the groups; without it there are none."""
    model, variable = voice.model, voice.model.variable(name)
    first, second = (model.level(name, key) for key in pair)
    directed = sizes.is_directed(model, found)
    placed = (
        directed
        or not level_names.in_group(variable, first).endswith(level_names.group_name(variable, first))
        or level_names.takes_with(variable)
    )
    return voice.say(
        "difference" if directed else "no_difference",
        where,
        again,
        higher=found.estimate > 0,
        first=level_names.in_group(variable, first)
        if placed
        else f"between {level_names.group_name(variable, first)}",
        second=level_names.in_other_group(variable, second)
        if placed
        else level_names.group_name(variable, second),
        first_mean=() if within is None else voice.mean(name, first.key, within),
        second_mean=() if within is None else voice.mean(name, second.key, within),
        statistics=statistics,
    )


def omnibus(voice: Voice, name: str, effect: Effect, where: str = "", again: bool = False) -> Sentence:
    model = voice.model
    significant, statistics = sizes.is_directed(model, effect), sizes.with_eta2(model, effect)
    return voice.say(
        "omnibus",
        where,
        again,
        factor=model.variable(name).label,
        significant=significant,
        statistics=statistics,
    )


def groups(model: Model, name: str, keys: Iterable[str]) -> Inlines:
    return level_names.groups_name(model.variable(name), [model.level(name, key) for key in keys])


def against_reference(
    voice: Voice, name: str, differences: Mapping[str, Contrast], qualifier: str = "", again: bool = True
) -> Sentence:
    model, variable = voice.model, voice.model.variable(name)
    reference = level_names.without_label(
        variable, level_names.group_name(variable, model.design.reference(name))
    )
    directed = {key: each for key, each in differences.items() if sizes.is_directed(model, each)}
    if not directed:
        return extremes(voice, name, again=again)
    # Of many levels, only the significant ones are spelled out; a table has the rest.
    spelled = differences if len(differences) < MOST_SPELLED_OUT and not model.equation else directed
    if len(spelled) < MOST_SPELLED_OUT:
        parts = [
            Sentence(
                "findings.level",
                significant=key in directed,
                higher=each.estimate > 0,
                group=level_names.without_label(
                    variable, level_names.in_group(variable, model.level(name, key))
                ),
                statistics=difference_statistics(model, each, qualifier=qualifier, brief=True),
            )
            for key, each in spelled.items()
        ]
        others = len(spelled) < len(differences) and not model.equation
        return voice.say("levels", again=again, reference=reference, levels=parts, others=others)
    higher, lower = (
        groups(model, name, [key for key, each in directed.items() if (each.estimate > 0) == up])
        for up in (True, False)
    )
    others = len(directed) < len(differences)
    return voice.say(
        "many_levels", again=again, reference=reference, higher=higher, lower=lower, others=others
    )


def extremes(voice: Voice, name: str, probe: Probe | None = None, again: bool = True) -> Sentence:
    model, variable = voice.model, voice.model.variable(name)
    differences = model.own(probe.effect if probe else model.result.effects[name]).differences or {}
    ranked = {key: each.estimate for key, each in differences.items()} | {
        model.design.reference(name).key: 0.0
    }
    if not probe and name in model.result.marginal_means:  # as a table or figure would show them
        ranked = {key: each.estimate for key, each in model.result.marginal_means[name].items()}
    top, bottom = max(ranked, key=ranked.__getitem__), min(ranked, key=ranked.__getitem__)
    highest, lowest = (level_names.in_group(variable, model.level(name, key)) for key in (top, bottom))
    within = probe.positions if probe else {}
    high, low = (voice.mean(name, key, within, always=True) for key in (top, bottom))
    return voice.say(
        "extremes", "", again, highest=highest, lowest=lowest, highest_mean=high, lowest_mean=low
    )


def fitted_by_level(voice: Voice, name: str) -> Sentence | None:
    """The probabilities or counts behind a ratio."""
    model = voice.model
    means, variable = model.result.marginal_means.get(name), model.variable(name)
    if not means or len(means) > MOST_SPELLED_OUT or model.outline.outcome_kind == "measure":
        return None
    levels = (
        variable.levels[::-1] if len(means) == 2 else variable.levels
    )  # two are in the order of their finding
    places = [
        level_names.in_group(variable, levels[0]),
        *(level_names.in_other_group(variable, each) for each in levels[1:]),
    ]
    values = [
        f"{sizes.fitted_words(model, means[level.key])} {level_names.without_label(variable, place)}"
        for level, place in zip(levels, places, strict=True)
    ]
    voice.change_subject()
    return Sentence(
        "findings.fitted_by_level",
        adjusted=len(model.design.formula.predictors) > 1,
        probability=model.fitted_name if model.outline.vocabulary.is_probability else None,
        exposure=model.exposure_unit if model.spec.exposure else None,
        values=values,
        over_units=model.units(next(iter(model.result.random))).plural if model.result.random else None,
    )
