"""A fitted model with its one method of inference, and why a fit fails, in the spec's terms."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

import numpy as np

from reportgen.analyses.kind import Run
from reportgen.analyses.regression.model_input import ModelInput
from reportgen.analyses.regression.outline import Outline
from reportgen.analyses.regression.results import Coefficient, ratio_of
from reportgen.data.design import Design, untransformed
from reportgen.errors import InputError, refusal
from reportgen.families.fitted import Fitted, Request
from reportgen.formula.terms import Formula
from reportgen.stats import results as failures
from reportgen.stats.bootstrap import MOST_FAILED
from reportgen.stats.inference import Inference
from reportgen.stats.results import Test
from reportgen.support.arrays import Floats, Ints

_FEWEST_RESAMPLED_CLUSTERS = 10


@dataclass(frozen=True, eq=False)
class FittedModel:
    """A design row starts with the intercept's column."""

    input: ModelInput
    fit: Fitted
    inference: Inference
    _estimates: dict[bytes, Coefficient] = field(default_factory=dict)  # an effect is often a coefficient

    @property
    def outline(self) -> Outline:
        return self.input.outline

    @property
    def design(self) -> Design:
        return self.input.design

    @property
    def categories(self) -> tuple[str, ...]:
        """Those that have an equation of their own."""
        return self.fit.data.categories[1:] if len(self.fit.equations) > 1 else ()

    def coefficients_in(self, equation: int, against: int | None) -> Floats:
        """`against` is the equation of another category, in place of the reference."""
        own = self.fit.equations[equation]
        return own if against is None else own - self.fit.equations[against]

    def estimate(self, design_row: Floats, equation: int = 0, against: int | None = None) -> Coefficient:
        contrast = design_row @ self.coefficients_in(equation, against)
        key = contrast.tobytes()
        if key not in self._estimates:
            found = self.inference.estimate(contrast)
            # Noise of the factorisation would otherwise print as an estimate with sixteen decimals.
            noise = 1e-14 * float(np.linalg.norm(contrast) * np.linalg.norm(self.fit.coordinates))
            if abs(found.estimate) < (1e-11 * found.se if found.ci else noise):
                found = replace(found, estimate=0.0)
            ratio = ratio_of(found) if self.outline.vocabulary.ratio else None
            self._estimates[key] = Coefficient(found.estimate, found.se, found.ci, found.test, ratio=ratio)
        return self._estimates[key]

    def in_all_equations(self, design_rows: Floats) -> Floats:
        return np.vstack([design_rows @ equation for equation in self.fit.equations])

    def is_significant(self, test: Test | None) -> bool:
        return test is not None and test.p < 1 - self.inference.level

    def in_outcome_units(self, on_link_scale: Floats) -> Floats:
        """A mean, probability or rate; for an ln outcome, a geometric mean."""
        with np.errstate(over="ignore"):
            return untransformed(self.design.formula.outcome, self.fit.inverse_link(on_link_scale))


def with_inference(
    run: Run, model: ModelInput, fit: Fitted, hc3: bool, kept: Ints | slice = slice(None)
) -> FittedModel:
    spec, clusters = model.plan.spec, fit.data.clusters
    if clusters is not None:
        _check_clusters(model, int(clusters.max()) + 1)
    request = Request(run.level, spec.inference == "wald", hc3)
    if spec.bootstrap and not fit.perfect:
        units = _order_free_row_numbers(model, kept) if clusters is None else clusters
        request = replace(request, resampling=run.resampling(spec.bootstrap, model.plan.id), units=units)
    return FittedModel(model, fit, fit.inference(request))


def is_automatic(run: Run, model: ModelInput) -> bool:
    """Whether the data decide between classical and HC3 errors."""
    spec = model.plan.spec
    asked = spec.standard_errors or run.study.spec.standard_errors
    return asked == "auto" and "hc3" in model.family.options and not (spec.cluster or spec.bootstrap)


def without_resampling(run: Run, model: ModelInput, fit: Fitted, hc3: bool) -> FittedModel:
    """For a check, which would otherwise repeat the bootstrap."""
    return FittedModel(
        model, fit, fit.inference(Request(run.level, model.plan.spec.inference == "wald", hc3))
    )


