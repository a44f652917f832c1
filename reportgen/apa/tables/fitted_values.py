"""The tables of marginal means and of predictions, in the outcome's units."""

from collections.abc import Iterator

from reportgen.analysis.results import FittedValue, Prediction
from reportgen.apa import numbers, wording
from reportgen.apa.conditions import held_constant
from reportgen.apa.notation import Printed
from reportgen.apa.subjects import Model
from reportgen.apa.tables.layout import column, interval_column, row, stub, table
from reportgen.document.inlines import fill, run, series
from reportgen.document.nodes import Table
from reportgen.stats.results import Interval


def printed_fitted(model: Model, estimate: float, interval: Interval | None) -> Printed:
    """In the outcome's units, at the outcome's precision; a probability has no leading zero."""
    values = (estimate, *((interval.low, interval.high) if interval else ()))
    decimals = (
        model.subject.decimals(model.outcome.id)
        if model.result.family == "linear"
        else model.notation.decimals
    )
    if model.result.family == "logistic":
        texts = [numbers.bounded(value, decimals) for value in values]
        step = 10.0**-decimals
        texts = [
            f"< {numbers.bounded(step, decimals)}"
            if v < step / 2
            else f"> {numbers.bounded(1 - step, decimals)}"
            if v >= 1 - step / 2
            else text
            for v, text in zip(values, texts, strict=True)
        ]
    else:
        decimals = (
            numbers.decimals_for(estimate, decimals) if model.fitted.input.is_multiplicative else decimals
        )
        texts = [numbers.fixed(value, decimals) for value in values]
    return Printed(texts[0], (texts[1], texts[2]) if interval else None, decimals)


def printed_prediction_interval(model: Model, prediction: Prediction) -> Printed | None:
    interval = prediction.prediction_interval
    if interval and model.result.family != "linear":
        return Printed("", (numbers.fixed(interval.low, 0), numbers.fixed(interval.high, 0)), 0)
    return printed_fitted(model, prediction.estimate, interval) if interval else None


def _cells(model: Model, value: FittedValue) -> list[str]:
    printed = printed_fitted(model, value.estimate, value.ci)
    return [printed.value, printed.interval]


def _units_note(model: Model) -> str:
    unit = (
        f" {wording.measured_in(model.outcome.unit)}"
        if model.outcome.unit and model.result.family == "linear"
        else ""
    )
    if model.log_outcome:
        shift = model.design.formula.outcome.shift
        undone = f" They are those of {model.response}, with the constant removed again." * bool(shift)
        return f"Estimates are geometric means{unit}, transformed back from the log scale.{undone}"
    return f"Estimates are{unit}." if unit else ""


def _groups_beyond_settings(model: Model) -> Iterator[str]:
    design = model.design
    held = [
        (design.variables[name].values, at)
        for name, at in design.typical.items()
        if not design.variables[name].levels
    ]
    for variable in (design.variables[name] for name in model.result.marginal_means):
        for index, level in enumerate(variable.levels):
            rows = variable.values == index
            if any(not values[rows].min() <= at <= values[rows].max() for values, at in held):
                yield wording.group_name(variable, level)


def means_table(model: Model) -> Table:
    rows, means = [], model.result.marginal_means
    for name, values in means.items():
        variable = model.design.variables[name]
        rows.append(row(variable.label))
        rows += [
            row(wording.level_label(variable, level), *_cells(model, values[level.key]), indent=1)
            for level in variable.levels
        ]
    logistic, beyond = model.result.family == "logistic", list(_groups_beyond_settings(model))
    averaged = (
        "Each factor’s estimates average equally over the levels of the others." if len(means) > 1 else None
    )
    interacting = any(
        len(term.parts) > 1 and set(term.variables) & set(means) for term in model.design.formula.terms
    )
    return table(
        f"Estimated marginal {'' if logistic else 'means of '}{model.fitted_name}"
        + (f" in {model.name}" if len(model.subject.models) > 1 else ""),
        [
            stub("Group"),
            column("Probability" if logistic else "*M*"),
            interval_column(model.notation.ci_heading),
        ],
        rows,
        _units_note(model),
        held_constant(model, *means),
        averaged,
        "Equal weights can put the estimates far from the observed proportions."
        if logistic and averaged
        else None,
        fill("These settings lie outside the values observed in {}.", series(beyond)) if beyond else None,
        "Because of the interaction, differences between groups depend on these settings."
        if interacting
        else None,
        f"CI = {model.band_method}confidence interval.",
    )


def setting_name(model: Model, name: str, value: float | str) -> str:
    variable = model.design.variables[name]
    if isinstance(value, str):
        return next(wording.level_label(variable, level) for level in variable.levels if level.key == value)
    typed = numbers.as_typed(value)
    return typed if len(typed) < 12 else numbers.fixed(value, model.subject.decimals(name))


def prediction_table(model: Model) -> Table:
    predictions, level = model.result.predictions, model.notation.percent_level()
    names = list(predictions[0].at)
    rows = []
    for index, prediction in enumerate(predictions, 1):
        interval = printed_prediction_interval(model, prediction)
        estimate, confidence = _cells(model, prediction)
        marks = ",".join("a" * prediction.extrapolated + "b" * prediction.impossible)
        settings = [setting_name(model, name, prediction.at[name]) for name in names]
        marked = run(estimate, fill(f"^{marks}^") if marks else "")
        rows.append(row(str(index), *settings, marked, confidence, interval.interval if interval else ""))
    settings_columns = [
        (interval_column if variable.levels else lambda header: column(run(header)))(
            wording.axis_label(variable)
        )
        for variable in (model.design.variables[name] for name in names)
    ]
    with_interval = any(prediction.prediction_interval for prediction in predictions)
    lowest, highest = model.outcome.range
    limits = [end for p in predictions for i in (p.ci, p.prediction_interval) if i for end in (i.low, i.high)]
    overshoots = any(
        (lowest is not None and end < lowest) or (highest is not None and end > highest) for end in limits
    )
    outcome = model.fitted_name if model.result.family == "logistic" else model.outcome.label
    return table(
        f"Predicted {outcome}" + (f" in {model.name}" if len(model.subject.models) > 1 else ""),
        [
            stub("Setting"),
            *settings_columns,
            column("Estimate"),
            interval_column(f"{level} CI"),
            interval_column(f"{level} PI"),
        ],
        rows,
        _units_note(model),
        f"CI = {model.band_method}confidence interval of the estimate"
        + ("; PI = prediction interval for one new observation." if with_interval else "."),
        "Intervals are not cut off at the limits of the possible range." if overshoots else None,
        fill("^a^ Beyond the observed predictors.") if any(p.extrapolated for p in predictions) else None,
        fill("^b^ Outside the possible range of the outcome.")
        if any(p.impossible for p in predictions)
        else None,
    )
