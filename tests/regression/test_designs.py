"""What follows from how the data were gathered: grouped trials, pairs, cases and controls, and rows that lie apart."""

import re

import numpy as np
import pandas as pd
from pytest import approx
from small_studies import dataset, refusal_of, results_of, tables_of, text_of
from statsmodels.formula.api import logit, mnlogit, ols
from statsmodels.miscmodels.ordinal_model import OrderedModel


def test_grouped_trials_have_the_effects_of_their_single_rows():
    random = np.random.default_rng(1)
    rows = pd.DataFrame({"x": random.binomial(6, 0.3, 2000), "g": random.binomial(1, 0.2, 2000)})
    rows["y"] = random.binomial(1, 1 / (1 + np.exp(1 - 0.2 * rows.x - 0.4 * rows.x * rows.g)))
    grouped = rows.groupby(["x", "g"]).y.agg(y="sum", n="size").reset_index()
    model = {"formula": "y ~ x * g", "family": "logistic", "trials": "n"}
    effects = results_of(grouped, models={"m": model}).models["m"].effects
    b = logit("y ~ x * g", rows).fit(disp=False).params
    assert effects["x"].estimate == approx(b["x"] + b["x:g"] * rows.g.mean())
    assert effects["g"].estimate == approx(b["g"] + b["x:g"] * rows.x.mean())


def test_a_paired_design_has_the_d_of_its_differences():
    random = np.random.default_rng(2)
    before = random.normal(size=15)
    change = random.normal(0.5, 0.4, size=15)
    frame = {"id": [*range(15)] * 2, "g": ["a"] * 15 + ["b"] * 15, "y": [*before, *(before + change)]}
    spec = {"models": {"m": "y ~ g + (1 | id)"}}
    assert f"dz = {change.mean() / change.std(ddof=1):.2f}" in text_of(frame, **spec)
    assert "paired-samples t test compared y by g" in text_of(frame, **spec)
    assert "dz" not in text_of(pd.DataFrame(frame)[1:], **spec)


def test_a_ranking_is_repeated_without_influential_rows():
    x = np.array([*np.linspace(1, 5, 29), 20])
    frame = pd.DataFrame({"x": x, "y": np.minimum(x, 6) + np.random.default_rng(3).normal(0, 0.2, 30)})
    spec = {
        "models": {"line": "y ~ x", "bent": "y ~ ln(x)"},
        "comparisons": {"c": {"models": ["line", "bent"]}},
    }
    line, bent = (ols(formula, frame[:29]).fit().aic for formula in ("y ~ x", "y ~ np.log(x)"))
    assert results_of(frame, **spec).comparisons["c"].best == "bent"
    assert (
        f"line model instead had the lowest AICc, ahead of the bent model, ΔAICc = {bent - line:.2f}"
        in text_of(frame, **spec)
    )


def test_a_mixed_model_that_pools_very_unequal_spread_says_so():
    random, (unit, dose) = np.random.default_rng(4), np.divmod(np.arange(200), 4)
    noise, own = random.normal(size=200), random.normal(size=50)[unit]

    def codes(y):
        frame = {"id": unit, "dose": np.array([*"abcd"])[dose], "y": y}
        return [each.code for each in results_of(frame, models={"m": "y ~ dose + (1 | id)"}).notices]

    assert "heteroscedasticity" in codes(own + noise * 3.0**dose)
    assert "heteroscedasticity" not in codes(own + noise)


def test_a_case_control_study_has_no_risks():
    model = {"formula": "low ~ smoke + age", "family": "logistic", "focus": "smoke"}
    usual, sampled = (
        text_of(dataset("birthwt"), models={"m": model | {"case_control": each}}) for each in (False, True)
    )
    assert "adjusted probability" in usual
    assert "59 cases and 130 controls" in sampled
    assert not re.search("probability|rate of", sampled)
    asked = model | {"case_control": True, "predict": [{"smoke": 1, "age": 20}]}
    assert "are no risks" in refusal_of(dataset("birthwt"), models={"m": asked})


def test_steps_that_share_a_line_share_its_scale():
    random = np.random.default_rng(5)
    x = random.uniform(0, 30, 300)
    z = 0.02 * x**2 + random.normal(size=300)
    frame = pd.DataFrame({"x": x, "z": z, "y": z + 0.002 * x**2 + random.normal(size=300) / 5})
    models = {"one": "y ~ x + x^2", "two": "y ~ x + x^2 + z"}
    table = tables_of(frame, models=models, comparisons={"c": {"models": list(models)}})["Table 2"]
    (line,) = (
        " ".join(row) for row in table.reset_index().astype(str).to_numpy() if "/ 10)" in " ".join(row)
    )
    for formula in ("y ~ x + I(x**2)", "y ~ x + I(x**2) + z"):
        assert f"{100 * ols(formula, frame.assign(x=x - x.mean())).fit().params.iloc[2]:.2f}" in line


def test_only_the_group_that_lies_apart_is_said_to_be_extrapolated():
    random, g = np.random.default_rng(6), np.repeat(["ash", "elm", "oak"], [60, 60, 15])
    x = np.where(g == "oak", 1, 5) * random.uniform(1, 9, 135)
    frame = {"g": g, "x": x, "y": x + random.normal(size=135)}
    assert "In the oak group, x was never above the mean of the whole sample, so" in text_of(
        frame, models={"m": "y ~ g + x"}
    )


