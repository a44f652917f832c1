"""The cells of an estimate with its interval and test, which several tables share."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model, names_of
from reportgen.analyses.regression.results import Coefficient, Contrast, deciding_p
from reportgen.apa import numbers
from reportgen.apa.notation import TEST_SYMBOLS, Printed, degrees_of_freedom, limits_of
from reportgen.apa.table_parts import Field, column, interval_column
from reportgen.document.inlines import Content, fill, joined, run
from reportgen.document.nodes import Inlines

T = TypeVar("T")
_TINY_RATIO = 0.1  # it takes its digits alone


@dataclass(frozen=True)
class Cells:
    """`main` and `interval` are of the estimate that a table leads with: b, or the ratio."""

    main: Content = ""
    interval: str = ""
    b: Content = ""
    se: str = ""
    ratio: str = ""
    beta: str = ""
    sr2: str = ""
    statistic: str = ""
    df: str = ""
    p: str = ""
    count: str = ""
    d: str = ""


@dataclass(frozen=True)
class Digits:
    """The decimals of a column of estimates and of a column of ratios."""

    b: int
    ratio: int

    @classmethod
    def of(cls, model: Model, estimates: Iterable[Coefficient]) -> "Digits":
        found = list(estimates)
        ratios = (each.ratio for each in found if each.ratio and each.ratio.estimate > _TINY_RATIO)
        limited = ((r.estimate, (r.low, r.high) if r.low and r.high else ()) for r in ratios)
        least = model.notation.decimals
        b = numbers.column_decimals(((each.estimate, limits_of(each.ci) or ()) for each in found), least, 0)
        # Logarithms are small, and a clear one needs two digits to agree with its ratio.
        is_small = model.log_outcome and any(2 * each.se < abs(each.estimate) < 0.1 for each in found)
        return cls(max(b, least + is_small), numbers.column_decimals(limited, least, 1))


def _in_column(value: float, limits: tuple[float, float] | None, decimals: int, null: float) -> Printed:
    decimals = numbers.shared_decimals(value, limits or (), decimals, null)
    text, *ends = numbers.with_limits(value, limits or (), decimals, null)
    return Printed(text, (ends[0], ends[1]) if ends else None, decimals)


def cells_of(model: Model, found: Coefficient, digits: Digits) -> Cells:
    notation, test, p = model.notation, found.test, deciding_p(found)
    b = _in_column(found.estimate, limits_of(found.ci), digits.b, 0)
    lead, ratio = b, None
    if found.ratio:
        limits = (
            None
            if found.ratio.low is None or found.ratio.high is None
            else (found.ratio.low, found.ratio.high)
        )
        ratio = _in_column(
            found.ratio.estimate, limits, numbers.decimals_for(min(found.ratio.estimate, 1), digits.ratio), 1
        )
    if not model.is_measure:
        lead = ratio or Printed("", None, 0)
    starred = p if model.context.style.stars == "all" else None
    return Cells(
        main=notation.starred(lead.value, starred) if lead.value else "",
        interval=lead.interval if lead.value else "",
        b=notation.starred(b.value, starred) if model.is_measure else b.value,
        se=numbers.telling(found.se, b.decimals) if found.ci else numbers.DASH,
        ratio=ratio.value if ratio else "",
        statistic="" if test and test.name == "bootstrap" else notation.number(test.value if test else None),
        df=degrees_of_freedom(test) if test and test.name == "t" and model.result.random else "",
        p=sizes.printed_p(model, found),
    )


def lead_symbol(model: Model) -> Inlines:
    return fill("*b*") if model.is_measure else model.ratio_symbol


def estimate_fields(
    model: Model, estimate_header: Content = "*b*", p_header: str = "*p*"
) -> list[Field[Cells]]:
    """A table leaves out those that no line fills."""
    names = [each.test.name for own in model.equations for each in own.coefficients.values() if each.test]
    interval = Field[Cells](interval_column(model.notation.ci_heading), lambda cells: cells.interval)
    start = [
        Field[Cells](column(estimate_header), lambda cells: cells.b),
        Field[Cells](column("*SE*"), lambda cells: cells.se),
    ]
    end = [
        Field[Cells](column("*df*"), lambda cells: cells.df),
        Field[Cells](column(p_header), lambda cells: cells.p),
    ]
    if not model.is_measure:
        return [
            *start,
            Field(
                column(model.ratio_symbol), lambda cells: cells.main if cells.interval or cells.count else ""
            ),
            interval,
            *end,
        ]
    return [
        *start,
        interval,
        Field(column(model.ratio_symbol), lambda cells: cells.ratio),
        Field(column("β"), lambda cells: cells.beta),
        Field(column("*sr*^2^"), lambda cells: cells.sr2),
        Field(column(TEST_SYMBOLS.get(next(iter(names), "t"), ())), lambda cells: cells.statistic),
        *end,
        Field(column("*d*"), lambda cells: cells.d),
    ]


def difference_cells(model: Model, found: Coefficient, digits: Digits) -> Cells:
    """A logged outcome has its ratio in place of b."""
    cells = cells_of(model, found, digits)
    if model.log_outcome and found.ratio and found.ratio.low and found.ratio.high:
        ratio = _in_column(found.ratio.estimate, (found.ratio.low, found.ratio.high), digits.ratio, 1)
        return replace(cells, b=ratio.value, interval=ratio.interval, se="", ratio="")
    if isinstance(found, Contrast) and sizes.cohens_d(model, found):
        return replace(cells, d=model.notation.number(found.d))
    return cells


def difference_fields(model: Model, header: Content) -> list[Field[Cells]]:
    return estimate_fields(model, "Ratio" if model.log_outcome else header)


def within(field: Field[Cells], pick: Callable[[T], Cells], spanner: Content) -> Field[T]:
    """The same column under a spanner, for a table whose lines hold the cells of several models."""
    header = field.column
    return Field(type(header)(header.header, header.align, run(spanner)), lambda item: field.cell(pick(item)))


def star_note(model: Model, estimates: Iterable[Coefficient]) -> Inlines:
    p_values = [p for each in estimates if (p := deciding_p(each)) is not None]
    return model.notation.star_note(p_values) if model.context.style.stars == "all" else ()


def _methods_by_model(models: list[Model]) -> Inlines:
    """Empty if they share one."""
    users: dict[str, list[Model]] = {}
    for model in models:
        users.setdefault(model.interval_method.strip() or "classical", []).append(model)
    parts = [fill("{} for {}", method, names_of(own)) for method, own in users.items()]
    return fill(": {}", joined("; ", parts)) if len(parts) > 1 else ()


def key_note(models: list[Model]) -> Inlines:
    """Explains the abbreviations of `estimate_fields`."""
    first, methods = models[0], {model.interval_method for model in models}
    method, each = methods.pop() if len(methods) == 1 else "", _methods_by_model(models)
    ratio = first.outline.vocabulary.ratio
    if first.is_measure or ratio is None:
        return fill("CI = {}confidence interval{}.", method, each)
    tests = (
        " The *p* values are from likelihood-ratio tests."
        if all(model.result.inference == "profile" for model in models)
        else ""
    )
    return run(
        fill(
            "{} = {}; CI = {}confidence interval of the ratio{}.",
            first.ratio_symbol,
            ratio.name,
            method,
            each,
        ),
        fill(tests),
    )
