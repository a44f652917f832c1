"""The notes that let a table of coefficients stand alone."""

import math
from collections.abc import Collection, Iterator

from reportgen.analyses.regression.report import conditions
from reportgen.analyses.regression.report.equation import equation
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.measures import headline_measures
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.report.steps import (
    fold_name,
    is_elasticity,
    is_told_per_doubling,
    term_step,
)
from reportgen.analyses.regression.report.tables.cells import key_note
from reportgen.apa.wording import clauses, measured_in, sentence_case
from reportgen.document.inlines import Content, fill, run, series
from reportgen.document.nodes import Inlines, plain_text
from reportgen.formula.terms import LOGARITHMS, Part

_EQUATION_COEFFICIENTS = 3
_UNIT_STEPS = {"ln": "2.72-fold increase", "log2": "doubling", "log10": "tenfold increase"}


def notes(group: Group, headers: Collection[str]) -> Iterator[Content]:
    """`headers` are those of the table's columns, as plain text."""
    models, first = group.models, group.first
    if len({model.result.n for model in models}) == 1 and group.tie != "levels":
        size = f"{first.result.n:,}"
        if first.result.trials and group.tie != "outcomes":
            size = (
                f"{first.result.trials:,} {first.trials_noun} in {first.context.row.counted(first.result.n)}"
            )
        yield fill("*N* = {}.", size)
    yield from units_notes(
        [model for model in models if model.outline.vocabulary.in_outcome_units and not model.log_outcome]
    )
    yield from (_scale(model, headers) for model in models)
    yield key_note(models)
    if first.spec.crude:
        yield "An unadjusted estimate is from a model with that predictor alone; an adjusted one, with all of them."
        methods = {each.ci.method for each in first.result.crude.values() if each.ci}
        if "hc3" in methods and first.result.inference != "hc3":
            yield "Unadjusted models that were overdispersed have robust (HC3) intervals and tests."
        if first.spec.trials and first.result.inference == "hc3":
            yield "Unadjusted intervals take what other predictors explain for noise, so they can be far too wide."
    if any(model.result.cell_means and not model.is_measure for model in models) and any(
        "/" in each for each in headers
    ):
        yield "A product’s ratio is a ratio of ratios; any counts beside it are those of the cell that it names."
    if any(map(_moves_a_factor, models)) and any("/" in each or each == "n" for each in headers):
        yield "The counts for a level cover all values of the numeric predictors."
    if "Count/exposure" in headers:
        yield "Counts and exposures are summed over the rows of the data."
    if "β" in headers:
        yield "β = standardized coefficient of a numeric predictor."
    if "sr2" in headers:
        yield fill("*sr*^2^ = squared semipartial correlation.")
    if any(
        len(model.design.columns_of(term)) > 1
        and not model.design.conditions(term)
        and not model.result.equations
        for model in models
        for term in model.design.formula.terms
    ):
        yield fill("A *p* on the line that names a term tests all its coefficients together.")
    if any(map(_has_lone_contrast, group.described)):
        yield "Single comparisons are not interpreted where a predictor’s joint test is not significant."
    if len(models) > 1 or first.result.random:
        yield from (
            fill("{} = {}.", fill(each.symbol), each.meaning)
            for model in models
            for each in headline_measures(model).values()
            if each.meaning and (each.symbol.isupper() or each.of_errors)
        )
    for model in (
        model for model in models if len(model.result.random) > 1 and model.result.fit.icc is not None
    ):
        shared = (key for key, found in model.result.random.items() if found.n < model.result.n)
        yield fill(
            "The ICC is the share of the unexplained variance that is due to {}.",
            series(model.units(key).plural for key in shared),
        )
    if any(
        each.p_adjust != "none" for model in group.described for each in model.result.contrast_sets.values()
    ):
        yield "Nothing in this table is adjusted for multiple testing."
    if first.result.thresholds and "b" in headers:
        yield (
            "A threshold is the log odds of the categories below it when all predictors are zero or at "
            f"their reference{', after centering' if first.result.recentered else ''}."
        )
    is_labelled = group.has_one_coding
    for model in models:
        yield from _coding(model, models, is_labelled)
    if (
        len(models) == 1
        and first.result.fit.r2 is not None
        and 1 < len(first.coefficients) <= _EQUATION_COEFFICIENTS
        and not (first.outline.is_experiment or first.result.recentered)
    ):
        stepped = any(term_step(first, term) != 1 for term in first.design.formula.terms)
        yield fill("Fitted equation{}: {}.", ", per unit" if stepped else "", equation(first))


