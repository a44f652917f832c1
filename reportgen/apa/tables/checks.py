"""The appendix's tables: diagnostics, robustness and casewise values."""

import numpy as np

from reportgen import limits
from reportgen.analysis.results import Coefficient
from reportgen.apa import numbers
from reportgen.apa.subjects import Model, names_of, observations
from reportgen.apa.tables.layout import column, row, stub, table
from reportgen.apa.wording import axis_label, measured_in
from reportgen.document.inlines import Content, fill, run
from reportgen.document.nodes import Table
from reportgen.errors import refusal

_REMEDIES = {
    "hc3": "HC3 errors",
    "negative_binomial": "Negative binomial",
    "without_influential": "Without influential",
    "without_most_influential": "Without most influential",
}


def _numbering(model: Model) -> str:
    first = " first" * bool(model.subject.analysis.study.spec.data.aggregate)
    return f"Observations are numbered by their{first} row in the data."


def diagnostics_table(models: list[Model]) -> Table:
    notation, rows = models[0].notation, []
    for model in models:
        found = model.result.diagnostics
        inflation = [
            value ** (1 / len(model.design.columns_of(term)))
            for term, value in zip(model.design.formula.terms, found.vif.values(), strict=False)
        ]
        cells = [
            notation.number(found.max_cooks_distance),
            notation.number(max(inflation)) if len(inflation) > 1 else "",
        ]
        shape, spread = found.shapiro_wilk, found.breusch_pagan
        cells += (
            [numbers.bounded(shape.value, numbers.short_of_one(shape.value, 3)), notation.p(shape)]
            if shape
            else ["", ""]
        )
        cells += (
            [notation.number(spread.value), str(spread.df[0]), notation.p(spread)] if spread else ["", "", ""]
        )
        cells += [
            "" if v is None else notation.number(v)
            for v in (found.durbin_watson, model.result.fit.dispersion)
        ]
        rows.append(row(model.heading, *cells))
    pinned = [model for model in models if model.fitted.fit.leverage.max() == 1]
    results = [model.result for model in models]
    return table(
        "Diagnostic statistics",
        [
            stub("Model"),
            column("Max. *D*"),
            column("Max. VIF"),
            *(column(header, "Shapiro–Wilk") for header in ("*W*", "*p*")),
            *(column(header, "Breusch–Pagan") for header in ("χ^2^", "*df*", "*p*")),
            column("DW"),
            column("Dispersion"),
        ],
        rows,
        fill("*D* = Cook’s distance."),
        fill(
            "In {}, the maximum omits observations with a leverage of 1, which have no *D*.", names_of(pinned)
        )
        if pinned
        else None,
        "VIF = variance inflation factor of the centered terms, per degree of freedom."
        if any(len(result.diagnostics.vif) > 1 for result in results)
        else None,
        "DW = Durbin–Watson statistic, for the observations in the order of the data."
        if any(result.diagnostics.durbin_watson for result in results)
        else None,
        fill("Dispersion = Pearson χ^2^/*df*.") if any(result.fit.dispersion for result in results) else None,
    )


def robustness_table(models: list[Model]) -> Table:
    remedies = [name for name in _REMEDIES if any(name in model.result.robustness for model in models)]
    rows, notes = [], []
    for model in models:
        rows += [row(model.heading, role="heading")] * (len(models) > 1)
        refits = [model.result.robustness.get(name) for name in remedies]
        for entry in model.design.columns:
            found = [
                refit.coefficients[entry.key] if refit and refit.coefficients else None for refit in refits
            ]
            headline = model.result.coefficients[entry.key]
            decimals = model.printed(headline).decimals
            cells = _cells(model, headline, decimals)
            for refit, coefficient in zip(refits, found, strict=True):
                cells += (
                    _cells(model, coefficient, decimals)
                    if coefficient
                    else [numbers.DASH if refit else ""] * 3
                )
            rows.append(row(model.column_name(entry), *cells, indent=int(len(models) > 1)))
    removals: dict[tuple[int, ...], list[Model]] = {}
    for model in models:
        for refit in model.result.robustness.values():
            if refit.cases_removed:
                removals.setdefault(refit.cases_removed, []).append(model)
            if refit.coefficients is None:
                notes.append(run("A dash marks a refit that could not be estimated."))
    notes += [
        fill("The refit of {} leaves out {}.", names_of(m), observations(cases))
        for cases, m in removals.items()
    ]
    spanners = ["As reported", *(_REMEDIES[name] for name in remedies)]
    return table(
        fill(
            "Robustness of {}",
            names_of(models) if len(models) < 3 else f"the models of {models[0].outcome.label}",
        ),
        [
            stub("Predictor"),
            *(column(header, spanner) for spanner in spanners for header in ("*b*", "*SE*", "*p*")),
        ],
        rows,
        "HC3 = heteroscedasticity-consistent standard errors." if "hc3" in remedies else None,
        fill("Influential means Cook’s *D* > 1 or a leverage of 1.")
        if "without_influential" in remedies
        else None,
        "Cells are empty where a check does not apply."
        if any(len(m.result.robustness) < len(remedies) for m in models)
        else None,
        "Lower-order coefficients that apply outside the observed range do not count as conclusions."
        if not all(m.design.applies_within_data(term) for m in models for term in m.design.formula.terms)
        else None,
        *notes,
        _numbering(models[0]) if removals else None,
    )


def _cells(model: Model, coefficient: Coefficient, decimals: int) -> list[Content]:
    se = numbers.telling(coefficient.se, decimals) if coefficient.ci else numbers.DASH
    return [numbers.telling(coefficient.estimate, decimals), se, model.notation.p(coefficient.test)]


def casewise_table(models: list[Model]) -> Table:
    first, subject = models[0], models[0].subject
    if first.result.n > limits.CASEWISE_ROWS:
        raise refusal(
            f"A casewise table of {first.result.n:,} rows is past the limit of {limits.CASEWISE_ROWS:,}.",
            "Remove 'casewise'.",
            subject.analysis.study.place("report", "casewise"),
        )
    predictors = first.design.formula.predictors
    shown = [first.design.variables[name] for name in predictors] if len(predictors) == 1 else []
    observed, decimals = first.outcome.values, subject.decimals(first.outcome.id)
    columns = [
        stub("Observation"),
        *(column(run(axis_label(variable))) for variable in shown),
        column("Observed"),
    ]
    cells = [
        [v.levels[int(x)].label if v.levels else numbers.fixed(x, subject.decimals(v.id)) for x in v.values]
        for v in shown
    ]
    values = [observed]
    for model in models:
        fitted = model.fitted.fit.fitted
        predicted = model.fitted.in_outcome_units(fitted) if model.log_outcome else fitted
        values += [predicted, observed - predicted]
        columns += [
            column(header, model.heading if len(models) > 1 else "") for header in ("Predicted", "Residual")
        ]
    cells += [[numbers.fixed(value, decimals) for value in series] for series in np.array(values).tolist()]
    return table(
        f"Observed, predicted, and residual values of {first.outcome.label}",
        columns,
        (
            row(f"{case:,}", *line)
            for case, *line in zip(first.fitted.input.cases.tolist(), *cells, strict=True)
        ),
        f"Values are {measured_in(first.outcome.unit)}." if first.outcome.unit else None,
        "A residual is the observed minus the predicted value.",
        "Predictions of a log-transformed outcome are geometric means."
        if any(m.log_outcome for m in models)
        else None,
        _numbering(first),
    )
