import numpy as np
from mixed_models import basis_of, dataset, effects

from reportgen.stats.mixed.checks import checked_terms
from reportgen.stats.mixed.degrees import between_within

ROWS = np.arange(200)
PERSON, TIME, GROUP = ROWS // 10, ROWS % 10, ROWS // 100


def degrees(basis, *terms):
    y = np.arange(len(basis.columns), dtype=float)
    return between_within(basis.columns, checked_terms(basis.columns, y, terms, "count"))


def test_a_split_plot_has_the_df_of_nlme():
    d = dataset("oats")
    basis = basis_of(72, d.nitro, d.Variety == "Marvellous", d.Variety == "Victory")
    found = degrees(basis, effects(d.Block + d.Variety), effects(d.Block))
    assert [found.df(row) for row in basis.to_coefficients[1:]] == [53, 10, 10]
    assert found.df(basis.to_coefficients[0]) == 5  # a mean rests on the six blocks
    assert found.joint_df(basis.to_coefficients[1:]) == 10


def test_the_coding_of_a_contrast_does_not_matter():
    late = TIME >= 5
    cells = np.array([(0, 0), (0, 1), (1, 0), (1, 1)]).T
    for code in (lambda a, b: [a, b, a * b], lambda a, b: [a * b, a * (1 - b), (1 - a) * b]):
        basis = basis_of(200, *code(GROUP, 1 * late))
        found, means = degrees(basis, effects(PERSON)), basis.contrasts(np.column_stack(code(*cells)))
        weights = [(1, 0, 0, 0), (-1, 0, 1, 0), (-1, 1, 0, 0), (1, -1, -1, 1)]
        assert [found.df(np.array(row) @ means) for row in weights] == [18, 18, 178, 178]


def test_an_effect_with_a_random_slope_counts_units():
    basis = basis_of(200, TIME, GROUP, TIME * GROUP, np.sin(ROWS))
    for terms in ([effects(PERSON, TIME + 2000)], [effects(PERSON), effects(PERSON, TIME, intercept=False)]):
        assert [degrees(basis, *terms).df(row) for row in basis.to_coefficients] == [18, 18, 18, 18, 159]


def test_a_few_pairs_among_single_rows_do_not_leave_a_few_df():
    basis = basis_of(200, np.sin(ROWS))
    assert degrees(basis, effects(ROWS % 197)).df(basis.to_coefficients[1]) == 196
