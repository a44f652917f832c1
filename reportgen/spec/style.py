"""A house style. A style file sets only the keys that differ from configs/apa7.yaml."""

import os
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator

from reportgen.errors import Problems, refusal
from reportgen.spec.access import check_access
from reportgen.spec.fields import Section, as_list, key
from reportgen.spec.study import LoadedSpec
from reportgen.spec.validation import validate
from reportgen.spec.yaml_tree import read_tree
from reportgen.support import shipped

_GREYS = ["#000000", "#666666"]


def _palette(value: Any) -> Any:
    return _GREYS if value in ("greyscale", "grayscale") else as_list(value)


def _as_hex(color: str) -> str:
    from PIL import ImageColor

    try:
        return "#" + bytes(ImageColor.getrgb(color)[:3]).hex()
    except ValueError:
        raise ValueError(
            "Write greyscale, or a list of colours: names such as navy, or codes in quotes such as '#0072b2'"
        ) from None


Colors = Annotated[
    list[Annotated[str, AfterValidator(_as_hex)]],
    BeforeValidator(_palette, json_schema_input_type=list[str] | str),
]
Inches = Annotated[
    Annotated[float, key("In inches.", ge=3, le=6.5)] | None,
    BeforeValidator(
        lambda value: None if value == "auto" else value, json_schema_input_type=float | Literal["auto"]
    ),
]


class Style(Section):
    paper: Literal["letter", "a4"] = key("The paper size.")
    font: str = key("The body font.", min_length=1, max_length=100)
    font_size: float = key("In points.", ge=8, le=14)
    line_spacing: float = key("Of the body text.", ge=1, le=3)
    decimals: int = key("The fewest decimals of a statistic.", ge=1, le=6)
    stars: Literal["none", "matrices", "all"] = key("Which tables mark significance with asterisks.")
    placement: Literal["in_text", "end"] = key("Where tables and figures stand.")
    matrix_intervals: bool = key("Whether a correlation matrix shows intervals.")
    figure_font: str = key("The font of figures.", min_length=1, max_length=100)
    figure_colors: Colors = key("The colours of a figure's series, or greyscale.", min_length=1)
    figure_width: Inches = key("From 3 to 6.5 inches, or auto for what suits each figure.")


def load_style(study: LoadedSpec) -> Style:
    problems = Problems()
    tree, positions = read_tree(shipped.CONFIGS / "apa7.yaml", problems)
    if name := study.spec.report.style:
        check_access(study.folder / name, study.folder, study.place("report", "style"))
        if not os.path.isfile(study.folder / name):  # noqa: PTH113 (pathlib raises for an overlong name)
            remedy = "Give its path relative to the spec."
            raise refusal(f"There is no style file '{name}'.", remedy, study.place("report", "style"))
        own, positions = read_tree(study.folder / name, problems)
        tree = tree | own if isinstance(own, dict) else own
    style = validate(Style, tree, positions, problems)
    problems.raise_any()
    assert style
    return style
