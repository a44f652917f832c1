"""Checks a YAML tree against a schema, and words each fault for someone who writes specs by hand."""

from collections.abc import Iterator
from typing import Any, TypeVar, get_args

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from reportgen.errors import Problems, choices, closest
from reportgen.spec.fields import Section
from reportgen.spec.yaml_tree import Keys, Positions

S = TypeVar("S", bound=Section)

_MOST_FAULTS = 200
# Other keys lean on these. With one of them mistyped, later checks would blame lines that are right.
_FOUNDATIONS = {"data", "variables", "models"}
_WORDING_KEYS = {"label", "unit"}
_MAPPING = "Give it keys on indented lines, each as 'key: value'."
_REMEDIES = {
    "model_type": _MAPPING,
    "dict_type": _MAPPING,
    "list_type": "Write a list: [a, b], or one '- item' on each line.",
    "tuple_type": "Write it as [low, high].",
    "string_type": "Write text here; put it in quotes if it has brackets, braces or ': '.",
    "string_too_short": "Give it a value, or remove the key.",
    "string_pattern_mismatch": "Give it a value, or remove the key.",
    "string_too_long": "Shorten it to the limit of {max_length} characters.",
    "int_parsing": "Write a whole number, without separators.",
    "int_type": "Write a whole number.",
    "float_parsing": "Write a number with a decimal point, such as 0.95.",
    "float_type": "Write a number.",
    "bool_parsing": "Write true or false.",
    "too_short": "List at least {min_length}.",
    "too_long": "The limit is {max_length} entries.",
    "greater_than": "It must be above {gt}.",
    "greater_than_equal": "It must be at least {ge}.",
    "less_than": "It must be below {lt}.",
    "less_than_equal": "The limit is {le}.",
}


def validate(schema: type[S], tree: Any, positions: Positions, problems: Problems) -> S | None:
    """The checked section. Faulty keys are reported and left out, so that later checks can still run."""
    reported: list[Keys] = []
    while True:
        try:
            return schema.model_validate(tree)
        except ValidationError as error:
            faults = error.errors()
        for fault in faults[:_MOST_FAULTS]:
            keys = _keys(fault)
            if not any(_related(keys, other) for other in reported) and not _misspelt(fault, faults):
                problems.add(*_wording(schema, fault), positions.place(*keys))
        reported += [_keys(fault) for fault in faults[:_MOST_FAULTS]]
        if len(faults) > _MOST_FAULTS or not _remove_faulty(schema, tree, faults):
            return None


def _keys(fault: ErrorDetails) -> Keys:
    """pydantic ends the place of a faulty id with a marker."""
    marked = fault["type"] == "value_error" and fault["loc"][-1:] == ("[key]",)
    return fault["loc"][:-1] if marked else fault["loc"]


def _related(one: Keys, other: Keys) -> bool:
    return one[: len(other)] == other[: len(one)]


def _misspelt(fault: ErrorDetails, faults: list[ErrorDetails]) -> bool:
    """Whether a key is only missing because it was mistyped, which is reported already."""
    *parent, name = fault["loc"] or ("",)
    siblings = [
        str(other["loc"][-1])
        for other in faults
        if other["type"] == "extra_forbidden" and list(other["loc"][:-1]) == parent
    ]
    return fault["type"] == "missing" and closest(str(name), siblings) is not None


def _wording(schema: type[Section], fault: ErrorDetails) -> tuple[str, str]:
    keys, kind, value, context = _keys(fault), fault["type"], fault["input"], fault.get("ctx", {})
    path = ".".join(key for key in keys if isinstance(key, str))
    if not keys:
        return "The file is not a mapping of keys.", "Write each setting as 'key: value' on its own line."
    if kind == "extra_forbidden":
        return f"Unknown key '{path}'.", choices(str(keys[-1]), _known_keys(schema, keys[:-1]), "keys here")
    if kind == "missing" and isinstance(keys[-1], int):
        return f"'{path}' is incomplete.", _REMEDIES["tuple_type"]
    if kind == "missing":
        return f"The key '{path}' is missing.", "Add it: it has no default."
    cause = (
        f"'{path}' cannot be '{value[:60]}'." if isinstance(value, str) else f"'{path}' has the wrong form."
    )
    if value == "":
        cause = f"'{path}' is empty."
    if kind == "literal_error":
        options = [option.strip(" '") for option in context["expected"].replace(" or ", ", ").split(", ")]
        return cause, choices(str(value), options, "choices")
    if kind == "value_error":
        return cause, f"{context['error']}."
    if path == "confidence":
        return cause, "Write the level as a proportion above 0.5 and up to 0.9999, such as 0.95."
    if path == "version":
        return cause, "This release reads version 1; a later format needs a newer reportgen."
    return cause, _REMEDIES[kind].format(**context) if kind in _REMEDIES else f"{fault['msg']}."


def _sections(annotation: Any) -> Iterator[type[Section]]:
    if isinstance(annotation, type) and issubclass(annotation, Section):
        yield annotation
    for argument in get_args(annotation):
        yield from _sections(argument)


def _known_keys(schema: type[Section], keys: Keys) -> list[str]:
    if not keys:
        return list(schema.model_fields)
    annotation = schema.model_fields[str(keys[0])].annotation
    is_collection = getattr(annotation, "__origin__", None) in (dict, list)
    return _known_keys(next(_sections(annotation)), keys[1 + is_collection :])


def _remove_faulty(schema: type[Section], tree: Any, faults: list[ErrorDetails]) -> bool:
    """False if nothing could be removed, or what is left is not worth checking."""
    changed = False
    for fault in faults:
        keys = _keys(fault)[:-1] if fault["type"] == "missing" else _keys(fault)
        if fault["type"] == "extra_forbidden":
            meant = closest(str(keys[-1]), _known_keys(schema, keys[:-1]))
            section = keys[0] if len(keys) > 1 else meant
            if meant and meant not in _WORDING_KEYS and section in _FOUNDATIONS:
                if keys[0] != "models":
                    return False
                keys = keys[:2]  # the other models can still be checked
        changed |= _remove(tree, keys)
    return changed


def _remove(tree: Any, keys: Keys) -> bool:
    """Removes the last of the keys that belongs to a mapping, so a faulty item takes its list with it."""
    owner, name, node = None, None, tree
    for key in keys:
        if isinstance(node, dict):
            if key not in node:
                return False  # it went with another fault
            owner, name, node = node, key, node[key]
        elif isinstance(node, list) and isinstance(key, int) and key < len(node):
            node = node[key]
    if owner is not None:
        del owner[name]
    return owner is not None
