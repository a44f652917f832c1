"""Fits every model of a study."""

from dataclasses import dataclass, replace

from reportgen.analyses.kind import Run
from reportgen.analyses.regression import contrasts, crude, design_tests, effects, means, overlap
from reportgen.analyses.regression.breakdowns import breakdowns
from reportgen.analyses.regression.category_curves import category_curves
from reportgen.analyses.regression.cell_spread import reason_in_cells
from reportgen.analyses.regression.curves import (
    curve_tests,
    joint_curves,
    powers_test,
    product_tests,
    with_own_lines,
)
from reportgen.analyses.regression.dependent_rows import (
    autocorrelation_within,
    rests_on_changes,
    trending,
    unit_notices,
)
from reportgen.analyses.regression.fitting import (
    FittedModel,
    failures_explained,
    is_automatic,
    with_inference,
)
from reportgen.analyses.regression.misfit import overshoot, pile_up
from reportgen.analyses.regression.model_input import ModelInput, model_input
from reportgen.analyses.regression.notices import model_notices
from reportgen.analyses.regression.omitted_products import omitted_interactions, unequal_slopes
from reportgen.analyses.regression.outline import Plan, PlannedGroup
from reportgen.analyses.regression.plan import planned_groups, rows_of, usable_rows
from reportgen.analyses.regression.predictions import predict
from reportgen.analyses.regression.recentering import recentered
from reportgen.analyses.regression.results import ModelResult
from reportgen.analyses.regression.robustness import robustness
from reportgen.analyses.regression.slopes import simple_slopes
from reportgen.analyses.regression.summary import summarise
from reportgen.analyses.regression.unmodeled_curves import with_higher_powers, with_misfit_stretches
from reportgen.analyses.regression.verdicts import Reported
from reportgen.errors import Place
from reportgen.families.fitted import Fitted
from reportgen.families.results import Concern
from reportgen.stats.basis import Basis

_Bases = dict[tuple[object, bytes], Basis]  # models with the same terms and rows share one


@dataclass(frozen=True)
class Prepared:
    groups: list[PlannedGroup]
    models: dict[str, FittedModel]


def run_models(run: Run) -> dict[str, ModelResult]:
    prepared = run.prepared["models"] = Prepared(list(planned_groups(run)), {})
    results: dict[str, ModelResult] = {}
    bases: _Bases = {}
    for group in prepared.groups:
        fits = _fit_group(run, group, bases)
        automatic = [model for model in fits if is_automatic(run, model)]
        reason = _reason_for_hc3({model: fits[model] for model in automatic})
        for model, fit in fits.items():
            with run.problems.collect(_place(run, model.plan, "formula")), failures_explained(model):
                because = reason if model in automatic else None
                fitted = with_inference(
                    run, model, fit, bool(because) or model.plan.spec.standard_errors == "hc3"
                )
                result = _results_of(run, fitted, because)
                if not _has_criteria(fitted, list(fits)):
                    result = replace(result, fit=replace(result.fit, aic=None, aicc=None, bic=None))
                notices = model_notices(run, fitted, result)
                result = with_higher_powers(run, fitted, result, notices)
                result = with_misfit_stretches(run, fitted, result, notices)
                result = replace(result, omitted_interactions=omitted_interactions(run, fitted, notices))
                prepared.models[model.plan.id], results[model.plan.id] = fitted, result
                run.notices.extend(notices)
    written = list(run.study.spec.models)
    return dict(
        sorted(
            results.items(), key=lambda entry: written.index(prepared.models[entry[0]].input.plan.written_id)
        )
    )


def _place(run: Run, plan: Plan, *keys: str | int) -> Place:
    return run.study.place("models", plan.written_id, *keys)