def test_two_rows_in_a_cell_say_nothing_about_spread():
    cells = np.arange(48) // 2
    frame = {"a": np.array([*"pqrs"])[cells % 4], "b": np.array([*"uvwxyz"])[cells // 4]}
    for seed in range(3):
        y = np.random.default_rng(seed).normal(size=48)
        assert results_of(frame | {"y": y}, models={"m": "y ~ a * b"}).models["m"].inference == "t"


def test_a_curve_that_turns_is_not_averaged_at_each_value_of_its_moderator():
    x, w, noise = np.random.default_rng(7).normal(size=(3, 300))
    text = text_of({"x": x, "w": w, "y": x * w - x**2 + noise / 5}, models={"m": "y ~ x * w + x^2"})
    assert "along a curve whose slope depended on w" in text
    assert not re.search(r"y \w+creased with x|association was not significant", text)


def test_a_last_step_that_adds_nothing_does_not_hide_a_finding():
    random = np.random.default_rng(8)
    x, noise = random.normal(size=(2, 100))
    frame = pd.DataFrame({"x": x, "z": x + random.normal(size=100) / 20, "y": x / 2 + noise})
    spec = {"models": {"one": "y ~ x", "two": "y ~ x + z"}, "comparisons": {"c": {"models": ["one", "two"]}}}
    assert f"In Step 1, y increased with x, b1 = {ols('y ~ x', frame).fit().params.x:.2f}" in text_of(
        frame, **spec
    )


def test_a_mediation_tells_of_a_curved_path_and_an_influential_row():
    x, first, second = np.random.default_rng(9).normal(size=(3, 200))
    spec = {"mediations": {"m": {"x": "x", "mediators": "m", "y": "y", "bootstrap": 1000}}}

    def text(x, m):
        return text_of({"x": x, "m": m, "y": m + second}, **spec)

    assert not re.search("curvature|influence", text(x, x + first))
    assert "curvature in the path from x to m" in text(x, x + x**2 + first)
    x, m = np.array([12, *x[1:]]), np.array([-9, *(x + first)[1:]])
    rest = pd.DataFrame({"x": x, "m": m, "y": m + second})[1:]
    a, b = ols("m ~ x", rest).fit().params, ols("y ~ x + m", rest).fit().params
    refit = results_of({"x": x, "m": m, "y": m + second}, **spec).mediations["m"].without_influential
    assert (refit.total_indirect, refit.direct) == approx((a["x"] * b["m"], b["x"]))
    assert f"without that case, the indirect effect was {a['x'] * b['m']:.2f}" in text(x, m)


def test_centred_thresholds_go_with_the_centred_coefficients():
    random = np.random.default_rng(10)
    x, w = 10 + random.normal(size=(2, 300))
    frame = pd.DataFrame({"x": x, "w": w, "y": np.digitize(x + w + random.logistic(size=300), [19, 21])})
    model = {"formula": "y ~ x * w", "family": "ordinal"}
    moved = results_of(frame, models={"m": model}).models["m"].recentered
    columns = np.column_stack([x - x.mean(), w - w.mean(), (x - x.mean()) * (w - w.mean())])
    theirs = OrderedModel(frame.y, columns, distr="logit").fit(method="bfgs", disp=False)
    expected = theirs.model.transform_threshold_params(theirs.params)[1:-1]
    assert [each.estimate for each in moved.thresholds] == approx(list(expected), abs=1e-3)


def test_a_joint_test_that_no_equation_explains_names_its_pair():
    random = np.random.default_rng(11)
    y = np.repeat(["a", "b", "c"], [15, 200, 200])
    frame = pd.DataFrame({"y": y, "x": random.normal(size=415) + 0.2 * (y == "b") - 0.2 * (y == "c")})
    b, c = mnlogit("code ~ x", frame.assign(code=pd.factorize(y)[0])).fit(disp=False).params.loc["x"]
    text = text_of(frame, models={"m": {"formula": "y ~ x", "family": "multinomial"}})
    assert f"“b” rather than “c” increased with x, OR = {np.exp(b - c):.2f}" in text


def test_trials_that_are_the_same_for_a_participant_are_all_counted():
    random, unit = np.random.default_rng(12), np.repeat(np.arange(30), 4)
    y = random.binomial(7, 1 / (1 + np.exp(random.normal(size=30)[unit])))
    frame = {"id": unit, "x": random.normal(size=120), "y": y, "n": np.full(120, 7)}
    model = {"formula": "y ~ x + (1 | id)", "family": "logistic", "trials": "n"}
    assert "840 trials in all" in text_of(frame, data={"id": "id"}, models={"m": model})


def test_random_intercepts_move_to_the_centre_with_the_fixed_one():
    sleep = dataset("sleepstudy").assign(t=lambda frame: frame.Days + 50)
    moved, centred = (
        results_of(sleep, models={"m": f"Reaction ~ {t} + {t}^2 + (1 + {t} | Subject)"}).models["m"]
        for t in ("t", "center(t)")
    )
    found, expected = moved.recentered.random["Subject"], centred.random["Subject"]
    assert found.sd["intercept"] == approx(expected.sd["intercept"], rel=1e-3)
    assert list(found.correlations.values()) == approx(list(expected.correlations.values()), abs=1e-3)
