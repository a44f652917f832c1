"""Several outcomes that are compared across the groups of one factor."""

from functools import partial
from itertools import product

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.cells import (
    Cells,
    Digits,
    difference_cells,
    difference_fields,
    estimate_fields,
    within,
)
from reportgen.analyses.regression.report.tables.coefficient_notes import units_notes
from reportgen.analyses.regression.report.tables.effects import adjustment_notes, contrast_lines, versus
from reportgen.analyses.regression.results import Coefficient, Effect
from reportgen.apa import level_names, numbers, wording
from reportgen.apa.notation import degrees_of_freedom
from reportgen.apa.table_parts import Field, Line, column, interval_column, table_of
from reportgen.document.inlines import fill, run, series
from reportgen.document.nodes import Inlines, Table

_MOST_LEVELS = 6


def compares_outcomes(group: Group) -> bool:
    """Whether the groups' means and one test for each outcome tell all."""
    factor = next(iter(group.first.outline.focus), "")
    return group.is_of_experiments and all(
        list(model.outline.focal_terms) == [factor]
        and len(model.variable(factor).levels) <= _MOST_LEVELS
        and model.variable(factor).levels == group.first.variable(factor).levels
        and (model.log_outcome == group.first.log_outcome or len(model.variable(factor).levels) > 2)
        and not model.spec.predict
        and all(each.compare != "weights" for each in model.result.contrast_sets.values())
        for model in group.models
    )


def focal_effect(model: Model) -> Effect:
    return model.result.effects[model.outline.focus[0]]


def _mean_and_sd(model: Model, place: tuple[str, str], adjusted_mean: float | None = None) -> str:
    found, decimals = model.result.groups[place[0]][place[1]], model.context.decimals(model.outcome.id)
    mean = (found.mean or 0) if adjusted_mean is None else adjusted_mean
    sd = numbers.DASH if found.sd is None else numbers.fixed(found.sd, decimals)
    return f"{numbers.fixed(mean, decimals)} ({sd})"


def outcomes_table(group: Group) -> Table:
    first = group.first
    factor = first.variable(first.outline.focus[0])
    adjusted = len(first.design.formula.predictors) > 1
    has_adjusted_means = adjusted and not any(model.log_outcome for model in group.models)
    are_geometric = all(model.design.formula.outcome.is_unshifted_log for model in group.models)

    def cell(key: str, model: Model) -> str:
        if are_geometric:  # as the tests are
            fitted = model.result.marginal_means[factor.id][key]
            printed = sizes.printed_fitted(model, fitted.estimate, fitted.ci)
            return f"{printed.value} {printed.interval}"
        adjusted_mean = model.result.marginal_means[factor.id][key].estimate if has_adjusted_means else None
        return _mean_and_sd(model, (factor.id, key), adjusted_mean)

    means = [
        Field[Model](
            interval_column(wording.sentence_case(level_names.level_label(factor, level))),
            partial(cell, level.key),
        )
        for level in factor.levels
    ]
    is_reduced = any(model.result.n < group.context.results.data.rows_analysed for model in group.models)

    def group_sizes(model: Model) -> str:
        return (
            ", ".join(f"{each.n:,}" for each in model.result.groups[factor.id].values()) if is_reduced else ""
        )

    two = len(factor.levels) == 2
    tests, notes = _difference_columns(group) if two else _joint_columns(group)
    level = first.notation.percent_level()
    if are_geometric:
        cells = fill(
            "{}geometric means, with {} confidence intervals", "adjusted " if adjusted else "", level
        )
    else:
        cells = fill("adjusted *M* (observed *SD*)" if has_adjusted_means else "*M* (*SD*)")
    return table_of(
        f"{'geometric means' if are_geometric else 'means, standard deviations,'} and tests by {factor.label}",
        "Outcome",
        [Field[Model](interval_column(fill("*n* per group")), group_sizes), *means, *tests],
        [Line(model.outcome.label, model) for model in group.models],
        fill("Values for the groups are {}.", cells),
        *units_notes(group.models),
        f"Means are unadjusted; {'comparisons and tests' if two else 'tests'} are adjusted for the covariates."
        if adjusted and not (has_adjusted_means or are_geometric)
        else None,
        *notes,
    )


