"""Says at what values of the other predictors an estimate applies."""

from collections.abc import Iterable
from dataclasses import replace

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.sizes import printed_fitted
from reportgen.analyses.regression.results import ChangedFollowUp, Prediction, Probe
from reportgen.apa import group_names, level_names, nouns, numbers, wording
from reportgen.apa.notation import Printed
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines, plain_text
from reportgen.formula.terms import LOGARITHMS, Part, Term

_POSITIONS = {"low": "low", "mean": "average", "high": "high"}
_LONG_TAIL = 0.5  # the SD of a random effect on the log scale
_LONGEST_SETTING = 12  # characters
_NEARLY_ALL = 0.99  # of the rows
_FAR_PAST = 0.2  # of the range


def origin(model: Model, part: Part) -> float:
    """The value of a variable at which its part is zero."""
    if part.centered:
        return model.result.centers[replace(part, power=1).key]
    return (1 if part.transform in LOGARITHMS else 0) - part.shift


def applies_within_data(model: Model, term: Term) -> bool:
    for part in model.design.conditions(term):
        described = model.context.results.descriptives[part.variable]
        if not model.variable(part.variable).levels and not (described.min or 0) <= origin(model, part) <= (
            described.max or 0
        ):
            return False
    return True


def higher_order_parts(model: Model) -> list[Part]:
    return [
        part
        for term in model.design.formula.terms
        for part in term.parts
        if len(term.parts) > 1 or part.power > 1
    ]


def condition(model: Model, parts: list[Part]) -> Inlines:
    """Where these parts are zero, as in: for the control group when age was at its mean (41.20 years)."""
    groups, values = dict[str, None](), dict[str, None]()
    for part in parts:
        variable = model.variable(part.variable)
        if variable.levels and not part.centered:
            groups[group_names.in_group(variable, model.design.reference(variable.id))] = None
        else:
            values[_zero_point(model, part)] = None
    return joined(" ", [series(groups), fill("when {}", series(values)) if values else ()])


def _zero_point(model: Model, part: Part) -> str:
    variable, at = model.variable(part.variable), origin(model, part)
    if part.centered:
        mean = {None: "mean", "sqrt": "mean on the square-root scale"}.get(part.transform, "geometric mean")
        return f"{variable.label} was at its {mean} ({model.context.measured(variable.id, at)})"
    described = model.context.results.descriptives[variable.id]
    outside = "" if (described.min or 0) <= at <= (described.max or 0) else " (outside the observed range)"
    return f"{variable.label} was {wording.quantity(numbers.as_typed(at), variable.unit)}{outside}"


def row_setting(model: Model, term: Term) -> Inlines:
    """Where a predictor's own coefficient applies, if that is short enough to follow its name in a table."""
    parts = model.design.conditions(term)
    if len(factors := [part for part in parts if model.variable(part.variable).levels]) == 1:
        # The note has the centres, but a row must not pass for all groups.
        parts = (
            factors
            if all(model.is_centered_in_table(each) for each in parts if each not in factors)
            else parts
        )
    if (
        len(term.parts) > 1
        or len(parts) != 1
        or parts[0].variable == term.variables[0]
        or (term.parts[0].power > 1 and not factors)
    ):
        return ()
    variable = model.variable(parts[0].variable)
    if model.is_centered_in_table(parts[0]):
        if parts[0].transform and not parts[0].is_unshifted_log:
            return fill(", at mean {}", model.part_name(parts[0].base))
        label = f"of {variable.label}" if variable.label.startswith(("mean ", "average ")) else variable.label
        return run(f", at {'geometric ' if parts[0].is_unshifted_log else ''}mean {label}")
    if variable.levels:
        return run(", ", group_names.in_group(variable, model.design.reference(variable.id)))
    return run(
        f", at {variable.label} = {wording.quantity(numbers.as_typed(origin(model, parts[0])), variable.unit)}"
    )


