"""Stored numbers are R's t.test, oneway.test, chisq.test(correct = FALSE), fisher.test and quantile."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from small_studies import dataset, refusal_of, results_of, tables_of

from reportgen.stats import group_tests

FACTOR = {"type": "categorical"}


def compared(frame, name, by, **variables):
    spec = {"by": by, "variables": name, "tests": True}
    return results_of(frame, variables=variables, descriptives=spec).descriptives[name]


def test_a_number_and_a_factor():
    duncan = dataset("duncan")
    duncan.loc[:2, "income"] = np.nan
    found = results_of(duncan, variables={"income": {}, "type": {}}).descriptives
    income, expected = found["income"], duncan.income.agg(["count", "mean", "std", "median", "min", "max"])
    assert [income.n, income.mean, income.sd, income.median, income.min, income.max] == approx(list(expected))
    assert income.skewness == approx(stats.skew(duncan.income.dropna()))
    assert (income.missing, found["type"].counts) == (3, duncan.type.value_counts().to_dict())


def test_welch_t_between_the_groups_of_a_zero_one_variable():
    weight = compared(dataset("birthwt"), "lwt", "low")
    assert (weight.test.value, *weight.test.df, weight.test.p) == approx(
        (-2.51553416666, 132.4599581657, 0.013080334179)
    )
    assert (weight.by["1"].n, weight.by["1"].sd, weight.q1, weight.q3) == approx((59, 26.55927504, 110, 140))


def test_welch_f():
    test = compared(dataset("birthwt"), "bwt", "race", race=FACTOR).test
    assert (test.value, *test.df, test.p) == approx((5.06001101729, 2, 72.42832358974, 0.0087707707591))


@pytest.mark.parametrize(
    ("data", "name", "by", "test", "p"),
    [
        ("birthwt", "race", "low", "chi2", 0.081887698125),
        ("birthwt", "ht", "low", "exact", 0.051611871568),
        ("birthwt", "ftv", "low", "exact", 0.28662893191),
        ("mtcars", "cyl", "gear", "exact", 8.2597156846e-05),
    ],
)
def test_counts(data, name, by, test, p):
    found = compared(dataset(data), name, by, **{name: FACTOR, by: FACTOR}).test
    assert (found.name, found.p) == (test, approx(p))


def test_too_many_tables_to_list_are_sampled():
    found = compared(dataset("birthwt"), "ftv", "race", ftv=FACTOR, race=FACTOR).test
    assert (found.name, found.p) == ("simulated", approx(0.41950499243, abs=0.006))


def test_fisher_agrees_with_scipy_on_two_by_two_tables():
    for counts in np.random.default_rng(2).integers(1, 5, size=(30, 2, 2)):
        assert group_tests.association_test(counts, 1).p == approx(stats.fisher_exact(counts).pvalue)


def test_cells_of_two_factors():
    cars = dataset("mtcars")
    found = results_of(cars, descriptives={"by": ["am", "vs"], "variables": "mpg"}).descriptives["mpg"].by
    expected = {f"{am},{vs}": mean for (am, vs), mean in cars.groupby(["am", "vs"]).mpg.mean().items()}
    assert {key: cell.mean for key, cell in found.items()} == approx(expected)


def test_the_table_by_group_has_a_total_missing_counts_and_medians_of_skewed_variables():
    births = dataset("birthwt")
    births.loc[:1, "age"] = np.nan
    table = tables_of(births, descriptives={"by": "low", "variables": ["age", "lwt"]})["Table 1"]
    assert list(table["Variable"]) == ["Age", "Missing", "lwt", "Mdn [quartiles]", ""]
    assert list(table["Total (N = 189)"][1:]) == ["2", "129.81 (30.58)", "121.00", "[110.00, 140.00]"]


@pytest.mark.parametrize("declared", [True, False])
def test_a_trait_is_counted_once_for_each_unit(declared):
    found = results_of(
        dataset("chicks"),
        data={"id": "Chick"} if declared else {},
        variables={"Diet": FACTOR},
        correlations={"c": {"variables": ["weight", "Time"], "cluster": "Chick"}},
    ).descriptives
    diet = found["Diet"] if declared else found["Diet"].per_unit
    assert found["Diet"].n == (50 if declared else 578)
    assert (diet.counts, diet.per) == ({"1": 20, "2": 10, "3": 10, "4": 10}, "Chick")
    assert (found["weight"].n, "Chick" in found) == (578, False)


def test_only_traits_are_tested_when_rows_repeat():
    chicks = dataset("chicks")
    chicks["hatched"] = chicks.groupby("Chick").weight.transform("first")
    spec = {
        "data": {"id": "Chick"},
        "variables": {"Diet": FACTOR, "weight": {}},
        "descriptives": {"by": "Diet", "tests": True},
    }
    assert "rows repeat within 'Chick'" in refusal_of(chicks, **spec)
    spec["variables"]["hatched"] = {}
    found = results_of(chicks, **spec).descriptives
    assert (found["weight"].test, found["hatched"].by["1"].n, found["hatched"].test.name) == (None, 20, "F")


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ({"by": "mpg"}, "'by' needs a factor"),
        ({"tests": True}, "exactly one factor"),
        ({"by": ["am", "vs"], "tests": True}, "exactly one factor"),
        ({"by": ["am", "gear"]}, "am = 0 and gear = 5 is empty"),
    ],
)
def test_refusals(keys, said):
    assert said in refusal_of(dataset("mtcars"), variables={"gear": FACTOR, "hp": {}}, descriptives=keys)
