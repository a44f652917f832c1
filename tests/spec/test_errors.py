import pytest
from studies import problems_of, write_study

from reportgen.errors import Place

LONG = "n" * 300


def model(*keys, formula="y ~ x"):
    """The formula is on line 4, and the keys follow it."""
    return f"models:\n  m:\n    formula: {formula}\n" + "".join(f"    {key}\n" for key in keys)


@pytest.mark.parametrize(
    ("keys", "line", "cause", "remedy"),
    [
        ("modles:\n  m: y ~ x", 2, "Unknown key 'modles'", "Did you mean 'models'?"),
        ("variables:\n  x:\n    lable: a", 4, "'variables.x.lable'", "Did you mean 'label'?"),
        ("models:\n  m:\n    fromula: y ~ x", 4, "Unknown key", "Did you mean 'formula'?"),
        ("exclude:\n  - when: x > 1\n    reasn: a", 4, "Unknown key", "Did you mean 'reason'?"),
        ("corelations:\n  c: {x: x, y: y}", 2, "Unknown key 'corelations'", "Did you mean 'correlations'?"),
        ("report:\n  formatting: false", 3, "Unknown key 'report.formatting'", "keys here"),
        ("varibles:\n  v: {column: x}\nmodels: {m: y ~ v}", 2, "Unknown key", "Did you mean 'variables'?"),
        ("variables:\n  v: {colum: x}\nmodels: {m: y ~ v}", 3, "Unknown key", "Did you mean 'column'?"),
        (model("famly: logistic", "estimator: firth", formula="g ~ x"), 5, "Unknown key", "'family'?"),
        ("modles: {a: y ~ x, b: y ~ w}\ncomparisons: {c: {models: [a, b]}}", 2, "Unknown key", "'models'?"),
        ("exclude:\n  - when: x > 1", 3, "'exclude.reason' is missing", "Add it"),
        (model("family: logistc"), 5, "cannot be 'logistc'", "Did you mean 'logistic'?"),
        (model(formula="y ~ ww"), 4, "'ww'", "Did you mean 'w'?"),
        (model(formula="y ~ log(x)"), 4, "ambiguous", "ln(x)"),
        ("models:\n  my model: y ~ x", 3, "'my model'", "letters, digits and underscores"),
        ("models:\n  m: y ~ x\n  m: y ~ w", 4, "already on line 3", "Rename or remove"),
        ("report:\n  '[key]': a", 3, "Unknown key 'report.[key]'", "keys here"),
        ("models: [y ~ x]", 2, "wrong form", "indented lines"),
        ("variables:\n  x: {unit: per 100,000}", 3, "a comma ends a value, so '000'", "in quotes"),
        ("variables:\n  x: { label: mass, dry }", 3, "a comma ends a value, so 'dry'", "in quotes"),
        (model("predict: [{x: 1,5}]"), 5, "a comma ends a value, so '5'", "without commas"),
        ("variables:\n  x: {label: mass, unit: }", 3, "'variables.x.unit' is empty", "remove the key"),
        ("title: a: b", 2, "not valid YAML", "quotes"),
        ("models:\n\tm: y ~ x", 3, "not valid YAML", "not tabs"),
        ("title: a\x07", 2, "control character", "Retype"),
        ('title: "\\UFFFFFFFF"', 2, "not valid YAML", "quotes"),
        ('title: "\\ud800"', 2, "half of a character", "Retype"),
        ("title:\xa0a", 2, "no-break space", "Retype"),
        ("models:\n\xa0\xa0m: y ~ x", 3, "no-break space", "Retype"),
        ("```", 2, "code fence", "Remove"),
        ("title: !secret a", 2, "YAML tags", "Remove the tag"),
        ("confidence: 95", 2, "cannot be '95'", "such as 0.95"),
        ("confidence: nan", 2, "cannot be 'nan'", "such as 0.95"),
        ("version: 2", 2, "cannot be '2'", "newer reportgen"),
        (model("bootstrap: 5,000"), 5, "cannot be '5,000'", "without separators"),
        ("variables:\n  x:\n    range: [9, 1]", 4, "'variables.x.range'", "lower number first"),
        ("variables:\n  x:\n    range: [1]", 4, "incomplete", "[low, high]"),
        ("correlations:\n  c:\n    variables: [x]", 4, "wrong form", "at least 2"),
        ("correlations:\n  c:\n    variables: [x, x]", 4, "wrong form", "listed twice"),
        ("report:\n  casewise: maybe", 3, "cannot be 'maybe'", "true or false"),
        ("report:\n  formats: [htm]", 3, "cannot be 'htm'", "Did you mean 'html'?"),
        # Keys that would otherwise be accepted and ignored.
        (model("cluster:"), 5, "'models.m.cluster' is empty", "remove the key"),
        ("report:\n  body:", 3, "'report.body' is empty", "remove the key"),
        ("title: ' '", 2, "'title' cannot be", "remove the key"),
        ("variables:\n  g:\n    levels: []", 4, "is empty", "remove the key"),
        (model("estimator: firth"), 5, "does not apply to a linear regression", "'family' to logistic"),
        (model("standard_errors: hc3", "bootstrap: 200"), 6, "two methods", "Keep one"),
        (model("predict: [{xx: 1}]"), 5, "'xx' is not a predictor", "Did you mean 'x'?"),
        (model("predict: [{x: 1}]", formula="y ~ x + w"), 5, "no value for w", "'mean'"),
        (model("simple_slopes: [{of: x, by: w}]", formula="y ~ x + w"), 5, "no interaction", "'*'"),
        (model("family: poisson", formula="ln(y) ~ x"), 4, "logged outcome does not apply", "'y ~ ...'"),
        ("correlations:\n  c: {variables: [x, y], controlling_for: x}", 3, "both", "Remove it"),
        ("models: {one: y ~ x, two: y ~ w}\ncomparisons:\n  c: {models: [one, tow]}", 4, "'tow'", "'two'?"),
        ("models: {a: y ~ x, b: w ~ x}\ncomparisons:\n  c: {models: [a, b]}", 4, "outcomes", "one outcome"),
        ("acknowledge:\n  - {notice: small_sample, reason: a}", 3, "'small_sample'", "'small-sample'?"),
        (model() + "acknowledge:\n  - {notice: influential, model: mm, reason: a}", 6, "'mm'", "'m'?"),
        ("report:\n  style: absent.yaml", 3, "no style file", "relative to the spec"),
        pytest.param(f"report:\n  style: {LONG}", 3, "no style file", "relative", id="long style"),
        pytest.param(f"report:\n  body: {LONG}.md", 3, "no Markdown file", "relative", id="long body"),
        pytest.param(f"report:\n  templates: {LONG}", 3, "no folder", "relative", id="long templates"),
    ],
)
def test_one_mistake_gives_one_problem_with_place_cause_and_remedy(tmp_path, keys, line, cause, remedy):
    spec = write_study(tmp_path, keys)
    (problem,) = problems_of(spec)
    assert problem.place == Place(str(spec), line)
    assert cause in problem.cause
    assert remedy in problem.remedy


