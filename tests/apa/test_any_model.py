"""What holds for the report of every kind of model."""

import re

import pytest
from reports import drafted, exhibits, prose

from reportgen.document.nodes import Figure, Table, plain_text
from reportgen.writers.text import passages

YES = "was (?:significant|positive|negative|associated|curved|stronger|weaker|larger|smaller)|"
YES += "(?:was|were) (?:higher|lower)|"
YES += "increased|decreased|depended on|differed by|became significant|fitted significantly|accounted for"
NO = "not significant|no significant|no longer significant|did not differ|did not fit|did not account"
RIGHT_SIDES = [
    "1",
    "dose",
    "site",
    "ln(dose)",
    "center(dose) + center(dose)^2",
    "dose * arm",
    "arm * site",
    "age * site",
    "age * dose * noise",
    "age + age^2 + age^3",
    "dose + ln(dose)",
    "age:dose",
    "center(age) * center(dose) * arm",
    "age + sqrt(dose) + noise + arm + site",
]
KINDS = [
    ("score", {}),
    ("ln(score)", {"standard_errors": "hc3"}),
    ("score", {"bootstrap": 200}),
    ("relapse", {"family": "logistic"}),
    ("relapse", {"family": "logistic", "estimator": "firth", "inference": "wald"}),
    ("visits", {"family": "poisson", "exposure": "age"}),
    ("visits", {"family": "negative_binomial", "cluster": "ward"}),
]


@pytest.mark.parametrize("right", RIGHT_SIDES)
@pytest.mark.parametrize(("outcome", "keys"), KINDS)
def test_reads_cleanly_and_calls_out_every_exhibit(trial, outcome, keys, right):
    document = drafted(
        {"report": {"references": False}, "models": {"m": {"formula": f"{outcome} ~ {right}", **keys}}}, trial
    )
    text = prose(document)
    leaks = r"\bNone\b|\bnan\b|\binf\b|\w\[\w|~|center\(|_|[\ufdd0\ufdd1]|  | [,;)]| \.(?!\d)|\.\.|−0?\.0+\b|\de-\d"
    assert not [passage for passage in passages(document) if re.search(leaks, passage)]
    assert not re.search(r"(?<!vs)\. [a-z]|\n[a-z]", text)
    text = re.sub(
        r"was (stronger|weaker)(?=[^.]*?\d[^;]*?\(originally)", "moved", text
    )  # of a refit, whatever its p
    for words, sign, p in re.findall(rf"({YES}|{NO})(?:(?!{YES}|{NO}|\. [A-Z]).)*?\bp ([=<>]) (\.\d+)", text):
        assert bool(re.fullmatch(YES, words)) == (sign != ">" and float(p) < 0.05), (words, p)
    for kind in (Table, Figure):
        numbers = [exhibit.number for exhibit in exhibits(document, kind)]
        main = [number for number in numbers if number.isdigit()]
        assert main == [str(index) for index in range(1, len(main) + 1)]
        called = " ".join(re.findall(rf"{kind.__name__}s? ((?:A?\d+(?:, | and |–)?)+)", text))
        assert set(numbers) <= set(re.findall(r"A?\d+", called))
    assert all(figure.alt_text and plain_text(figure.title) for figure in exhibits(document, Figure))
