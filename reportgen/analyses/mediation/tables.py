"""The table of paths and indirect effects."""

from statistics import median_low

from reportgen.analyses.mediation.entry import DIRECT, TOTAL, Entry
from reportgen.apa import numbers, wording
from reportgen.apa.level_names import level_label
from reportgen.apa.notation import degrees_of_freedom
from reportgen.apa.table_parts import column, interval_column, row, stub, table
from reportgen.apa.wording import sentence_case
from reportgen.document.inlines import Content, fill, joined, series
from reportgen.document.nodes import Row, Table
from reportgen.stats.results import Estimate

Lines = list[tuple[Content, Estimate]]


def _paths(entry: Entry) -> Lines:
    spec, result = entry.spec, entry.result
    lines: Lines = [
        (fill("{} → {} ({})", entry.label(path.start), entry.label(path.end), path.symbol), path.estimate)
        for path in entry.paths.values()
    ]
    for name, found in result.interaction.items():
        start, end = entry.moderated(name)
        lines.append(
            (f"{entry.label(start)} × {entry.label(spec.moderator or '')} → {entry.label(end)}", found)
        )
    if result.total:
        lines.append((fill("total effect ({})", TOTAL), result.total))
    return lines


def _sections(entry: Entry) -> dict[str, Lines]:
    result, sections = entry.result, {"Paths": _paths(entry)}
    for name, probed in result.conditional.items():
        lines: Lines = [(entry.setting(key), found) for key, found in probed.items()]
        lines.append(("index of moderated mediation", result.index[name]))
        sections[f"Indirect effect through {entry.label(name)}"] = lines
    if not result.conditional:
        lines = [(f"through {', then '.join(entry.chain(key))}", own) for key, own in result.indirect.items()]
        if len(lines) > 1:
            sections["Indirect effects"] = [*lines, ("total indirect effect", result.total_indirect)]
        else:
            sections["Indirect effect"] = lines
    return sections


def _symbols(entry: Entry) -> Content:
    spec, mediator = entry.spec, "a mediator" if entry.spec.mediators[1:] else "the mediator"
    meanings = [
        fill("*a* = path to {}", mediator),
        fill("*b* = path from {}", mediator),
        fill("*d* = path between mediators") if spec.serial else None,
        fill("{} = direct effect", DIRECT),
    ]
    index = (
        f" The index is the change in the indirect effect with {_moderator_step(entry)}."
        if spec.moderator
        else ""
    )
    return fill("An indirect effect is the product of its paths; {}.{}", joined("; ", meanings), index)


def _moderator_step(entry: Entry) -> str:
    name = entry.spec.moderator or ""
    if entry.variable(name).levels:
        return entry.directed(name)
    return f"an increase of {wording.difference('1', entry.context.unit(name))} in {entry.label(name)}"


def _coding_notes(entry: Entry) -> list[Content]:
    spec, result, notes = entry.spec, entry.result, list[Content]()
    for variable in map(entry.variable, result.coding):
        zero, one = (level_label(variable, level) for level in variable.levels)
        notes.append(sentence_case(f"{variable.label}: 0 = {zero}, 1 = {one}."))
    if result.step != 1:
        step = wording.step_name(result.step, entry.context.unit(spec.x))
        notes.append(f"Effects of {entry.in_sentence(spec.x)} are per {step}; other paths are per unit.")
    if "mean" in result.moderator_values and spec.moderator not in result.coding:
        notes.append(
            fill("Low and high are 1 *SD* from the mean, or the end of the range if that is nearer.")
        )
    return notes


def path_table(entry: Entry) -> Table:
    context, spec, result, notation = entry.context, entry.spec, entry.result, entry.context.notation
    sections = _sections(entry)
    estimates = [found for lines in sections.values() for _, found in lines]
    # Most rows set the column's decimals, and a tiny value takes more alone.
    decimals = min(median_low(entry.printed(found).decimals for found in estimates), notation.decimals + 1)

    def line(label: Content, found: Estimate) -> Row:
        printed, test = entry.printed(found, decimals), found.test
        cells = (
            (notation.number(test.value), degrees_of_freedom(test), notation.p(test)) if test else ("",) * 3
        )
        error = numbers.telling(found.se, printed.decimals)
        return row(label, printed.value, error, printed.interval, *cells, indent=1)

    rows = []
    for heading, lines in sections.items():
        rows += [row(heading, role="heading"), *(line(*each) for each in lines)]
    explained = series(
        f"{notation.bounded(own.r2)} for {entry.label(name)}" for name, own in result.equations.items()
    )
    covariates = series(map(entry.label, spec.covariates))
    return table(
        f"{entry.kind} of the association between {entry.label(spec.x)} and {entry.label(spec.y)}",
        [
            stub("Effect"),
            column("Estimate"),
            column("*SE*"),
            interval_column(notation.ci_heading),
            column("*t*"),
            column("*df*"),
            column("*p*"),
        ],
        rows,
        fill("*N* = {} {}.", f"{result.n:,}", context.row.plural),
        fill(
            "Estimates are unstandardized{}.", fill(" and adjusted for {}", covariates) if covariates else ""
        ),
        _symbols(entry),
        *_coding_notes(entry),
        entry.averaging_note,
        "Paths have heteroscedasticity-consistent (HC3) standard errors."
        if result.inference == "hc3"
        else None,
        f"Indirect effects have standard errors and percentile limits from {result.resamples:,} bootstrap resamples.",
        fill("*R*^2^ = {}.", explained),
    )
