"""A note, a figure or a pronoun must be true of what stands beside it."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from reports import exhibits
from scipy import signal
from small_studies import dataset, results_of, tables_of, text_of
from statsmodels.formula.api import logit, ols

import reportgen
from reportgen.document.nodes import Figure, plain_text
from reportgen.figures.plot import Points, Traces


def main_figure(frame, model, **spec):
    draft = reportgen.build({"models": {"m": model}, **spec}, pd.DataFrame(frame))._renderer.draft()
    note = next(plain_text(each.note) for each in exhibits(draft.document, Figure) if each.anchor == "m-fit")
    return draft.plots["m-fit"].panels, note


def layers_of(panel, kind):
    return [layer for layer in panel.layers if isinstance(layer, kind)]


def test_an_average_beside_elasticities_is_an_elasticity():
    jobs = dataset("prestige")
    theirs = ols("np.log(prestige) ~ np.log(income) + I(np.log(income) ** 2)", jobs).fit().params.to_numpy()
    table = tables_of(jobs, models={"m": "ln(prestige) ~ ln(income) + ln(income)^2"})["Table 2"]
    average = theirs[1] + 2 * theirs[2] * np.log(jobs.income).mean()
    # Its table is centred at the mean, where the slope is the average one.
    assert float(table.set_index("Predictor").loc["ln(income)", "b"]) == approx(average, abs=0.005)
    table = tables_of(
        jobs.assign(income=jobs.income / 5000), models={"m": "ln(prestige) ~ ln(income) + ln(income)^2"}
    )
    assert float(table["Table 2"].b.iloc[-1]) == approx(average, abs=0.005)


def test_the_axis_of_a_rare_event_reaches_every_point():
    events = [10, 12, 9, 11, 200, 10, 13, 8, 12, 10] * 3
    frame = {"x": np.arange(30), "events": events, "n": [1000, 4000, 2000] * 10}
    (panel,), note = main_figure(frame, {"formula": "events ~ x", "family": "logistic", "trials": "n"})
    assert panel.y.limits[1] > 0.2
    assert "they rest on 1,000 to 4,000 trials each" in note


def test_lines_are_drawn_for_the_units_that_have_one():
    random, unit = np.random.default_rng(1), np.repeat(np.arange(300), 2)
    moved = np.where((unit < 20) & (np.arange(600) % 2 == 1), "after", "before")
    frame = {"id": unit, "g": moved, "y": random.normal(size=300)[unit] + random.normal(size=600)}
    (panel,), note = main_figure(frame, "y ~ g + (1 | id)")
    assert len(np.unique(layers_of(panel, Traces)[0].unit)) == 20
    assert "the 20 of the 300 that have enough values for a line are drawn" in note


def test_rows_are_drawn_where_most_units_have_only_one():
    random, unit = np.random.default_rng(1), np.concatenate([np.arange(60), np.repeat(np.arange(60, 80), 5)])
    frame = {
        "school": unit,
        "x": random.normal(size=160),
        "y": random.normal(size=80)[unit] + random.normal(size=160),
    }
    (panel,), note = main_figure(frame, "y ~ x + (1 | school)")
    assert len(layers_of(panel, Points)[0].x) == 160
    assert note.startswith("Points are individual observations.")


def test_no_pronoun_follows_a_sentence_about_one_category():
    random = np.random.default_rng(2)
    x, noise = random.normal(size=(2, 300))
    choice = np.array(["a", "b", "c"])[
        (np.outer(x, [0, 1, -1]) + random.gumbel(size=(300, 3))).argmax(axis=1)
    ]
    model = {"formula": "choice ~ x + noise", "family": "multinomial"}
    text = text_of({"choice": choice, "x": x, "noise": noise}, models={"m": model})
    assert "Choice was not significantly associated with noise" in text


def test_a_difference_that_is_not_significant_is_not_called_reversed():
    jobs = dataset("prestige").dropna()
    text = text_of(jobs, models={"m": {"formula": "prestige ~ income * type + education", "focus": ["type"]}})
    assert "Adjustment changed the order by type" in text
    assert "reversed" not in text


def test_proportional_odds_that_cannot_be_checked_are_said_to_be():
    frame = {"g": ["a"] * 30 + ["b"] * 30, "y": [1, 2] * 14 + [3, 3] + [1, 2] * 14 + [2, 3]}
    sentence, model = "could not be checked by separate fits", {"formula": "y ~ g", "family": "ordinal"}
    assert sentence in text_of(frame, models={"m": model})
    assert sentence not in text_of(
        dataset("wine")[["rating", "contact"]], models={"m": model | {"formula": "rating ~ contact"}}
    )


def test_correlations_in_groups_name_the_strongest_and_those_that_turn():
    random, sign = np.random.default_rng(1), np.repeat([1, -1], 60)
    a, c = random.normal(size=(2, 120))
    frame = {"a": a, "b": sign * a + random.normal(size=120), "c": c, "g": np.where(sign > 0, "men", "women")}
    text = text_of(frame, correlations={"r": {"variables": ["a", "b", "c"], "by": "g"}})
    assert "For men, the strongest was between a and b" in text
    assert "between a and b was positive for men" in text
    assert "and negative for women" in text


def test_unadjusted_curves_are_centred_as_the_note_says():
    births, model = dataset("birthwt"), {"family": "logistic", "crude": True, "inference": "wald"}
    table = tables_of(births, models={"m": {"formula": "low ~ age + age^2 + smoke", **model}})["Table 2"]
    theirs = logit("low ~ center(age) + I(center(age) ** 2)", births).fit(disp=False).params["center(age)"]
    assert float(table["Unadjusted: OR"][0]) == approx(np.exp(theirs), abs=0.005)


def test_a_number_with_a_random_slope_is_centred_in_the_table():
    sleep = dataset("sleepstudy").assign(age=lambda d: d.Days + 20, g=lambda d: d.Subject % 2)
    table = tables_of(sleep, models={"m": "Reaction ~ age * g + (1 + age | Subject)"})["Table 2"]
    labels = " ".join(table.Predictor)
    assert "at mean age" in labels
    assert "at age = 0" not in labels


def test_effects_that_nearly_tie_are_not_ranked():
    random, g = np.random.default_rng(1), np.repeat(["north", "south", "west"], 100)
    x, noise = np.tile(random.normal(size=(2, 100)), 3)
    frame = {"x": x, "region": g, "y": x * np.repeat([2, 2.02, 0.5], 100) + noise}
    text = text_of(frame, models={"m": "y ~ x * region"})
    assert "it was weakest in the west" in text


def test_an_adjusted_geometric_mean_stands_beside_the_observed_one():
    jobs = dataset("duncan")
    table = tables_of(jobs, models={"m": {"formula": "ln(income) ~ type + education", "focus": "type"}})[
        "Table 2"
    ]
    theirs = np.exp(np.log(jobs.income).groupby(jobs.type).mean())
    assert table["Observed: Geometric M"].astype(float).tolist() == approx(theirs.tolist(), abs=0.005)


def test_rates_are_for_the_step_of_their_exposure():
    claims = dataset("insurance")[["Claims", "Holders", "Age"]]
    spec = {
        "variables": {"Holders": {"label": "policyholders", "per": 1000}},
        "models": {"m": {"formula": "Claims ~ Age", "family": "poisson", "exposure": "Holders"}},
    }
    totals = claims.groupby("Age").sum()
    rates = results_of(claims, **spec).models["m"].marginal_means["Age"]
    assert {key: each.estimate for key, each in rates.items()} == approx(
        dict(1000 * totals.Claims / totals.Holders)
    )
    assert "rates are per 1,000 policyholders" in text_of(claims, **spec)
    (panel,), _ = main_figure(claims, spec["models"]["m"], variables=spec["variables"])
    assert layers_of(panel, Points)[0].y.max() == approx((1000 * claims.Claims / claims.Holders).max())


@pytest.mark.parametrize("carry_over", [0, 0.8])
def test_residuals_that_carry_over_within_units_get_a_caution(carry_over):
    random = np.random.default_rng(1)
    errors = signal.lfilter([1], [1, -carry_over], random.normal(size=(20, 15))) + random.normal(size=(20, 1))
    firm, year = np.divmod(np.arange(300), 15)
    frame = pd.DataFrame(
        {"firm": firm, "year": 2000 + year, "x": random.normal(size=300), "y": errors.ravel()}
    )
    text = text_of(frame.sample(frac=1, random_state=1), models={"m": "y ~ x + (1 | firm)"})
    assert ("Within firms, the residuals at successive times were correlated" in text) == bool(carry_over)


def test_a_mediator_that_nearly_repeats_the_predictor_gets_a_caution():
    x, small, y = np.random.default_rng(1).normal(size=(3, 100))
    spec = {"mediations": {"m": {"x": "x", "mediators": "m", "y": "y", "bootstrap": 1000}}}
    frame = {"x": x, "m": x + 0.2 * small, "y": y}
    (notice,) = (each for each in results_of(frame, **spec).notices if each.code == "collinearity")
    assert notice.value == approx(1 / (1 - np.corrcoef(x, frame["m"])[0, 1] ** 2))
    assert "their separate paths are imprecise" in text_of(frame, **spec)


def test_a_predicted_probability_is_not_called_a_value():
    model = {"formula": "low ~ lwt", "family": "logistic", "predict": [{"lwt": 120}]}
    assert "the predicted probability of low was" in text_of(dataset("birthwt"), models={"m": model})


def test_the_levels_of_a_count_take_its_noun():
    variables = {"cyl": {"label": "number of cylinders", "levels": [4, 6, 8]}}
    text = text_of(dataset("mtcars"), variables=variables, models={"m": "mpg ~ cyl"})
    assert "those with 6 cylinders" in text


def test_the_trials_behind_the_points_are_those_of_the_rows_drawn():
    frame = {"x": [*range(30), np.nan], "events": [3, 9, 5] * 10 + [1], "n": [10, 40, 20] * 10 + [900]}
    _, note = main_figure(frame, {"formula": "events ~ x", "family": "logistic", "trials": "n"})
    assert "they rest on 10 to 40 trials each" in note


def test_adjusted_points_allow_for_an_interaction_with_a_predictor_that_is_not_shown():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"x": random.normal(size=80), "z": random.normal(3, 1, 80), "w": random.normal(size=80)}
    )
    frame["y"] = 3 * frame.x * frame.z + frame.x * frame.w + random.normal(size=80)
    theirs = ols("y ~ x * z + x * w", frame).fit()
    expected = theirs.predict(frame.assign(w=frame.w.mean())) + theirs.resid
    (panel,), _ = main_figure(frame, "y ~ x * w + x * z")
    assert np.sort(layers_of(panel, Points)[0].y) == approx(np.sort(expected))


def test_a_units_line_is_fitted_on_the_scale_of_the_model():
    random, unit = np.random.default_rng(0), np.repeat(np.arange(8), 30)
    x = np.exp(random.normal(size=240) * 2)
    frame = pd.DataFrame({"id": unit, "x": x, "y": x**0.7 * np.exp(unit / 4 + random.normal(0, 0.1, 240))})
    (panel,), _ = main_figure(frame, "ln(y) ~ ln(x) + (1 | id)")
    (traces,) = layers_of(panel, Traces)
    theirs = ols("np.log(y) ~ np.log(x)", frame[frame.id == 0]).fit()
    own = traces.unit == 0
    assert np.log(traces.y[own]) == approx(theirs.predict(pd.DataFrame({"x": traces.x[own]})).to_numpy())


def test_a_table_by_clustered_groups_counts_the_rows_too():
    room = np.repeat(np.arange(6), [4, 5, 6, 3, 4, 7])
    frame = {"room": room, "g": np.where(room < 3, "a", "b"), "y": np.random.default_rng(0).normal(size=29)}
    spec = {"descriptives": {"by": "g", "variables": ["y"]}, "models": {"m": "y ~ g + (1 | room)"}}
    assert tables_of(frame, **spec)["Table 1"].iloc[0].tolist()[1:4] == ["15", "14", "29"]


def test_points_that_coincide_are_jittered_and_the_note_says_so():
    random = np.random.default_rng(0)
    x = random.integers(1, 6, 200)
    (panel,), note = main_figure({"x": x, "y": x + random.integers(0, 4, 200)}, "y ~ x")
    assert layers_of(panel, Points)[0].tied
    assert "jittered" in note


def test_a_logistic_curve_has_the_observed_proportions_beside_it():
    x = np.repeat([1.0, 2, 3, 4], 40)
    y = np.concatenate([np.arange(40) < count for count in (4, 16, 12, 30)]).astype(int)
    (panel,), _ = main_figure({"x": x, "y": y}, {"formula": "y ~ x", "family": "logistic"})
    assert layers_of(panel, Points)[0].y == approx([0.1, 0.4, 0.3, 0.75])


def test_a_three_way_design_tabulates_its_cells():
    frame = pd.DataFrame([(a, b, c) for a in "ab" for b in "cd" for c in "ef"] * 5, columns=list("uvw"))
    frame["y"] = 9 * (frame.sum(axis=1) == "bdf") + np.random.default_rng(0).normal(size=40)
    table = tables_of(frame, models={"m": "y ~ u * v * w"})["Table 3"]
    assert [float(each.replace("−", "-")) for each in table["M"] if each] == approx(
        frame.groupby(list("uvw")).y.mean().tolist(), abs=0.005
    )
