"""Notices about correlations."""

import numpy as np

from reportgen.analyses.correlation.keys import CorrelationSpec
from reportgen.analyses.correlation.pair_data import PairData
from reportgen.analyses.correlation.results import CorrelationResult, Pair
from reportgen.analyses.independence import Treatment, correlated_in_time, repeated_rows
from reportgen.analyses.kind import Run
from reportgen.analyses.notices import SMALL_SAMPLE, Notice
from reportgen.data.dataset import Dataset
from reportgen.stats.correlation import partialled
from reportgen.stats.residuals import largest_pull, skewness_and_kurtosis

_SKEWNESS, _KURTOSIS = 2, 5
_EXPECTED_COUNT = 5
_PULL = 2  # standard errors of Fisher's z
_FEW_CLUSTERS = 20
_REMEDY = (
    "Set 'cluster: {id}' on the correlation, or 'within: {id}' for the correlation within them, "
    "or reduce the data to one row each with 'data.aggregate'."
)


def is_jackknifed(pair: Pair) -> bool:
    return pair.ci is not None and pair.ci.method.endswith("jackknife")


def dependence_notices(
    run: Run, spec: CorrelationSpec, names: tuple[str, str], data: PairData, subject: str
) -> list[Notice]:
    variables = [names[1], names[0], *spec.controlling_for, *([spec.by] if spec.by else [])]
    if found := repeated_rows(run, Treatment(subject, data.rows, variables, spec.groupings, _REMEDY)):
        return found
    if spec.groupings:
        return []
    # The test stays valid if either variable is free of serial correlation, given the other.
    x, y = partialled(data.values).T
    residuals = [y - x * (x @ y) / (x @ x), x - y * (x @ y) / (y @ y)]
    if not (serial := correlated_in_time(run, data.rows, residuals)):
        return []
    column, lag = serial
    message = (
        f"{subject} is between two series that are serially correlated along '{column}' (autocorrelation "
        f"{lag:.2f}), so its interval would be too narrow. Use a linear model with 'time: {column}'."
    )
    return [Notice("serial-correlation", message, variables=(column,), value=lag)]


def pair_notices(
    dataset: Dataset, spec: CorrelationSpec, names: tuple[str, str], data: PairData, pair: Pair
) -> list[Notice]:
    """Those that `merged` gathers over the pairs have no message yet."""
    if abs(pair.estimate) == 1:
        message = (
            f"{' and '.join(names)} are perfectly correlated. Check that one is not derived from the other."
        )
        return [Notice("perfect-fit", message, variables=names)]
    if spec.method == "phi" and not spec.cluster:
        shares = data.values.mean(axis=0)
        if (expected := pair.n * float(np.minimum(shares, 1 - shares).prod())) < _EXPECTED_COUNT:
            message = (
                f"The table of {' and '.join(names)} has an expected count of {expected:.1f}, so its χ² test "
                "may overstate the evidence. Collect more data, or treat it as preliminary."
            )
            return [Notice("small-sample", message, variables=names, value=expected)]
    if spec.method != "pearson":
        return []
    notices, centered = [], partialled(data.values)
    for index, name in enumerate(names):
        skewness, kurtosis = skewness_and_kurtosis(centered[:, index])
        severe = (abs(skewness) > _SKEWNESS or kurtosis > _KURTOSIS) and not (spec.bootstrap or spec.cluster)
        if severe and len(np.unique(dataset.variables[name].values[data.rows])) > 2:
            notices.append(Notice("nonnormality", "", variables=(name,)))
    row, pull, without = largest_pull(centered)
    if pull > _PULL:
        case = int(dataset.cases[data.rows[row]])
        # What was partialled out would have to be fitted again without the row.
        is_exact = not (spec.controlling_for or spec.within or np.isnan(without))
        notices.append(
            Notice("influential", "", variables=names, cases=(case,), value=without if is_exact else None)
        )
    return notices


def merged(found: list[Notice], result: CorrelationResult) -> list[Notice]:
    def variables_of(code: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for each in found if each.code == code for name in each.variables))

    notices, pairs = [], result.pairs.values()
    if (smallest := min(pair.n for pair in pairs)) < SMALL_SAMPLE:
        message = f"With {smallest} rows, a correlation is imprecise. Collect more data, or treat it as preliminary."
        notices.append(Notice("small-sample", message, value=smallest))
    if result.cluster and (clusters := min(pair.units or 0 for pair in pairs)) < _FEW_CLUSTERS:
        message = (
            f"With {clusters} clusters, the jackknife is approximate. Treat a p value near α with caution."
        )
        notices.append(Notice("few-clusters", message, value=clusters))
    notices += [notice for notice in found if notice.message]
    if skewed := variables_of("nonnormality"):
        remedy = (
            "The jackknife was used in its place; 'method: spearman' is another choice."
            if any(map(is_jackknifed, pairs))
            else "Set 'bootstrap: 5000', or use 'method: spearman'."
        )
        message = f"Severe skew or outliers in {', '.join(skewed)} undermine Fisher's interval. {remedy}"
        notices.append(Notice("nonnormality", message, variables=skewed))
    if pulled := variables_of("influential"):
        cases = tuple(sorted({case for notice in found for case in notice.cases}))
        message = (
            f"A single outlier (data row {', '.join(map(str, cases))}) moves a correlation among "
            f"{', '.join(pulled)} by more than two standard errors. Check it, or use 'method: spearman'."
        )
        without = (
            next(each.value for each in found if each.code == "influential") if len(pulled) == 2 else None
        )
        notices.append(Notice("influential", message, variables=pulled, cases=cases, value=without))
    return notices
