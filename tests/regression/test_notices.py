import numpy as np
import pandas as pd
import pytest
import scipy.stats
from small_studies import results_of

from reportgen.stats.spread import bartlett

x, z, e = np.random.default_rng(1).normal(size=(3, 200))
ROW = np.arange(200)
COUNTS = np.random.default_rng(2).negative_binomial(4, 0.5, 200)


@pytest.fixture
def model_codes(analyse):
    def run(columns, formula="y ~ x + z", **keys):
        frame = pd.DataFrame({"x": x, "z": z, "y": x + e}).assign(**columns)
        return {notice.code for notice in analyse(frame, models={"m": {"formula": formula, **keys}}).notices}

    return run


def test_anscombes_quartet_is_told_apart(analyse, dataset):
    notices = analyse(dataset("anscombe"), models={f"m{i}": f"y{i} ~ x{i}" for i in range(1, 5)}).notices
    found = [
        {n.code: n.cases for n in notices if n.model == f"m{i}" and n.code != "small-sample"}
        for i in range(1, 5)
    ]
    assert found == [
        {},
        {"nonlinearity": ()},
        {"influential": (3,), "nonnormality": ()},
        {"influential": (8,)},
    ]


@pytest.mark.parametrize(
    ("code", "columns", "keys"),
    [
        (None, {}, {}),
        ("nonlinearity", {"y": x + x**2 / 2 + e}, {}),
        ("heteroscedasticity", {"z": ROW % 2, "y": e * (1 + ROW % 2)}, {"standard_errors": "classical"}),
        (None, {"z": ROW % 2, "y": e * (1 + ROW % 2)}, {}),
        (None, {"z": ROW % 2, "y": e * (1 + ROW % 2)}, {"standard_errors": "hc3"}),
        ("nonnormality", {"y": np.exp(e)}, {}),
        (None, {"y": np.exp(e)}, {"bootstrap": 200}),
        ("collinearity", {"z": x + z / 10}, {}),
        (None, {"x": x + 100}, {"formula": "y ~ x * z + x^2"}),
        ("perfect-fit", {"y": x - z}, {}),
        ("extrapolation", {}, {"predict": [{"x": 9, "z": 0}]}),
        ("overdispersion", {"y": COUNTS}, {"family": "poisson", "standard_errors": "classical"}),
        (None, {"y": COUNTS}, {"family": "poisson"}),
        ("looks-categorical", {"z": 1 + ROW % 3}, {}),
        (None, {"y": COUNTS}, {"family": "negative_binomial"}),
        ("few-events", {"y": 1 * (ROW < 9)}, {"family": "logistic"}),
        ("few-events", {"y": 1 * (ROW >= 9)}, {"family": "logistic", "formula": "y ~ x"}),
        (None, {"y": 1 * (ROW < 10)}, {"family": "logistic"}),
        ("few-events", {"y": 1 * (ROW < 14)}, {"family": "logistic", "formula": "y ~ x * z"}),
        ("few-clusters", {"site": ROW % 19}, {"cluster": "site"}),
        (None, {"site": ROW % 20}, {"cluster": "site"}),
        (None, {"participant": ROW % 50}, {"cluster": "participant"}),
    ],
)
def test_a_fault_gets_its_notice_and_its_remedy_silences_it(model_codes, code, columns, keys):
    assert model_codes(columns, **keys) == {code} - {None}


def test_repeated_ids_stop_the_build_until_they_are_acknowledged(analyse, refused):
    frame, models = {"x": x, "y": x + e, "participant": ROW % 50}, {"m": "y ~ x"}
    assert "cluster: participant" in refused(frame, models=models).cause
    found = analyse(frame, models=models, acknowledge=[{"notice": "repeated-ids", "reason": "Reused codes."}])
    assert [notice.code for notice in found.notices] == ["repeated-ids"]


@pytest.mark.parametrize(("rows", "small"), [(19, True), (20, False)])
def test_small_sample(analyse, cars, rows, small):
    found = analyse(
        cars.head(rows), models={"m": "mpg ~ wt"}, correlations={"c": {"variables": ["mpg", "wt"]}}
    )
    assert sum(notice.code == "small-sample" for notice in found.notices) == 2 * small


