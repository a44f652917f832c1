"""Every name in the first release's manual of views still resolves."""

import pytest
from reports import views_of

from reportgen.apa.views import Named, View

FINDING = "penguin_mass: models.m.findings"
CHANGE = "size signed statistics coefficient positive significant is_factor is_rescaled"
PAIR = "estimate value ci test p n covariance first second significant positive perfect interval_disagrees effect_label"
SLOPE = "questionnaire: models.step3.simple_slopes.0"
# By an example and the path to one view of the kind.
RELEASED = {
    "memory: sections": "sample analysis descriptives correlations models comparisons appendix",
    "memory: study": "level r2_level alpha seed software effect_labels resampling diagnostics_table",
    "memory: study.software": "reportgen python numpy scipy pandas",
    "memory: sample": """rows_read rows_kept n exclusions participants_read participants without_id unit
        aggregation aggregated_by aggregated_by_participant repeated_id sha256 table""",
    "questionnaire: sample.exclusions.0": "reason n",
    "memory: sample.n": "several share",
    "memory: variables.time": "label unit n missing mean sd median min max counts scale",
    "memory: variables.time.mean": "value ci",
    "questionnaire: variables.stress.scale": "alpha n score items reversed min_items opposed_items",
    "memory: correlations.main": f"""pairs pair strongest method kind variables controls coding adjustment
        resamples sizes is_modelled notices table figure figures {PAIR}""",
    "memory: correlations.main.pair": PAIR,
    "memory: models.linear": """coefficients intercept test terms fit variance_explained effect_label equation n
        events clusters resamples failed_resamples smallest_p name heading family family_name inference firth
        log_outcome shifted perfect overdispersed outcome event exposure cluster predictors response scale
        fitted_name intercept_condition lower_order_condition means findings simple_slopes predictions table
        term_table slope_table means_table prediction_table robustness_table casewise_table figure
        probability_figure roc_figure diagnostics_figure added_variable_figure""",
    "memory: models.linear.fit": "r2 r2_ci adj_r2 sigma aic aicc bic",
    "birth_weight: models.0.fit": "mcfadden nagelkerke tjur auc aic",
    "memory: models.linear.test": "p significant",
    "memory: models.linear.coefficients.time": """estimate value ci se beta ratio test p significant positive
        name unexponentiated""",
    f"{FINDING}.0": """kind name predictor components coefficient test statistics significant condition
        condition_observed probed stands_alone at_mean step step_kind change differences power turning_point
        all_numeric moderator_groups""",
    f"{FINDING}.0.change": CHANGE,
    f"{FINDING}.2.differences.0": f"{CHANGE} group reference",
    SLOPE: "at name moderator by_group figure group reference condition unsupported overlap regions",
    f"{SLOPE}.regions.0": "low high share significant positive",
    "penguin_mass: models.m.predictions.0": "value ci prediction_interval setting extrapolated impossible",
    "memory: comparisons.0": """models n nested mixed_scales table best best_weight rivals most_accurate
        smallest_error steps""",
    "memory: comparisons.0.rivals.0": "model delta_aicc close",
    "questionnaire: comparisons.steps.steps.step2": "delta_r2 variance_explained test added model",
    "questionnaire: groups.0": """models names lead others comparisons hierarchy rows_lost notices refits tables
        figure robustness_table casewise_table""",
    "memory: groups.0.notices.0": "code models variables observations several value count",
    "memory: groups.0.refits.0": "remedy observations changed lost gained reversed failed",
}


@pytest.mark.parametrize("place", RELEASED)
def test_released_names_resolve(place):
    name, path = place.split(": ")
    view = Named(views_of(name))
    for step in path.split("."):
        view = list(view)[int(step)] if step.isdigit() else view._get(step)
    assert isinstance(view, View)
    assert [each for each in RELEASED[place].split() if not view._has(each)] == []
    for each in RELEASED[place].split():
        view._get(each)  # a lazy name fails only when it is used


def test_a_refit_is_a_released_remedy_or_names_its_observations():
    """The released templates print `observations` for every remedy but these two."""
    (group,) = views_of("penguin_mass")["groups"]
    assert group.lead.inference == "hc3" and group.refits
    assert all(refit.remedy in ("hc3", "negative_binomial") or refit.observations for refit in group.refits)
