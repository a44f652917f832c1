"""Contrasts and d, against emmeans and effectsize as from_r.R runs them."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

CLASSICAL, WALD = {"standard_errors": "classical"}, {"inference": "wald"}
CASES = {
    "linear": ("births", "bwt ~ race + smoke + lwt", CLASSICAL),
    "hc3": ("births", "bwt ~ race + smoke + lwt", {"standard_errors": "hc3"}),
    "cluster": ("chicks", "weight ~ Time + Diet", {"cluster": "Chick"}),
    "logistic": ("births", "low ~ race + smoke + lwt", {"family": "logistic", **WALD}),
    "ordinal": ("births", "visits ~ race + age", {"family": "ordinal", **WALD}),
    "multinomial": ("births", "visits ~ race + age", {"family": "multinomial", **WALD}),
}
every_case = pytest.mark.parametrize("case", CASES)


def numbers(contrasts):
    return np.array(
        [(c.estimate, c.se, c.ci.low, c.ci.high, c.p_adjusted or c.test.p) for c in contrasts.values()]
    )


def near(expected):
    return approx(np.array(expected), rel=2e-4)


@pytest.fixture
def contrasts(request, fit, case):
    """A multinomial model has a set for each category, of which this takes the last."""
    data, formula, keys = CASES[case]
    of = "Diet" if data == "chicks" else "race"

    def run(**asked):
        found = fit(request.getfixturevalue(data), formula, contrasts=[{"of": of, **asked}], **keys)
        return found.contrasts[f"{of} [2]" if case == "multinomial" else of]

    return run


@every_case
def test_pairs_default_to_tukeys_limits_and_p(contrasts, from_r, case):
    found, expected = contrasts(), np.array(from_r["contrasts"][case]["tukey"])
    assert numbers(found) == near(expected)
    if "family" in CASES[case][2]:
        ratios = [(c.ratio.estimate, c.ratio.low, c.ratio.high) for c in found.values()]
        assert np.array(ratios) == near(np.exp(expected[:, [0, 2, 3]]))


@every_case
def test_holm_adjusts_p_and_leaves_the_limits(contrasts, from_r, case):
    expected, found = from_r["contrasts"][case], numbers(contrasts(p_adjust="holm"))
    assert numbers(contrasts(p_adjust="none")) == near(expected["none"])
    assert found[:, :4] == near(np.array(expected["none"])[:, :4])
    assert found[:, 4] == near(expected["holm"])


@every_case
@pytest.mark.parametrize(
    ("compare", "second"), [("reference", "{0}3 - {0}1"), ("consecutive", "{0}3 - {0}2")]
)
def test_fewer_pairs_default_to_holm(contrasts, from_r, case, compare, second):
    found = contrasts(compare=compare)
    assert list(found)[1] == second.format("d" if case == "cluster" else "r")
    assert numbers(found)[:, 4] == near(from_r["contrasts"][case][compare])


@every_case
def test_planned_weights(contrasts, from_r, case):
    levels = ("d1", "d2", "d3") if case == "cluster" else ("r1", "r2", "r3")
    found = contrasts(weights={"first against two": dict(zip(levels, (-1, 0.5, 0.5), strict=True))})
    assert numbers(found) == near(from_r["contrasts"][case]["weights"])


def test_logistic_pairs_are_likelihood_ratios_by_default(fit, from_r, births):
    model = fit(births, "low ~ race + smoke + lwt", family="logistic", contrasts=[{"of": "race"}])
    found, ratios = model.contrasts["race"].values(), np.array(from_r["likelihood_ratios"])
    assert [each.test.value for each in found] == near(ratios)
    assert [each.p_adjusted for each in found] == near(
        stats.studentized_range.sf((2 * ratios) ** 0.5, 3, np.inf)
    )


def test_bootstrap_pairs_are_near_the_robust_ones_and_agree_with_their_p(fit, from_r, births):
    model = fit(births, "bwt ~ race + smoke + lwt", bootstrap=4000, contrasts=[{"of": "race"}])
    found, robust = numbers(model.contrasts["race"]), np.array(from_r["contrasts"]["hc3"]["tukey"])
    assert found[:, 0] == near(robust[:, 0])
    assert found[:, 3] - found[:, 2] == approx(robust[:, 3] - robust[:, 2], rel=0.1)
    assert list(found[:, 2] * found[:, 3] > 0) == list(found[:, 4] < 0.05) == [True, True, False]


def test_each_level_of_by_is_a_family(fit, from_r, dataset):
    spec = {"variables": {"dose": {"type": "categorical"}, "supp": {"levels": ["OJ", "VC"]}}, **CLASSICAL}
    sets = fit(
        dataset("teeth"), "len ~ supp * dose", spec, contrasts=[{"of": "dose", "by": "supp"}]
    ).contrasts
    juice, acid = sets["dose | supp = OJ"], sets["dose | supp = VC"]
    assert np.vstack([numbers(juice), numbers(acid)]) == approx(
        np.array(from_r["within"]), rel=2e-4, abs=1e-9
    )
    assert [each.d for each in (*juice.values(), *acid.values())] == near(from_r["d"]["within"])


def test_d_of_two_groups_has_noncentral_limits(fit, from_r, dataset):
    spec = {"variables": {"supp": {"levels": ["OJ", "VC"]}}, **CLASSICAL}
    found = fit(dataset("teeth"), "len ~ supp", spec).effects["supp"].differences["VC"]
    assert [found.d, found.d_ci.low, found.d_ci.high] == near(from_r["d"]["two_groups"])


def test_a_covariate_does_not_shrink_the_sd_of_d(fit, from_r, dataset):
    found = fit(dataset("baumann"), "post1 ~ group + pre1", contrasts=[{"of": "group"}]).contrasts["group"]
    assert [each.d for each in found.values()] == near(from_r["d"]["adjusted"])
    assert [each.d_ci.low > 0 or each.d_ci.high < 0 for each in found.values()] == [
        each.test.p < 0.05 for each in found.values()
    ]


@pytest.mark.parametrize("case", ["cluster", "logistic"])
def test_d_is_for_linear_models_of_independent_rows(contrasts, case):
    assert {each.d for each in contrasts().values()} == {None}
