import re

import numpy as np
import pandas
import pytest
from reports import drafted, example, exhibits, prose
from statsmodels.formula.api import logit, ols
from studies import ROOT

import reportgen
from reportgen.apa import model_names, wording
from reportgen.document.nodes import Table, plain_text


def text_of(frame, formula, variables=None, **keys):
    return prose(drafted({"variables": variables, "models": {"m": {"formula": formula, **keys}}}, frame))


def test_the_memory_report_gives_the_published_numbers():
    text = prose(example("memory").draft().document)
    for expected in (
        "r(4) = −.83, p = .039, 95% CI [−.98, −.07]",
        "b0 = 5.86 cm, 95% CI [3.10, 8.62]",
        "b1 = −0.26 cm per s, 95% CI [−0.49, −0.02], t(4) = −3.03, p = .039",
        "R2 = .70",
        "adjusted R2 = .62, F(1, 4) = 9.20",
        "37.9% per doubling, 95% CI [17.4%, 53.4%]",
        "(ΔAICc = 1.62) was within 2 units",
        "p = .161",
    ):
        assert expected in text


def test_a_nonsignificant_result_is_not_called_an_absence():
    x = np.arange(-10.0, 11)
    spec = {"correlations": {"r": {"variables": ["x", "y"]}}, "models": {"m": "y ~ x"}}
    text = prose(drafted(spec, pandas.DataFrame({"x": x, "y": x**2})))
    assert re.search(r"not [a-z ]*significant[a-z ]*, r\(19\) = \.00", text)
    assert "curvature in the association with x" in text
    assert not re.search("no (relation|association|effect of)|independent|unrelated", text)


def test_a_predictor_in_an_interaction_is_reported_on_average_and_never_at_zero(trial):
    theirs = ols("score ~ center(dose) * arm", trial).fit().params
    text = text_of(trial, "score ~ dose * arm")
    assert re.search(rf"[Aa]verage[^.]* higher [^=]*= {theirs['arm[T.drug]']:.2f}", text)
    assert not re.search(r"(was|of|at) 0\b(?!\.)", text)


def test_the_intercept_of_a_log_model_is_not_placed_at_zero(trial):
    assert not re.search(r"\b0 mg", text_of(trial, "score ~ ln(dose)", {"dose": {"unit": "mg"}}))


def test_a_change_follows_the_reference_level(trial):
    gap = trial.groupby("arm").score.mean().diff().iloc[1]
    usual, turned = (text_of(trial, "score ~ arm", {"arm": {"reference": r}}) for r in ("control", "drug"))
    assert re.search(rf"higher \w+ the drug group.* than \w+ the control group.* = {gap:.2f}", usual)
    assert re.search(rf"lower \w+ the control group.* than \w+ the drug group.* = −{gap:.2f}", turned)


def test_overdispersion_is_remedied_or_else_stands_beside_the_poisson_result(trial):
    assert re.search("overdispersion.*HC3", text_of(trial, "visits ~ dose", family="poisson"))
    model = {"formula": "visits ~ dose", "family": "poisson", "standard_errors": "classical"}
    document = drafted({"models": {"m": model}}, trial)
    assert re.search("overdispersed.*too narrow", prose(document))
    assert any("negative binomial" in str(table).lower() for table in exhibits(document, Table))


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"standard_errors": "hc3"}, "HC3"),
        ({"cluster": "ward"}, "jackknife"),
        ({"bootstrap": 500}, "500 bootstrap resamples"),
    ],
)
def test_the_analysis_paragraph_names_the_method(trial, keys, named):
    assert named in text_of(trial, "score ~ dose", **keys).partition("R2")[0]


def test_an_impossible_prediction_says_so(trial):
    text = text_of(trial, "score ~ age", {"score": {"range": [0, None]}}, predict=[{"age": -500}])
    assert "outside the possible range" in text


def test_cohen_s_labels_appear_only_on_request(trial):
    spec = {"correlations": {"r": {"variables": ["age", "score"]}}}
    assert "effect" not in prose(drafted(spec, trial))
    assert "Cohen’s conventions" in prose(drafted(spec | {"report": {"effect_labels": "cohen"}}, trial))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("soil pH by depth in cm", "Soil pH by Depth in cm"),
        ("the models of well-being", "The Models of Well-Being"),
        ("wins by on-base rate and out-of-pocket cost", "Wins by On-Base Rate and Out-of-Pocket Cost"),
        ("x1 with ln(dose)", "x1 With ln(Dose)"),
    ],
)
def test_title_case_spares_symbols_and_minor_words(text, title):
    assert plain_text(wording.title_case(text)) == title


