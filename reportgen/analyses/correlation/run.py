"""Runs one entry of `correlations`: every pair of its variables, each on its own complete rows."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from reportgen.analyses.results import CorrelationResult, Pair
from reportgen.analysis.fitting import Settings
from reportgen.analysis.model_input import check_magnitude
from reportgen.analysis.rows import complete, require_independent
from reportgen.data.dataset import Dataset, Variable
from reportgen.data.design import Design, on_rows
from reportgen.errors import refusal
from reportgen.formula.terms import Formula, Part, Term
from reportgen.spec.schema import CorrelationSpec
from reportgen.spec.study import Study
from reportgen.stats.basis import factorise
from reportgen.stats.correlation import METHODS, adjust_p, bootstrap_interval
from reportgen.stats.results import Aliased, ResamplesFailed
from reportgen.support.arrays import Floats, Ints


def correlate(study: Study, dataset: Dataset, name: str, settings: Settings) -> CorrelationResult:
    spec = study.spec.correlations[name]
    for key in spec.variables:
        ordered = key in study.spec.variables and study.spec.variables[key].levels is not None
        _check_kind(dataset.variables[key], spec.method, ordered)
    pairs = {f"{a},{b}": _pair(dataset, spec, (a, b), settings) for a, b in combinations(spec.variables, 2)}
    if spec.p_adjust != "none":
        raw = np.array([pair.test.p if pair.test else 0.0 for pair in pairs.values()])
        for (key, pair), p in zip(list(pairs.items()), adjust_p(raw, spec.p_adjust).tolist(), strict=True):
            pairs[key] = replace(pair, p_adjusted=p if pair.test else None)
    return CorrelationResult(spec.method, tuple(spec.controlling_for), spec.p_adjust, pairs)


def _check_kind(variable: Variable, method: str, ordered: bool) -> None:
    if method != "phi" and variable.kind != "categorical":
        return
    count = len(np.unique(variable.values[~np.isnan(variable.values)]))
    if count > 2 and method == "phi":
        raise refusal(
            f"Phi needs two binary variables, but '{variable.id}' has {count} values or levels.",
            "Use another 'method', or define a two-valued variable with 'compute'.",
        )
    if count > 2 and (method == "pearson" or not ordered):
        raise refusal(
            f"'{variable.id}' is categorical with {count} levels, so it has no {method} correlation.",
            "If the levels are ordered, list them in 'levels' and use 'method: spearman' or 'kendall'. "
            "Otherwise make it a predictor in a model.",
        )


def pair_data(dataset: Dataset, spec: CorrelationSpec, pair: tuple[str, str]) -> tuple[Ints, Floats]:
    """The complete rows, and their values as columns: the pair, then the controls with factors as dummies."""
    rows = np.flatnonzero(complete(dataset, [*pair, *spec.controlling_for]))
    columns = [dataset.variables[key].values[rows] for key in pair]
    if spec.controlling_for and len(rows):
        columns += list(_controls(dataset, spec, rows).matrix().T)
    return rows, np.array(columns).T


def _controls(dataset: Dataset, spec: CorrelationSpec, rows: Ints) -> Design:
    formula = Formula(Part(spec.variables[0]), tuple(Term((Part(key),)) for key in spec.controlling_for))
    return Design(
        formula, {key: on_rows(dataset.variables[key], rows) for key in spec.controlling_for}, len(rows)
    )


def _pair(dataset: Dataset, spec: CorrelationSpec, pair: tuple[str, str], settings: Settings) -> Pair:
    rows, data = pair_data(dataset, spec, pair)
    subject = f"The correlation of '{pair[0]}' and '{pair[1]}'"
    if len(rows) <= data.shape[1]:
        raise refusal(
            f"{subject} has only {len(rows)} complete rows, and needs at least {data.shape[1] + 1}.",
            "Check missing values and exclusions.",
        )
    remedy = "Reduce the data to one row each with 'data.aggregate', or use a model with 'cluster: {id}'."
    require_independent(dataset, rows, subject, remedy, None)
    for key in (*pair, *spec.controlling_for):
        check_magnitude(values := dataset.variables[key].values[rows], key)
        if np.ptp(values) <= 1e-14 * abs(values[0]):
            raise refusal(
                f"{subject} is undefined: '{key}' is constant, with the same value in all {len(rows):,} rows.",
                "Remove it from the list, or check the column and the exclusions.",
            )
    if spec.controlling_for:
        _check_controls([column.key for column in _controls(dataset, spec, rows).columns], pair, data)
    if spec.method == "phi":
        data = (data == data.max(axis=0)).astype(float)

    method = METHODS[spec.method]
    r = method.coefficient(data)
    interval = method.interval(r, data, settings.level)
    if spec.bootstrap and abs(r) < 1:
        try:
            resampling = settings.resampling(spec.bootstrap, ", ".join(pair))
            interval = bootstrap_interval(method, data, settings.level, resampling)
        except ResamplesFailed:
            cause = f"{subject} is undefined in too many resamples, because a variable hardly varies."
            raise refusal(cause, "Remove 'bootstrap'.") from None
    plain = spec.method == "pearson" and not spec.controlling_for
    covariance = r * float(np.prod(data.std(axis=0, ddof=1))) if plain else None
    return Pair(len(rows), r, interval, method.test(r, data), covariance=covariance)


def _check_controls(controls: list[str], pair: tuple[str, str], data: Floats) -> None:
    for index, key in enumerate(pair):
        try:
            factorise(np.column_stack([data[:, index], data[:, 2:]]))
        except Aliased as aliased:
            names = " and ".join([key, *controls][column] for column in aliased.columns)
            raise refusal(
                f"The partial correlation is undefined: {names} duplicate each other (perfectly collinear).",
                "Remove the duplicate from 'controlling_for'.",
            ) from None
