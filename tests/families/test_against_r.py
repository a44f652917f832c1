"""The numbers are R's on the samples of `family_data`: ordinal::clm, nnet::multinom, MASS::glm.nb, glm, sandwich."""

import numpy as np
from family_data import fit, sample, slopes, with_intercept
from pytest import approx

from reportgen.families.fitted import Request

CLUSTERS = np.arange(240) % 20


def fitted_sample(name, options=(), **more):
    design, y, keys = sample(name, options)
    return fit(name, design, y, options, **keys, **more)


def parameters(fitted, **request):
    """Thresholds, then the rows of each equation."""
    rows = [parameter.contrast for parameter in fitted.other_parameters]
    rows += [row for equation in fitted.equations for row in equation if row.any()]
    inference = fitted.inference(Request(0.95, **request))
    return [inference.estimate(row) for row in rows]


def probabilities_in_the_group(fitted):
    rows = with_intercept(fitted.data.design_matrix())
    rows[:, 3] = 1
    return fitted.inverse_link(fitted.average(rows, None).values)


def test_ordinal_estimates():
    found = parameters(fitted_sample("ordinal"))
    assert [each.estimate for each in found] == approx(
        [0.641376365, 1.75442801, 2.72384089, 0.564067426, 0.0480723312, 0.019319334]
    )
    assert [each.se for each in found] == approx(
        [0.415616243, 0.424593916, 0.445384263, 0.134356399, 0.130253355, 0.239503231]
    )
    limits = [limit for each in found[3:] for limit in (each.ci.low, each.ci.high)]
    assert limits == approx([0.3038313, 0.8320396, -0.2072539, 0.3046045, -0.4505681, 0.4892951], abs=1e-5)
    assert [each.test.value for each in found[3:]] == approx([18.2791752, 0.136309672, 0.00650673789])


def test_ordinal_as_a_whole():
    fitted = fitted_sample("ordinal")
    inference = fitted.inference(Request(0.95, wald=True))
    statistics, test = fitted.statistics(inference), fitted.overall_test(inference)
    assert (statistics.log_likelihood, statistics.aic, statistics.bic) == approx(
        (-321.998518, 655.997036, 676.88087)
    )
    assert (test.value, test.df) == (approx(18.7222127), (3,))
    assert probabilities_in_the_group(fitted) == approx([0.277213222, 0.245772158, 0.209577958, 0.267436662])


def test_ordinal_jackknife():
    assert [each.se for each in parameters(fitted_sample("ordinal", clusters=CLUSTERS))] == approx(
        [0.361732062, 0.381577507, 0.379272542, 0.117768792, 0.136508392, 0.209219766]
    )


def test_brant_equals_the_paper_worked_through_with_glm():
    tests = fitted_sample("ordinal").diagnostics().proportional_odds.values()
    assert [test.value for test in tests] == approx([4.21616062, 0.535237707, 2.23395751], rel=1e-4)
    assert [test.df for test in tests] == [(2,)] * 3


def test_multinomial():
    fitted = fitted_sample("multinomial")
    last = parameters(fitted)[-4:]
    assert [each.estimate for each in last] == approx(
        [-2.76855529, 0.934827819, 0.1029418, -0.1677267], abs=1e-5
    )
    assert [each.se for each in last] == approx([0.7007756, 0.2210873, 0.204871, 0.3727793], abs=1e-5)
    inference = fitted.inference(Request(0.95))
    tests = [inference.joint_test(np.array(fitted.equations)[:, column]) for column in (1, 2, 3)]
    assert [test.value for test in tests] == approx([21.9676075, 0.749077713, 2.20629787])
    assert fitted.statistics(inference).aic == approx(661.583719)
    assert probabilities_in_the_group(fitted) == approx(
        [0.2996047, 0.2058863, 0.2368612, 0.2576478], abs=1e-6
    )


def test_multinomial_jackknife():
    found = parameters(fitted_sample("multinomial", clusters=CLUSTERS))[:4]
    assert [each.se for each in found] == approx(
        [0.597416288, 0.177798278, 0.211172484, 0.432842459], abs=1e-5
    )


def test_negative_binomial_estimates_theta_again_under_each_constraint():
    design, y, keys = sample("negative_binomial", ["exposure"])
    fitted, smaller = (fit("negative_binomial", columns, y, **keys) for columns in (design, design[:, 0]))
    inference, slope = fitted.inference(Request(0.95, wald=True)), slopes(fitted)[0]
    statistics = fitted.statistics(inference)
    assert (slope.estimate, slope.se) == approx((0.658475053, 0.0592976318))
    assert (statistics.theta, statistics.aic) == approx((2.09504421, 1328.05426))
    assert (slope.ci.low, slope.ci.high, slope.test.value) == approx((0.548392278, 0.771806207, 119.554848))
    assert fitted.step_test(smaller, inference).value == approx(11.4393031)


def test_poisson_hc3():
    design, y, keys = sample("negative_binomial", ["exposure"])
    fitted = fit("poisson", design, y, **keys)
    found = parameters(fitted, hc3=True)
    assert [each.se for each in found] == approx([0.575041616, 0.157199101, 0.0797773057, 0.189256712])
    assert (found[1].test.name, found[1].test.df) == ("t", (236,))


def test_trials():
    fitted = fitted_sample("logistic", ["trials"])
    found, robust = parameters(fitted), parameters(fitted, hc3=True)
    assert [each.estimate for each in found] == approx([-1.84746063, 0.597622417, 0.0574323249, 0.390546997])
    assert [each.se for each in found] == approx([0.203423449, 0.0642384435, 0.0606435854, 0.112820952])
    assert [each.se for each in robust] == approx([0.207184843, 0.0683992742, 0.0604906529, 0.111716038])
    assert (found[1].ci.low, found[1].ci.high) == approx((0.473500509, 0.725466508), abs=1e-5)
    statistics = fitted.statistics(fitted.inference(Request(0.95)))
    assert (statistics.aic, statistics.bic, statistics.dispersion) == approx(
        (702.231478, 716.154034, 0.997364019)
    )
    assert fitted.diagnostics().max_cooks_distance == approx(0.0574586898)
