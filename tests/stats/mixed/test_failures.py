import numpy as np
import pytest
from mixed_models import Bernoulli, Poisson, basis_of, effects

from reportgen.stats.mixed import failures
from reportgen.stats.mixed.laplace import fit_laplace
from reportgen.stats.mixed.layout import MOST_CROSSED_EFFECTS
from reportgen.stats.mixed.linear import fit_linear
from reportgen.stats.mixed.search import minimise

ROWS = np.arange(60)
PERSON, LATE = ROWS // 6, ROWS % 2
X, Y = np.random.default_rng(0).normal(size=(2, 60))
FIXED = basis_of(60, X).columns


@pytest.mark.parametrize(
    ("terms", "failure", "details"),
    [
        ([effects(PERSON), effects(0 * ROWS)], failures.OneLevel, {"term": 1}),
        ([effects(PERSON, X, PERSON % 2)], failures.ConstantSlope, {"term": 0, "column": 2}),
        ([effects(PERSON, 0 * X, intercept=False)], failures.ConstantSlope, {"term": 0, "column": 0}),
        ([effects(ROWS)], failures.TooManyEffects, {"term": 0, "effects": 60, "rows": 60}),
        ([effects(ROWS // 2, LATE)], failures.TooManyEffects, {"term": 0, "effects": 60, "rows": 60}),
        ([effects(PERSON, X, 2 * X)], failures.Confounded, {"terms": [0], "residual": False}),
        (
            [effects(PERSON), effects(ROWS % 6), effects(-PERSON)],
            failures.Confounded,
            {"terms": [0, 2], "residual": False},
        ),
        (
            [effects(PERSON, LATE), effects(2 * PERSON + LATE)],
            failures.Confounded,
            {"terms": [0, 1], "residual": False},
        ),
        (
            [effects(ROWS // 2), effects(ROWS // 2, LATE - 0.5, intercept=False)],
            failures.Confounded,
            {"terms": [0, 1], "residual": True},
        ),
        ([effects(PERSON, *[X] * 15)], failures.TooManyVariances, {"size": 136, "limit": 120}),
    ],
)
def test_terms_that_the_design_cannot_identify(terms, failure, details):
    with pytest.raises(failure) as caught:
        fit_linear(FIXED, Y, terms)
    assert vars(caught.value) == details


def test_units_that_are_also_fixed_effects():
    with pytest.raises(failures.AbsorbedByFixedEffects):
        fit_linear(basis_of(60, LATE).columns, Y, [effects(PERSON), effects(LATE)])


def test_an_outcome_measured_once_for_each_unit():
    with pytest.raises(failures.ConstantOutcome):
        fit_linear(FIXED, Y[PERSON], [effects(PERSON)])
    with pytest.raises(failures.ConstantOutcome):
        fit_laplace(Bernoulli(), "binary", FIXED, PERSON % 2.0, [effects(PERSON)])


@pytest.mark.parametrize("y", [0 * X, 3 + 2 * X, Y[PERSON] + X, Y[PERSON] + Y[ROWS % 6]])
def test_an_outcome_without_error(y):
    with pytest.raises(failures.NoResidualVariation):
        fit_linear(FIXED, y, [effects(PERSON), effects(ROWS % 6)])


def test_a_binary_outcome_cannot_have_an_effect_for_each_row():
    with pytest.raises(failures.TooManyEffects):
        fit_laplace(Bernoulli(), "binary", FIXED, 1.0 * (Y > 0), [effects(ROWS)])


@pytest.mark.parametrize(
    ("distribution", "outcome", "predictor", "y", "within_units"),
    [
        (Bernoulli(), "binary", X, X > 0, False),
        (Bernoulli(), "binary", LATE, LATE * (Y > 0), False),
        (Bernoulli(), "binary", X, 0 * X, False),
        (Poisson(), "count", LATE, LATE * (ROWS % 5), False),
        (Bernoulli(), "binary", X, Y[PERSON] < X, True),
    ],
)
def test_separation(distribution, outcome, predictor, y, within_units):
    with pytest.raises(failures.Separated) as caught:
        fit_laplace(distribution, outcome, basis_of(60, predictor).columns, 1.0 * y, [effects(PERSON)])
    assert caught.value.within_units == within_units


def test_too_many_crossed_units():
    size = MOST_CROSSED_EFFECTS + 1
    rows = np.arange(2 * size + 2)
    with pytest.raises(failures.TooManyCrossed) as caught:
        fit_linear(basis_of(len(rows)).columns, np.sin(rows), [effects(rows // 2), effects(rows % size)])
    assert (caught.value.size, caught.value.limit) == (size, MOST_CROSSED_EFFECTS)


def test_the_search_leaves_a_saddle_and_refuses_a_slope_without_end():
    def saddle(at):
        return (at[0] ** 2 - 1) ** 2 + at[1] ** 2, np.array([4 * at[0] * (at[0] ** 2 - 1), 2 * at[1]])

    assert np.abs(minimise(saddle, np.array([0.0, 1.0]), lambda at: np.eye(2)).point) == pytest.approx([1, 0])
    with pytest.raises(failures.NoConvergence):
        minimise(lambda at: (at[0], np.ones(1)), np.zeros(1), lambda at: np.eye(1))
