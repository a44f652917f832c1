"""Fits a model, chooses its one method of inference, and says in the spec's terms why a fit fails."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from reportgen.analysis.model_input import ModelInput, check_magnitude
from reportgen.data.design import Design, untransformed
from reportgen.errors import InputError, refusal
from reportgen.stats import results as failures
from reportgen.stats.basis import Basis, factorise
from reportgen.stats.bootstrap import MOST_FAILED, Resampling, bootstrap
from reportgen.stats.fit import Fit
from reportgen.stats.inference import Inference, hc3, model_based
from reportgen.stats.jackknife import cluster_jackknife
from reportgen.stats.profile import profile
from reportgen.stats.separation import separating_terms
from reportgen.support.arrays import Floats, Ints

_FEWEST_RESAMPLED_CLUSTERS = 10

Progress = Callable[[str, int, int], None]  # what is being resampled, how many are done, of how many


@dataclass(frozen=True)
class Settings:
    level: float
    seed: int
    progress: Progress

    def resampling(self, count: int, subject: str) -> Resampling:
        if count < (needed := math.ceil(round(2 / (1 - self.level), 6))):
            raise refusal(
                f"{count:,} resamples are too few to place {100 * self.level:g}% limits.",
                f"Set 'bootstrap' to {needed:,} or more.",
            )
        return Resampling(count, self.seed, lambda done, total: self.progress(subject, done, total))


@dataclass(frozen=True, eq=False)
class FittedModel:
    input: ModelInput
    fit: Fit
    inference: Inference

    @property
    def design(self) -> Design:
        return self.input.design

    def in_outcome_units(self, linear_predictor: Floats) -> Floats:
        """A mean, probability or rate; for an ln outcome, a geometric mean."""
        with np.errstate(over="ignore"):
            return untransformed(
                self.design.formula.outcome, self.input.family.inverse_link(linear_predictor)
            )

    def fitted_at(self, design_rows: Floats, offset: float = 0.0) -> tuple[Floats, Floats, Floats]:
        """Fitted values and their limits, in the outcome's units."""
        contrasts = self.fit.basis.contrasts(design_rows)
        estimate, low, high = (
            self.in_outcome_units(values + offset)
            for values in (contrasts @ self.fit.coordinates, *self.inference.band(contrasts))
        )
        return estimate, low, high


def basis_of(design: Design) -> Basis:
    matrix = design.matrix()
    for index, column in enumerate(design.columns):
        check_magnitude(matrix[:, index], column.key)
    return factorise(matrix)


def fit_model(model: ModelInput, basis: Basis, settings: Settings) -> FittedModel:
    fit = model.family.fit(basis, model.y, model.offset, model.spec.estimator == "firth")
    return FittedModel(model, fit, _inference(model, fit, settings))


def _inference(model: ModelInput, fit: Fit, settings: Settings) -> Inference:
    spec = model.spec
    clusters = None if model.clusters is None else _renumbered(model.clusters)
    if clusters is not None and clusters.max() == 0:
        raise refusal(
            f"All rows of model '{model.name}' are in a single cluster of '{spec.cluster}'.",
            "Clustering needs at least two clusters, and should have 20 or more. Check the column.",
        )
    if fit.perfect:
        return model_based(fit, settings.level)
    if spec.bootstrap and clusters is not None and clusters.max() + 1 < _FEWEST_RESAMPLED_CLUSTERS:
        raise refusal(
            f"Model '{model.name}' has {clusters.max() + 1} clusters of '{spec.cluster}', and a bootstrap of "
            f"fewer than {_FEWEST_RESAMPLED_CLUSTERS} gives intervals that are too narrow.",
            "Remove 'bootstrap'; 'cluster' alone uses the jackknife.",
        )
    if spec.bootstrap:
        units = _order_free_row_numbers(model) if clusters is None else clusters
        return bootstrap(fit, units, settings.level, settings.resampling(spec.bootstrap, model.name))
    if clusters is not None:
        return cluster_jackknife(fit, clusters, settings.level)
    if spec.standard_errors:
        return hc3(fit, settings.level)
    if fit.likelihood and spec.inference != "wald":
        return profile(fit, settings.level)
    return model_based(fit, settings.level)