def _has_lone_contrast(model: Model) -> bool:
    """Whether a row is significant although the text says that its predictor is not."""
    effects = (model.result.effects[key] for key, term in model.reported_terms.items() if term.is_main)
    return any(
        model.notation.significant(contrast.test)
        for effect in effects
        if effect.test and not model.notation.significant(effect.test)
        for each in model.equations
        for contrast in each.own(effect).contrasts.values()
    )


def _moves_a_factor(model: Model) -> bool:
    """Whether some factor's ratios apply at one value of a number."""
    kinds = (
        {bool(model.variable(name).levels) for name in term.variables} for term in model.design.formula.terms
    )
    return not model.is_measure and any(len(each) > 1 for each in kinds)


def units_notes(models: list[Model]) -> Iterator[Inlines]:
    for unit in dict.fromkeys(filter(None, (model.outcome.unit for model in models))):
        labels = dict.fromkeys(model.outcome.label for model in models if model.outcome.unit == unit)
        if len(labels) == len(models) > 2:
            yield fill("All outcomes are {}.", measured_in(unit))
        else:
            yield fill("Values of {} are {}.", series(labels), measured_in(unit))


def _scale(model: Model, headers: Collection[str]) -> Inlines:
    ratio = model.outline.vocabulary.ratio
    if model.log_outcome and model.design.formula.outcome.shift and "exp(b)" not in headers:
        return fill("The outcome is {}.", model.scale_name)
    if model.log_outcome and ratio:
        return (
            fill(
                "{} = {}{}.",
                model.ratio_symbol,
                ratio.name,
                f" of {model.response}" if model.design.formula.outcome.shift else "",
            )
            if "exp(b)" in headers
            else run("Coefficients for a log-transformed outcome are on the log scale.")
        )
    if model.outline.vocabulary.in_outcome_units:
        return ()
    return (
        fill("*b* is a difference in {}.", model.scale_name)
        if "b" in headers and not model.result.equations
        else ()
    )


def _coding(model: Model, models: list[Model], is_labelled: bool) -> Iterator[Content]:
    """With `is_labelled`, a row says where its coefficient applies if it can."""
    parts = model.design.formula.parts
    if model.outline.plan.level is None:
        for part in dict.fromkeys(part.base for part in parts if part.centered):
            centered = next(each for each in parts if each.base == part and each.centered)
            at = _center(model, part.variable, conditions.origin(model, centered))
            label = model.variable(part.variable).label
            where = "" if _is_always_centered(models, part) else f"in {model.name}, "
            yield sentence_case(f"{where}{label} was centered at {at}.")
        if moved := model.result.recentered:
            for name, value in moved.at.items():
                label, at = model.variable(name).label, _center(model, name, value)
                centers = {
                    each.result.recentered.at.get(name, value) for each in models if each.result.recentered
                }
                if len(centers) > 1:
                    yield sentence_case(f"in {model.name}, {label} was centered at {at}.")
                elif (
                    is_labelled
                    or model.result.equations
                    or _is_always_centered(models, model.design.bases(name)[0])
                ):
                    yield sentence_case(f"{label} was centered at {at}.")
                elif len({base for each in models for base in each.design.bases(name)}) > 1:
                    yield sentence_case(f"in {model.name}, {label} was centered at {at}.")
                else:
                    yield _centered_in(models, name, label, at)
    elif centered_names := [model.variable(p.variable).label for p in parts if model.is_centered_in_table(p)]:
        yield fill("Centering of {} was within each group.", series(dict.fromkeys(centered_names)))
    lower = [term for term in model.design.formula.terms if model.design.conditions(term)]
    settings = [conditions.row_setting(model, term) for term in lower]
    if lower and all(settings) and not is_labelled:
        named = [
            fill(
                "{} of {} applies{}",
                "that" if index else "the coefficient",
                model.variable(term.variables[0]).label,
                plain_text(setting)[1:],
            )
            for index, (term, setting) in enumerate(zip(lower, settings, strict=True))
        ]
        yield sentence_case(fill("in {}, {}.", model.name, clauses(named)))
    elif not all(settings):
        yield _lower_order(model)
        if any(len(term.parts) > 1 for term in model.design.formula.terms) and any(
            p.power > 1 for p in parts
        ):
            yield "A curve’s linear term is its slope at that point."
    unstepped = (term for term in model.design.formula.terms if not is_told_per_doubling(model, term))
    for part in (part for term in unstepped for part in term.parts if part.transform in LOGARITHMS):
        if is_elasticity(model, part) and not model.is_curved(part.variable):
            logged = (each for each in model.design.formula.parts if each.transform in LOGARITHMS)
            which = (
                "Where predictor and outcome are both logged,"
                if all(is_elasticity(model, each) for each in logged)
                else fill("For {},", model.part_name(part.base))
            )
            yield fill("{} *b* is an elasticity.", which)
        elif not model.is_curved(part.variable):
            alike = (
                (each, p)
                for each in models
                for p in each.design.formula.parts
                if p.transform == part.transform
            )
            step = _UNIT_STEPS[str(part.transform)] + max(_told_step(*each) for each in alike)
            yield f"The coefficient of a predictor on the {part.transform} scale is per {step}."


