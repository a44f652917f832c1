"""Refits a model under the remedies that apply. The headline model stays as the spec has it."""

from dataclasses import replace

import numpy as np

from reportgen.analysis.fitting import FittedModel, Settings, fit_model
from reportgen.analysis.results import Coefficient, Refit
from reportgen.analysis.summary import coefficients_of
from reportgen.data.design import Design
from reportgen.errors import InputError
from reportgen.stats.basis import factorise
from reportgen.stats.fit import Fit
from reportgen.stats.results import Inestimable, NoOverdispersion
from reportgen.support.arrays import Ints

# Where no remedy applies, the most influential row is left out. Past this size that only costs time.
_ALWAYS_REFIT_ROWS = 10_000


def influential_rows(fit: Fit) -> Ints:
    """Cook's D above 1, or leverage 1."""
    return np.flatnonzero((fit.cooks_distance > 1) | (fit.leverage == 1))


def robustness(model: FittedModel, headline: dict[str, Coefficient], settings: Settings) -> dict[str, Refit]:
    fit, spec = model.fit, model.input.spec
    if fit.perfect or not model.design.columns:
        return {}
    remedies: dict[str, tuple[dict[str, str], Ints]] = {}
    nothing = np.zeros(0, dtype=np.intp)
    if model.inference.method == "t" and fit.leverage.max() < 1:
        remedies["hc3"] = {"standard_errors": "hc3"}, nothing
    if spec.family == "poisson":
        remedies["negative_binomial"] = {"family": "negative_binomial"}, nothing
    if len(flagged := influential_rows(fit)):
        # Without a row of leverage 1 some coefficient is undefined, which would hide what the others do.
        removable = flagged[fit.leverage[flagged] < 1]
        remedies["without_influential"] = {}, removable if len(removable) else flagged

    refits = {}
    for name, (changes, removed) in remedies.items():
        if refit := _refit(model, changes, removed, headline, settings):
            refits[name] = refit
    if not refits and fit.n <= _ALWAYS_REFIT_ROWS:
        most = np.array([np.nanargmax(np.round(fit.cooks_distance, 10))])
        if refit := _refit(model, {}, most, headline, settings):
            refits["without_most_influential"] = refit
    return refits


def _refit(
    model: FittedModel,
    changes: dict[str, str],
    removed: Ints,
    headline: dict[str, Coefficient],
    settings: Settings,
) -> Refit | None:
    original, basis = model.input, model.fit.basis
    changed = replace(original, spec=original.spec.model_copy(update=changes))
    n, cases = model.fit.n - len(removed), tuple(original.cases[removed].tolist())
    try:
        if len(removed):
            kept = np.delete(np.arange(model.fit.n), removed)
            if n <= basis.size or np.ptp(original.y[kept]) == 0:
                raise Inestimable
            # The full design's centres are kept, so that each coefficient keeps its meaning.
            basis = factorise(original.design.matrix()[kept])
            variables = {
                key: replace(v, values=v.values[kept]) for key, v in original.design.variables.items()
            }
            changed = replace(
                changed,
                design=Design(original.design.formula, variables, n),
                y=original.y[kept],
                offset=None if original.offset is None else original.offset[kept],
                clusters=None if original.clusters is None else original.clusters[kept],
            )
        coefficients = coefficients_of(fit_model(changed, basis, settings))
    except NoOverdispersion:
        return Refit(n, cases, None, ()) if len(removed) else None  # else it is the Poisson model again
    except (Inestimable, InputError):
        return Refit(n, cases, None, ())
    alpha = 1 - settings.level
    design = original.design
    interpreted = (column.key for column in design.columns if design.applies_within_data(column.term))
    differing = [
        key for key in interpreted if verdict(headline[key], alpha) != verdict(coefficients[key], alpha)
    ]
    return Refit(n, cases, coefficients, tuple(differing))


def verdict(coefficient: Coefficient, alpha: float) -> int:
    """The sign of a significant or exactly fitted coefficient, else 0."""
    return int(np.sign(coefficient.estimate)) if coefficient.test is None or coefficient.test.p < alpha else 0
