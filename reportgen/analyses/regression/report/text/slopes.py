"""What is said of the slope of a number."""

import re

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.model_fit import gives_intercept
from reportgen.analyses.regression.report.text.voice import Claim, Voice
from reportgen.analyses.regression.results import Effect
from reportgen.apa import wording
from reportgen.document.inlines import fill, joined
from reportgen.document.nodes import Inlines

_PERIOD = re.compile(r"\b(year|month|week|day|hour)s?$")
_PERIODIC = re.compile(r"annual|(year|month|week|dai|hour)ly|per (year|month|week|day|hour)")


def slope_statistics(
    model: Model,
    name: str,
    effect: Effect,
    qualifier: str = "",
    brief: bool = False,
    signed: bool = False,
    long_unit: bool = True,
) -> Inlines:
    found = sizes.single(effect)
    assert found and effect.step
    as_in_table = not any(base.transform for base in model.design.bases(name))
    symbol = fill("*b*~1~" if gives_intercept(model) else "*b*") if as_in_table else ()
    step = sizes.step_words(model, name, effect.step)
    # Of annual hours, "per year" would read as the outcome's own unit.
    if (
        _PERIOD.search(step)
        and _PERIODIC.search(f"{model.outcome.label} {model.outcome.unit}")
        and model.outline.vocabulary.ratio is None
        and not model.context.is_year(name)
    ):
        step += f" of {model.variable(name).label}"
    estimate = sizes.stated(model, found, symbol, step, qualifier, signed, long_unit and not brief)
    return joined(", ", [estimate, sizes.tested(model, found, brief)])


def slope(voice: Voice, name: str, effect: Effect, qualifier: str = "", place: str = "") -> Claim:
    model = voice.model
    sign, predictor = sizes.sign(model, effect), wording.in_sentence(model.variable(name).label)
    parts = {
        "sign": sign,
        "predictor": predictor,
        "years": model.context.is_calendar(name) and bool(sign),
        "statistics": slope_statistics(model, name, effect, qualifier, long_unit=voice.takes_unit()),
    }
    return (
        Claim("interactions.slope_at", sign, parts | {"place": place})
        if place
        else Claim("findings.slope", sign, parts)
    )
