"""Concerns, the switch to HC3, refusals, and accounts of a failed fit."""

import numpy as np
import pytest
from family_data import fit, model_data, sample, slopes
from pytest import approx
from scipy import special

from reportgen.data.dataset import Level, Variable
from reportgen.errors import InputError
from reportgen.families import FAMILIES
from reportgen.families.fitted import Request
from reportgen.stats.results import Inestimable

CATEGORIES = ("a", "b", "c")


def concerns(fitted, **request):
    return {found.code: found for found in fitted.concerns(fitted.inference(Request(0.95, **request)))}


def test_the_second_check_finds_spread_that_breusch_pagan_misses():
    x = np.repeat(np.linspace(-2, 2, 50), 2)
    reason = fit("linear", x, x + np.tile([-1, 1], 50) * (0.5 + x**2)).reason_for_hc3()
    assert (reason.code, reason.variables, reason.test.name) == ("spread-at-extremes", ("x0",), "z")
    reason = fit("linear", x, x + np.tile([-1, 1], 50) * np.exp(x / 2)).reason_for_hc3()
    assert (reason.code, reason.test.name) == ("heteroscedasticity", "chi2")


def test_the_switch_ignores_centring_reference_level_and_order():
    rng, seen = np.random.default_rng(1), set()
    terms = {"x": [0], "g": [1, 2], "x:g": [3, 4]}
    for _ in range(30):
        x, group = rng.normal(size=60), np.eye(3)[np.repeat([0, 1, 2], [30, 20, 10])]
        y, reasons = rng.normal(size=60) * np.sqrt(1 + x**2), []
        for shift, dummies, rows in (
            (0, group[:, 1:], np.arange(60)),
            (50, group[:, :2], rng.permutation(60)),
        ):
            design = np.column_stack([x + shift, dummies, dummies * (x + shift)[:, None]])
            reason = fit("linear", design[rows], y[rows], terms=terms).reason_for_hc3()
            reasons.append(reason and (reason.code, reason.variables, round(reason.test.value, 6)))
        assert reasons[0] == reasons[1]
        seen.add(reasons[0] and reasons[0][0])
    assert seen == {None, "heteroscedasticity", "spread-at-extremes"}


def test_default_limits_cover_under_u_shaped_spread_and_clean_data_seldom_switch():
    rng, covered, switched = np.random.default_rng(2), [], []
    for _ in range(500):
        x, errors = rng.normal(size=(60, 3)), rng.normal(size=60)
        fitted = fit("linear", x, errors * np.sqrt(1 + x[:, 0] ** 2))
        covered.append(slopes(fitted, hc3=bool(fitted.reason_for_hc3()))[0].test.p > 0.05)
        switched.append(bool(fit("linear", x, errors).reason_for_hc3()))
    assert np.mean(covered) > 0.9 and np.mean(switched) < 0.2


def test_overdispersion_is_a_reason_for_hc3_and_no_concern_under_it():
    design, y, _ = sample("negative_binomial")
    shares = np.random.default_rng(3).beta(2, 2, 240)
    trials = fit("logistic", design, np.round(30 * shares), ["trials"], trials=np.full(240, 30.0))
    for fitted in (fit("poisson", design, y), trials):
        assert fitted.reason_for_hc3().code == "overdispersion"
        assert list(concerns(fitted)) == ["overdispersion"] and not concerns(fitted, hc3=True)


def test_slight_overdispersion_of_many_counts_is_a_reason_for_hc3_but_no_concern():
    rng = np.random.default_rng(1)
    x, y = rng.normal(size=5000), rng.negative_binomial(10, 10 / 12, 5000).astype(float)
    assert 1.15 < y.var() / y.mean() < 1.25
    fitted = fit("poisson", x, y)
    assert fitted.reason_for_hc3().code == "overdispersion" and not concerns(fitted)


@pytest.mark.parametrize(
    ("sign", "shift", "logged", "advised"),
    [(1, 1, False, True), (-1, 100, False, False), (1, -1, False, False), (1, 1, True, False)],
    ids=["right-skewed", "left-skewed", "negative", "logged"],
)
def test_a_logarithm_is_advised_only_where_it_could_help(sign, shift, logged, advised):
    rng = np.random.default_rng(4)
    fitted = fit("linear", rng.normal(size=200), shift + sign * rng.lognormal(size=200), logged=logged)
    assert (" ln " in concerns(fitted)["nonnormality"].message) == advised


@pytest.mark.parametrize(("values", "family"), [(2, "logistic"), (5, "ordinal")])
def test_few_values_point_to_another_family(values, family):
    rng = np.random.default_rng(5)
    found = concerns(fit("linear", rng.normal(size=300), np.minimum(rng.geometric(0.7, 300), values)))
    assert set(found) >= {"few-values", "nonnormality"}
    assert all(f"family: {family}" in each.message and " ln " not in each.message for each in found.values())


