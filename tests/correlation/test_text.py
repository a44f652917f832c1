import pytest
from reports import drafted, exhibits
from small_studies import dataset, text_of

from reportgen.document.nodes import Figure, Table

PAIR, MATRIX = {"variables": ["mpg", "drat"]}, {"variables": ["mpg", "drat", "qsec"]}


def numbers(kind, **spec):
    return [each.number for each in exhibits(drafted(spec, dataset("mtcars")), kind)]


def test_a_pair_is_one_sentence():
    text = text_of(dataset("mtcars"), correlations={"c": PAIR})
    assert (
        "\nmpg and drat were positively correlated, r(30) = .68, p < .001, 95% CI [.44, .83] (Figure 1)."
        in text
    )


@pytest.mark.parametrize(
    ("keys", "tables", "figures"),
    [
        (PAIR, ["1"], ["1"]),
        (PAIR | {"hide": "figure"}, ["1"], []),
        (MATRIX, ["1"], ["A1"]),
        (MATRIX | {"show": "figure"}, ["1"], ["1"]),
        (MATRIX | {"hide": ["table", "figure"]}, ["1"], []),
    ],
)
def test_exhibits(keys, tables, figures):
    assert (numbers(Table, correlations={"c": keys}), numbers(Figure, correlations={"c": keys})) == (
        tables,
        figures,
    )


def test_a_model_of_the_same_variables_has_the_only_figure():
    shown = numbers(Figure, correlations={"c": PAIR}, models={"m": "mpg ~ drat"})
    assert [number for number in shown if not number.startswith("A")] == ["1"]


def test_a_method_is_named_only_for_the_correlations_that_used_it():
    text = text_of(
        dataset("mtcars"), correlations={"a": PAIR | {"bootstrap": 500}, "b": {"variables": ["wt", "qsec"]}}
    )
    assert "The correlation of mpg and drat had bias-corrected" in text
    assert "The interval for the other correlation used Fisher’s z" in text


def test_an_adjusted_p_stands_alone():
    text = text_of(
        dataset("mtcars"), correlations={"c": {"variables": ["mpg", "wt", "hp"], "p_adjust": "holm"}}
    )
    assert "r = −.87, adjusted p < .001, 95% CI" in text


def test_groups_that_agree_share_their_verdict_and_a_models_caution():
    spec = {
        "variables": {"am": {"label": "manual gears"}},
        "correlations": {"c": {"variables": ["mpg", "wt"], "by": "am"}},
    }
    text = text_of(dataset("mtcars"), **spec)
    assert "was negative without manual gears" in text
    assert ", and with manual gears" in text
    assert text.count("correlations was not tested") == 1
    modelled = text_of(dataset("mtcars"), **spec, models={"m": {"formula": "mpg ~ wt", "by": "am"}})
    assert modelled.count("These separate") == 1
