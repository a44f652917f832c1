"""Tells a column of participants or other units from a covariate that an analysis left out."""

import re
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.rows import unit_codes
from reportgen.analyses.time_columns import can_read_all, period_of, words_of
from reportgen.data.dataset import Dataset, Grouping, UnusedColumn, Variable
from reportgen.data.participants import holds_ids, is_named_like_id
from reportgen.spec.study import Study
from reportgen.stats.distributions import chi2_test, f_test
from reportgen.support.arrays import Floats, Ints

_FEWEST_UNITS = 6
_MANY_CODES = 10  # fewer, in unequal numbers, are grades or sizes
_MANY_NAMES = 20
_NEARLY_ALL = 0.8
_ALIKE = 0.01  # the tail probability past which outcomes, or numbers of rows, are too alike for chance
_FEW_VALUES = 12  # of a number, whose means are then taken out one by one
_TREND = 0.7  # a correlation of codes and outcomes that no arbitrary numbering gives
_UNIT_WORDS = re.compile(
    "id|participant|subject|subj|respondent|person|patient|pupil|teacher|rater|judge|speaker|player|family|household"
    "|couple|dyad|pair|school|classroom|clinic|hospital|cent(er|re)|site|cluster|team|firm|lab|litter|brood|herd|cage|nest"
    "|plant|tree|chick|rat|mouse|dog|pig|cow|animal|batch|replicate|plate|plot|block|item|stimulus"
)
_COVARIATE_WORDS = re.compile(
    "treat(ment)?|trt|condition|arm|type|kind|category|method|level|dose|conc|delay|distance|size|age|band|grade|stage"
    "|education|income|occupation|job|race|ethnicity|religion|region|species|variety|colou?r|score|time|trial|order"
    "|percent|pct|share|rate|index|count|total"
)
_CODE = re.compile(r"[A-Za-z]{0,12}[ _.-]?\d+[A-Za-z]?")


def modelled_units(study: Study, dataset: Dataset) -> list[Grouping]:
    """The whole groupings by which analyses group their rows: of (1 | a:b), the combinations and neither part."""
    wholes: list[tuple[str, ...]] = [
        (name,) for each in study.spec.correlations.values() for name in each.groupings
    ]
    for model in study.spec.models.values():
        wholes += [(model.cluster,)] if model.cluster else []
        wholes += [random.groups for formula in model.formulas for random in formula.random]
    return [
        _combined([dataset.clusters[name] for name in names])
        for names in sorted(dict.fromkeys(wholes), key=len)
        # A factor that is analysed is no unit, and a faulty analysis has not had its columns read.
        if not set(names) <= set(dataset.variables) and set(names) <= set(dataset.clusters)
    ]


def _combined(parts: list[Grouping]) -> Grouping:
    if len(parts) == 1:
        return parts[0]
    rows = np.flatnonzero(np.all([part.codes >= 0 for part in parts], axis=0))
    codes = np.full(len(parts[0].codes), -1, dtype=np.intp)
    if len(rows):
        codes[rows] = unit_codes(parts, rows)
    column = ":".join(part.column for part in parts)
    return Grouping(column, column, codes)


def candidates(run: Run, analysed: Collection[str]) -> Iterator[UnusedColumn]:
    """The columns of labels that are not in an analysis. A time is never a unit."""
    dataset = run.dataset
    if (ids := dataset.suspected_ids) and ids.column not in analysed:
        read = dataset.input_columns.get(ids.column)
        if not (read and read().holds == "numbers"):  # a measure, such as the height in a column named child
            yield UnusedColumn(ids, "text")
    for name, read in dataset.unused_columns.items():
        if is_named_like_id(name) and not (dataset.participants or dataset.suspected_ids):
            continue  # it was read with the data, and holds no ids that repeat
        is_worth_reading = period_of(name) is None and (can_read_all(dataset) or _has_unit_name(name))
        if is_worth_reading and read().holds in ("text", "whole numbers"):
            yield read()
    for name, variable in dataset.variables.items():
        if variable.levels and name not in analysed and period_of(name) is None:
            codes = np.nan_to_num(variable.values, nan=-1).astype(np.intp)
            keys = tuple(level.key for level in variable.levels)
            holds_numbers = all(key.isdigit() for key in keys)
            yield UnusedColumn(
                Grouping(name, name, codes, keys), "whole numbers" if holds_numbers else "text"
            )


def _has_unit_name(name: str) -> bool:
    """Such as Plant or part_id, but not family_size."""
    words = [word for word in words_of(name) if word not in ("no", "nr", "num", "code", "name")]
    is_unit_word = len(words) == 1 and _UNIT_WORDS.fullmatch(words[0]) and not name[-1].isdigit()
    return is_named_like_id(name) or bool(is_unit_word) or words[-1:] == ["id"]


