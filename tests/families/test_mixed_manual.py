"""The specs of docs/repeated.md give what R's t.test and aov do."""

import pytest
import yaml
from mixed_models import dataset
from pytest import approx
from studies import snippets

import reportgen

PAIRED_LONG, PAIRED_WIDE, ANOVA_LONG, ANOVA_WIDE, SERIES = snippets("repeated.md", "yaml")


def model(text, folder):
    source = yaml.safe_load(text)["data"]
    name = source if isinstance(source, str) else source["path"]
    data = dataset(name.removesuffix(".csv"))
    if "long:" in text:
        data.insert(0, "person", data.index + 1)
    data.to_csv(folder / name, index=False)
    (folder / "spec.yaml").write_text(text, encoding="utf-8")
    return reportgen.build(folder / "spec.yaml").results.models["m"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (PAIRED_LONG, (4.06213, 9, 0.0028329, 0.70011424, 2.45988576)),
        (PAIRED_WIDE, (2.93757, 71, 0.0044577, 0.8878354, 4.6399424)),
    ],
    ids=["long", "wide"],
)
def test_paired_t(text, expected, tmp_path):
    _, found = model(text, tmp_path).coefficients.values()
    assert (found.test.value, *found.test.df, found.test.p, found.ci.low, found.ci.high) == approx(
        expected, rel=1e-4
    )


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (ANOVA_LONG, {"Type": (22.35564, 3, 24)}),
        (
            ANOVA_WIDE,
            {"Treat": (6.20142, 2, 69), "occasion": (9.70428, 1, 69), "Treat:occasion": (5.4223, 2, 69)},
        ),
    ],
    ids=["long", "wide"],
)
def test_anova(text, expected, tmp_path):
    effects = model(text, tmp_path).effects
    for key, (value, numerator, denominator) in expected.items():
        test = effects[key].test
        found = (test.value**2, 1, *test.df) if test.name == "t" else (test.value, *test.df)
        assert found == approx((value, numerator, denominator), rel=1e-4)


def test_series(tmp_path):
    assert model(SERIES, tmp_path).fit.ar1 == approx(0.82476741, rel=1e-5)
