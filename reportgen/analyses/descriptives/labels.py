"""Names that the sample's table and text share."""

import math
import re
from dataclasses import replace

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.results import SKEWED, Descriptives
from reportgen.apa import numbers, wording
from reportgen.apa.nouns import Noun
from reportgen.data.dataset import ZERO_ONE, Grouping, Level, Variable

_CODED = re.compile(r"(?i)\b(sex|gender|group|cond|condition|arm|type)$")


def grouping_named(context: Context, column: str) -> Grouping:
    ids = context.dataset.participants
    return ids if ids and ids.column == column else context.dataset.clusters[column]


def noun_for(context: Context, column: str | None) -> Noun:
    """The units of a column or of a combination of columns, or without one the rows."""
    if column is None:
        return context.row
    ids = context.dataset.participants
    is_single = column in context.dataset.clusters or (ids and ids.column == column)
    parts = [grouping_named(context, name) for name in ([column] if is_single else column.split(":"))]
    data = context.results.data
    own = {*context.dataset.variables, *(each.column for each in (data.units, *data.other_units) if each)}
    return context.units_of_grouping(parts, own, among_others=bool(data.other_units))


def as_factor(variable: Variable) -> Variable:
    """A number that is only ever 0 or 1 means no and yes, unless its label shows that these are codes."""
    if variable.levels:
        return variable
    if _CODED.search(variable.label):
        return replace(variable, levels=tuple(Level(key, f"{variable.label} {key}") for key in "01"))
    return replace(variable, levels=ZERO_ONE)


def level_of(factor: Variable, key: str) -> Level:
    return next(level for level in factor.levels if level.key == key)


def is_skewed(described: Descriptives) -> bool:
    """Markedly, and by more than two standard errors."""
    if described.skewness is None or described.counts:
        return False
    return abs(described.skewness) > max(SKEWED, 2 * math.sqrt(6 / described.n))


def value_text(context: Context, name: str, value: float | None) -> str:
    if value is None:
        return numbers.DASH
    text = numbers.fixed(value, context.decimals(name))
    return text.replace(",", "") if context.is_year(name) else text


def values_text(context: Context, name: str, *values: float | None) -> list[str]:
    """For a sentence, where values that are all whole need no decimals."""
    texts = [value_text(context, name, value) for value in values]
    return texts if any((value or 0) % 1 for value in values) else [text.partition(".")[0] for text in texts]


def with_unit(context: Context, name: str, text: str) -> str:
    return wording.quantity(text, None if context.is_year(name) else context.variable(name).unit)