def averaged_over(model: Model, *varied: str) -> Inlines:
    """A note on what is done with the other predictors."""
    others = [model.variable(name) for name in model.design.formula.predictors if name not in varied]
    over_units = bool(model.result.random) and not model.is_measure
    is_spread = any(sd > _LONG_TAIL for each in model.result.random.values() for sd in each.sd.values())
    if not others and is_spread and model.outline.outcome_kind == "count":
        return fill(
            "Estimates are averaged over the random effects, whose long tail can put them above the observed means."
        )
    numbers = {name for name in varied if not model.variable(name).levels}
    if over_units and any(
        set(term.variables) & numbers for each in model.design.formula.random for term in each.terms
    ):
        rest = "the other predictors and " if others else ""
        return fill(
            "Estimates are averaged over {}the random effects, whose slopes can bend the average curve.", rest
        )
    if not others:
        return fill("Estimates are averaged over the random effects.") if over_units else ()
    names = [each.label for each in others] if len(others) < 4 else ["the other predictors"]
    named = series([*names, "the random effects"] if over_units else names)
    if model.spec.averaging == "equal" and any(each.levels for each in others):
        return fill("Estimates are averaged over {}, with equal weights for the levels of a factor.", named)
    return fill("Estimates are averaged over the sample’s values of {}.", named)


def odds_note(model: Model) -> str | None:
    if not model.rejected_odds:
        return None
    return "These probabilities assume proportional odds, which a test rejected, so they are approximate."


def probing_note(model: Model, names: Iterable[str], rounded: bool = False) -> Inlines:
    """Where the low and high values of these predictors lie."""
    numeric = [name for name in dict.fromkeys(names) if not model.variable(name).levels]
    transformed = [model.variable(name).label for name in numeric if model.design.bases(name)[0].transform]
    scale = fill(" (for {}, on the transformed scale)", series(transformed)) if transformed else ()
    whole = rounded and any(model.result.probed_values[name]["high"] % 1 == 0 for name in numeric)
    pattern = "Low and high values lie 1 *SD* from the mean{}, or at the end of the data if that is nearer{}."
    return (
        fill(pattern, scale, "; those of a short scale or small count are rounded outward" if whole else "")
        if numeric
        else ()
    )


def moderators(model: Model, *varied: str) -> list[str]:
    """The labels of the other variables that the first of these interacts with."""
    names = (
        name for term in model.design.formula.terms if varied[0] in term.variables for name in term.variables
    )
    return [model.variable(name).label for name in dict.fromkeys(names) if name not in varied]


def on_average(model: Model, name: str, or_else: str = "on average") -> str:
    others = moderators(model, name)
    if not others:
        return or_else
    # A ratio of mean counts would be another number.
    scale = " on the log scale" if model.outline.outcome_kind == "count" else ""
    apart = (model.variable(each).label for each in model.result.poor_overlap.get(name, ()))
    doubt = (
        " (which involves extrapolation)" if set(apart) & set(others) or _extends_a_curve(model, name) else ""
    )
    # Groups are compared at equal values of a number, which "averaged" alone would not show.
    rest = [model.variable(each) for each in model.design.formula.predictors if each != name]
    is_matched = (
        model.variable(name).levels and len(rest) == 1 and not (rest[0].levels or rest[0].within or scale)
    )
    verb = "adjusted for and averaged" if is_matched else "averaged"
    return (
        f"{verb}{scale} over {plain_text(series(map(wording.in_sentence, others)))}{doubt}"
        if len(others) < 3
        else "on average"
    )


def _extends_a_curve(model: Model, factor: str) -> bool:
    """Whether the average takes some group's own curve far past that group's data."""
    for found in (
        each for each in model.result.breakdowns if each.is_curves_by_group and each.by[0] == factor
    ):
        values, groups = model.arrays.values(found.of), model.arrays.values(factor)
        for index in range(len(model.variable(factor).levels)):
            own = values[groups == index]
            covered = ((own.min() <= values) & (values <= own.max())).mean()
            reach = max(own.min() - values.min(), values.max() - own.max()) / (values.max() - values.min())
            if covered < _NEARLY_ALL and reach > _FAR_PAST:
                return True
    return False


def _at_value(model: Model, name: str, position: str, value: float, named: bool) -> str:
    label, measured = wording.in_sentence(model.variable(name).label), model.context.setting(name, value)
    if model.context.is_calendar(name):
        return f"around {measured}"
    # On a transformed scale the centre is not the mean of the sample's table.
    words = "middle" if position == "mean" and model.design.bases(name)[0].transform else _POSITIONS[position]
    return f"at {words} values{f' of {label}' if named else ''} ({measured})"


