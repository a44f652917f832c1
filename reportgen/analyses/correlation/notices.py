"""Notices about the data, the scales, the correlations and the comparisons."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import numpy as np

from reportgen.analyses.results import CorrelationResult, Notice
from reportgen.analysis.correlations import pair_data
from reportgen.analysis.fitting import FittedModel
from reportgen.analysis.model_notices import SMALL_SAMPLE
from reportgen.analysis.rows import complete, complete_for_model, repeats
from reportgen.data.dataset import Dataset
from reportgen.errors import Place
from reportgen.spec.study import Study
from reportgen.stats.correlation import partialled
from reportgen.stats.residuals import largest_pull, skewness_and_kurtosis

_SKEWNESS, _KURTOSIS = 2, 5
_EXPECTED_COUNT = 5
_PULL = 2  # standard errors of Fisher's z


def data_notices(study: Study, dataset: Dataset, models: dict[str, FittedModel]) -> Iterator[Notice]:
    for name, scale in dataset.scales.items():
        if against := tuple(
            item for item, r in scale.item_rest_correlations.items() if r is not None and r < 0
        ):
            message = (
                f"In scale '{name}', the correlation with the other items is negative for {', '.join(against)}. "
                "Check which items are listed in 'reverse'."
            )
            yield Notice("reversed-item", message, variables=(name, *against))
    if ids := dataset.suspected_ids:
        message = (
            f"'{ids.column}' looks like a participant id and repeats, but the rows are treated as independent. "
            f"Set 'data.id: {ids.column}', then use 'cluster' or 'data.aggregate'."
        )
        for name, spec in study.spec.correlations.items():
            pairs = combinations(spec.variables, 2)
            if any(repeats(ids, np.flatnonzero(complete(dataset, pair))) for pair in pairs):
                yield Notice("repeated-ids", message, correlation=name)
        for name, model in models.items():
            if repeats(ids, model.input.rows, dataset.clusters.get(model.input.spec.cluster or "")):
                yield Notice("repeated-ids", message, model=name)
    for name, model in models.items():
        if lost := int(complete_for_model(study, dataset, name).sum()) - model.fit.n:
            message = (
                f"{lost:,} complete rows were left out because a model that it is compared with lacks values "
                "for them. To use every row, also list the model outside the comparison, under another id."
            )
            yield Notice("common-rows", message, model=name, value=lost)


def correlation_notices(study: Study, dataset: Dataset, name: str, result: CorrelationResult) -> list[Notice]:
    spec, notices = study.spec.correlations[name], []
    if (smallest := min(pair.n for pair in result.pairs.values())) < SMALL_SAMPLE:
        message = f"With {smallest} rows, a correlation is imprecise. Collect more data, or treat it as preliminary."
        notices.append(Notice("small-sample", message, value=smallest))
    skewed: dict[str, None] = {}
    pulled: dict[str, None] = {}
    cases: set[int] = set()
    for names, pair in zip(combinations(spec.variables, 2), result.pairs.values(), strict=True):
        if abs(pair.estimate) == 1:
            message = f"{' and '.join(names)} are perfectly correlated. Check that one is not derived from the other."
            notices.append(Notice("perfect-fit", message, variables=names))
        elif spec.method == "phi":
            data = pair_data(dataset, spec, names)[1]
            shares = (data == data.max(axis=0)).mean(axis=0)
            if (expected := len(data) * float(np.minimum(shares, 1 - shares).prod())) < _EXPECTED_COUNT:
                message = (
                    f"The table of {' and '.join(names)} has an expected count of {expected:.1f}, so its χ² test "
                    "may overstate the evidence. Collect more data, or treat it as preliminary."
                )
                notices.append(Notice("small-sample", message, variables=names, value=expected))
        elif spec.method == "pearson":
            rows, data = pair_data(dataset, spec, names)
            centered = partialled(data)
            for index, key in enumerate(names):
                skewness, kurtosis = skewness_and_kurtosis(centered[:, index])
                severe = abs(skewness) > _SKEWNESS or kurtosis > _KURTOSIS
                if severe and not spec.bootstrap and len(np.unique(data[:, index])) > 2:
                    skewed[key] = None
            row, pull = largest_pull(centered)
            if pull > _PULL:
                pulled |= dict.fromkeys(names)
                cases.add(int(dataset.cases[rows[row]]))
    if skewed:
        message = (
            f"Severe skew or outliers in {', '.join(skewed)} undermine Fisher's interval. "
            "Set 'bootstrap: 5000', or use 'method: spearman'."
        )
        notices.append(Notice("nonnormality", message, variables=tuple(skewed)))
    if cases:
        message = (
            f"A single outlier (data row {', '.join(map(str, sorted(cases)))}) moves a correlation among "
            f"{', '.join(pulled)} by more than two standard errors. Check it, or use 'method: spearman'."
        )
        notices.append(Notice("influential", message, variables=tuple(pulled), cases=tuple(sorted(cases))))
    return [replace(notice, correlation=name) for notice in notices]


def acknowledged(study: Study, notice: Notice) -> Notice:
    for entry in study.spec.acknowledge:
        if entry.notice == notice.code and entry.model in (None, notice.model):
            return replace(notice, acknowledged=entry.reason)
    return notice


def place_of(study: Study, notice: Notice) -> Place:
    if notice.model:
        return study.place("models", notice.model)
    if notice.correlation:
        return study.place("correlations", notice.correlation)
    return study.place("variables", notice.variables[0])