@pytest.mark.parametrize(
    ("number", "unit", "text"),
    [
        ("1", "years", "1 year"),
        ("2.50", "year", "2.50 years"),
        ("−5", "$", "−$5"),
        ("1", "miles per hour", "1 mile per hour"),
    ],
)
def test_quantities(number, unit, text):
    assert wording.quantity(number, unit) == text


def test_the_largest_cook_s_distance_says_what_it_omits():
    def diagnostics_note(name):
        return plain_text(exhibits(example(name).draft().document, Table)[-1].note)

    assert re.search("4, the maximum omits .* leverage of 1", diagnostics_note("anscombe"))
    assert "omits" not in diagnostics_note("memory")


@pytest.mark.parametrize(("unit", "words"), [("cm", "in cm"), ("per 1,000", "per 1,000")])
def test_table_notes_name_the_unit(trial, unit, words):
    spec = {
        "variables": {"score": {"unit": unit}},
        "models": {"m": {"formula": "score ~ dose + arm", "show": "means_table"}},
    }
    notes = {table.anchor: plain_text(table.note) for table in exhibits(drafted(spec, trial), Table)}
    assert f"are {words}." in notes["m-coefficients"]
    assert f"are {words}." in notes["m-means"]


@pytest.mark.parametrize(
    ("model_id", "name"),
    [("log_time", "the log time model"), ("m", "the model"), ("m2", "Model 2"), ("step1", "Step 1")],
)
def test_default_model_names(model_id, name):
    assert model_names.in_text(model_id, None, alone=True) == name


def test_terms_beside_a_nonsignificant_interaction_get_their_average_tests(trial):
    theirs = ols("score ~ site / age", trial).fit()
    average = theirs.t_test([0, 0, 0, *trial.site.value_counts(normalize=True).sort_index()])
    text = text_of(trial, "score ~ age * site")
    assert re.search("(not|no) significant.*interaction|interaction was not significant", text)
    assert re.search(rf"increased with age[^(]*t\(114\) = {average.tvalue.item():.2f}", text)


def test_a_simple_slope_says_where_other_moderators_are_held(trial):
    text = text_of(trial, "score ~ dose * arm * site", simple_slopes=[{"of": "dose", "by": "arm"}])
    assert re.search(r"= −0\.04.*simple effects are averaged over site", text)


def test_a_correlation_with_a_factor_gives_its_direction_in_text_and_figure(trial):
    draft = reportgen.build({"correlations": {"r": {"variables": ["score", "arm"]}}}, trial)._renderer.draft()
    assert "Score and arm (drug vs. control) were positively correlated" in prose(draft.document)
    (panel,) = next(iter(draft.plots.values())).panels
    assert panel.y.categories == ("Drug", "Control")  # from the top down
    assert np.corrcoef(panel.layers[0].x, panel.layers[0].y)[0, 1] < 0


def test_a_plot_of_estimates_shows_average_effects(trial):
    model = {"formula": "relapse ~ age * arm + dose + noise", "family": "logistic", "inference": "wald"}
    (panel,) = reportgen.build({"models": {"m": model}}, trial)._renderer.draft().plots["m-fit"].panels
    (row,) = (i for i, name in enumerate(panel.y.categories) if "drug" in name.lower() and "×" not in name)
    theirs = logit("relapse ~ center(age) * arm + dose + noise", trial).fit(disp=False)
    limits = panel.layers[-1].low[row], panel.layers[-1].high[row]
    assert limits == pytest.approx(np.exp(theirs.conf_int().loc["arm[T.drug]"].values))


def test_an_uncentered_polynomial_gives_its_slope_at_the_mean(trial):
    theirs = ols("score ~ c + I(c**2)", trial.assign(c=trial.age - trial.age.mean())).fit()
    said = f"average b = {theirs.params['c']:.2f}"
    assert said in text_of(trial, "score ~ age + age^2")


def test_simple_slopes_without_an_interaction_say_so(trial):
    text = text_of(trial, "score ~ age * site", simple_slopes=[{"of": "age", "by": "site"}])
    assert "do not show that" in text


