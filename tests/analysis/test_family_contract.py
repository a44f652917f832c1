import json
from typing import get_args

import numpy as np
import pytest
from pytest import approx

from reportgen.analyses.serialise import as_json
from reportgen.spec.schema import FamilyName
from reportgen.stats.families import FAMILIES

OUTCOMES = {
    "continuous": lambda rng, mean: rng.normal(mean),
    "binary": lambda rng, mean: rng.binomial(1, mean),
    "count": lambda rng, mean: rng.negative_binomial(4, 4 / (4 + mean)),
}
TRUTH = {"intercept": 0.5, "x": 0.6, "g[b]": -0.4, "x:g[b]": 0.0}


@pytest.mark.parametrize("keys", [{}, {"cluster": "site"}, {"bootstrap": 200}], ids=str)
@pytest.mark.parametrize("name", sorted({*FAMILIES, *get_args(FamilyName)}))
def test_every_family_keeps_the_contract(analyse, name, keys):
    family, rng = FAMILIES[name], np.random.default_rng(1)
    x, second = rng.normal(size=400), np.arange(400) % 2
    y = OUTCOMES[family.outcome](rng, family.inverse_link(0.5 + 0.6 * x - 0.4 * second))
    frame = {"x": x, "g": np.where(second, "b", "a"), "y": y, "site": np.arange(400) // 16}
    follow_ups = {"simple_slopes": [{"of": "x", "by": "g"}], "predict": [{"x": 0, "g": "a"}]}
    models = {
        "null": {"formula": "y ~ 1", "family": name, **keys},
        "full": {"formula": "y ~ x * g", "family": name, **keys, **follow_ups},
    }
    results = analyse(frame, models=models, comparisons={"c": {"models": list(models)}})
    model, comparison = results.models["full"], results.comparisons["c"]

    assert list(model.coefficients) == list(TRUTH)
    for key, found in model.coefficients.items():
        assert found.estimate == approx(TRUTH[key], abs=4 * found.se)
        assert found.ci.low < found.estimate < found.ci.high
        assert (found.test.p < 0.05) == (found.ci.low * found.ci.high > 0)
        assert found.ci.method == model.inference
        if family.outcome != "continuous":
            assert np.log([found.ratio.low, found.ratio.high]) == approx([found.ci.low, found.ci.high])

    slope, own = model.simple_slopes["x"]["g"].at["a"], model.coefficients["x"]
    assert (slope.ci.low, slope.ci.high, slope.test.p) == approx((own.ci.low, own.ci.high, own.test.p))
    assert model.terms["x:g"].test.p == approx(model.coefficients["x:g[b]"].test.p)
    (prediction,) = model.predictions
    assert prediction.estimate == approx(family.inverse_link(model.coefficients["intercept"].estimate))
    assert prediction.ci.low < prediction.estimate < prediction.ci.high
    assert list(model.marginal_means["g"]) == ["a", "b"]
    assert model.robustness

    parameters = 4 + (model.fit.sigma is not None) + (model.fit.theta is not None)
    assert model.fit.aic == approx(2 * parameters - 2 * model.fit.log_likelihood)
    assert (comparison.best, comparison.steps["full"].test.value) == ("full", approx(model.test.value))
    assert json.loads(as_json(results))["models"]["full"]["n"] == 400
