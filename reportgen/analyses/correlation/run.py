"""Runs the entries of `correlations`: every pair of their variables, each on its own complete rows."""

from dataclasses import replace
from itertools import combinations

import numpy as np

from reportgen.analyses.correlation.keys import CorrelationSpec
from reportgen.analyses.correlation.notices import dependence_notices, merged, pair_notices
from reportgen.analyses.correlation.pair_data import PairData, check_kind, checked_pair, pair_data
from reportgen.analyses.correlation.results import CorrelationResult, Pair
from reportgen.analyses.kind import Run
from reportgen.analyses.notices import Notice
from reportgen.analyses.rows import complete, rows_by_level
from reportgen.errors import refusal
from reportgen.stats.correlation import METHODS, adjust_p, on_residual_df
from reportgen.stats.correlation_resampling import bootstrap_intervals, jackknife
from reportgen.support.arrays import Mask

Names = tuple[str, str]

_FEWEST_CLUSTERS = 3
_FAR_SHORT = 0.4  # of r
_MOST_RERANKED = 200_000_000  # rows times clusters


def run_correlations(run: Run) -> dict[str, CorrelationResult]:
    results = {}
    among = run.prepared["correlations"] = {}  # the rows that each result draws on
    for name, spec in run.study.spec.correlations.items():
        with run.problems.collect(run.study.place("correlations", name)):
            for key in spec.variables:
                check_kind(run.dataset.variables[key], spec.method)
            for level, rows in _groups(run, spec).items():
                own = name if level is None else f"{name}[{level}]"
                results[own], notices = _correlate(run, spec, level, rows)
                run.notices.extend(replace(notice, correlation=own) for notice in notices)
                among[own] = rows
    return results


def _groups(run: Run, spec: CorrelationSpec) -> dict[str | None, Mask]:
    if spec.by is None:
        return {None: np.ones(run.dataset.rows, dtype=bool)}
    groups: dict[str | None, Mask] = dict(rows_by_level(run.dataset, spec.by).items())
    if len(groups) < 2:
        raise refusal(f"'{spec.by}' has only one level in the analysed rows.", "Remove 'by'.")
    return groups


def _correlate(
    run: Run, spec: CorrelationSpec, level: str | None, among: Mask
) -> tuple[CorrelationResult, list[Notice]]:
    pairs: dict[Names, Pair] = {}
    notices: list[Notice] = []
    dependence: list[Notice] = []
    examined: set[tuple[str, int]] = set()
    where = "" if level is None else f" where '{spec.by}' is {level}"
    for names in combinations(spec.variables, 2):
        subject = f"The correlation of '{names[0]}' and '{names[1]}'{where}"
        data = checked_pair(run.dataset, spec, names, among, subject)
        # One finding stops the build, and each variable need be looked at only once on the same rows.
        if not dependence and (names[1], len(data.rows)) not in examined:
            examined.add((names[1], len(data.rows)))
            dependence = dependence_notices(run, spec, names, data, subject)
        pair = _classical(spec, data, run.level)
        found = pair_notices(run.dataset, spec, names, data, pair)
        skewed = any(notice.code == "nonnormality" for notice in found)
        if abs(pair.estimate) < 1 and (spec.cluster or (skewed and run.study.spec.standard_errors == "auto")):
            pair = _jackknifed(spec, data, pair, run.level, subject)
        if (
            spec.method == "pearson"
            and len(spec.variables) == 2
            and not (spec.controlling_for or spec.within)
        ):
            ranked = METHODS["spearman"].coefficient(data.values)
            pair = (
                replace(pair, by_ranks=ranked)
                if ranked * pair.estimate < _FAR_SHORT * pair.estimate**2
                else pair
            )
        pairs[names] = pair
        notices += found
    if spec.bootstrap:
        pairs |= _bootstrapped(run, spec, pairs, among)
    if spec.p_adjust != "none":
        raw = np.array([pair.test.p if pair.test else 0.0 for pair in pairs.values()])
        for (names, pair), p in zip(list(pairs.items()), adjust_p(raw, spec.p_adjust).tolist(), strict=True):
            pairs[names] = replace(pair, p_adjusted=p if pair.test else None)
    result = CorrelationResult(
        spec.method,
        tuple(spec.controlling_for),
        spec.p_adjust,
        {",".join(names): pair for names, pair in pairs.items()},
        level,
        spec.cluster,
        spec.within,
    )
    return result, merged(dependence + notices, result)


