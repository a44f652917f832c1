"""A study in, its prepared data out: read, exclude, calculate, code and aggregate."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from reportgen.data.categories import parse_categories, present_keys
from reportgen.data.dataset import Dataset, Exclusion, Grouping, Variable
from reportgen.data.declarations import declared_kind
from reportgen.data.files import open_files
from reportgen.data.identifiers import is_identifier
from reportgen.data.long_format import lengthen
from reportgen.data.participants import (
    grouping,
    holds_ids,
    in_relation_to,
    is_named_like_id,
    repeats,
)
from reportgen.data.scales import reliability
from reportgen.data.sources import Definitions, Source, read_definitions, trace_sources
from reportgen.data.table import Table
from reportgen.data.unused import unused_columns
from reportgen.data.variables import build_grouping, build_variable, label_of
from reportgen.data.workspace import Workspace
from reportgen.errors import InputError, Problems, refusal
from reportgen.spec.data_keys import VariableSpec
from reportgen.spec.study import Study

if TYPE_CHECKING:
    import pandas as pd

_TEXTS_SHOWN = 5


def prepare(study: Study, frame: "pd.DataFrame | None" = None) -> Dataset:
    """Reads the spec's data file, or `frame` in its place. Raises all independent problems at once."""
    problems = Problems()
    definitions = read_definitions(study, problems)
    with problems.collect(study.place("data", "path")):
        if frame is None:
            table = open_files(study, definitions.column_names())
        else:
            from reportgen.data.readers.frames import frame_table

            table = frame_table(frame, study.spec.data)
        if study.spec.data.long:
            table = lengthen(table, study.spec.data.long, study)
        workspace = _load(definitions, table, trace_sources(definitions, table, problems))
        exclusions = _exclude(definitions, workspace, problems)
        dataset = _assemble(workspace, exclusions, problems)
        if not problems.found:
            return _reduce(_with_spare_columns(dataset, definitions, workspace), workspace)
    raise InputError(*dict.fromkeys(problems.found))


def _load(definitions: Definitions, table: Table, sources: Mapping[str, Source]) -> Workspace:
    study = definitions.study
    named = {name for name, _ in definitions.label_mentions() if name in sources} - _numeric_groupings(study)
    columns = {sources[name].position for name in named} - {None}
    labels = named | {name for name, source in sources.items() if source.position in columns}
    as_typed = dict.fromkeys(_id_candidates(study, table), True)
    for name, source in sources.items():
        if source.position is not None:
            typed = name in labels or declared_kind(source.spec) in ("categorical", "binary")
            as_typed[source.position] = typed or as_typed.get(source.position, False)
    cells = table.load(as_typed)
    if not cells.rows:
        raise refusal(f"{table.file} has column names but no rows of data.", "Check the file.")
    return Workspace(study, table, cells, sources, labels)


def _numeric_groupings(study: Study) -> set[str]:
    """A time column stays a number, and so does a predictor that also groups the rows, as x does in (1 | id:x)."""
    models = study.spec.models.values()
    formulas = [formula for model in models for formula in model.formulas]
    crossed = {
        name
        for each in formulas
        for random in each.random
        for name in random.groups
        if name in each.predictors
    }
    return crossed - {study.spec.data.id} | {model.time for model in models if model.time}


def _id_candidates(study: Study, table: Table) -> list[int]:
    return [] if study.spec.data.id else [i for i, name in enumerate(table.names) if is_named_like_id(name)]


def _exclude(definitions: Definitions, workspace: Workspace, problems: Problems) -> list[Exclusion]:
    study, exclusions = workspace.study, []
    for index, condition in definitions.conditions.items():
        place = study.place("exclude", index, "when")
        if all(name in workspace.sources for name in condition.names):
            with problems.collect(place):
                exclusions.append(workspace.exclude(condition, study.spec.exclude[index].reason))
        if not workspace.kept.any():
            raise refusal(
                f"No rows are left after the exclusion '{study.spec.exclude[index].reason}'.",
                "'when' describes the rows to drop, not those to keep.",
                place,
            )
    with problems.collect():
        workspace.refuse_faults(workspace.condition_faults)
    return exclusions


