"""What the text says of refits that move an estimate, and of curves that fail or are missed."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from small_studies import results_of, tables_of, text_of
from statsmodels.api import MNLogit
from statsmodels.formula.api import ols

RANDOM = np.random.default_rng


def test_a_refitted_slope_has_its_unit_and_step():
    x = np.append(np.linspace(-2, 2, 40), 12)
    frame = pd.DataFrame({"x": x, "y": np.append(x[:40] / 2 + np.sin(np.arange(40) * 2.4) / 4, 150)})
    variables = {"x": {"unit": "years", "per": 10}, "y": {"unit": "cm"}}
    text = text_of(frame, variables=variables, standard_errors="classical", models={"m": "y ~ x"})
    before, after = (10 * ols("y ~ x", rows).fit().params["x"] for rows in (frame, frame[:40]))
    assert f"b = {after:.2f} cm per 10 years (originally {before:.2f})" in text


@pytest.mark.parametrize("reference", "abc")
def test_a_group_that_moves_far_is_named_whatever_the_reference(reference):
    y = np.repeat([0, 30, 45], [20, 20, 4]) + np.sin(np.arange(44) * 2.4)
    y[-1] = 260
    frame = {"g": np.repeat(list("abc"), [20, 20, 4]), "y": y}
    variables = {"g": {"reference": reference}}
    text = text_of(frame, variables=variables, standard_errors="classical", models={"m": "y ~ g"})
    assert "narrowed" in text
    assert f"{y[40:].mean() - y[:20].mean():.2f}" in text.partition("originally")[2] or (
        f"{y[40:].mean() - y[20:40].mean():.2f}" in text.partition("originally")[2]
    )


def ordered(seed, bend):
    random = RANDOM(seed)
    x = random.normal(size=400)
    return {"x": x, "y": np.digitize(x + bend * x**2 + random.logistic(size=400), [-1, 0.5, 2])}


def is_curved(frame, family):
    found = results_of(frame, models={"m": {"formula": "y ~ x", "family": family}})
    return any(each.code == "nonlinearity" for each in found.notices)


@pytest.mark.parametrize("family", ["ordinal", "multinomial"])
def test_a_curve_in_an_outcome_of_categories_is_noticed(family):
    assert is_curved(ordered(0, 0.8), family)
    assert not any(is_curved(ordered(seed, 0), family) for seed in range(5))


def test_a_curve_without_a_significant_term_has_one_test():
    frame = pd.DataFrame(RANDOM(3).normal(size=(60, 3)), columns=["x", "w", "e"]).assign(
        y=lambda f: f.w + f.e
    )
    theirs = ols("y ~ x + I(x**2) + w", frame).fit().compare_f_test(ols("y ~ w", frame).fit())
    text = text_of(frame, standard_errors="classical", models={"m": "y ~ x + x^2 + w"})
    assert f"x (with the terms of its curve tested together), F(2, 56) = {theirs[0]:.2f}" in text
    assert "quadratic term" not in text


def test_curves_that_do_not_differ_have_one_test():
    x, g = np.tile(np.linspace(-1, 1, 20), 2), np.repeat([0, 1], 20)
    frame = pd.DataFrame({"x": x, "g": g, "y": 3 * x**2 + np.sin(np.arange(40) * 2.4)})
    theirs = ols("y ~ (x + I(x**2)) * g", frame).fit().compare_f_test(ols("y ~ x + I(x**2) + g", frame).fit())
    text = text_of(frame, standard_errors="classical", models={"m": "y ~ (x + x^2) * g"})
    assert f"interaction was not significant, joint F(2, 34) = {theirs[0]:.2f}" in text


def test_each_group_has_its_peak():
    x, g = np.tile(np.arange(41.0), 2), np.repeat(["a", "b"], 41)
    frame = {"x": x, "g": g, "y": -((x - np.where(g == "a", 14, 26)) ** 2) + np.sin(np.arange(82) * 2.4)}
    text = text_of(frame, variables={"x": {"unit": "days"}}, models={"m": "y ~ (x + x^2) * g"})
    assert "peaked at about 14 days for g a and at about 26 days for g b" in text


def test_an_exposure_that_recurs_in_each_row_is_per_row():
    nest = np.repeat(np.arange(25), 4)
    frame = {"nest": nest, "brood": 2 + nest % 4, "x": np.arange(100) % 7, "calls": RANDOM(1).poisson(5, 100)}
    model = {"formula": "calls ~ x", "family": "poisson", "exposure": "brood", "cluster": "nest"}
    text = text_of(frame, data={"row": "visit"}, variables={"brood": {"unit": "chicks"}}, models={"m": model})
    assert "per chick per visit" in text


def test_strata_of_a_table_of_rates_are_not_described_as_people():
    sex = np.repeat(["women", "men"], [14, 16])
    frame = {"sex": sex, "years": np.arange(100, 130), "deaths": RANDOM(1).poisson(9, 30)}
    model = {"formula": "deaths ~ sex", "family": "poisson", "exposure": "years"}
    assert "were men" not in text_of(frame, data={"row": "stratum"}, models={"m": model})


def test_logged_outcomes_are_tabulated_by_their_geometric_means():
    frame = pd.DataFrame(RANDOM(2).lognormal(3, 1, (40, 2)), columns=["y", "z"]).assign(g=list("ab") * 20)
    table = tables_of(frame, models={"m": "ln(y) + ln(z) ~ g"})["Table 2"]
    assert float(table.iloc[0, 1].split()[0]) == approx(np.exp(np.log(frame.y[::2]).mean()), abs=0.005)


def test_a_wild_row_does_not_hide_a_step_between_none_and_some():
    random = RANDOM(4)
    x = np.append(random.poisson(1.3, 900), 20)
    y = np.append(random.random(900) < np.where(x[:900] > 0, 0.55, 0.06), False)
    assert is_curved({"x": x, "y": y.astype(int)}, "logistic")


def test_a_multinomial_curve_gives_the_course_of_every_category():
    random = RANDOM(5)
    x = random.uniform(-2, 2, 600)
    y = np.argmax(np.column_stack([0 * x, 1 - x**2, x]) + random.gumbel(size=(600, 3)), axis=1)
    frame = {"x": x, "y": np.array(["a", "b", "c"])[y]}
    found = results_of(frame, models={"m": {"formula": "y ~ x + x^2", "family": "multinomial"}}).models["m"]
    theirs = MNLogit(y, np.vander(x, 3)).fit(disp=False)
    for index, course in enumerate(found.category_curves["x"].values()):
        expected = theirs.predict(np.vander([each.at for each in course], 3))[:, index]
        assert [each.probability for each in course] == approx(expected, abs=1e-6)
    assert len(found.category_curves["x"]["b"]) == 3
    text = text_of(frame, models={"m": {"formula": "y ~ x + x^2", "family": "multinomial"}})
    assert re.search(r"that of “b” rose from \S+ to \S+ where x was about \S+ and then fell", text)


def test_a_finding_that_only_adjustment_brings_out_is_marked():
    shared, own, error = RANDOM(6).normal(size=(3, 80))
    frame = pd.DataFrame({"x": shared + own / 5, "w": shared - own / 5, "y": own + error / 2})
    assert ols("y ~ x", frame).fit().pvalues["x"] > 0.1 or ols("y ~ w", frame).fit().pvalues["w"] > 0.1
    assert "significant only after adjustment" in text_of(frame, models={"m": "y ~ x + w"})


def test_every_d_of_a_factorial_design_has_the_same_sd():
    a, b = np.repeat(list("pqr"), 18), np.tile(list("uvw"), 18)
    frame = pd.DataFrame({"a": a, "b": b, "y": 5 * (a == "q") + (b == "v") + RANDOM(7).normal(size=54)})
    model = {"formula": "y ~ a * b", "contrasts": [{"of": "a"}, {"of": "b"}]}
    found = results_of(frame, models={"m": model}).models["m"].contrasts
    sd = ols("y ~ a * b", frame).fit().mse_resid ** 0.5
    assert all(each.d == approx(each.estimate / sd) for own in found.values() for each in own.values())


def test_the_slope_between_units_is_that_of_their_means():
    random, unit = RANDOM(8), np.repeat(np.arange(40), 6)
    level, own = random.normal(size=40)[unit], random.normal(size=240)
    y = 2 * level + random.normal(size=40)[unit] + random.normal(size=240)
    frame = pd.DataFrame({"id": unit, "x": level + own, "y": y})
    refit = results_of(frame, models={"m": "y ~ x + (1 | id)"}).models["m"].robustness["within_units"]
    theirs = ols("y ~ x", frame.groupby("id").mean()).fit()
    assert (refit.between["x"].estimate, refit.between["x"].se) == approx(
        (theirs.params["x"], theirs.bse["x"]), rel=1e-4
    )


def test_a_crude_count_model_gets_robust_errors_when_it_alone_is_overdispersed():
    random = RANDOM(9)
    frame = pd.DataFrame(random.normal(size=(80, 2)), columns=["x", "w"])
    frame["y"] = random.poisson(np.exp(2 + frame.w))
    found = results_of(
        frame, models={"m": {"formula": "y ~ x + w", "family": "poisson", "crude": True}}
    ).models["m"]
    alone = results_of(frame, models={"m": {"formula": "y ~ x", "family": "poisson"}}).models["m"]
    assert (found.inference, alone.inference) == ("profile", "hc3")
    assert found.crude["x"].se == approx(alone.coefficients["x"].se)


def test_matched_pairs_get_no_refit_with_their_means():
    pair, case = np.repeat(np.arange(60), 2), np.tile([1, 0], 60)
    frame = {"pair": pair, "y": case, "x": RANDOM(10).normal(size=120) + case + pair / 20}
    model = {"formula": "y ~ x", "family": "logistic", "cluster": "pair"}
    assert "within_units" not in results_of(frame, models={"m": model}).models["m"].robustness


def test_one_far_row_is_influential_and_no_curve():
    x = np.append(np.linspace(0, 1, 40), 2.5)
    y = np.append(x[:40] + np.sin(np.arange(40) * 2.4) / 10, 6)
    codes = {each.code for each in results_of({"x": x, "y": y}, models={"m": "y ~ x"}).notices}
    assert "influential" in codes
    assert "nonlinearity" not in codes


def test_a_curve_is_not_called_significant_only_before_adjustment():
    random = RANDOM(11)
    x = random.uniform(-2, 2, 200)
    w = x + random.normal(size=200)
    frame = {"x": x, "w": w, "y": w - (x - x.mean()) ** 2 + random.normal(size=200)}
    text = text_of(frame, models={"m": {"formula": "y ~ x + x^2 + w", "crude": True}})
    assert "quadratic term was significant" in text
    assert "only before adjustment" not in text


def test_a_clustered_correlation_is_never_said_to_treat_rows_as_independent():
    x, y = RANDOM(12).normal(size=(2, 120))
    frame = {"site": np.arange(120) // 4, "id": np.arange(120) % 8, "x": x, "y": y}
    text = text_of(
        frame,
        correlations={"c": {"variables": ["x", "y"], "cluster": "site"}},
        acknowledge=[{"notice": "repeated-ids", "reason": "the numbers restart at each site"}],
    )
    assert "jackknife" in text
    assert "as independent" not in text
