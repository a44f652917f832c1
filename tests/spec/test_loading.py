import json

import pytest
import yaml
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from studies import load_study, write_study

from reportgen.cli.schemas import spec_schema
from reportgen.errors import InputError


def test_scalars_stay_as_typed(tmp_path):
    keys = "title: 2024-01-05\nvariables:\n  no:\n    levels: [no, null, 010, 1.50, 1:30]\n"
    spec = load_study(write_study(tmp_path, keys)).spec
    assert spec.title == "2024-01-05"
    assert list(spec.variables["no"].levels) == ["no", "null", "010", "1.50", "1:30"]


def test_shorthands_expand():
    short = {"data": "d.csv", "authors": "A", "models": {"m": "y ~ x"}, "report": {"formats": "md"}}
    long = {
        "data": {"path": "d.csv"},
        "authors": ["A"],
        "models": {"m": {"formula": "y ~ x"}},
        "report": {"formats": ["md"]},
    }
    assert load_study(short).spec == load_study(long).spec


def test_a_bare_name_declares_a_variable_and_an_empty_section_is_absent(tmp_path):
    spec = load_study(write_study(tmp_path, "variables:\n  x:\nmodels:\n  # m: y ~ x\nreport:\n")).spec
    assert (list(spec.variables), spec.models, spec.report.formats) == (["x"], {}, ["html", "pdf"])


def test_none_in_a_mapping_leaves_a_key_out_but_declares_a_variable():
    variables = {"x": None, "y": {"unit": None, "range": (0, None)}}
    spec = load_study({"data": {"path": "d.csv", "sheet": None}, "title": None, "variables": variables}).spec
    assert list(spec.variables) == ["x", "y"]
    assert (spec.variables["y"].unit, spec.variables["y"].range) == (None, (0, None))


def test_merge_keys_fill_in_what_is_not_written(tmp_path):
    keys = """\
variables:
  x: &a {unit: s, label: first}
  y: &b {unit: m, type: numeric}
  w: {label: own, <<: [*a, *b]}
  g: {<<: *a}
"""
    variables = load_study(write_study(tmp_path, keys)).spec.variables
    assert (variables["w"].label, variables["w"].unit, variables["w"].type) == ("own", "s", "numeric")
    assert variables["g"] == variables["x"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_spec_as_windows_saves_it(tmp_path, encoding):
    (tmp_path / "s.yaml").write_bytes("data: d.csv\r\ntitle: Größe – “µm”\r\n".encode(encoding))
    assert load_study(tmp_path / "s.yaml").spec.title == "Größe – “µm”"


def test_json_is_a_spec_too(tmp_path):
    (tmp_path / "s.json").write_text(json.dumps({"data": "d.csv", "title": "𝑥 and e\u0301"}))
    assert load_study(tmp_path / "s.json").spec.title == "𝑥 and é"


def loads_or_refuses(path, text):
    path.write_text(text, encoding="utf-8")
    try:
        assert load_study(path).spec.data.path
    except InputError as error:
        assert error.problems
        assert all(p.cause and p.remedy and p.place.file == str(path) for p in error.problems)


fuzzed = settings(max_examples=200, deadline=None, suppress_health_check=list(HealthCheck))
PIECES = [
    *"\n\t [],{}\"'#|>?\\",
    ": ",
    "- ",
    "&a ",
    "*a",
    "<<: ",
    "!!set ",
    "---\n",
    "%YAML 1.",
    "data",
    "\\U9",
]


@fuzzed
@given(st.text() | st.lists(st.sampled_from(PIECES)).map("".join))
def test_any_text_gives_a_study_or_an_input_error(tmp_path, text):
    loads_or_refuses(tmp_path / "s.yaml", text)


SCHEMA = spec_schema()
SCALARS = st.sampled_from(["", "m", "x", "y", "y ~ x * m", "0", "200", "1e999", "null", "a b", "[key]"])
ANYTHING = st.recursive(
    SCALARS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(SCALARS, inner, max_size=2),
    max_leaves=3,
)


def nearly(schema):
    """Values shaped like the schema, with wrong values and mistyped keys at any depth."""
    if "$ref" in schema:
        return nearly(SCHEMA["$defs"][schema["$ref"].rpartition("/")[2]])
    if "anyOf" in schema:
        return st.one_of(*map(nearly, schema["anyOf"]))
    if "properties" in schema:
        entries = [
            st.tuples(st.sampled_from([name, name, name + "s"]), nearly(inner) | ANYTHING)
            for name, inner in schema["properties"].items()
        ]
        return st.lists(st.one_of(entries), min_size=1, max_size=4).map(dict)
    if "additionalProperties" in schema:
        return st.dictionaries(SCALARS, nearly(schema["additionalProperties"]), min_size=1, max_size=2)
    if isinstance(schema.get("items"), dict):
        return st.lists(nearly(schema["items"]), max_size=2)
    return st.sampled_from(schema["enum"]) if "enum" in schema else SCALARS


@fuzzed
@given(nearly(SCHEMA))
def test_any_tree_gives_a_study_or_an_input_error(tmp_path, tree):
    loads_or_refuses(tmp_path / "s.yaml", yaml.safe_dump({"data": "d.csv"} | tree))
