"""What the robustness checks showed."""

from collections.abc import Iterator
from dataclasses import replace

from reportgen.analyses.notices import LARGE_SAMPLE
from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.text import comparing, contrasts
from reportgen.analyses.regression.results import ChangedFollowUp, Refit
from reportgen.apa import numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines, plain_text
from reportgen.formula.terms import Term

_LARGE_SHIFT = 0.25
_BLURRED = 1.5  # as a ratio of standard errors
_FEWEST_GROUPS = 20
_MOST_NAMED = 2
_CLOSE = 2.5  # as a ratio of p to α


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
    has_some = any(random.terms for random in model.design.formula.random) and len(model.result.random) > 1
    return Sentence(
        "cautions.refit",
        remedy=name,
        row=model.context.row.singular,
        unmasked=Count(max(len(refit.cases_removed) - 1, 0)),
        slopes=[] if has_some else slopes,
    )


def robustness(group: Group) -> list[Sentence]:
    """What the checks changed about focal effects, or that they changed nothing. The table has these."""
    places = _places(group)
    sentences = [
        sentence
        for model, place in places.items()
        for sentence in (*_changes(model, place), *_unneeded_slopes(model))
    ]
    held = {model: _held(model) for model in group.described}
    if not sentences and len({tuple(each) for each in held.values()}) == 1:
        remedies = list(held[group.described[0]].values())
        # Of competing models, those that the text passes over may not have held.
        place = plain_text(run("in ", names_of(group.described))) if group.tie == "compared" else ""
        shifts = [each for model, where in places.items() for each in _shifts(model, where)]
        return [_held_sentence(group.described, remedies, place), *shifts] if remedies else []
    # An influential row is worth a mention even where another check changed something. It comes first, so that
    # "the same" refers to the findings.
    influential = {
        model: [remedy for (name, _), remedy in own.items() if name == "without_influential"]
        for model, own in held.items()
    }
    return [
        *(_held_sentence([model], own, places[model]) for model, own in influential.items() if own),
        *(each for model, own in influential.items() if own for each in _shifts(model, places[model])),
        *sentences,
    ]


def _unneeded_slopes(model: Model) -> Iterator[Sentence]:
    refit = model.result.robustness.get("random_slopes")
    if refit and refit.gain and _focal_changes(model, refit) and not model.notation.significant(refit.gain):
        yield Sentence("cautions.unneeded_slopes", test=model.notation.test(refit.gain))


def follow_ups(group: Group) -> list[Sentence]:
    """What the checks changed about contrasts and simple effects."""
    alone = len(group.described) == 1  # else "the other conclusions" could be those of another model
    return [
        sentence
        for model, place in _places(group).items()
        for sentence in _follow_up_changes(model, place, alone)
    ]


def _places(group: Group) -> dict[Model, str]:
    return {model: f"in {model.name}" if len(group.described) > 1 else "" for model in group.described}


def _focal_changes(model: Model, refit: Refit) -> list[str]:
    return [key for key in refit.changed if key in model.reported_terms]


def _checks(model: Model) -> dict[str, Refit]:
    """One row of a cluster is no check. Classical errors that were set aside get a word only if they disagree."""
    checks = dict(model.result.robustness)
    if model.result.clusters:
        checks.pop("without_most_influential", None)
    if model.spec.trials and model.result.n < _FEWEST_GROUPS:  # each row is then much of the sample
        checks = {name: each for name, each in checks.items() if name in ("classical", "random_slopes")}
    if classical := checks.pop("classical", None):
        # Those of overdispersed counts are known to be too small, so what they gain is no news.
        changed = tuple(
            key
            for key in _focal_changes(model, classical)
            if model.is_measure or sizes.is_directed(model, model.result.effects[key])
        )
        checks |= {"classical": replace(classical, changed=changed, follow_ups=())} if changed else {}
    return checks


