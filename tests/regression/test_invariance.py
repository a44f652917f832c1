"""What must not change a result: the order of the rows, the units, and the reference level."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from pytest import approx

from reportgen.analyses.serialise import as_plain

MODELS = {
    "linear": {"formula": "y ~ x * g + z"},
    "hc3": {"formula": "y ~ x * g + z", "standard_errors": "hc3"},
    "cluster": {"formula": "y ~ x * g + z", "cluster": "site"},
    "bootstrap": {"formula": "y ~ x * g + z", "bootstrap": 200},
    "cluster bootstrap": {"formula": "y ~ x * g + z", "bootstrap": 200, "cluster": "site"},
    "logistic": {"formula": "b ~ x * g + z", "family": "logistic"},
    "firth": {"formula": "b ~ x + g", "family": "logistic", "estimator": "firth"},
    "poisson": {"formula": "k ~ x * g + z", "family": "poisson", "inference": "wald"},
    "negative binomial": {"formula": "k ~ x * g + z", "family": "negative_binomial"},
}
SLOPES = ("effects/x", "/effect", "x:g/differences/b", "x:g/differences/c")
SIZES = ("estimate", "se", "ci", "ratio", "step", "per_step")
every_model = pytest.mark.parametrize("keys", MODELS.values(), ids=MODELS)
# A seed has no simpler form, so shrinking would only take time.
a_few = settings(phases=[Phase.generate], max_examples=2, deadline=None, derandomize=True, database=None)
seeds = st.integers(0, 10_000)


def sample(seed, keys=()):
    rng = np.random.default_rng(seed)
    x, z, e = rng.normal(size=(3, 90))
    counts = rng.negative_binomial(1, 1 / (1 + np.exp(1.5 + x / 3)))
    columns = {"y": x / 2 + e, "b": 1 * (x / 2 + e > 0), "k": counts}
    if "cluster" in keys:
        columns["site"] = np.arange(90) // 4
    return pd.DataFrame({"x": x, "z": z, "g": list("abc") * 30, **columns})


def leaves(value, path=""):
    if not isinstance(value, dict | list):
        return {path: value}
    entries = value.items() if isinstance(value, dict) else enumerate(value)
    return {at: leaf for key, entry in entries for at, leaf in leaves(entry, f"{path}/{key}").items()}


def assert_same(one, other, ignoring=()):
    one, other = (
        {
            at: leaf
            for at, leaf in leaves(as_plain(result)).items()
            if not any(word in at for word in ignoring)
        }
        for result in (one, other)
    )
    assert one == {
        at: approx(v, rel=1e-5, abs=1e-8) if isinstance(v, float) else v for at, v in other.items()
    }


@every_model
@a_few
@given(seed=seeds)
def test_row_order(fit, keys, seed):
    frame = sample(seed, keys)
    shuffled = frame.sample(frac=1, random_state=seed)
    assert_same(
        fit(frame, **keys), fit(shuffled, **keys), ignoring=("durbin_watson", "cases_removed", "unit_cases")
    )


@every_model
@a_few
@given(seed=seeds, exponent=st.integers(-8, 8).filter(bool), origin=st.integers(-1000, 1000))
def test_units_of_a_predictor(fit, keys, seed, exponent, origin):
    frame = sample(seed, keys)
    before, after = fit(frame, **keys), fit(frame.assign(x=(frame.x + origin) * 10.0**exponent), **keys)
    in_its_units = (
        "coefficients",
        "recentered",
        "/values/x",
        *(f"{key}/{part}" for key in SLOPES for part in SIZES),
    )
    assert_same(before, after, ignoring=in_its_units)
    old, new = before.effects["x"], after.effects["x"]
    assert np.array([new.estimate, new.ci.low, new.ci.high]) * 10.0**exponent == approx(
        [old.estimate, old.ci.low, old.ci.high], rel=1e-5
    )


@every_model
@a_few
@given(seed=seeds, reference=st.sampled_from("bc"))
def test_reference_level(fit, keys, seed, reference):
    frame, spec = sample(seed, keys), {"variables": {"g": {"reference": reference}}}
    of_pairs = ("coefficients", "differences", "third_pairs")
    assert_same(fit(frame, **keys), fit(frame, spec=spec, **keys), ignoring=of_pairs)


@a_few
@given(seed=seeds, exponent=st.integers(-8, 8).filter(bool))
def test_units_of_the_outcome_do_not_choose_between_y_and_ln_y(analyse, seed, exponent):
    frame = sample(seed)
    spec = {"models": {"a": "y ~ x", "b": "ln(y) ~ x"}, "comparisons": {"c": {"models": ["a", "b"]}}}
    one, other = (analyse(frame.assign(y=(frame.y + 9) * unit), **spec) for unit in (1, 10.0**exponent))
    assert_same(one.comparisons, other.comparisons, ignoring=("/aic", "bic", "loo_rmse"))


@pytest.mark.parametrize(
    "keys", [{}, {"method": "spearman"}, {"method": "kendall"}, {"controlling_for": ["g"], "bootstrap": 200}]
)
@a_few
@given(seed=seeds, exponent=st.integers(-8, 8))
def test_correlations_ignore_order_and_units(analyse, keys, seed, exponent):
    frame, spec = sample(seed), {"c": {"variables": ["x", "k"], **keys}}
    changed = frame.assign(x=(frame.x + 50) * 10.0**exponent).sample(frac=1, random_state=seed)
    one, other = (analyse(data, correlations=spec).correlations for data in (frame, changed))
    assert_same(one, other, ignoring=("covariance",))