@pytest.mark.parametrize("clusters", [None, np.arange(600) % 40])
def test_the_predictor_that_breaks_proportional_odds_is_named(clusters):
    rng = np.random.default_rng(6)
    design = np.column_stack([rng.normal(size=600), rng.random(600) < 0.5])
    y = np.digitize(design[:, 0] + rng.logistic(size=600) * (1 + 3 * design[:, 1]), [-1.5, 1.5])
    fitted = fit("ordinal", design, y, categories=CATEGORIES, clusters=clusters)
    assert concerns(fitted)["proportional-odds"].variables == ("x1",)


def test_left_out_residuals_leave_out_whole_clusters():
    design, y, _ = sample("linear", n=40)
    clusters, rows = np.arange(40) % 8, np.column_stack([np.ones(40), design])
    lines = np.array([np.linalg.lstsq(rows[clusters != own], y[clusters != own])[0] for own in clusters])
    ours = fit("linear", design, y, clusters=clusters).left_out_residuals()
    assert ours == approx(y - np.sum(rows * lines, axis=1))


@pytest.mark.parametrize("options", [[], ["estimator"]])
def test_trials_equal_one_row_for_each_trial(options):
    x, events, trials = np.arange(5.0), np.array([0, 2, 3, 5, 4]), np.array([4, 6, 5, 8, 4])
    y = np.concatenate([np.arange(total) < count for count, total in zip(events, trials, strict=True)])
    numbers = []
    for fitted in (
        fit("logistic", x, events, ["trials", *options], trials=trials.astype(float)),
        fit("logistic", np.repeat(x, trials), y, options),
    ):
        slope, statistics = slopes(fitted)[0], fitted.statistics(fitted.inference(Request(0.95)))
        numbers.append((slope.estimate, slope.se, slope.ci.high, statistics.tjur, statistics.auc))
    assert numbers[0] == approx(numbers[1])


@pytest.mark.parametrize(
    ("name", "in_group"), [("logistic", 1), ("poisson", 0), ("ordinal", 2), ("multinomial", 1)]
)
def test_separation_is_explained(name, in_group):
    design, y, keys = sample(name)
    y = np.where(design[:, 2] == 1, y.max() if name == "ordinal" else in_group, y)
    data = model_data(design, y, **keys)
    with pytest.raises(Inestimable) as failure:
        FAMILIES[name].fit(data)
    assert "separated by x2:" in FAMILIES[name].explain(failure.value, data).cause


def test_a_group_in_a_middle_category_does_not_separate_an_ordinal_outcome():
    design, y, keys = sample("ordinal")
    assert slopes(fit("ordinal", design, np.where(design[:, 2] == 1, 1, y), **keys))[2].se < 1


def test_a_threshold_far_from_zero_has_a_test():
    design, y, keys = sample("ordinal")
    fitted = fit("ordinal", design + 500, y, **keys)
    found = fitted.inference(Request(0.95)).estimate(fitted.other_parameters[1].contrast)
    assert special.chdtri(1, found.test.p) == approx((found.estimate / found.se) ** 2, rel=0.1)


def words(values, keys=CATEGORIES, **more):
    levels = tuple(Level(key, key) for key in keys)
    return Variable("rating", "rating", "categorical", np.array(values, float), levels=levels, **more)


def numbers(values):
    return Variable("rating", "rating", "numeric", np.array(values, float))


def coded(name, variable, trials=None):
    family = FAMILIES[name].variant(["trials"] if trials else [])
    return family.outcome(
        variable, np.arange(1, len(variable.values) + 1), trials and np.array(trials, float)
    )


@pytest.mark.parametrize(
    ("name", "variable", "trials", "message"),
    [
        ("ordinal", words([0, 1, 2]), None, "'rating'.*'levels'"),
        ("ordinal", words([0, 1, 3], "abcd", ordered=True), None, "empty category.*'c'"),
        ("multinomial", numbers([0, 1, 1]), None, "family: logistic"),
        ("multinomial", numbers(range(50)), None, "50 values"),
        ("linear", words([0, 1, 2]), None, "family: ordinal"),
        ("poisson", numbers([0, 1.5]), None, "1.5 in data row 2"),
        ("logistic", numbers([1, 7]), [5, 5], "more events than there are trials.*7 in data row 2"),
        ("logistic", numbers([0.2, 0.5]), [5, 5], "proportion"),
        ("logistic", numbers([1, 2]), [5, 4.5], "4.5 in data row 2"),
        ("logistic", numbers([4, 5]), [4, 5], "every trial"),
    ],
)
def test_refused_outcomes(name, variable, trials, message):
    with pytest.raises(InputError, match=message):
        coded(name, variable, trials)


def test_numbers_are_ordered_by_value_and_a_reference_comes_first():
    ordinal = coded("ordinal", numbers([10, 2, -1, 2]))
    assert ([level.key for level in ordinal.levels], list(ordinal.values)) == (
        ["-1", "2", "10"],
        [2, 1, 0, 1],
    )
    nominal = coded("multinomial", words([0, 1, 2], reference=2))
    assert ([level.key for level in nominal.levels], list(nominal.values)) == (["c", "a", "b"], [1, 2, 0])
