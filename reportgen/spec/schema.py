"""The keys of a spec."""

from typing import Annotated, Literal

from pydantic import BeforeValidator, Field

from reportgen import limits
from reportgen.analyses.comparison.keys import ComparisonSpec
from reportgen.analyses.correlation.keys import CorrelationSpec
from reportgen.analyses.descriptives.keys import DescriptivesSpec
from reportgen.analyses.mediation.keys import MediationSpec
from reportgen.analyses.regression.keys import ModelSpec
from reportgen.spec.data_keys import DataSpec, ExclusionSpec, VariableSpec
from reportgen.spec.fields import Id, Section, Text, Words, as_list, key, shorthand

Format = Literal["html", "pdf", "docx", "tex", "md", "json"]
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
    "unused-weights",
    "looks-categorical",
    "singular",
    "serial-correlation",
    "short-series",
    "proportional-odds",
    "few-values",
    "missing-slopes",
    "remaining-autocorrelation",
]

# With all their entries commented out, these have no value, and count as absent.
OPTIONAL_SECTIONS = (
    "variables",
    "exclude",
    "descriptives",
    "correlations",
    "models",
    "comparisons",
    "mediations",
    "acknowledge",
    "report",
)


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
    figures: bool = key("Whether the report has figures.", True)
    appendix: bool = key("Whether the report has an appendix.", True)
    references: bool = key("Whether methods and software are cited, with a reference list.", True)
    layout: Literal["side_by_side", "stacked"] = key(
        "How models that are reported together share a table.", "side_by_side"
    )
    png: bool = key("Also writes each figure as a 300 dpi PNG.", False)


class DocumentSpec(Section):
    """What every spec has."""

    version: int = key("The spec format.", 1, ge=1, le=1)
    title: Words | None = key("The report's heading.", None)
    authors: Annotated[list[Words], BeforeValidator(as_list, json_schema_input_type=list[str] | str)] = key(
        "The names under the title.", []
    )
    report: ReportSpec = Field(default_factory=ReportSpec, description="What is written, and how.")


class PaperSpec(DocumentSpec):
    """Several studies in one document."""

    studies: dict[Words, Text] = key(
        "Each study's heading, and the path of its spec.", min_length=1, max_length=limits.STUDIES
    )


class Spec(DocumentSpec):
    """A reportgen study."""

    confidence: float = key("The level of every interval. Tests use 1 − level.", 0.95, gt=0.5, le=0.9999)
    seed: int = key("The seed of every random step.", 1, ge=0, lt=2**63)
    data: Annotated[DataSpec, shorthand("path", DataSpec)] = key("The data file.")
    variables: dict[Id, VariableSpec] = key("Labels, units and coding.", {})
    exclude: list[ExclusionSpec] = key("Rows to drop, in order.", [])
    standard_errors: Literal["auto", "classical"] = key(
        "Whether robust errors are used where needed.", "auto"
    )
    descriptives: DescriptivesSpec = Field(
        default_factory=DescriptivesSpec, description="The table of the sample."
    )
    correlations: dict[Id, CorrelationSpec] = key("Pairs and matrices.", {})
    models: dict[Id, Annotated[ModelSpec, shorthand("formula", ModelSpec)]] = key("Regression models.", {})
    comparisons: dict[Id, ComparisonSpec] = key("Models to compare on common rows.", {})
    mediations: dict[Id, MediationSpec] = key("Indirect associations through mediators.", {})
    acknowledge: list[AcknowledgementSpec] = key("Notices that --strict lets pass.", [])