def test_problems_of_every_stage_come_at_once(tmp_path):
    keys = """\
titel: A study
confidence: 95
models:
  a: y ~ log(x)
  b: y ~ absent
  c: {formula: y ~ x, estimator: firth}
  d: y ~ ln(w)
report:
  body: absent.md
"""
    problems = problems_of(write_study(tmp_path, keys))
    assert sorted(problem.place.line for problem in problems) == [2, 3, 5, 6, 7, 10]


def test_a_mistake_in_a_style_names_the_style_file(tmp_path):
    (tmp_path / "house.yaml").write_text("paper: a4\nfontsize: 11\n")
    (problem,) = problems_of(write_study(tmp_path, "report: {style: house.yaml}"))
    assert problem.place == Place(str(tmp_path / "house.yaml"), 2)
    assert "Did you mean 'font_size'?" in problem.remedy


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "'data' is missing"),
        ("x,y\n1,2\n", "not a mapping"),
        ("data: ss.csv", "Did you mean 's.csv'?"),
        ('data: "s\\0.csv"', "cannot be read"),
        pytest.param(f"data: {LONG}", "cannot be read", id="long name"),
    ],
)
def test_a_file_that_names_no_data(tmp_path, text, words):
    spec = write_study(tmp_path)
    spec.write_text(text)
    (problem,) = problems_of(spec)
    assert words in str(problem)
    assert problem.place.file == str(spec)