def _renumbered(codes: Ints) -> Ints:
    return np.unique(codes, return_inverse=True)[1]


def _order_free_row_numbers(model: ModelInput) -> Ints:
    """Numbers rows by their values, so that a seed draws the same resamples however the file is sorted."""
    return np.argsort(np.lexsort([variable.values for variable in model.design.variables.values()]))


def explain(failure: failures.Inestimable, model: ModelInput) -> InputError:
    subject = f"model '{model.name}'"
    if isinstance(failure, failures.Aliased):
        keys = [model.design.columns[index].key for index in failure.columns]
        if len(keys) == 1:
            return refusal(
                f"In {subject}, {keys[0]} is constant, as when a combination of levels has no rows.",
                "Remove the term, or merge levels.",
            )
        return refusal(
            f"In {subject}, {', '.join(keys[:-1])} and {keys[-1]} are aliased (perfectly collinear): one is "
            "an exact linear function of the rest.",
            "Remove one of them, or merge levels.",
        )
    if isinstance(failure, failures.NoOverdispersion):
        return refusal(
            f"The counts of {subject} vary no more than a Poisson model expects, so θ does not converge.",
            "Use 'family: poisson'.",
        )
    if isinstance(failure, failures.ResamplesFailed):
        return refusal(
            f"More than {MOST_FAILED:.0%} of the bootstrap resamples of {subject} could not be fitted, because "
            "a level, an outcome or a value is rare.",
            "Merge rare levels, or remove 'bootstrap'.",
        )
    if isinstance(failure, failures.ResamplesDiverged):
        firth = "Set 'estimator: firth', merge" if model.family.outcome == "binary" else "Merge"
        return refusal(
            f"Too many bootstrap resamples of {subject} are separated and have an infinite estimate, so a limit "
            "cannot be placed.",
            f"{firth} rare levels, or remove 'bootstrap'.",
        )
    if isinstance(failure, failures.IndispensableUnit) and model.clusters is None:
        return refusal(
            f"HC3 is undefined for {subject}: data row {model.cases[failure.unit]} has leverage 1.",
            "Merge any level that has a single row, or remove 'standard_errors'.",
        )
    if isinstance(failure, failures.IndispensableUnit) and model.clusters is not None:
        case = model.cases[np.argmax(_renumbered(model.clusters) == failure.unit)]
        return refusal(
            f"The jackknife cannot fit {subject} without the cluster of '{model.spec.cluster}' that holds data "
            f"row {case}: a predictor or the outcome varies only through that cluster.",
            "Remove the predictor that singles it out, merge rare levels, or cluster by a finer column.",
        )
    return _explain_divergence(model, subject)


def _explain_divergence(model: ModelInput, subject: str) -> InputError:
    design, binary = model.design, model.family.outcome == "binary"
    columns = [design.columns_of(term) for term in design.formula.terms]
    found = [] if model.spec.estimator else separating_terms(design.matrix(), model.y, columns, binary)
    names = " and ".join(design.formula.terms[index].key for index in found)
    if found and binary:
        return refusal(
            f"In {subject}, '{model.outcome.id}' is completely or quasi-completely separated by {names}: for "
            "some values, every row has the same outcome, so no finite odds ratio exists.",
            "Set 'estimator: firth', or merge rare levels.",
        )
    if found:
        return refusal(
            f"In {subject}, the zero counts of '{model.outcome.id}' are separated by {names}: for some values, "
            "every count is zero, so the fit does not converge to a finite rate ratio.",
            "Merge that level with another, or remove the term.",
        )
    return refusal(
        f"The fit of {subject}, or one of its limits, did not converge.",
        "Look for extreme values and nearly collinear predictors, or simplify the model.",
    )
