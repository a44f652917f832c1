"""What the main text holds, and the keys that change it."""

import re

import pytest
from reports import drafted, exhibits, prose

import reportgen
from reportgen.document.nodes import Figure, Table

LOGISTIC = {"formula": "relapse ~ dose + arm + age", "family": "logistic"}
TOGETHER = {
    "steps": {
        "models": {"a": "score ~ age", "b": "score ~ age + dose"},
        "comparisons": {"c": {"models": ["a", "b"]}},
    },
    "outcomes": {"models": {"m": "score + noise ~ age + dose"}},
    "by": {"models": {"m": {"formula": "score ~ age + dose", "by": "arm"}}},
}


def main(document, kind):
    return [each.anchor for each in exhibits(document, kind) if each.number.isdigit()]


def report_of(frame, model=LOGISTIC, report=None, **keys):
    return drafted({"models": {"m": model | keys}, "report": report or {}}, frame)


def test_one_model_gets_one_table_and_one_figure(trial):
    document = report_of(trial)
    assert (main(document, Table), main(document, Figure)) == (["descriptives", "m-coefficients"], ["m-fit"])


@pytest.mark.parametrize(
    ("name", "kind"),
    [
        *((f"{name}_table", Table) for name in ("term", "means", "robustness")),
        *((f"{name}_figure", Figure) for name in ("roc", "probability", "diagnostics")),
    ],
)
def test_show_adds_one_exhibit_and_calls_it_out(trial, name, kind):
    usual, document = report_of(trial), report_of(trial, show=[name])
    assert len(set(main(document, kind)) - set(main(usual, kind))) == 1
    assert re.search(rf"{kind.__name__}s? (\d and )?{len(main(document, kind))}", prose(document))


@pytest.mark.parametrize(
    ("name", "anchor"),
    [
        ("table", "m-coefficients"),
        ("figure", "m-fit"),
        ("robustness_table", "m-robustness"),
        ("diagnostics_figure", "m-diagnostics"),
    ],
)
def test_hide_drops_an_exhibit(trial, name, anchor):
    usual, fewer = (
        {each.anchor for each in exhibits(report_of(trial, hide=h), Table | Figure)} for h in ([], [name])
    )
    assert usual - fewer == {anchor}


def test_an_exhibit_that_a_model_lacks_cannot_be_shown(trial):
    with pytest.raises(reportgen.InputError, match="roc_figure"):
        report_of(trial, {"formula": "score ~ age"}, show=["roc_figure"])


def test_covariates_are_named_once_and_stay_in_the_table(trial):
    document = report_of(trial, {"formula": "score ~ dose + age + site"}, focus=["dose"])
    section = prose(document).partition(" of Score\n")[2].partition("\nReferences\n")[0]
    assert (len(re.findall(r"\bage\b", section, re.I)), section.count("site")) == (1, 1)
    assert "'Age'" in str(exhibits(document, Table)[1].rows)


@pytest.mark.parametrize(
    "spec",
    [
        *TOGETHER.values(),
        {"models": {"m": LOGISTIC}, "correlations": {"r": {"variables": ["age", "dose", "score"]}}},
    ],
)
def test_figures_and_the_appendix_go_with_their_call_outs(trial, spec):
    plain, short = (drafted(spec | {"report": {key: False}}, trial) for key in ("figures", "appendix"))
    assert exhibits(plain, Figure) == [] and "Figure" not in prose(plain)
    assert all(each.number.isdigit() for each in exhibits(short, Table | Figure))
    assert not re.search(r"Appendix|(Table|Figure)s? A\d", prose(short))
    assert not re.search(r"\(\)| [.,](?!\d| \.| [A-Z])", prose(plain) + prose(short))


@pytest.mark.parametrize("spec", TOGETHER.values(), ids=TOGETHER)
def test_models_reported_together_share_a_table_in_either_layout(trial, spec):
    def table(layout):
        document = drafted(spec | {"report": {"layout": layout}}, trial)
        (found,) = (each for each in exhibits(document, Table) if each.anchor.endswith("coefficients"))
        return [str(row.cells[0]) for row in found.rows]

    assert [sum("'Age'" in row for row in table(layout)) for layout in ("side_by_side", "stacked")] == [1, 2]


def test_the_api_has_a_frame_of_each_kind_of_result(trial):
    model = {"formula": "score ~ site + age", "crude": True, "contrasts": [{"of": "site"}]}
    report = reportgen.build({"models": {"m": model}}, trial)
    found, frames = (
        report.results.models["m"],
        {name: each.reset_index() for name, each in report.tables.items()},
    )
    assert list(frames["effects"].effect) == ["site", "age"]
    assert list(frames["effects"].test_p) == [effect.test.p for effect in found.effects.values()]
    assert list(frames["contrasts"].contrast) == ["south - north", "west - north", "west - south"]
    assert list(frames["contrasts"].p_adjusted) == [
        each.p_adjusted for each in found.contrasts["site"].values()
    ]
    assert list(frames["means"].estimate) == [mean.estimate for mean in found.marginal_means["site"].values()]
    means = trial.groupby("site").score.mean()
    assert list(frames["crude"].estimate[:2]) == pytest.approx(list(means[1:] - means["north"]))
    assert not any(isinstance(cell, dict) for frame in frames.values() for cell in frame.to_numpy().flat)
