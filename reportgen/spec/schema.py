"""Every key of a spec. YAML scalars arrive as text, and these models convert them."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from reportgen import limits
from reportgen.formula.tokens import IDENTIFIER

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


def _identifier(text: str) -> str:
    if not re.fullmatch(IDENTIFIER, text):
        raise ValueError(
            "Use letters, digits and underscores, starting with a letter; wording goes in 'label'"
        )
    return text


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def _no_repeats(names: list[str]) -> list[str]:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise ValueError(f"'{name}' is listed twice. List it once")
        seen.add(name)
    return names


def _one_code_each(codes: list[str]) -> list[str]:
    for code in codes:
        if re.fullmatch(r"[-+.\d]*\d(?:[,; ]+[-+.\d]*\d)+", code[:200]):
            raise ValueError(
                f"'{code}' reads as one code. Write a list with decimal points, such as [-99, 999]"
            )
    return codes


def _as_labels(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(level, str) for level in value):
        return {level: level for level in _no_repeats(value)}
    return value


def _open_end(value: Any) -> Any:
    return None if value in ("null", "~", "") else value


def _ascending(ends: tuple[float | None, float | None]) -> tuple[float | None, float | None]:
    if ends[0] is not None and ends[1] is not None and ends[0] >= ends[1]:
        raise ValueError("Write it as [low, high], the lower number first")
    return ends


def _one_line(text: str) -> str:
    return " ".join(text.split())


Id = Annotated[str, AfterValidator(_identifier)]
Text = Annotated[str, Field(min_length=1)]  # an empty value would pass for an absent key
Words = Annotated[str, Field(max_length=limits.LABEL_CHARACTERS, pattern=r"\S"), AfterValidator(_one_line)]
Texts = Annotated[list[str], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)]
Names = Annotated[Texts, AfterValidator(_no_repeats)]
Codes = Annotated[Texts, AfterValidator(_one_code_each)]
Levels = Annotated[
    dict[str, Words], BeforeValidator(_as_labels, json_schema_input_type=dict[str, str] | list[str])
]
End = Annotated[float | None, BeforeValidator(_open_end)]
Resamples = Annotated[int, Field(ge=limits.FEWEST_RESAMPLES, le=limits.MOST_RESAMPLES)]


class Section(BaseModel):
    """A mapping of a spec or a style. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


def key(description: str, default: Any = ..., **constraints: Any) -> Any:
    """A key with the description that editors show."""
    return Field(default, description=description, **constraints)


class AggregateSpec(Section):
    by: Names = key("The variables whose combinations become the rows.", min_length=1)
    function: Literal["mean", "median"] = key("How the numbers in a cell are combined.", "mean")


class DataSpec(Section):
    path: str = key("The data file, relative to the spec.", min_length=1)
    missing_values: Codes = key("Codes that mean missing, in every column.", [])
    sheet: Text | None = key("The sheet of a workbook.", None)
    header_row: int | None = key("The row that holds the column names, counted from 1.", None, ge=1)
    delimiter: Text | None = key("The character between cells, or 'tab'.", None)
    decimal: Literal[".", ","] | None = key("The decimal mark.", None)
    encoding: Text | None = key("The text encoding, such as utf-8 or cp1251.", None)
    id: Text | None = key("The participant column.", None)
    aggregate: AggregateSpec | None = key("Reduces repeated measures to one row per cell.", None)


class ScaleSpec(Section):
    items: Names = key("The item columns.", min_length=2)
    reverse: Names = key("The items to reverse-score. Needs 'range'.", [])
    range: Annotated[tuple[float, float], AfterValidator(_ascending)] | None = key(
        "The lowest and highest possible response.", None
    )
    score: Literal["mean", "sum"] = key("How the items are combined.", "mean")
    min_items: int | None = key("The fewest answered items that give a score. Default: all.", None, ge=1)


class VariableSpec(Section):
    column: Text | None = key("The source column. Default: the variable's id.", None)
    label: Words | None = key("The variable's name as it reads in mid-sentence.", None)
    unit: Words | None = key("The unit of measurement, such as cm or years.", None)
    type: Literal["numeric", "categorical", "binary"] | None = key("Default: as the cells suggest.", None)
    levels: Levels | None = key("The levels in order: a list, or 'value: label'.", None)
    reference: Text | None = key("The reference level. Default: the first.", None)
    event: Text | None = key("The value that counts as 1.", None)
    missing_values: Codes = key("Codes that mean missing in this variable.", [])
    range: Annotated[tuple[End, End], AfterValidator(_ascending)] | None = key(
        "The possible values, as [low, high]; either may be null.", None
    )
    compute: Text | None = key("An expression, such as log2(distance / width + 1).", None)
    scale: ScaleSpec | None = key("Scores a questionnaire scale.", None)


class ExclusionSpec(Section):
    when: str = key("An expression. Rows for which it is true are dropped.")
    reason: Words = key("The reason, as the report gives it.")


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
        list[Format], BeforeValidator(_as_list, json_schema_input_type=list[Format] | Format)
    ] = key("The formats to write.", ["html", "pdf"], min_length=1)
    casewise: bool = key("Adds a table of observed, predicted and residual values.", False)
    effect_labels: Literal["none", "cohen"] = key("Adds small, medium and large to correlations.", "none")
    body: Text | None = key("A Markdown file with your own text.", None)
    templates: Text | None = key("A folder of templates that override the shipped ones.", None)
    style: Text | None = key("A house style file.", None)
    first_table: int = key("The number of the first table.", 1, ge=1, le=999)
    first_figure: int = key("The number of the first figure.", 1, ge=1, le=999)
    png: bool = key("Also writes each figure as a 300 dpi PNG.", False)


def _shorthand(name: str, section: type[Section]) -> BeforeValidator:
    return BeforeValidator(
        lambda value: {name: value} if isinstance(value, str) else value, json_schema_input_type=section | str
    )


class Spec(Section):
    """A reportgen study."""

    version: int = key("The spec format.", 1, ge=1, le=1)
    title: Words | None = key("The report's heading.", None)
    authors: Annotated[list[Words], BeforeValidator(_as_list, json_schema_input_type=list[str] | str)] = key(
        "The names under the title.", []
    )
    confidence: float = key("The level of every interval. Tests use 1 − level.", 0.95, gt=0.5, le=0.9999)
    seed: int = key("The seed of every random step.", 1, ge=0, lt=2**63)
    data: Annotated[DataSpec, _shorthand("path", DataSpec)] = key("The data file.")
    variables: dict[Id, VariableSpec] = key("Labels, units and coding.", {})
    exclude: list[ExclusionSpec] = key("Rows to drop, in order.", [])
    correlations: dict[Id, CorrelationSpec] = key("Pairs and matrices.", {})
    models: dict[Id, Annotated[ModelSpec, _shorthand("formula", ModelSpec)]] = key("Regression models.", {})
    comparisons: dict[Id, ComparisonSpec] = key("Models to compare on common rows.", {})
    acknowledge: list[AcknowledgementSpec] = key("Notices that --strict lets pass.", [])
    report: ReportSpec = Field(default_factory=ReportSpec, description="What is written, and how.")
