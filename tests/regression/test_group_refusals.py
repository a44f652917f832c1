"""Contrasts, groups and outcomes that cannot be had. Each case has words from the cause or the remedy."""

import numpy as np
import pandas as pd
import pytest
from studies import run, write_study

ROW = np.arange(36)
x, z, y = np.random.default_rng(1).normal(size=(3, 36))
FRAME = pd.DataFrame({"x": x, "z": z, "y": y, "g": list("abc") * 12, "h": list("uv") * 18, "k": ROW % 5})


def contrast(**keys):
    return {"contrasts": [{"of": "g", **keys}]}


CASES = {
    "unbalanced weights": ({}, "y ~ g", contrast(weights={"w": {"a": 1, "b": -2}}), "sum to zero"),
    "weights of zero": ({}, "y ~ g", contrast(weights={"w": {"a": 0, "b": 0}}), "no weights"),
    "unknown level": ({}, "y ~ g", contrast(weights={"w": {"a": 1, "d": -1}}), "no value 'd'"),
    "weights and pairs": (
        {},
        "y ~ g",
        contrast(weights={"w": {"a": 1, "b": -1}}, compare="pairwise"),
        "Keep one",
    ),
    "tukey for some pairs": ({}, "y ~ g", contrast(compare="reference", p_adjust="tukey"), "holm"),
    "contrast of a number": ({}, "y ~ x", contrast(of="x"), "'x' is numeric"),
    "contrast within a number": ({}, "y ~ g * x", contrast(by="x"), "'x' is numeric"),
    "contrast of a stranger": ({}, "y ~ x", contrast(), "'g' is not a predictor"),
    "by without an interaction": ({}, "y ~ g + h", contrast(by="h"), "no interaction"),
    "empty cell": ({"h": list("uuuvvu") * 6}, "y ~ g * h", {}, "g = c and h = v"),
    "small group": ({"g": ["rare"] * 2 + ["a", "b"] * 17}, "y ~ x + z", {"by": "g"}, "rare"),
    "group without outcomes": ({"y": np.where(ROW % 3 == 2, np.nan, y)}, "y ~ x", {"by": "g"}, "[c]"),
    "constant in a group": ({"x": np.where(ROW % 3 == 2, 1, x)}, "y ~ x", {"by": "g"}, "[c]"),
    "by a predictor": ({}, "y ~ g + x", {"by": "g"}, "does not vary"),
    "by a measurement": ({}, "y ~ x", {"by": "z"}, "'z'"),
    "nothing to adjust": ({}, "y ~ x", {"crude": True}, "nothing is adjusted"),
    "unknown focus": ({}, "y ~ x", {"focus": ["z"]}, "'z' is not a predictor"),
    "shown and hidden": ({}, "y ~ x", {"show": "figure", "hide": "figure"}, "both shown and hidden"),
    "unordered words": ({}, "g ~ x", {"family": "ordinal"}, "levels"),
    "more events than trials": ({"size": 3}, "k ~ x", {"family": "logistic", "trials": "size"}, "data row 5"),
    "separated categories": ({"x": ROW % 3 + x / 100}, "g ~ x", {"family": "multinomial"}, "separated"),
}


@pytest.mark.parametrize("case", CASES)
def test_model(refused, case):
    columns, formula, keys, words = CASES[case]
    problem = refused(FRAME.assign(**columns), models={"m": {"formula": formula, **keys}})
    assert words in f"{problem.cause} {problem.remedy}"
    assert problem.place and problem.remedy


def test_the_command_exits_with_2_and_names_the_line(tmp_path):
    keys = "models:\n  m:\n    formula: y ~ g\n    contrasts:\n      - {of: g, weights: {w: {a: 1, b: -2}}}\n"
    ran = run("build", write_study(tmp_path, keys))
    assert ran.code == 2
    assert "s.yaml:6" in ran.err and "sum to zero" in ran.err
