"""The table of descriptive statistics."""

from reportgen.apa import numbers
from reportgen.apa.subjects import Subject
from reportgen.apa.tables.layout import column, row, stub, table
from reportgen.apa.wording import axis_label, level_label
from reportgen.document.inlines import fill
from reportgen.document.nodes import Row, Table


def descriptives_table(subject: Subject) -> Table:
    results = subject.analysis.results
    rows = [line for name in results.descriptives for line in _rows(subject, name)]
    headers = ("*n*", "%", "*M*", "*SD*", "*Mdn*", "Min", "Max", "α")
    missing = any(described.missing for described in results.descriptives.values())
    counted = any(described.counts for described in results.descriptives.values())
    repeated = (results.data.participants or results.data.rows_analysed) < results.data.rows_analysed
    return table(
        "Descriptive Statistics",
        [stub("Variable"), *map(column, headers)],
        rows,
        fill("*N* = {}.", f"{results.data.rows_analysed:,}"),
        "Each variable is described on the observations that have a value for it." if missing else None,
        "Percentages are of the observations with a value." if missing and counted else None,
        "Statistics are over observations, several of which share one id." if repeated else None,
        "α = Cronbach’s alpha." if results.scales else None,
    )


def _rows(subject: Subject, name: str) -> list[Row]:
    variable, results = subject.variable(name), subject.analysis.results
    described = results.descriptives[name]
    if described.counts is not None:
        labels = {level.key: level_label(variable, level) for level in variable.levels}
        return [row(variable.label)] + [
            row(
                labels.get(key, key),
                f"{count:,}",
                numbers.fixed(100 * count / max(described.n, 1), 1),
                indent=1,
            )
            for key, count in described.counts.items()
            if count
        ]
    statistics = (described.mean, described.sd, described.median, described.min, described.max)
    cells = [
        numbers.DASH if value is None else numbers.fixed(value, subject.decimals(name))
        for value in statistics
    ]
    alpha = subject.notation.bounded(results.scales[name].alpha) if name in results.scales else ""
    return [row(axis_label(variable), f"{described.n:,}", "", *cells, alpha)]
