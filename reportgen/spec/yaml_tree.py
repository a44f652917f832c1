"""YAML in, plain mappings, lists and text out, with the line of every key. No scalar is converted."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import yaml

from reportgen import limits
from reportgen.errors import Place, Problems, refusal
from reportgen.support.text_files import read_text

Keys = tuple[str | int, ...]

# What copying from a web page or a chat leaves behind. YAML's own errors would point elsewhere.
_PASTED = (
    (r"^```", "This line is a Markdown code fence.", "Remove the lines that start with ```."),
    (
        r"^[ -]*(?:\w+:)?\xa0",
        "This line has a no-break space where YAML needs a plain one.",
        "Retype its spaces.",
    ),
)


@dataclass(frozen=True)
class Positions:
    file: str
    lines: dict[Keys, int] = field(default_factory=dict)

    def place(self, *keys: str | int) -> Place:
        """The line of a key, or of the nearest enclosing key that was written."""
        while keys and keys not in self.lines:
            keys = keys[:-1]
        return Place(self.file, self.lines.get(keys))


def read_tree(path: Path, problems: Problems) -> tuple[Any, Positions]:
    text = read_text(path, limits.SPEC_BYTES)
    positions = Positions(str(path))
    for pattern, cause, remedy in _PASTED:
        if found := re.search(pattern, text, re.MULTILINE):
            raise refusal(cause, remedy, Place(positions.file, text.count("\n", 0, found.start()) + 1))
    try:
        root = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        mark = error.problem_mark
        opened = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise refusal(
            f"This is not valid YAML: {error.problem}{opened}.",
            "Inside double quotes a backslash is special: use single quotes, or / in a path."
            if "escape" in str(error.problem)
            else "Indent with spaces, not tabs, and put text that contains ': ' or starts with a sign in quotes.",
            Place(positions.file, mark.line + 1 if mark else None),
        ) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise refusal(
            "This line holds a control character.", "Retype it.", Place(positions.file, line)
        ) from None
    return ({} if root is None else _Walk(positions, problems).value(root, ())), positions


def tree_from_mapping(value: Any, keys: Keys = ()) -> Any:
    """A spec given as Python values, as YAML would deliver it. None leaves a key out, but declares a variable."""
    if len(keys) > limits.SPEC_DEPTH:
        raise refusal(_TOO_DEEP, "Flatten it.")
    if isinstance(value, Mapping):
        return {
            tree_from_mapping(str(name)): tree_from_mapping(entry, (*keys, str(name)))
            for name, entry in value.items()
            if entry is not None or keys == ("variables",)
        }
    if isinstance(value, list | tuple | range) or getattr(value, "ndim", 0) == 1:  # such as a frame's columns
        return [tree_from_mapping(entry, (*keys, index)) for index, entry in enumerate(value)]
    return "" if value is None else _text(str(value), None)


def _text(scalar: str, place: Place | None) -> str:
    # JSON writes a rare character as two escapes, which YAML leaves apart.
    if re.search("[\ud800-\udfff]", scalar):
        try:
            scalar = scalar.encode("utf-16", "surrogatepass").decode("utf-16")
        except UnicodeError:
            raise refusal(f"{scalar[:60]!a} holds half of a character.", "Retype it.", place) from None
    return unicodedata.normalize("NFC", scalar)


_TOO_DEEP = f"The nesting is deeper than the limit of {limits.SPEC_DEPTH} levels."


class _Loader(yaml.BaseLoader):
    """Stops at the limits while parsing, before deep nesting can exhaust the stack."""

    depth = 0
    count = 0

    def compose_node(self, parent: Any, index: Any) -> Any:
        self.depth += 1
        self.count += 1
        if self.depth > limits.SPEC_DEPTH or self.count > 2 * limits.SPEC_VALUES:
            problem = (
                f"it passes the limit of {limits.SPEC_DEPTH} nesting levels or {limits.SPEC_VALUES:,} values"
            )
            raise yaml.MarkedYAMLError(problem=problem, problem_mark=self.get_mark())
        node = super().compose_node(parent, index)
        self.depth -= 1
        return node

    def fetch_more_tokens(self) -> None:
        try:
            super().fetch_more_tokens()
        except (ValueError, OverflowError):  # PyYAML lets these out for an escape such as \U99999999
            raise yaml.MarkedYAMLError(
                problem="a code is out of range", problem_mark=self.get_mark()
            ) from None


def _listed(node: yaml.Node) -> list[yaml.Node]:
    return list(node.value) if isinstance(node, yaml.SequenceNode) else [node]


def _is_cut_off(previous: yaml.Node | None, key: yaml.Node, entry: yaml.Node) -> bool:
    """Whether a key is really the rest of the value before it: YAML reads {unit: per 1,000} as two keys."""
    if not isinstance(previous, yaml.ScalarNode) or entry.value:
        return False
    return ":" not in str(key.end_mark.buffer)[key.end_mark.pointer : entry.start_mark.pointer]


@dataclass
class _Walk:
    positions: Positions
    problems: Problems
    count: int = 0
    characters: int = 0

    def value(self, node: yaml.Node, keys: Keys) -> Any:
        self.count += 1
        if len(keys) > limits.SPEC_DEPTH:
            raise refusal(_TOO_DEEP, "Look for a YAML alias that contains itself.", self._place(node))
        if self.count > limits.SPEC_VALUES or self.characters > 10 * limits.SPEC_BYTES:
            raise refusal(
                f"With its YAML aliases expanded, the file is past the limit of {limits.SPEC_VALUES:,} values "
                f"or {10 * limits.SPEC_BYTES:,} characters.",
                "Use fewer aliases, or split the study into several specs.",
                self._place(node),
            )
        if not node.tag.startswith("tag:yaml.org,2002:") or "python" in node.tag:
            raise refusal(
                f"YAML tags such as '{node.tag}' have no meaning here.",
                "Remove the tag, or put text that starts with '!' in quotes.",
                self._place(node),
            )
        if isinstance(node, yaml.MappingNode):
            return self._mapping(node, keys)
        if isinstance(node, yaml.SequenceNode):
            for index, entry in enumerate(node.value):
                self.positions.lines[(*keys, index)] = entry.start_mark.line + 1
            return [self.value(entry, (*keys, index)) for index, entry in enumerate(node.value)]
        self.characters += len(node.value)
        return _text(node.value, self._place(node))

    def _mapping(self, node: yaml.MappingNode, keys: Keys) -> dict[str, Any]:
        mapping: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        previous = None
        for key_node, entry in node.value:
            name = self.value(key_node, (*keys, ""))
            if not isinstance(name, str):
                self.problems.add("A key must be plain text.", "Put it in quotes.", self._place(key_node))
            elif node.flow_style and _is_cut_off(previous, key_node, entry):
                self.problems.add(
                    f"Inside braces a comma ends a value, so '{name[:60]}' reads as a key without one.",
                    "Put text that has a comma in quotes, and write numbers without commas.",
                    self._place(key_node),
                )
            elif name == "<<" and all(isinstance(parent, yaml.MappingNode) for parent in _listed(entry)):
                for parent in _listed(entry):
                    merged = self.value(parent, (*keys, name)) | merged
            elif name in mapping:
                self.problems.add(
                    f"The key '{name}' appears twice; it is already on line {self.positions.lines[*keys, name]}.",
                    "Rename or remove one of the two.",
                    self._place(key_node),
                )
            else:
                self.positions.lines[(*keys, name)] = key_node.start_mark.line + 1
                mapping[name] = self.value(entry, (*keys, name))
            previous = entry if entry.value else previous
        return merged | mapping

    def _place(self, node: yaml.Node) -> Place:
        return Place(self.positions.file, node.start_mark.line + 1)
