"""Sentences that must fit the data, the labels and the figure beside them."""

import re

import numpy as np
import pandas as pd
from scipy.stats import spearmanr
from small_studies import results_of, text_of
from statsmodels.formula.api import ols

from reportgen.apa.wording import title_case


def test_each_group_is_cut_at_the_turn_of_its_own_curve():
    random = np.random.default_rng(1)
    frame = pd.DataFrame({"g": np.repeat(["ash", "elm"], 300), "x": random.uniform(0, 100, 600)})
    frame["y"] = -((frame.x - np.where(frame.g == "ash", 40, 60)) ** 2) / 100 + random.normal(size=600) / 4
    found = results_of(frame, models={"m": "y ~ g * x + x^2"}).models["m"]
    (curves,) = (each for each in found.breakdowns if each.is_curves_by_group)
    assert {each.positions["g"]: each.until for each in curves.probes[::2]} == {"ash": 40, "elm": 60}


def test_a_clustered_model_is_refitted_without_its_outliers():
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"school": np.arange(600) // 10, "x": random.normal(size=600)})
    frame["y"] = random.uniform(-1, 1, 600)
    wild = frame.x.nsmallest(12).index
    frame.loc[wild, "y"] -= 15
    text = text_of(frame, models={"m": {"formula": "y ~ x", "cluster": "school"}})
    slope = ols("y ~ x", frame.drop(wild)).fit().params["x"]
    assert re.search(rf"lost significance without 12 outliers.*{abs(slope):.2f}", text)


def test_a_rate_in_the_table_of_the_sample_gets_its_direction():
    frame = {
        "arm": np.repeat(["drug", "placebo"], 100),
        "fate": np.repeat(["dead", "alive"] * 2, [10, 90, 30, 70]),
    }
    text = text_of(
        frame,
        variables={"fate": {"label": "death", "event": "dead"}},
        descriptives={"by": "arm", "tests": True},
    )
    assert (
        "death was significantly more common in the placebo group than in the drug group (30.0% vs. 10.0%)"
        in text
    )


def test_no_sentence_starts_with_a_numeral():
    x, y = np.random.default_rng(3).normal(size=(2, 50))
    text = text_of({"x": x, "y": x + y}, variables={"y": {"label": "1978 income"}}, models={"m": "y ~ x"})
    assert "The 1978 income increased" in text


def test_the_share_in_a_region_is_that_of_its_printed_limit():
    random = np.random.default_rng(4)
    frame = pd.DataFrame({"x": random.normal(size=400), "age": random.integers(20, 70, 400)})
    frame["y"] = frame.x * (frame.age - 20) / 50 + random.normal(size=400)
    text = text_of(
        frame, models={"m": {"formula": "y ~ x * age", "simple_slopes": [{"of": "x", "by": "age"}]}}
    )
    limit, share = re.search(r"where age was above ([\d.]+) \(([\d.]+)%", text).groups()
    assert abs(100 * (frame.age > float(limit)).mean() - float(share)) < 0.051


def test_the_figure_is_cited_for_the_interaction_that_it_shows():
    random = np.random.default_rng(5)
    frame = pd.DataFrame(random.normal(size=(500, 3)), columns=["x", "w", "z"])
    frame["y"] = frame.x * frame.z + frame.w * frame.z / 3 - frame.w**2 + random.normal(size=500)
    text = text_of(frame, models={"m": "y ~ x * z + w * z + w^2"})
    assert re.search(r"along a curve whose slope depended on z(?:[^.]|\.\d)*Figure 1", text)


def test_titles_keep_species_and_units_as_typed():
    assert title_case("growth of E. coli by race/ethnicity in mmol/min") == (
        "Growth of E. coli by Race/Ethnicity in mmol/min",
    )


def test_a_lone_attribute_goes_in_the_text_and_not_in_a_table():
    x, y, z = np.random.default_rng(6).normal(size=(3, 50))
    frame = {"x": x, "y": y, "z": z, "smoking": np.repeat([1, 0], [10, 40])}
    text = text_of(frame, correlations={"c": {"variables": ["x", "y", "z"]}}, models={"m": "y ~ smoking"})
    assert "comprised 50 observations." in text
    assert "Smoking was present in 10 of the 50 observations (20.0%)" in text


