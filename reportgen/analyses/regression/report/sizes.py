"""An estimate in the reader's units, with its statistics."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.steps import fold_name, table_step
from reportgen.analyses.regression.results import (
    Coefficient,
    Contrast,
    Effect,
    FittedValue,
    deciding_p,
    rescaled,
)
from reportgen.apa import numbers, wording
from reportgen.apa.notation import Printed, equals, limits_of
from reportgen.document.inlines import Content, fill, joined, run
from reportgen.document.nodes import Inlines, plain_text
from reportgen.formula.terms import LOGARITHMS, Term
from reportgen.stats.results import Interval, Test

PARTIAL_ETA2 = fill("η~p~^2^")
_COARSE = 25  # of a standard error
_AS_A_FACTOR = 2.5  # from this ratio on, a percentage misleads more than it helps
_LARGEST_PERCENT_RATIO = 1000


def _siblings(model: Model, found: Coefficient) -> list[Coefficient]:
    """The estimates that it is read beside, such as simple effects and their average, or else itself."""
    effects = model.result.effects
    groups = [
        [*(probe.effect for probe in each.probes), effects.get(each.of)] for each in model.result.breakdowns
    ]
    groups += (list(slopes.values()) for slopes in model.result.group_slopes.values())
    if (refit := model.result.robustness.get("within_units")) and refit.effects:
        groups += ([refit.effects[name], between] for name, between in refit.between.items())
    alike = ([single(model.own(each)) for each in own if each] for own in groups)
    return next((list(filter(None, own)) for own in alike if any(each is found for each in own)), [found])


def printed(model: Model, found: Coefficient) -> Printed:
    """The simple effects of one interaction have the same decimals, so that they can be compared."""
    siblings = _siblings(model, found)
    least = max(
        model.notation.estimate(
            each.estimate, limits_of(each.ci), least=_least_decimals(model, each)
        ).decimals
        for each in siblings
    )
    return model.notation.estimate(
        found.estimate,
        limits_of(found.ci),
        least=least if len(siblings) > 1 else _least_decimals(model, found),
    )


def _least_decimals(model: Model, found: Coefficient) -> int | None:
    """Zero where the outcome is whole and the estimates are coarse, and a third for small slopes if one needs it."""
    if found.ratio or not model.outline.vocabulary.in_outcome_units:
        return None
    if (
        isinstance(found, Contrast)
        and (own := model.context.decimals(model.outcome.id)) > model.notation.decimals
    ):
        return own  # as the means that it is the difference of
    estimates = [
        one for effect in model.result.effects.values() if effect.per_step and (one := single(effect))
    ]
    alike = estimates if any(each is found for each in estimates) else _siblings(model, found)
    if not model.context.decimals(model.outcome.id) and all(each.se > _COARSE for each in alike):
        return 0
    if alike is estimates and abs(found.estimate) < 0.1:
        least = model.notation.decimals
        return min(
            max(model.notation.estimate(each.estimate, limits_of(each.ci)).decimals for each in alike),
            least + 1,
        )
    return None


def printed_ratio(model: Model, found: Coefficient, least: int | None = None) -> Printed:
    ratio = found.ratio
    assert ratio
    limits = None if ratio.low is None or ratio.high is None else (ratio.low, ratio.high)
    least = max(least or 0, numbers.decimals_for(min(ratio.estimate, 1), model.notation.decimals, digits=2))
    return model.notation.estimate(ratio.estimate, limits, null=1, least=least)


def single(effect: Effect) -> Coefficient | None:
    """The estimate of an effect that has only one; a number's is for its step."""
    if effect.estimate is None or effect.se is None:
        return None
    if effect.differences:
        return next(iter(effect.differences.values()))
    return effect.per_step or Coefficient(
        effect.estimate, effect.se, effect.ci, effect.test, ratio=effect.ratio
    )


def in_steps(model: Model, term: Term, effect: Effect) -> Effect:
    """A product or a power has the steps that it has in the table of coefficients."""
    found = single(effect)
    if found is None or term.is_main:
        return effect
    return replace(effect, differences=None, per_step=rescaled(found, table_step(model, term)))


def step_words(model: Model, name: str, step: float) -> str:
    """What follows 'per': year, 10 lb, doubling."""
    base, *others = model.design.bases(name)
    if base.transform and not others:
        if base.transform not in LOGARITHMS:
            return f"unit of {plain_text(model.part_name(base))}"
        shifted = f" (after {'adding' if base.shift > 0 else 'subtracting'} {model.shift(base)})"
        return fold_name(base, step) + (shifted if base.shift else "")
    return wording.step_name(step, model.context.step_unit(name))


