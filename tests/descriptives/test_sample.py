from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from small_studies import dataset, results_of, tables_of, text_of
from studies import load_study, write_study

from reportgen.analyses.run import analyse
from reportgen.data.prepare import prepare
from reportgen.errors import InputError

GROWTH = {"c": {"variables": ["weight", "Time"], "cluster": "Chick"}}


def test_the_sample_is_named_in_its_own_nouns():
    text = text_of(dataset("chicks"), data={"id": "Chick", "row": "weighing"}, correlations=GROWTH)
    assert "The sample comprised 578 weighings from 50 chicks (Table 1)." in text


def test_exclusions_and_age():
    births = dataset("birthwt")
    text = text_of(
        births,
        data={"row": "mother"},
        variables={"age": {"unit": "years"}},
        exclude=[{"when": "age < 18", "reason": "minors"}],
    )
    adults = births.age[births.age >= 18]
    assert f"Of the 189 mothers, {189 - len(adults)} (13.2%) were excluded (minors)." in text
    assert f"Age averaged {adults.mean():.2f} years (SD = {adults.std():.2f})." in text


def test_attrition_of_rows_and_units_and_how_the_lost_differed():
    chicks = dataset("chicks")
    lost = (chicks.Time > 18) | chicks.Chick.isin([1, 2])
    chicks.loc[lost, "weight"] = np.nan
    found = results_of(chicks, correlations=GROWTH).data.attrition
    assert (found.rows, found.units, found.missing) == (lost.sum(), 2, {"weight": lost.sum()})
    time = found.differences["Time"]
    assert (time.lost, time.kept) == approx((chicks.Time[lost].mean(), chicks.Time[~lost].mean()))
    text = text_of(chicks, correlations=GROWTH)
    assert (
        f"missing for {lost.sum()} observations ({100 * lost.mean():.1f}%), which left {(~lost).sum()}"
        in text
    )
    assert "removed two of the 50 chicks (4.0%)" in text
    assert f"most in Time (M = {time.lost:.2f} vs. {time.kept:.2f})" in text


def test_a_matrix_with_every_mean_is_the_only_table():
    tables = tables_of(dataset("mtcars"), correlations={"c": {"variables": ["mpg", "wt", "qsec"]}})
    assert [list(table.columns) for table in tables.values()] == [["Variable", "M", "SD", "1", "2"]]


def test_a_column_that_names_rows_is_not_tabulated():
    cars = dataset("mtcars").assign(model=[f"car {index}" for index in range(32)])
    assert list(tables_of(cars, variables={"model": {}, "hp": {}})["Table 1"]["Variable"]) == ["hp"]


def test_an_item_that_runs_against_its_scale():
    rng = np.random.default_rng(1)
    trait = rng.normal(size=60)
    items = {
        name: sign * trait + rng.normal(size=60) / 2 for name, sign in zip("abcd", (1, 1, 1, -1), strict=True)
    }
    spec = {"variables": {"s": {"scale": {"items": list(items)}}}}
    assert [(n.code, n.variables) for n in results_of(items, **spec).notices] == [
        ("reversed-item", ("s", "d"))
    ]
    assert "Item d correlated negatively" in text_of(items, **spec)


def test_a_weighted_file_stops_until_that_is_acknowledged(tmp_path):
    def run(keys):
        study = load_study(write_study(tmp_path, "variables: {x: {}}\n" + keys))
        return analyse(study, replace(prepare(study), weight_variable="w")).results.notices

    with pytest.raises(InputError, match="weighted by 'w'"):
        run("")
    assert run("acknowledge: [{notice: unused-weights, reason: equal}]\n")[0].acknowledged == "equal"
