import pytest
from numpy import nan
from numpy.testing import assert_array_equal

WORDS = "a,b\nNever,often\nOften,Sometimes\nSometimes,never\n"
ORDER = "[Never, Sometimes, Often]"


@pytest.mark.parametrize(
    ("cells", "keys", "levels", "ordered"),
    [
        ("Agree|Disagree|Strongly agree|Neutral", "", "Disagree|Neutral|Agree|Strongly agree", True),
        ("always|never|often|rarely", "", "never|rarely|often|always", True),
        ("10 - best|2 - poor|5 - fair", "", "2 - poor|5 - fair|10 - best", True),
        ("3|1|2", "type: categorical", "1|2|3", True),
        ("red|blue|green", "levels: [red, green, blue]", "red|green|blue", True),
        ("red|blue|green", "levels: [red, green, blue], ordered: false", "red|green|blue", False),
        ("red|blue|green", "", "blue|green|red", False),
        ("Agree|Disagree|Neutral|Don't know", "", "Agree|Disagree|Don't know|Neutral", False),
        ('1|"1,2"|2', "type: categorical", "1|1,2|2", False),
    ],
)
def test_whether_an_order_was_chosen(prepared, cells, keys, levels, ordered):
    content = "z,g\n" + "".join(f"0,{cell}\n" for cell in cells.split("|"))
    variable = prepared(content, f"variables: {{g: {{{keys}}}}}").variables["g"]
    assert ([level.key for level in variable.levels], variable.ordered) == (levels.split("|"), ordered)


@pytest.mark.parametrize(
    ("variables", "expected"),
    [
        (f"s: {{column: a, scores: {ORDER}}}", [1, 3, 2]),
        ("s: {column: a, scores: {never: 0, sometimes: 0.5, often: 4}}", [0, 4, 0.5]),
        (f"s: {{scale: {{items: [a, b], scores: {ORDER}}}}}", [2, 2.5, 1.5]),
        (f"s: {{scale: {{items: [a, b], scores: {ORDER}, reverse: b}}}}", [1, 2.5, 2.5]),
        (f"s: {{scale: {{items: [a, b]}}}}, a: {{levels: {ORDER}}}, b: {{levels: {ORDER}}}", [2, 2.5, 1.5]),
    ],
)
def test_answers_in_words(prepared, variables, expected):
    assert prepared(WORDS, f"variables: {{{variables}}}").variables["s"].values.tolist() == expected


def test_a_scale_with_words_at_its_ends(prepared):
    spec = "variables: {s: {scale: {items: [a, b], scores: {Not at all: 1, Very: 5}}}}"
    assert_array_equal(
        prepared("a,b\nVery,2\n3,not at all\n4,NA\n", spec).variables["s"].values, [3.5, 2, nan]
    )
    spec = "variables: {s: {scale: {items: [a, b]}}}"
    assert prepared("a,b\n5 - very,2\n1 - not,5 - very\n", spec).variables["s"].values.tolist() == [3.5, 3]


@pytest.mark.parametrize(
    ("variables", "words"),
    [
        ("s: {scale: {items: [a, b]}}", "the scale's 'scores'"),
        ("a: {scores: [Never, Often]}", "d.csv:4: 'Sometimes' in 'a' is not among the 'scores'"),
        (f"a: {{scores: {ORDER}, type: categorical}}", "'scores' does not apply"),
        (
            f"s: {{scale: {{items: [a, b]}}}}, a: {{levels: {ORDER}}}, "
            "b: {levels: [Never, Rarely, Sometimes, Often]}",
            "different 'levels'",
        ),
    ],
)
def test_answers_without_a_clear_score(refused, variables, words):
    assert words in refused(WORDS, f"variables: {{{variables}}}")


def test_bands_are_closed_on_the_left(prepared):
    spec = "variables:\n  band:\n    compute: cut(x, [-5, 30])"
    band = prepared("x,z\n-6,0\n-5,0\n29.9,0\n30,0\n,0\n", spec).variables["band"]
    assert_array_equal(band.values, [0, 1, 1, 2, nan])
    assert [level.label for level in band.levels] == ["under −5", "−5 to under 30", "30 or more"]
    assert ([level.key for level in band.levels], band.ordered) == (["1", "2", "3"], True)


@pytest.mark.parametrize(
    ("expression", "values", "levels"),
    [
        ("if(x > 5, 5, x)", [0, 1, 5, nan], []),
        ("if(x > 0, ln(x) * 0, y)", [nan, 0, 0, nan], []),
        ('if(x > 0, x, "")', [nan, 1, 9, nan], []),
        ('if(x > 5, "high", if(x > 0, "mid", "low"))', [1, 2, 0, nan], ["high", "low", "mid"]),
        ('if(g == "c", "a", g)', [0, 1, 0, 0], ["a", "b"]),
    ],
)
def test_conditional_values(prepared, expression, values, levels):
    content = "x,y,g\n0,,a\n1,1,b\n9,1,c\n,1,a\n"
    variable = prepared(content, f"variables:\n  v:\n    compute: {expression}").variables["v"]
    assert_array_equal(variable.values, values)
    assert [level.key for level in variable.levels] == levels


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("cut(x, [30, 20])", "do not rise"),
        ("cut(x, 3)", "cut(age, [30, 45])"),
        ("cut(x, [])", "Expected a number"),
        ("if(x > 1, 2)", "Write it like: if("),
        ('if(x > 1, "a", 2)', "text in one case and a number"),
        ("if(x, 1, 2)", "used as a condition"),
    ],
)
def test_faulty_bands_and_conditions(refused, expression, words):
    assert words in refused("x\n1\n2\n", f"variables:\n  v:\n    compute: {expression}")


PEOPLE = "who,mail,subject,g,y\n" + "".join(
    f"name {letter},p{index % 2}@example.org,{100 + index // 2},{'ab'[index % 2]},{index}\n"
    for index, letter in enumerate("abcdefgh")
)


def test_identifiers_are_not_described(prepared):
    dataset = prepared(PEOPLE, "variables: {who: {}, mail: {}, subject: {}, g: {}, y: {}}")
    assert (list(dataset.variables), len(dataset.remarks)) == (["g", "y"], 3)
    dataset = prepared(PEOPLE, "variables: {person: {column: who, label: child}, y: {}}", id="who")
    assert (list(dataset.variables), dataset.participants.label) == (["y"], "child")


def test_addresses_are_no_factor(refused):
    message = refused(PEOPLE, "models: {m: y ~ mail}")
    assert "e-mail addresses" in message and "example.org" not in message