def row_name(model: Model, name: str, step: float) -> str:
    """For a table: age (per 10 years), dose plus 1 (per doubling)."""
    base, *others = model.design.bases(name)
    if base.transform in LOGARITHMS and not others:
        return f"{model.shifted_label(base)} (per {fold_name(base, step)})"
    return f"{model.variable(name).label} (per {step_words(model, name, step)})"


def _is_extreme(found: Coefficient) -> bool:
    ends = limits_of(found.ci) or (found.estimate,)
    return found.estimate >= math.log(_AS_A_FACTOR) or max(map(abs, ends)) > math.log(_LARGEST_PERCENT_RATIO)


def _slopes(model: Model) -> Iterator[Coefficient]:
    found = (
        model.result.effects[name].per_step for name in model.reported_terms if name in model.outline.focus
    )
    return filter(None, found)


def _differences(model: Model) -> Iterator[Contrast]:
    result = model.result
    effects = [result.effects[name] for name in model.outline.focus if name in result.effects]
    for effect in (
        *effects,
        *result.reversals.values(),
        *(probe.effect for each in result.breakdowns for probe in each.probes),
    ):
        yield from (effect.differences or {}).values()
    yield from result.third_pairs.values()
    for found in result.contrasts.values():
        yield from found.values()


@dataclass(frozen=True)
class Size:
    """An estimate as a change in the response: an amount, a percentage or a factor."""

    model: Model
    found: Coefficient
    has_unit: bool = True

    @property
    def is_factor(self) -> bool:
        """Differences between groups, or simple slopes, are all factors if one is, so that they can be compared."""
        if self.found.ratio is None:
            return False
        alike = [
            self.found,
            *(
                _differences(self.model)
                if isinstance(self.found, Contrast)
                else (*_siblings(self.model, self.found), *_slopes(self.model))
            ),
        ]
        return any(map(_is_extreme, alike))

    def printed(self, signed: bool) -> Printed:
        found, notation = self.found, self.model.notation
        if self.is_factor:
            return printed_ratio(self.model, found)
        values = np.array([found.estimate, *(limits_of(found.ci) or ())])
        values = 100 * np.expm1(values) if found.ratio else values
        estimate, *ends = (values if signed or found.estimate > 0 else -values).tolist()
        text = notation.estimate(
            estimate,
            (min(ends), max(ends)) if ends else None,
            least=1 if found.ratio else printed(self.model, found).decimals,
        )
        if not found.ratio:
            return text
        return Printed(
            f"{text.value}%", text.limits and (f"{text.limits[0]}%", f"{text.limits[1]}%"), text.decimals
        )

    def amount(self, signed: bool) -> str:
        return self.with_unit(self.printed(signed).value)

    def with_unit(self, value: str) -> str:
        model = self.model
        unit = model.context.unit(model.outcome.id) if model.outline.vocabulary.in_outcome_units else None
        if self.is_factor:
            return f"a factor of {value}"
        return wording.difference(value, unit) if unit and self.has_unit and not self.found.ratio else value


def stated(
    model: Model,
    found: Coefficient,
    symbol: Content = "",
    per: str = "",
    qualifier: str = "",
    signed: bool = False,
    long_unit: bool = True,
) -> Inlines:
    """With its interval. It has a symbol if a table has the same number; else, unless `signed`, it says 'by'.

    Without `long_unit`, as in a list, a unit of many words is left to the table.
    """
    is_long = len(wording.difference("", model.context.unit(model.outcome.id)).split()) > 2
    notation, size = model.notation, Size(model, found, has_unit=long_unit or not is_long)
    if not model.is_measure:
        text = printed_ratio(model, found)
        estimate = run(qualifier, equals(model.ratio_symbol, text.value))
    elif symbol and not found.ratio:
        text = printed(model, found)
        amount = size.with_unit(text.value)
        per = "" if per == "unit" and amount == text.value else per
        estimate = run(qualifier, equals(symbol, amount))
    else:
        signed = signed or not is_directed(model, found)
        text = size.printed(signed)
        relative = (
            "relative "
            if found.ratio and not size.is_factor and model.outcome.unit in ("%", "percent")
            else ""
        )
        if size.is_factor and (signed or not per or found.estimate < 0):
            estimate = run(qualifier, equals("ratio", text.value))
        elif signed:
            estimate = run(
                qualifier, relative, equals("change" if per else "difference", size.amount(signed))
            )
        else:
            estimate = run("by ", relative and "a relative ", size.amount(signed))
    return joined(", ", [wording.with_step(estimate, per), notation.ci(text)])


def is_directed(model: Model, found: Coefficient | Effect) -> bool:
    """Whether it is significant, so that the text may say which way it runs."""
    p = deciding_p(found)
    return p is not None and p < model.notation.alpha


