"""What a reader could not tell from the findings alone."""

import re

import numpy as np
import pandas as pd
from pytest import approx
from scipy.stats import kruskal
from small_studies import dataset, results_of, text_of
from statsmodels.formula.api import mnlogit, ols

from reportgen.cli import run


def test_sphericity_is_not_claimed_of_a_factor_that_units_are_nested_in():
    frame = pd.DataFrame(
        [(drug, subject, time) for drug in "ABC" for subject in range(8) for time in "XYZ"],
        columns=["drug", "subject", "time"],
    )
    random = np.random.default_rng(1)
    frame["y"] = np.repeat(random.normal(size=24), 3) + random.normal(size=72)
    assert "sphericity for time." in text_of(frame, models={"m": "y ~ drug * time + (1 | drug:subject)"})


def test_random_effects_at_the_means_are_those_of_the_centred_model():
    random, unit = np.random.default_rng(2), np.repeat(np.arange(40), 12)
    frame = pd.DataFrame({"school": unit, "x": random.normal(5, 1, 480), "z": random.normal(-4, 1, 480)})
    own = random.normal(size=(3, 40))[:, unit]
    frame["y"] = 2 * own[0] + own[1] * (frame.x - 5) + own[2] * (frame.z + 4) + random.normal(size=480)
    centred = frame.assign(x=frame.x - frame.x.mean(), z=frame.z - frame.z.mean())
    raw, moved = (
        results_of(each, models={"m": "y ~ x + z + (x + z | school)"}).models["m"]
        for each in (frame, centred)
    )
    assert raw.recentered.random["school"].sd == approx(moved.random["school"].sd, rel=1e-3)
    assert raw.recentered.random["school"].correlations == approx(
        moved.random["school"].correlations, abs=1e-3
    )


def test_a_reversal_in_one_equation_of_a_multinomial_model_is_told():
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"z": random.normal(size=600)})
    frame["x"] = frame.z + random.normal(size=600) / 2
    scores = np.column_stack([np.zeros(600), frame.x - 3 * frame.z, np.zeros(600)])
    frame["code"] = (scores + random.gumbel(size=(600, 3))).argmax(axis=1)
    frame["y"] = frame.code.map(dict(enumerate(["ash", "elm", "oak"])))
    alone = np.exp(mnlogit("code ~ x", frame).fit(disp=False).params.loc["x", 0])
    text = text_of(frame, models={"m": {"formula": "y ~ x + z", "family": "multinomial"}})
    assert f"rather than “ash” decreased with x, OR = {alone:.2f}" in text


def test_a_slope_that_one_row_makes_is_told_although_it_is_not_significant():
    random = np.random.default_rng(4)
    frame = pd.DataFrame({"x": [*random.normal(size=39), 7], "y": [*random.normal(size=39), 12]})
    without = ols("y ~ x", frame[:39]).fit().params.x
    text = text_of(frame, models={"m": "y ~ x"}).replace("−", "-")
    assert f"without the one influential observation, b = {without:.2f}" in text
    assert "became significant" not in text


def test_compared_models_are_told_apart_by_their_terms():
    cars, comparisons = dataset("mtcars"), {"c": {"models": ["linear", "power"]}}
    text = text_of(cars, models={"linear": "mpg ~ hp", "power": "ln(mpg) ~ ln(hp)"}, comparisons=comparisons)
    assert "The linear model regressed mpg on hp, and the power model regressed ln(mpg) on ln(hp)." in text
    models = {"linear": "mpg ~ wt + hp", "power": "mpg ~ wt + ln(hp)"}
    assert "Both included wt." in text_of(cars, models=models, comparisons=comparisons)


def test_changes_that_follow_each_other_are_beyond_first_order_errors():
    noise = np.random.default_rng(5).normal(size=60)
    changes = np.convolve(noise, np.ones(5), mode="valid")
    frame = {"year": np.arange(1950, 2006), "y": np.cumsum(changes)}
    assert "remained autocorrelated" in text_of(frame, models={"m": {"formula": "y ~ year", "time": "year"}})


def test_a_refit_averages_over_the_rows_that_it_keeps():
    random = np.random.default_rng(6)
    frame = pd.DataFrame({"x": [*random.normal(size=39), 6]})
    frame["y"] = frame.x**2 + random.normal(size=40) - 60 * (frame.x == 6)
    refit = results_of(frame, models={"m": "y ~ x + x^2"}).models["m"].robustness["without_influential"]
    kept = frame.drop(index=[case - 1 for case in refit.cases_removed])
    _, b, square = ols("y ~ x + I(x**2)", kept).fit().params
    assert refit.effects["x"].estimate == approx(b + 2 * square * kept.x.mean())


def test_the_loss_of_each_arm_is_given():
    frame = pd.DataFrame({"arm": np.repeat(["drug", "placebo"], 100)})
    frame["y"] = np.random.default_rng(7).normal(size=200)
    frame.loc[:39, "y"] = frame.loc[190:, "y"] = np.nan
    text = text_of(frame, models={"m": {"formula": "y ~ arm", "focus": "arm"}})
    assert "missing data was 40.0% in the drug group and 10.0% in the placebo group." in text


