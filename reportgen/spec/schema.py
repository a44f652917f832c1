"""The keys of a spec."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from reportgen import limits
from reportgen.spec.data_keys import DataSpec, ExclusionSpec, VariableSpec
from reportgen.spec.fields import Id, Names, Resamples, Section, Text, Words, as_list, key, shorthand

Format = Literal["html", "pdf", "docx", "tex", "md", "json"]
FamilyName = Literal["linear", "logistic", "poisson", "negative_binomial"]
NoticeCode = Literal[
    "influential",
    "nonlinearity",
    "heteroscedasticity",
    "nonnormality",
    "collinearity",
    "overdispersion",
    "few-events",
    "small-sample",
    "common-rows",
    "extrapolation",
    "perfect-fit",
    "repeated-ids",
    "few-clusters",
    "reversed-item",
]

# With all their entries commented out, these have no value, and count as absent.
OPTIONAL_SECTIONS = ("variables", "exclude", "correlations", "models", "comparisons", "acknowledge", "report")


class CorrelationSpec(Section):
    variables: Names = key("Two or more variables.", min_length=2, max_length=limits.CORRELATED_VARIABLES)
    method: Literal["pearson", "spearman", "kendall", "phi"] = key("The coefficient.", "pearson")
    controlling_for: Names = key("Variables to partial out.", [])
    p_adjust: Literal["none", "holm", "fdr"] = key("Adjustment for the number of pairs.", "none")
    bootstrap: Resamples | None = key("The number of resamples for BCa limits.", None)


class SlopeSpec(Section):
    of: str = key("The predictor whose slope is wanted.")
    by: str = key("The moderator.")


class ModelSpec(Section):
    formula: str = key("Such as: y ~ x + ln(z) + a * b")
    label: Words | None = key("The model's name in the report. Default: the id in words.", None)
    family: FamilyName = key("The kind of regression. Never inferred.", "linear")
    inference: Literal["profile", "wald"] | None = key("Generalised models. Default: profile.", None)
    estimator: Literal["firth"] | None = key("Logistic models: Firth's penalised likelihood.", None)
    exposure: Text | None = key("Count models: the variable whose ln is the offset.", None)
    standard_errors: Literal["hc3"] | None = key("Linear models: robust standard errors.", None)
    cluster: Text | None = key("The column that groups rows which are not independent.", None)
    bootstrap: Resamples | None = key("The number of resamples for BCa limits.", None)
    simple_slopes: list[SlopeSpec] = key("Interactions to probe.", [])
    predict: list[dict[str, str]] = key("Predictor settings to predict at.", [])


class ComparisonSpec(Section):
    models: Names = key("Models of one outcome. If nested in this order, they are steps.", min_length=2)


class AcknowledgementSpec(Section):
    notice: NoticeCode = key("The notice's code.")
    reason: Words = key("Why the notice is acceptable.")
    model: Text | None = key("Limits the acknowledgement to one model.", None)


class ReportSpec(Section):
    formats: Annotated[
        list[Format], BeforeValidator(as_list, json_schema_input_type=list[Format] | Format)
    ] = key("The formats to write.", ["html", "pdf"], min_length=1)
    casewise: bool = key("Adds a table of observed, predicted and residual values.", False)
    effect_labels: Literal["none", "cohen"] = key("Adds small, medium and large to correlations.", "none")
    body: Text | None = key("A Markdown file with your own text.", None)
    templates: Text | None = key("A folder of templates that override the shipped ones.", None)
    style: Text | None = key("A house style file.", None)
    first_table: int = key("The number of the first table.", 1, ge=1, le=999)
    first_figure: int = key("The number of the first figure.", 1, ge=1, le=999)
    png: bool = key("Also writes each figure as a 300 dpi PNG.", False)


class Spec(Section):
    """A reportgen study."""

    version: int = key("The spec format.", 1, ge=1, le=1)
    title: Words | None = key("The report's heading.", None)
    authors: Annotated[list[Words], BeforeValidator(as_list, json_schema_input_type=list[str] | str)] = key(
        "The names under the title.", []
    )
    confidence: float = key("The level of every interval. Tests use 1 − level.", 0.95, gt=0.5, le=0.9999)
    seed: int = key("The seed of every random step.", 1, ge=0, lt=2**63)
    data: Annotated[DataSpec, shorthand("path", DataSpec)] = key("The data file.")
    variables: dict[Id, VariableSpec] = key("Labels, units and coding.", {})
    exclude: list[ExclusionSpec] = key("Rows to drop, in order.", [])
    correlations: dict[Id, CorrelationSpec] = key("Pairs and matrices.", {})
    models: dict[Id, Annotated[ModelSpec, shorthand("formula", ModelSpec)]] = key("Regression models.", {})
    comparisons: dict[Id, ComparisonSpec] = key("Models to compare on common rows.", {})
    acknowledge: list[AcknowledgementSpec] = key("Notices that --strict lets pass.", [])
    report: ReportSpec = Field(default_factory=ReportSpec, description="What is written, and how.")
