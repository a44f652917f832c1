import re
import zipfile

import pandas
import pytest
from studies import MODEL, page, run, write_study

import reportgen
from reportgen import limits


def names(count, joint):
    return joint.join(f"v{index}" for index in range(count))


def formula(right):
    return f"models:\n  m: y ~ {right}"


ALIASES = "a0: &a0 [x, x]\n" + "".join(f"a{i + 1}: &a{i + 1} [{f'*a{i}, ' * 9}]\n" for i in range(12))
CHAIN = "".join(f"  v{i}: {{compute: v{i + 1} + 1}}\n" for i in range(limits.COMPUTE_DEPTH + 1))
PAST = {
    "SPEC_BYTES": "#" * limits.SPEC_BYTES,
    "SPEC_DEPTH": "title: " + "[" * 5000,
    "SPEC_VALUES": ALIASES,
    "LABEL_CHARACTERS": "title: " + "a" * (limits.LABEL_CHARACTERS + 1),
    "FORMULA_CHARACTERS": formula("x + " * limits.FORMULA_CHARACTERS + "x"),
    "FORMULA_DEPTH": formula("(" * 2000 + "x" + ")" * 2000),
    "FORMULA_TERMS": formula(names(60, " * ")),
    "POWER": formula(f"x^{limits.POWER + 1}"),
    "CORRELATED_VARIABLES": f"correlations: {{c: {{variables: [{names(limits.CORRELATED_VARIABLES + 1, ', ')}]}}}}",
    "FEWEST_RESAMPLES": f"models: {{m: {{formula: y ~ x, bootstrap: {limits.FEWEST_RESAMPLES - 1}}}}}",
    "MOST_RESAMPLES": f"models: {{m: {{formula: y ~ x, bootstrap: {limits.MOST_RESAMPLES + 1}}}}}",
    "COMPUTE_DEPTH": f"variables:\n{CHAIN}  v{limits.COMPUTE_DEPTH + 1}: {{compute: x}}",
    "FACTOR_LEVELS": "variables: {x: {type: categorical}}\n" + MODEL,
    "COEFFICIENTS": "variables: {a: {compute: w + 0, type: categorical}}\n"
    + formula("a * (" + " + ".join(f"ln(x + {shift})" for shift in range(50)) + ")"),
    "CASEWISE_ROWS": MODEL + "report: {casewise: true}",
    "TEMPLATE_CHARACTERS": "report: {body: long.md}",
    "TEMPLATE_STEPS": "report: {body: endless.md}",
}
LOWERED = {
    "DESIGN_CELLS",
    "UNPACKED_BYTES",
    "SPARSE_SHEET_CELLS",
    "DATA_FILES",
    "STUDIES",
}  # tested elsewhere, or at a lower value
LIMITS = {name: value for name, value in vars(limits).items() if name.isupper()}


@pytest.mark.parametrize("name", sorted(LIMITS.keys() - LOWERED))
def test_input_past_a_limit_is_refused_with_the_limit(tmp_path, name):
    (tmp_path / "long.md").write_text("{% for i in range(9999) %}" + "word " * 2000 + "{% endfor %}")
    (tmp_path / "endless.md").write_text("{% for i in range(99999) %}{% set r = range(99999) %}{% endfor %}")
    code, _, err = run("validate", write_study(tmp_path, PAST[name], count=limits.CASEWISE_ROWS + 1))
    assert code == 2
    assert re.search(rf"(limit|least|more than)\D*\b{LIMITS[name]}\b", err.replace(",", ""))


def test_design_cells(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "DESIGN_CELLS", 39)
    with pytest.raises(reportgen.InputError, match="39 for coefficients times rows"):
        reportgen.build(write_study(tmp_path))


def test_a_workbook_is_measured_unpacked(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 100_000)
    pandas.DataFrame({"x": [1, 2]}).to_excel(tmp_path / "d.xlsx")
    with zipfile.ZipFile(tmp_path / "d.xlsx", "a", zipfile.ZIP_DEFLATED) as workbook:
        workbook.writestr("padding", bytes(100_000))
    with pytest.raises(reportgen.InputError, match="limit is 100,000"):
        reportgen.build({"data": tmp_path / "d.xlsx"})


def test_an_alias_or_a_mapping_that_contains_itself(tmp_path):
    mapping = {}
    mapping["data"] = mapping
    for spec in (write_study(tmp_path, "title: &a [*a]"), mapping):
        with pytest.raises(reportgen.InputError, match=f"limit of {limits.SPEC_DEPTH} levels"):
            reportgen.build(spec)


def test_the_page_lists_every_limit_with_its_value():
    listed = re.findall(r"\| ([\d,]+) \| `([A-Z_]+)` \|", page("limits.md"))
    assert {name: int(value.replace(",", "")) for value, name in listed} == LIMITS
