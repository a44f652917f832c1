"""The cautions that change how to read a model's findings."""

from collections import Counter
from collections.abc import Iterator

from reportgen.analyses.notices import LARGE_SAMPLE, Notice
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.text.curves import unmodeled
from reportgen.analyses.regression.report.text.design_tests import corrected_tests, welch_tests
from reportgen.analyses.regression.report.text.fragility import (
    against_the_majority,
    few_for_slopes,
    rests_on_one_row,
    small_groups,
    sparse_groups,
    too_narrow,
    unstable_ratios,
)
from reportgen.analyses.regression.report.text.proportional_odds import proportional_odds
from reportgen.analyses.regression.report.text.singularity import singularity
from reportgen.analyses.report.notices import NoticeView, gathered
from reportgen.apa import level_names, numbers, wording
from reportgen.apa.nouns import is_plural
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count
from reportgen.document.inlines import Content, run, series
from reportgen.document.nodes import Inlines

# These are said where they belong: with the rows, the predictions, the fit, the refits or the terminal.
_SAID_ELSEWHERE = (
    "common-rows",
    "extrapolation",
    "perfect-fit",
    "influential",
    "looks-categorical",
    "singular",
    "missing-slopes",
    "proportional-odds",
)
_ABOUT_ALL_MODELS = ("repeated-ids", "serial-correlation", "looks-categorical", "few-values")
# That an assumption is hard to check would contradict the finding that it failed.
_SUPERSEDED_BY = {
    "short-series": {"remaining-autocorrelation"},
    "small-sample": {"heteroscedasticity", "nonnormality", "nonlinearity"},
}
_FEW_DF = 20
_DOMINANT = 0.25  # of the rows, in one cluster
_CLOSE_FIT = 0.95  # an R²
_GROSS_MISFIT = 0.25  # of the residual variation
_GROSS_SKEW = 2
_ROUGH_SD = 3  # log odds


def notice_views(group: Group, models: list[Model]) -> list[NoticeView]:
    by_id, context = {model.id: model for model in models}, group.context
    names: dict[str, Content] = {
        term.key: wording.in_sentence(model.variable(term.variables[0]).label)
        if term.is_main
        else model.effect_name(term)
        for model in models
        for term in model.design.formula.terms
    }
    names |= {
        name: wording.in_sentence(variable.label) for name, variable in context.dataset.variables.items()
    }
    names |= {
        key: model.units(key).plural
        for model in models
        for key in model.outline.groupings
        if key not in model.design.variables
    }

    def models_of(notices: list[Notice]) -> Inlines:
        own = list(dict.fromkeys(by_id[notice.model or ""] for notice in notices))
        same_rows = notices[0].code == "small-sample" and len(own) == len(models)
        if len(models) == 1 or same_rows or notices[0].code in _ABOUT_ALL_MODELS:
            return ()
        return (
            names_of(own)
            if len(own) < len(group.models)
            else ("both models" if len(own) == 2 else "each model",)
        )

    notices = (
        each for each in context.results.notices if each.model in by_id and not context.is_explained(each)
    )
    return gathered(context, notices, lambda key: names.get(key, key), models_of)


