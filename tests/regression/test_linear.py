import numpy as np
import pytest
from pytest import approx
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.diagnostic import het_breuschpagan
from statsmodels.stats.stattools import durbin_watson


def test_memory_data(fit, table, memory):
    model = fit(memory, "error ~ time")
    published = np.array([[5.86, 3.10, 8.62], [-0.26, -0.49, -0.02]])
    assert table(model.coefficients)[["b", "low", "high"]].to_numpy() == approx(published, abs=0.005)
    assert (model.fit.r2, model.fit.adj_r2) == approx((0.70, 0.62), abs=0.005)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("mpg ~ wt * hp", "mpg ~ wt * hp"),
        ("mpg ~ center(wt) + center(wt)^2", "mpg ~ center(wt) + I(center(wt) ** 2)"),
        ("mpg ~ log2(hp) + log10(wt) + sqrt(disp)", "mpg ~ np.log2(hp) + np.log10(wt) + np.sqrt(disp)"),
        ("ln(mpg + 1) ~ ln(hp)", "np.log(mpg + 1) ~ np.log(hp)"),
    ],
)
def test_coefficients_and_fit(fit, assert_matches, cars, ours, theirs):
    model, reference = (
        fit(cars, ours, {"confidence": 0.9}, standard_errors="classical"),
        ols(theirs, cars).fit(),
    )
    assert_matches(model.coefficients, reference, alpha=0.1)
    assert (model.fit.r2, model.fit.adj_r2, model.fit.sigma**2, model.test.value, model.test.p) == approx(
        (reference.rsquared, reference.rsquared_adj, reference.scale, reference.fvalue, reference.f_pvalue)
    )
    assert model.fit.r2_ci.level == 0.8


def test_the_null_model_is_a_one_sample_t_test(fit, cars):
    model = fit(cars, "mpg ~ 1")
    assert model.coefficients["intercept"].test.value == approx(stats.ttest_1samp(cars.mpg, 0).statistic)
    assert (model.test, model.fit.r2) == (None, 0)


def test_type_two_tests_and_sr2(fit, duncan):
    # car::Anova(lm(prestige ~ education + income * type, Duncan)): Sum Sq and F
    squares = np.array([891.304749, 4246.123405, 3708.743908, 435.749612])
    terms = fit(duncan, "prestige ~ education + income * type", standard_errors="classical").terms.values()
    assert [term.test.value for term in terms] == approx([10.07362107, 47.99013833, 20.95830905, 2.46244423])
    assert [term.test.df for term in terms] == [(1, 38), (1, 38), (2, 38), (2, 38)]
    assert [term.sr2 for term in terms] == approx(squares / (44 * duncan.prestige.var()))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("mpg ~ box + ln(hp) + wt", "mpg ~ box + ln_hp + wt"),
        ("mpg ~ wt * ln(hp)", "mpg ~ wt * ln_hp"),
        ("mpg ~ box * wt + wt^2", "mpg ~ box * wt + I(wt ** 2)"),
    ],
)
def test_beta_standardises_before_forming_products(fit, cars, ours, theirs):
    standard = cars.assign(ln_hp=np.log(cars.hp)).apply(stats.zscore, ddof=1)
    box = cars.am.map({0: "automatic", 1: "manual"})
    expected = ols(theirs, standard.assign(box=box)).fit().params.iloc[1:]
    intercept, *betas = (c.beta for c in fit(cars.assign(box=box), ours).coefficients.values())
    assert (intercept, sorted(betas)) == (None, approx(sorted(expected)))


@pytest.mark.parametrize("formula", ["mpg ~ wt^2", "mpg ~ wt + wt:hp"])
def test_no_beta_where_standardising_would_change_the_model(fit, cars, formula):
    assert {c.beta for c in fit(cars, formula).coefficients.values()} == {None}


def test_generalised_vif(fit, duncan):
    # car::vif(lm(prestige ~ education + income + type, Duncan))
    vif = fit(duncan, "prestige ~ education + income + type").diagnostics.vif
    assert vif == approx({"education": 5.29758371, "income": 2.20917798, "type": 5.09859186})


def test_vif_centres_before_forming_products(fit, cars):
    wt, hp = cars.wt - cars.wt.mean(), cars.hp - cars.hp.mean()
    expected = np.diag(np.linalg.inv(np.corrcoef([wt, hp, wt * hp])))
    assert list(fit(cars, "mpg ~ wt * hp").diagnostics.vif.values()) == approx(expected)


def test_diagnostics(fit, cars):
    found, reference = fit(cars, "mpg ~ wt + hp").diagnostics, ols("mpg ~ wt + hp", cars).fit()
    influence, errors = reference.get_influence(), reference.resid
    assert found.max_cooks_distance == approx(influence.cooks_distance[0].max())
    assert found.max_leverage == approx(influence.hat_matrix_diag.max())
    assert found.durbin_watson == approx(durbin_watson(errors))
    assert (found.shapiro_wilk.value, found.shapiro_wilk.p) == approx(tuple(stats.shapiro(errors)), rel=1e-5)
    spread = found.breusch_pagan
    assert (spread.value, spread.p) == approx(het_breuschpagan(errors, reference.model.exog)[:2])


def test_an_ln_outcome_has_ratios(fit, cars):
    reference = ols("np.log(mpg) ~ wt", cars).fit()
    ratio = fit(cars, "ln(mpg) ~ wt").coefficients["wt"].ratio
    expected = np.exp([reference.params["wt"], *reference.conf_int().loc["wt"]])
    assert [ratio.estimate, ratio.low, ratio.high] == approx(expected)
    assert fit(cars, "mpg ~ ln(wt)").coefficients["ln(wt)"].ratio is None


def test_a_perfect_fit_has_no_inference(fit):
    model = fit({"x": np.arange(8) / 10, "y": 3 * np.arange(8) / 10}, "y ~ x")
    intercept, slope = model.coefficients.values()
    assert (intercept.estimate, slope.estimate, model.fit.r2) == (0, approx(3), 1)
    assert (slope.ci, slope.test, model.test, model.fit.aic) == (None,) * 4
