"""Which variables the table of the sample has, unless the spec lists them."""

import re

import numpy as np

from reportgen.analyses.descriptives.units import once_each, repeating_units
from reportgen.analyses.rows import is_zero_one
from reportgen.apa.nouns import is_person
from reportgen.data.dataset import Dataset, Variable
from reportgen.data.participants import is_named_like_id, is_set_within
from reportgen.formula.expression import parse_expression
from reportgen.spec.study import Study

_EVEN, _NEARLY_EVEN = 1.05, 1.2
_FEW_LEVELS, _MOST_LEVELS = 4, 30
_STRATUM = re.compile(r"\b(stratum|cell|combination|category|(age|risk) (group|band))$")


def tabulated(study: Study, dataset: Dataset) -> list[str]:
    """The rows of a table that is asked for, which has some even if none says much."""
    return informative(study, dataset) or _describable(study, dataset)


def informative(study: Study, dataset: Dataset) -> list[str]:
    """The variables whose summary says something about the sample."""
    if study.spec.descriptives.variables:
        return study.spec.descriptives.variables
    if has_pooled_rows(study, dataset):
        return []
    models, units = study.spec.models.values(), repeating_units(study, dataset)
    outcomes = {name for model in models for name in model.outcomes}
    left_out = {name for model in models for name in (model.time, model.trials)}
    left_out |= {name for name, each in dataset.variables.items() if each.label == study.spec.data.row}
    left_out |= {name for model in models if model.trials for name in model.outcomes}
    left_out |= _only_computed_from(study)

    of_rates = any(model.exposure for model in models) and not study.spec.data.row  # its rows may be strata
    has_large_design = any(
        len(each.levels) > _FEW_LEVELS and _is_balanced(each) for each in dataset.variables.values()
    )

    is_matched = any(model.case_control for model in models)

    def says_little(variable: Variable) -> bool:
        known = variable.values[~np.isnan(variable.values)]
        if variable.id in left_out or (len(known) > 1 and not np.ptp(known)):
            return True
        if _is_balanced(variable) and (of_rates or (has_large_design and variable.id not in outcomes)):
            return True  # a table of counts, or a balanced design, has the same rows for each level
        if variable.id in outcomes or (units and once_each(variable.values, units[0]) is not None):
            return False
        # Matched people, or the pupils of a school, differ in ways that nobody set.
        is_factor = bool(variable.levels) or is_zero_one(variable.values)
        is_trait = is_matched or (is_person(study.spec.data.row) and not dataset.participants)
        is_trait = is_trait or variable.label.casefold() in ("sex", "gender")
        is_even = _is_balanced(variable, _NEARLY_EVEN if dataset.participants else _EVEN)
        is_trait = is_trait or not (variable.is_condition or is_even)
        return is_factor and not is_trait and any(is_set_within(variable, each) for each in units)

    return [name for name in _describable(study, dataset) if not says_little(dataset.variables[name])]


def _is_balanced(variable: Variable, ratio: float = 1) -> bool:
    """Whether no level has more than `ratio` times the rows of another."""
    known = variable.values[~np.isnan(variable.values)]
    if not (len(known) and (variable.levels or (ratio > 1 and is_zero_one(known)))):
        return False
    counts = np.bincount(known.astype(int))
    return bool(counts.max() <= ratio * counts.min())


def _only_computed_from(study: Study) -> set[str]:
    """Raw columns, such as a date with a code for never. Those with a unit are measures in their own right."""
    declared = study.spec.variables
    sources = {
        name for each in declared.values() if each.compute for name in parse_expression(each.compute).names
    }
    analysed = {name for name, _ in study.analysed_variables()}
    return {
        name
        for name in sources - analysed
        if name in declared and not (declared[name].unit or declared[name].levels)
    }


def has_pooled_rows(study: Study, dataset: Dataset) -> bool:
    """Whether a row may stand for many people, so that a summary of rows would mislead."""
    row = study.spec.data.row
    is_stratum = _STRATUM.search(row or "") or (
        not is_person(row) and any(map(_is_age_grid, dataset.variables.values()))
    )
    models = study.spec.models.values()
    return dataset.participants is None and any(
        each.trials or (each.exposure and is_stratum) for each in models
    )


def _is_age_grid(variable: Variable) -> bool:
    if variable.label.casefold() != "age":
        return False
    counts = np.unique(variable.values, return_counts=True)[1]
    return bool(len(counts) > 2 and 1 < counts.min() == counts.max())


def _describable(study: Study, dataset: Dataset) -> list[str]:
    """Not the columns that only name their rows or units."""
    spec = study.spec.descriptives
    analysed = {name for name, _ in study.analysed_variables()}

    def only_labels(name: str) -> bool:
        many = len(dataset.variables[name].levels) > min(_MOST_LEVELS, max(dataset.rows - 1, 2))
        coded = is_named_like_id(name) and len(np.unique(dataset.variables[name].values)) > 5
        return many or (coded and name not in analysed)

    return [name for name in dataset.variables if name not in spec.by and not only_labels(name)]


def arms(study: Study) -> set[str]:
    """The predictors that are in a `focus`, or alone in their model."""
    models = study.spec.models.values()
    lone = (each.predictors for model in models for each in model.formulas if len(each.predictors) == 1)
    return {name for model in models for name in model.focus} | {names[0] for names in lone}
