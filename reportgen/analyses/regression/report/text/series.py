"""The cautions about rows that follow each other in time."""

from collections.abc import Iterator

from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.apa import wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import run, series
from reportgen.document.nodes import Inlines


def of_one_series(group: Group) -> Iterator[Sentence]:
    model = group.described[0]
    if group.tie in ("outcomes", "levels", "steps") and (
        walks := [each for each in group.described if each.is_random_walk]
    ):
        yield Sentence(
            "model.random_walk", where=names_of(walks) if len(walks) < len(group.described) else ()
        )
    # A drift that two series share survives in their changes, so that caution comes first.
    trending = {
        name: r
        for name, r in model.result.trending.items()
        if model.notation.significant(model.result.effects[name].test)
    }
    persistent = next(filter(None, (each.result.rests_on_changes for each in group.described)), ())
    if set(persistent) - set(trending):
        labels = [wording.in_sentence(group.context.variable(name).label) for name in persistent]
        named = labels if set(persistent) != set(model.outline.focus) else []
        own = [each for each in group.described if each.result.rests_on_changes]
        models = names_of(own) if len(own) < len(group.described) else ()
        yield Sentence("cautions.persistent", row=group.context.row.singular, predictors=named, models=models)
    if trending:
        labels = [wording.in_sentence(model.variable(name).label) for name in trending]
        yield Sentence(
            "cautions.trending", predictors=labels, rs=list(map(model.notation.bounded, trending.values()))
        )


def autocorrelation_within(group: Group) -> Iterator[Sentence]:
    serial = [each for each in group.described if each.result.autocorrelation]
    if serial and all(notice.code != "serial-correlation" for notice in serial[0].notices):
        lag = group.first.notation.bounded(max(each.result.autocorrelation or 0 for each in serial))
        grouping = serial[0].result.autocorrelated_within
        within = serial[0].units(grouping).plural if grouping else _groups_of(serial[0])
        along = group.context.dataset.variables.get(serial[0].result.autocorrelated_along or "")
        yield Sentence(
            "cautions.autocorrelation",
            along=along and wording.in_sentence(along.label),
            is_cautioned=any(each.code == "heteroscedasticity" for each in serial[0].notices),
            units=within,
            lag=lag,
            several=len(group.described) > 1,
        )


def _groups_of(model: Model) -> Inlines:
    factors = (model.variable(name) for name in model.design.formula.predictors)
    return run("the groups defined by ", series(each.label for each in factors if each.levels))