def cautions(group: Group) -> Iterator[Sentence]:
    model = group.described[0]
    units = series(model.units(key).plural for key in model.outline.groupings)
    codes = {notice.code for each in group.described for notice in each.notices}
    for notice in notice_views(group, [model for model in group.described if not model.result.perfect]):
        harmless = notice.code == "nonnormality" and all(map(_bears_skew, group.described))
        harmless = harmless or bool(codes & _SUPERSEDED_BY.get(notice.code, set()))
        if notice.code == "nonlinearity" and not notice.variables and model.result.omitted_interactions:
            continue  # the findings name it
        if notice.code == "nonlinearity":
            yield _nonlinearity(group, notice)
            for each in group.described:
                yield from unmodeled(each, len(group.described) > 1)
        elif notice.code == "few-events":
            yield Sentence(
                "cautions.few_events",
                notice=notice,
                ordered=bool(model.result.thresholds),
                rarest=_rarest(model),
            )
        elif notice.code not in _SAID_ELSEWHERE and not harmless:
            yield Sentence(
                f"cautions.{notice.code.replace('-', '_')}",
                notice=notice,
                rows=group.context.row.plural,
                units=units,
                outcome=_outcomes_with(group, notice.code),
            )
    for each in group.described:
        if any(notice.code == "singular" for notice in each.notices):
            yield singularity(each, len(group.described) > 1)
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
        yield Sentence("cautions.persistent", row=group.context.row.singular, predictors=named)
    if trending:
        labels = [wording.in_sentence(model.variable(name).label) for name in trending]
        yield Sentence(
            "cautions.trending", predictors=labels, rs=list(map(model.notation.bounded, trending.values()))
        )
    levered = [each for each in group.models if rests_on_one_row(each)]
    if levered:
        where = names_of(levered) if len(group.models) > 1 else ()
        leverage = model.notation.bounded(max(each.result.diagnostics.max_leverage or 0 for each in levered))
        yield Sentence("cautions.leverage", row=group.context.row.singular, where=where, leverage=leverage)
    spare = model.result.n - len(model.design.columns) - 1
    has_nulls = not all(sizes.is_directed(model, model.result.effects[key]) for key in model.reported_terms)
    if model.spec.trials and model.result.inference == "hc3" and spare < _FEW_DF and has_nulls:
        yield Sentence("cautions.few_df", df=Count(spare))
    for name, found in {each.outcome.id: each.result.pile_up for each in group.described}.items():
        if found:
            outcome = wording.in_sentence(group.context.variable(name).label)
            yield Sentence(
                "cautions.pile_up",
                outcome=outcome,
                plural=is_plural(outcome),
                value=group.context.setting(name, found.value),
                ceiling=found.is_ceiling,
                share=numbers.share(found.share),
                rows=group.context.row.plural,
            )
    serial = [each for each in group.described if each.result.autocorrelation]
    if serial and all(notice.code != "serial-correlation" for notice in serial[0].notices):
        lag = model.notation.bounded(max(each.result.autocorrelation or 0 for each in serial))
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
    if model.spec.cluster and (share := model.arrays.largest_cluster) > max(
        _DOMINANT, 2 / (model.result.clusters or 1)
    ):
        unit, rows = model.units(model.spec.cluster).singular, group.context.row.plural
        yield Sentence("cautions.dominant_cluster", unit=unit, share=numbers.share(share), rows=rows)
    yield from _rough_approximation(model)
    yield from few_for_slopes(model)
    yield from small_groups(model)
    yield from welch_tests(group.described)
    for each in group.described:
        if each.result.overshoot:
            largest = numbers.fixed(each.result.overshoot, 0)
            yield Sentence(
                "cautions.overshoot", model=each.name if len(group.described) > 1 else "", largest=largest
            )
        yield from against_the_majority(each, len(group.described) > 1)
        yield from corrected_tests(each, len(group.described) > 1)
        yield from too_narrow(each, len(group.described) > 1)
        yield from list(sparse_groups(each)) or unstable_ratios(each)
        yield from proportional_odds(each, len(group.described) > 1)


def _rough_approximation(model: Model) -> Iterator[Sentence]:
    sd = max((each.sd.get("intercept", 0) for each in model.result.random.values()), default=0)
    is_plain = all(len(each.sd) == 1 for each in model.result.random.values())
    if model.outline.outcome_kind == "event" and not model.spec.trials and is_plain and sd > _ROUGH_SD:
        yield Sentence("cautions.rough_approximation", sd=model.notation.number(sd))


def _rarest(model: Model) -> str | None:
    """Of a multinomial outcome's categories."""
    if not model.result.equations:
        return None
    totals = Counter(model.arrays.values(model.outcome.id).tolist())
    return level_names.category_name(
        model.outcome, model.outcome.levels[int(min(totals, key=totals.__getitem__))]
    )


def _bears_skew(model: Model) -> bool:
    """In a large sample, only gross skew matters to an interval. Any matters to a prediction."""
    skews = (abs(each.value or 0) for each in model.notices if each.code == "nonnormality")
    return (
        model.result.n >= LARGE_SAMPLE
        and not model.result.predictions
        and max(skews, default=0) <= _GROSS_SKEW
    )


def _groups_of(model: Model) -> Inlines:
    factors = (model.variable(name) for name in model.design.formula.predictors)
    return run("the groups defined by ", series(each.label for each in factors if each.levels))


def _nonlinearity(group: Group, view: NoticeView) -> Sentence:
    bent = [
        (model, name)
        for model in group.described
        for notice in model.notices
        if notice.code == view.code
        for name in notice.variables
    ]
    shares = [
        notice.value or 0 for model in group.described for notice in model.notices if notice.code == view.code
    ]
    refit = group.described[0].result.robustness.get("higher_powers")
    # A refit has no power of a predictor that another's curve explains.
    named = [
        wording.in_sentence(model.variable(name).label)
        for model, name in bent
        if refit and (name in refit.powers_added or model.is_curved(name))
    ]
    return Sentence(
        "cautions.nonlinearity",
        share=numbers.share(max(shares))
        if group.first.is_measure and not group.first.result.random
        else None,
        where=view.models,
        variables=named if named and len(group.described) == 1 else view.variables,
        gross=any(
            (notice.value or 0) > _GROSS_MISFIT
            for model in group.described
            for notice in model.notices
            if notice.code == view.code and (model.result.fit.r2 or 0) < _CLOSE_FIT
        ),
        beyond=all(model.is_curved(name) for model, name in bent),
        of_covariate=all(name in model.outline.covariates for model, name in bent),
    )


def _outcomes_with(group: Group, code: str) -> list[str]:
    own = (model for model in group.described if any(notice.code == code for notice in model.notices))
    return list(dict.fromkeys(wording.in_sentence(model.outcome.label) for model in own))