def outcome_cells_table(group: Group) -> Table | None:
    """Of the cells, or else of each factor's levels."""
    first = group.first
    focus = set(first.outline.focus)
    keys = [key for key in first.result.groups if set(key.split(",")) == focus] or first.outline.focus
    if len(group.models) > _MOST_LEVELS:
        return None
    lines = list[Line[tuple[str, str]]]()
    for key in keys:
        factors = [first.variable(name) for name in key.split(",")]
        lines += [Line(factors[0].label)] if len(keys) > 1 else []
        cells = zip(product(*(each.levels for each in factors)), first.result.groups[key], strict=True)
        lines += (
            Line(", ".join(map(level_names.level_name, factors, levels)), (key, cell), int(len(keys) > 1))
            for levels, cell in cells
        )

    def sizes_of(place: tuple[str, str]) -> str:
        counts = sorted({each.result.groups[place[0]][place[1]].n for each in group.models})
        return f"{counts[0]:,}" + (f"–{counts[-1]:,}" if len(counts) > 1 else "")

    count = Field[tuple[str, str]](column("*n*"), sizes_of)
    means = (
        Field(interval_column(wording.axis_label(each.outcome)), partial(_mean_and_sd, each))
        for each in group.models
    )
    return table_of(
        fill(
            "means and standard deviations by {}",
            series(first.variable(name).label for name in first.outline.focus),
        ),
        "Group",
        [count, *means],
        lines,
        fill(
            "Values are observed *M* (*SD*){}.",
            ", before transformation" if any(each.log_outcome for each in group.models) else "",
        ),
        "A range of sizes is over the outcomes."
        if len({each.result.n for each in group.models}) > 1
        else None,
    )


def _difference(model: Model) -> Coefficient:
    (found,) = (focal_effect(model).differences or {}).values()
    return found


def _cells(model: Model) -> Cells:
    return difference_cells(model, _difference(model), Digits.of(model, [_difference(model)]))


def _difference_columns(group: Group) -> tuple[list[Field[Model]], list[Inlines]]:
    first = group.first
    name = first.outline.focus[0]
    (level,) = focal_effect(first).differences or {}
    fields = [each for each in difference_fields(first, "Difference") if each.column != column("*SE*")]
    tests = (_difference(model).test for model in group.models)
    degrees = [degrees_of_freedom(test) for test in tests if test and test.name == "t"]
    listed = degrees[0] if len(set(degrees)) == 1 else fill("{}, in the order of the rows", series(degrees))
    subject = "Ratios of geometric means" if first.log_outcome else "Differences"
    return [within(field, _cells, "") for field in fields], [
        run(f"{subject} are {versus(first, name, level, first.design.reference(name).key)}."),
        run(f"CI = {first.interval_method}confidence interval."),
        fill("For *t*, *df* = {}.", listed) if degrees else (),
    ]


def _joint_columns(group: Group) -> tuple[list[Field[Model]], list[Inlines]]:
    first, notation = group.first, group.context.notation

    def statistic(model: Model) -> str:
        test = focal_effect(model).test
        return notation.number(test.value) if test else ""

    def degrees(model: Model) -> str:
        return degrees_of_freedom(test) if (test := focal_effect(model).test) else ""

    def eta2(model: Model) -> str:
        return "" if model.result.clusters else notation.explained(focal_effect(model).partial_eta2)

    fields = [
        Field[Model](column("Wald χ^2^" if first.result.inference == "bca" else "*F*"), statistic),
        Field[Model](interval_column(fill("*df*")), degrees),
        Field[Model](column("*p*"), lambda model: notation.p(focal_effect(model).test)),
        Field[Model](column(sizes.PARTIAL_ETA2), eta2),
    ]
    logged = [model.outcome.label for model in group.models if model.log_outcome]
    method = "bootstrap " if first.result.inference == "bca" else first.interval_method
    return fields, [
        run(f"These are {method}tests.") if method else (),
        fill("Tests of {} are on the log scale.", series(logged)) if logged else (),
        fill("{} = partial eta squared.", sizes.PARTIAL_ETA2) if eta2(first) else (),
    ]


def outcome_contrasts_table(group: Group) -> Table:
    models = [model for model in group.models if model.result.contrast_sets]
    first, lines = models[0], list[Line[Cells]]()
    logged = [model.outcome.label for model in models if model.log_outcome]
    for model in models:
        lines.append(Line(model.outcome.label))
        for key, described in model.result.contrast_sets.items():
            found = model.result.contrasts[key]
            digits = Digits.of(model, found.values())
            lines += (
                Line(line.label, difference_cells(model, line.item, digits), 1)
                for line in contrast_lines(model, described, found, headed=False)
                if line.item
            )
    return table_of(
        f"contrasts of the outcomes by {first.variable(first.outline.focus[0]).label}",
        "Contrast",
        estimate_fields(
            first, "Ratio" if len(logged) == len(models) else "Estimate" if logged else "Difference"
        ),
        lines,
        f"CI = {first.interval_method}confidence interval.",
        fill("Estimates for {} are ratios of geometric means.", series(logged)) if logged else None,
        *adjustment_notes(first),
    )
