"""The table of the sample: overall, or with a column for each group."""

from collections.abc import Callable
from itertools import product

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.attrition_text import has_notable_loss
from reportgen.analyses.descriptives.labels import (
    as_factor,
    is_skewed,
    level_of,
    noun_for,
    value_text,
    values_text,
)
from reportgen.analyses.descriptives.results import Descriptives
from reportgen.analyses.descriptives.selection import informative, tabulated
from reportgen.apa import numbers
from reportgen.apa.level_names import event_name, is_yes, is_yes_no, level_label, level_name
from reportgen.apa.notation import TEST_SYMBOLS, degrees_of_freedom, equals
from reportgen.apa.table_parts import column, interval_column, row, stub, table
from reportgen.apa.wording import axis_label, sentence_text
from reportgen.document.inlines import Content, fill, joined, run, series, unbroken
from reportgen.document.nodes import Column, Inlines, Row, Table
from reportgen.stats.results import Test

_NOISE = 1e-9  # below it, a value is what arithmetic left of a zero
_TEST_NAMES = {
    "t": fill("Welch’s *t* test"),
    "F": fill("Welch’s *F* test"),
    "chi2": fill("Pearson’s χ^2^ test"),
    "exact": run("Fisher’s exact test"),
    "simulated": run("Fisher’s test by simulation"),
}


def needed_rows(context: Context) -> list[str]:
    """The rows of the default table, which does not repeat the means and SDs of a correlation matrix."""
    spec = context.spec
    if spec.descriptives.by or spec.descriptives.variables:
        return tabulated(context.study, context.dataset)
    in_matrices = {name for each in spec.correlations.values() for name in each.summarised()}
    names = informative(context.study, context.dataset)
    return [name for name in names if name not in in_matrices or context.described[name].counts]


def sample_table(context: Context) -> Table | None:
    # An author's own text may have no matrix.
    names = [] if context.spec.report.body else needed_rows(context)
    names = names or tabulated(context.study, context.dataset)
    if not names:
        return None
    return _by_group(context, names) if context.results.data.groups else _overall(context, names)


def tests_used(context: Context) -> list[Inlines]:
    used = {described.test.name for described in context.described.values() if described.test}
    return [words for name, words in _TEST_NAMES.items() if name in used]


def _with_units(context: Context, name: str, label: str) -> str:
    """Says what is counted, if some rows of the table count units and others do not."""
    per, names = context.described[name].per, tabulated(context.study, context.dataset)
    is_mixed = len({context.described[each].per for each in names}) > 1
    return (
        f"{label} ({noun_for(context, per).counted(context.described[name].n)})"
        if per and is_mixed and context.described[name].counts
        else label
    )


def _level_rows(context: Context, name: str, cells: Callable[[str], list[str]], *end: Content) -> list[Row]:
    """One row for a yes/no variable, and otherwise one for each level that occurs."""
    variable, counts = as_factor(context.variable(name)), context.described[name].counts or {}
    label = _with_units(context, name, variable.label)
    if is_yes_no(variable):
        return [row(label, *cells(next(filter(is_yes, variable.levels)).key), *end)]
    if variable.kind == "binary" and event_name(variable) == variable.label:
        return [row(label, *cells(variable.levels[1].key), *end)]
    levels = [
        row(level_label(variable, level_of(variable, key)), *cells(key), indent=1)
        for key, count in counts.items()
        if count
    ]
    return [row(label, *("" for _ in levels[0].cells[1:]), *end), *levels]


def _percent(described: Descriptives, key: str) -> str:
    return numbers.fixed(100 * (described.counts or {})[key] / described.n, 1)


def _overall(context: Context, names: list[str]) -> Table:
    results = context.results
    described = [context.described[name] for name in names]
    missing = any(each.missing for each in described)
    counted = missing or any(each.counts or each.per for each in described)
    columns = [
        stub("Variable"),
        *map(column, ("*n*", "%", "*M*", "*SD*", "*Mdn*")),
        interval_column("Quartiles"),
        *map(column, ("Min", "Max", "α", "Missing")),
    ]

    def rows(name: str, own: Descriptives) -> list[Row]:
        lacking = f"{own.missing:,}" if missing else ""
        if counts := own.counts:
            blanks = [""] * 7
            return _level_rows(
                context, name, lambda k: [f"{counts[k]:,}", _percent(own, k), *blanks], lacking
            )
        mean, sd, median, q1, q3 = (
            value_text(context, name, value) for value in (own.mean, own.sd, own.median, own.q1, own.q3)
        )
        lowest, highest = values_text(context, name, own.min, own.max)
        if (own.min or 0) > _NOISE:  # it may be logged, and must not seem to be zero
            median, q1, q3, lowest = (
                text
                if numbers.rounded(value or 0, context.decimals(name))
                else numbers.fixed(value or 0, numbers.decimals_for(value or 0, 0))
                for text, value in ((median, own.median), (q1, own.q1), (q3, own.q3), (lowest, own.min))
            )
        middle = (median, f"[{q1}, {q3}]") if is_skewed(own) else ("", "")
        alpha = context.notation.bounded(results.scales[name].alpha) if name in results.scales else ""
        size = f"{own.n:,}" if counted else ""
        label = axis_label(context.variable(name))
        return [row(label, size, "", mean, sd, *middle, lowest, highest, alpha, lacking)]

    whole = ", including those with missing values" if has_notable_loss(context) else ""
    return table(
        "Descriptive Statistics",
        columns,
        [line for name, own in zip(names, described, strict=True) for line in rows(name, own)],
        fill("*N* = {} {}{}.", f"{results.data.rows_analysed:,}", context.row.plural, whole),
        *_notes(context, names),
        "Medians and quartiles are given for skewed variables." if any(map(is_skewed, described)) else None,
        "α = Cronbach’s alpha." if set(names) & set(results.scales) else None,
    )


