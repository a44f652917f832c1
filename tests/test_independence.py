import numpy as np
import pandas as pd
import pytest
from small_studies import dataset, refusal_of, results_of

ACKNOWLEDGED = [{"notice": code, "reason": "a test"} for code in ("repeated-ids", "serial-correlation")]


def stops(frame, formula="y ~ x", **keys):
    notices = results_of(frame, models={"m": {"formula": formula, **keys}}, acknowledge=ACKNOWLEDGED).notices
    return [(notice.code, *notice.variables) for notice in notices if notice.acknowledged]


def repeated(name, labels, seed=0):
    """Six rows for each label, which shifts the outcome."""
    rng, count = np.random.default_rng(seed), len(labels)
    x = np.tile(np.arange(6.0), count)
    y = x + np.repeat(rng.normal(size=count) * 2, 6) + rng.normal(size=len(x))
    return pd.DataFrame({name: np.repeat(labels, 6), "x": x, "y": y})


def series(name, times, rho, seed=0):
    errors = np.random.default_rng(seed).normal(size=len(times))
    for index in range(1, len(times)):
        errors[index] += rho * errors[index - 1]
    x = np.arange(len(times)) / 10
    return pd.DataFrame({name: times, "x": x, "y": x + errors}).sample(frac=1, random_state=seed)


@pytest.mark.parametrize(
    ("name", "labels"),
    [
        ("part_id", range(101, 113)),
        ("Worker", range(1, 7)),
        ("Plant", [f"Qn{index}" for index in range(12)]),
        ("who", ["Ana", "Ben", "Cem", "Dov", "Eve", "Fay", "Gus", "Hal"]),
        ("Rail", range(1, 13)),
    ],
)
def test_a_unit_is_found_by_name_or_structure(name, labels):
    frame = repeated(name, list(labels))
    assert stops(frame) == [("repeated-ids", name)]
    assert stops(frame, cluster=name) == []


@pytest.mark.parametrize("name", ["dose", "region", "week", "family_size"])
def test_a_designed_covariate_is_no_unit(name):
    assert stops(repeated(name, list(range(1, 9)))) == []


def test_a_quantity_with_a_trend_is_no_unit():
    frame = repeated("nitro", list(range(8)))
    assert stops(frame.assign(y=frame.y + 5 * frame.nitro)) == []


def test_a_label_for_a_factor_in_the_model_is_no_unit():
    frame = repeated("plant", list("abcdefgh"))
    assert stops(frame.assign(g=frame.plant.str.upper()), "y ~ x + g") == []


@pytest.mark.parametrize(
    ("name", "formula"),
    [
        ("birthwt", "bwt ~ smoke"),
        ("mtcars", "mpg ~ wt"),
        ("quine", "Days ~ Sex"),
        ("duncan", "prestige ~ income"),
    ],
)
def test_real_independent_data_pass(name, formula):
    assert stops(dataset(name), formula) == []


def test_omitted_covariates_rarely_stop_a_build():
    rng, stopped = np.random.default_rng(5), 0
    for _ in range(50):
        kind, visits, x = rng.integers(8, size=120), rng.poisson(4, size=120), rng.normal(size=120)
        y = x + rng.normal(size=8)[kind] + visits / 2 + rng.normal(size=120)
        stopped += bool(
            stops(
                {
                    "diet": np.array(list("abcdefgh"))[kind],
                    "visits": visits,
                    "year": range(1901, 2021),
                    "x": x,
                    "y": y,
                }
            )
        )
    assert stopped <= 2


@pytest.mark.parametrize(
    ("name", "times"),
    [("year", range(1950, 2010)), ("when", pd.date_range("2020-01-01", periods=60, freq="MS"))],
)
def test_serial_correlation_is_found_in_any_row_order(name, times):
    assert stops(series(name, list(times), 0.8)) == [("serial-correlation", name)]
    assert stops(series(name, list(times), 0)) == []


def test_rows_that_share_a_time_give_the_same_notice_in_any_order():
    frame = series("year", sorted([*range(1950, 2010), 1960, 1975, 1990]), 0.8)
    spec = {"models": {"m": "y ~ x"}, "acknowledge": ACKNOWLEDGED}
    lags = [
        next(each.value for each in results_of(rows, **spec).notices if each.code == "serial-correlation")
        for rows in (frame, frame[::-1])
    ]
    assert lags[0] == pytest.approx(lags[1])


def test_years_and_months_order_rows_together():
    frame = series("step", range(60), 0.8)
    frame = frame.assign(year=2000 + frame.step // 12, month=frame.step % 12 + 1).drop(columns="step")
    assert stops(frame) == [("serial-correlation", "year")]


def test_a_declared_id_must_be_nested_in_what_the_analysis_allows_for():
    spec = {
        "data": {"id": "Chick"},
        "correlations": {"c": {"variables": ["weight", "Time"], "cluster": "Diet"}},
    }
    assert results_of(dataset("chicks"), **spec).correlations["c"].pairs["weight,Time"].units == 4
    spec["correlations"]["c"]["cluster"] = "odd"
    chicks = dataset("chicks").assign(odd=lambda frame: frame.index % 5)
    assert "spread over several clusters of 'odd'" in refusal_of(chicks, **spec)


def test_a_correlation_beside_a_clustered_model_stops():
    said = refusal_of(
        repeated("dose", list(range(12))),
        correlations={"c": {"variables": ["x", "y"]}},
        models={"m": {"formula": "y ~ x", "cluster": "dose"}},
    )
    assert "'cluster: dose'" in said


def test_a_count_named_like_a_unit_is_no_unit():
    rng = np.random.default_rng(1)
    stays = np.where(rng.random(600) < 0.7, 0, rng.integers(1, 8, 600))
    frame = pd.DataFrame({"hospital": stays, "x": rng.normal(size=600), "y": stays + rng.normal(size=600)})
    assert stops(frame) == []


def test_a_column_that_supplies_the_outcome_is_no_unit():
    x = np.random.default_rng(0).normal(size=140)
    frame = pd.DataFrame({"PID": np.tile(np.arange(1, 8), 20), "x": x})
    notices = results_of(frame, variables={"party": {"column": "PID"}}, models={"m": "party ~ x"}).notices
    assert "repeated-ids" not in [notice.code for notice in notices]


def test_a_year_that_only_feeds_a_computed_period_still_orders_the_rows():
    frame = series("year", np.arange(1900, 1980), 0.7)
    spec = {"variables": {"late": {"compute": "year > 1940"}}, "models": {"m": "y ~ late"}}
    assert "serially correlated along 'year'" in refusal_of(frame.drop(columns="x"), **spec)


def test_an_ordinal_series_is_checked_too():
    frame = series("year", np.arange(1900, 2020), 0.8)
    frame["y"] = pd.qcut(frame.y - frame.x, 4, labels=False)
    assert stops(frame, family="ordinal") == [("serial-correlation", "year")]