@pytest.mark.parametrize(("bend", "expected"), [(0, range(2)), (1, range(9, 13))])
def test_the_luck_of_clusters_does_not_pass_for_a_curve(analyse, bend, expected):
    rng, site, found = np.random.default_rng(4), np.arange(1000) % 40, 0
    for _ in range(12):
        level, luck = rng.uniform(-2, 2, 40)[site], rng.normal(size=40)[site]
        frame = {"x": level, "y": bend * level**2 + luck + rng.normal(0, 0.5, 1000), "site": site}
        notices = analyse(frame, models={"m": {"formula": "y ~ x", "cluster": "site"}}).notices
        found += any(notice.code == "nonlinearity" for notice in notices)
    assert found in expected


def test_slight_departures_in_a_large_sample_get_no_notice(analyse):
    rng = np.random.default_rng(3)
    big = rng.normal(size=20_000)
    frame = {"x": big, "y": big + 0.035 * big**2 + np.exp(0.05 * big) * rng.gamma(25, 0.2, 20_000)}
    found = analyse(frame, models={"m": "y ~ x"})
    assert found.models["m"].diagnostics.breusch_pagan.p < 1e-6
    assert found.notices == ()


@pytest.mark.parametrize(
    ("codes", "columns", "keys"),
    [
        (set(), {}, {}),
        ({"nonnormality"}, {"y": np.exp(e)}, {}),
        (set(), {"y": np.exp(e)}, {"method": "spearman"}),
        (set(), {"y": 1 * (ROW < 10)}, {}),
        ({"influential", "nonnormality"}, {"x": [12, *x[1:]], "y": [12, *e[1:]]}, {}),
        ({"perfect-fit"}, {"y": 2 * x}, {}),
    ],
)
def test_correlation_notices(analyse, codes, columns, keys):
    found = analyse({"x": x, "y": e, **columns}, correlations={"c": {"variables": ["x", "y"], **keys}})
    assert {notice.code for notice in found.notices} == codes


def test_an_item_that_runs_against_its_scale(analyse):
    frame = {"a": x, "b": x + z / 2, "c": x + e / 2, "d": -x}
    (notice,) = analyse(frame, variables={"s": {"scale": {"items": list("abcd")}}}).notices
    assert (notice.code, notice.variables) == ("reversed-item", ("s", "d"))


def test_an_acknowledgement_covers_only_its_model(analyse, memory):
    entry = {"notice": "small-sample", "reason": "A pilot.", "model": "a"}
    notices = analyse(
        memory, models={"a": "error ~ time", "b": "error ~ ln(time)"}, acknowledge=[entry]
    ).notices
    assert [(n.code, n.model, n.acknowledged) for n in notices if n.acknowledged] == [
        ("small-sample", "a", "A pilot.")
    ]


@pytest.mark.parametrize("bend", [0, 0.4])
def test_a_curve_is_found_in_a_linear_mixed_model(bend):
    random = np.random.default_rng(2)
    frame = {"unit": np.repeat(np.arange(30), 8), "day": np.tile(np.arange(8), 30)}
    frame["y"] = (
        random.normal(size=30)[frame["unit"]] + bend * (frame["day"] - 3.5) ** 2 + random.normal(size=240)
    )
    notices = results_of(frame, models={"m": "y ~ day + (1 | unit)"}).notices
    assert ("nonlinearity" in [notice.code for notice in notices]) == bool(bend)


def test_bartletts_test_from_sums_of_squares_is_scipys():
    groups = [np.random.default_rng(size).normal(0, size, size) for size in (4, 7, 12)]
    _, test = bartlett(np.array([len(g) * g.var() for g in groups]), np.array([len(g) - 1.0 for g in groups]))
    assert (test.value, test.p) == pytest.approx(tuple(scipy.stats.bartlett(*groups)))


def test_two_rows_a_cell_have_no_breusch_pagan_test(fit):
    frame = {"g": np.repeat(list("abcdef"), 2), "y": np.random.default_rng(0).normal(size=12)}
    assert fit(frame, "y ~ g").diagnostics.breusch_pagan is None