def sign(model: Model, found: Coefficient | Effect) -> int:
    """0 if it is not significant, and 1 if it is and has no direction."""
    return 0 if not is_directed(model, found) else -1 if (found.estimate or 1) < 0 else 1


def printed_p(model: Model, found: Coefficient) -> str:
    """The smallest p that resampling resolves is only a bound, and so is what an adjustment makes of it."""
    p, resamples = deciding_p(found), model.result.resamples
    if p is None:
        return numbers.DASH
    is_bound = resamples and found.test and found.test.p <= 2 / (resamples + 1) < p
    if is_bound and 0.001 <= p < model.notation.alpha - 0.001:
        return f"< {numbers.bounded(math.floor(1000 * p + 1) / 1000, 3)}"
    return numbers.p_value(p, model.notation.alpha)


def tested(model: Model, found: Coefficient, brief: bool = False) -> Inlines:
    """A ratio, and an estimate in a list, has its p alone."""
    if isinstance(found, Contrast) and found.p_adjusted is not None:
        kind = "adjusted bootstrap " if model.result.resamples else "adjusted "
        return run(kind, equals(fill("*p*"), printed_p(model, found)))
    if found.test and (brief or found.test.name == "chi2"):
        return model.notation.p_phrase(found.test)
    return model.notation.test(found.test)


def with_eta2(model: Model, effect: Effect) -> Inlines:
    """An effect's joint test, with ηp² if it compares independent groups."""
    shown = model.outline.is_experiment and effect.partial_eta2 is not None and not model.result.clusters
    eta2 = equals(PARTIAL_ETA2, model.notation.explained(effect.partial_eta2)) if shown else ()
    return joined(
        ", ",
        [
            run(
                robust_label(model) if effect.test and effect.test.name == "F" else "",
                model.notation.test(effect.test),
            ),
            eta2,
        ],
    )


def robust_label(model: Model) -> str:
    """For a test beside a share of variance, which does not follow from it."""
    return "robust " if model.result.inference in ("hc3", "cluster jackknife") and model.is_measure else ""


def cohens_d(model: Model, found: Coefficient, with_interval: bool = False) -> Inlines:
    if not isinstance(found, Contrast) or not model.outline.is_experiment or model.log_outcome:
        return ()
    symbol, d = (fill("*d*"), found.d) if found.d_z is None else (fill("*d*~z~"), found.d_z)
    if d is None:
        return ()
    text = model.notation.estimate(d, limits_of(found.d_ci))
    if with_interval and model.result.inference != "bca":  # its limits are not the bootstrap's
        return joined(", ", [equals(symbol, text.value), model.notation.ci(text)])
    return equals(symbol, model.notation.number(d))


def printed_fitted(model: Model, estimate: float, interval: Interval | None, least: int = 0) -> Printed:
    """At the outcome's precision; a probability has no leading zero."""
    values, vocabulary, decimals = (
        (estimate, *(limits_of(interval) or ())),
        model.outline.vocabulary,
        model.notation.decimals,
    )
    if vocabulary.is_probability:
        margin = min(estimate, 1 - estimate)
        decimals = min(
            numbers.decimals_for(margin, decimals, digits=2 if estimate < 0.1 else 1),
            decimals + (3 if estimate < 0.01 else 1),
        )
        is_blurred = len({numbers.rounded(value, decimals) for value in values}) < len(values)
        decimals = max(decimals, least, model.notation.decimals + (is_blurred and margin < 0.1))
        texts = [probability(value, decimals) for value in values]
    else:
        if model.outline.outcome_kind == "measure":
            decimals = model.context.decimals(model.outcome.id)
        decimals = numbers.decimals_for(estimate, decimals) if vocabulary.ratio else decimals
        texts = [numbers.fixed(value, decimals) for value in values]
    return Printed(texts[0], (texts[1], texts[2]) if interval else None, decimals)


def probability(value: float, decimals: int) -> str:
    step = 10.0**-decimals
    if value < step / 2:
        return f"< {numbers.bounded(step, decimals)}"
    return (
        f"> {numbers.bounded(1 - step, decimals)}"
        if value >= 1 - step / 2
        else numbers.bounded(value, decimals)
    )


def fitted_words(model: Model, value: FittedValue, beside: Iterable[FittedValue] = ()) -> str:
    least = max((printed_fitted(model, each.estimate, each.ci).decimals for each in beside), default=0)
    has_unit = model.outline.outcome_kind in ("measure", "count") and not model.spec.exposure
    unit = model.outcome.unit if has_unit else None
    return wording.quantity(printed_fitted(model, value.estimate, value.ci, least).value, unit)


def sample_test(model: Model, test: Test | None) -> Inlines:
    return run(robust_label(model), model.notation.test(test, model.result.n))
