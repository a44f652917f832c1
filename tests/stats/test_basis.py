import numpy as np
import pytest
from pytest import approx

from reportgen.stats.basis import factorise
from reportgen.stats.least_squares import fit_least_squares
from reportgen.stats.results import Aliased

X = np.random.default_rng(1).normal(size=(30, 3))


def test_an_ill_conditioned_polynomial_is_recovered():
    design = np.arange(21.0)[:, None] ** np.arange(1, 6)
    basis = factorise(design)
    fit = fit_least_squares(basis, 1 + design.sum(axis=1))
    assert fit.scale == 0
    assert basis.to_coefficients @ fit.coordinates == approx(np.ones(6), rel=1e-7)


def test_a_huge_mean_costs_no_digits():
    x, y = np.arange(30.0), X[:, 0]
    basis = factorise((x + 1e12)[:, None])
    assert basis.to_coefficients[1] @ fit_least_squares(basis, y).coordinates == approx(
        np.polyfit(x, y, 1)[0], 1e-10
    )


@pytest.mark.parametrize(
    ("extra", "columns"),
    [(X[:, 0] - 2 * X[:, 2], [0, 2, 3]), (np.full(30, 0.1), [3]), (X[:, 1] / 3 + 1e7, [1, 3])],
    ids=["combination", "constant", "hidden by rounding"],
)
def test_aliased_columns_are_named(extra, columns):
    with pytest.raises(Aliased) as caught:
        factorise(np.column_stack([X, extra]))
    assert caught.value.columns == columns


def test_nesting_is_decided_by_column_space():
    whole = factorise(X)
    assert len(whole.complement_of(factorise(X[:, :1] + X[:, 1:2]))) == 2
    assert whole.complement_of(factorise(X[:, :1] ** 2)) is None
    assert whole.complement_of(factorise(3 * X[:, ::-1])) is None