def test_groups_compared_where_one_has_no_data_say_so(trial):
    apart = trial[(trial.arm == "control") | (trial.age < 36)]
    text = text_of(apart, "score ~ age * arm", simple_slopes=[{"of": "arm", "by": "age"}])
    assert "at high values (35)" in text
    assert "within the range that both compared groups cover" in text


def test_a_factor_within_participants_has_conditions(trial):
    spec = {"data": {"id": "ward"}, "models": {"m": {"formula": "score ~ arm", "cluster": "ward"}}}
    assert "the drug group" in prose(drafted(spec, trial))  # the wards have the arms in any shares
    crossed = trial.assign(arm=["control"] * 60 + ["drug"] * 60)
    assert re.search("the drug condition.* the control condition", prose(drafted(spec, crossed)))


def test_the_sample_counts_participants_before_and_after_exclusions(trial):
    spec = {
        "data": {"id": "subject", "aggregate": {"by": "subject"}},
        "exclude": [{"when": "subject == 3", "reason": "withdrew"}],
        "models": {"m": "score ~ age"},
    }
    text = prose(drafted(spec, trial.rename(columns={"ward": "subject"})))
    assert re.search(r"120 observations from 30 participants.*four.*\(withdrew\).*116.*29 participants", text)


def test_phi_on_a_sparse_table_gets_a_caution():
    frame = pandas.DataFrame({"a": [1] * 4 + [0] * 36, "b": [1, 0] * 20})
    text = prose(drafted({"correlations": {"r": {"variables": ["a", "b"], "method": "phi"}}}, frame))
    assert re.search("expected.* below 5", text)


def test_a_coefficient_that_is_not_interpreted_changes_no_conclusion(trial):
    report = reportgen.build({"models": {"m": "score ~ age * site"}}, trial)
    refit = report.results.models["m"].robustness["hc3"]
    headline = report.results.models["m"].coefficients["site[west]"]
    assert refit.coefficients["site[west]"].test.p < 0.05 < headline.test.p
    assert refit.changed == ()


def test_means_hold_a_logged_predictor_at_its_geometric_mean(trial):
    at = pandas.DataFrame({"dose": np.exp(np.log(trial.dose).mean()), "arm": ["control", "drug"]})
    means = (
        reportgen.build({"models": {"m": "score ~ ln(dose) + arm"}}, trial).results.models["m"].marginal_means
    )
    theirs = ols("score ~ np.log(dose) + arm", trial).fit().predict(at)
    assert [mean.estimate for mean in means["arm"].values()] == pytest.approx(list(theirs))


def test_the_highest_group_has_the_highest_mean():
    """Here the order of the standardised counts is not that of the averaged log counts."""
    report = reportgen.build(ROOT / "tests" / "gallery" / "negative_binomial.yaml")
    means = report.results.models["m"].marginal_means["Age"]
    assert max(means, key=lambda level: means[level].estimate) == "F2"
    assert not re.search(r"highest \w+ the (?!second)", prose(report._renderer.draft().document))


def test_a_difference_that_changes_sign_says_where():
    random = np.random.default_rng(5)
    frame = pandas.DataFrame({"age": random.uniform(20, 80, 300), "arm": ["drug", "placebo"] * 150})
    frame["pain"] = (frame.arm == "drug") * (frame.age - 72) + random.normal(0, 5, 300)
    b = ols("pain ~ arm * age", frame).fit().params
    crossing = -b["arm[T.placebo]"] / b["arm[T.placebo]:age"]
    assert f"changed sign where age was about {crossing:.0f}" in text_of(
        frame, "pain ~ arm * age", focus=["arm"]
    )


def test_several_outcomes_by_one_factor_share_a_table_of_means():
    random = np.random.default_rng(6)
    frame = pandas.DataFrame(random.normal(size=(30, 2)), columns=["speed", "errors"])
    frame["arm"] = ["drug", "placebo", "rest"] * 10
    spec = {"standard_errors": "classical", "models": {"m": "speed + errors ~ arm"}}
    line = " ".join(reportgen.build(spec, frame).printed_tables["Table 2"].iloc[1]).replace("−", "-")
    rested = frame.errors[frame.arm == "rest"]
    assert (
        f"{rested.mean():.2f} ({rested.std():.2f}) {ols('errors ~ arm', frame).fit().fvalue:.2f} 2, 27"
        in line
    )
