"""The table that compares models."""

from collections.abc import Callable

from reportgen.analyses.comparison.results import ComparisonResult
from reportgen.analyses.regression.report.measures import headline_measures, measure_value
from reportgen.analyses.regression.report.model import Model
from reportgen.apa import numbers
from reportgen.apa.notation import TEST_SYMBOLS, degrees_of_freedom
from reportgen.apa.table_parts import Field, Line, column, interval_column, table_of
from reportgen.apa.wording import measured_in, sentence_case
from reportgen.document.inlines import fill, run
from reportgen.document.nodes import Table
from reportgen.families.vocabulary import FitMeasure
from reportgen.stats.results import Test


def _measure_field(measure: FitMeasure) -> Field[Model]:
    return Field(column(sentence_case(fill(measure.symbol))), lambda model: measure_value(model, measure))


def _step_fields(result: ComparisonResult, first: Model) -> list[Field[Model]]:
    names = {step.test.name for step in result.steps.values() if step.test}
    symbol, notation = (
        TEST_SYMBOLS.get(names.pop(), ()) if len(names) == 1 else run("Statistic"),
        first.notation,
    )

    def of_test(text: Callable[[Test], str]) -> Callable[[Model], str]:
        return lambda model: text(step.test) if (step := result.steps.get(model.id)) and step.test else ""

    def gain(model: Model) -> str:
        step = result.steps.get(model.id)
        return notation.bounded(step.delta_r2) if step and step.delta_r2 is not None else ""

    return [
        Field(column("Δ*R*^2^", "Change"), gain),
        Field(
            column(symbol, "Change"),
            of_test(lambda test: "" if test.name == "bootstrap" else notation.number(test.value)),
        ),
        Field(interval_column(fill("*df*"), "Change"), of_test(degrees_of_freedom)),
        Field(column("*p*", "Change"), of_test(notation.p)),
    ]


def comparison_table(models: list[Model], result: ComparisonResult) -> Table:
    first, notation, found = models[0], models[0].notation, result.models
    logged, with_errors = (
        any(model.log_outcome for model in models),
        any(each.loo_rmse for each in found.values()),
    )
    decimals, units = (
        first.context.decimals(first.outcome.id),
        "Original units" if len({model.log_outcome for model in models}) > 1 else "",
    )
    measures = {key: measure for model in models for key, measure in headline_measures(model).items()}
    fields = [*map(_measure_field, measures.values()), *_step_fields(result, first)]
    if result.best:
        fields += [
            Field(column("AICc"), lambda model: notation.number(found[model.id].aicc)),
            Field(column("ΔAICc"), lambda model: notation.number(found[model.id].delta_aicc)),
            Field(column("*w*"), lambda model: numbers.weight(found[model.id].weight or 0)),
        ]
    mixed_scales = logged and with_errors and len({model.design.formula.outcome for model in models}) > 1
    if mixed_scales:
        fields.append(
            Field(column("*R*^2^", units), lambda model: notation.bounded(found[model.id].r2_original))
        )
    if with_errors:
        fields.append(
            Field(
                column("RMSE", units),
                lambda model: (
                    numbers.DASH
                    if (error := found[model.id].loo_rmse) is None
                    else numbers.fixed(error, decimals)
                ),
            )
        )
    suffix = " model" if all(model.heading.endswith(" model") for model in models) else ""
    unit = f", {measured_in(first.outcome.unit)}" if first.outcome.unit else ""
    left_out = first.units(first.spec.cluster).singular if first.spec.cluster else first.context.row.singular
    return table_of(
        f"comparison of the models of {first.outcome.label}",
        "Model",
        fields,
        [Line(model.heading.removesuffix(suffix), model) for model in models],
        fill("*N* = {}.", f"{result.n:,}"),
        "Each change is tested against the model in the row above." if result.nested else None,
        fill(
            "AICc = corrected Akaike information criterion (lower is better); ΔAICc = difference "
            "from the lowest; *w* = AICc weight."
        )
        if result.best
        else None,
        "Criteria are from fits by maximum likelihood."
        if result.best and any(model.result.random or model.spec.time for model in models)
        else None,
        f"RMSE = root mean squared error in predicting each {left_out} from the others{unit}."
        if with_errors
        else None,
        fill(
            "The first *R*^2^ is on each model’s own scale and is not comparable across scales. For a log-transformed "
            "outcome, {}values in original units use Duan’s smearing estimate.",
            "AICc includes the Jacobian of the transformation, and " if result.best else "",
        )
        if mixed_scales
        else fill(
            "*R*^2^ is on the log scale, and {} on the original one, with Duan’s smearing for predictions.",
            "AICc and RMSE are" if result.best else "RMSE is",
        )
        if logged and with_errors
        else None,
        fill("A negative *R*^2^ means predictions worse than the mean.")
        if mixed_scales and any((each.r2_original or 0) < 0 for each in found.values())
        else None,
    )
