import numpy as np
import pytest
from family_data import fit

from reportgen.stats.results import NotConverged
from reportgen.stats.separation import separating_terms


def margins(y):
    return lambda rows: rows * (2 * y - 1)[:, None]


def converges(design, y):
    try:
        fit("logistic", design, y)
    except NotConverged:
        return False
    return True


def test_one_predictor_separates_just_when_the_outcomes_do_not_overlap():
    rng, seen = np.random.default_rng(1), set()
    for _ in range(60):
        x = rng.permutation(np.arange(10) // 2) * 10.0 ** rng.integers(-4, 5)
        y = np.zeros(10)
        y[np.argsort(x / x.max() + rng.normal(0, 0.25, 10))[rng.integers(2, 8) :]] = 1
        separated = bool(x[y == 0].max() <= x[y == 1].min() or x[y == 1].max() <= x[y == 0].min())
        assert converges(x[:, None], y) != separated
        assert bool(separating_terms(x[:, None], [[0]], margins(y))) == separated
        seen.add(separated)
    assert seen == {True, False}


def test_only_the_terms_that_separate_together_are_named():
    design = np.random.default_rng(2).normal(size=(2000, 3))
    y = (design[:, 0] + design[:, 2] > 0).astype(float)
    assert separating_terms(design, [[0], [1], [2]], margins(y)) == [0, 2]


@pytest.mark.parametrize("extreme", [50, 1e6])
def test_one_extreme_value_is_not_separation(extreme):
    x, y = np.array([[1.0, 2, 3, 4, 5, 6, extreme]]).T, np.array([0.0, 0, 1, 0, 1, 1, 1])
    assert converges(x, y)
    assert separating_terms(x, [[0]], margins(y)) == []
