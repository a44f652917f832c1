"""Regression coefficients: of one model, or of several side by side or in a stack."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from operator import itemgetter

from reportgen.analyses.comparison.results import Step
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.measures import headline_measures, measures
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables import entries
from reportgen.analyses.regression.report.tables.cells import (
    Cells,
    Digits,
    estimate_fields,
    lead_symbol,
    star_note,
    within,
)
from reportgen.analyses.regression.report.tables.coefficient_notes import notes
from reportgen.analyses.regression.report.tables.entries import Block, Entry
from reportgen.apa import level_names, wording
from reportgen.apa.notation import equals
from reportgen.apa.table_parts import Field, Line, column, interval_column, table_of
from reportgen.document.inlines import Content, fill, joined, run, series
from reportgen.document.nodes import Column, Table, plain_text

_MOST_SIDE_BY_SIDE = 4
_MOST_COLUMNS = 9  # past this, intervals go under their estimates


def coefficient_table(group: Group) -> Table:
    blocks = list(_blocks(group))
    estimates = [each for block in blocks for each in block.coefficients.values()]
    model, title, stars = group.first, _title(group), star_note(group.first, estimates)
    if len(blocks) > 1 and _fits_side_by_side(group, blocks):
        fields, lines = _side_by_side(group, blocks)
        return table_of(
            title,
            "Predictor",
            fields,
            lines,
            *notes(group, {_header(f) for f in fields if any(f.cell(x.item) for x in lines if x.item)}),
            probability_note=stars,
        )
    digits = Digits.of(model, estimates)
    stack = [line for block in blocks for line in _stacked(group, block, digits, len(blocks) == 1)]
    stacked_fields = [
        _count_field(model),
        *estimate_fields(next((m for m in group.models if m.log_outcome), model)),
    ]
    if not all(each.log_outcome for each in group.models):
        stacked_fields = [
            _count_field(model),
            *(
                f
                for f in estimate_fields(model)
                if not model.is_measure or f.column.header != model.ratio_symbol
            ),
        ]
    used = {
        _header(field)
        for field in stacked_fields
        if any(field.cell(line.item) for line in stack if line.item)
    }
    return table_of(title, "Predictor", stacked_fields, stack, *notes(group, used), probability_note=stars)


def _header(field: Field[Cells] | Field[list[Cells]]) -> str:
    return plain_text(field.column.header)


def _blocks(group: Group) -> Iterator[Block]:
    alone = len(group.models) == 1
    for model in group.models:
        for part in model.equations:
            heading = part.heading if alone or not part.equation else f"{model.heading}: {part.heading}"
            if model.spec.crude:
                yield Block(part, "Unadjusted" if alone else f"{heading}, unadjusted", is_crude=True)
                heading = "Adjusted" if alone else f"{heading}, adjusted"
            yield Block(part, heading, owns_lines=group.has_one_coding)


def _fits_side_by_side(group: Group, blocks: list[Block]) -> bool:
    """Models whose estimates are on different scales, or that share no predictor, read better in a stack."""
    if group.context.spec.report.layout == "stacked" or len(blocks) > _MOST_SIDE_BY_SIDE:
        return False
    if group.tie != "compared":
        return True
    terms = [
        {term.signature for term in model.design.formula.terms}
        for model in group.models
        if model.design.columns
    ]
    return len({model.scale_name for model in group.models}) == 1 and bool(terms and set.intersection(*terms))


def _title(group: Group) -> Content:
    model = group.first
    kinds = {each.outline.vocabulary.model for each in group.models}
    kind = kinds.pop() if len(kinds) == 1 else "regression"
    outcomes = series(
        dict.fromkeys(
            level_names.directed_label(each.outcome)
            if each.event != each.outcome.label and each.result.events
            else wording.in_sentence(each.outcome.label)
            for each in group.models
        )
    )
    outcomes = group.outcomes if group.tie == "outcomes" else outcomes
    if all(each.log_outcome for each in group.models):
        is_shifted = any(each.design.formula.outcome.shift for each in group.models)
        outcomes = run(outcomes, f" (log-transformed{' after a shift' if is_shifted else ''})")
    if group.tie == "steps" and not group.models[-1].result.random:
        return fill("hierarchical {} of {}", kind, outcomes)
    if group.tie == "levels" and model.spec.by:
        return fill("{}s of {} by {}", kind, outcomes, group.context.variable(model.spec.by).label)
    if len(group.models) > 1:
        return fill("{}s of {}", kind, outcomes)
    return fill(
        "{} of {}{}", kind, outcomes, "" if model.name.startswith("the model of") else f": {model.heading}"
    )


def _count_field(model: Model) -> Field[Cells]:
    if model.spec.exposure:
        return Field(Column(run("Count/exposure"), "center"), lambda cells: cells.count)
    header = (
        (run(wording.sentence_text(model.context.row.plural)) if model.result.random else fill("*n*"))
        if model.result.events is None
        else run(
            "Cases/" if model.spec.case_control else "Events/",
            model.trials_noun if model.result.trials else fill("*n*"),
        )
    )
    return Field(
        Column(header, "decimal" if model.result.events is None else "center"), lambda cells: cells.count
    )


def _is_described(group: Group, model: Model) -> bool:
    """By id, since an equation is a copy of its model."""
    return any(each.id == model.id for each in group.described)


def _stacked(group: Group, block: Block, digits: Digits, alone: bool) -> Iterator[Line[Cells]]:
    model = block.model
    found = list(entries.coefficient_entries(block, digits, alone=alone or not model.is_measure))
    found += entries.average_entries(block, digits) if _is_described(group, model) else []
    if not block.is_crude:
        found += [*entries.threshold_entries(model, digits), *entries.random_entries(model, digits)]
        found += entries.fit_entries(model) if model.result.random else []
    if not alone:
        yield Line(_block_heading(group, block))
    yield from (replace(line, indent=line.indent + (not alone)) for _, line in found)


def _block_heading(group: Group, block: Block) -> Content:
    model = block.model
    mixed_scales = group.tie == "compared" and len({each.scale_name for each in group.models}) > 1
    details = [run(f"outcome: {model.scale_name}")] if mixed_scales else []
    if len({each.result.n for each in group.models}) > 1:
        details.append(equals(fill("*n*"), f"{model.result.n:,}"))
    if not block.is_crude and not model.equation and model.design.columns and not model.result.random:
        details += [measures(model)[key]._content() for key in headline_measures(model)]
    return fill("{} ({})", block.heading, joined("; ", details)) if details else block.heading


def _side_by_side(
    group: Group, blocks: list[Block]
) -> tuple[list[Field[list[Cells]]], list[Line[list[Cells]]]]:
    steps = group.context.results.comparisons[group.comparisons[0]].steps if group.tie == "steps" else {}
    own = [list(_column_entries(group, block, steps)) for block in blocks]
    cells = [{key: line.item for key, line in each} for each in own]
    lines = [
        Line(line.label, [each.get(key) or Cells() for each in cells] if line.item else None, line.indent)
        for key, line in _in_order_of_entry(blocks, _merged(own))
    ]
    model = group.first
    main = Field[Cells](column(lead_symbol(model)), lambda cells: cells.main)
    interval = Field[Cells](interval_column(model.notation.ci_heading), lambda cells: cells.interval)
    beta = (
        [Field[Cells](column("β"), lambda cells: cells.beta)]
        if model.result.fit.r2 is not None and group.tie != "levels"
        else []
    )
    if len(blocks) > 2 and group.tie != "steps":
        beta = []
    parts = [main, interval, *beta, Field[Cells](column("*p*"), lambda cells: cells.p)]
    is_counted = (
        group.tie == "outcomes"
        and len(blocks) <= 3
        and any(each and each.count for own in cells for each in own.values())
    )
    if (len(parts) + is_counted) * len(blocks) > _MOST_COLUMNS:
        parts.remove(interval)
        parts[0] = replace(
            main, column=Column(run(lead_symbol(model), f" [{model.notation.ci_heading}]"), "center")
        )
        lines = [each for line in lines for each in _with_interval_below(line)]
    parts = [_count_field(model), *parts] if is_counted else parts
    fields: list[Field[list[Cells]]] = []
    if group.tie not in ("outcomes", "levels"):
        fields.append(
            Field(
                _count_field(model).column,
                lambda item: next((cells.count for cells in item if cells.count), ""),
            )
        )
    return fields + [
        within(part, itemgetter(index), block.heading) for index, block in enumerate(blocks) for part in parts
    ], lines


def _with_interval_below(line: Line[list[Cells]]) -> Iterator[Line[list[Cells]]]:
    yield line
    if line.item and any(cells.interval for cells in line.item):
        yield Line("", [Cells(main=cells.interval) for cells in line.item], continues=True)


def _column_entries(group: Group, block: Block, steps: Mapping[str, Step]) -> Iterator[Entry]:
    model = block.model
    digits = Digits.of(model, block.coefficients.values())
    if group.tie != "outcomes":
        digits = Digits.of(model, (found for each in _blocks(group) for found in each.coefficients.values()))
    for key, line in entries.coefficient_entries(block, digits, alone=False):
        # Among several steps there is room for the last one's β only.
        crowded = len(group.models) > 2 and model is not (
            group.final_step if group.tie == "steps" else group.models[-1]
        )
        yield key, replace(line, item=replace(line.item, beta="")) if crowded and line.item else line
    yield from entries.average_entries(block, digits) if _is_described(group, model) else []
    if block.is_crude or model.equation or (len(group.models) == 1 and not model.result.random):
        return
    yield from entries.random_entries(model, digits)
    if len({each.result.n for each in group.models}) > 1 or group.tie == "levels":
        yield ("n",), Line(fill("*n*"), Cells(main=f"{model.result.n:,}"))
    yield from entries.fit_entries(model)
    if (step := steps.get(model.id)) and step.delta_r2 is not None:
        yield (
            ("delta",),
            Line(
                fill("Δ*R*^2^"),
                Cells(
                    main=model.notation.explained(step.delta_r2, extra_digit=True),
                    p=model.notation.p(step.test),
                ),
            ),
        )


def _in_order_of_entry(blocks: list[Block], merged: list[Entry]) -> list[Entry]:
    """The intercepts, then the terms as the models add them, then the rest."""
    own = [(block.model, term) for block in blocks for term in block.model.design.formula.terms]
    places = list(dict.fromkeys(term.variables for _, term in own))  # a number's powers stay with it
    terms = (
        entries.term_key(*each) for each in sorted(own, key=lambda each: places.index(each[1].variables))
    )
    rank = {key: index for index, key in enumerate(dict.fromkeys(["intercept", *terms]))}
    return sorted(merged, key=lambda entry: rank.get(entry[0][0], len(rank)))


def _merged(columns: list[list[Entry]]) -> list[Entry]:
    """Each line once. One that a later model adds goes before the next line that it shares with the earlier ones."""
    merged: list[Entry] = []
    for own in columns:
        position = len(merged)
        for key, line in reversed(own):
            keys = [known for known, _ in merged]
            if key in keys:
                position = keys.index(key)
            else:
                merged.insert(position, (key, line))
    return merged
