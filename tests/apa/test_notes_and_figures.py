"""A note, a figure or a pronoun must be true of what stands beside it."""

import numpy as np
import pandas as pd
from pytest import approx
from reports import exhibits
from small_studies import dataset, tables_of, text_of
from statsmodels.formula.api import ols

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
    assert "20 of the 300 are drawn" in note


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
    assert "changed sign with adjustment" in text
    assert "reversed" not in text


def test_proportional_odds_that_cannot_be_checked_are_said_to_be():
    frame = {"g": ["a"] * 30 + ["b"] * 30, "y": [1, 2, 3] * 10 + [2, 3, 4] * 10}
    sentence, model = "too sparse in some categories", {"formula": "y ~ g", "family": "ordinal"}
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
