"""Id and cluster columns, and the columns that look like one."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from reportgen.data.categories import present_keys, sort_key
from reportgen.data.dataset import Grouping, Variable
from reportgen.data.table import CellColumn
from reportgen.formula.expression_values import Values
from reportgen.support.arrays import Mask

_PERSON = "participant|subject|subj|sub|respondent|person|patient|student|child|user|worker|animal|pp|ppt|vp"
_ID_NAME = re.compile(
    rf"(?:{_PERSON})(?:(?:private|public|unique)?id|no|nr|num|number|code)?|id|idno|idnum|idnumber|pid|sid|ppid|uid|usubjid"
    r"|(?:response|record|case|prolific|prolificp|mturk)id"
)
_SCHOOL_SUBJECT = re.compile(
    r"(?i)math.*|english|science|history|reading|writing|biology|physics|chemistry|geography|art|music"
)

_ALIKE = 0.85  # the overlap of a unit’s shares of the levels with the sample’s


def is_named_like_id(name: str) -> bool:
    return bool(_ID_NAME.fullmatch(re.sub(r"[\W_]", "", name.casefold())))


def holds_ids(name: str, keys: Sequence[str]) -> bool:
    """False for a 'subject' of maths and art, or a 'student' of yes and no."""
    if re.search(r"(?i)(id|no|nr|num|number|code)\W*$", name):
        return True
    if not any(character.isdigit() for key in keys for character in key):
        few_words = len(keys) <= 5 and any(len(key) > 2 for key in keys)
        return not few_words and not any(map(_SCHOOL_SUBJECT.fullmatch, keys))
    return bool(re.match("(?i)participant|subj", name)) or not set(keys) <= {"0", "1", "2"}


def codes_for_labels(column: CellColumn, missing_values: Sequence[str]) -> list[str]:
    """A study's code 99 does not make participant 99 missing, where there is a participant 98 or 100."""
    whole = [code for code in missing_values if re.fullmatch("[0-9]{1,15}", code)]
    keys = {key.lstrip("0") for key in column.as_text()[1]} if whole else set()
    in_use = [code for code in whole if {str(int(code) - 1), str(int(code) + 1)} & keys]
    return [code for code in missing_values if code not in in_use]


def grouping(column: str, label: str, values: Values, kept: Mask, has_label: bool = False) -> Grouping:
    keys = tuple(sorted(present_keys(values, kept), key=sort_key))
    rank = {key: index for index, key in enumerate(keys)}
    codes = values.by_key([rank.get(key, np.nan) for key in values.keys or ()])[kept]
    return Grouping(column, label, np.nan_to_num(codes, nan=-1).astype(np.intp), keys, has_label)


def repeats(group: Grouping) -> bool:
    return bool(np.bincount(group.codes[group.codes >= 0]).max(initial=0) > 1)


def _varies_within(variable: Variable, ids: Grouping) -> bool:
    if not variable.levels:
        return False
    known = (ids.codes >= 0) & ~np.isnan(variable.values)
    one_each = np.zeros(ids.codes.max() + 1)
    one_each[ids.codes[known]] = variable.values[known]
    return bool((one_each[ids.codes[known]] != variable.values[known]).any())


def in_relation_to(variable: Variable, units: Grouping) -> Variable:
    """With whether it varies within these units, and whether as a condition."""
    if not _varies_within(variable, units):
        return variable
    return replace(
        variable, within=True, is_condition=variable.is_condition or is_set_within(variable, units)
    )


def is_set_within(variable: Variable, units: Grouping) -> bool:
    """Whether most units have all its levels in like shares, as with conditions and unlike with marriage or illness."""
    known, count = (units.codes >= 0) & ~np.isnan(variable.values), len(variable.levels) or 2
    cells, rows = np.unique(
        units.codes[known] * count + variable.values[known].astype(np.intp), return_counts=True
    )
    unit, level = np.divmod(cells, count)
    shares, overall = rows / np.bincount(unit, rows)[unit], np.bincount(level, rows) / rows.sum()
    in_common, levels = np.bincount(unit, np.minimum(shares, overall[level])), np.bincount(unit)
    return bool(2 * np.count_nonzero((levels == count) & (in_common > _ALIKE)) > np.count_nonzero(levels))
