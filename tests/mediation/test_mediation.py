"""Stored numbers are R's lm() on mtcars, and 20,000 of its case resamples."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from small_studies import dataset, refusal_of, results_of, tables_of, text_of
from statsmodels.formula.api import ols

SIMPLE = {"x": "wt", "mediators": "hp", "y": "mpg", "bootstrap": 500}


def mediated(frame=None, spec=None, **keys):
    frame = dataset("mtcars") if frame is None else frame
    spec = {"standard_errors": "classical"} | (spec or {})
    return results_of(frame, mediations={"m": SIMPLE | keys}, **spec).mediations["m"]


def summary(found):
    return found.estimate, found.se, found.test.p


def simulated(seed, spread=0.0):
    rng = np.random.default_rng(seed)
    x = rng.normal(size=200)
    m = 0.5 * x + rng.normal(size=200)
    return pd.DataFrame({"wt": x, "hp": m, "mpg": -0.4 * m + np.exp(spread * x) * rng.normal(size=200)})


def test_percentile_limits():
    found = mediated(bootstrap=10_000).indirect["hp"].ci
    assert (found.low, found.high) == (approx(-2.449, abs=0.06), approx(-0.858, abs=0.03))


def test_serial_paths_with_a_covariate():
    found = mediated(mediators=["hp", "disp"], serial=True, covariates="qsec")
    assert summary(found.a["hp"]) == approx((38.669861953, 5.9567726147, 4.1724295542e-07))
    assert summary(found.d["hp -> disp"]) == approx((0.31650204073, 0.26819975305, 0.24789018285))
    assert summary(found.direct) == approx((-4.6091226169611, 1.265851307848, 0.0011343196765))
    assert summary(found.total) == approx((-5.0479819828, 0.483997402, 2.5189484983e-11))
    assert found.indirect["hp -> disp"].estimate == approx(38.669861953 * 0.31650204073 * 0.0026664310916)


@pytest.mark.parametrize("serial", [False, True])
def test_direct_and_indirect_effects_sum_to_the_total(serial):
    found = mediated(
        mediators=["hp", "disp", "drat"],
        serial=serial,
        covariates="cyl",
        spec={"variables": {"cyl": {"type": "categorical"}}},
    )
    assert len(found.indirect) == (7 if serial else 3)
    assert found.direct.estimate + found.total_indirect.estimate == approx(found.total.estimate)


def test_a_moderated_first_path():
    found, spread = mediated(moderator="drat"), dataset("mtcars").drat.std()
    assert summary(found.interaction["hp"]) == approx((29.881627327, 20.103222996, 0.14834518399275))
    assert found.index["hp"].estimate == approx(29.881627327 * -0.0317729469822)
    assert found.conditional["hp"]["high"].estimate == approx(
        (53.872112019 + 29.881627327 * spread) * -0.0317729469822
    )
    assert found.total is None


def test_a_moderated_second_path():
    found = mediated(moderator="drat", moderates="b")
    assert summary(found.b["hp"]) == approx((-0.027302401175, 0.0090004258013, 0.0052924110313))
    assert found.index["hp"].estimate == approx(
        ols("hp ~ wt", dataset("mtcars")).fit().params["wt"] * -0.028491761214
    )


def test_row_order_and_the_moderators_origin_change_nothing():
    cars = dataset("mtcars")
    other = cars.sample(frac=1, random_state=1).assign(drat=lambda frame: frame.drat + 100)
    one, two = (mediated(frame, moderator="drat").conditional["hp"]["low"].ci for frame in (cars, other))
    assert (one.low, one.high) == approx((two.low, two.high))


def test_the_reference_level_and_the_step_set_the_unit_of_x():
    cars = dataset("mtcars").assign(box=lambda frame: frame.am.map({0: "automatic", 1: "manual"}))
    turned = mediated(cars, {"variables": {"box": {"reference": "manual"}}}, x="box")
    assert turned.a["hp"].estimate == approx(-ols("hp ~ am", cars).fit().params["am"])
    stepped = mediated(cars, {"variables": {"wt": {"per": 0.5}}})
    assert stepped.a["hp"].estimate == approx(ols("hp ~ wt", cars).fit().params["wt"] / 2)


def test_unequal_spread_gives_every_path_hc3_errors():
    frame = simulated(1, spread=0.7)
    found = mediated(frame, {"standard_errors": "auto"})
    assert found.inference == "hc3"
    assert found.a["hp"].se == approx(ols("hp ~ wt", frame).fit(cov_type="HC3").bse["wt"])
    assert found.direct.se == approx(ols("mpg ~ wt + hp", frame).fit(cov_type="HC3").bse["wt"])


def test_the_text_follows_the_signs_and_claims_no_cause():
    spec = {"mediations": {"m": SIMPLE}}
    text = text_of(simulated(2), **spec)
    for words in (
        "hp increased with wt",
        "With wt held constant, mpg decreased with hp",
        "excluded zero",
        "omitted cause",
    ):
        assert words in text
    assert len(tables_of(simulated(2), **spec)) == 2


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"mediators": "am"}, "the mediator 'am' is binary"),
        ({"y": "vs"}, "the outcome 'vs' is binary"),
        ({"x": "kind"}, "'kind' has 3 levels"),
        ({"covariates": "hp"}, "in both 'mediators' and 'covariates'"),
        ({"covariates": "pounds"}, "duplicate each other"),
        ({"mediators": "pounds"}, "exact linear function"),
        ({"serial": True}, "2 to 4 mediators"),
        ({"serial": True, "mediators": ["hp", "disp"], "moderator": "drat"}, "cannot have a moderator"),
        ({"moderates": "b"}, "needs a 'moderator'"),
        ({"covariates": "single"}, "is rare"),
    ],
)
def test_refusals(keys, said):
    cars = dataset("mtcars")
    cars = cars.assign(
        kind=cars.cyl.map({4: "a", 6: "b", 8: "c"}), pounds=cars.wt * 1000, single=(cars.index == 0) * 1
    )
    assert said in refusal_of(cars, mediations={"m": SIMPLE | keys})


def test_repeated_ids_are_refused():
    cars = dataset("mtcars").assign(owner=np.arange(32) // 2)
    assert "one row for each 'owner'" in refusal_of(cars, data={"id": "owner"}, mediations={"m": SIMPLE})


def made(seed=1, n=300):
    return pd.DataFrame(np.random.default_rng(seed).normal(size=(n, 4)), columns=["x", "m", "y", "w"])


def said(frame, variables=None, **keys):
    keys = {"x": "x", "mediators": "m", "y": "y", "bootstrap": 500} | keys
    return text_of(frame, variables=variables or {}, mediations={"m": keys}, standard_errors="classical")


def test_a_total_effect_against_the_direct_one_is_pointed_out():
    frame = made().eval("m = m + 2 * x").eval("y = y + x - m")
    assert "The total effect had the opposite sign" in said(frame)
    assert "opposite" not in said(frame.eval("y = y + 2 * m"))


def test_two_groups_are_named_and_adjusted_paths_say_so():
    frame = made().assign(x=[0, 1] * 150).eval("m = m - x")
    variables = {
        "x": {"levels": {"0": "controls", "1": "patients"}},
        "m": {"unit": "kg"},
        "y": {"unit": "mg"},
    }
    text, fit = said(frame, variables, covariates="w"), ols("m ~ x + w", frame).fit()
    assert f"m was lower for patients than for controls, a = −{-fit.params.x:.2f} kg" in text
    assert f"t(297) = −{-fit.tvalues.x:.2f}" in text
    assert "With x held constant, y " in text
    assert "mg per kg" in text
    assert "every path was adjusted for w" in text


@pytest.mark.parametrize(
    ("slope", "words"), [(0.8, "It was stronger at high w"), (-0.8, "It was stronger at low w")]
)
def test_a_moderated_effect_says_where_it_was_stronger(slope, words):
    assert words in said(made().eval(f"m = m + x * (2 + {slope} * w)").eval("y = y - m"), moderator="w")


def test_a_moderated_effect_that_reverses_is_not_called_stronger():
    text = said(made().eval("m = m + x * w").eval("y = y + m"), moderator="w")
    assert "changed sign" in text
    assert "stronger" not in text


def test_one_tiny_row_does_not_set_the_decimals_of_the_table():
    frame = made().eval("m = m + x").eval("y = y + m + x").eval("w = w * 1000")
    keys = {"x": "x", "mediators": "m", "y": "y", "moderator": "w", "bootstrap": 500}
    estimates = list(tables_of(frame, mediations={"m": keys})["Table 2"]["Estimate"])
    decimals = [len(each.partition(".")[2]) for each in estimates if each]
    assert decimals[:3] == [2, 2, 2]
    assert decimals[3] > 3
