"""What each term of a model says, in the reader's units."""

import math
from dataclasses import replace

import numpy as np

from reportgen.analysis.results import Coefficient
from reportgen.analysis.summary import effect, standardized_contrasts
from reportgen.apa import numbers, wording
from reportgen.apa.conditions import condition
from reportgen.apa.notation import Printed, equals
from reportgen.apa.subjects import Model
from reportgen.apa.views.base import Phrase, View, phrase
from reportgen.apa.views.estimates import CoefficientView, view_of_test
from reportgen.data.design import Column, untransformed
from reportgen.document.inlines import fill, joined, run
from reportgen.formula.terms import LOGARITHMS, Part, Term

_DOUBLING = {"ln": math.log(2), "log2": 1.0, "log10": math.log10(2)}
_AS_A_FACTOR = 2  # from this ratio on, a percentage misleads more than it helps


def coefficient_view(model: Model, key: str) -> CoefficientView:
    index = list(model.result.coefficients).index(key)
    subscript = index if index == 0 or len(model.result.coefficients) == 2 else None
    return CoefficientView(model, model.result.coefficients[key], model.coefficient_name(key), subscript)


class Change(View):
    """What a step in a predictor goes with: an amount, a percentage or a factor."""

    def __init__(self, model: Model, key: str, step: float, per: str = "") -> None:
        found, notation = model.result.coefficients[key], model.notation
        self.coefficient = coefficient_view(model, key)
        self.significant, self.positive = self.coefficient.significant, self.coefficient.positive
        ends = (found.ci.low, found.ci.high) if found.ci else (found.estimate,)
        extreme = found.estimate * step >= math.log(_AS_A_FACTOR) or max(map(abs, ends)) * step > math.log(
            1000
        )
        self.is_factor = model.fitted.input.is_multiplicative and extreme
        self.is_rescaled = step != 1 or model.log_outcome
        size, signed = (self._printed(model, found, step, sign) for sign in (1 if self.positive else -1, 1))
        unit = "" if model.fitted.input.is_multiplicative else model.subject.unit(model.outcome.id) or "units"
        self.size = Phrase(wording.difference(size.value, unit) if unit else size.value)
        amount = (
            wording.difference(signed.value, unit) if unit else "a factor of " * self.is_factor + signed.value
        )
        self.signed = Phrase(joined(", ", [amount, notation.ci(signed)]))
        self.statistics: View = self.coefficient
        if self.is_rescaled:
            estimate = equals(
                fill("*b*~1~" if len(model.result.coefficients) == 2 else "*b*"), model.printed(found).value
            )
            self.statistics = Phrase(
                joined(", ", [notation.ci(size), run(estimate, per), notation.test(found.test)])
            )

    def _printed(self, model: Model, found: Coefficient, step: float, sign: int) -> Printed:
        values = np.array([found.estimate, *((found.ci.low, found.ci.high) if found.ci else ())]) * step
        percent = model.fitted.input.is_multiplicative and not self.is_factor
        if model.fitted.input.is_multiplicative:
            ratios = np.exp(np.minimum(values, 100))
            values = 100 * (ratios - 1) if percent else ratios
        estimate, *ends = (values if self.is_factor else values * sign).tolist()
        limits = (min(ends), max(ends)) if ends else None
        printed = model.notation.estimate(estimate, limits, int(self.is_factor), 1 if percent else None)
        if not percent:
            return printed
        shown = (f"{printed.limits[0]}%", f"{printed.limits[1]}%") if printed.limits else None
        return Printed(f"{printed.value}%", shown, printed.decimals)


class GroupDifference(Change):
    def __init__(self, model: Model, column: Column) -> None:
        super().__init__(model, column.key, 1)
        variable = model.design.variables[column.term.parts[0].variable]
        self.group = Phrase(wording.group_name(variable, column.levels[0] or variable.levels[1]))
        self.reference = Phrase(wording.group_name(variable, model.design.reference(variable.id)))