def _notes(context: Context, names: list[str]) -> list[Content]:
    described, notes = context.described, list[Content]()
    for per in dict.fromkeys(described[name].per for name in names if described[name].per):
        unit = noun_for(context, per).singular
        labels = [context.variable(name).label for name in names if described[name].per == per]
        if labels != [unit]:
            notes.append(fill("Each {} is counted once for {}.", unit, series(labels)))
    if any(described[name].missing and described[name].counts for name in names):
        notes.append("Percentages leave out missing values.")
    return notes


def _group_columns(context: Context, total: int) -> list[Column]:
    groups, by = context.results.data.groups, context.spec.descriptives.by
    assert groups

    def sized(name: str, size: int, symbol: str = "*n*") -> Inlines:
        return run(sentence_text(name), " ", unbroken(fill(f"({symbol} = {{}})", f"{size:,}")))

    factors = [as_factor(context.variable(name)) for name in by]
    keys = [[k for k, n in (context.described[name].counts or {}).items() if n] for name in by]
    columns = []
    for cell in product(*keys):
        last = factors[-1]
        header = level_label(last, level_of(last, cell[-1]))
        spanner = level_name(factors[0], level_of(factors[0], cell[0])) if len(cell) > 1 else last.label
        columns.append(column(sized(header, groups.sizes[",".join(cell)]), sentence_text(spanner)))
    return [*columns, column(sized("total", total, "*N*"))]


def _test_cells(context: Context, test: Test | None) -> list[Content]:
    if test is None:
        return ["", numbers.DASH if context.spec.descriptives.tests else ""]
    if test.name not in TEST_SYMBOLS:
        return ["Fisher’s", context.notation.p(test)]
    symbol = fill("{}({})", TEST_SYMBOLS[test.name], degrees_of_freedom(test))
    return [equals(symbol, context.notation.number(test.value)), context.notation.p(test)]


def _group_rows(context: Context, name: str) -> list[Row]:
    overall = context.described[name]
    parts, tested = [*(overall.by or {}).values(), overall], _test_cells(context, overall.test)

    def counted(key: str) -> list[str]:
        return [f"{(p.counts or {})[key]:,} ({_percent(p, key)}%)" if p.n else numbers.DASH for p in parts]

    def values(pattern: str, *fields: str) -> list[str]:
        return [
            pattern.format(*(value_text(context, name, getattr(part, field)) for field in fields))
            if part.n
            else numbers.DASH
            for part in parts
        ]

    if overall.counts:
        rows = _level_rows(context, name, counted, *tested)
    else:
        rows = [row(axis_label(context.variable(name)), *values("{} ({})", "mean", "sd"), *tested)]
    if is_skewed(overall):
        rows.append(row(fill("*Mdn* [quartiles]"), *values("{}", "median"), indent=1))
        rows.append(row("", *values("[{}, {}]", "q1", "q3"), role="continuation"))
    if overall.missing:
        rows.append(row("missing", *(f"{part.missing:,}" for part in parts), indent=1))
    return rows


def _row_counts(context: Context, described: list[Descriptives]) -> list[Row]:
    """Where the headings count units."""
    overall = next(each for each in described if not each.per)
    counts = (f"{part.n + part.missing:,}" for part in (*(overall.by or {}).values(), overall))
    return [row(fill("{}, *n*", sentence_text(context.row.plural)), *counts, "", "")]


def _by_group(context: Context, names: list[str]) -> Table:
    groups, spec = context.results.data.groups, context.spec.descriptives
    assert groups
    described = [context.described[name] for name in names]
    noun, factors = noun_for(context, groups.per), series(context.variable(name).label for name in spec.by)
    forms = [
        fill("*M* (*SD*)") if not all(each.counts for each in described) else None,
        fill("*n* (%)") if any(each.counts for each in described) else None,
    ]
    over_rows = groups.per and not all(each.per for each in described)
    untested = spec.tests and not all(each.test for each in described)
    reason = "repeated values" if context.results.data.units else "too few distinct values in a group"
    return table(
        fill("Descriptive Statistics by {}", factors),
        [
            stub("Variable"),
            *_group_columns(context, sum(groups.sizes.values()) + groups.unassigned),
            interval_column("Test"),
            column("*p*"),
        ],
        [
            *(_row_counts(context, described) if over_rows else ()),
            *(line for name in names for line in _group_rows(context, name)),
        ],
        fill("Values are {}.", joined(" or ", forms)),
        f"The lower headings are the levels of {context.variable(spec.by[1]).label}."
        if spec.by[1:]
        else None,
        f"Column sizes count {noun.plural}." if context.results.data.units else None,
        f"Variables that vary within {noun.plural} are summarized over {context.row.plural}."
        if over_rows
        else None,
        *_notes(context, names),
        f"The total includes {noun.counted(groups.unassigned)} in no group." if groups.unassigned else None,
        fill("Groups are compared by {}.", series(used, "or")) if (used := tests_used(context)) else None,
        f"A variable with {reason} is not tested." if untested else None,
    )