def _fit_group(run: Run, group: PlannedGroup, bases: _Bases) -> dict[ModelInput, Fitted]:
    fits = {}
    for plan, rows in zip(group.plans, rows_of(run.dataset, group), strict=True):
        with run.problems.collect(_place(run, plan, "formula")):
            model = model_input(run.dataset, plan, rows)
            run.notices.extend(unit_notices(run, model))
            with failures_explained(model):
                key = (plan.formula.terms, rows.tobytes())
                data = model.data(bases.get(key))
                bases[key], fits[model] = data.basis, model.family.fit(data)
    return fits


def _reason_for_hc3(fits: dict[ModelInput, Fitted]) -> Concern | None:
    """Models that are reported together get the same method, so HC3 must be defined for all."""
    if any(
        fit.perfect
        or (fit.influence and fit.influence.leverage is not None and fit.influence.leverage.max() == 1)
        for fit in fits.values()
    ):
        return None
    reasons = (fit.reason_for_hc3() or reason_in_cells(model, fit) for model, fit in reversed(fits.items()))
    return next(filter(None, reasons), None)


def _has_criteria(model: FittedModel, group: list[ModelInput]) -> bool:
    """A likelihood that robust errors set aside ranks nothing, except against the family that mends it."""
    alternatives = {family.name for family in model.input.family.alternatives.values()}
    rivalled = any(other.family.name in alternatives for other in group)
    return model.inference.method != "hc3" or model.fit.least_squares is not None or rivalled


def _results_of(run: Run, model: FittedModel, robust_because: Concern | None) -> ModelResult:
    plan, found = model.input.plan, effects.effects_of(model)
    series, along, lag = autocorrelation_within(run, model)
    confirmed = (with_own_lines(run, model, each) for each in breakdowns(model, found))
    unequal = list(unequal_slopes(run, model))
    result = replace(
        means.with_means(model, summarise(model)),
        rows_lost=int(usable_rows(run.dataset, plan).sum()) - model.design.n,
        robust_because=robust_because,
        effects=found,
        breakdowns=tuple(crude.with_reversed_stretches(run, model, each) for each in confirmed),
        curve_tests=(tests := dict([*curve_tests(model), *product_tests(model)])),
        powers_test=powers_test(model, found),
        joint_curves=dict(joint_curves(model, found, tests)),
        category_curves=dict(category_curves(model)),
        autocorrelation=lag,
        autocorrelated_within=series,
        autocorrelated_along=along,
        pile_up=pile_up(model),
        overshoot=overshoot(model),
        sphericity=dict(design_tests.sphericity(model, found)),
        welch_test=design_tests.welch(model),
        unequal_slopes={name: test for name, test, _ in unequal},
        group_slopes={name: slopes for name, _, slopes in unequal},
        groups_apart=(apart := overlap.groups_apart(model)),
        poor_overlap=overlap.poor_overlap(apart),
        third_pairs=dict(contrasts.third_pairs(model, found)),
        reversals=crude.reversals(run, model, found),
        emerging=crude.emerging(run, model, found),
        simple_slopes=simple_slopes(run, model),
    )
    result = replace(
        result,
        recentered=recentered(model, result),
        rests_on_changes=rests_on_changes(model, result.fit.ar1),
        trending=trending(model, result.fit.ar1),
    )
    if plan.spec.crude:
        result = crude.with_crude(run, model, result)
    elif model.outline.focus and model.outline.covariates and not model.fit.perfect:
        result = replace(result, crude_effects=crude.of_lone_focus(run, model))
    made = []
    for index, asked in enumerate([*plan.spec.contrasts, *contrasts.follow_ups(model, found)]):
        with run.problems.collect(_place(run, plan, "contrasts", index)):
            for key, described, estimates in contrasts.contrast_sets(model, asked):
                result.contrast_sets[key], result.contrasts[key] = described, estimates
            made.append(asked)
    result = replace(
        result, robustness=robustness(run, model, Reported(result, made), robust_because is not None)
    )
    for index, written in enumerate(plan.spec.predict):
        with run.problems.collect(_place(run, plan, "predict", index)):
            result = replace(result, predictions=(*result.predictions, *predict(model, written)))
    return result
