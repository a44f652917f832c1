import re

import numpy as np
import pandas
import pytest
from reports import drafted, example, exhibits, prose
from statsmodels.formula.api import ols

import reportgen
from reportgen.apa import wording
from reportgen.document.nodes import Table, plain_text


def text_of(frame, formula, variables=None, **keys):
    return prose(drafted({"variables": variables, "models": {"m": {"formula": formula, **keys}}}, frame))


def test_the_memory_report_gives_the_published_numbers():
    text = prose(example("memory").draft().document)
    for expected in (
        "r(4) = −.83, p = .039, 95% CI [−.98, −.07]",
        "b0 = 5.86, 95% CI [3.10, 8.62]",
        "b1 = −0.26, 95% CI [−0.49, −0.02], t(4) = −3.03, p = .039",
        "R2 = .70",
        "adjusted R2 = .62, F(1, 4) = 9.20",
        "each doubling of presentation time was associated with a decrease of 37.9% in position error, "
        "95% CI [17.4%, 53.4%]",
        "(ΔAICc = 1.62) was within 2 units",
        "without Observation 1, statistical significance was lost in the linear model (p = .161)",
    ):
        assert expected in text


def test_a_nonsignificant_result_is_not_called_an_absence():
    x = np.arange(-10.0, 11)
    spec = {"correlations": {"r": {"variables": ["x", "y"]}}, "models": {"m": "y ~ x"}}
    text = prose(drafted(spec, pandas.DataFrame({"x": x, "y": x**2})))
    assert "not statistically significant, r(19) = .00" in text
    assert "The residuals curved along x" in text
    assert not re.search("no (relation|association|effect)|independent|unrelated", text)


def test_a_lower_order_term_says_where_it_applies(trial):
    text = text_of(trial, "score ~ center(dose) * arm", {"dose": {"unit": "mg"}})
    assert f"When dose was at its mean ({trial.dose.mean() + 1e-9:.2f} mg), mean score was" in text
    assert "In the control group, " in text


def test_a_term_that_applies_outside_the_data_is_not_interpreted(trial):
    assert "applied when age was 0, which was outside the observed range" in text_of(
        trial, "score ~ age * arm"
    )


def test_the_intercept_of_a_log_model_is_at_one(trial):
    assert "which applied when dose was 1 mg" in text_of(trial, "score ~ ln(dose)", {"dose": {"unit": "mg"}})


def test_a_change_follows_the_reference_level(trial):
    gap = trial.groupby("arm").score.mean().diff().iloc[1]
    usual, turned = (text_of(trial, "score ~ arm", {"arm": {"reference": r}}) for r in ("control", "drug"))
    assert f"{gap:.2f} units higher in the drug group than in the control group" in usual
    assert f"{gap:.2f} units lower in the control group than in the drug group" in turned


def test_overdispersion_stands_beside_the_poisson_result(trial):
    document = drafted({"models": {"m": {"formula": "visits ~ dose", "family": "poisson"}}}, trial)
    assert "The counts were overdispersed, however" in prose(document)
    assert "Negative binomial refit" in [
        plain_text(row.cells[0]) for row in exhibits(document, Table)[1].rows
    ]


@pytest.mark.parametrize(
    ("keys", "named"),
    [
        ({"standard_errors": "hc3"}, "All intervals and tests used heteroscedasticity-consistent (HC3)"),
        ({"cluster": "ward"}, "leave-one-cluster-out jackknife"),
        ({"bootstrap": 500}, "All intervals and tests came from 500 bootstrap resamples"),
    ],
)
def test_the_analysis_paragraph_names_the_method(trial, keys, named):
    assert named in text_of(trial, "score ~ dose", **keys)


def test_an_impossible_prediction_says_so(trial):
    text = text_of(trial, "score ~ age", {"score": {"range": [0, None]}}, predict=[{"age": -500}])
    assert "extrapolates beyond the observed data and lies outside the possible range of score" in text


def test_cohen_s_labels_appear_only_on_request(trial):
    spec = {"correlations": {"r": {"variables": ["age", "score"]}}}
    assert "effect" not in prose(drafted(spec, trial))
    assert "Cohen’s conventions" in prose(drafted(spec | {"report": {"effect_labels": "cohen"}}, trial))


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("soil pH by depth in cm", "Soil pH by Depth in cm"),
        ("the models of well-being", "The Models of Well-Being"),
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

    assert "In Model 4, the maximum omits observations with a leverage of 1" in diagnostics_note("anscombe")
    assert "omits" not in diagnostics_note("memory")


@pytest.mark.parametrize(("unit", "words"), [("cm", "in cm"), ("per 1,000", "per 1,000")])
def test_table_notes_name_the_unit(trial, unit, words):
    spec = {"variables": {"score": {"unit": unit}}, "models": {"m": "score ~ dose + arm"}}
    notes = " ".join(plain_text(table.note) for table in exhibits(drafted(spec, trial), Table))
    assert f"Values of score are {words}." in notes
    assert f"Estimates are {words}." in notes


