"""How the levels of a factor read in a sentence."""

import numpy as np
import pytest
from small_studies import dataset, refusal_of, text_of

from reportgen.apa import group_names
from reportgen.data.dataset import Level, Variable
from reportgen.document.nodes import plain_text


def factor(label, levels, **keys):
    named = tuple(Level(each, each) for each in levels.split("|"))
    return Variable("g", label, "categorical", np.zeros(0), levels=named, **keys)


@pytest.mark.parametrize(
    ("label", "levels", "first", "others"),
    [
        ("treatment", "placebo|drug|therapy", "in the placebo group", "in the drug and therapy groups"),
        ("dose", "5 mg|10 mg|20 mg", "at 5 mg", "at 10 mg and 20 mg"),
        ("sleep", "under 5 hr|6 hr|7 hr", "in the under 5 hr group", "in the 6 hr and 7 hr groups"),
        ("district", "District 1|District 2|cities", "in District 1", "in District 2 and cities"),
        ("spray", "A|B|C", "for spray A", "for sprays B and C"),
        ("support", "low|medium|high", "with low support", "with medium or high support"),
        ("make", "BMW|Jaguar|Porsche", "for BMW", "for Jaguar and Porsche"),
        ("region", "Asia|Near East|Europe", "in Asia", "in the Near East and Europe"),
        (
            "number of pets",
            "none|one|two",
            "for those with no pets",
            "for those with one pet and those with two pets",
        ),
        (
            "view",
            "too little|enough|too much",
            "in the “too little” group",
            "in the “enough” and “too much” groups",
        ),
    ],
)
def test_all_levels_of_a_factor_share_a_frame(label, levels, first, others):
    variable = factor(label, levels)
    assert group_names.in_group(variable, variable.levels[0]) == first
    assert plain_text(group_names.in_several_groups(variable, list(variable.levels[1:]))) == others


def test_a_phrase_sets_the_frame():
    variables = {"am": {"levels": {"0": "automatic", "1": "manual"}, "phrase": "with LEVEL gears"}}
    text = text_of(dataset("mtcars"), variables=variables, models={"m": "mpg ~ am + wt + qsec"})
    assert "higher with manual gears than with automatic gears" in text


@pytest.mark.parametrize("phrase", ["with gears", "LEVEL cars", "in LEVEL and LEVEL"])
def test_a_phrase_needs_a_preposition_and_one_level(phrase):
    variables = {"am": {"type": "categorical", "phrase": phrase}}
    assert "put LEVEL where" in refusal_of(dataset("mtcars"), variables=variables, models={"m": "mpg ~ am"})


def test_groups_that_do_not_say_what_they_are_of_have_their_factor_named():
    variables = {"am": {"label": "age of the car", "levels": {"0": "0–4", "1": "5+"}}}
    text = text_of(dataset("mtcars"), variables=variables, models={"m": "mpg ~ am + wt + qsec"})
    assert "differed by the age of the car, being higher in the 5+ group than in the 0–4 group" in text
