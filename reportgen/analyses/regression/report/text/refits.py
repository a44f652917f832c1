"""What the robustness checks showed."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.cautions import LARGE_SAMPLE
from reportgen.analyses.regression.results import Refit
from reportgen.apa import level_names, numbers
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, series

_LARGE_SHIFT = 0.25


def _remedy(model: Model, name: str, refit: Refit) -> Sentence:
    if refit.units_removed:
        ((grouping, count),) = refit.units_removed.items()
        noun = model.units(grouping)
        return Sentence(
            "cautions.without_units",
            count=numbers.count_in_words(count) if name == "without_influential" else "most",
            units=noun.plural if count > 1 else noun.singular,
        )
    if name == "without_influential":
        observations = model.context.observations(refit.cases_removed, "influential", by_place=False)
        return Sentence("cautions.without", observations=observations)
    slopes = [model.variable(each).label for each in refit.slopes_added]
    return Sentence("cautions.refit", remedy=name, slopes=slopes)


def robustness(group: Group) -> list[Sentence]:
    """What the checks changed about focal effects, or that they changed nothing."""
    several = len(group.described) > 1
    places = {model: f"in {model.name}" if several else "" for model in group.described}
    sentences = [sentence for model, place in places.items() for sentence in _changes(model, place)]
    held = {model: _held(model) for model in group.described}
    levels = [sentence for model, place in places.items() for sentence in _level_changes(model, place)]
    if not sentences and len({tuple(each) for each in held.values()}) == 1:
        remedies = list(held[group.described[0]].values())
        return [*([_held_sentence(group.described, remedies, "")] if remedies else []), *levels]
    # An influential row is worth a mention even where another check changed something. It comes first, so that
    # "the same" refers to the findings.
    influential = {
        model: [remedy for (name, _), remedy in own.items() if name == "without_influential"]
        for model, own in held.items()
    }
    return [
        *(_held_sentence([model], own, places[model]) for model, own in influential.items() if own),
        *sentences,
        *levels,
    ]


def _focal_changes(model: Model, refit: Refit) -> list[str]:
    return [key for key in refit.changed if key in model.reported_terms]


def _held(model: Model) -> dict[tuple[str, tuple[int, ...]], Sentence]:
    """The classical errors that a report set aside are no check of it, and one row is none in a large sample."""
    weak = model.result.clusters or (model.result.n >= LARGE_SAMPLE and not model.result.random)
    no_checks = ("classical", "without_most_influential") if weak else ("classical",)
    return {
        (name, refit.cases_removed if name == "without_influential" else ()): _remedy(model, name, refit)
        for name, refit in model.result.robustness.items()
        if name not in no_checks and refit.effects and not _focal_changes(model, refit)
    }


def _held_sentence(models: list[Model], remedies: list[Sentence], place: str) -> Sentence:
    # Contrasts, simple effects and single levels are not compared, so no claim is made about them.
    overall = any(
        model.result.contrasts
        or model.result.breakdowns
        or any(model.result.effects[key].estimate is None for key in model.outline.focal_terms)
        for model in models
    )
    shifts = [shift for model in models for shift in _shifts(model)]
    several = len(models) > 1 or len(models[0].reported_terms) > 1
    return Sentence(
        "cautions.held", remedies=remedies, where=place, overall=overall, several=several, shifts=shifts
    )


def _shifts(model: Model) -> Iterator[Sentence]:
    """Significant estimates that influential cases move far, without changing the verdict."""
    refit = model.result.robustness.get("without_influential")
    for key, term in model.reported_terms.items():
        before = model.result.effects[key]
        after = refit.effects[key] if refit and refit.effects else before
        if before.estimate and after.estimate and sizes.is_directed(model, before):
            change = after.estimate / before.estimate - 1
            if abs(change) > _LARGE_SHIFT:
                percent = numbers.fixed(100 * abs(change), 0)
                yield Sentence(
                    "cautions.shift", name=model.effect_name(term), larger=change > 0, percent=percent
                )


def _changes(model: Model, place: str) -> Iterator[Sentence]:
    """One sentence for each remedy or for each effect, whichever makes fewer."""
    refits = model.result.robustness
    for name in (name for name, refit in refits.items() if refit.effects is None):
        yield Sentence(
            "cautions.failed",
            remedy=_remedy(model, name, refits[name]),
            model=model.name if place else "the model",
        )
    culprits = {name: keys for name, refit in refits.items() if (keys := _focal_changes(model, refit))}
    changes = {
        (key, kind_of_change(model, refits[name], key)) for name, keys in culprits.items() for key in keys
    }
    if len(changes) != 1:
        yield from (_changes_under(model, name, place) for name in culprits)
        return
    ((key, kind),) = changes
    remedies = [
        Sentence(
            "cautions.under", remedy=_remedy(model, name, refits[name]), p=_p_after(model, refits[name], key)
        )
        for name in culprits
    ]
    yield Sentence(
        "cautions.changed",
        where=place,
        name=model.effect_name(model.outline.effect_terms[key]),
        kind=kind,
        remedies=remedies,
    )


def _level_changes(model: Model, place: str) -> Iterator[Sentence]:
    """Of the differences from a reference level that the text gives, where their joint test held."""
    result = model.result
    factors = [name for name in model.outline.focus if len(model.variable(name).levels) > 2]
    compared = {each.of for each in result.contrast_sets.values()}
    for remedy, refit in result.robustness.items():
        if remedy == "classical" or not refit.effects or model.outline.is_experiment:
            continue
        changes = [
            Sentence(
                "cautions.change",
                name=fill("the difference between {}", series(_pair(model, name, level))),
                kind="gained" if sizes.is_directed(model, after) else "lost",
                p=after.test and model.notation.p_phrase(after.test),
            )
            for name in factors
            if name in result.effects and name not in {*refit.changed, *compared}
            if sizes.is_directed(model, result.effects[name])
            for level, after in (refit.effects[name].differences or {}).items()
            if sizes.is_directed(model, after)
            != sizes.is_directed(model, (result.effects[name].differences or {})[level])
        ]
        if changes:
            yield Sentence(
                "cautions.changes",
                where=place or "however",
                remedy=_remedy(model, remedy, refit),
                changes=changes,
            )


def _pair(model: Model, name: str, level: str) -> list[str]:
    levels = model.level(name, level), model.design.reference(name)
    variable = model.variable(name)
    return [level_names.without_label(variable, level_names.group_name(variable, each)) for each in levels]


def _p_after(model: Model, refit: Refit, key: str) -> Sentence | None:
    """A lost effect that now points the other way has lost more than precision."""
    before, after = model.result.effects[key], (refit.effects or {}).get(key)
    if not (after and after.test):
        return None
    flipped = (before.estimate or 0) * (after.estimate or 0) < 0 and not sizes.is_directed(model, after)
    return Sentence("cautions.after", p=model.notation.p_phrase(after.test), flipped=flipped)


def _changes_under(model: Model, name: str, place: str) -> Sentence:
    refit = model.result.robustness[name]
    changes = [
        Sentence(
            "cautions.change",
            name=model.effect_name(term),
            kind=kind_of_change(model, refit, key),
            p=_p_after(model, refit, key),
        )
        for key, term in model.reported_terms.items()
        if key in refit.changed
    ]
    return Sentence("cautions.changes", where=place, remedy=_remedy(model, name, refit), changes=changes)


def kind_of_change(model: Model, refit: Refit, key: str) -> str:
    assert refit.effects
    if not sizes.is_directed(model, refit.effects[key]):
        return "lost"
    return "reversed" if sizes.is_directed(model, model.result.effects[key]) else "gained"
