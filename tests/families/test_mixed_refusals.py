"""What a mixed model or a series refuses, and the cause that it gives."""

import numpy as np
import pandas
import pytest

import reportgen
from reportgen.errors import InputError

ROWS = np.arange(120)
RANDOM = np.random.default_rng(1)
PERSON, X = ROWS // 6, RANDOM.normal(size=120)
DATA = pandas.DataFrame(
    {
        "row": ROWS,
        "person": PERSON,
        "twin": PERSON + 100,
        "pair": ROWS // 2,
        "lab": "a",
        "x": X,
        "late": ROWS % 2,
        "arm": np.array(["a", "b"])[PERSON % 2],
        "age": RANDOM.normal(size=20)[PERSON],
        "y": RANDOM.normal(size=20)[PERSON] + RANDOM.normal(size=120),
        "exact": PERSON + X,
        "ok": RANDOM.integers(2, size=120),
        "high": 1 * (X > 0),
        "own": 1 * (RANDOM.normal(size=20)[PERSON] < X),
        "count": RANDOM.negative_binomial(1, 0.1, 120),
        "tries": 200,
    }
)


def build(formula, **keys):
    return reportgen.build({"models": {"m": {"formula": formula, **keys}}}, DATA)


@pytest.mark.parametrize(
    ("formula", "keys", "cause"),
    [
        ("y ~ x + (1 | person)", {"cluster": "person"}, "'cluster' does not apply to a linear mixed model"),
        ("y ~ x + (1 | person)", {"bootstrap": 1000}, "'bootstrap' does not apply"),
        ("y ~ x + (1 | person)", {"standard_errors": "hc3"}, "hc3' does not apply"),
        ("y ~ x + (1 | person)", {"time": "row"}, "'time' does not apply to a linear mixed model"),
        ("y ~ x", {"time": "row", "bootstrap": 1000}, "'bootstrap' does not apply to a time-series"),
        ("y ~ x", {"time": "row", "cluster": "person"}, "'cluster' does not apply to a time-series"),
        ("ok ~ x", {"family": "logistic", "time": "row"}, "'time' does not apply"),
        ("ok ~ x + (1 | person)", {"family": "logistic", "estimator": "firth"}, "'estimator' does not apply"),
        ("ok ~ x + (1 | person)", {"family": "logistic", "inference": "wald"}, "'inference' does not apply"),
        *(
            ("count ~ x + (1 | person)", {"family": family}, "A random effect does not apply")
            for family in ("negative_binomial", "ordinal", "multinomial")
        ),
        ("y ~ x + (1 | lab)", {}, "'lab' has only one level"),
        ("y ~ x + (1 | row)", {}, "each level of 'row' has a single row"),
        ("y ~ age + (1 + age | person)", {}, "age does not vary within any level of 'person'"),
        ("y ~ late + (1 + late | pair)", {}, "120 random effects, too many for 120 rows"),
        ("age ~ x + (1 | person)", {}, "'age' never varies within"),
        ("y ~ arm + (1 | arm) + (1 | person)", {}, "already give each level of 'arm'"),
        ("y ~ x + (1 | person) + (1 | twin)", {}, "'person' and 'twin' apart from each other"),
        ("exact ~ x + (1 | person)", {}, "reproduce 'exact' exactly"),
        ("high ~ x + (1 | person)", {"family": "logistic"}, "separated by x.*Merge rare levels"),
        ("own ~ x + (1 | person)", {"family": "logistic"}, "separated within units"),
        ("count ~ x + (1 | person)", {"family": "poisson"}, r"as a Poisson mixed.*\(1 \| row id\)"),
        ("count ~ x + (1 | person)", {"family": "logistic", "trials": "tries"}, "as a binomial mixed"),
    ],
)
def test_refusal(formula, keys, cause):
    with pytest.raises(InputError, match=cause):
        build(formula, **keys)


def test_an_effect_for_each_row_mends_overdispersion():
    found = build("count ~ x + (1 | person) + (1 | row)", family="poisson").results.models["m"]
    assert found.random["row"].sd["intercept"] > 0.5


def test_too_many_variances():
    data = DATA.assign(step=[f"s{row % 20}" for row in ROWS])
    with pytest.raises(InputError, match="210 variances and correlations, and the limit is 120"):
        reportgen.build({"models": {"m": "y ~ x + (1 + step | arm)"}}, data)
