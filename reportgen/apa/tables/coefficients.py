"""Regression coefficients, for one model or several in a stack, and the tests of terms."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reportgen.analysis.results import Coefficient
from reportgen.apa import numbers
from reportgen.apa.notation import TEST_SYMBOLS
from reportgen.apa.subjects import FAMILY_NAMES, Model, names_of
from reportgen.apa.tables.layout import column, interval_column, row, stub, table
from reportgen.apa.wording import event_name, is_yes_no, sentence_case
from reportgen.document.inlines import Content, fill, joined, run, series
from reportgen.document.nodes import Column, Inlines, Row, Table

_EQUATION_COEFFICIENTS = 6


def layout_of(model: Model) -> tuple[str, str | None]:
    """Models stack in one table only if they need the same columns."""
    tests = (coefficient.test.name for coefficient in model.result.coefficients.values() if coefficient.test)
    return model.fitted.input.family.outcome, next(tests, "t")


def estimate_columns(model: Model, extras: tuple[str, ...] = ()) -> list[Column]:
    """The columns that `estimate_cells` fills."""
    name, heading = layout_of(model)[1], model.notation.ci_heading
    statistic = run(TEST_SYMBOLS.get(name or "", ()), "(1)" if name == "chi2" else "")
    test = [column(statistic), column("*p*")]
    if model.result.family == "linear":
        return [column("*b*"), column("*SE*"), interval_column(heading), *map(column, extras), *test]
    return [column("*b*"), column("*SE*"), *test, column(model.ratio_symbol), interval_column(heading)]


def estimate_cells(
    model: Model, estimate: Coefficient, *extras: str, with_ratio: bool = True
) -> list[Content]:
    notation, printed, test = model.notation, model.printed(estimate), estimate.test
    value = notation.starred(printed.value, test.p if test and model.subject.style.stars == "all" else None)
    se = numbers.telling(estimate.se, printed.decimals) if estimate.ci else numbers.DASH
    statistic = "" if test and test.name == "bootstrap" else notation.number(test.value if test else None)
    if model.result.family == "linear":
        return [value, se, printed.interval, *extras, statistic, notation.p(test)]
    ratio = model.printed_ratio(estimate)
    return [value, se, statistic, notation.p(test), *([ratio.value, ratio.interval] if with_ratio else [])]


def star_note(model: Model, estimates: list[Coefficient]) -> Inlines:
    p_values = [estimate.test.p for estimate in estimates if estimate.test]
    return model.notation.star_note(p_values) if model.subject.style.stars == "all" else ()


def key_note(model: Model, methods: set[str]) -> Inlines:
    """Explains the abbreviations of `estimate_columns`."""
    method = methods.pop() if len(methods) == 1 else ""
    if model.result.family == "linear":
        return run(f"CI = {method}confidence interval.")
    ratio = "odds ratio" if model.result.family == "logistic" else "incidence rate ratio"
    tests = fill(" χ^2^ = likelihood-ratio test.") if layout_of(model)[1] == "chi2" else ()
    return fill(
        "{} = {}; CI = {}confidence interval of the ratio.{}", model.ratio_symbol, ratio, method, tests
    )


@dataclass(frozen=True)
class _Block:
    model: Model
    heading: str
    coefficients: Mapping[str, Coefficient]


def overdispersed_refit(model: Model) -> Mapping[str, Coefficient] | None:
    notices = model.subject.analysis.results.notices
    refit = model.result.robustness.get("negative_binomial")
    flagged = any(notice.code == "overdispersion" and notice.model == model.id for notice in notices)
    return refit.coefficients if refit and flagged else None


def coefficient_table(models: list[Model]) -> Table:
    first = models[0]
    blocks = []
    for model in models:
        mixed = len({other.scale_name for other in models}) > 1
        blocks.append(
            _Block(
                model, model.heading + f", predicting {model.scale_name}" * mixed, model.result.coefficients
            )
        )
        already_there = any(
            o.result.family == "negative_binomial" and o.result.formula == model.result.formula
            for o in models
        )
        if (refit := overdispersed_refit(model)) and not already_there:
            if model.name == "the model":
                blocks[-1] = _Block(model, "Poisson model", model.result.coefficients)
            blocks.append(_Block(model, "Negative binomial refit", refit))
    with_sr2 = len(models) == 1 and len(first.design.columns) > 1 and not needs_term_table(first)
    with_exp = all(model.log_outcome for model in models)
    rows = []
    for block in blocks:
        rows += [row(block.heading, role="heading")] * (len(blocks) > 1)
        rows += _rows(block, int(len(blocks) > 1), with_sr2, with_exp)

    families = {FAMILY_NAMES[model.result.family] for model in models}
    kind = (
        f"{families.pop()} regression" if len(families) == 1 and len(blocks) == len(models) else "regression"
    )
    outcome = event_name(first.outcome) if first.result.family == "logistic" else first.outcome.label
    betas = any(c.beta is not None for block in blocks for c in block.coefficients.values())
    factors = any(variable.levels for model in models for variable in model.design.variables.values())
    return table(
        f"{kind} {'models ' if len(blocks) > 1 else ''}of {outcome}" + _which(models),
        [stub("Predictor"), *estimate_columns(first, ("exp(*b*)", "β", "*sr*^2^"))],
        rows,
        fill("*N* = {}.", f"{first.result.n:,}"),
        _scale_note(models),
        key_note(first, {model.interval_method for model in models}),
        betas
        and "β = standardized coefficient" + ("; factors remain coded 0 and 1." if factors else ".")
        or None,
        fill("*sr*^2^ = squared semipartial correlation.")
        if with_sr2 and first.result.family == "linear"
        else None,
        *(note for model in models for note in _coding_notes(model)),
        _equations(models),
        probability_note=star_note(first, [c for block in blocks for c in block.coefficients.values()]),
    )


def _which(models: list[Model]) -> str:
    """Tells apart the tables of separate models of one outcome."""
    same_outcome = [m for m in models[0].subject.models.values() if m.outcome.id == models[0].outcome.id]
    return f": {models[0].heading}" if len(models) == 1 < len(same_outcome) else ""


def _rows(block: _Block, indent: int, with_sr2: bool, with_exp: bool) -> Iterator[Row]:
    model, design = block.model, block.model.design
    intercept = block.coefficients["intercept"]
    yield row("Intercept", *estimate_cells(model, intercept, "", "", "", with_ratio=False), indent=indent)
    for term in design.formula.terms:
        columns = [design.columns[index] for index in design.columns_of(term)]
        variable = design.variables[term.parts[0].variable]
        is_factor = len(term.parts) == 1 and variable.kind == "categorical" and not is_yes_no(variable)
        if is_factor:
            yield row(variable.label, indent=indent)
        for entry in columns:
            coefficient, level = block.coefficients[entry.key], entry.levels[0]
            sr2 = model.result.terms[term.key].sr2
            extras = (
                model.printed_ratio(coefficient).value if with_exp else "",
                "" if coefficient.beta is None else model.notation.number(coefficient.beta),
                model.notation.bounded(sr2) if with_sr2 and sr2 is not None else "",
            )
            name = run(level.label) if is_factor and level else model.column_name(entry)
            if (
                variable.unit
                and len(term.parts) == 1
                and term.parts[0].power == 1
                and not term.parts[0].transform
            ):
                name = run(name, f" ({variable.unit})")
            yield row(name, *estimate_cells(model, coefficient, *extras), indent=indent + is_factor)


def _scale_note(models: list[Model]) -> Inlines:
    first = models[0]
    if first.result.family == "logistic":
        return fill("There were {} events; *b* is in log odds.", f"{first.result.events:,}")
    if first.result.family != "linear":
        exposures = dict.fromkeys(model.exposure.label for model in models if model.exposure)
        return fill(
            "*b* is on the log scale{}.",
            fill(", with {} as the exposure", series(exposures)) if exposures else "",
        )
    unit = f" Values of {first.outcome.label} are in {first.outcome.unit}." if first.outcome.unit else ""
    if all(model.log_outcome for model in models):
        return fill("The outcome is {}; exp(*b*) is a ratio of geometric means.{}", first.scale_name, unit)
    return run(unit.strip())


def _coding_notes(model: Model) -> Iterator[Content]:
    design = model.design
    for name in design.formula.predictors:
        variable = design.variables[name]
        if variable.levels and not is_yes_no(variable):
            yield f"The reference level of {variable.label} is {design.reference(name).label}."
        elif variable.levels:
            other = next(level for level in variable.levels if level != design.reference(name))
            yield run(
                sentence_case(variable.label), f": {other.label} versus {design.reference(name).label}."
            )
    for part in design.formula.parts:
        if part.centered:
            at = model.subject.measured(part.variable, design.origin(part))
            yield f"Values of {design.variables[part.variable].label} are centered at {at}."
        elif part.transform in ("ln", "log2", "log10"):
            yield f"With {part.transform} of a predictor, the intercept applies where {model.zero_point(part).replace(' was ', ' is ')}."
    if any(len(term.parts) > 1 or term.parts[0].power > 1 for term in design.formula.terms):
        yield "A term that is part of a product or power applies where the other components are zero, centered, or at their reference level."


def _equations(models: list[Model]) -> Inlines:
    short = [model for model in models if 1 < len(model.result.coefficients) <= _EQUATION_COEFFICIENTS]
    if len(models) == 1:
        return fill("Fitted equation: {}.", short[0].equation) if short else ()
    if any(len(model.result.coefficients) > 2 for model in models) or not short:
        return ()
    return fill("Fitted equations: {}.", joined("; ", (model.equation for model in short)))


def needs_term_table(model: Model) -> bool:
    """Only where the Type II tests say more than the coefficients and the model's own test do."""
    design = model.design
    differing = len(design.columns) > len(design.formula.terms) or any(
        map(design.relatives, design.formula.terms)
    )
    return differing and len(design.formula.terms) > 1 and not model.fitted.fit.perfect


def term_table(model: Model) -> Table:
    notation, tests = model.notation, [term.test for term in model.result.terms.values() if term.test]
    name = tests[0].name if tests else "F"
    rows = []
    for term, result in zip(model.design.formula.terms, model.result.terms.values(), strict=True):
        statistic = "" if name == "bootstrap" else notation.number(result.test.value if result.test else None)
        sr2 = "" if result.sr2 is None else notation.bounded(result.sr2)
        df = str(len(model.design.columns_of(term)))
        rows.append(row(model.term_name(term), df, statistic, notation.p(result.test), sr2))
    method = "likelihood-ratio " if model.result.inference == "profile" else model.interval_method
    return table(
        fill("Tests of the terms in {}", names_of([model])),
        [stub("Term"), column("*df*"), column(TEST_SYMBOLS.get(name, ())), column("*p*"), column("*sr*^2^")],
        rows,
        f"Type II {'bootstrap ' if name == 'bootstrap' else method}tests: each term is tested after all terms that do not contain it.",
        fill("Denominator *df* = {}.", str(tests[0].df[1])) if tests and name == "F" else None,
        fill("*sr*^2^ = the term’s share of the total sum of squares.")
        if model.result.family == "linear"
        else None,
    )
