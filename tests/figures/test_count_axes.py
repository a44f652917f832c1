import numpy as np
import pandas
import pytest

import reportgen


@pytest.mark.parametrize(("formula", "scale"), [("y ~ ln(x)", "linear"), ("y ~ ln(x) + z", "log")])
def test_a_power_law_of_counts_has_both_axes_on_one_scale(formula, scale):
    rng = np.random.default_rng(1)
    x = np.exp(rng.uniform(0, 4, 80))
    frame = pandas.DataFrame({"x": x, "z": rng.normal(size=80), "y": rng.poisson(x**0.7)})
    spec = {"models": {"m": {"formula": formula, "family": "poisson", "focus": "x"}}}
    (axes,) = reportgen.build(spec, data=frame).figures["Figure 1"].axes
    assert (axes.get_xscale(), axes.get_yscale()) == (scale, scale)
