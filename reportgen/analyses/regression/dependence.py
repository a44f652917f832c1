"""The arrays that say how a model's rows depend on each other: random effects, and positions in a series."""

import warnings
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from reportgen.analyses.regression.outline import Outline
from reportgen.analyses.rows import unit_codes
from reportgen.apa.nouns import unit_noun
from reportgen.data.dataset import Grouping
from reportgen.data.design import DesignColumn
from reportgen.data.numerals import is_numeral
from reportgen.errors import refusal
from reportgen.families.model_data import RandomBlock
from reportgen.formula.terms import Formula, RandomTerm
from reportgen.support.arrays import Floats, Ints


def random_blocks(outline: Outline, rows: Ints, kept: Ints | slice) -> tuple[RandomBlock, ...]:
    blocks = []
    for random in outline.design.formula.random:
        groupings = outline.groupings[random.key]
        units = unit_codes(groupings, rows)
        label = " × ".join(unit_noun(each.label, each.has_label) or each.label for each in groupings)
        columns = {key: values[kept] for key, values in _random_columns(outline, random)}
        for keys in [tuple(columns)] if random.correlated else [(key,) for key in columns]:
            blocks.append(
                RandomBlock(random.key, label, units, np.column_stack([columns[key] for key in keys]), keys)
            )
    return tuple(blocks)


def _random_columns(outline: Outline, random: RandomTerm) -> Iterator[tuple[str, Floats]]:
    design = replace(outline.design, formula=Formula(outline.design.formula.outcome, random.terms))
    columns = list(design.columns)
    factors = [column for column in columns if len(column.levels) == 1 and column.levels[0]]
    if random.intercept:
        yield "intercept", np.ones(design.n)
    elif factors:  # as in lme4, the first factor then has an effect for every level
        term = factors[0].term
        columns.insert(columns.index(factors[0]), DesignColumn(term, (design.reference(term.variables[0]),)))
    values = {name: variable.values for name, variable in design.variables.items()}
    yield from ((column.key, design.column_values(column, values)) for column in columns)


def series_positions(time: Grouping, rows: Ints) -> Ints:
    codes, inverse = np.unique(time.codes[rows], return_inverse=True)
    keys = [time.keys[code] for code in codes]
    if len(codes) < len(rows):
        raise refusal(
            f"'{time.column}' has {keys[np.bincount(inverse).argmax()][:60]} more than once, so the "
            "rows are not one series.",
            "For several series, use 'cluster' or a random effect for the series, or fit each with 'by'.",
        )
    moments = _moments(time.column, keys)
    order = np.argsort(moments)
    gaps = np.diff(moments[order])
    if np.any(uneven := gaps > 1.01 * gaps.min()):
        before, after = (keys[order[np.argmax(uneven) + side]] for side in (0, 1))
        raise refusal(
            f"'{time.column}' is not equally spaced in the model's rows: it goes from {before} to {after}.",
            "AR(1) errors need a series without gaps or missing values. Keep an unbroken stretch with 'exclude'.",
        )
    return np.argsort(order)[inverse]


def _moments(column: str, keys: list[str]) -> Floats:
    """Dates count in months if that spaces them equally, since months differ in length."""
    if all(map(is_numeral, keys)):
        return np.array([float(key) for key in keys])
    try:
        with warnings.catch_warnings(action="ignore"):  # that it turns zoned times into UTC
            dates = np.array(keys, dtype="datetime64[s]")
    except ValueError:
        raise refusal(
            f"'{column}' holds neither numbers nor dates in the form 2024-01-31.",
            "Name a column that numbers the occasions, or write the dates in that form.",
        ) from None
    months = dates.astype("datetime64[M]").astype(float)
    return months if len(set(np.diff(np.sort(months)))) == 1 and np.ptp(months) else dates.astype(float)
