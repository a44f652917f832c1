"""A house style. A style file sets only the keys that differ from configs/apa7.yaml."""

import os
from typing import Literal

from reportgen.errors import Problems, refusal
from reportgen.spec.fields import Section, key
from reportgen.spec.study import Study
from reportgen.spec.validation import validate
from reportgen.spec.yaml_tree import read_tree
from reportgen.support import shipped


class Style(Section):
    paper: Literal["letter", "a4"] = key("The paper size.")
    font: str = key("The body font.", min_length=1, max_length=100)
    font_size: float = key("In points.", ge=8, le=14)
    line_spacing: float = key("Of the body text.", ge=1, le=3)
    decimals: int = key("The fewest decimals of a statistic.", ge=1, le=6)
    stars: Literal["none", "matrices", "all"] = key("Which tables mark significance with asterisks.")
    placement: Literal["in_text", "end"] = key("Where tables and figures stand.")
    matrix_intervals: bool = key("Whether a correlation matrix shows intervals.")


def load_style(study: Study) -> Style:
    problems = Problems()
    tree, positions = read_tree(shipped.CONFIGS / "apa7.yaml", problems)
    if name := study.spec.report.style:
        if not os.path.isfile(study.folder / name):  # noqa: PTH113 (pathlib raises for an overlong name)
            remedy = "Give its path relative to the spec."
            raise refusal(f"There is no style file '{name}'.", remedy, study.place("report", "style"))
        own, positions = read_tree(study.folder / name, problems)
        tree = tree | own if isinstance(own, dict) else own
    style = validate(Style, tree, positions, problems)
    problems.raise_any()
    assert style
    return style
