"""The tables of means, probabilities and predictions, in the outcome's units."""

from collections.abc import Iterator, Mapping
from itertools import product

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.effects import in_model
from reportgen.analyses.regression.report.tables.entries import random_note
from reportgen.analyses.regression.results import FittedValue, ObservedGroup, Prediction
from reportgen.apa import level_names, numbers, wording
from reportgen.apa.notation import Printed, limits_of
from reportgen.apa.table_parts import Field, Line, column, interval_column, table_of
from reportgen.data.dataset import Level, Variable
from reportgen.document.inlines import Content, fill, joined, run, series
from reportgen.document.nodes import Inlines, Table

_Group = tuple[ObservedGroup, FittedValue]


def _printed(model: Model, value: FittedValue) -> Printed:
    return sizes.printed_fitted(model, value.estimate, value.ci)


def _units_note(model: Model) -> str:
    unit = (
        f" {wording.measured_in(model.outcome.unit)}"
        if model.outcome.unit and model.outline.outcome_kind == "measure"
        else ""
    )
    if model.log_outcome:
        undone = (
            f" They are those of {model.response}, with the constant removed again."
            if model.design.formula.outcome.shift
            else ""
        )
        return f"{f'Values are{unit}. ' if unit else ''}The model’s estimates are geometric means.{undone}"
    return f"Values are{unit}." if unit else ""


def _group_lines(model: Model, by_cell: bool) -> Iterator[Line[_Group]]:
    """With `by_cell`, crossed factors have their cells alone, unless those are many and their interaction is null."""
    cells = model.result.cell_means
    if by_cell:
        telling = {key: each for key, each in cells.items() if not model.is_idle(key.split(","))}
        cells = {
            key: each
            for key, each in telling.items()
            if not any(set(key.split(",")) < set(other.split(",")) for other in telling)
        }
    crossed = {name for key in cells for name in key.split(",")} if by_cell else set()
    found = cells | {key: each for key, each in model.result.marginal_means.items() if key not in crossed}
    found = found if by_cell else model.result.marginal_means | cells
    focal = {
        key: means for key, means in found.items() if set(key.split(",")) & set(model.outline.focus)
    } or found
    for key, means in focal.items():
        factors = [model.variable(name) for name in key.split(",")]
        if len(focal) > 1:
            yield Line(" × ".join(factor.label for factor in factors))
        combinations = product(*(factor.levels for factor in factors))
        for levels, (cell, mean) in zip(combinations, means.items(), strict=True):
            indent, last = int(len(focal) > 1), factors[-1]
            if len(factors) > 1 and levels[-1] == last.levels[0]:
                heads = zip(factors[:-1], levels, strict=False)
                label = "; ".join(_heading(each, level) for each, level in heads)
                yield Line(label, indent=indent)
            item = model.result.groups[key][cell], mean
            yield Line(level_names.level_label(last, levels[-1]), item, indent + (len(factors) > 1))


def _heading(factor: Variable, level: Level) -> str:
    label = level_names.level_label(factor, level)
    words = {word for each in factor.levels for word in each.label.casefold().split()}
    return label if factor.label.casefold().split()[-1] in words else f"{factor.label}: {label}"