def _assemble(workspace: Workspace, exclusions: list[Exclusion], problems: Problems) -> Dataset:
    study, sources, cells, kept = workspace.study, workspace.sources, workspace.cells, workspace.kept
    analysed = [name for name, _ in study.analysed_variables()]
    variables, groups, scales, identifiers = {}, {}, {}, []
    for name in dict.fromkeys([*study.spec.variables, *analysed, *sources]):
        if name not in sources:
            continue
        with problems.collect(sources[name].place):
            if name in workspace.labels or name in _numeric_groupings(study):
                groups[name] = build_grouping(name, workspace)
            is_only_described = name in study.spec.variables and name not in (*analysed, *workspace.labels)
            if is_only_described and is_identifier(name, workspace):
                identifiers.append(
                    f"Left '{name}' out of the report, since its values could identify people."
                )
            elif is_only_described or name in analysed:
                variables[name] = build_variable(name, workspace)
            if scale := sources[name].spec.scale:
                _refuse_repeated_items(name, scale.items, sources)
                scales[name] = reliability(scale, workspace.items(name), kept)
    clusters = [name for name, _ in study.grouping_columns()]
    participants = groups.get(study.spec.data.id or "")
    return Dataset(
        variables=variables,
        clusters={name: groups[name] for name in clusters if name in groups},
        participants=participants,
        suspected_ids=None,
        cases=np.flatnonzero(kept) + 1,
        origin=cells.origin,
        sha256=cells.sha256,
        reading=cells.reading,
        rows_read=cells.rows,
        exclusions=tuple(exclusions),
        scales=scales,
        participants_read=_ids_read(participants.column, workspace) if participants else None,
        remarks=(*cells.remarks, *_encoding_remarks(variables.values(), workspace), *identifiers),
        weight_variable=cells.weight_variable,
    )


def _encoding_remarks(variables: Iterable[Variable], workspace: Workspace) -> Iterator[str]:
    """Shows how text came out, since the author alone can tell whether that is right."""
    if not workspace.cells.encoding_is_assumed:
        return
    shown: list[str] = []
    for variable in variables:
        shown += [level.key for level in variable.levels]
        source = workspace.sources[variable.id]
        if source.position is not None and (
            source.spec.label is None or variable.label in workspace.table.names
        ):
            shown.append(variable.label)
    if doubtful := [f"'{text[:40]}'" for text in dict.fromkeys(shown) if not text.isascii()]:
        yield (
            f"{workspace.table.file} is not Unicode, so it was read as Windows-1252, which gives "
            f"{', '.join(doubtful[:_TEXTS_SHOWN])}. If that is wrong, set 'data.encoding', such as cp1251."
        )


def _with_spare_columns(dataset: Dataset, definitions: Definitions, workspace: Workspace) -> Dataset:
    study, sources = workspace.study, workspace.sources
    used = {*workspace.labels, *_numeric_groupings(study), *(name for name, _ in study.analysed_variables())}
    direct = {sources[name].position for name in used if name in sources}
    spare = unused_columns(workspace.table, direct, workspace.kept, study.spec.data.missing_values)
    for name in reversed(list(sources)):  # each comes before those that it is calculated from
        if name in used and name in definitions.variables:
            used |= {other for other, _ in definitions.inputs(name)}
    positions = {sources[name].position for name in used if name in sources}
    for columns in study.spec.data.long.values.values() if study.spec.data.long else ():
        positions |= set(map(workspace.table.position, columns.values()))
    inputs = {name for position, name in enumerate(workspace.table.names) if position in positions}
    return replace(
        dataset,
        unused_columns={name: read for name, read in spare.items() if name not in inputs},
        input_columns={name: read for name, read in spare.items() if name in inputs},
    )


def _ids_read(name: str, workspace: Workspace) -> int:
    codes = workspace.values(name).numbers
    return len(np.unique(codes[~np.isnan(codes)]))


def _refuse_repeated_items(name: str, items: list[str], sources: Mapping[str, Source]) -> None:
    columns = [sources[item].position for item in items if sources[item].position is not None]
    if len(set(columns)) < len(columns):
        raise refusal(f"Two items of '{name}' are the same column.", "List each column once.")


def _reduce(dataset: Dataset, workspace: Workspace) -> Dataset:
    """Aggregates if the spec asks for it, then looks for ids that repeat."""
    suspects: list[Grouping | None] = list(_suspects(workspace))
    wanted = workspace.study.spec.data.aggregate
    if wanted and all(name in workspace.sources for name in wanted.by):
        from reportgen.data.aggregation import aggregate, cell_numbers, per_cell  # imports pandas

        cells = cell_numbers(wanted.by, workspace, dataset.variables)
        dataset = aggregate(dataset, cells, wanted, workspace)
        suspects = [suspect and per_cell(suspect, cells) for suspect in suspects]
    if ids := dataset.participants:
        variables = {name: in_relation_to(each, ids) for name, each in dataset.variables.items()}
        dataset = replace(dataset, variables=variables)
    return replace(dataset, suspected_ids=next(filter(repeats, filter(None, suspects)), None))


def _suspects(workspace: Workspace) -> Iterator[Grouping]:
    sources = workspace.sources
    analysed = {sources[name].position for name, _ in workspace.study.analysed_variables() if name in sources}
    for position in _id_candidates(workspace.study, workspace.table):
        name, column = workspace.table.names[position], workspace.cells.columns[position]
        if len(column.texts) == workspace.cells.rows or (position in analysed and name not in sources):
            continue
        values = parse_categories(name, column, VariableSpec(), workspace.study.spec.data.missing_values)
        if holds_ids(name, present_keys(values, workspace.kept)):
            yield grouping(name, label_of(name, VariableSpec(), None), values, workspace.kept)