def test_rows_of_commas_among_the_data_are_reported(tmp_path, capsys):
    rows = [f"{x},{x % 7}" for x in range(30)]
    (tmp_path / "d.csv").write_text("\n".join([",", "x,y", *rows[:9], ",", ",", *rows[9:], ",", ","]))
    (tmp_path / "s.yaml").write_text("data: d.csv\nmodels: {m: y ~ x}")
    run(["build", str(tmp_path / "s.yaml"), "--format", "md", "--out", str(tmp_path / "out")])
    assert "Skipped 2 rows of d.csv with no value" in "".join(capsys.readouterr())


def test_an_interaction_that_stands_in_for_a_curve_is_lost_in_the_refit():
    x, other, noise = np.random.default_rng(8).normal(size=(3, 300))
    frame = pd.DataFrame({"x": x, "z": x + other, "y": x**2 + noise})
    assert ols("y ~ x * z + I(x**2)", frame).fit().pvalues["x:z"] > 0.05
    text = text_of(frame, models={"m": "y ~ x * z"})
    assert re.search("x × z interaction lost significance after adding a quadratic term for x", text)


def test_ranks_are_tested_where_a_long_tail_hides_a_difference():
    random = np.random.default_rng(9)
    frame = pd.DataFrame({"g": np.repeat(["ash", "elm"], 40), "y": np.round(random.lognormal(size=80), 1)})
    frame.loc[40:, "y"] += 1
    frame.loc[0, "y"] = 90
    spec = {"variables": {"g": {}, "y": {}}, "descriptives": {"by": "g", "tests": True}}
    assert results_of(frame, **spec).descriptives["y"].rank_test.p == approx(
        kruskal(frame.y[:40], frame.y[40:]).pvalue
    )
    assert "the means did not differ significantly, the ranks did" in text_of(frame, **spec)


def test_a_first_step_that_the_later_ones_explain_is_told():
    z, other, noise = np.random.default_rng(10).normal(size=(3, 80))
    models = {"one": "y ~ x", "two": "y ~ x + z"}
    frame = {"x": z + other, "z": z, "y": 2 * z + noise}
    text = text_of(frame, models=models, comparisons={"c": {"models": list(models)}})
    assert "The association with x was significant in Step 1, but no longer in Step 2." in text


def test_slopes_within_units_are_those_of_fixed_effects():
    random, unit = np.random.default_rng(11), np.repeat(np.arange(30), 8)
    level = random.normal(size=30)[unit]
    frame = pd.DataFrame({"school": unit, "z": level + random.normal(size=240)})
    frame["x"] = frame.z + 2 * level + random.normal(size=240)
    frame["y"] = frame.z + 4 * level + random.normal(size=240)
    model = {"formula": "y ~ x + z", "cluster": "school", "focus": "x"}
    refit = results_of(frame, models={"m": model}).models["m"].robustness["within_units"]
    assert refit.effects["x"].estimate == approx(ols("y ~ x + z + C(school)", frame).fit().params.x)


def test_the_order_of_the_rows_does_not_choose_the_most_influential():
    frame = pd.DataFrame({"g": np.repeat(["ash", "elm", "oak"], [2, 12, 12])})
    frame["y"] = [-3, 3, *np.random.default_rng(12).normal(size=24) * 3]
    one, other = (
        results_of(each, models={"m": "y ~ g"}).models["m"].robustness["without_most_influential"]
        for each in (frame, frame[::-1])
    )
    assert one.effects["g"].test.p == approx(other.effects["g"].test.p)


def test_a_yes_no_predictor_within_another_is_pointed_out():
    random = np.random.default_rng(13)
    frame = pd.DataFrame({"smoking": np.repeat([0, 1, 1], 40), "snuff": np.repeat([0, 0, 1], 40)})
    frame["y"] = frame.smoking + random.normal(size=120)
    assert "Snuff occurred only together with smoking" in text_of(frame, models={"m": "y ~ smoking + snuff"})


def test_a_crude_odds_ratio_does_not_depend_on_how_trials_are_grouped():
    cells = pd.DataFrame({"g": ["ash", "elm"] * 4, "age": np.repeat([20, 40, 60, 80], 2), "n": 100})
    cells["y"] = [2, 3, 11, 15, 48, 57, 88, 91]
    model = {"formula": "y ~ g + age", "family": "logistic", "trials": "n", "crude": True}
    table = cells.assign(missed=cells.n - cells.y).groupby("g")[["y", "missed"]].sum()
    found = results_of(cells, models={"m": model}).models["m"].crude["g[elm]"]
    assert found.se == approx((1 / table).to_numpy().sum() ** 0.5)


def test_a_predictor_that_follows_time_gets_a_caution():
    one, other = np.random.default_rng(14).normal(size=(2, 80))
    frame = {"month": np.arange(80), "x": np.arange(80) / 10 + one / 2, "y": np.arange(80) / 10 + other}
    assert "x correlated with time" in text_of(frame, models={"m": {"formula": "y ~ x", "time": "month"}})
    assert "with time" not in text_of(frame, models={"m": {"formula": "y ~ x + month", "time": "month"}})
