"""A correlation matrix with means and standard deviations, or the correlations of each group."""

from reportgen.analyses.correlation.entry import ADJUSTMENTS, SYMBOLS, Entry, decisive_p
from reportgen.analyses.correlation.notices import is_jackknifed
from reportgen.analyses.correlation.results import Pair
from reportgen.analyses.descriptives.labels import is_skewed, noun_for, value_text
from reportgen.apa.table_parts import column, interval_column, row, stub, table
from reportgen.apa.wording import axis_label, sentence_text
from reportgen.document.inlines import Content, fill, run, series
from reportgen.document.nodes import Column, Inlines, Row, Table


def correlation_table(entry: Entry) -> Table:
    if not entry.spec.by:
        return _matrix(entry)
    return _pair_by_group(entry) if len(entry.spec.variables) == 2 else _pairs_by_group(entry)


def _starred_rows(entry: Entry, lead: list[str], pairs: list[Pair]) -> list[Row]:
    """A row of coefficients after the cells of `lead`, and their intervals beneath."""
    notation, style = entry.context.notation, entry.context.style
    printed = [notation.correlation(pair.estimate, pair.ci) for pair in pairs]
    cells = [
        notation.starred(text.value, None if style.stars == "none" else decisive_p(pair))
        for text, pair in zip(printed, pairs, strict=True)
    ]
    rows = [row(*lead, *cells)]
    if style.matrix_intervals and pairs:
        rows.append(row(*("" for _ in lead), *(text.interval for text in printed), role="continuation"))
    return rows


def _sizes(pairs: list[Pair]) -> str:
    sizes = sorted(pair.n for pair in pairs)
    return " to ".join(f"{size:,}" for size in dict.fromkeys([sizes[0], sizes[-1]]))


def _definition_notes(entry: Entry) -> list[Content | None]:
    controls, coding = entry.labels(entry.spec.controlling_for), entry.coding()
    return [
        fill("Correlations control for {}.", series(controls)) if controls else None,
        run("For these correlations, ", coding, ".") if coding else None,
    ]


def _interval_method(entry: Entry) -> str:
    if entry.spec.bootstrap:
        return "bias-corrected and accelerated bootstrap "
    if all(map(is_jackknifed, entry.all_pairs)):
        return "cluster jackknife " if entry.units else "jackknife "
    return ""


def _starred_table(
    entry: Entry, title: Content, columns: list[Column], rows: list[Row], *notes: Content
) -> Table:
    notation, style, spec = entry.context.notation, entry.context.style, entry.spec
    starred, bracketed = style.stars != "none", style.matrix_intervals
    adjusted = spec.p_adjust != "none" and starred
    scope = " within each group" if spec.by else ""
    p_values = [p for pair in entry.all_pairs if (p := decisive_p(pair)) is not None]
    return table(
        title,
        columns,
        rows,
        *notes,
        *_definition_notes(entry),
        f"Brackets hold {_interval_method(entry)}{notation.percent_level()} confidence intervals."
        if bracketed
        else None,
        fill(
            "{} *p* values adjusted by {}{}.",
            "Asterisks follow" if notation.star_note(p_values) else "None was significant, by",
            ADJUSTMENTS[spec.p_adjust],
            scope,
        )
        if adjusted
        else None,
        "The intervals are not adjusted." if adjusted and bracketed else None,
        probability_note=notation.star_note(p_values) if starred else (),
    )


def _matrix(entry: Entry) -> Table:
    context, spec, pairs = entry.context, entry.spec, entry.pairs(entry.name)
    described, sizes = context.described, {pair.n for pair in pairs.values()}
    uneven = len(sizes | {described[name].n for name in spec.variables}) > 1
    summarised = [n for n in spec.variables if spec.method != "phi" and not context.variable(n).levels]
    by_rank = spec.method in ("spearman", "kendall") and any(
        is_skewed(described[name]) for name in summarised
    )
    headers = ["*Mdn*", "IQR"] if by_rank else ["*M*", "*SD*"]
    summaries = "Medians, Interquartile Ranges" if by_rank else "Means, Standard Deviations"
    rows = []
    for index, name in enumerate(spec.variables):
        own = described[name]
        values = (own.median, (own.q3 or 0) - (own.q1 or 0)) if by_rank else (own.mean, own.sd)
        moments = [value_text(context, name, value) if name in summarised else "" for value in values]
        lead = [
            f"{index + 1}. {axis_label(context.variable(name))}",
            f"{own.n:,}" if uneven else "",
            *moments,
        ]
        rows += _starred_rows(entry, lead, [pairs[other, name] for other in spec.variables[:index]])
    sample = fill("*N* = {} {}.", _sizes(entry.all_pairs), context.row.plural)
    is_of_clusters = spec.cluster and any(pair.n == pair.units for pair in entry.all_pairs)
    if len(sizes) > 1:
        sample = fill(
            "Each correlation uses the {} with data on both variables{} (*n* = {}).",
            context.row.plural,
            f", or each {entry.units.singular} once if neither varies within it"
            if entry.units and is_of_clusters
            else "",
            _sizes(entry.all_pairs),
        )
    per_unit: list[Inlines] = [
        fill(
            "The descriptive statistics of {} count each {} once.",
            series(entry.labels([name for name in summarised if described[name].per == per])),
            noun_for(context, per).singular,
        )
        for per in dict.fromkeys(described[name].per for name in summarised if described[name].per)
    ]
    return _starred_table(
        entry,
        f"{summaries}, and {entry.kind}" if summarised else entry.kind,
        [stub("Variable"), *map(column, ["*n*", *headers, *map(str, range(1, len(spec.variables)))])],
        rows,
        sample,
        "IQR = interquartile range." if by_rank else "",
        *per_unit,
    )


def _pair_by_group(entry: Entry) -> Table:
    notation, spec, factor = entry.context.notation, entry.spec, entry.level(entry.ids[0])[0]
    rows = []
    for key, pair in zip(entry.ids, entry.all_pairs, strict=True):
        printed = notation.correlation(pair.estimate, pair.ci)
        rows.append(
            row(
                entry.group_heading(key),
                f"{pair.n:,}",
                printed.value,
                printed.interval,
                notation.p(pair.test),
            )
        )
    method = _interval_method(entry)
    return table(
        fill("{} of {} by {}", entry.kind, series(entry.labels(spec.variables)), factor.label),
        [
            stub(sentence_text(factor.label)),
            column("*n*"),
            column(SYMBOLS[spec.method]),
            interval_column(notation.ci_heading),
            column("*p*"),
        ],
        rows,
        f"CI = {method}confidence interval.",
        *_definition_notes(entry),
    )


def _pairs_by_group(entry: Entry) -> Table:
    factor, groups = entry.level(entry.ids[0])[0], [entry.pairs(key) for key in entry.ids]
    columns = [
        column(
            fill("{} (*n* = {})", entry.group_heading(key), _sizes(list(pairs.values()))),
            sentence_text(factor.label),
        )
        for key, pairs in zip(entry.ids, groups, strict=True)
    ]
    rows = [
        line
        for names in groups[0]
        for line in _starred_rows(entry, [" with ".join(entry.labels(names))], [own[names] for own in groups])
    ]
    return _starred_table(entry, f"{entry.kind} by {factor.label}", [stub("Pair"), *columns], rows)
