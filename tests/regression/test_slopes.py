import numpy as np
import pandas as pd
import pytest
from pytest import approx
from statsmodels.formula.api import logit, ols


def probe(fit, frame, formula, of, by, **keys):
    return fit(frame, formula, simple_slopes=[{"of": of, "by": by}], **keys).simple_slopes


@pytest.mark.parametrize("errors", ["classical", "hc3"])
@pytest.mark.parametrize("formula", ["mpg ~ wt * hp", "mpg ~ center(hp) * center(wt)"])
def test_a_numeric_moderator(fit, cars, formula, errors):
    found = probe(fit, cars, formula, "wt", "hp", standard_errors=errors)["wt"]["hp"]
    reference = ols("mpg ~ wt * hp", cars).fit(cov_type="HC3" if errors == "hc3" else "nonrobust", use_t=True)
    for key, steps in {"low": -1, "mean": 0, "high": 1}.items():
        value = cars.hp.mean() + steps * cars.hp.std()
        slope, expected = found.at[key], reference.t_test([0, 1, 0, value])
        assert found.moderator_values[key] == approx(value)
        assert [slope.ci.low, slope.ci.high, slope.test.p] == approx(
            [*expected.conf_int()[0], float(expected.pvalue)]
        )
    (limit,) = found.johnson_neyman.limits
    assert reference.t_test([0, 1, 0, limit]).pvalue == approx(0.05)
    assert found.johnson_neyman.signs == (-1, 0)
    assert found.johnson_neyman.shares == approx([np.mean(cars.hp < limit), np.mean(cars.hp > limit)])


def test_a_narrow_stretch_without_significance_is_found(fit):
    x, z, noise = np.random.default_rng(1).normal(size=(3, 200))
    frame = pd.DataFrame({"x": x, "z": z, "y": x * (z - 0.3) + noise / 500})
    found = probe(fit, frame, "y ~ x * z", "x", "z")["x"]["z"].johnson_neyman
    reference = ols("y ~ x * z", frame).fit()
    assert found.signs == (-1, 0, 1)
    assert [reference.t_test([0, 1, 0, at]).pvalue for at in found.limits] == approx([0.05] * 2, rel=1e-4)


def test_a_logged_moderator_is_probed_on_its_log_scale(fit, cars):
    found = probe(fit, cars, "mpg ~ ln(wt) * ln(hp)", "wt", "hp")["wt"]["hp"]
    high = np.log(cars.hp).mean() + np.log(cars.hp).std()
    b = ols("mpg ~ np.log(wt) * np.log(hp)", cars).fit().params
    assert (found.moderator_values["high"], found.at["high"].estimate) == approx(
        (np.exp(high), b @ [0, 1, 0, high])
    )


def test_a_categorical_moderator(fit, table, duncan):
    # emmeans::emtrends(lm(prestige ~ education + income * type, Duncan), ~type, var = "income")
    found = probe(
        fit, duncan, "prestige ~ education + income * type", "income", "type", standard_errors="classical"
    )["income"]["type"]
    assert (list(found.at), found.johnson_neyman) == (["bc", "prof", "wc"], None)
    assert list(table(found.at).b) == approx([0.776153876, 0.406388956, 0.415723466])
    assert list(table(found.at).low) == approx([0.537012782, 0.108286587, -0.024903284])


def test_each_level_of_a_factor_has_its_own_slope(fit, duncan):
    found = probe(fit, duncan, "prestige ~ income * type", "type", "income")
    b = ols("prestige ~ center(income) * type", duncan).fit().params
    assert {key: slopes["income"].at["mean"].estimate for key, slopes in found.items()} == approx(
        {"type[prof]": b["type[T.prof]"], "type[wc]": b["type[T.wc]"]}
    )


def test_johnson_neyman_limits_of_a_logistic_model_invert_the_likelihood_ratio(fit, births):
    found = probe(fit, births, "low ~ smoke * lwt", "smoke", "lwt", family="logistic")["smoke"]["lwt"]
    full = logit("low ~ smoke * lwt", births).fit(disp=False).llf
    assert found.johnson_neyman.limits
    for limit in found.johnson_neyman.limits:
        without = logit(f"low ~ lwt + I(smoke * (lwt - {limit}))", births).fit(disp=False).llf
        assert 2 * (full - without) == approx(3.8414588)
