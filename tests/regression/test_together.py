"""Crude estimates, fits by group and several outcomes, against from_r.R."""

import numpy as np
import pytest
from pytest import approx

CLASSICAL = {"standard_errors": "classical"}


@pytest.mark.parametrize(
    ("case", "outcome", "keys"),
    [
        ("logistic", "low", {"family": "logistic", "inference": "wald"}),
        ("hc3", "bwt", {"standard_errors": "hc3"}),
    ],
)
def test_crude_estimates_use_the_models_rows_and_inference(fit, table, from_r, births, case, outcome, keys):
    births["age"] = births.age.where(births.index >= 10)
    crude = fit(births, f"{outcome} ~ race + lwt + smoke + age", crude=True, **keys).crude
    assert list(crude) == ["race[r2]", "race[r3]", "lwt", "smoke", "age"]
    assert table(crude).to_numpy()[:4] == approx(np.array(from_r["crude"][case]), rel=1e-5)


def test_by_fits_each_level(analyse, table, from_r, births):
    models = analyse(births, models={"m": {"formula": "bwt ~ lwt + smoke", "by": "race"}}, **CLASSICAL).models
    assert list(models) == ["m[r1]", "m[r2]", "m[r3]"]
    for level, expected in from_r["by"].items():
        assert table(models[f"m[{level}]"].coefficients).to_numpy() == approx(np.array(expected))


def test_several_outcomes(analyse, table, from_r, dataset):
    models = analyse(dataset("baumann"), models={"m": "post1 + post2 + post3 ~ group"}, **CLASSICAL).models
    assert list(models) == ["m[post1]", "m[post2]", "m[post3]"]
    for outcome, expected in from_r["outcomes"].items():
        assert table(models[f"m[{outcome}]"].coefficients).to_numpy() == approx(np.array(expected))


def test_each_outcome_keeps_its_own_rows(analyse, cars):
    cars.loc[:4, "qsec"] = np.nan
    assert [model.n for model in analyse(cars, models={"m": "mpg + qsec ~ wt"}).models.values()] == [32, 27]


def test_models_reported_together_share_a_method(analyse):
    x, noise = np.linspace(0, 3, 100), np.tile([-1, 1, 0.5, -0.5], 25)
    frame = {"x": x, "even": x + noise, "fanned": x + noise * np.exp(x)}
    apart = analyse(frame, models={"a": "even ~ x", "b": "fanned ~ x"}).models.values()
    together = analyse(frame, models={"m": "even + fanned ~ x"}).models.values()
    assert [model.inference == "hc3" for model in (*apart, *together)] == [False, True, True, True]


def test_groups_share_a_step(analyse):
    x, noise = np.random.default_rng(1).normal(size=(2, 60))
    frame = {"x": x * np.tile([0.05, 0.15], 30), "y": x + noise, "g": list("ab") * 30}
    models = analyse(frame, models={"m": {"formula": "y ~ x", "by": "g"}}).models.values()
    assert len({model.effects["x"].step for model in models}) == 1