def _held(model: Model) -> dict[tuple[str, tuple[int, ...]], Sentence]:
    """That one row changes nothing is no news in a large sample, and no comfort if several bend the fit.

    Nor is it near the threshold, where leaving out some other row would tip the verdict.
    """
    is_large = model.result.n >= LARGE_SAMPLE and not model.result.random
    tests = filter(None, (model.result.effects[key].test for key in model.reported_terms))
    is_close = any(1 / _CLOSE < test.p / model.notation.alpha < _CLOSE for test in tests)
    is_bent = any(notice.code == "nonlinearity" for notice in model.notices)
    return {
        (name, refit.cases_removed if name == "without_influential" else ()): _remedy(model, name, refit)
        for name, refit in _checks(model).items()
        if refit.effects and not ((is_large or is_bent or is_close) and name == "without_most_influential")
        if not (_focal_changes(model, refit) or _changed_follow_ups(model, name))
    }


def _held_sentence(models: list[Model], remedies: list[Sentence], place: str) -> Sentence:
    overall = any(model.result.equations for model in models)  # their single equations are not compared
    several = len(models) > 1 or len(models[0].reported_terms) > 1 or bool(models[0].result.contrasts)
    covariate_changed = any(refit.changed for model in models for refit in _checks(model).values())
    focus = [wording.in_sentence(models[0].variable(name).label) for name in models[0].outline.focus]
    return Sentence(
        "cautions.held",
        about=focus if covariate_changed and models[0].spec.focus else [],
        remedies=remedies,
        where=place,
        overall=overall,
        several=several,
    )


def _shifts(model: Model, place: str) -> Iterator[Sentence]:
    """Significant estimates that a refit moves far or blurs, without changing the verdict."""
    for name, _ in _held(model):
        refit = model.result.robustness[name]
        if name == "random_slopes" or name.startswith("without_"):
            shifts = [each for key in model.reported_terms if (each := _shift(model, refit, key))]
            if shifts:
                yield Sentence(
                    "cautions.shifts", where=place, remedy=_remedy(model, name, refit), shifts=shifts
                )


def _shift(model: Model, refit: Refit, key: str) -> Sentence | None:
    before, after = model.result.effects[key], (refit.effects or {})[key]
    pairs = zip(before.contrasts.values(), after.contrasts.values(), strict=True)
    changes = [
        (new.estimate or 0) / old.estimate - 1
        for old, new in pairs
        if old.estimate and sizes.is_directed(model, old)
    ]
    name, found = _effect_name(model, model.outline.effect_terms[key]), sizes.single(after)
    if abs(change := max(changes, key=abs, default=0)) > _LARGE_SHIFT:
        has_ratio = found and not model.is_measure and key in model.design.variables
        return Sentence(
            "cautions.shift",
            name=name,
            partly=before.estimate is None,
            larger=change > 0,
            percent=numbers.fixed(100 * abs(change), 0) if model.is_measure else None,
            ratio=equals(model.ratio_symbol, sizes.printed_ratio(model, found).value)
            if found and has_ratio
            else None,
        )
    if changes and refit.slopes_added and before.se and after.se and after.se > _BLURRED * before.se:
        return Sentence("cautions.blurred", name=name, times=numbers.fixed(after.se / before.se, 1))
    return None


def _changes(model: Model, place: str) -> Iterator[Sentence]:
    """One sentence for each remedy or for each effect, whichever makes fewer."""
    refits = _checks(model)
    for name in (
        name for name, refit in refits.items() if refit.effects is None and name != "without_most_influential"
    ):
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
        yield from (_changes_under(model, name, place, not index) for index, name in enumerate(culprits))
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
        name=_effect_name(model, model.outline.effect_terms[key]),
        kind=kind,
        remedies=remedies,
    )


