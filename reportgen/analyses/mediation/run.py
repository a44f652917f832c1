"""Runs the entries of `mediations`, each on the rows that are complete for all its variables."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import combinations, pairwise

import numpy as np

from reportgen.analyses.independence import Treatment, repeated_rows, serial_correlation
from reportgen.analyses.kind import Run
from reportgen.analyses.mediation.equations import (
    checked_variables,
    columns_and_equations,
    fit_equation,
    product_key,
)
from reportgen.analyses.mediation.keys import MediationSpec
from reportgen.analyses.mediation.results import ARROW, Equation, MediationResult, Refitted
from reportgen.analyses.notices import HIGH_VIF, Notice
from reportgen.analyses.rows import complete
from reportgen.data.dataset import Variable
from reportgen.errors import InputError, refusal
from reportgen.families.fitted import Fitted, Request
from reportgen.stats.basis import variance_inflation
from reportgen.stats.mediation import percentile_estimate, resampled_slopes
from reportgen.stats.results import Estimate, IndispensableUnit, ResamplesFailed, Test
from reportgen.support.arrays import Floats, Mask

Slopes = dict[tuple[str, str], Floats]  # by predictor and outcome: the estimate, then its resampled values

_SMALL_SAMPLE = 50  # below it, percentile limits of a product are too narrow
_REMEDY = "Mediation needs one row for each '{id}': reduce the data with 'data.aggregate', or keep one with 'exclude'."

_NOTABLE_DISTANCE = 0.5  # Cook's D; a mediation has no refit without its most influential row


def run_mediations(run: Run) -> dict[str, MediationResult]:
    results = {}
    for name, spec in run.study.spec.mediations.items():
        with run.problems.collect(run.study.place("mediations", name)):
            notices: list[Notice] = []
            results[name] = _mediate(run, name, spec, notices)
            run.notices.extend(replace(notice, mediation=name) for notice in notices)
    return results


def _mediate(run: Run, name: str, spec: MediationSpec, notices: list[Notice]) -> MediationResult:
    subject, names = f"mediation '{name}'", [key for key, _ in spec.variables_used()]
    rows = np.flatnonzero(complete(run.dataset, names))
    variables = checked_variables(run.dataset, spec, rows, subject)
    treatment = Treatment(f"Mediation '{name}'", rows, names, [], _REMEDY)
    notices += repeated_rows(run, treatment)
    columns, predictors = columns_and_equations(spec, variables)
    fits = {outcome: fit_equation(columns, outcome, keys, subject) for outcome, keys in predictors.items()}
    residuals = (fit.least_squares.residuals for fit in reversed(fits.values()) if fit.least_squares)
    notices += next(filter(None, (serial_correlation(run, treatment, each) for each in residuals)), [])
    if len(rows) < _SMALL_SAMPLE:
        message = (
            f"With {len(rows)} rows, the limits of an indirect effect may be too narrow. Collect more data."
        )
        notices.append(Notice("small-sample", message, value=len(rows)))

    notices += _collinearity(spec, fits[spec.y])

    request = Request(run.level, hc3=_needs_hc3(run, fits, notices))
    unmediated = [key for key in predictors[spec.y] if key not in spec.mediators]
    try:
        equations = {outcome: _equation(fit, predictors[outcome], request) for outcome, fit in fits.items()}
        total, classical, robust, checked = None, None, None, list(fits.values())
        if not spec.moderator:
            total_fit = fit_equation(columns, spec.y, unmediated, subject)
            total = _equation(total_fit, unmediated, request).coefficients[spec.x]
            with suppress(IndispensableUnit):
                other = (
                    _equation(total_fit, unmediated, Request(run.level, hc3=not request.hc3))
                    .coefficients[spec.x]
                    .test
                )
                classical, robust = (other, None) if request.hc3 else (None, other)
            checked.append(total_fit)
        slopes = _resampled(run, name, columns, equations)
    except (ResamplesFailed, IndispensableUnit):
        raise refusal(
            f"Too many resamples of {subject} could not be fitted, because a level or a value is rare.",
            "Merge rare levels, or remove the variable that has one.",
        ) from None

    indirect = {ARROW.join(chain): _product(spec, chain, slopes) for chain in _chains(spec)}
    indices = {key: _index(spec, key, slopes) for key in spec.mediators} if spec.moderator else {}
    probed = _probed(variables[spec.moderator]) if spec.moderator else {}
    center = float(variables[spec.moderator].values.mean()) if spec.moderator else 0.0
    is_influential = _is_influential(checked)
    return MediationResult(
        n=len(rows),
        inference="hc3" if request.hc3 else "t",
        resamples=len(slopes[spec.x, spec.y]) - 1,
        step=variables[spec.x].per or 1,
        coding={
            key: tuple(level.key for level in variables[key].levels)
            for key in (spec.x, spec.moderator)
            if key and variables[key].levels
        },
        a={key: equations[key].coefficients[spec.x] for key in spec.mediators},
        b={key: equations[spec.y].coefficients[key] for key in spec.mediators},
        d={
            start + ARROW + end: equations[end].coefficients[start]
            for start, end in combinations(spec.mediators if spec.serial else [], 2)
        },
        direct=equations[spec.y].coefficients[spec.x],
        total=total,
        indirect={key: percentile_estimate(values, run.level) for key, values in indirect.items()},
        total_indirect=percentile_estimate(np.sum(list(indirect.values()), axis=0), run.level),
        interaction={
            key: equations[key if spec.moderated_path == "a" else spec.y].coefficients[product_key(spec, key)]
            for key in indices
        },
        index={key: percentile_estimate(values, run.level) for key, values in indices.items()},
        moderator_values=probed,
        conditional={
            key: {
                at: percentile_estimate(indirect[key] + index * (value - center), run.level)
                for at, value in probed.items()
            }
            for key, index in indices.items()
        },
        equations=equations,
        curved=(curved := tuple(_curved(spec, columns, fits, predictors))),
        direct_with_squares=_direct_with_squares(spec, columns, predictors[spec.y], curved, request),
        influential=tuple(run.dataset.cases[rows[is_influential]].tolist()),
        without_influential=_without(run, name, spec, columns, equations, request, is_influential),
        lost_under_hc3={} if request.hc3 else _under_other_errors(run, spec, fits, equations, hc3=True),
        gained_under_classical=_under_other_errors(run, spec, fits, equations, hc3=False)
        if request.hc3
        else {},
        classical_total=classical,
        robust_total=robust,
    )


def _curved(
    spec: MediationSpec, columns: dict[str, Floats], fits: dict[str, Fitted], predictors: dict[str, list[str]]
) -> Iterator[str]:
    for end, fit in fits.items():
        for start in (name for name in (spec.x, *spec.mediators) if name in predictors[end]):
            found = fit.curvature([(columns[start] - columns[start].mean()) ** 2])
            if found and found.is_clear():
                yield start + ARROW + end


def _direct_with_squares(
    spec: MediationSpec,
    columns: dict[str, Floats],
    predictors: list[str],
    curved: tuple[str, ...],
    request: Request,
) -> Estimate | None:
    """What a straight path from a mediator misses can pass for a direct effect."""
    squares = {
        f"{key}^2": (columns[key] - columns[key].mean()) ** 2
        for key in spec.mediators
        if key + ARROW + spec.y in curved
    }
    if squares and not spec.moderator:
        with suppress(InputError, IndispensableUnit):
            keys = [*predictors, *squares]
            return _equation(fit_equation(columns | squares, spec.y, keys, ""), keys, request).coefficients[
                spec.x
            ]
    return None


def _is_influential(fits: list[Fitted]) -> Mask:
    distances = [fit.influence.cooks_distance for fit in fits if fit.influence]
    return np.asarray(np.any(np.nan_to_num(distances) > _NOTABLE_DISTANCE, axis=0))


def _without(
    run: Run,
    name: str,
    spec: MediationSpec,
    columns: dict[str, Floats],
    equations: dict[str, Equation],
    request: Request,
    removed: Mask,
) -> Refitted | None:
    if not removed.any():
        return None
    kept = {key: values[~removed] for key, values in columns.items()}
    try:
        refitted = {
            end: _equation(
                fit_equation(kept, end, list(each.coefficients), ""), list(each.coefficients), request
            )
            for end, each in equations.items()
        }
        slopes = _resampled(run, name, kept, refitted)
        unmediated = [key for key in equations[spec.y].coefficients if key not in spec.mediators]
        total = (
            None
            if spec.moderator
            else _equation(fit_equation(kept, spec.y, unmediated, ""), unmediated, request)
        )
    except (InputError, IndispensableUnit, ResamplesFailed):
        return None
    changed = {
        path: test
        for end, equation in equations.items()
        for path, test in _changed_paths(spec, end, equation, refitted[end], request.level)
    }
    indirect = percentile_estimate(
        np.sum([_product(spec, chain, slopes) for chain in _chains(spec)], axis=0), run.level
    )
    total_test = total.coefficients[spec.x].test if total else None
    return Refitted(float(slopes[spec.x, spec.y][0]), indirect.estimate, changed, indirect.ci, total_test)


def _changed_paths(
    spec: MediationSpec, end: str, old: Equation, new: Equation, level: float
) -> Iterator[tuple[str, Test]]:
    for start in (name for name in (spec.x, *spec.mediators) if name in old.coefficients):
        before, after = (each.coefficients[start].test for each in (old, new))
        if before and after and (before.p < 1 - level) != (after.p < 1 - level):
            yield start + ARROW + end, after


def _under_other_errors(
    run: Run, spec: MediationSpec, fits: dict[str, Fitted], equations: dict[str, Equation], hc3: bool
) -> dict[str, Test]:
    """The paths that are significant with classical errors alone."""
    found: dict[str, Test] = {}
    for end, equation in equations.items():
        with suppress(IndispensableUnit):
            other = _equation(fits[end], list(equation.coefficients), Request(run.level, hc3=hc3))
            changed = _changed_paths(spec, end, equation, other, run.level)
            found |= {path: test for path, test in changed if (test.p >= 1 - run.level) == hc3}
    return found


def _collinearity(spec: MediationSpec, fit: Fitted) -> Iterator[Notice]:
    vif = {
        name: variance_inflation(fit.data.basis, fit.data.terms[name]) for name in (spec.x, *spec.mediators)
    }
    if inflated := tuple(name for name, value in vif.items() if value > HIGH_VIF):
        message = (
            f"The variance of the paths from {', '.join(inflated)} is inflated up to {max(vif.values()):,.1f} times "
            "by the other predictors. Combine or drop overlapping mediators or covariates, if there are any."
        )
        yield Notice("collinearity", message, variables=inflated, value=max(vif.values()))


def _needs_hc3(run: Run, fits: dict[str, Fitted], notices: list[Notice]) -> bool:
    """The equations are reported together, so they share one method."""
    unequal = tuple(outcome for outcome, fit in fits.items() if fit.reason_for_hc3())
    if unequal and run.study.spec.standard_errors == "classical":
        message = (
            f"The residuals of {' and '.join(unequal)} have unequal spread, so the tests of the paths may be wrong. "
            "Remove 'standard_errors: classical'."
        )
        notices.append(Notice("heteroscedasticity", message, variables=unequal))
        return False
    return bool(unequal)


def _equation(fit: Fitted, predictors: list[str], request: Request) -> Equation:
    inference, sums = fit.inference(request), fit.least_squares
    assert sums
    estimates = map(inference.estimate, fit.equations[0][1:])
    return Equation(1 - sums.residual_sum / sums.total_sum, dict(zip(predictors, estimates, strict=True)))


def _resampled(run: Run, name: str, columns: dict[str, Floats], equations: dict[str, Equation]) -> Slopes:
    keys = sorted(columns)  # so that the order of a list in the spec does not change the resamples
    places = [
        (keys.index(outcome), [keys.index(key) for key in own.coefficients])
        for outcome, own in equations.items()
    ]
    resampling = run.resampling(run.study.spec.mediations[name].bootstrap, name)
    draws = resampled_slopes(np.column_stack([columns[key] for key in keys]), places, resampling)
    return {
        (key, outcome): np.append(found.estimate, values)
        for (outcome, equation), own in zip(equations.items(), draws, strict=True)
        for (key, found), values in zip(equation.coefficients.items(), own.T, strict=True)
    }


def _chains(spec: MediationSpec) -> Iterator[tuple[str, ...]]:
    for length in range(1, len(spec.mediators) + 1 if spec.serial else 2):
        yield from combinations(spec.mediators, length)


def _product(spec: MediationSpec, chain: tuple[str, ...], slopes: Slopes) -> Floats:
    return np.asarray(np.prod([slopes[path] for path in pairwise([spec.x, *chain, spec.y])], axis=0))


def _index(spec: MediationSpec, mediator: str, slopes: Slopes) -> Floats:
    """The change in the indirect effect for one unit of the moderator (Hayes, 2015)."""
    if spec.moderated_path == "a":
        return slopes[product_key(spec, mediator), mediator] * slopes[mediator, spec.y]
    return slopes[spec.x, mediator] * slopes[product_key(spec, mediator), spec.y]


def _probed(moderator: Variable) -> dict[str, float]:
    """Both of two values; otherwise the mean and one SD to each side, within the range of the data."""
    values = moderator.values
    if moderator.levels:
        return {level.key: float(index) for index, level in enumerate(moderator.levels)}
    if len(distinct := np.unique(values)) == 2:
        return {f"{value:.15g}": value for value in distinct.tolist()}
    points = np.clip(values.mean() + values.std(ddof=1) * np.array([-1, 0, 1]), values.min(), values.max())
    return dict(zip(("low", "mean", "high"), points.tolist(), strict=True))
