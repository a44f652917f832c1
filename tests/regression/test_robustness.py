import numpy as np
import pandas
from pytest import approx
from reports import drafted, prose
from small_studies import tables_of, text_of
from statsmodels.formula.api import logit, ols
from statsmodels.miscmodels.ordinal_model import OrderedModel


def test_the_memory_slope_rests_on_participant_one(fit, assert_matches, memory):
    model = fit(memory, "error ~ time")
    refit = model.robustness["without_influential"]
    assert (refit.n, refit.cases_removed, refit.changed) == (5, (1,), ("time",))
    assert refit.coefficients["time"].test.p == approx(0.161, abs=5e-4)
    assert_matches(model.coefficients, ols("error ~ time", memory).fit())
    robust = ols("error ~ time", memory).fit(cov_type="HC3", use_t=True)
    assert_matches(model.robustness["hc3"].coefficients, robust)


def test_a_refit_keeps_the_full_samples_centre(fit, assert_matches, memory):
    refit = fit(memory, "error ~ center(time)").robustness["without_influential"]
    assert_matches(refit.coefficients, ols("error ~ I(time - 10.5)", memory[1:]).fit())


def test_removed_cases_are_numbered_as_in_the_file(fit, memory):
    padded = memory.reindex([-2, -1, *memory.index]).fillna({"participant": 9, "time": 1})
    assert fit(padded, "error ~ time").robustness["without_influential"].cases_removed == (3,)


def test_poisson_is_refitted_as_negative_binomial(fit, dataset, from_r):
    # MASS::glm.nb(Days ~ Eth + Age, quine): no level of Age differs from the first, but their joint test has p = .013
    refit = fit(dataset("quine"), "Days ~ Eth + Age", family="poisson").robustness["negative_binomial"]
    assert refit.coefficients["Eth[N]"].se == approx(0.154667216)
    assert refit.effects["Age"].test.value == approx(from_r["negative_binomial"]["tests"][1])
    assert refit.changed == ()


def test_no_negative_binomial_refit_without_overdispersion(fit):
    frame = {"x": np.arange(24), "y": [3, 4, 5] * 8}
    assert "negative_binomial" not in fit(frame, "y ~ x", family="poisson").robustness


def test_without_a_remedy_the_most_influential_row_is_left_out(fit, assert_matches, births):
    refit = fit(births, "low ~ lwt", family="logistic", inference="wald").robustness[
        "without_most_influential"
    ]
    row = logit("low ~ lwt", births).fit(disp=False).get_influence().cooks_distance[0].argmax()
    assert refit.cases_removed == (row + 1,)
    assert_matches(refit.coefficients, logit("low ~ lwt", births.drop(row)).fit(disp=False))


def test_a_refit_that_is_impossible_has_no_coefficients(fit, dataset):
    refits = fit(dataset("anscombe"), "y4 ~ x4").robustness
    assert {name: refit.coefficients for name, refit in refits.items()} == {"without_influential": None}


def test_a_contrast_that_a_check_overturns_is_named_though_the_overall_test_holds():
    noise = np.linspace(-1.6, 1.6, 12)
    frame = pandas.DataFrame(
        {
            "g": np.repeat(["a", "b", "c"], 12),
            "y": np.concatenate([noise * 1.15, noise * 1.15 + 0.95, noise * 0.75 + 4]),
        }
    )
    usual, robust = (
        ols("y ~ g", frame).fit(cov_type=kind, use_t=True).pvalues["g[T.b]"] for kind in ("nonrobust", "HC3")
    )
    assert usual < 0.05 < robust
    model = {"formula": "y ~ g", "contrasts": [{"of": "g", "compare": "reference", "p_adjust": "none"}]}
    text = prose(drafted({"models": {"m": model}, "standard_errors": "classical"}, frame))
    assert (
        f"difference between g b and g a lost significance with robust (HC3) standard errors, p = {robust:.3f}".replace(
            "= 0.", "= ."
        )
        in text
    )
    assert "The conclusions were the same" not in text


