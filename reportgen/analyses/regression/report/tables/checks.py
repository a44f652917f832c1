"""The appendix's tables of diagnostic statistics and of single cases."""

from collections.abc import Callable

from reportgen import limits
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.tables.effects import in_model
from reportgen.apa import numbers
from reportgen.apa.level_names import level_label
from reportgen.apa.notation import degrees_of_freedom
from reportgen.apa.table_parts import Field, Line, column, table_of
from reportgen.apa.wording import axis_label, measured_in
from reportgen.document.inlines import Content, fill, joined, run
from reportgen.document.nodes import Table
from reportgen.errors import refusal
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats


def diagnostics_table(models: list[Model]) -> Table | None:
    models = [model for model in models if model.design.columns and not model.result.perfect]
    if not models:
        return None
    notation, results = models[0].notation, [model.result for model in models]

    def number(header: str, value: Callable[[Model], float | None]) -> Field[Model]:
        return Field(
            column(header), lambda model: "" if (found := value(model)) is None else notation.number(found)
        )

    def of_test(
        header: str, spanner: str, pick: Callable[[Model], Test | None], text: Callable[[Test], str]
    ) -> Field[Model]:
        return Field(column(header, spanner), lambda model: text(test) if (test := pick(model)) else "")

    shape: Callable[[Model], Test | None] = lambda model: model.result.diagnostics.shapiro_wilk  # noqa: E731
    spread: Callable[[Model], Test | None] = lambda model: model.result.diagnostics.breusch_pagan  # noqa: E731
    fields = [
        number("Max. *D*", lambda model: model.result.diagnostics.max_cooks_distance),
        number("Max. VIF", _largest_inflation),
        of_test(
            "*W*",
            "Shapiro–Wilk",
            shape,
            lambda test: numbers.bounded(test.value, numbers.short_of_one(test.value, 3)),
        ),
        of_test("*p*", "Shapiro–Wilk", shape, notation.p),
        of_test("χ^2^", "Breusch–Pagan", spread, lambda test: notation.number(test.value)),
        of_test("*df*", "Breusch–Pagan", spread, degrees_of_freedom),
        of_test("*p*", "Breusch–Pagan", spread, notation.p),
        number(
            "Dispersion", lambda model: None if model.arrays.happens_once else model.result.fit.dispersion
        ),
    ]
    pinned = [model for model in models if model.result.diagnostics.max_leverage == 1]
    repeated = len({model.heading for model in models}) < len(models)
    return table_of(
        "diagnostic statistics",
        "Model",
        fields,
        [
            Line(f"{model.outcome.label}: {model.heading}" if repeated else model.heading, model)
            for model in models
        ],
        fill(
            "*D* = Cook’s distance{}{}.",
            ", not scaled for overdispersion"
            if any(result.fit.dispersion and result.robust_because for result in results)
            else "",
            ", of whole units in a mixed model" if any(result.random for result in results) else "",
        )
        if any(result.diagnostics.max_cooks_distance is not None for result in results)
        else None,
        fill(
            "In {}, the maximum omits observations with a leverage of 1, which have no *D*.", names_of(pinned)
        )
        if pinned
        else None,
        "VIF = variance inflation factor of the centered terms, per degree of freedom."
        if any(map(_largest_inflation, models))
        else None,
        *(_proportional_odds(model) for model in models if model.result.diagnostics.proportional_odds),
        fill("Dispersion = Pearson χ^2^/*df*.")
        if any(each.result.fit.dispersion and not each.arrays.happens_once for each in models)
        else None,
    )


def _proportional_odds(model: Model) -> Content:
    names = {term.key: model.term_name(term) for term in model.design.formula.terms}
    tests = (model.result.diagnostics.proportional_odds or {}).items()
    parts = [
        fill("for {}, {}", names.get(key, key), model.notation.test(test)) for key, test in tests if test
    ]
    return (
        fill("Brant’s tests of proportional odds in {}: {}.", model.full_name, joined("; ", parts))
        if parts
        else ()
    )


def _largest_inflation(model: Model) -> float | None:
    vif, terms = model.result.diagnostics.vif, model.design.formula.terms
    return (
        max(vif[term.key] ** (1 / len(model.design.columns_of(term))) for term in terms)
        if len(vif) > 1
        else None
    )


def casewise_table(models: list[Model]) -> Table | None:
    first, context = models[0], models[0].context
    if not context.spec.report.casewise or first.arrays.predicted is None:
        return None
    if first.result.n > limits.CASEWISE_ROWS:
        raise refusal(
            f"A casewise table of {first.result.n:,} rows is past the limit of {limits.CASEWISE_ROWS:,}.",
            "Remove 'casewise'.",
            context.study.place("report", "casewise"),
        )

    def field(
        header: Content, name: str, values: Floats, spanner: str = "", as_levels: bool = False
    ) -> Field[int]:
        variable, decimals = first.variable(name), context.decimals(name)
        if as_levels and variable.levels:
            return Field(column(header), lambda row: level_label(variable, variable.levels[int(values[row])]))
        return Field(column(header, spanner), lambda row: numbers.fixed(values[row], decimals))

    outcome, predictors = first.outcome.id, first.design.formula.predictors
    observed = first.arrays.values(outcome)
    fields = [
        field(run(axis_label(first.variable(name))), name, first.arrays.values(name), as_levels=True)
        for name in predictors
        if len(predictors) == 1
    ]
    fields.append(field("Observed", outcome, observed))
    for model in models:
        predicted, spanner = model.arrays.predicted, model.heading if len(models) > 1 else ""
        assert predicted is not None
        fields += [
            field("Predicted", outcome, predicted, spanner),
            field("Residual", outcome, observed - predicted, spanner),
        ]
    return table_of(
        f"observed, predicted, and residual values of {first.outcome.label}"
        + (in_model(first) if len(models) == 1 else ""),
        "Data row",
        fields,
        [Line(context.data_row(case), row) for row, case in enumerate(first.arrays.cases.tolist())],
        f"Values are {measured_in(first.outcome.unit)}." if first.outcome.unit else None,
        "A residual is the observed minus the predicted value.",
        "Predictions of a log-transformed outcome are geometric means."
        if any(model.log_outcome for model in models)
        else None,
        "An aggregated observation has the number of its first row." if context.spec.data.aggregate else None,
    )
