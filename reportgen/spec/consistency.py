"""Checks between the keys of the analyses that need no data."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

from reportgen.errors import Problems, choices
from reportgen.formula.terms import Formula
from reportgen.spec.schema import CorrelationSpec, ModelSpec
from reportgen.spec.study import Study

Fault = tuple[str, str, str]  # key, cause, remedy


def consistent_part(study: Study, written_models: list[str], problems: Problems) -> Study:
    """The study without the analyses for which it collects problems."""
    spec, correlations, formulas, comparisons = study.spec, {}, {}, {}
    for name, correlation in spec.correlations.items():
        for key, cause, remedy in (faults := list(_correlation_faults(correlation))):
            problems.add(cause, remedy, study.place("correlations", name, key))
        if not faults:
            correlations[name] = correlation
    for name, formula in study.formulas.items():
        known = len(problems.found)
        for key, cause, remedy in _model_faults(spec.models[name], formula):
            problems.add(cause, remedy, study.place("models", name, key))
        _check_follow_ups(study, name, problems)
        if len(problems.found) == known:
            formulas[name] = formula
    mentions = [
        (model, study.place("comparisons", name, "models", index))
        for name, comparison in spec.comparisons.items()
        for index, model in enumerate(comparison.models)
    ]
    mentions += [
        (entry.model, study.place("acknowledge", index, "model"))
        for index, entry in enumerate(spec.acknowledge)
        if entry.model is not None
    ]
    for model, place in mentions:
        if model not in written_models:
            problems.add(f"There is no model '{model}'.", choices(model, written_models, "models"), place)
    for name, comparison in spec.comparisons.items():
        pairs = combinations([model for model in comparison.models if model in study.formulas], 2)
        if fault := next(filter(None, (_incomparable(study, *pair) for pair in pairs)), None):
            problems.add(*fault, study.place("comparisons", name, "models"))
        elif set(comparison.models) <= set(formulas):
            comparisons[name] = comparison
    kept = spec.model_copy(update={"correlations": correlations, "comparisons": comparisons})
    return replace(study, spec=kept, formulas=formulas)


def _correlation_faults(correlation: CorrelationSpec) -> Iterator[Fault]:
    if correlation.controlling_for and correlation.method != "pearson":
        yield (
            "controlling_for",
            f"'controlling_for' gives a partial Pearson correlation, and the method is {correlation.method}.",
            "Remove 'method' or 'controlling_for'.",
        )
    for name in correlation.controlling_for:
        if name in correlation.variables:
            yield "controlling_for", f"'{name}' is both correlated and a control.", "Remove it from one list."


def _model_faults(model: ModelSpec, formula: Formula) -> Iterator[Fault]:
    applies_to = {
        "inference": ("logistic", "poisson", "negative_binomial"),
        "estimator": ("logistic",),
        "exposure": ("poisson", "negative_binomial"),
        "standard_errors": ("linear",),
    }
    for key, families in applies_to.items():
        if (value := getattr(model, key)) and model.family not in families:
            yield (
                key,
                f"'{key}: {value}' does not apply to a {model.family} model.",
                f"Remove it, or set 'family' to {' or '.join(families)}.",
            )
    for key in ("cluster", "bootstrap"):
        if model.standard_errors and getattr(model, key):
            yield (
                key,
                f"'standard_errors: hc3' and '{key}' are two methods for the same intervals.",
                f"Keep one; '{key}' already allows for unequal variances.",
            )
    if model.inference and (model.bootstrap or (model.cluster and model.inference == "profile")):
        other = "bootstrap" if model.bootstrap else "cluster"
        yield (
            "inference",
            f"'inference: {model.inference}' and '{other}' are two methods for the same intervals.",
            "Remove one of them.",
        )
    if formula.outcome.transform and model.family != "linear":
        yield (
            "formula",
            f"A {model.family} model takes its outcome as it is, not {formula.outcome.key}.",
            f"Write '{formula.outcome.variable} ~ ...'.",
        )
    for key in ("exposure", "cluster"):
        if getattr(model, key) == formula.outcome.variable:
            yield key, f"The outcome cannot also be the {key}.", "Name another column."
    if "intercept" in formula.predictors:
        yield (
            "formula",
            "'intercept' is the name of the constant.",
            "Give the variable another id, with 'column'.",
        )


def _check_follow_ups(study: Study, name: str, problems: Problems) -> None:
    model, formula = study.spec.models[name], study.formulas[name]
    for index, slope in enumerate(model.simple_slopes):
        place = study.place("models", name, "simple_slopes", index)
        if unknown := [variable for variable in (slope.of, slope.by) if variable not in formula.predictors]:
            remedy = choices(unknown[0], formula.predictors, "predictors")
            problems.add(f"'{unknown[0]}' is not a predictor of model '{name}'.", remedy, place)
        elif slope.of == slope.by or not any({slope.of, slope.by} <= set(t.variables) for t in formula.terms):
            problems.add(
                f"Model '{name}' has no interaction of '{slope.of}' and '{slope.by}', so the slope cannot vary.",
                "Name two predictors that the formula joins with '*'.",
                place,
            )
        elif len({(part.base, part.power) for part in formula.parts if part.variable == slope.of}) > 1 or any(
            part.power > 1 for part in formula.parts if part.variable == slope.of
        ):
            problems.add(
                f"'{slope.of}' enters model '{name}' as a curve, so it has no single slope.",
                "Use 'predict' at the values of interest instead.",
                place,
            )
    needed = study.model_variables(name)[1:]
    for index, settings in enumerate(model.predict):
        place = study.place("models", name, "predict", index)
        unknown = [variable for variable in settings if variable not in needed]
        for variable in unknown:
            problems.add(
                f"'{variable}' is not a predictor of model '{name}'.",
                choices(variable, needed, "predictors"),
                place,
            )
        if not unknown and (absent := [variable for variable in needed if variable not in settings]):
            problems.add(
                f"This prediction gives no value for {', '.join(absent)}.",
                "Give every predictor a value; 'mean' stands for the mean of a number.",
                place,
            )


def _incomparable(study: Study, one: str, other: str) -> tuple[str, str] | None:
    first, second = study.spec.models[one], study.spec.models[other]
    outcomes = study.formulas[one].outcome.variable, study.formulas[other].outcome.variable
    pair = f"Models '{one}' and '{other}'"
    if outcomes[0] != outcomes[1]:
        return (
            f"{pair} have different outcomes, '{outcomes[0]}' and '{outcomes[1]}'.",
            "Compare models of one outcome variable.",
        )
    if (first.family == "linear") != (second.family == "linear"):
        return (
            f"{pair} are {first.family} and {second.family}: a continuous and a discrete likelihood "
            "cannot be compared.",
            "Compare linear models with each other, and the other families with each other.",
        )
    if first.estimator != second.estimator:
        return (
            f"{pair} mix Firth's penalised likelihood with maximum likelihood.",
            "Give both the same 'estimator'.",
        )
    if first.cluster != second.cluster:
        return f"{pair} disagree on which rows are independent.", "Give both the same 'cluster'."
    return None
