"""Which models to fit, which are reported together, and on which rows."""

from collections.abc import Iterator

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.regression.outline import Plan, PlannedGroup, Tie
from reportgen.analyses.rows import complete, rows_by_level
from reportgen.data.dataset import Dataset, Level
from reportgen.errors import refusal
from reportgen.spec.schema import Spec
from reportgen.support.arrays import Ints, Mask

_MOST_LEVELS = 30


def planned_groups(run: Run) -> Iterator[PlannedGroup]:
    spec = run.study.spec
    for names in _tied_by_comparisons(spec):
        model = spec.models[names[0]]
        if len(names) > 1:
            plans = (Plan(name, name, spec.models[name], spec.models[name].formulas[0]) for name in names)
            yield PlannedGroup("compared", tuple(plans))
            continue
        name, several = names[0], len(model.formulas) > 1
        outcomes = [
            Plan(f"{name}[{formula.outcome.variable}]" if several else name, name, model, formula)
            for formula in model.formulas
        ]
        if not model.by:
            tie: Tie = "outcomes" if several else "alone"
            yield PlannedGroup(tie, tuple(outcomes))
            continue
        with run.problems.collect(run.study.place("models", name, "by")):
            levels = _levels(run.dataset, model.by)
            for plan in outcomes:
                plans = (
                    Plan(f"{plan.id}[{level.key}]", name, model, plan.formula, level) for level in levels
                )
                yield PlannedGroup("levels", tuple(plans))


def _levels(dataset: Dataset, name: str) -> list[Level]:
    labels = {level.key: level for level in dataset.variables[name].levels}
    levels = [labels.get(key, Level(key, key)) for key in rows_by_level(dataset, name)]
    if not 2 <= len(levels) <= _MOST_LEVELS:
        raise refusal(
            f"'by' needs 2 to {_MOST_LEVELS} groups, and '{name}' has {len(levels):,}.",
            f"Remove 'by'. For many groups, add a random effect such as (1 | {name}).",
        )
    return levels


def _tied_by_comparisons(spec: Spec) -> list[list[str]]:
    """Directly or through another model. The models of a single comparison keep its order."""
    group_of = {name: {name} for name in spec.models}
    for comparison in spec.comparisons.values():
        merged = set[str]().union(*(group_of[name] for name in comparison.models))
        group_of |= dict.fromkeys(merged, merged)
    order = dict.fromkeys(
        [*(name for each in spec.comparisons.values() for name in each.models), *spec.models]
    )
    groups = (tuple(other for other in order if other in group_of[name]) for name in spec.models)
    return [list(group) for group in dict.fromkeys(groups)]


def usable_rows(dataset: Dataset, plan: Plan) -> Mask:
    spec = plan.spec
    groupings = [name for name, _ in spec.groupings_used()]
    usable = complete(dataset, spec.variables_of(plan.formula), groupings)
    return usable & rows_by_level(dataset, spec.by)[plan.level.key] if spec.by and plan.level else usable


def rows_of(dataset: Dataset, group: PlannedGroup) -> list[Ints]:
    """Compared models are fitted to the rows that all of them can use."""
    usable = [usable_rows(dataset, plan) for plan in group.plans]
    if group.tie == "compared":
        return [np.flatnonzero(np.all(usable, axis=0))] * len(usable)
    return [np.flatnonzero(rows) for rows in usable]
