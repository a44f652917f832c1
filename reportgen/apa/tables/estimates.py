"""The columns of an estimate with its interval and test, which several tables share."""

from reportgen.analysis.results import Coefficient
from reportgen.apa import numbers
from reportgen.apa.notation import TEST_SYMBOLS
from reportgen.apa.subjects import Model
from reportgen.apa.tables.layout import column, interval_column
from reportgen.document.inlines import Content, fill, run
from reportgen.document.nodes import Column, Inlines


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