def where(
    model: Model, probe: Probe | ChangedFollowUp, named: bool = True, among_groups: bool = False
) -> str:
    """In the control group; at low values of support (3.20). A moderator that was just `named` is not again.

    `among_groups` is for a sentence that compares other groups.
    """
    levels = [
        (model.variable(name), model.level(name, key))
        for name, key in probe.positions.items()
        if name not in probe.values
    ]
    named = named or len(probe.positions) > 1
    places = [
        _at_value(model, name, probe.positions[name], value, named) for name, value in probe.values.items()
    ]
    if len(levels) > 1:
        first, *others = (group_names.in_group(*each) for each in levels)
        has_with = first.startswith("with ")
        others = [
            f"and {each.removeprefix('with ')}" if has_with and each.startswith("with ") else each
            for each in others
        ]
        places.insert(0, " ".join([first, *others]))
    elif levels:
        places.insert(0, (group_names.within_group if among_groups else group_names.in_group)(*levels[0]))
    return (" and " if len(probe.values) > 1 else " ").join(places)


def group_of(model: Model, probe: Probe) -> str:
    """Whose curve it is, if it has a moderator. The curve's own predictor comes last."""
    positions = dict(list(probe.positions.items())[:-1])
    values = {name: value for name, value in probe.values.items() if name in positions}
    return where(model, replace(probe, positions=positions, values=values))


def stretch(model: Model, probe: Probe, named: bool = False) -> str:
    """From 2 to 10 days; if `named`, as age went from 2 to 10 days."""
    *_, (name, start) = probe.values.items()
    return span(model, name, start, probe.until or 0, named)


def span(model: Model, name: str, start: float, end: float, named: bool) -> str:
    low, high = (model.context.setting(name, each) for each in (start, end))
    variable = model.variable(name)
    if variable.unit and high.endswith(f" {variable.unit}"):
        low = low.partition(" ")[0]
        if variable.unit.startswith("per "):  # the step beside it has this unit
            high = high.removesuffix(f" {variable.unit}")
    is_named = named and not model.context.is_calendar(name)
    return f"{f'as {wording.in_sentence(variable.label)} went ' if is_named else ''}from {low} to {high}"


def probe_name(model: Model, probe: Probe) -> str:
    """For a row of a table."""
    names = []
    for name, position in probe.positions.items():
        variable = model.variable(name)
        if position == "stretch" and name in probe.values:
            is_unclear = len(probe.values) > 1  # it could be the moderator's
            names.append(f"{variable.label} {stretch(model, probe)}" if is_unclear else stretch(model, probe))
        elif name in probe.values:
            measured = model.context.measured(name, probe.values[name])
            names.append(
                measured
                if model.context.is_calendar(name)
                else f"{_POSITIONS[position]} {variable.label} ({measured})"
            )
        else:
            names.append(level_names.level_name(variable, model.level(name, position)))
    return ", ".join(names)


def setting_name(model: Model, name: str, value: float | str) -> str:
    variable = model.variable(name)
    if isinstance(value, str):
        return level_names.level_label(variable, model.level(name, value))
    if model.context.is_year(name):
        return f"{value:g}"
    typed = numbers.as_typed(value)
    return typed if len(typed) < _LONGEST_SETTING else numbers.fixed(value, model.context.decimals(name))


def setting_words(model: Model, prediction: Prediction) -> Inlines:
    parts = []
    for name, value in prediction.at.items():
        variable = model.variable(name)
        was = "were" if nouns.is_plural(variable.label) else "was"
        setting = wording.quantity(setting_name(model, name, value), variable.unit)
        parts.append(
            f"{variable.label} {was} {group_names.as_predicate(setting) if variable.levels else setting}"
        )
    return series(parts)


def printed_new_value(model: Model, prediction: Prediction) -> Printed | None:
    """The prediction interval, whose limits for a count are whole numbers."""
    interval = prediction.prediction_interval
    if interval and model.outline.outcome_kind == "count":
        return Printed("", (numbers.fixed(interval.low, 0), numbers.fixed(interval.high, 0)), 0)
    return printed_fitted(model, prediction.estimate, interval) if interval else None