def means_table(model: Model) -> Table | None:
    if model.result.probabilities:
        return _probability_table(model)
    lines = list(_group_lines(model, model.outline.is_experiment))
    if not lines:
        return None
    groups, decimals = [line.item for line in lines if line.item], model.context.decimals(model.outcome.id)
    if model.log_outcome:  # its groups can lie orders of magnitude apart
        decimals = max(decimals, *(_printed(model, mean).decimals for _, mean in groups))
    as_observed = all(
        group.mean is not None and abs(group.mean - mean.estimate) <= 1e-6 * (group.sd or 1)
        for group, mean in groups
    )

    def observed(value: float | None) -> str:
        return "" if value is None or model.spec.exposure else numbers.fixed(value, decimals)

    shown = {name for term in model.outline.focal_terms.values() for name in term.variables}
    factors = [name for name in model.result.marginal_means if name in shown] or list(
        model.result.marginal_means
    )
    averaging = conditions.averaged_over(model, *factors)
    cells = [key.split(",") for key in model.result.cell_means if set(key.split(",")) == set(factors)]
    cells = [names for names in cells if not model.is_idle(names)]
    is_one_block = len(factors) == 1 or bool(cells and model.outline.is_experiment)
    if not is_one_block:
        averaging = run("Each estimate is averaged over the other predictors.")
    is_moved = any(observed(group.geometric_mean) != observed(mean.estimate) for group, mean in groups)
    spanner = "" if as_observed else "Adjusted" if averaging and _has_covariates(model) else "Estimated"
    header = "Rate" if model.spec.exposure else "Geometric *M*" if model.log_outcome else "*M*"
    header = "Probability" if model.outline.vocabulary.is_probability else header
    fields = [
        Field[_Group](column("*n*"), lambda item: f"{item[0].n:,}"),
        Field[_Group](column("Events"), lambda item: "" if item[0].events is None else f"{item[0].events:,}"),
        Field[_Group](column("*M*", spanner and "Observed"), lambda item: observed(item[0].mean)),
        Field[_Group](column("*SD*", spanner and "Observed"), lambda item: observed(item[0].sd)),
        Field[_Group](
            column("Geometric *M*", "Observed"),
            lambda item: observed(item[0].geometric_mean) if is_moved else "",
        ),
        Field[_Group](
            column(header, spanner), lambda item: "" if as_observed else _printed(model, item[1]).value
        ),
        Field[_Group](
            interval_column(model.notation.ci_heading, spanner),
            lambda item: _printed(model, item[1]).interval,
        ),
    ]
    labels = [model.variable(name).label for name in factors]
    return table_of(
        fill("{} by {}{}", model.fitted_name, series(labels), in_model(model)),
        wording.sentence_text(model.variable((cells[0] if cells else factors)[-1]).label)
        if is_one_block
        else "Group",
        fields,
        lines,
        _units_note(model),
        "The adjusted means equal the observed ones." if as_observed and model.outline.covariates else None,
        None if as_observed else averaging,
        f"CI = {model.band_method}confidence interval, from the model.",
        *_covariate_notes(model),
        random_note(model) if model.outline.is_experiment else None,
    )


def _has_covariates(model: Model) -> bool:
    return bool(model.outline.covariates) or not model.outline.is_experiment


def _covariate_notes(model: Model) -> Iterator[Inlines]:
    """An analysis of covariance has no table of coefficients to give these."""
    covariates = (key for key in model.result.effects if key not in model.outline.focal_terms)
    for key in covariates if model.outline.is_experiment and not model.result.random else ():
        term, effect = model.outline.effect_terms[key], model.result.effects[key]
        if len(term.parts) == 1 and (whole := model.result.curve_tests.get(term.variables[0])):
            if term.is_main:
                yield fill("For the curve of {}, {}.", model.variable(key).label, model.notation.test(whole))
        elif effect.per_step and effect.step:
            per = sizes.step_words(model, key, effect.step)
            qualifier = "average " if model.is_averaged(term) else ""
            size = sizes.stated(model, effect.per_step, fill("*b*"), per, qualifier, signed=True)
            yield fill(
                "For {}, {}.",
                model.variable(key).label,
                joined(", ", [size, sizes.tested(model, effect.per_step)]),
            )
        elif term.is_main and (gap := sizes.single(effect)) and not model.is_averaged(term):
            label = level_names.directed_label(model.variable(key), model.design.reference(key))
            size = sizes.stated(model, gap, fill("*b*"), signed=True)
            yield fill("For {}, {}.", label, joined(", ", [size, sizes.tested(model, gap)]))
        elif effect.test:
            name = model.term_name(term) if term.is_main else model.effect_name(term)
            yield fill("For {}, {}.", name, model.notation.test(effect.test))


