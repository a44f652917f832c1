"""The keys of a model."""

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BeforeValidator

from reportgen.errors import InputError
from reportgen.formula.parser import parse_formulas
from reportgen.formula.terms import Formula
from reportgen.spec.fields import (
    AnalysisSpec,
    Fault,
    Keys,
    Names,
    Resamples,
    Section,
    Text,
    Words,
    as_list,
    key,
)

if TYPE_CHECKING:
    from reportgen.spec.schema import Spec

ExhibitName = Literal[
    "table",
    "term_table",
    "slope_table",
    "means_table",
    "contrast_table",
    "prediction_table",
    "robustness_table",
    "figure",
    "probability_figure",
    "roc_figure",
    "diagnostics_figure",
    "added_variable_figure",
]
ExhibitNames = Annotated[
    list[ExhibitName], BeforeValidator(as_list, json_schema_input_type=list[ExhibitName] | ExhibitName)
]
_parsed = cache(parse_formulas)


class SlopeSpec(Section):
    of: str = key("The predictor whose slope is wanted.")
    by: str = key("The moderator.")


class ContrastSpec(Section):
    of: str = key("The factor whose levels are compared.")
    by: Text | None = key("Another factor, within whose levels they are compared.", None)
    compare: Literal["pairwise", "reference", "consecutive"] | None = key(
        "Which pairs. Default: pairwise.", None
    )
    weights: dict[Words, dict[str, float]] | None = key(
        "Planned contrasts, as 'name: {level: weight}'.", None, min_length=1
    )
    p_adjust: Literal["tukey", "holm", "none"] | None = key("The adjustment for their number.", None)

    @property
    def kind(self) -> str:
        return "weights" if self.weights else self.compare or "pairwise"

    @property
    def adjustment(self) -> str:
        return self.p_adjust or {"pairwise": "tukey", "weights": "none"}.get(self.kind, "holm")


class ModelSpec(AnalysisSpec):
    formula: str = key("Such as: y ~ x + ln(z) + a * b + (1 | id)")
    label: Words | None = key("The model's name in the report. Default: the id in words.", None)
    family: Text = key("The kind of regression. Never inferred.", "linear")
    focus: Names = key("The predictors that the text is about. Default: all.", [])
    averaging: Literal["sample", "equal"] = key("How effects and means average over other factors.", "sample")
    inference: Literal["profile", "wald"] | None = key("Generalised models. Default: profile.", None)
    estimator: Literal["firth"] | None = key("Logistic models: Firth's penalised likelihood.", None)
    exposure: Text | None = key("Count models: the variable whose ln is the offset.", None)
    trials: Text | None = key("Logistic models: the outcome counts the events among this many trials.", None)
    case_control: bool = key(
        "Logistic models: cases and controls were sampled, so there are no risks to give.", False
    )
    standard_errors: Literal["auto", "classical", "hc3"] | None = key(
        "Default: as at the top of the spec.", None
    )
    cluster: Text | None = key("The column that groups rows which are not independent.", None)
    bootstrap: Resamples | None = key("The number of resamples for BCa limits.", None)
    time: Text | None = key("Linear models: the column that orders a series with AR(1) errors.", None)
    by: Text | None = key("A factor. The model is fitted to each of its levels.", None)
    crude: bool = key("Adds each predictor's unadjusted estimate.", False)
    contrasts: list[ContrastSpec] = key("Levels to compare.", [])
    simple_slopes: list[SlopeSpec] = key("Interactions to probe.", [])
    predict: list[dict[str, str]] = key("Predictor settings to predict at.", [])
    show: ExhibitNames = key("Tables and figures to add to the main text.", [])
    hide: ExhibitNames = key("Tables and figures to drop from the main text.", [])

    @property
    def formulas(self) -> list[Formula]:
        """One for each outcome; none if the formula is at fault, which `faults` reports."""
        try:
            return _parsed(self.formula)
        except InputError:
            return []

    @property
    def outcomes(self) -> list[str]:
        return [formula.outcome.variable for formula in self.formulas]

    def variables_of(self, formula: Formula) -> list[str]:
        """The outcome, the predictors, the variables of random slopes, and any exposure or trials."""
        slopes = (name for random in formula.random for term in random.terms for name in term.variables)
        sizes = (name for name in (self.exposure, self.trials) if name)
        return list(dict.fromkeys([formula.outcome.variable, *formula.predictors, *slopes, *sizes]))

    def units_of(self, formula: Formula) -> list[str]:
        """The columns whose units it allows for."""
        grouped = [name for random in formula.random for name in random.groups]
        return list(dict.fromkeys([self.cluster, *grouped] if self.cluster else grouped))

    def variables_used(self) -> Iterator[tuple[str, Keys]]:
        own_keys = {self.exposure: "exposure", self.trials: "trials"}
        for formula in self.formulas:
            yield from ((name, (own_keys.get(name, "formula"),)) for name in self.variables_of(formula))
        if self.by:
            yield self.by, ("by",)

    def groupings_used(self) -> Iterator[tuple[str, Keys]]:
        for formula in self.formulas[:1]:
            yield from (
                (name, ("cluster" if name == self.cluster else "formula",)) for name in self.units_of(formula)
            )
        if self.time:
            yield self.time, ("time",)

    def faults(self, spec: "Spec") -> Iterator[Fault]:
        from reportgen.analyses.regression.key_checks import model_faults  # the families are slow to import

        try:
            _parsed(self.formula)
        except InputError as error:
            yield from ((("formula",), problem.cause, problem.remedy) for problem in error.problems)
        else:
            yield from model_faults(self)
