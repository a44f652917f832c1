"""The notes that let a table of coefficients stand alone."""

from collections.abc import Iterator

from reportgen.apa.conditions import condition
from reportgen.apa.equation import equation
from reportgen.apa.subjects import Model, names_of
from reportgen.apa.wording import level_label, measured_in
from reportgen.document.inlines import Content, fill, joined, run, series
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import LOGARITHMS, Part

_EQUATION_COEFFICIENTS = 6


def scale_note(models: list[Model]) -> Inlines:
    first = models[0]
    if first.result.family == "logistic":
        return fill("There were {} events; *b* is in log odds.", f"{first.result.events:,}")
    if first.result.family != "linear":
        exposures = dict.fromkeys(model.exposure.label for model in models if model.exposure)
        exposed = [model for model in models if model.exposure]
        where = fill(" in {}", names_of(exposed)) if len(exposed) < len(models) else ()
        return fill(
            "*b* is on the log scale{}.",
            fill(", with {} as the exposure{}", series(exposures), where) if exposures else "",
        )
    unit = (
        f" Values of {first.outcome.label} are {measured_in(first.outcome.unit)}."
        if first.outcome.unit
        else ""
    )
    if all(model.log_outcome for model in models):
        return fill("The outcome is {}; exp(*b*) is a ratio of geometric means.{}", first.scale_name, unit)
    return run(unit.strip())


def beta_note(models: list[Model]) -> str | None:
    scaled = [m for m in models if any(found.beta is not None for found in m.result.coefficients.values())]
    factors = any(m.design.variables[name].levels for m in scaled for name in m.design.formula.predictors)
    note = "β = standardized coefficient" + ", with factors left as 0 and 1" * factors
    if any(model.higher_order_parts for model in scaled):
        note += "; numeric variables were standardized before products and powers were formed"
    if any(
        not p.centered and not m.design.variables[p.variable].levels
        for m in scaled
        for p in m.higher_order_parts
    ):
        note += ", so a lower-order β applies at their means, unlike the rest of its row"
    return f"{note}." if scaled else None


def coding_notes(models: list[Model]) -> Iterator[Content]:
    references: dict[str, None] = {}
    centers: dict[Inlines, None] = {}
    for model in models:
        design = model.design
        for variable in (design.variables[name] for name in design.formula.predictors):
            if variable.levels:
                references[f"{level_label(variable, design.reference(variable.id))} for {variable.label}"] = (
                    None
                )
        for part in (part for part in design.formula.parts if part.centered):
            at = model.subject.measured(part.variable, design.origin(part))
            centers[run(f"{design.variables[part.variable].label} at {at}")] = None
    if references:
        yield fill(
            "The reference levels are {}." if len(references) > 1 else "The reference level is {}.",
            series(references),
        )
    if centers:
        yield fill(
            "Predictors were centered: {}." if len(centers) > 1 else "One predictor was centered: {}.",
            series(centers),
        )
    for model in models:
        if where := condition(model, model.higher_order_parts):
            which = f"In {model.name}, lower" if len(models) > 1 else "Lower"
            yield fill("{}-order coefficients applied {}.", which, where)
        logged = [
            part for part in model.design.formula.parts if part.transform in LOGARITHMS and not part.centered
        ]
        yield from filter(None, (logarithm_note(model, part) for part in model.design.formula.parts))
        if logged:
            which = "Where a predictor is a logarithm, the" if len(models) > 1 else "The"
            yield fill("{} intercept applied {}.", which, condition(model, logged))


def logarithm_note(model: Model, part: Part) -> Inlines:
    if part.transform not in LOGARITHMS:
        return ()
    step = {"ln": "a 2.72-fold increase", "log2": "a doubling", "log10": "a tenfold increase"}[part.transform]
    return fill("One unit of {} is {}.", model.part_name(part.base), step)


def equation_note(models: list[Model]) -> Inlines:
    short = [model for model in models if 1 < len(model.result.coefficients) <= _EQUATION_COEFFICIENTS]
    if len(models) == 1:
        return fill("Fitted equation: {}.", equation(short[0])) if short else ()
    if any(len(model.result.coefficients) > 2 for model in models) or not short:
        return ()
    return fill("Fitted equations: {}.", joined("; ", map(equation, short)))