def _classical(spec: CorrelationSpec, data: PairData, level: float) -> Pair:
    method, values, n = METHODS[spec.method], data.values, len(data.rows)
    r = method.coefficient(values)
    if spec.within and data.unit_count:
        test, interval = on_residual_df(r, n - data.unit_count - 1 - len(data.controls), level)
        return Pair(n, r, interval, test, units=data.unit_count)
    plain = spec.method == "pearson" and not spec.controlling_for
    covariance = r * float(np.prod(values.std(axis=0, ddof=1))) if plain else None
    interval, test = method.interval(r, values, level), method.test(r, values)
    return Pair(n, r, interval, test, covariance=covariance, units=data.unit_count)


def _jackknifed(spec: CorrelationSpec, data: PairData, pair: Pair, level: float, subject: str) -> Pair:
    units = np.arange(pair.n) if data.units is None else data.units
    count = int(units.max()) + 1
    if spec.method in ("spearman", "kendall") and count * pair.n > _MOST_RERANKED:
        raise refusal(
            f"{subject} would rank {pair.n:,} rows again for each of {count:,} clusters, which takes too long.",
            "Use 'method: pearson', or reduce the rows with 'data.aggregate'.",
        )
    # Between skewed variables that are independent, the jackknife alone finds a correlation far too often.
    fishers_se = 0 if data.units is not None else max(pair.n - 3 - len(data.controls), 1) ** -0.5
    found = (
        jackknife(spec.method, pair.estimate, data.values, units, level, fishers_se)
        if count >= _FEWEST_CLUSTERS
        else None
    )
    if found is None and spec.cluster:
        raise refusal(
            f"{subject} has no jackknife over the {count:,} clusters of '{spec.cluster}': there are too few, "
            "or the correlation is undefined or perfect without one of them.",
            "Check the column, or remove a variable that varies in only one cluster.",
        )
    classical = None if spec.cluster else pair.test
    return replace(pair, test=found[0], ci=found[1], classical_test=classical) if found else pair


def _bootstrapped(
    run: Run, spec: CorrelationSpec, pairs: dict[Names, Pair], among: Mask
) -> dict[Names, Pair]:
    """Pairs with the same rows share their resamples, so that each is ranked once for all columns."""
    assert spec.bootstrap
    sharing: dict[bytes, list[Names]] = {}
    for names in (names for names, pair in pairs.items() if abs(pair.estimate) < 1):
        present = among & complete(run.dataset, [*names, *spec.controlling_for])
        sharing.setdefault(np.packbits(present).tobytes(), []).append(names)
    found = {}
    for packed, members in sharing.items():
        columns = [name for name in spec.variables if any(name in names for names in members)]
        rows = np.flatnonzero(np.unpackbits(np.frombuffer(packed, np.uint8)))
        values = pair_data(run.dataset, spec, columns, rows).values
        resampling = run.resampling(spec.bootstrap, ", ".join(columns[:3]))
        limits = bootstrap_intervals(spec.method, values, len(columns), run.level, resampling)
        intervals = dict(zip(combinations(columns, 2), limits, strict=True))
        for names in members:
            if intervals[names] is None:
                raise refusal(
                    f"The correlation of '{names[0]}' and '{names[1]}' is undefined in too many resamples, "
                    "because a variable hardly varies.",
                    "Remove 'bootstrap'.",
                )
            found[names] = replace(pairs[names], ci=intervals[names])
    return found
