"""The cautions that change how to read a model's findings, and what the robustness checks showed."""

from collections.abc import Iterator

from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.results import Refit
from reportgen.analyses.report.notices import NoticeView, gathered
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import Content
from reportgen.document.nodes import Inlines

# These are said where they belong: with the rows, the predictions, the fit, the refits or the terminal.
_SAID_ELSEWHERE = (
    "common-rows",
    "extrapolation",
    "perfect-fit",
    "influential",
    "looks-categorical",
    "singular",
)
_ABOUT_ALL_MODELS = ("repeated-ids", "serial-correlation", "looks-categorical", "few-values")
_ZERO_SD = 1e-3  # of a random effect, relative to the residual SD
_LARGE_SAMPLE = (
    200  # rows; from here on, neither a single row nor the shape of the residuals is likely to matter
)


def notice_views(group: Group, models: list[Model]) -> list[NoticeView]:
    by_id, context = {model.id: model for model in models}, group.context
    names: dict[str, Content] = {
        term.key: model.term_name(term) for model in models for term in model.design.formula.terms
    }
    names |= {name: variable.label for name, variable in context.dataset.variables.items()}
    names |= {key: model.units(key).plural for model in models for key in model.outline.groupings}

    def models_of(notices: list[Notice]) -> Inlines:
        own = list(dict.fromkeys(by_id[notice.model or ""] for notice in notices))
        if len(models) == 1 or notices[0].code in _ABOUT_ALL_MODELS:
            return ()
        return (
            names_of(own) if len(own) < len(models) else ("both models" if len(own) == 2 else "each model",)
        )

    notices = (notice for notice in context.results.notices if notice.model in by_id)
    return gathered(context, notices, lambda key: names.get(key, key), models_of)


def cautions(group: Group) -> Iterator[Sentence]:
    model = group.described[0]
    units = model.units(model.spec.cluster).plural if model.spec.cluster else ""
    for notice in notice_views(group, [model for model in group.described if not model.result.perfect]):
        harmless = notice.code == "nonnormality" and all(
            each.result.n >= _LARGE_SAMPLE and not each.result.predictions for each in group.described
        )
        if notice.code not in _SAID_ELSEWHERE and not harmless:
            yield Sentence(
                f"cautions.{notice.code.replace('-', '_')}",
                notice=notice,
                rows=group.context.row.plural,
                units=units,
                outcome=model.outcome.label,
            )
    for each in group.described:
        if any(notice.code == "singular" for notice in _notices(each)):
            yield _singular(each, len(group.described) > 1)


def _singular(model: Model, several: bool) -> Sentence:
    zero: list[str] = []
    perfect: list[str] = []
    for key in next(each.variables for each in _notices(model) if each.code == "singular"):
        spreads = model.result.random[key].sd.values()
        scale = model.result.fit.sigma or 1
        (zero if min(spreads) < _ZERO_SD * scale else perfect).append(model.units(key).plural)
    return Sentence("cautions.singular", model=model.name if several else None, zero=zero, perfect=perfect)


def _notices(model: Model) -> list[Notice]:
    return [notice for notice in model.context.results.notices if notice.model == model.id]


def _remedy(model: Model, name: str, refit: Refit) -> Sentence:
    if refit.units_removed:
        ((grouping, count),) = refit.units_removed.items()
        noun = model.units(grouping)
        return Sentence(
            "cautions.without_units",
            units=noun.counted(count) if count > 1 else noun.singular,
            most=name != "without_influential",
        )
    if name == "without_influential":
        observations = model.context.observations(refit.cases_removed, "influential", by_place=False)
        return Sentence("cautions.without", observations=observations)
    slopes = [model.variable(each).label for each in refit.slopes_added]
    return Sentence("cautions.refit", remedy=name, row=model.context.row.singular, slopes=slopes)


def robustness(group: Group) -> list[Sentence]:
    """What the checks changed about focal effects, or that they changed nothing."""
    several = len(group.described) > 1
    places = {model: f"in {model.name}" if several else "" for model in group.described}
    sentences = [sentence for model, place in places.items() for sentence in _changes(model, place)]
    held = {model: _held(model) for model in group.described}
    if not sentences and len({tuple(each) for each in held.values()}) == 1:
        model = group.described[0]
        return [_held_sentence(group.described, list(held[model].values()), "")] if held[model] else []
    # An influential row is worth a mention even where another check changed something.
    influential = {
        model: [remedy for (name, _), remedy in own.items() if name == "without_influential"]
        for model, own in held.items()
    }
    return [
        *sentences,
        *(_held_sentence([model], own, places[model]) for model, own in influential.items() if own),
    ]


def _focal_changes(model: Model, refit: Refit) -> list[str]:
    return [key for key in refit.changed if key in model.reported_terms]


def _held(model: Model) -> dict[tuple[str, tuple[int, ...]], Sentence]:
    """The classical errors that a report set aside are no check of it, and one row is none in a large sample."""
    weak = model.result.clusters or (model.result.n >= _LARGE_SAMPLE and not model.result.random)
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
    return Sentence("cautions.held", remedies=remedies, where=place, overall=overall)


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


def _p_after(model: Model, refit: Refit, key: str) -> Inlines | None:
    test = refit.effects[key].test if refit.effects else None
    return model.notation.p_phrase(test) if test else None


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
