import json
import re

import jsonschema
import pytest
import yaml
from studies import ROOT, load_study, page, snippets, write_study

import reportgen
from reportgen.cli.schemas import schema_files
from reportgen.cli.starter import write_starter
from reportgen.spec.papers import load_paper
from reportgen.spec.schema import NoticeCode

SPEC, RESULTS = (
    json.loads((ROOT / "configs" / f"{name}.schema.json").read_bytes()) for name in ("spec", "results")
)
EXAMPLES = [path for path in sorted(ROOT.glob("examples/*/*.yaml")) if path.stem == path.parent.name]


def faults(schema, value):
    return [error.message for error in jsonschema.validators.validator_for(schema)(schema).iter_errors(value)]


def editor_faults(spec):
    """Editors convert scalars, and see keys as text."""
    return faults(SPEC, json.loads(json.dumps(yaml.safe_load(spec.read_bytes()))))


def test_the_files_are_in_step_with_the_code():
    for path, text in schema_files().items():
        assert path.read_text(encoding="utf-8") == text, "run: python -m reportgen.cli.schemas"
        jsonschema.validators.validator_for(schema := json.loads(text)).check_schema(schema)


@pytest.mark.parametrize("spec", EXAMPLES, ids=lambda path: path.stem)
def test_examples_and_their_fresh_results_pass(spec):
    assert editor_faults(spec) == []
    assert faults(RESULTS, reportgen.build(spec).to_dict()) == []


def test_results_without_intervals_or_tests_pass_and_damaged_ones_fail(tmp_path):
    keys = "variables: {d: {compute: 2 * x}}\nmodels: {m: d ~ x, n: y ~ 1}\ncorrelations: {c: {variables: [d, x]}}"
    results = reportgen.build(write_study(tmp_path, keys)).to_dict()
    assert faults(RESULTS, results) == []
    assert faults(RESULTS, {key: value for key, value in results.items() if key != "data"})
    results["models"]["m"]["n"] = "forty"
    assert faults(RESULTS, results)


@pytest.mark.parametrize(
    "keys",
    [
        "variables: {g: {levels: [0, 1], event: 1, reference: 0, missing_values: [-99, .5]}}",
        "variables: {g: {levels: [no, yes, null], event: yes, missing_values: -99, label: 2020}}",
        "variables: {g: {levels: {1: 10, true: no}}}",
        "variables:\n  age:\n  x: {range: [0, null]}\n  y: {range: [~, '1e3']}",
        "models: {m: {formula: y ~ x, predict: [{x: 25}, {x: mean}], bootstrap: '200'}}",
        "variables:\nmodels:\nexclude:\nreport:\n",
        "title: 1984\nauthors: Me\nconfidence: '0.9'\nreport: {formats: md, casewise: 'Yes', png: 1}",
    ],
)
def test_a_valid_spec_passes_as_an_editor_reads_it(tmp_path, keys):
    spec = write_study(tmp_path, keys)
    load_study(spec)
    assert editor_faults(spec) == []


@pytest.mark.parametrize(
    "keys",
    [
        "titel: a",
        "variables: {x: {lable: a}}",
        "variables: {x: {scale: {items: [a, b], reversed: [a]}}}",
        "models: {m: {formula: y ~ x, famly: linear}}",
        "models: {m: {formula: y ~ x, family: logit}}",
        "models: {m: {formula: y ~ x, bootstrap: 10}}",
        "models: {m: {label: no formula}}",
        "variables: {x: {range: [low, high]}}",
        "report: {casewise: maybe}",
        "report: {format: html}",
    ],
)
def test_unknown_keys_and_wrong_values_fail(tmp_path, keys):
    assert editor_faults(write_study(tmp_path, keys))


def test_a_starter_spec_passes(tmp_path):
    (tmp_path / "2024.csv").write_text("x,no\n1,yes\n2,no\n")
    assert editor_faults(write_starter(tmp_path / "2024.csv")) == []


KEY_PAGES = ("spec.md", "data-keys.md", "sample.md", "correlations.md", "models.md", "mediation.md")


def key_paths(schema, prefix=""):
    if "$ref" in schema:
        yield from key_paths(SPEC["$defs"][schema["$ref"].rpartition("/")[2]], prefix)
    for option in schema.get("anyOf", []):
        yield from key_paths(option, prefix)
    for name, inner in schema.get("properties", {}).items():
        assert inner["description"]
        yield prefix + name
        yield from key_paths(inner, f"{prefix}{name}.")
    for kind, step in (("additionalProperties", "ID."), ("items", "")):
        if isinstance(schema.get(kind), dict):
            yield from key_paths(schema[kind], prefix + step)


def test_the_reference_lists_every_key_and_no_other():
    listed = set()
    for section in "\n".join(map(page, KEY_PAGES)).split("\n#"):
        if owner := re.search(r"^\| Key(?: under `(.+?)`)? \|", section, re.M):
            prefix = f"{owner[1]}." if owner[1] else ""
            listed |= {prefix + key for key in re.findall(r"^\| `([\w.]+)` \|", section, re.M)}
    assert listed == set(key_paths(SPEC))


def test_the_reference_lists_every_notice_and_its_examples_load():
    assert [code for code in NoticeCode.__args__ if f"`{code}`" not in page("spec.md")] == []
    for spec in (
        yaml.safe_load(text) for name in ("spec.md", "models.md") for text in snippets(name, "yaml")
    ):
        assert load_paper(spec) or load_study({"data": "d.csv"} | spec)
