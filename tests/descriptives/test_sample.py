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
    assert "The sample comprised 578 weighings from 50 chicks (2 to 12 per chick; Table 1)." in text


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
    assert f"Time was higher (M = {time.lost:.2f} vs. {time.kept:.2f})" in text


def test_a_matrix_with_every_mean_is_the_only_table():
    tables = tables_of(dataset("mtcars"), correlations={"c": {"variables": ["mpg", "wt", "qsec"]}})
    assert [list(table.columns) for table in tables.values()] == [["Variable", "M", "SD", "1", "2"]]


def test_a_column_that_names_rows_is_not_tabulated():
    cars = dataset("mtcars").assign(model=[f"car {index}" for index in range(32)])
    table = tables_of(cars, variables={"model": {}, "hp": {}, "wt": {}})["Table 1"]
    assert list(table["Variable"]) == ["hp", "wt"]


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


def test_only_a_whole_grouping_is_a_unit():
    oats, spec = dataset("oats"), {"models": {"m": "yield ~ Variety + nitro + (1 | Block:Variety)"}}
    assert "72 observations from 18 block × Variety combinations" in text_of(oats, **spec)
    assert results_of(oats, **spec).descriptives["Variety"].per_unit.n == 18


def test_a_part_of_a_grouping_counts_no_variable():
    variables = {"weeks": {"compute": "period * 2"}}
    model = {"formula": "incidence ~ weeks + (1 | herd) + (1 | herd:period)", "family": "poisson"}
    weeks = results_of(dataset("cbpp"), variables=variables, models={"m": model}).descriptives["weeks"]
    assert (weeks.n, weeks.per_unit) == (56, None)


def test_crossed_groupings_are_each_named():
    text = text_of(dataset("penicillin"), models={"m": "diameter ~ 1 + (1 | plate) + (1 | sample)"})
    assert "144 observations from 24 plates and six samples" in text


def test_rows_of_trials_are_not_described_as_people():
    girls = dataset("menarche")
    spec = {"models": {"m": {"formula": "Menarche ~ Age", "family": "logistic", "trials": "Total"}}}
    text = text_of(girls, **spec)
    assert (
        f"The sample comprised 25 observations with {girls.Total.sum():,} trials in all. Age ranged from 9.21 to"
        in text
    )
    assert all("Min" not in table.columns for table in tables_of(girls, **spec).values())


def test_constants_and_factors_of_the_design_are_not_tabulated():
    spec = {"variables": {"room": {}, "order": {}}, "models": {"m": "effort ~ Type + (1 | Subject)"}}
    stools = dataset("stools").assign(room=3, order=np.arange(36) % 7)
    assert list(tables_of(stools, **spec)["Table 1"]["Variable"]) == ["Order", "Effort"]


def test_the_table_does_not_repeat_a_matrix():
    spec = {"variables": {"hp": {}, "gear": {}}, "correlations": {"c": {"variables": ["mpg", "wt", "qsec"]}}}
    assert list(tables_of(dataset("mtcars"), **spec)["Table 1"]["Variable"]) == ["hp", "Gear"]


def test_one_measure_is_told_in_place_of_a_table():
    cars, spec = dataset("mtcars"), {"variables": {"qsec": {}}}
    assert not tables_of(cars, **spec)
    assert f"Qsec averaged {cars.qsec.mean():.2f}" in text_of(cars, **spec)


def test_a_difference_on_what_most_of_the_lost_lack_says_how_many_had_it():
    births = dataset("birthwt").astype(float)
    births.loc[:39, "bwt"] = births.loc[177:, "lwt"] = np.nan
    spec = {"models": {"m": "bwt ~ age + lwt"}}
    lost, kept = births.bwt[177:].mean(), births.bwt[40:177].mean()
    assert f"{lost:,.2f} vs. {kept:,.2f}; known for 12" in text_of(births, **spec)
    assert f"including incomplete records, age averaged {births.age.mean():.2f}" in text_of(births, **spec)
    births.loc[:59, "bwt"] = np.nan  # twelve of 72 do not stand for them
    assert "; known for 12" not in text_of(births, **spec)


def test_sex_and_the_outcome_without_a_noun_for_rows():
    cars = dataset("mtcars").assign(sex=["Female"] * 24 + ["Male"] * 8)
    text = text_of(cars, models={"m": "mpg ~ sex"})
    assert "In all, 75.0% of the sample were female (n = 24). mpg averaged 20.09" in text


def test_groups_differ_in_a_direction_and_zero_and_one_are_words():
    variables = {"am": {"label": "manual gears"}, "mpg": {}, "wt": {}}
    text = text_of(dataset("mtcars"), variables=variables, descriptives={"by": "am", "tests": True})
    assert "a significant positive association with mpg, and a negative one with wt." in text
    table = tables_of(dataset("mtcars"), descriptives={"by": ["am", "vs"], "variables": ["mpg"]})["Table 1"]
    assert "= 0" not in str(list(table.columns))


def test_a_scale_gives_its_range_of_responses():
    items = {"a": [1, 2, 3, 4, 5], "b": [2, 2, 3, 5, 5]}
    text = text_of(items, variables={"s": {"scale": {"items": ["a", "b"], "range": [1, 7]}}})
    assert "the mean of two items scored from 1 to 7" in text


def test_people_in_matched_sets_have_their_sex_counted_one_by_one():
    sets = [index for index in range(24) for _ in range(2 + index % 3)]
    frame = {
        "matched": sets,
        "sex": ["female" if index % 3 else "male" for index in sets],
        "y": [(row * 7) % 11 for row in range(len(sets))],
    }
    spec = {"data": {"row": "participant"}, "models": {"m": {"formula": "y ~ sex", "cluster": "matched"}}}
    assert f"were female (n = {frame['sex'].count('female')})" in text_of(frame, **spec)


@pytest.mark.parametrize("column", ["id", "patient", "record"])
def test_the_row_of_a_wide_file_names_the_people_and_not_their_occasions(column):
    wide = dataset("anorexia").rename_axis(column).reset_index()
    long = {"index": "occasion", "values": {"weight": {"before": "Prewt", "after": "Postwt"}}}
    text = text_of(
        wide,
        data={"id": column, "row": "patient", "long": long},
        models={"m": f"weight ~ occasion + (1 | {column})"},
    )
    assert "The sample comprised 144 observations from 72 patients" in text


def test_the_sizes_of_the_groups_add_up_to_the_sample():
    frame = {"g": ["men"] * 12 + ["women"] * 15 + [None], "y": np.arange(28.0)}
    text = text_of(frame, descriptives={"by": "g", "variables": ["y"]})
    assert "women, n = 15; the group of one more was unknown" in text
