import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import stats
from statsmodels.formula.api import glm, ols


def test_hc3(fit, assert_matches, cars):
    model = fit(cars, "mpg ~ wt + hp", standard_errors="hc3")
    reference = ols("mpg ~ wt + hp", cars).fit(cov_type="HC3", use_t=True)
    assert_matches(model.coefficients, reference)
    assert (model.test.value, model.test.df, model.fit.r2_ci) == (approx(reference.fvalue), (2, 29), None)


def test_hc3_type_two_tests(fit, duncan):
    # car::Anova(lm(prestige ~ education + income * type, Duncan), white.adjust = "hc3")
    terms = fit(duncan, "prestige ~ education + income * type", standard_errors="hc3").terms.values()
    # Those of lower-order terms would be precision-weighted, so there are none.
    assert [term.test and term.test.value for term in terms] == [
        approx(4.46484655),
        None,
        None,
        approx(1.51841912),
    ]


def test_cluster_jackknife(fit, table, dataset):
    # sqrt(diag(sandwich::vcovJK(lm(weight ~ Time + Diet, ChickWeight), ~Chick, center = "estimate")))
    se = np.array([5.484471775, 0.526161874, 11.742289585, 10.580179842, 7.032330844])
    spec = {"variables": {"Diet": {"type": "categorical"}}}
    model = fit(dataset("chicks"), "weight ~ Time + Diet", spec, cluster="Chick")
    found = table(model.coefficients)
    assert list(found.se) == approx(se)
    assert list(found.high - found.b) == approx(se * stats.t.ppf(0.975, 49))
    assert (model.clusters, model.test.df[0], model.terms["Diet"].test.df[0]) == (50, 4, 3)


@pytest.mark.parametrize(
    ("outcome", "family", "theirs"), [("low", "logistic", "Binomial"), ("ftv", "poisson", "Poisson")]
)
def test_cluster_jackknife_refits_a_generalised_model(fit, table, births, outcome, family, theirs):
    births["site"], formula = np.arange(189) % 8, f"{outcome} ~ lwt + smoke"
    full, *rest = (
        glm(formula, births[births.site != site], family=getattr(sm.families, theirs)()).fit(tol=1e-12).params
        for site in range(-1, 8)
    )
    expected = np.sqrt(7 / 8 * sum((b - full) ** 2 for b in rest))
    assert list(table(fit(births, formula, family=family, cluster="site").coefficients).se) == approx(
        list(expected)
    )


def test_no_joint_test_with_fewer_clusters_than_slopes(fit, cars):
    assert fit(cars.assign(site=np.arange(32) % 2), "mpg ~ wt + hp + qsec", cluster="site").test is None


def test_bootstrap_limits(fit, cars):
    # boot.ci(boot(mtcars, slope of mpg ~ hp, R = 40000), type = "bca", L = jackknife values,
    #         conf = 2 * pnorm(sqrt(32 / 30) * qt(.975, 30)) - 1), to within resampling error
    model = fit(cars, "mpg ~ hp", bootstrap=20_000)
    ci = model.coefficients["hp"].ci
    assert (ci.low, ci.high) == approx((-0.09587, -0.03946), abs=0.0015)
    assert (ci.method, model.resamples) == ("bca", 20_000)


def test_the_seed_decides_the_resamples(fit, cars):
    first, again, other = (fit(cars, "mpg ~ hp", {"seed": seed}, bootstrap=200) for seed in (5, 5, 6))
    assert first == again != other


def test_a_cluster_bootstrap_is_not_fooled_by_copied_rows(fit, table, cars):
    copies = pd.concat([cars.assign(car=range(32))] * 5, ignore_index=True)
    once = table(fit(cars, "mpg ~ wt", bootstrap=4000).coefficients)
    clustered = table(fit(copies, "mpg ~ wt", bootstrap=4000, cluster="car").coefficients)
    assert list(clustered.se) == approx(list(once.se), rel=0.06)


def test_a_logistic_bootstrap_agrees_with_the_standard_error_of_a_log_odds_ratio(fit):
    counts = np.array([120, 80, 70, 130])
    frame = pd.DataFrame(np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], counts, axis=0), columns=["x", "y"])
    se = fit(frame, "y ~ x", family="logistic", bootstrap=500).coefficients["x"].se
    assert se == approx(np.sqrt(np.sum(1 / counts)), rel=0.1)