@pytest.mark.parametrize(
    ("model_id", "name"),
    [("log_time", "the log time model"), ("m", "the model"), ("m2", "Model 2"), ("step1", "Step 1")],
)
def test_default_model_names(model_id, name):
    assert wording.model_name(model_id, None, alone=True) == name


def test_terms_beside_a_nonsignificant_interaction_get_their_overall_tests(trial):
    text = text_of(trial, "score ~ age * site")
    assert "The interaction of age and site was not statistically significant" in text
    assert (
        "In Type II tests, which set the nonsignificant higher-order terms aside, "
        "the association with age was statistically" in text
    )


def test_a_simple_slope_says_where_other_moderators_are_held(trial):
    text = text_of(trial, "score ~ dose * arm * site", simple_slopes=[{"of": "dose", "by": "arm"}])
    assert "On average over site, the slope of dose was" in text


def test_a_correlation_with_a_factor_gives_its_direction_in_text_and_figure(trial):
    draft = reportgen.build({"correlations": {"r": {"variables": ["score", "arm"]}}}, trial)._renderer.draft()
    assert "Score and arm (drug vs. control) were positively correlated" in prose(draft.document)
    (panel,) = next(iter(draft.plots.values())).panels
    assert panel.y.categories == ("Drug", "Control")  # from the top down
    assert np.corrcoef(panel.layers[0].x, panel.layers[0].y)[0, 1] < 0


def test_a_coefficient_plot_shows_lower_order_terms_at_the_mean(trial):
    (panel,) = (
        reportgen.build({"models": {"m": "score ~ age * arm"}}, trial)._renderer.draft().plots["m-fit"].panels
    )
    assert panel.y.categories == ("Age (+1 SD), in the control group", "Drug vs. control", "Age × drug")
    theirs = ols("score ~ z * arm", trial.assign(z=(trial.age - trial.age.mean()) / trial.age.std())).fit()
    order = ["z", "arm[T.drug]", "z:arm[T.drug]"]
    assert np.column_stack([panel.layers[1].low, panel.layers[1].high]) == pytest.approx(
        theirs.conf_int().loc[order].values
    )


def test_an_uncentered_polynomial_gives_its_slope_at_the_mean(trial):
    theirs = ols("score ~ c + I(c**2)", trial.assign(c=trial.age - trial.age.mean())).fit()
    said = f"the slope of age was positive, b = {theirs.params['c']:.2f}"
    assert said in text_of(trial, "score ~ age + age^2")


def test_simple_slopes_without_an_interaction_say_so(trial):
    text = text_of(trial, "score ~ age * site", simple_slopes=[{"of": "age", "by": "site"}])
    assert "these results do not show that the slope varied with site" in text
    assert "the association with age was statistically significant" in text


def test_groups_compared_where_one_has_no_data_say_so(trial):
    apart = trial[(trial.arm == "control") | (trial.age < 36)]
    text = text_of(apart, "score ~ age * arm", simple_slopes=[{"of": "arm", "by": "age"}])
    assert "and 35.00, so comparisons elsewhere are extrapolations" in text


def test_a_factor_within_participants_has_conditions(trial):
    spec = {"data": {"id": "ward"}, "models": {"m": {"formula": "score ~ arm", "cluster": "ward"}}}
    assert "in the drug condition than in the control condition" in prose(drafted(spec, trial))


def test_the_sample_counts_participants_before_and_after_exclusions(trial):
    spec = {
        "data": {"id": "subject", "aggregate": {"by": "subject"}},
        "exclude": [{"when": "subject == 3", "reason": "withdrew"}],
        "models": {"m": "score ~ age"},
    }
    assert (
        "120 observations from 30 participants. Of these observations, four were excluded (withdrew), "
        "leaving 116 from 29 participants."
    ) in prose(drafted(spec, trial.rename(columns={"ward": "subject"})))


def test_phi_on_a_sparse_table_gets_a_caution():
    frame = pandas.DataFrame({"a": [1] * 4 + [0] * 36, "b": [1, 0] * 20})
    text = prose(drafted({"correlations": {"r": {"variables": ["a", "b"], "method": "phi"}}}, frame))
    assert "For a and b, an expected cell count was below 5" in text


def test_a_coefficient_that_is_not_interpreted_changes_no_conclusion(trial):
    report = reportgen.build({"models": {"m": "score ~ age * site"}}, trial)
    refit = report.results.models["m"].robustness["hc3"]
    headline = report.results.models["m"].coefficients["site[west]"]
    assert refit.coefficients["site[west]"].test.p < 0.05 < headline.test.p
    assert "site[west]" not in refit.changed


def test_a_logged_predictor_is_held_at_its_geometric_mean(trial):
    notes = [
        plain_text(t.note)
        for t in exhibits(drafted({"models": {"m": "score ~ ln(dose) + arm"}}, trial), Table)
    ]
    assert f"hold dose at {np.exp(np.log(trial.dose).mean()):.2f}" in " ".join(notes)
