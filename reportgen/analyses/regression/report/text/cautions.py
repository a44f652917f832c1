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

# These are said where they belong: with the rows, the predictions, the fit or the refits.
_SAID_ELSEWHERE = ("common-rows", "extrapolation", "perfect-fit", "influential")
_ABOUT_ALL_MODELS = ("repeated-ids", "serial-correlation", "looks-categorical", "few-values")
_MOST_CHANGES = 4


def notice_views(group: Group, models: list[Model]) -> list[NoticeView]:
    by_id, context = {model.id: model for model in models}, group.context
    names: dict[str, Content] = {
        term.key: model.term_name(term) for model in models for term in model.design.formula.terms
    }
    names |= {name: variable.label for name, variable in context.dataset.variables.items()}
    names |= {key: model.units(key).plural for model in models for key in model.outline.groupings}

    def models_of(notices: list[Notice]) -> Inlines:
        own = list(dict.fromkeys(by_id[notice.model or ""] for notice in notices))
        everywhere = len(own) == len(models) or notices[0].code in _ABOUT_ALL_MODELS
        return () if everywhere else names_of(own)

    notices = (notice for notice in context.results.notices if notice.model in by_id)
    return gathered(context, notices, lambda key: names.get(key, key), models_of)


def cautions(group: Group) -> Iterator[Sentence]:
    model = group.described[0]
    units = model.units(model.spec.cluster).plural if model.spec.cluster else ""
    for notice in notice_views(group, [model for model in group.described if not model.result.perfect]):
        if notice.code not in _SAID_ELSEWHERE:
            yield Sentence(
                f"cautions.{notice.code.replace('-', '_')}",
                notice=notice,
                rows=group.context.row.plural,
                units=units,
                outcome=model.outcome.label,
            )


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
        return Sentence(
            "cautions.without_influential",
            observations=model.context.observations(refit.cases_removed),
            several=len(refit.cases_removed) > 1,
        )
    return Sentence("cautions.refit", remedy=name, row=model.context.row.singular)


def robustness(group: Group) -> list[Sentence]:
    """About focal effects only. The classical errors that a report set aside are left to the table."""
    sentences: list[Sentence] = []
    held: dict[tuple[str, tuple[int, ...]], tuple[Sentence, str]] = {}
    for model in group.described:
        place = f"in {model.name}" if len(group.described) > 1 else ""
        changes: dict[tuple[str, str], list[Sentence]] = {}
        for name, refit in model.result.robustness.items():
            remedy = _remedy(model, name, refit)
            changed = [key for key in refit.changed if key in model.outline.focal_terms]
            if name == "classical":
                continue
            if refit.effects is None:
                sentences.append(
                    Sentence("cautions.failed", remedy=remedy, model=model.name if place else "the model")
                )
                continue
            if not changed:
                held[name, refit.cases_removed if name == "without_influential" else ()] = (remedy, place)
            for key in changed:
                p = model.notation.p_phrase(test) if (test := refit.effects[key].test) else None
                changes.setdefault((key, kind_of_change(model, refit, key)), []).append(
                    Sentence("cautions.under", remedy=remedy, p=p)
                )
        culprits = [
            name
            for name, refit in model.result.robustness.items()
            if name != "classical" and set(refit.changed) & set(model.outline.focal_terms)
        ]
        if len(culprits) == 1 and len(changes) > 1:
            sentences.append(_changes_under(model, culprits[0], place))
            continue
        for (key, kind), remedies in list(changes.items())[:_MOST_CHANGES]:
            effect = model.effect_name(model.outline.effect_terms[key])
            sentences.append(
                Sentence("cautions.changed", where=place, name=effect, kind=kind, remedies=remedies)
            )
        if len(changes) > _MOST_CHANGES:
            sentences.append(Sentence("cautions.more_changes"))
    # Contrasts, simple effects and single levels are not compared, so no claim is made about them.
    overall = any(
        model.result.contrasts
        or model.result.breakdowns
        or any(model.result.effects[key].estimate is None for key in model.outline.focal_terms)
        for model in group.described
    )
    if not sentences and held:
        return [
            Sentence(
                "cautions.held", remedies=[remedy for remedy, _ in held.values()], where="", overall=overall
            )
        ]
    # An influential row is worth a mention even where another check changed something.
    mentioned = [found for (name, _), found in held.items() if name == "without_influential"]
    return [
        *sentences,
        *(
            Sentence("cautions.held", remedies=[remedy], where=place, overall=overall)
            for remedy, place in mentioned
        ),
    ]


def _changes_under(model: Model, name: str, place: str) -> Sentence:
    refit = model.result.robustness[name]
    assert refit.effects
    changes = [
        Sentence(
            "cautions.change",
            name=model.effect_name(term),
            kind=kind_of_change(model, refit, key),
            p=model.notation.p_phrase(test) if (test := refit.effects[key].test) else None,
        )
        for key, term in model.outline.focal_terms.items()
        if key in refit.changed
    ]
    return Sentence("cautions.changes", where=place, remedy=_remedy(model, name, refit), changes=changes)


def kind_of_change(model: Model, refit: Refit, key: str) -> str:
    assert refit.effects
    if not sizes.is_directed(model, refit.effects[key]):
        return "lost"
    return "reversed" if sizes.is_directed(model, model.result.effects[key]) else "gained"