def test_a_yearly_series_gives_its_years():
    x, y = np.random.default_rng(7).normal(size=(2, 40))
    frame = {"year": np.arange(1931, 1971), "x": x, "y": y}
    assert "from 1931 to 1970" in text_of(frame, models={"m": {"formula": "y ~ x", "time": "year"}})


def test_lost_rows_differ_by_their_means_where_the_medians_tie():
    random = np.random.default_rng(8)
    x = np.concatenate([np.zeros(100), random.exponential(size=300) * (np.arange(300) % 5 < 2)])
    y = np.where(np.arange(400) < 100, np.nan, random.normal(size=400))
    assert f"x was lower (M = 0.00 vs. {x[100:].mean():.2f})" in text_of(
        {"x": x, "y": y}, models={"m": "y ~ x"}
    )


def test_an_event_and_its_negation_read_as_the_label():
    x, noise = np.random.default_rng(9).normal(size=(2, 200))
    frame = {"x": x, "y": np.where(x + noise > 0, "low", "not low")}
    variables = {"y": {"label": "low birth weight", "event": "low"}}
    text = text_of(frame, variables=variables, models={"m": {"formula": "y ~ x", "family": "logistic"}})
    assert "odds of low birth weight increased with x" in text


def test_pairs_that_are_not_adjusted_say_so():
    y = np.random.default_rng(10).normal(size=(2, 90))
    frame = {"g": np.repeat(["ash", "elm", "oak"], 30), "x": y[0], "y": y[1] + np.repeat([0, 1, 2], 30)}
    assert "joint test were not adjusted for multiple testing" in text_of(frame, models={"m": "y ~ g + x"})


def test_a_correlation_that_ranks_do_not_bear_out_says_so():
    x, y = np.random.default_rng(11).uniform(size=(2, 60))
    x[:4], y[:4], y[4:] = x[:4] - 2, y[:4] - 2, y[4:] - x[4:] / 4
    text = text_of(
        {"x": x, "y": y}, correlations={"c": {"variables": ["x", "y"]}}, standard_errors="classical"
    )
    printed = re.search(r"did not bear this out, rs = (−?\.\d+)", text)[1]
    assert abs(float(printed.replace("−", "-")) - spearmanr(x, y).statistic) < 0.0051


def test_a_cubic_that_levels_off_is_not_called_steepest_in_its_middle():
    x = np.linspace(0, 10, 200)
    y = 1000 - (10 - x) ** 3 + np.random.default_rng(12).normal(size=200)
    assert "at a generally decreasing rate" in text_of({"x": x, "y": y}, models={"m": "y ~ x + x^2 + x^3"})


def test_an_interaction_that_cannot_be_tested_is_not_called_nonsignificant():
    frame = pd.DataFrame(
        [(unit, g, dose) for unit in range(5) for g in "AB" for dose in "uvwxyz"],
        columns=["unit", "g", "dose"],
    )
    frame["y"] = np.random.default_rng(13).normal(size=60)
    model = {"formula": "y ~ g * dose", "cluster": "unit", "contrasts": [{"of": "g", "by": "dose"}]}
    text = text_of(frame, models={"m": model})
    assert "too few clusters to test the g × dose interaction" in text
    assert "interaction was not significant" not in text


def test_probabilities_do_not_rank_groups_against_the_odds_that_were_tested():
    random = np.random.default_rng(14)
    frame = pd.DataFrame({"g": np.repeat(["ash", "elm", "oak"], 1500), "x": random.normal(size=4500)})
    log_odds = np.where(frame.g == "ash", -2.5, -4.5 + 5 * frame.x)
    frame["y"] = (random.logistic(size=4500) < log_odds).astype(int)
    assert frame.groupby("g").y.mean().idxmin() == "ash"
    text = text_of(frame, models={"m": {"formula": "y ~ g * x", "family": "logistic"}})
    assert re.search(r"averaged over x, the odds differed by g, [^A-Za-z]*p < \.001\.", text)


def test_a_drift_that_two_series_share_is_not_called_a_link_between_their_changes():
    x, y = (1 + np.random.default_rng(15).normal(size=(2, 60)) * 1.5).cumsum(axis=1)
    text = text_of(
        {"week": np.arange(60), "x": x, "y": y}, models={"m": {"formula": "y ~ x", "time": "week"}}
    )
    assert "x correlated with time" in text
    assert "mainly reflect changes" not in text
