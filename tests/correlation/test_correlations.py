import numpy as np
import pytest
from pytest import approx
from scipy import stats
from small_studies import dataset, results_of
from statsmodels.formula.api import ols
from statsmodels.stats.multitest import multipletests


@pytest.fixture
def memory():
    return dataset("memory").set_axis(["participant", "time", "error"], axis=1)


@pytest.fixture
def cars():
    return dataset("mtcars")


@pytest.fixture
def duncan():
    return dataset("duncan")


@pytest.fixture
def pairs():
    def run(frame, *variables, spec=None, **keys):
        entry = {"variables": list(variables), **keys}
        return results_of(frame, correlations={"c": entry}, **spec or {}).correlations["c"].pairs

    return run


def test_memory_data(pairs, memory):
    pair = pairs(memory, "time", "error")["time,error"]
    assert (pair.estimate, pair.ci.low, pair.ci.high) == approx((-0.83, -0.98, -0.07), abs=0.005)
    assert (pair.test.df, pair.test.p) == ((4,), approx(0.039, abs=5e-4))
    assert pair.covariance == approx(memory.time.cov(memory.error))


@pytest.mark.parametrize(
    ("method", "expected"),
    # cor.test(time, error, method = ...): estimate, statistic, p.value
    [("spearman", (-0.8285714286, 64, 0.0583333333)), ("kendall", (-0.7333333333, 2, 0.0555555556))],
)
def test_exact_rank_tests(pairs, memory, method, expected):
    pair = pairs(memory, "time", "error", method=method)["time,error"]
    assert (pair.estimate, pair.test.value, pair.test.p) == approx(expected)
    assert pair.covariance is None


def test_partial_with_a_factor_among_the_controls(pairs, duncan):
    pair = pairs(duncan, "prestige", "income", controlling_for=["education", "type"])["prestige,income"]
    model = ols("prestige ~ income + education + type", duncan).fit()
    t = model.tvalues["income"]
    r = t / np.sqrt(t**2 + model.df_resid)
    assert (pair.estimate, pair.test.value, *pair.test.df) == approx((r, t, model.df_resid))
    assert pair.ci.low == approx(np.tanh(np.arctanh(r) - stats.norm.ppf(0.975) / np.sqrt(45 - 3 - 3)))


def test_phi_of_words_follows_the_level_order(pairs, cars):
    frame = cars.assign(am=cars.am.map({0: "automatic", 1: "manual"}), vs=cars.vs * 4 + 1)
    expected = stats.pearsonr(cars.am, cars.vs)
    assert pairs(frame, "am", "vs", method="phi")["am,vs"].estimate == approx(expected.statistic)


def test_ordered_levels_are_ranked_as_listed(pairs, duncan):
    order = ["bc", "wc", "prof"]
    found = pairs(
        duncan, "type", "income", method="spearman", spec={"variables": {"type": {"levels": order}}}
    )
    expected = stats.spearmanr(duncan.type.map(order.index), duncan.income)
    assert found["type,income"].estimate == approx(expected.statistic)


@pytest.mark.parametrize(("ours", "theirs"), [("holm", "holm"), ("fdr", "fdr_bh")])
def test_a_matrix_uses_pairwise_rows_and_adjusts_over_its_pairs(pairs, cars, ours, theirs):
    cars.loc[:4, "qsec"] = np.nan
    found = pairs(cars, "mpg", "qsec", "drat", "carb", p_adjust=ours)
    complete = [cars[key.split(",")].dropna().to_numpy() for key in found]
    adjusted = multipletests([stats.pearsonr(*data.T).pvalue for data in complete], method=theirs)[1]
    assert [pair.n for pair in found.values()] == [27, 32, 32, 27, 27, 32]
    assert [pair.p_adjusted for pair in found.values()] == approx(adjusted)


def test_bootstrap_limits(pairs, cars):
    # boot.ci(boot(mtcars, cor of mpg and hp, R = 40000), type = "bca", L = jackknife values,
    #         conf = 2 * pnorm(sqrt(32 / 30) * qt(.975, 30)) - 1), to within resampling error
    ci = pairs(cars, "mpg", "hp", bootstrap=10_000)["mpg,hp"].ci
    assert (ci.method, ci.low, ci.high) == ("bca", approx(-0.8547, abs=0.005), approx(-0.6312, abs=0.03))


@pytest.mark.parametrize("method", ["pearson", "spearman", "kendall"])
def test_a_matrix_resampled_at_once_agrees_with_its_pairs_resampled_alone(pairs, cars, method):
    cars.loc[:3, "qsec"] = np.nan
    keys = {"method": method, "bootstrap": 400 if method == "kendall" else 4000}
    together = pairs(cars, "mpg", "carb", "qsec", "drat", **keys)
    for key in ("mpg,drat", "carb,qsec"):
        alone = pairs(cars, *key.split(","), **keys)[key].ci
        assert (together[key].ci.low, together[key].ci.high) == approx((alone.low, alone.high), abs=0.09)


def test_bootstrap_limits_do_not_depend_on_row_order(pairs, cars):
    found = [
        pairs(frame, "mpg", "cyl", "hp", method="spearman", bootstrap=500)["cyl,hp"].ci
        for frame in (cars, cars.sample(frac=1, random_state=1))
    ]
    assert (found[0].low, found[0].high) == approx((found[1].low, found[1].high))


@pytest.mark.parametrize("levels", [{"1": "yes", "2": "no"}, {"2": "no", "1": "yes"}])
def test_yes_counts_as_one_whatever_its_code(pairs, cars, levels):
    found = pairs(
        cars.assign(manual=2 - cars.am), "manual", "mpg", spec={"variables": {"manual": {"levels": levels}}}
    )
    assert found["manual,mpg"].estimate == approx(cars.am.corr(cars.mpg))
