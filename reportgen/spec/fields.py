"""The kinds of value that keys take. YAML scalars arrive as text, and these types convert them."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field

from reportgen import limits
from reportgen.formula.tokens import IDENTIFIER

if TYPE_CHECKING:
    from reportgen.spec.schema import Spec


def _identifier(text: str) -> str:
    if not re.fullmatch(IDENTIFIER, text):
        raise ValueError(
            "Use letters, digits and underscores, starting with a letter; wording goes in 'label'"
        )
    return text


def as_list(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


def no_repeats(names: list[str]) -> list[str]:
    seen: set[str] = set()
    for name in names:
        if name in seen:
            raise ValueError(f"'{name}' is listed twice. List it once")
        seen.add(name)
    return names


def _one_line(text: str) -> str:
    return " ".join(text.split())


Id = Annotated[str, AfterValidator(_identifier)]
Text = Annotated[str, Field(min_length=1)]  # an empty value would pass for an absent key
Words = Annotated[str, Field(max_length=limits.LABEL_CHARACTERS, pattern=r"\S"), AfterValidator(_one_line)]
Texts = Annotated[list[str], BeforeValidator(as_list, json_schema_input_type=list[str] | str)]
Names = Annotated[Texts, AfterValidator(no_repeats)]
Resamples = Annotated[int, Field(ge=limits.FEWEST_RESAMPLES, le=limits.MOST_RESAMPLES)]


class Section(BaseModel):
    """A mapping of a spec or a style. Unknown keys are refused."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, defer_build=True)


Keys = tuple[str | int, ...]
Fault = tuple[Keys, str, str]  # the key at fault, the cause and the remedy


class AnalysisSpec(Section):
    """The keys of one analysis. Each method gives keys counted from the analysis's own."""

    def variables_used(self) -> Iterator[tuple[str, Keys]]:
        yield from ()

    def groupings_used(self) -> Iterator[tuple[str, Keys]]:
        """Columns whose values only label units."""
        yield from ()

    def faults(self, spec: "Spec") -> Iterator[Fault]:
        """Contradictions that show without the data. An analysis that has any is not run."""
        yield from ()


def key(description: str, default: Any = ..., **constraints: Any) -> Any:
    """A key with the description that editors show."""
    return Field(default, description=description, **constraints)


def shorthand(name: str, section: type[Section]) -> BeforeValidator:
    return BeforeValidator(
        lambda value: {name: value} if isinstance(value, str) else value, json_schema_input_type=section | str
    )
