import numpy as np
import pytest
import statsmodels.api as sm
from pytest import approx
from scipy import optimize, special, stats
from small_studies import dataset, tables_of, text_of
from statsmodels.formula.api import glm, logit

BIRTHS = "low ~ race + lwt + smoke"


def limits(model, *keys):
    return np.array([(model.coefficients[key].ci.low, model.coefficients[key].ci.high) for key in keys])


def test_logistic_wald(fit, assert_matches, births):
    model = fit(births, BIRTHS, family="logistic", inference="wald")
    reference = logit(BIRTHS, births).fit(disp=False)
    assert_matches(model.coefficients, reference)
    assert (model.test.value, model.test.p, model.events) == approx((reference.llr, reference.llr_pvalue, 59))


def test_logistic_profile(fit, births):
    model = fit(births, BIRTHS, family="logistic")
    # confint(profile(glm(low ~ lwt + race + smoke, binomial, birthwt), del = .02, maxsteps = 300))
    expected = [[-1.7968977, 1.6854866], [-0.026453505, -0.0015256497], [0.29124152, 2.3107387]]
    assert limits(model, "intercept", "lwt", "race[r2]") == approx(np.array(expected), rel=1e-5)
    full, without = (logit(f, births).fit(disp=False).llf for f in (BIRTHS, "low ~ race + lwt"))
    assert model.coefficients["smoke"].test.value == approx(2 * (full - without))
    assert model.diagnostics.max_cooks_distance == approx(0.0482505598)  # max(cooks.distance(...))


@pytest.mark.parametrize(
    ("inference", "expected"),
    # car::Anova(glm(low ~ lwt + race * smoke, binomial, birthwt), test = "LR" or "Wald")
    [
        ("profile", [4.20635540, 9.32599325, 8.24443307, 2.40323897]),
        ("wald", [3.75575857, 7.52464051, 6.80421765, 2.32622321]),
    ],
)
def test_type_two_tests(fit, births, inference, expected):
    terms = fit(births, "low ~ lwt + race * smoke", family="logistic", inference=inference).terms
    assert [term.test.value for term in terms.values()] == approx(expected)


@pytest.mark.parametrize("formula", [BIRTHS, "low ~ race + smoke"], ids=["few ties", "many ties"])
def test_logistic_fit(fit, births, formula):
    found, reference = fit(births, formula, family="logistic").fit, logit(formula, births).fit(disp=False)
    events, others = (reference.predict().round(12)[births.low == value] for value in (1, 0))
    cox_snell, most = (1 - np.exp(2 * (reference.llnull - llf) / 189) for llf in (reference.llf, 0))
    assert (found.mcfadden, found.aic, found.bic) == approx(
        (reference.prsquared, reference.aic, reference.bic)
    )
    assert (found.nagelkerke, found.tjur) == approx((cox_snell / most, events.mean() - others.mean()))
    assert found.auc == approx(stats.mannwhitneyu(events, others).statistic / (59 * 130))


def test_firth_adds_a_half_to_each_cell_of_a_two_by_two_table(fit):
    frame = {"x": [0] * 20 + [1] * 15, "y": [0] * 12 + [1] * 23}
    ratio = fit(frame, "y ~ x", family="logistic", estimator="firth").coefficients["x"].ratio
    assert ratio.estimate == approx(12.5 * 15.5 / (8.5 * 0.5))


def test_firth_under_complete_separation_against_brute_force(fit):
    x, y = np.arange(1.0, 7), np.repeat([0, 1], 3)
    design = sm.add_constant(x - 3.5)

    def penalised(intercept, slope):
        eta = design @ [intercept, slope]
        information = design.T * special.expit(eta) * special.expit(-eta) @ design
        return special.log_expit((2 * y - 1) * eta).sum() + np.linalg.slogdet(information)[1] / 2

    def profile(slope):
        start = max(np.linspace(-8, 8, 65), key=lambda intercept: penalised(intercept, slope))
        return -optimize.minimize_scalar(
            lambda a: -penalised(a, slope), bounds=(start - 0.25, start + 0.25)
        ).fun

    peak = optimize.minimize_scalar(lambda slope: -profile(slope), bounds=(0, 3), options={"xatol": 1e-8})
    found = fit({"x": x, "y": y}, "y ~ x", family="logistic", estimator="firth").coefficients["x"]
    deviances = [2 * (-peak.fun - profile(slope)) for slope in (found.ci.low, found.ci.high, 0)]
    assert found.estimate == approx(peak.x, rel=1e-5)
    assert deviances == approx([stats.chi2.ppf(0.95, 1)] * 2 + [found.test.value], rel=1e-5)


