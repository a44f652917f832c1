"""The rules of docs/report.md."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reportgen.apa import numbers
from reportgen.apa.notation import Notation
from reportgen.document.nodes import Span, plain_text
from reportgen.stats import results

APA = Notation(0.95, 2)
seeded = settings(derandomize=True, deadline=None, max_examples=300)


def value_of(text):
    return float(text.replace("−", "-").replace(",", ""))


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (18, "18.00"),
        (0.45, "0.45"),
        (0.125, "0.13"),
        (2.675, "2.68"),
        (-2.675, "−2.68"),
        (1.005, "1.01"),
        (-1204.5, "−1,204.50"),
        (-0.004, "0.00"),
        (1e9 + 0.125, "1,000,000,000.13"),
    ],
)
def test_two_decimals_halves_away_from_zero_true_minus_and_commas(value, text):
    assert APA.number(value) == text


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.45, ".45"),
        (0.2, ".20"),
        (-0.83, "−.83"),
        (-1e-17, ".00"),
        (-0.003, ".00"),
        (1, "1.00"),
        (0.9998, ".9998"),
    ],
)
def test_no_leading_zero_where_a_value_cannot_exceed_one(value, text):
    assert APA.bounded(value) == text


@pytest.mark.parametrize(
    ("p", "text"),
    [
        (0.039, ".039"),
        (0.001498, ".001"),
        (0.0004, "< .001"),
        (0.00099, "< .001"),
        (0, "< .001"),
        (0.9996, "> .999"),
        (0.04996, ".04996"),
        (0.0503, ".0503"),
        (0.05, ".050"),
    ],
)
def test_p_values(p, text):
    assert numbers.p_value(p, 0.05) == text


@seeded
@given(
    st.sampled_from([0.1, 0.05, 0.025, 0.01, 0.005]), st.floats(-1e-3, 1e-3).filter(lambda d: abs(d) > 1e-10)
)
def test_p_never_rounds_across_the_threshold(alpha, distance):
    printed = value_of(numbers.p_value(alpha + distance, alpha))
    assert printed != alpha
    assert (printed < alpha) == (distance < 0)


def test_percentages_have_one_decimal_and_never_claim_all_or_none():
    assert [numbers.share(value) for value in (0.379, 0, 1, 1e-5, 0.99999)] == [
        "37.9%",
        "0.0%",
        "100.0%",
        "less than 0.1%",
        "more than 99.9%",
    ]


def test_digits_are_added_until_an_estimate_says_something():
    assert APA.estimate(-5.2e-5, (-8.1e-5, -2.3e-5)).value == "−0.000052"
    assert APA.estimate(0.986, (0.973, 0.9988), null=1).limits[1] == "0.999"
    assert APA.estimate(-0.2562, (-0.4907, -0.0217)).interval == "[−0.49, −0.02]"


@seeded
@given(st.floats(-5, 5), st.floats(0.01, 3), st.integers(-9, 9))
def test_printed_limits_keep_their_order_and_their_side_of_zero(center, half, power):
    low, estimate, high = (value * 10.0**power for value in (center - half, center, center + half))
    printed = APA.estimate(estimate, (low, high))
    texts = (printed.limits[0], printed.value, printed.limits[1])
    shown = [value_of(text) for text in texts]
    assert "e" not in "".join(texts)
    assert shown[0] < shown[1] < shown[2]
    assert (shown[0] > 0, shown[2] < 0) == (low > 0, high < 0)


def test_a_tiny_weight_is_a_bound():
    assert [numbers.weight(value) for value in (1e-9, 0.587, 0.99999)] == ["< .001", ".587", "> .999"]


def test_degrees_of_freedom_have_no_comma():
    assert plain_text(APA.test(results.Test("F", 1204.5, (1, 1419), 0))) == "F(1, 1419) = 1,204.50, p < .001"


@pytest.mark.parametrize(("level", "text"), [(0.975, "97.5% CI"), (0.9, "90% CI"), (0.999, "99.9% CI")])
def test_the_level_printed_is_the_level_used(level, text):
    assert Notation(level, 2).ci_heading == text


def styled(content, style):
    return [
        text
        for node in content
        if isinstance(node, Span)
        for text in ([plain_text(node.content)] if node.style == style else styled(node.content, style))
    ]


def test_latin_symbols_are_italic_and_chi_has_a_real_superscript():
    test = APA.test(results.Test("chi2", 4.92, (1,), 0.0266), n=189)
    assert plain_text(test) == "χ2(1, N = 189) = 4.92, p = .027"
    assert styled(test, "italic") == ["N", "p"]
    assert styled(test, "sup") == ["2"]
    assert styled(test, "nobreak") == ["χ2(1, N = 189) = 4.92", "p = .027"]


def test_a_correlation_s_interval_that_excludes_zero_shows_it():
    assert APA.correlation(-0.21, results.Interval(-0.38, -0.002, 0.95, "bca")).interval == "[−.38, −.002]"
