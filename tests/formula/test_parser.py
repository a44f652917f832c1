import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.errors import InputError
from reportgen.formula.parser import parse_formulas
from reportgen.formula.terms import Part, RandomTerm, Term


def parse_formula(text):
    (formula,) = parse_formulas(text)
    return formula


@pytest.mark.parametrize(
    ("typed", "expanded"),
    [
        ("y~1", "y ~ 1"),
        ("y ~ 1 + x + x", "y ~ x"),
        ("y ~ a * b", "y ~ a + b + a:b"),
        ("y ~ a * b * c", "y ~ a + b + c + a:b + a:c + b:c + a:b:c"),
        ("y ~ (a + b) * c", "y ~ a + b + c + a:c + b:c"),
        ("y ~ a * b:c", "y ~ a + b:c + a:b:c"),
        ("y ~ b:a + a:b", "y ~ b:a"),
        ("y ~ I(x^2) + x**3 + x^1", "y ~ x^2 + x^3 + x"),
        ("ln(y+1) ~ log2(a - .5) + log10(b) + sqrt(c)", "ln(y + 1) ~ log2(a - 0.5) + log10(b) + sqrt(c)"),
        ("y ~ center(ln(x))^2", "y ~ center(ln(x))^2"),
        ("Größe ~ Sepal.Length\n + ln", "Größe ~ Sepal.Length + ln"),
        ("y ~ (1|id)", "y ~ 1 + (1 | id)"),
        ("y ~ (x | id) + x", "y ~ x + (1 + x | id)"),
        ("y ~ x + (1 | id) + (0 + x | id)", "y ~ x + (1 | id) + (0 + x | id)"),
        ("y ~ x + (x - 1 | a) + (-1 + x | b)", "y ~ x + (0 + x | a) + (0 + x | b)"),
        ("y ~ x + (1 + ln(x) || id)", "y ~ x + (1 + ln(x) || id)"),
        ("y ~ ((a + b) * c | id)", "y ~ 1 + (1 + a + b + c + a:c + b:c | id)"),
        ("y ~ (1 | a/b/c)", "y ~ 1 + (1 | a) + (1 | a:b) + (1 | a:b:c)"),
        ("y ~ (x | a:b/c)", "y ~ 1 + (1 + x | a:b) + (1 + x | a:b:c)"),
        ("y ~ (1 | a/b) + (1 || a) + (1 | b:a)", "y ~ 1 + (1 | a) + (1 | a:b)"),
    ],
)
def test_expansion(typed, expanded):
    assert str(parse_formula(typed)) == expanded


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("y ~ log(x)", "Write ln(x), log2(x) or log10(x)"),
        ("y ~ x - 1", "always has an intercept"),
        ("y ~ 0 + x", "always has an intercept"),
        ("y ~ x + 1 | id", "brackets of their own"),
        ("y ~ x * (1 | id)", "brackets of their own"),
        ("y ~ (1 | id) * x", "brackets of their own"),
        ("y ~ (x + (1 | id))", "brackets of their own"),
        ("y ~ (1 | a + b)", "Expected ')'"),
        ("y ~ (1 | )", "the column that names the units"),
        ("y ~ (0 | id)", "neither an intercept nor a slope"),
        ("y ~ (x | x)", "cannot also vary within them"),
        ("y ~ (1 | a/a)", "cannot also vary within them"),
        ("y ~ (1 | id) + (x | id)", "start the other with '0 +'"),
        ("y ~ (x | id) + (0 + center(x) | id)", "a random slope of x"),
        ("y ~ (1 | y)", "also among the predictors"),
        ("y ~ x + ln(y)", "also among the predictors"),
        ("y ~ x:x", "write x^2"),
        ("y ~ x:(1)", "Expected a variable"),
        ("y ~ factor(g)", "'type: categorical'"),
        ("y ~ exp(x)", "'compute'"),
        ("y ~ I(a * b)", "'compute'"),
        ("y ~ ln(x + 1e999)", "Expected a number"),
        ("y ~ ln(center(x))", "center(ln(x))^2"),
        ("y ~ x^0.5", "sqrt(x)"),
        ("sqrt(y) ~ x", "Use y, ln(y) or ln(y + 1)"),
        ("y ~ reaction time", "'column'"),
        ("y = x", "Expected '~' at character 3"),
        ("y ~ (a + b", "Close the bracket"),
        ("y ~", "it ends"),
        ("y ~ __import__('os').getcwd()", "not a function that formulas have"),
    ],
)
def test_refusals_say_what_to_write(typed, hint):
    with pytest.raises(InputError, match=re.escape(hint)):
        parse_formula(typed)


def test_a_random_term_is_kept_apart_from_the_fixed_ones():
    formula = parse_formula("y ~ z + (0 + x || a:b)")
    assert formula.random == (RandomTerm(("a", "b"), False, (Term((Part("x"),)),), False),)
    assert (formula.random[0].key, formula.random[0].variables) == ("a:b", ("a", "b", "x"))
    assert formula.predictors == ("z",)


def test_several_outcomes_share_the_right_side():
    formulas = parse_formulas("a + ln(b + 1) + a ~ x + (1 | id)")
    assert [str(formula) for formula in formulas] == ["a ~ x + (1 | id)", "ln(b + 1) ~ x + (1 | id)"]
    with pytest.raises(InputError, match="'b' is also among the predictors"):
        parse_formulas("a + b ~ b")


PIECES = [
    *"abcy~+-*:^()[]|/,.'012 ",
    "(1 | a)",
    "(b || c/a)",
    "**",
    "1e999",
    "1e-320",
    "ln(",
    "center(",
    "I(",
    "sqrt(",
    "²",
    "٣",
]
PARTS = st.sampled_from(["a", "b", "c^2", "ln(d + 1e-7)", "center(e)", "I(f)", "1"])
SIDES = st.recursive(PARTS, lambda side: st.builds("({} {} {})".format, side, st.sampled_from("+*:"), side))


@settings(max_examples=400, deadline=None)
@given(st.text() | (st.lists(st.sampled_from(PIECES)).map("".join) | SIDES).map("y ~ {}".format))
def test_any_text_gives_a_formula_or_an_input_error(text):
    try:
        formula = parse_formula(text)
    except InputError as error:
        assert all(problem.cause and problem.remedy for problem in error.problems)
    else:
        assert parse_formula(str(formula)) == formula