def for_check(
    run: Run, model: FittedModel, formula: Formula, kept: Ints | slice = slice(None)
) -> FittedModel:
    """Another model of its rows or some of them. HC3 errors stand in for a bootstrap of rows."""
    other = model.input.with_formula(formula)
    data = other.data(kept=kept)
    if len(data.y) <= data.basis.size or not np.ptp(data.y):
        raise failures.Inestimable
    fit, method = other.family.fit(data), model.inference.method
    stands_in = method == "bca" and fit.least_squares is not None and fit.data.clusters is None
    return without_resampling(run, other, fit, method == "hc3" or stands_in)


def with_formula(run: Run, model: FittedModel, formula: Formula) -> FittedModel:
    """Another model of the same rows, with the same method of inference."""
    other = model.input.with_formula(formula)
    with failures_explained(other):
        return with_inference(run, other, other.family.fit(other.data()), model.inference.method == "hc3")


def _check_clusters(model: ModelInput, count: int) -> None:
    name, spec = model.plan.id, model.plan.spec
    if count == 1:
        raise refusal(
            f"All rows of model '{name}' are in a single cluster of '{spec.cluster}'.",
            "Clustering needs at least two clusters, and should have 20 or more. Check the column.",
        )
    if spec.bootstrap and count < _FEWEST_RESAMPLED_CLUSTERS:
        raise refusal(
            f"Model '{name}' has {count} clusters of '{spec.cluster}', and a bootstrap of "
            f"fewer than {_FEWEST_RESAMPLED_CLUSTERS} gives intervals that are too narrow.",
            "Remove 'bootstrap'; 'cluster' alone uses the jackknife.",
        )


def _order_free_row_numbers(model: ModelInput, kept: Ints | slice) -> Ints:
    """Numbers rows by their values, so that a seed draws the same resamples however rows and terms are ordered."""
    variables = model.design.variables
    return np.argsort(np.lexsort([variables[name].values[kept] for name in sorted(variables)]))


@contextmanager
def failures_explained(model: ModelInput) -> Iterator[None]:
    try:
        yield
    except failures.Inestimable as failure:
        raise _explain(failure, model) from None


def _explain(failure: failures.Inestimable, model: ModelInput) -> InputError:
    subject, spec = f"model '{model.plan.id}'", model.plan.spec
    if isinstance(failure, failures.Aliased):
        keys = [model.design.columns[index].key for index in failure.columns]
        if len(keys) == 1:
            return refusal(f"In {subject}, {keys[0]} is constant.", "Remove the term, or merge levels.")
        return refusal(
            f"In {subject}, {', '.join(keys[:-1])} and {keys[-1]} are aliased (perfectly collinear): one is "
            "an exact linear function of the rest.",
            "Remove one of them, or merge levels.",
        )
    if isinstance(failure, failures.ResamplesFailed):
        return refusal(
            f"More than {MOST_FAILED:.0%} of the bootstrap resamples of {subject} could not be fitted, because "
            "a level, an outcome or a value is rare.",
            "Merge rare levels, or remove 'bootstrap'.",
        )
    if isinstance(failure, failures.ResamplesDiverged):
        merge = "Set 'estimator: firth', merge" if "estimator" in model.family.options else "Merge"
        return refusal(
            f"Too many bootstrap resamples of {subject} are separated and have an infinite estimate, so a limit "
            "cannot be placed.",
            f"{merge} rare levels, or remove 'bootstrap'.",
        )
    data = model.data()
    if isinstance(failure, failures.IndispensableUnit) and data.clusters is None:
        return refusal(
            f"HC3 is undefined for {subject}: data row {model.cases[failure.unit]} has leverage 1.",
            "Merge any level that has a single row, or remove 'standard_errors'.",
        )
    if isinstance(failure, failures.IndispensableUnit):
        return refusal(
            f"The jackknife cannot fit {subject} without the cluster of '{spec.cluster}' that holds data row "
            f"{model.cases[np.argmax(data.clusters == failure.unit)]}: a predictor or the outcome varies only "
            "through that cluster.",
            "Remove the predictor that singles it out, merge rare levels, or cluster by a finer column."
            + (
                f" If '{spec.cluster}' is also meant as a number, give it 'type: numeric'."
                if spec.cluster in model.design.variables
                else ""
            ),
        )
    if explanation := model.family.explain(failure, data):
        return refusal(f"In {subject}, {explanation.cause}", explanation.remedy)
    return refusal(
        f"The fit of {subject}, or one of its limits, did not converge.",
        "Look for extreme values and nearly collinear predictors, or simplify the model.",
    )