def test_outliers_that_mask_one_another_get_no_reassurance():
    x = np.concatenate([np.linspace(4, 4.6, 40), [3.48, 3.49, 3.5, 3.51]])
    y = np.concatenate([2 * x[:40] - 3.6 + 0.3 * np.sin(np.arange(40) * 2.4), [5.7, 5.9, 6, 6.2]])
    frame = pandas.DataFrame({"x": x, "y": y})
    assert ols("y ~ x", frame[:40]).fit().params["x"] > 0 > ols("y ~ x", frame).fit().params["x"]
    assert "the same without" not in prose(drafted({"models": {"m": "y ~ x"}}, frame))


def test_a_comparison_that_one_ordinary_row_tips_is_tabulated_and_gets_no_reassurance():
    noise = np.linspace(-1.5, 1.5, 14)
    y = np.concatenate([noise, noise + 0.9, noise + 4])
    y[14] = -3
    frame = pandas.DataFrame({"g": np.repeat(["a", "b", "c"], 14), "x": np.cos(np.arange(42) * 2.4), "y": y})
    before, after = (ols("y ~ g + x", rows).fit().pvalues["g[T.b]"] for rows in (frame, frame.drop(14)))
    assert after < 0.05 < before
    spec = {"models": {"m": "y ~ g + x"}, "standard_errors": "classical"}
    assert "the same with" not in text_of(frame, **spec)
    assert "Difference between g b and g a" in str(tables_of(frame, **spec))


def test_two_outliers_that_hide_each_other_are_left_out_together(fit, assert_matches):
    random = np.random.default_rng(1)
    frame = pandas.DataFrame({"x": [*random.normal(size=30), 7, 7], "y": [*random.normal(size=30), 6, 6]})
    assert ols("y ~ x", frame).fit().get_influence().cooks_distance[0].max() < 1
    refit = fit(frame, "y ~ x", standard_errors="classical").robustness["without_most_influential"]
    assert (refit.cases_removed, refit.changed) == ((31, 32), ("x",))
    assert_matches(refit.coefficients, ols("y ~ x", frame[:30]).fit())
    text = prose(drafted({"models": {"m": {"formula": "y ~ x", "standard_errors": "classical"}}}, frame))
    assert "lost significance without the most influential observation and one more that" in text


def test_a_refit_that_moves_an_estimate_gives_both_values(memory):
    before, after = (ols("error ~ time", rows).fit().params["time"] for rows in (memory, memory[1:]))
    assert f"b = −{-after:.2f} per unit (originally −{-before:.2f})" in text_of(
        memory, models={"m": "error ~ time"}
    )


def test_an_ordinal_model_is_refitted_without_the_only_row_of_a_category(fit):
    x = np.append(np.linspace(-2, 2, 39), 2.5)
    y = np.digitize(x + np.sin(np.arange(40) * 2.4) * 1.5, [-0.7, 0.7]) + 2
    y[-1] = 1
    refits = fit({"x": x, "y": y}, "y ~ x", family="ordinal").robustness
    (refit,) = (each for each in refits.values() if each.cases_removed == (40,))
    expected = OrderedModel(y[:39], x[:39, None], distr="logit").fit(method="bfgs", disp=False)
    assert refit.effects["x"].estimate == approx(expected.params[0], rel=1e-3)


def test_outliers_that_hide_a_difference_are_left_out(fit, assert_matches):
    frame = pandas.DataFrame(
        {"g": np.repeat(["a", "b"], 50), "y": np.sin(np.arange(100) * 2.4) + np.repeat([0, 0.6], 50)}
    )
    frame.loc[[3, 9], "y"] = [15, 11]
    refit = fit(frame, "y ~ g", standard_errors="classical").robustness["without_outliers"]
    assert (refit.cases_removed, refit.changed) == ((4, 10), ("g",))
    assert_matches(refit.coefficients, ols("y ~ g", frame.drop([3, 9])).fit())