def is_unit(column: UnusedColumn, rows: Ints, variables: Sequence[Variable], by_name_only: bool) -> bool:
    """`variables` are the outcome and the predictors."""
    units = column.grouping
    rows = rows[units.codes[rows] >= 0]
    codes = (np.cumsum(np.bincount(units.codes[rows]) > 0) - 1)[units.codes[rows]]
    sizes = np.bincount(codes)
    if any(_is_recoding(variable, rows, codes) for variable in variables):
        return False
    if len(sizes) >= _FEWEST_UNITS and _rises_with(variables[0], rows, codes):
        return False
    if is_named_like_id(units.column):
        return holds_ids(units.column, units.keys)
    if len(sizes) < _FEWEST_UNITS or sizes[sizes > 1].sum() < _NEARLY_ALL * len(rows):
        return False
    is_text, words = column.holds == "text", words_of(units.column)
    is_coded = is_text and all(_CODE.fullmatch(key) for key in units.keys[:100])
    if "0" in units.keys and np.mean(units.codes[rows] == units.keys.index("0")) > 1 / 2:
        return False  # a count, as of stays in a column named hospital
    # Numbered classes are classrooms, and classes in words are categories.
    named = _has_unit_name(units.column) or (words == ["class"] and (is_coded or not is_text))
    if not named and (by_name_only or any(map(_COVARIATE_WORDS.fullmatch, words))):
        return False
    if not named and any(_is_banding(variable, rows, codes) for variable in variables[1:]):
        return False
    is_balanced = _is_balanced(sizes)
    has_many_names = is_text and len(sizes) >= _MANY_NAMES and np.mean(sizes > 1) >= _NEARLY_ALL
    if not (named or (is_coded and len(sizes) >= _MANY_CODES) or is_balanced or has_many_names):
        return False
    if named and (is_balanced or is_coded or "id" in words):
        return True
    residuals = _rough_residuals(variables, rows)
    means = np.bincount(codes, residuals) / sizes
    if (
        not named
        and not is_text
        and np.ptp(means)
        and abs(np.corrcoef(means, range(len(means)))[0, 1]) > _TREND
    ):
        return False  # a dose, or another quantity that the design set
    between = float(sizes @ means**2)
    within = max(float(residuals @ residuals) - between, 1e-12 * between, 1e-300)
    df = len(sizes) - 1, len(rows) - len(sizes)
    return f_test(between / df[0] / (within / df[1]), *df).p < _ALIKE


def _is_balanced(sizes: Ints) -> bool:
    """Whether the values have more nearly equal numbers of rows than sampling would give, as in a design."""
    unevenness = chi2_test(float(sizes.var() * len(sizes) / sizes.mean()), len(sizes) - 1)
    return bool(np.bincount(sizes).max() >= _NEARLY_ALL * len(sizes)) or unevenness.p > 1 - _ALIKE


def _is_recoding(variable: Variable, rows: Ints, codes: Ints) -> bool:
    """Whether the column is this variable in other words, as a label beside its code is."""
    values, each = variable.values[rows], np.zeros(codes.max() + 1)
    each[codes] = values
    if len(each) < 2 or (each[codes] != values).any():
        return False
    # A trait such as weight can differ for every unit, but does not then rise in even steps.
    steps = np.diff(np.sort(each))
    return bool(steps.all() and (variable.levels or (len(steps) > 1 and np.allclose(steps, steps[0]))))


def _is_banding(variable: Variable, rows: Ints, codes: Ints) -> bool:
    """Whether the column cuts this number into ranges, as age bands do."""
    values = variable.values[rows]
    in_order = codes[np.lexsort((codes, values))]
    is_in_runs = np.count_nonzero(np.diff(in_order)) == codes.max()
    return bool(is_in_runs and not variable.levels and len(np.unique(values)) > codes.max() + 1)


def _rises_with(outcome: Variable, rows: Ints, codes: Ints) -> bool:
    """Whether the outcome is the column in other units."""
    values, each = outcome.values[rows], np.zeros(codes.max() + 1)
    each[codes] = values
    return bool((each[codes] == values).all() and abs(np.sign(np.diff(each)).sum()) == len(each) - 1)


def _rough_residuals(variables: Sequence[Variable], rows: Ints) -> Floats:
    """The outcome with each predictor taken out in turn, which is enough to see whether units differ."""
    residuals = variables[0].values[rows] - variables[0].values[rows].mean()
    for variable in variables[1:]:
        values = variable.values[rows]
        distinct, levels = np.unique(values, return_inverse=True)
        if variable.levels or len(distinct) <= min(_FEW_VALUES, len(rows) / 3):
            residuals -= (np.bincount(levels, residuals) / np.bincount(levels))[levels]
        elif np.ptp(values):
            centered = values - values.mean()
            residuals -= centered * (centered @ residuals) / (centered @ centered)
    return np.asarray(residuals)
