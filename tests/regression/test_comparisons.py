import numpy as np
import pytest
from pytest import approx
from scipy import stats
from small_studies import text_of
from statsmodels.formula.api import logit, ols


@pytest.fixture
def compare(analyse):
    def run(frame, *formulas, **keys):
        models = {name: {"formula": formula, **keys} for name, formula in zip("abcd", formulas, strict=False)}
        return analyse(frame, models=models, comparisons={"c": {"models": list(models)}}).comparisons["c"]

    return run


@pytest.mark.parametrize("shift", [0, 2])
def test_criteria_of_an_ln_model_use_the_density_of_the_outcome_itself(compare, cars, shift):
    found = compare(cars, "mpg ~ wt", f"ln(mpg + {shift}) ~ wt" if shift else "ln(mpg) ~ wt")
    plain, logged = ols("mpg ~ wt", cars).fit(), ols(f"np.log(mpg + {shift}) ~ wt", cars).fit()
    density = stats.lognorm(np.sqrt(logged.ssr / 32), -shift, np.exp(logged.fittedvalues))
    deviances = -2 * np.array([plain.llf, density.logpdf(cars.mpg).sum()])
    weights = np.exp(-deviances / 2) / np.exp(-deviances / 2).sum()
    for model, deviance, weight in zip(found.models.values(), deviances, weights, strict=True):
        assert [model.aic, model.aicc, model.bic] == approx(
            deviance + np.array([6, 6 + 24 / 28, 3 * np.log(32)])
        )
        assert model.weight == approx(weight)
    assert (found.best, found.nested, found.steps) == ("b", False, {})


def test_errors_in_original_units_equal_refitting_without_each_row(compare, memory):
    found = compare(memory, "error ~ time", "ln(error) ~ time").models
    x, y = memory.time.to_numpy(), memory.error.to_numpy()

    def left_out(values):
        return np.array(
            [np.polyval(np.polyfit(np.delete(x, i), np.delete(values, i), 1), x[i]) for i in range(6)]
        )

    logged = ols("np.log(error) ~ time", memory).fit()
    smearing = np.exp(logged.resid).mean()
    assert found["a"].loo_rmse == approx(np.sqrt(np.mean((y - left_out(y)) ** 2)))
    assert found["b"].loo_rmse == approx(np.sqrt(np.mean((y - smearing * np.exp(left_out(np.log(y)))) ** 2)))
    assert found["b"].r2_original == approx(
        1 - np.mean((y - smearing * np.exp(logged.predict())) ** 2) / y.var()
    )


def test_each_step_uses_the_larger_models_error(compare, cars):
    formulas = "mpg ~ wt", "mpg ~ center(wt) + hp + qsec", "mpg ~ wt * hp + qsec"
    found, fits = compare(cars, *formulas), [ols(formula, cars).fit() for formula in formulas]
    assert found.nested
    for step, smaller, larger in zip(found.steps.values(), fits[:-1], fits[1:], strict=True):
        assert (step.test.value, step.test.p, step.test.df[0]) == approx(larger.compare_f_test(smaller))
        assert step.delta_r2 == approx(larger.rsquared - smaller.rsquared)


def test_a_step_uses_the_larger_models_robust_errors(compare, cars):
    step = compare(cars, "mpg ~ wt", "mpg ~ wt + hp + qsec", standard_errors="hc3").steps["b"]
    expected = ols("mpg ~ wt + hp + qsec", cars).fit(cov_type="HC3").f_test("hp = 0, qsec = 0")
    assert (step.test.value, step.test.p) == approx((expected.fvalue, expected.pvalue))


@pytest.mark.parametrize("inference", ["profile", "wald"])
def test_logistic_steps_are_likelihood_ratios(compare, births, inference):
    formulas = "low ~ lwt", "low ~ lwt + race"
    step = compare(births, *formulas, family="logistic", inference=inference).steps["b"]
    smaller, larger = (logit(formula, births).fit(disp=False).llf for formula in formulas)
    assert (step.test.value, step.test.df, step.delta_r2) == (approx(2 * (larger - smaller)), (2,), None)


@pytest.mark.parametrize("second", ["mpg ~ hp + qsec", "mpg ~ center(wt)", "ln(mpg) ~ wt + hp", "mpg ~ 1"])
def test_models_that_are_not_nested_in_order_get_no_test(compare, cars, second):
    found = compare(cars, "mpg ~ wt", second)
    assert (found.nested, found.steps) == (False, {})


def test_too_few_rows_for_aicc_leave_no_best_model(compare, memory):
    found = compare(memory.head(5), "error ~ time", "error ~ time + time^2")
    assert (found.best, found.models["a"].weight, found.models["b"].aicc) == (None, None, None)


def test_comparisons_tie_models_to_common_rows_through_each_other(analyse, assert_matches, cars):
    cars.loc[:3, "qsec"] = np.nan
    models = {"a": "mpg ~ wt", "b": "mpg ~ hp", "c": "mpg ~ qsec", "alone": "mpg ~ wt"}
    found = analyse(
        cars,
        standard_errors="classical",
        models=models,
        comparisons={"x": {"models": ["a", "b"]}, "y": {"models": ["b", "c"]}},
    )
    assert [model.n for model in found.models.values()] == [28, 28, 28, 32]
    assert_matches(found.models["a"].coefficients, ols("mpg ~ wt", cars.dropna()).fit())
    assert {n.model: n.value for n in found.notices if n.code == "common-rows"} == {"a": 4, "b": 4}


def test_a_step_that_tries_a_power_and_finds_none_is_not_the_one_described():
    x = np.linspace(0, 10, 40)
    spec = {"models": {"a": "y ~ x", "b": "y ~ x + x^2"}, "comparisons": {"c": {"models": ["a", "b"]}}}
    text = text_of({"x": x, "y": x + np.sin(np.arange(40) * 2.4)}, **spec)
    assert "In Step 1, y increased with x" in text
    assert "In Step 2, y" not in text