def _follow_up_changes(model: Model, place: str, alone: bool) -> Iterator[Sentence]:
    """Those of an effect whose own verdict changed go without saying."""
    checks = _checks(model)
    changed = {name: found for name in checks if (found := _changed_follow_ups(model, name))}
    held = alone and not any(_focal_changes(model, checks[name]) for name in changed)
    distinct = {(follow_up_name(model, each), each.change) for found in changed.values() for each in found}
    if len(distinct) == 1:
        ((name, kind),) = distinct
        remedies = [
            Sentence(
                "cautions.under",
                remedy=_remedy(model, remedy, checks[remedy]),
                p=_follow_up_p(model, found[0]),
            )
            for remedy, found in changed.items()
        ]
        yield Sentence("cautions.follow_up", where=place, name=name, kind=kind, remedies=remedies, held=held)
        return
    for remedy, found in changed.items():
        changes = []
        for kind in dict.fromkeys(each.change for each in found):
            own = [each for each in found if each.change == kind]
            names, ps = (
                [follow_up_name(model, each) for each in own],
                [_follow_up_p(model, each) for each in own],
            )
            is_many = len(found) > _MOST_NAMED and len(own) > 1
            changes.append(
                Sentence("cautions.several", count=Count(len(own)), kind=kind)
                if is_many
                else Sentence("cautions.named", names=names, ps=ps, kind=kind)
            )
        is_last = remedy == list(changed)[-1]
        yield Sentence(
            "cautions.follow_ups",
            where=place,
            remedy=_remedy(model, remedy, checks[remedy]),
            held=held and is_last,
            changes=changes,
        )


def _follow_up_p(model: Model, found: ChangedFollowUp) -> Inlines:
    notation = model.notation
    return (
        notation.p_phrase(found.test) if found.p_adjusted is None else notation.adjusted_p(found.p_adjusted)
    )


def _changed_follow_ups(model: Model, remedy: str) -> list[ChangedFollowUp]:
    refit = _checks(model)[remedy]
    changed = [set(model.outline.effect_terms[key].variables) for key in _focal_changes(model, refit)]
    return [
        each
        for each in refit.follow_ups
        if {each.of, *each.positions} not in changed
        and not ({each.of} in changed and "mean" in each.positions.values())
    ]


def follow_up_name(model: Model, found: ChangedFollowUp, article: str = "the ") -> Inlines:
    label, place = model.variable(found.of).label, conditions.where(model, found)
    if not found.weights:
        kind = "difference by" if model.variable(found.of).levels else "association with"
        return joined(" ", [f"{article}{kind} {wording.in_sentence(label)}", place])
    sides = (comparing.groups(model, found.of, side) for side in contrasts.sides(found.weights))
    is_unclear = comparing.needs_naming(model, found.of) and not model.variable(found.of).phrase
    return joined(
        " ",
        [fill("{}difference between {} and {}", article, *sides), f"({label})" if is_unclear else "", place],
    )


def _p_after(model: Model, refit: Refit, key: str) -> Sentence | None:
    """A lost effect that now points the other way has lost more than precision."""
    before, after = model.result.effects[key], (refit.effects or {}).get(key)
    if not (after and after.test):
        return None
    flipped = (before.estimate or 0) * (after.estimate or 0) < 0 and not sizes.is_directed(model, after)
    # The text has given no direction to a slope that was not significant.
    sign = sizes.sign(model, after) if after.per_step and not sizes.is_directed(model, before) else 0
    return Sentence("cautions.after", p=model.notation.p_phrase(after.test), flipped=flipped, sign=sign)


def _changes_under(model: Model, name: str, place: str, first: bool) -> Sentence:
    refit = _checks(model)[name]
    changes = [
        Sentence(
            "cautions.change",
            name=_effect_name(model, term),
            kind=kind_of_change(model, refit, key),
            p=_p_after(model, refit, key),
        )
        for key, term in model.reported_terms.items()
        if key in refit.changed
    ]
    return Sentence(
        "cautions.changes", where=place, first=first, remedy=_remedy(model, name, refit), changes=changes
    )


def kind_of_change(model: Model, refit: Refit, key: str) -> str:
    assert refit.effects
    if not sizes.is_directed(model, refit.effects[key]):
        return "lost"
    return "reversed" if sizes.is_directed(model, model.result.effects[key]) else "gained"


def _effect_name(model: Model, term: Term) -> Inlines:
    if term.is_main and model.outline.is_experiment and len(model.outline.focus) > 1:
        return fill("the main effect of {}", wording.in_sentence(model.variable(term.variables[0]).label))
    if term.is_main and model.is_averaged(term):
        return fill(
            "the average association with {}", wording.in_sentence(model.variable(term.variables[0]).label)
        )
    return model.effect_name(term)
