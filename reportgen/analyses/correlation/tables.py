"""A correlation matrix, with means, standard deviations and intervals."""

from itertools import combinations

from reportgen.analyses.results import Pair
from reportgen.apa import numbers
from reportgen.apa.subjects import Subject
from reportgen.apa.tables.layout import column, row, stub, table
from reportgen.apa.wording import axis_label, is_yes, is_yes_no
from reportgen.document.inlines import Content, fill, run, series
from reportgen.document.nodes import Inlines, Table

ADJUSTMENTS = {"holm": "Holm’s method", "fdr": "the Benjamini–Hochberg false discovery rate method"}
KINDS = {
    "pearson": "Pearson correlations",
    "spearman": "Spearman rank correlations",
    "kendall": "Kendall rank correlations",
    "phi": "phi coefficients",
}


def pairs_of(subject: Subject, name: str) -> dict[tuple[str, str], Pair]:
    names = combinations(subject.analysis.study.spec.correlations[name].variables, 2)
    return dict(zip(names, subject.analysis.results.correlations[name].pairs.values(), strict=True))


def decisive_p(pair: Pair) -> float | None:
    return pair.test.p if pair.test and pair.p_adjusted is None else pair.p_adjusted


def coding(subject: Subject, names: list[str] | tuple[str, ...]) -> Inlines:
    """Says which way each factor runs, since that sets a correlation's sign."""
    orders = [
        f"{variable.label} was coded 0 for {variable.levels[0].label} and 1 for {variable.levels[1].label}"
        if len(variable.levels) == 2
        else f"{variable.label} was ranked from {variable.levels[0].label} up to {variable.levels[-1].label}"
        for variable in map(subject.variable, names)
        if variable.levels and not (is_yes_no(variable) and is_yes(variable.levels[1]))
    ]
    return series(orders)


def matrix_table(subject: Subject, name: str) -> Table:
    spec, notation, style = subject.analysis.study.spec.correlations[name], subject.notation, subject.style
    pairs, starred = pairs_of(subject, name), style.stars != "none"
    sizes = sorted({pair.n for pair in pairs.values()})
    described = subject.analysis.results.descriptives
    uneven = {described[key].n for key in spec.variables} != {sizes[0]} or len(sizes) > 1
    rows = []
    for index, key in enumerate(spec.variables):
        earlier = [pairs[other, key] for other in spec.variables[:index]]
        printed = [notation.correlation(pair.estimate, pair.ci) for pair in earlier]
        moments = [
            "" if value is None or spec.method == "phi" else numbers.fixed(value, subject.decimals(key))
            for value in (described[key].mean, described[key].sd)
        ]
        cells: list[Content] = [
            notation.starred(text.value, decisive_p(pair) if starred else None)
            for text, pair in zip(printed, earlier, strict=True)
        ]
        label = f"{index + 1}. {axis_label(subject.variable(key))}"
        rows.append(row(label, f"{described[key].n:,}" if uneven else "", *moments, *cells))
        if style.matrix_intervals and earlier:
            rows.append(row("", "", "", "", *(text.interval for text in printed), role="continuation"))

    kind = "partial correlations" if spec.controlling_for else KINDS[spec.method]
    method = "bias-corrected and accelerated bootstrap " if spec.bootstrap else ""
    controls = series(subject.variable(key).label for key in spec.controlling_for)
    sample = fill("*N* = {}.", f"{sizes[0]:,}")
    if len(sizes) > 1:
        sample = fill(
            "Each pair uses its complete observations (*n* = {} to {}).", f"{sizes[0]:,}", f"{sizes[-1]:,}"
        )
    p_values = [p for pair in pairs.values() if (p := decisive_p(pair)) is not None]
    adjusted = spec.p_adjust != "none" and starred
    return table(
        f"Means, Standard Deviations, and {kind}"
        if spec.method != "phi" and any(described[key].sd for key in spec.variables)
        else kind,
        [stub("Variable"), *map(column, ["*n*", "*M*", "*SD*", *map(str, range(1, len(spec.variables)))])],
        rows,
        sample,
        fill("Correlations control for {}.", controls) if controls else None,
        run("For these correlations, ", coded, ".") if (coded := coding(subject, spec.variables)) else None,
        f"Brackets hold {method}{notation.percent_level()} confidence intervals."
        if style.matrix_intervals
        else None,
        fill("Asterisks follow *p* values adjusted by {}.", ADJUSTMENTS[spec.p_adjust]) if adjusted else None,
        "The intervals are not adjusted." if adjusted and style.matrix_intervals else None,
        probability_note=notation.star_note(p_values) if starred else (),
    )