def test_poisson_with_exposure(fit, assert_matches, dataset):
    claims, keys = (
        dataset("insurance"),
        {"family": "poisson", "exposure": "Holders", "standard_errors": "classical"},
    )
    full, null = (
        glm(formula, claims, family=sm.families.Poisson(), exposure=claims.Holders).fit(tol=1e-12)
        for formula in ("Claims ~ Age + District", "Claims ~ 1")
    )
    spec = {"variables": {"Age": {"levels": sorted(set(claims.Age))}}}
    model = fit(claims, "Claims ~ Age + District", spec, inference="wald", **keys)
    assert_matches(model.coefficients, full)
    assert (model.fit.dispersion, model.fit.aic) == approx((full.pearson_chi2 / full.df_resid, full.aic))
    assert model.test.value == approx(null.deviance - full.deviance)
    # confint(profile(glm(Claims ~ District + Age + offset(log(Holders)), poisson, Insurance), del = .02))
    profiled = fit(claims, "Claims ~ Age + District", **keys)
    assert limits(profiled, "District")[0] == approx([0.0241922129, 0.0943704633], rel=1e-5)


def test_negative_binomial(fit, table, dataset, from_r):
    # m <- MASS::glm.nb(Days ~ Eth + Age, quine); summary(m), AIC(m), BIC(m)
    model = fit(dataset("quine"), "Days ~ Eth + Age", family="negative_binomial")
    found = table(model.coefficients)
    assert list(found.b) == approx([3.038223208, -0.561087456, -0.385532546, 0.184608038, 0.2550005])
    assert list(found.se) == approx([0.195652167, 0.154667216, 0.227412602, 0.231275363, 0.240659804])
    assert (model.fit.theta, model.fit.aic, model.fit.bic) == approx((1.24914279, 1107.801203, 1125.702843))
    expected = np.array(from_r["negative_binomial"]["limits"])
    assert limits(model, "intercept", "Eth[N]") == approx(expected, rel=1e-5)
    assert [term.test.value for term in model.terms.values()] == approx(from_r["negative_binomial"]["tests"])


def test_a_likelihood_ratio_far_from_the_estimate(fit, dataset):
    """R's glm.fit can stop short on this constrained fit, so a general optimiser is the reference."""
    quine = dataset("quine")
    model = fit(quine, "Days ~ Eth + Age", family="negative_binomial")
    design = glm("Days ~ Eth + Age", quine).exog

    def lowest(columns):
        def deviance(parameters):
            theta, b = np.exp(parameters[0]), parameters[1:]
            return -2 * stats.nbinom.logpmf(quine.Days, theta, theta / (theta + np.exp(columns @ b))).sum()

        return optimize.minimize(deviance, np.ones(columns.shape[1] + 1)).fun

    assert model.coefficients["intercept"].test.value == approx(lowest(design[:, 1:]) - lowest(design))


def test_huge_counts_keep_their_precision(fit):
    frame = {"g": list("aabb"), "y": [10**12, 10**12 + 2 * 10**6, 10**12 + 10**6, 10**12 + 5 * 10**6]}
    found = fit(frame, "y ~ g", family="poisson", standard_errors="classical").coefficients["g[b]"]
    # Two totals that differ by 4e6, with a variance of 4e12.
    assert (found.estimate, found.test.value) == approx((2e-6, 4), rel=1e-4)


def test_a_table_of_odds_gives_a_logarithm_the_step_of_the_text():
    spec = {"models": {"m": {"formula": "low ~ ln(lwt) + smoke", "family": "logistic"}}}
    # R: exp(confint(glm(low ~ log2(lwt) + smoke, binomial))) gives 0.271, from 0.085 to 0.788.
    assert "OR = 0.27 per doubling, 95% CI [0.08, 0.79]" in text_of(dataset("birthwt"), **spec)
    lines = tables_of(dataset("birthwt"), **spec)["Table 2"].set_index("Predictor")
    assert lines.loc["lwt (per doubling)", ["OR", "95% CI"]].tolist() == ["0.27", "[0.08, 0.79]"]
