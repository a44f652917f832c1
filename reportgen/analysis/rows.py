"""Which rows each analysis uses, and whether they may be treated as independent."""

from collections.abc import Iterable

import numpy as np

from reportgen.data.dataset import Dataset, Grouping
from reportgen.errors import refusal
from reportgen.spec.study import Study
from reportgen.support.arrays import Ints, Mask


def complete(dataset: Dataset, variables: Iterable[str]) -> Mask:
    present = np.ones(dataset.rows, dtype=bool)
    for name in variables:
        present &= ~np.isnan(dataset.variables[name].values)
    return present


def complete_for_model(study: Study, dataset: Dataset, name: str) -> Mask:
    model = study.spec.models[name]
    present = complete(dataset, study.model_variables(name))
    return present & (dataset.clusters[model.cluster].codes >= 0) if model.cluster else present


def tied_models(study: Study) -> list[list[str]]:
    """The models in groups that comparisons tie together, directly or through another model."""
    group_of = {name: {name} for name in study.formulas}
    for comparison in study.spec.comparisons.values():
        merged = set[str]().union(*(group_of[name] for name in comparison.models))
        group_of |= dict.fromkeys(merged, merged)
    groups = (tuple(other for other in study.formulas if other in group_of[name]) for name in study.formulas)
    return [list(group) for group in dict.fromkeys(groups)]


def count_distinct(grouping: Grouping, rows: Ints | slice = slice(None)) -> int:
    codes = grouping.codes[rows]
    return int(np.count_nonzero(np.bincount(codes[codes >= 0])))


def repeats(ids: Grouping | None, rows: Ints, cluster: Grouping | None = None) -> bool:
    """Whether any id has rows that the analysis takes to be independent of each other."""
    if ids is None:
        return False
    known = rows[ids.codes[rows] >= 0]
    units = (
        len(np.unique(ids.codes[known] * len(ids.codes) + cluster.codes[known])) if cluster else len(known)
    )
    return units > count_distinct(ids, known)


def require_independent(
    dataset: Dataset, rows: Ints, subject: str, remedy: str, cluster: Grouping | None
) -> None:
    ids = dataset.participants
    if ids is None or not repeats(ids, rows, cluster):
        return
    treatment = f"spread over several clusters of '{cluster.column}'" if cluster else "treated as independent"
    raise refusal(
        f"{subject} has {len(rows):,} rows from {count_distinct(ids, rows):,} values of '{ids.column}', and "
        f"the rows of one participant would be {treatment}.",
        remedy.format(id=ids.column),
    )
