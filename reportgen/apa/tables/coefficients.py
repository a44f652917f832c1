"""Regression coefficients, for one model or several in a stack."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from reportgen.analysis.results import Coefficient
from reportgen.apa.subjects import FAMILY_NAMES, Model
from reportgen.apa.tables.coefficient_notes import beta_note, coding_notes, equation_note, scale_note
from reportgen.apa.tables.estimates import estimate_cells, estimate_columns, key_note, star_note
from reportgen.apa.tables.layout import row, stub, table
from reportgen.apa.tables.terms import needs_term_table
from reportgen.apa.wording import is_yes, is_yes_no
from reportgen.document.inlines import fill, run
from reportgen.document.nodes import Row, Table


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
        family = FAMILY_NAMES[model.result.family]
        unsaid = (
            len({other.result.family for other in models}) > 1 and family.lower() not in model.heading.lower()
        )
        heading = model.heading + f" ({family})" * unsaid + f", predicting {model.scale_name}" * mixed
        blocks.append(_Block(model, heading, model.result.coefficients))
        already_there = any(
            o.result.family == "negative_binomial" and o.result.formula == model.result.formula
            for o in models
        )
        if (refit := overdispersed_refit(model)) and not already_there:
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
    outcome = first.outcome.label
    if first.result.family == "logistic" and not is_yes(first.outcome.levels[1]):
        outcome += " ({1.label} vs. {0.label})".format(*first.outcome.levels)
    return table(
        f"{kind} {'models ' if len(blocks) > 1 else ''}of {outcome}" + _which(models),
        [stub("Predictor"), *estimate_columns(first, ("exp(*b*)", "β", "*sr*^2^"))],
        rows,
        fill("*N* = {}.", f"{first.result.n:,}"),
        scale_note(models),
        key_note(first, {model.interval_method for model in models}),
        beta_note(models),
        fill("*sr*^2^ = squared semipartial correlation.")
        if with_sr2 and first.result.family == "linear"
        else None,
        *coding_notes(models),
        equation_note(models),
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
        is_factor = len(term.parts) == 1 and bool(variable.levels) and not is_yes_no(variable)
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
            name = run((level or variable.levels[1]).label) if is_factor else model.column_name(entry)
            if (
                variable.unit
                and len(term.parts) == 1
                and term.parts[0].power == 1
                and not term.parts[0].transform
            ):
                name = run(name, f" ({variable.unit})")
            yield row(name, *estimate_cells(model, coefficient, *extras), indent=indent + is_factor)
