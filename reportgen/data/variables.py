"""Gives the values of the analysed rows their kind, levels and wording."""

import re
from dataclasses import replace

import numpy as np

from reportgen.data.categories import level_index, levels_of, parse_categories, present_keys, refuse_twins
from reportgen.data.dataset import Grouping, Variable
from reportgen.data.declarations import declared_kind, misfits
from reportgen.data.events import as_binary
from reportgen.data.identifiers import holds_addresses
from reportgen.data.numerals import SECONDS, shared_unit
from reportgen.data.participants import grouping
from reportgen.data.table import CellColumn
from reportgen.data.workspace import Workspace
from reportgen.errors import InputError, Problem, Problems, refusal
from reportgen.formula.expression_values import Values, key_number
from reportgen.spec.data_keys import VariableSpec

_YES_NO = ({"yes", "no"}, {"true", "false"}, {"y", "n"})
_CLOCK = re.compile(r"[0-9]{1,3}:[0-5][0-9]")


def build_variable(name: str, workspace: Workspace) -> Variable:
    spec, column, study = workspace.sources[name].spec, workspace.column(name), workspace.study
    values, kept = workspace.values(name), workspace.kept
    if holds_addresses(name, workspace):
        raise refusal(
            f"'{name}' holds e-mail addresses, which the report would show as its levels.",
            "If it identifies participants, name it in 'data.id' or 'cluster' instead.",
        )
    workspace.refuse_faults(values.faults)
    if np.isnan(values.numbers[kept]).all():
        raise refusal(
            f"'{name}' has no values: it is missing in every analysed row.",
            "Check its column, 'missing_values' and the exclusions, or remove it.",
        )
    if column and not declared_kind(spec):
        values = _settle_kind(values, column, workspace)
    kind = declared_kind(spec) or ("numeric" if values.keys is None else "categorical")
    if found := list(misfits(name, spec, kind)):
        raise InputError(
            *(Problem(cause, remedy, study.place("variables", name, *keys)) for keys, cause, remedy in found)
        )
    label = label_of(name, spec, column)
    if kind == "numeric":
        if values.unit == SECONDS and spec.unit not in (None, SECONDS, "sec", "secs", "second", "seconds"):
            raise refusal(
                f"'{name}' is read in seconds, but its unit is '{spec.unit}'.",
                f"Remove 'unit', or convert it in another variable, as in 'compute: {name} / 60'.",
                study.place("variables", name, "unit"),
            )
        numbers = values.numbers if kept.all() else values.numbers[kept]
        return Variable(
            name,
            label,
            "numeric",
            numbers,
            spec.unit or values.unit,
            range=spec.range or (None, None),
            per=spec.per,
            declared_type=spec.type is not None,
        )
    indices, levels, ordered = levels_of(values, kept, spec, column)
    variable = Variable(
        name,
        label,
        "categorical",
        indices,
        levels=levels,
        ordered=ordered,
        phrase=spec.phrase,
        declared_type=spec.type is not None,
    )
    problems = Problems()
    with problems.collect(study.place("variables", name, "event" if kind == "binary" else "reference")):
        if kind == "binary":
            variable = as_binary(variable, spec.event)
        elif spec.reference is not None:
            variable = replace(variable, reference=level_index(spec.reference, levels, name))
    problems.raise_any()
    if spec.phrase and {level.label.casefold() for level in levels} in _YES_NO:
        raise refusal(
            f"'phrase' would put the bare yes and no of '{name}' in a sentence.",
            "Name the two groups under 'levels', such as nonsmokers and smokers, or remove 'phrase'.",
            study.place("variables", name, "phrase"),
        )
    return variable


def build_grouping(name: str, workspace: Workspace) -> Grouping:
    source, values = workspace.sources[name], workspace.values(name)
    workspace.refuse_faults(values.faults)
    if values.keys is None:
        values = parse_categories(name, CellColumn(values.numbers), VariableSpec(), ())
    keys = present_keys(values, workspace.kept)
    if not keys:
        raise refusal(f"'{name}' is empty in every analysed row.", "Name the column that holds the ids.")
    if not source.spec.levels:
        refuse_twins(name, [key for key in keys if np.isnan(key_number(key))])
    # The column may have its label under another name: person: {column: pid, label: child}.
    namesakes = [
        other for other in workspace.sources.values() if other.position == source.position is not None
    ]
    own = next((each.spec.label for each in (source, *namesakes) if each.spec.label), None)
    label = own or label_of(name, source.spec, workspace.column(name))
    return grouping(name, label, values, workspace.kept, has_label=own is not None)


def label_of(name: str, spec: VariableSpec, column: CellColumn | None) -> str:
    if spec.label:
        return spec.label
    if column and column.label and reads_in_a_sentence(column.label):
        return column.label
    return spec.column if spec.column and len(name) <= 2 else " ".join(name.replace("_", " ").split()) or name


def reads_in_a_sentence(label: str) -> bool:
    asks = re.search(r"(?i)[?:!]|\.$| - |\b(you|your|I|me|my|please)\b", label)
    return len(label) <= 45 and len(label.split()) <= 6 and not asks


def _settle_kind(values: Values, column: CellColumn, workspace: Workspace) -> Values:
    """Dates, and numbers with units or labels, leave the kind open."""
    name, study, spec = values.name, workspace.study, workspace.sources[values.name].spec
    if column.dates and name not in workspace.labels:
        raise refusal(
            f"'{name}' holds dates or times.",
            "Use a column of numbers, such as days since the start, or declare it with 'type: categorical'.",
        )
    if values.keys and not column.order and all(map(_CLOCK.fullmatch, values.keys)):
        raise refusal(
            f"'{name}' holds times such as {values.keys[0]}, which may be minutes and seconds or hours and minutes.",
            "Write them as h:mm:ss, or declare the variable with 'type: categorical'.",
        )
    if values.keys and len(values.keys) > 4 and not column.order and (unit := shared_unit(values.keys)):
        raise refusal(
            f"'{name}' holds numbers followed by '{unit}', so it could be a quantity or categories.",
            "Declare it under 'variables' with 'type: numeric' or 'type: categorical'.",
        )
    if values.keys is not None or not column.value_labels:
        return values
    present = np.unique(values.numbers[workspace.kept & ~np.isnan(values.numbers)])
    labelled = {key: label for key, label in column.value_labels.items() if key_number(key) in present}
    modelled = [
        (formula.outcome.variable, *formula.predictors)
        for model in study.spec.models.values()
        for formula in model.formulas
    ]
    controls = [each.controlling_for for each in study.spec.correlations.values() if len(present) > 2]
    if labelled and any(name in names for names in (*modelled, *controls)):
        shown = ", ".join(f"{key} = {label[:40]}" for key, label in list(labelled.items())[:3])
        raise refusal(
            f"'{name}' holds numbers with value labels ({shown}), so it could be categories or a quantity.",
            "Declare it under 'variables' with 'type: categorical', 'type: binary' or 'type: numeric'.",
        )
    is_quantity = spec.unit or spec.range or any(name == other for other, _ in study.analysed_variables())
    if len(labelled) < len(present) or is_quantity:
        return values
    return parse_categories(name, replace(column, numbers=values.numbers, texts=(), codes=None), spec, ())
