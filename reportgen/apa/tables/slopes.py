"""The table of simple slopes."""

from collections.abc import Iterator

from reportgen.analysis.results import Coefficient
from reportgen.analysis.slopes import Slope, requested_slopes
from reportgen.apa import numbers, wording
from reportgen.apa.conditions import other_moderators
from reportgen.apa.notation import equals
from reportgen.apa.subjects import Model
from reportgen.apa.tables.coefficient_notes import logarithm_note
from reportgen.apa.tables.estimates import estimate_cells, estimate_columns, key_note, star_note
from reportgen.apa.tables.layout import row, stub, table
from reportgen.document.inlines import Content, fill, run
from reportgen.document.nodes import Inlines, Table, plain_text

_POINTS = {"low": fill("*M* − 1 *SD*"), "mean": fill("*M*"), "high": fill("*M* + 1 *SD*")}


def slope_name(model: Model, slope: Slope) -> Inlines:
    variable = model.design.variables[slope.of.variable]
    if not slope.level:
        return fill("slope of {}", model.part_name(slope.of))
    groups = (
        wording.group_name(variable, level) for level in (slope.level, model.design.reference(variable.id))
    )
    return fill("difference between {} and {}", *groups)


def probed(model: Model, slope: Slope) -> Iterator[tuple[str, Inlines, float, Coefficient]]:
    """The key, name, moderator value and estimate of each point to report."""
    result = model.result.simple_slopes[slope.key][slope.by.variable]
    moderator = model.design.variables[slope.by.variable]
    if result.moderator_values is None:
        for index, level in enumerate(moderator.levels):
            yield level.key, run(wording.level_label(moderator, level)), index, result.at[level.key]
        return
    observed = {key: value for key, value in result.moderator_values.items() if key not in _POINTS}
    for key, value in (observed or result.moderator_values).items():
        name = run(wording.quantity(numbers.as_typed(value), moderator.unit))
        if not observed:
            name = equals(_POINTS[key], model.subject.measured(moderator.id, value))
        yield key, name, value, result.at[key]


def slope_table(model: Model) -> Table:
    rows, estimates, notes = [], [], list[Content]()
    for slope in requested_slopes(model.fitted):
        moderator = model.design.variables[slope.by.variable]
        rows.append(row(fill("{}, by {}", slope_name(model, slope), moderator.label), role="heading"))
        for _, name, value, estimate in probed(model, slope):
            rows.append(row(name, *estimate_cells(model, estimate), indent=1))
            estimates.append(estimate)
            if not moderator.values.min() <= value <= moderator.values.max():
                notes.append(
                    f"The value {plain_text(name)} lies outside the observed range of {moderator.label}."
                )
        if slope.by.transform:
            notes.append(
                f"The mean and standard deviation of {moderator.label} are taken on its transformed scale."
            )
        if held := other_moderators(model, slope):
            notes.append(fill("The {} is taken {}.", slope_name(model, slope), held))
        notes.append(logarithm_note(model, slope.of))
    return table(
        f"Simple slopes in {model.name}",
        [stub("Moderator"), *estimate_columns(model)],
        rows,
        f"The outcome is {model.scale_name}.",
        key_note(model, {model.interval_method}),
        *notes,
        probability_note=star_note(model, estimates),
    )
