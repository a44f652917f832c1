"""The keys that say how to read and prepare the data."""

import re
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationError, WrapValidator

from reportgen.spec.fields import (
    Names,
    Section,
    Text,
    Texts,
    Words,
    key,
    no_repeats,
)

_PREPOSITIONS = ("after", "among", "at", "during", "for", "from", "in", "on", "under", "with")


def _one_code_each(codes: list[str]) -> list[str]:
    for code in codes:
        if re.fullmatch(r"[-+.\d]*\d(?:[,; ]+[-+.\d]*\d)+", code[:200]):
            raise ValueError(
                f"'{code}' reads as one code. Write a list with decimal points, such as [-99, 999]"
            )
    return codes


def _as_labels(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(level, str) for level in value):
        return {level: level for level in no_repeats(value)}
    return value


def _as_scores(value: Any) -> Any:
    if isinstance(value, list) and all(isinstance(answer, str) for answer in value):
        return {answer: str(score) for score, answer in enumerate(no_repeats(value), 1)}
    return value


def _one_complaint(value: Any, validate: Callable[[Any], Any]) -> Any:
    try:
        return validate(value)
    except ValidationError:
        raise ValueError("Write a file name, a pattern in quotes, or a list of them") from None


def _open_end(value: Any) -> Any:
    return None if value in ("null", "~", "") else value


def _ascending(ends: tuple[float | None, float | None]) -> tuple[float | None, float | None]:
    if ends[0] is not None and ends[1] is not None and ends[0] >= ends[1]:
        raise ValueError("Write it as [low, high], the lower number first")
    return ends


def _with_level(phrase: str) -> str:
    if phrase.count("LEVEL") != 1 or phrase.split()[0] not in _PREPOSITIONS:
        raise ValueError(
            f"Start it with one of {', '.join(_PREPOSITIONS)}, and put LEVEL where the level goes: 'on LEVEL days'"
        )
    return phrase


Codes = Annotated[Texts, AfterValidator(_one_code_each)]
Levels = Annotated[
    dict[str, Words], BeforeValidator(_as_labels, json_schema_input_type=dict[str, str] | list[str])
]
Scores = Annotated[
    dict[str, float],
    Field(min_length=2),
    BeforeValidator(_as_scores, json_schema_input_type=dict[str, float] | list[str]),
]
Paths = Annotated[Text | Annotated[list[Text], Field(min_length=1)], WrapValidator(_one_complaint)]
End = Annotated[float | None, BeforeValidator(_open_end)]


class AggregateSpec(Section):
    by: Names = key("The variables whose combinations become the rows.", min_length=1)
    function: Literal["mean", "median"] = key("How the numbers in a cell are combined.", "mean")


class LongSpec(Section):
    index: Text = key("The name of the new variable whose levels are the occasions.")
    values: dict[Text, Annotated[dict[Words, Text], Field(min_length=2)]] = key(
        "For each new variable, 'occasion: column'.", min_length=1
    )


class DataSpec(Section):
    path: Paths = key("The data file, relative to the spec. A list or a pattern stacks several.")
    file_column: Text | None = key("The name of a new column that holds each row's file name.", None)
    missing_values: Codes = key("Codes that mean missing, in every column.", [])
    sheet: Text | None = key("The sheet of a workbook, or the data frame of an .RData file.", None)
    header_row: int | None = key("The row that holds the column names, counted from 1.", None, ge=1)
    delimiter: Text | None = key("The character between cells, or 'tab'.", None)
    decimal: Literal[".", ","] | None = key("The decimal mark.", None)
    encoding: Text | None = key("The text encoding, such as utf-8 or cp1251.", None)
    id: Text | None = key("The participant column.", None)
    row: Words | None = key("What one row is, such as trial.", None)
    long: LongSpec | None = key("Turns columns of repeated measures into rows. Needs 'id'.", None)
    aggregate: AggregateSpec | None = key("Reduces repeated measures to one row per cell.", None)

    @property
    def paths(self) -> list[str]:
        return [self.path] if isinstance(self.path, str) else self.path


class ScaleSpec(Section):
    items: Names = key("The item columns.", min_length=2)
    reverse: Names = key("The items to reverse-score. Needs 'range' or 'scores'.", [])
    range: Annotated[tuple[float, float], AfterValidator(_ascending)] | None = key(
        "The lowest and highest possible response.", None
    )
    scores: Scores | None = key("Scores answers in words: a list from 1 up, or 'word: number'.", None)
    score: Literal["mean", "sum"] = key("How the items are combined.", "mean")
    min_items: int | None = key("The fewest answered items that give a score. Default: all.", None, ge=1)


class VariableSpec(Section):
    column: Text | None = key("The source column. Default: the variable's id.", None)
    label: Words | None = key("The variable's name as it reads in mid-sentence.", None)
    unit: Words | None = key("The unit of measurement, such as cm or years.", None)
    per: float | None = key("The step for effects and ratios, such as 10.", None, gt=0)
    type: Literal["numeric", "categorical", "binary"] | None = key("Default: as the cells suggest.", None)
    levels: Levels | None = key("The levels in order: a list, or 'value: label'.", None)
    phrase: Annotated[Words, AfterValidator(_with_level)] | None = key(
        "How a level reads in a sentence, such as 'with LEVEL' or 'on the LEVEL diet'.", None
    )
    ordered: bool | None = key("False if the order of 'levels' is no ranking.", None)
    scores: Scores | None = key("Scores answers in words: a list from 1 up, or 'word: number'.", None)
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
