"""Generates the JSON Schemas in configs/. Run `python -m reportgen.cli.schemas` after changing a key or a result."""

import json
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from pydantic.json_schema import GenerateJsonSchema

from reportgen.analyses.results import FORMAT_VERSION, PaperResults, Results
from reportgen.families import FAMILIES
from reportgen.spec.schema import OPTIONAL_SECTIONS, PaperSpec, Spec
from reportgen.support import shipped

Schema = dict[str, Any]

_DRAFT_7 = "http://json-schema.org/draft-07/schema#"  # the one that all YAML editors know
_NULL = {"type": "null"}
_EMPTY = {"enum": [None, ""]}


class _Untitled(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class _AsEditorsRead(_Untitled):
    """reportgen reads every scalar as text, while an editor's parser makes numbers, booleans and nulls of some."""

    def str_schema(self, schema: Any) -> Schema:
        return {"type": ["string", "number", "boolean", "null"]}

    def int_schema(self, schema: Any) -> Schema:
        return super().int_schema(schema) | {"type": ["integer", "string"], "pattern": r"^[\s+0-9_.-]+$"}

    def float_schema(self, schema: Any) -> Schema:
        return super().float_schema(schema) | {"type": ["number", "string"], "pattern": r"^[\s+0-9_.eE-]+$"}

    def bool_schema(self, schema: Any) -> Schema:
        words = ("true", "false", "yes", "no", "on", "off", "t", "f", "y", "n")
        any_case = ("".join(f"[{letter}{letter.upper()}]" for letter in word) for word in words)
        pattern = f"^({'|'.join(any_case)}|0|1)$"
        return {"type": ["boolean", "string", "integer"], "pattern": pattern, "minimum": 0, "maximum": 1}

    def tuple_schema(self, schema: Any) -> Schema:
        described = super().tuple_schema(schema)
        described["items"] = described.pop("prefixItems")
        return described

    def nullable_schema(self, schema: Any) -> Schema:
        """None stands for an absent key, and cannot be written."""
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> Schema:
        described = super().default_schema(schema)
        return {key: value for key, value in described.items() if (key, value) != ("default", None)}


class _AsWritten(_Untitled):
    def float_schema(self, schema: Any) -> Schema:
        """JSON has no infinity, so any number that is not finite is written as null."""
        return {"type": ["number", "null"]}

    def nullable_schema(self, schema: Any) -> Schema:
        inner = self.generate_inner(schema["schema"])
        return inner if schema["schema"]["type"] == "float" else {"anyOf": [inner, _NULL]}


def spec_schema() -> Schema:
    schema = Spec.model_json_schema(schema_generator=_AsEditorsRead)
    sections, variable = schema["properties"], schema["$defs"]["VariableSpec"]["properties"]
    ends = variable["range"]["items"]
    ends[:] = [{"anyOf": [end, {"enum": [None, "", "null", "~"]}]} for end in ends]
    sections["variables"]["additionalProperties"] = {
        "anyOf": [sections["variables"]["additionalProperties"], _EMPTY]
    }
    for name in OPTIONAL_SECTIONS:
        description = sections[name].pop("description")
        sections[name] = {"description": description, "anyOf": [sections[name], _EMPTY]}
    sections["studies"] = PaperSpec.model_json_schema(schema_generator=_AsEditorsRead)["properties"][
        "studies"
    ]
    sections["data"]["anyOf"].append({"type": "array", "items": {"type": "string"}})
    schema["$defs"]["ModelSpec"]["properties"]["family"]["enum"] = list(FAMILIES)
    del schema["required"]
    schema["oneOf"] = [{"required": ["data"]}, {"required": ["studies"]}]
    return {"$schema": _DRAFT_7, **schema, "title": "reportgen spec"}


def results_schema() -> Schema:
    """Other fields are allowed, so that a later release can add some within the same format version."""
    schema = TypeAdapter(Results | PaperResults).json_schema(schema_generator=_AsWritten)
    for name in ("Results", "PaperResults"):
        schema["$defs"][name]["properties"]["version"] = {"const": FORMAT_VERSION}
    return {"$schema": _AsWritten.schema_dialect, **schema, "title": "reportgen results"}


def schema_files() -> dict[Path, str]:
    folder = shipped.CONFIGS
    return {
        folder / f"{name}.schema.json": json.dumps(schema, indent=2, ensure_ascii=False) + "\n"
        for name, schema in (("spec", spec_schema()), ("results", results_schema()))
    }


if __name__ == "__main__":
    for path, text in schema_files().items():
        path.write_text(text, encoding="utf-8", newline="\n")
