"""What the robustness checks showed about effects."""

from collections.abc import Iterator

from reportgen.analyses.notices import LARGE_SAMPLE
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.text.checks import (
    changed_follow_ups,
    checks_of,
    focal_changes,
    places_of,
    remedy_words,
)
from reportgen.analyses.regression.results import Refit
from reportgen.apa import numbers, wording
from reportgen.apa.notation import equals
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, run
from reportgen.document.nodes import Inlines, plain_text
from reportgen.formula.terms import Term

_LARGE_SHIFT = 0.25
_BLURRED = 1.5  # as a ratio of standard errors
_CLOSE = 2.5  # as a ratio of p to α


def robustness(group: Group) -> list[Sentence]:
    """What the checks changed about focal effects, or that they changed nothing. The table has these."""
    places = places_of(group)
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
    if refit and refit.gain and focal_changes(model, refit) and not model.notation.significant(refit.gain):
        yield Sentence("cautions.unneeded_slopes", test=model.notation.test(refit.gain))


def _held(model: Model) -> dict[tuple[str, tuple[int, ...]], Sentence]:
    """That one row changes nothing is no news in a large sample, and no comfort if several bend the fit.

    Nor is it near the threshold, where leaving out some other row would tip the verdict.
    """
    is_large = model.result.n >= LARGE_SAMPLE and not model.result.random
    tests = filter(None, (model.result.effects[key].test for key in model.reported_terms))
    is_close = any(1 / _CLOSE < test.p / model.notation.alpha < _CLOSE for test in tests)
    is_bent = any(notice.code == "nonlinearity" for notice in model.notices)
    return {
        (name, refit.cases_removed if name == "without_influential" else ()): remedy_words(model, name, refit)
        for name, refit in checks_of(model).items()
        if refit.effects and not ((is_large or is_bent or is_close) and name == "without_most_influential")
        if not (focal_changes(model, refit) or changed_follow_ups(model, name))
    }


def _held_sentence(models: list[Model], remedies: list[Sentence], place: str) -> Sentence:
    # Neither single equations nor the stretches of a curve are compared.
    overall = any(
        model.result.equations or any(each.is_curve for each in model.result.breakdowns) for model in models
    )
    several = len(models) > 1 or len(models[0].reported_terms) > 1 or bool(models[0].result.contrasts)
    covariate_changed = any(refit.changed for model in models for refit in checks_of(model).values())
    focus = [wording.in_sentence(models[0].variable(name).label) for name in models[0].outline.focus]
    return Sentence(
        "cautions.held",
        about=focus if covariate_changed and models[0].spec.focus else [],
        remedies=remedies,
        where=place,
        overall=overall,
        shifted=any(each for model in models for each in _shifts(model, "")),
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
                    "cautions.shifts", where=place, remedy=remedy_words(model, name, refit), shifts=shifts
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
    refits = checks_of(model)
    for name in (
        name for name, refit in refits.items() if refit.effects is None and name != "without_most_influential"
    ):
        yield Sentence(
            "cautions.failed",
            remedy=remedy_words(model, name, refits[name]),
            model=model.name if place else "the model",
        )
    culprits = {name: keys for name, refit in refits.items() if (keys := focal_changes(model, refit))}
    changes = {
        (key, kind_of_change(model, refits[name], key)) for name, keys in culprits.items() for key in keys
    }
    if len(changes) != 1:
        yield from (_changes_under(model, name, place, not index) for index, name in enumerate(culprits))
        return
    ((key, kind),) = changes
    remedies = [
        Sentence(
            "cautions.under",
            remedy=remedy_words(model, name, refits[name]),
            p=_p_after(model, refits[name], key),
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
    refit = checks_of(model)[name]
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
        "cautions.changes", where=place, first=first, remedy=remedy_words(model, name, refit), changes=changes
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