class Finding(View):
    """One term. Its `kind` is slope, groups, interaction, power or term."""

    def __init__(self, model: Model, term: Term) -> None:
        design, part = model.design, term.parts[0]
        variable = design.variables[part.variable]
        columns = [design.columns[index] for index in design.columns_of(term)]
        conditions = design.conditions(term)
        self.kind = _kind(model, term)
        self.name = Phrase(model.term_name(term))
        self.predictor = Phrase(model.part_name(part.base) if part.power > 1 else model.shifted_label(part))
        self.components = [Phrase(model.part_name(each)) for each in term.parts]
        self.coefficient = coefficient_view(model, columns[0].key) if len(columns) == 1 else None
        self.test = view_of_test(model.notation, model.result.terms[term.key].test)
        self.statistics = self.coefficient.unexponentiated if self.coefficient else self.test
        judged = self.coefficient or self.test
        self.significant = bool(judged and judged.significant)
        self.condition = phrase(condition(model, conditions))
        self.condition_observed = design.applies_within_data(term)
        slopes = model.fitted.input.spec.simple_slopes
        self.probed = len(term.parts) == 1 and any(request.of == variable.id for request in slopes)
        self.stands_alone = self.kind in ("slope", "groups", "interaction") and _stands_alone(model, term)
        self.at_mean = None if self.condition_observed else _slope_at_mean(model, term)
        self.change: Change | None = None
        self.step_kind = ""
        self.step: Phrase | None = None
        self.all_numeric = all(
            not design.variables[name].levels and each.power == 1
            for name, each in zip(term.variables, term.parts, strict=True)
        )
        self.differences = [GroupDifference(model, column) for column in columns if self.kind == "groups"]
        self.power = part.power
        self.turning_point = phrase(_turning_point(model, term)) if self.kind == "power" else None
        self.moderator_groups = _moderator_groups(model, columns[0]) if self.kind == "interaction" else []
        if self.kind == "slope":
            self.step_kind, step = _step(model, part)
            unit = None if part.transform else model.subject.unit(variable.id)
            self.step = Phrase(wording.difference(numbers.as_typed(step), unit))
            per = f" per {wording.difference('1', unit).removeprefix('1 ')}" * (
                self.step_kind == "unit" and step != 1
            )
            self.change = Change(model, columns[0].key, step, per)


def findings_of(model: Model) -> list[Finding]:
    """Interactions and powers lead, since they decide how the other terms read."""
    terms = sorted(model.design.formula.terms, key=lambda term: -sum(part.power for part in term.parts))
    return [Finding(model, term) for term in terms]


def _kind(model: Model, term: Term) -> str:
    part = term.parts[0]
    own = {
        replace(other, centered=False)
        for other in model.design.formula.parts
        if other.variable == part.variable
    }
    if len(term.parts) > 1:
        return "interaction"
    if model.design.variables[part.variable].levels:
        return "groups"
    if len(own) > 1 and part.power == max(other.power for other in own) > 1:
        return "power"
    return "slope" if len(own) == 1 and part.power == 1 else "term"


def _stands_alone(model: Model, term: Term) -> bool:
    """Whether the Type II test speaks for a term. With robust errors it is not that of the simpler model."""
    above = [model.result.terms[other.key].test for other in model.design.relatives(term)]
    plain = model.result.inference in ("t", "profile", "wald")
    return plain and bool(above) and all(test and not model.notation.significant(test) for test in above)


def _slope_at_mean(model: Model, term: Term) -> CoefficientView | None:
    """Of a polynomial that interacts with nothing."""
    design, part = model.design, term.parts[0]
    own = [other for other in design.formula.terms if part.variable in other.variables]
    if part.power > 1 or any(len(other.parts) > 1 or other.parts[0].base != part.base for other in own):
        return None
    if (contrasts := standardized_contrasts(model.fitted)) is None:
        return None
    found = effect(model.fitted, contrasts[design.columns_of(term)[0]] / design.moments[part.base][1])
    return CoefficientView(model, found, condition(model, [replace(part, centered=True)]))


def _step(model: Model, part: Part) -> tuple[str, float]:
    """A change that a reader can picture and that the data cover."""
    if part.transform in LOGARITHMS:
        return "doubling", _DOUBLING[part.transform]
    if part.transform:
        return "root", 1
    described = model.subject.analysis.results.descriptives[part.variable]
    if described.counts:
        return "indicator", 1
    sd = model.design.moments[part.base][1]
    covered = np.ptp(model.design.variables[part.variable].values) >= 1
    return "unit", 1 if covered and sd < 100 else 10.0 ** math.floor(math.log10(sd))


def _turning_point(model: Model, term: Term) -> str | None:
    """Only of a plain parabola, and only within the data."""
    design, square = model.design, term.parts[0]
    own = [other for other in design.formula.terms if square.variable in other.variables]
    line = Term((replace(square, power=1),))
    bend = model.result.coefficients[term.key].estimate
    if square.power != 2 or set(own) != {term, line} or not bend:
        return None
    turn = (
        -model.result.coefficients[line.key].estimate / (2 * bend)
        + square.centered * design.moments[square.base][0]
    )
    base = design.base_values(square)
    if not base.min() < turn < base.max():
        return None
    return model.subject.measured(square.variable, float(untransformed(square, np.array(turn))))


def _moderator_groups(model: Model, column: Column) -> list[Phrase]:
    """For a number crossed with a two-level factor: the number's name, the level's group, the reference group."""
    variables = [model.design.variables[part.variable] for part in column.term.parts]
    if sorted(len(variable.levels) for variable in variables) != [0, 2]:
        return []
    index = 0 if variables[0].levels else 1
    factor = variables[index]
    levels = (column.levels[index] or factor.levels[1], model.design.reference(factor.id))
    return [
        Phrase(model.part_name(column.term.parts[1 - index])),
        *(Phrase(wording.group_name(factor, level)) for level in levels),
    ]
