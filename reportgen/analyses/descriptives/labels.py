"""Names that the sample's table and text share."""

import math

from reportgen.analyses.context import Context
from reportgen.analyses.descriptives.results import Descriptives
from reportgen.apa import numbers, wording
from reportgen.apa.wording import Noun
from reportgen.data.dataset import Grouping, Level, Variable

_SKEWED = 1


def grouping_named(context: Context, column: str) -> Grouping:
    ids = context.dataset.participants
    return ids if ids and ids.column == column else context.dataset.clusters[column]


def noun_for(context: Context, column: str | None) -> Noun:
    """The units of a column, or without one the rows."""
    return context.units_of(grouping_named(context, column)) if column else context.row


def level_of(variable: Variable, key: str) -> Level:
    """A number that is only ever 0 or 1 has no levels of its own."""
    return next((level for level in variable.levels if level.key == key), Level(key, key))


def level_name(variable: Variable, key: str) -> str:
    if variable.levels:
        return wording.level_name(variable, level_of(variable, key))
    return f"{variable.label} = {key}"


def is_skewed(described: Descriptives) -> bool:
    """Markedly, and by more than two standard errors."""
    if described.skewness is None or described.counts:
        return False
    return abs(described.skewness) > max(_SKEWED, 2 * math.sqrt(6 / described.n))


def value_text(context: Context, name: str, value: float | None) -> str:
    if value is None:
        return numbers.DASH
    text = numbers.fixed(value, context.decimals(name))
    return text.replace(",", "") if context.is_year(name) else text
