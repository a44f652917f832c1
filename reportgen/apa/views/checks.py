"""Notices and robustness results, gathered so that several models share a sentence."""

from reportgen.analysis.results import Notice, Refit
from reportgen.analysis.robustness import verdict
from reportgen.apa import numbers
from reportgen.apa.subjects import Model, Subject, names_of, observations
from reportgen.apa.views.base import Count, Phrase, View, phrase
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines


class NoticeView(View):
    """`models` is None where there is only one model to speak of."""

    def __init__(self, subject: Subject, notices: list[Notice], name_models: bool) -> None:
        first = notices[0]
        models = [subject.models[notice.model] for notice in notices if notice.model]
        terms = {t.key: model.term_name(t) for model in models for t in model.design.formula.terms}
        labels = {name: run(variable.label) for name, variable in subject.analysis.dataset.variables.items()}
        self.code = first.code
        self.models = Phrase(names_of(models)) if models and name_models else None
        self.variables = [Phrase((terms | labels).get(name, name)) for name in first.variables]
        self.observations = Phrase(observations(first.cases)) if first.cases else None
        self.several = len(first.cases) > 1
        value = max((notice.value for notice in notices if notice.value is not None), default=None)
        self.value = None if value is None else Phrase(subject.notation.number(value))
        self.count = (
            Count(int(value))
            if first.code in ("small-sample", "few-events", "few-clusters") and value
            else None
        )


def gathered(subject: Subject, notices: list[Notice], name_models: bool = False) -> list[NoticeView]:
    alike: dict[tuple[object, ...], list[Notice]] = {}
    for notice in notices:
        alike.setdefault((notice.code, notice.variables, notice.cases), []).append(notice)
    return [NoticeView(subject, group, name_models) for group in alike.values()]


class RefitView(View):
    """One remedy, across the models that it applies to."""

    def __init__(self, remedy: str, refits: list[tuple[Model, Refit]], name_models: bool) -> None:
        cases = refits[0][1].cases_removed
        self.remedy = remedy
        self.observations = Phrase(observations(cases)) if cases else None
        failed = [model for model, refit in refits if refit.coefficients is None]
        self.failed = phrase(names_of(failed))
        changes: dict[str, list[Inlines]] = {"lost": [], "gained": [], "reversed": []}
        for model, refit in refits:
            for key in refit.changed:
                assert refit.coefficients
                after, alpha = refit.coefficients[key], model.notation.alpha
                kind = (
                    "lost"
                    if not verdict(after, alpha)
                    else "reversed"
                    if verdict(model.result.coefficients[key], alpha)
                    else "gained"
                )
                what = fill("for {}", _prose_name(model, key)) if len(model.design.columns) > 1 else ()
                p = fill("({})", model.notation.p_phrase(after.test)) if after.test else ()
                changes[kind].append(joined(" ", [what, f"in {model.name}" * name_models, p]) or run(" "))
        self.lost, self.gained, self.reversed = (phrase(_listed(found)) for found in changes.values())
        self.changed = bool(self.lost or self.gained or self.reversed)


def _prose_name(model: Model, key: str) -> Inlines:
    column = next(column for column in model.design.columns if column.key == key)
    variable, name = model.design.variables[column.term.parts[0].variable], model.column_name(column)
    if len(column.levels) > 1:
        return fill("the {} interaction", name)
    if len(variable.levels) > 2:
        return fill("{} versus {}", name, model.design.reference(variable.id).label)
    return model.term_name(column.term)


def _listed(changes: list[Inlines]) -> Inlines:
    return (
        series(changes)
        if len(changes) <= 5
        else run(f"for {numbers.count_in_words(len(changes))} coefficients")
    )


def refit_views(models: list[Model]) -> list[RefitView]:
    alike: dict[tuple[str, tuple[int, ...]], list[tuple[Model, Refit]]] = {}
    for model in models:
        for remedy, refit in model.result.robustness.items():
            alike.setdefault((remedy, refit.cases_removed), []).append((model, refit))
    return [RefitView(remedy, refits, len(models) > 1) for (remedy, _), refits in alike.items()]
