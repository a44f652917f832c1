"""Welch's test against SciPy, and sphericity against R's car::Anova."""

import numpy as np
from pytest import approx
from scipy import stats
from small_studies import dataset, results_of, text_of


def test_a_small_variable_group_gets_welchs_test():
    random = np.random.default_rng(1)
    large, small = random.normal(0, 1, 40), random.normal(3, 5, 8)
    frame = {"g": ["large"] * 40 + ["small"] * 8, "y": [*large, *small]}
    theirs = stats.ttest_ind(small, large, equal_var=False)
    assert f"gave t({theirs.df:.2f}) = {theirs.statistic:.2f}" in text_of(frame, models={"m": "y ~ g"})


def test_sphericity_of_a_mixed_design():
    # summary(car::Anova(lm(weights ~ Diet), idata = days, idesign = ~Time)), of the chicks weighed on these days
    chicks = (
        dataset("chicks").query("Time in (0, 6, 12, 21)").groupby("Chick").filter(lambda own: len(own) == 4)
    )
    spec = {
        "variables": {name: {"type": "categorical"} for name in ("Time", "Diet")},
        "models": {"m": "weight ~ Time * Diet + (1 | Chick)"},
    }
    found = results_of(chicks, **spec).models["m"].sphericity["Time"]
    assert found.epsilon == approx(0.4016677, rel=1e-4)
    assert found.test.value == approx(-(41 - 23 / 18) * np.log(0.005654254), rel=1e-4)
    assert found.corrected["Time:Diet"].p == approx(0.007890924, rel=1e-3)
    assert "Mauchly’s test rejected sphericity" in text_of(chicks, **spec)