def _probability_table(model: Model) -> Table:
    lines: list[Line[Mapping[str, FittedValue]]] = []
    for name in model.outline.focus:
        variable = model.variable(name)
        lines.append(Line(variable.label))
        for key, found in model.result.probabilities[name].items():
            if variable.levels:
                lines.append(Line(level_names.level_label(variable, model.level(name, key)), found, 1))
            elif key != "mean":
                lines.append(
                    Line(
                        f"{key} ({model.context.setting(name, model.result.probed_values[name][key])})",
                        found,
                        1,
                    )
                )

    needed = (_printed(model, each).decimals for line in lines for each in (line.item or {}).values())
    decimals = min(max(needed), model.notation.decimals + 1)

    def field(key: str, label: str) -> Field[Mapping[str, FittedValue]]:
        def cell(found: Mapping[str, FittedValue]) -> str:
            value, *limits = (
                sizes.probability(each, decimals)
                for each in (found[key].estimate, *(limits_of(found[key].ci) or ()))
            )
            return f"{value} [{', '.join(limits)}]" if limits else value

        return Field(interval_column(wording.sentence_text(label)), cell)

    return table_of(
        f"predicted {model.fitted_name}{in_model(model)}",
        "Predictor",
        [field(level.key, level.label) for level in model.outcome.levels],
        lines,
        conditions.odds_note(model),
        f"Brackets hold {model.band_method}{model.notation.percent_level()} confidence intervals.",
        conditions.averaged_over(model, *model.outline.focus)
        if len(model.outline.focus) == 1
        else "Each estimate is averaged over the other predictors.",
        conditions.probing_note(model, model.outline.focus, rounded=True),
    )


def prediction_table(model: Model) -> Table | None:
    predictions, level = model.result.predictions, model.notation.percent_level()
    if not predictions:
        return None

    def setting(name: str) -> Field[Prediction]:
        variable = model.variable(name)
        header = (interval_column if variable.kind != "numeric" else column)(
            run(wording.axis_label(variable))
        )
        return Field(header, lambda found: conditions.setting_name(model, name, found.at[name]))

    def marked(found: Prediction) -> Content:
        marks = ",".join(
            mark for mark, applies in (("a", found.extrapolated), ("b", found.impossible)) if applies
        )
        return run(_printed(model, found).value, fill(f"^{marks}^") if marks else "")

    fields = [
        *map(setting, predictions[0].at),
        Field[Prediction](
            interval_column("Category"),
            lambda found: model.level(model.outcome.id, found.category).label if found.category else "",
        ),
        Field(column("Estimate"), marked),
        Field[Prediction](interval_column(f"{level} CI"), lambda found: _printed(model, found).interval),
        Field[Prediction](
            interval_column(f"{level} PI"),
            lambda found: text.interval if (text := conditions.printed_new_value(model, found)) else "",
        ),
    ]
    lowest, highest = model.outcome.range
    ends = [
        end
        for found in predictions
        for interval in (found.ci, found.prediction_interval)
        if interval
        for end in (interval.low, interval.high)
    ]
    overshoots = not predictions[0].category and any(
        (lowest is not None and end < lowest) or (highest is not None and end > highest) for end in ends
    )
    each_setting = len(predictions) // len(model.spec.predict)
    return table_of(
        f"predicted {model.outcome.label if model.spec.exposure else model.fitted_name}{in_model(model)}",
        "Setting",
        fields,
        [Line(str(index // each_setting + 1), found) for index, found in enumerate(predictions)],
        _units_note(model),
        f"CI = {model.band_method}confidence interval of the estimate.",
        "PI = prediction interval for one new observation."
        if any(found.prediction_interval for found in predictions)
        else None,
        "Intervals are not cut off at the limits of the possible range." if overshoots else None,
        fill("^a^ Beyond the observed predictors.")
        if any(found.extrapolated for found in predictions)
        else None,
        fill("^b^ Outside the possible range of the outcome.")
        if any(found.impossible for found in predictions)
        else None,
    )
