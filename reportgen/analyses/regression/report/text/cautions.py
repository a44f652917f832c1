"""The cautions that change how to read a model's findings."""

from collections import Counter
from collections.abc import Iterator

from reportgen.analyses.notices import LARGE_SAMPLE, Notice
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.text.curves import powers_in_products, unmodeled
from reportgen.analyses.regression.report.text.design_tests import corrected_tests, welch_tests
from reportgen.analyses.regression.report.text.fragility import (
    against_the_majority,
    dominant_cluster,
    extreme_leverage,
    few_df,
    few_for_slopes,
    rough_approximation,
    separation,
    small_groups,
    sparse_groups,
    too_narrow,
    unstable_ratios,
)
from reportgen.analyses.regression.report.text.proportional_odds import proportional_odds
from reportgen.analyses.regression.report.text.series import autocorrelation_within, of_one_series
from reportgen.analyses.regression.report.text.singularity import singularity
from reportgen.analyses.report.notices import NoticeView, gathered
from reportgen.apa import level_names, numbers, wording
from reportgen.apa.nouns import is_plural
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import Content, series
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
_CLOSE_FIT = 0.95  # an R²
_GROSS_MISFIT = 0.25  # of the residual variation
_GROSS_SKEW = 2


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
    model, several = group.described[0], len(group.described) > 1
    yield from _of_notices(group)
    for each in group.described:
        if any(notice.code == "singular" for notice in each.notices):
            yield singularity(each, several)
    yield from of_one_series(group)
    yield from extreme_leverage(group)
    yield from few_df(model)
    yield from _floors_and_ceilings(group)
    yield from autocorrelation_within(group)
    yield from dominant_cluster(model)
    yield from rough_approximation(model)
    yield from few_for_slopes(model)
    yield from small_groups(model)
    yield from welch_tests(group.described)
    for each in group.described:
        if each.result.overshoot:
            largest = numbers.fixed(each.result.overshoot, 0)
            yield Sentence("cautions.overshoot", model=each.name if several else "", largest=largest)
        yield from against_the_majority(each, several)
        yield from corrected_tests(each, several)
        yield from too_narrow(each, several)
        yield from list(sparse_groups(each)) or list(separation(each, several)) or unstable_ratios(each)
        yield from proportional_odds(each, several)


def _of_notices(group: Group) -> Iterator[Sentence]:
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
                yield from powers_in_products(each, len(group.described) > 1)
        elif notice.code == "collinearity":
            is_curved = any(
                each.is_curved(name) for each in group.described for name in each.design.formula.predictors
            )
            yield Sentence(
                "cautions.collinearity", notice=notice, of_series=bool(model.spec.time), curved=is_curved
            )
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


def _floors_and_ceilings(group: Group) -> Iterator[Sentence]:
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