def _is_always_centered(models: list[Model], base: Part) -> bool:
    return all(
        part.base == base and each.is_centered_in_table(part)
        for each in models
        for part in each.design.formula.parts
        if part.variable == base.variable
    )


def _centered_in(models: list[Model], name: str, label: str, at: str) -> Inlines:
    own = [each for each in models if each.result.recentered and name in each.result.recentered.at]
    where = fill("in {}, ", names_of(own)) if len(own) < len(models) else ()
    return sentence_case(run(where, f"{label} was centered at {at}."))


def _told_step(model: Model, part: Part) -> str:
    effect = model.result.effects.get(part.variable)
    step = model.equations[0].own(effect).step if effect and part.variable in model.outline.focus else None
    if not step or math.isclose(step, 1) or len(model.design.bases(part.variable)) > 1:
        return ""
    return f"; times {step:.3f}, it is the change per {fold_name(part, step)}"


def _center(model: Model, name: str, value: float) -> str:
    is_logged = model.design.bases(name)[0].is_unshifted_log
    weighted = f" (weighted by the number of {model.trials_noun})" if model.spec.trials else ""
    at = f"{round(value, 1):g}" if model.context.is_year(name) else model.context.measured(name, value)
    mean = (
        "its geometric mean, "
        if is_logged
        else "its back-transformed mean, "
        if model.design.bases(name)[0].transform
        else ""
    )
    return f"{mean}{at}{weighted}".removesuffix(".")  # of a unit such as in., since a full stop follows


def _lower_order(model: Model) -> str:
    variables = [model.variable(part.variable) for part in conditions.higher_order_parts(model)]
    centered = {
        model.is_centered_in_table(part)
        for part in conditions.higher_order_parts(model)
        if not model.variable(part.variable).levels
    }
    numbers = {(): "", (True,): "at their means", (False,): "zero"}.get(
        tuple(centered), "zero (or at their means, if centered)"
    )
    settings = " or ".join(
        filter(None, [numbers, "at their reference level" if any(each.levels for each in variables) else ""])
    )
    if all(len(term.parts) == 1 for term in model.design.formula.terms):
        is_logged = any(part.transform in LOGARITHMS for part in conditions.higher_order_parts(model))
        origin = (
            "at the centering value"
            if centered == {True}
            else "where the logarithm is zero"
            if is_logged
            else "at zero"
        )
        are_all = all(part.transform in LOGARITHMS for part in conditions.higher_order_parts(model))
        return f"The linear term of a curve {'in a logarithm ' if are_all else ''}is its slope {origin}."
    return f"A lower-order coefficient applies where the variables that it interacts with are {settings}."
