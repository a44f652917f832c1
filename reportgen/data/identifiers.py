"""Recognises variables whose values would identify people in a report."""

import numpy as np

from reportgen.data.numerals import EMAIL, is_word, shared_unit
from reportgen.data.participants import holds_ids, is_named_like_id
from reportgen.data.workspace import Workspace
from reportgen.formula.expression_values import key_number

_FEWEST_ROWS = 6
_NEARLY_UNIQUE = 0.8  # different values per row
_SAMPLED_TEXTS = 1_000


def holds_addresses(name: str, workspace: Workspace) -> bool:
    """Whether e-mail addresses would be its levels. Declared levels with labels show the labels."""
    keys, levels = workspace.values(name).keys or (), workspace.sources[name].spec.levels or {}
    shown = [*levels.values(), *(key for key in keys[:_SAMPLED_TEXTS] if key not in levels)]
    return any(map(EMAIL.search, shown))


def is_identifier(name: str, workspace: Workspace) -> bool:
    spec, column = workspace.sources[name].spec, workspace.column(name)
    if holds_addresses(name, workspace):
        return True
    if column is None or spec.levels or spec.scores or spec.event is not None or spec.unit or spec.range:
        return False
    heading = spec.column or name
    if is_named_like_id(heading):
        keys = column.as_text()[1]
        if holds_ids(heading, keys) and not any(key_number(key) % 1 > 0 for key in keys[:_SAMPLED_TEXTS]):
            return True
    values = workspace.values(name)
    if values.keys is None or not any(map(is_word, values.keys[:_SAMPLED_TEXTS])):
        return False
    if column.dates or shared_unit(values.keys):
        return False
    filled = int((~np.isnan(values.numbers)).sum())
    return filled >= _FEWEST_ROWS and len(values.keys) >= _NEARLY_UNIQUE * filled
