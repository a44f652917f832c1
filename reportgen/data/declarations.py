"""Finds keys of a variable that contradict each other, before any data are read."""

from collections.abc import Iterator

from reportgen.errors import choices
from reportgen.spec.data_keys import ScaleSpec, VariableSpec

Contradiction = tuple[tuple[str, ...], str, str]  # keys, cause, remedy


def declared_kind(spec: VariableSpec) -> str | None:
    if spec.type:
        return spec.type
    if spec.scores:
        return "numeric"
    if spec.event is not None:
        return "binary"
    return "categorical" if spec.levels is not None else None


def contradictions(name: str, spec: VariableSpec) -> Iterator[Contradiction]:
    given = {key for key in VariableSpec.model_fields if getattr(spec, key) not in (None, [])}
    sources = [key for key in ("column", "compute", "scale") if key in given]
    if len(sources) > 1:
        yield (sources[1],), f"'{name}' has both '{sources[0]}' and '{sources[1]}'.", "Keep one of them."
    if "missing_values" in given and given & {"compute", "scale"}:
        yield (
            ("missing_values",),
            f"'{name}' is calculated, so it has no cells for 'missing_values' to apply to.",
            "Put the codes under 'data', or on the variables that it is calculated from.",
        )
    if spec.scores and spec.scale:
        yield (
            ("scores",),
            f"'{name}' is a scale, so 'scores' belongs to its items.",
            "Indent it under 'scale'.",
        )
    if spec.ordered is not None and spec.levels is None:
        yield (
            ("ordered",),
            f"'{name}' has 'ordered' but no 'levels'.",
            "List the levels in order, or remove the key.",
        )
    if spec.levels == {}:
        yield ("levels",), f"'levels' of '{name}' is empty.", "List the levels, or remove the key."
    if spec.scale:
        yield from _scale_contradictions(name, spec.scale)
        if declared_kind(spec) not in (None, "numeric"):
            yield ("scale",), f"The scale '{name}' is a number.", "Remove 'type', 'levels' and 'event'."
    elif kind := declared_kind(spec):
        yield from misfits(name, spec, kind)


def misfits(name: str, spec: VariableSpec, kind: str) -> Iterator[Contradiction]:
    """The keys that mean nothing for this kind of variable."""
    fitting = {
        "levels": ("categorical", "binary"),
        "reference": ("categorical",),
        "event": ("binary",),
        "range": ("numeric",),
        "unit": ("numeric",),
        "scores": ("numeric",),
        "ordered": ("categorical", "binary"),
        "phrase": ("categorical", "binary"),
        "per": ("numeric",),
    }
    for key, kinds in fitting.items():
        if getattr(spec, key) is not None and kind not in kinds:
            yield (
                (key,),
                f"'{key}' does not apply to '{name}', which is {kind}.",
                f"Remove '{key}', or set 'type: {kinds[0]}'.",
            )


def _scale_contradictions(name: str, scale: ScaleSpec) -> Iterator[Contradiction]:
    if scale.reverse and scale.range is None and scale.scores is None:
        yield (
            ("scale", "reverse"),
            f"The scale '{name}' has 'reverse' but no 'range'.",
            "Add the lowest and highest possible response to the scale, such as 'range: [1, 5]'.",
        )
    for item in scale.reverse:
        if item not in scale.items:
            cause = f"'{item}' is under 'reverse' but not among the items of '{name}'."
            yield ("scale", "reverse"), cause, choices(item, scale.items, "items")
    if (scale.min_items or 0) > len(scale.items):
        cause = f"'min_items' is {scale.min_items}, but '{name}' has {len(scale.items)} items."
        yield ("scale", "min_items"), cause, "Lower it, or remove it to require every item."
