"""Loads a spec from a file or a mapping."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from reportgen.errors import InputError, Problems, refusal
from reportgen.spec.consistency import consistent_part
from reportgen.spec.schema import OPTIONAL_SECTIONS, Spec
from reportgen.spec.study import Study
from reportgen.spec.validation import validate
from reportgen.spec.yaml_tree import Positions, read_tree, tree_from_mapping

SpecSource = Path | Mapping[str, Any]


def read_source(source: SpecSource, problems: Problems) -> tuple[Any, Positions, Path]:
    """Its keys, their lines, and the folder that its paths start from."""
    if isinstance(source, Path):
        return *read_tree(source, problems), source.parent
    return tree_from_mapping(source), Positions("spec"), Path()


def load_sound_parts(source: SpecSource, problems: Problems) -> tuple[Study, Study]:
    """The study without its malformed parts, and also without the analyses that contradict themselves.

    Their problems are collected. Raises if nothing usable is left.
    """
    tree, positions, folder = read_source(source, problems)
    _expand_empty_entries(tree)
    models = tree.get("models") if isinstance(tree, dict) else None
    written_models = list(models) if isinstance(models, dict) else []
    spec = validate(Spec, tree, positions, problems)
    if spec is None:
        raise InputError(*dict.fromkeys(problems.found))
    for name, model in spec.models.items():
        if name in type(model).model_fields and "~" not in model.formula:
            raise refusal(
                f"'{name}' is a key of a model, but stands where a model's id belongs.",
                "Indent it under the model's id, level with a 'formula:' line that holds the formula.",
                positions.place("models", name),
            )
    study = Study(spec, folder, positions)
    return study, consistent_part(study, written_models, problems)


def _expand_empty_entries(tree: Any) -> None:
    """`age:` alone declares a variable, and a section whose entries are all commented out is absent."""
    if not isinstance(tree, dict):
        return
    for section in OPTIONAL_SECTIONS:
        if tree.get(section) == "":
            del tree[section]
    if isinstance(tree.get("data"), list):
        tree["data"] = {"path": tree["data"]}
    if isinstance(variables := tree.get("variables"), dict):
        variables.update({name: {} for name, entry in variables.items() if entry == ""})
