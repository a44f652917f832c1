"""What tables, figures and views are made from: the report as a whole, and each model with its names."""

import re
from dataclasses import dataclass
from functools import cached_property

from reportgen.analysis.fitting import FittedModel
from reportgen.analysis.results import Coefficient, ModelResult
from reportgen.analysis.run import Analysis
from reportgen.apa import numbers, wording
from reportgen.apa.notation import Notation, Printed, limits_of
from reportgen.data.dataset import Variable
from reportgen.data.design import Column, Design
from reportgen.document.inlines import fill, joined, run, series
from reportgen.document.nodes import Inlines, Span
from reportgen.formula.terms import Part, Term
from reportgen.spec.style import Style

METHOD_NAMES = {
    "t": "",
    "wald": "Wald ",
    "profile": "profile-likelihood ",
    "hc3": "heteroscedasticity-consistent (HC3) ",
    "cluster jackknife": "cluster jackknife ",
    "bca": "bias-corrected and accelerated bootstrap ",
}
FAMILY_NAMES = {
    "linear": "linear",
    "logistic": "logistic",
    "poisson": "Poisson",
    "negative_binomial": "negative binomial",
}


@dataclass(frozen=True, eq=False)
class Subject:
    analysis: Analysis
    style: Style

    @cached_property
    def notation(self) -> Notation:
        return Notation(self.analysis.results.confidence, self.style.decimals)

    @cached_property
    def models(self) -> dict[str, "Model"]:
        return {name: Model(self, self.analysis.models[name]) for name in self.analysis.study.formulas}

    def variable(self, name: str) -> Variable:
        return self.analysis.dataset.variables[name]

    def unit(self, name: str) -> str | None:
        return self.variable(name).unit or ("points" if name in self.analysis.dataset.scales else None)

    def decimals(self, name: str) -> int:
        """For values of a variable: more than usual if its spread is tiny."""
        described = self.analysis.results.descriptives[name]
        return numbers.decimals_for(described.sd or described.mean or 0, self.style.decimals)

    def measured(self, name: str, value: float) -> str:
        return wording.quantity(numbers.fixed(value, self.decimals(name)), self.variable(name).unit)


@dataclass(frozen=True, eq=False)
class Model:
    subject: Subject
    fitted: FittedModel

    @property
    def id(self) -> str:
        return self.fitted.input.name

    @property
    def result(self) -> ModelResult:
        return self.subject.analysis.results.models[self.id]

    @property
    def design(self) -> Design:
        return self.fitted.design

    @property
    def notation(self) -> Notation:
        return self.subject.notation

    @property
    def name(self) -> str:
        return wording.model_name(
            self.id, self.fitted.input.spec.label, len(self.subject.analysis.models) == 1
        )

    @property
    def heading(self) -> str:
        unnamed = self.name == "the model"
        return wording.model_heading(f"{FAMILY_NAMES[self.result.family]} model" if unnamed else self.name)

    @property
    def outcome(self) -> Variable:
        return self.fitted.input.outcome

    @property
    def log_outcome(self) -> bool:
        return self.design.formula.outcome.transform is not None

    @property
    def exposure(self) -> Variable | None:
        return self.design.variables.get(self.fitted.input.spec.exposure or "")

    @property
    def ratio_symbol(self) -> Inlines:
        return fill(
            {"binary": "*OR*", "count": "*IRR*", "continuous": "exp(*b*)"}[self.fitted.input.family.outcome]
        )

    @property
    def response(self) -> str:
        """What the coefficients change."""
        if self.result.family == "logistic":
            return f"the odds of {wording.event_name(self.outcome)}"
        if self.result.family == "linear":
            return self.shifted_label(self.design.formula.outcome)
        counted = self.outcome.label.removeprefix("number of ")
        measure = (
            "rate"
            if self.exposure
            else "expected count"
            if counted == self.outcome.label
            else "expected number"
        )
        return f"the {measure} of {counted}"

    @property
    def fitted_name(self) -> str:
        """What a fitted value in the outcome's units is."""
        if self.result.family == "logistic":
            return f"probability of {wording.event_name(self.outcome)}"
        return (
            f"{self.outcome.label} per unit of {self.exposure.label}" if self.exposure else self.outcome.label
        )

    @property
    def fitted_axis(self) -> str:
        plain = self.fitted_name == self.outcome.label
        return wording.axis_label(self.outcome) if plain else wording.sentence_text(self.fitted_name)

    @property
    def scale_name(self) -> str:
        """What the linear predictor is."""
        if self.result.family == "logistic":
            return f"log odds of {wording.event_name(self.outcome)}"
        if self.result.family == "linear":
            return self._transformed_label(self.design.formula.outcome)
        return f"ln({self.response.removeprefix('the ')})"

    def shifted_label(self, part: Part) -> str:
        label = self.design.variables[part.variable].label
        return (
            f"{label} {'plus' if part.shift > 0 else 'minus'} {numbers.as_typed(abs(part.shift))}"
            if part.shift
            else label
        )

    def _transformed_label(self, part: Part) -> str:
        label = self.design.variables[part.variable].label
        if part.shift:
            label += f" {'+' if part.shift > 0 else numbers.MINUS} {numbers.as_typed(abs(part.shift))}"
        return f"{part.transform.replace('sqrt', '√')}({label})" if part.transform else label

    def part_name(self, part: Part) -> Inlines:
        name = self._transformed_label(part)
        if part.power == 1:
            return run(name)
        return run(
            f"({name})" if " " in name and not part.transform else name, (Span("sup", (str(part.power),)),)
        )

    def term_name(self, term: Term) -> Inlines:
        return joined(" × ", map(self.part_name, term.parts))

    def column_name(self, column: Column) -> Inlines:
        names = []
        for part, level in zip(column.term.parts, column.levels, strict=True):
            variable = self.design.variables[part.variable]
            shown = level or (variable.levels[1] if variable.levels else None)
            if shown is None or (wording.is_yes_no(variable) and wording.is_yes(shown)):
                names.append(self.part_name(part))
            else:
                names.append(run(wording.level_name(variable, shown)))
        return joined(" × ", names)

    def coefficient_name(self, key: str) -> Inlines:
        columns = {column.key: column for column in self.design.columns}
        return self.column_name(columns[key]) if key in columns else run("intercept")

    def printed(self, coefficient: Coefficient) -> Printed:
        return self.notation.estimate(coefficient.estimate, limits_of(coefficient.ci))

    def printed_ratio(self, coefficient: Coefficient) -> Printed:
        ratio = coefficient.ratio
        assert ratio
        limits = None if ratio.low is None or ratio.high is None else (ratio.low, ratio.high)
        return self.notation.estimate(ratio.estimate, limits, null=1)

    @property
    def higher_order_parts(self) -> list[Part]:
        terms = self.design.formula.terms
        return [part for term in terms for part in term.parts if len(term.parts) > 1 or part.power > 1]

    @property
    def interval_method(self) -> str:
        return METHOD_NAMES[self.result.inference]

    @property
    def band_method(self) -> str:
        return METHOD_NAMES[self.fitted.inference.band_method]


def names_of(models: list[Model]) -> Inlines:
    """Such as: the linear and log time models."""
    names = [model.name for model in models]
    if len(names) > 1 and all(name.startswith("the ") and name.endswith(" model") for name in names):
        return fill(
            "the {} models", series(name.removeprefix("the ").removesuffix(" model") for name in names)
        )
    if len(names) > 1 and all(re.fullmatch(r"Model \w+", name) for name in names):
        return fill("Models {}", series(name.removeprefix("Model ") for name in names))
    return series(names)


def observations(cases: tuple[int, ...]) -> Inlines:
    if len(cases) > 5:
        return run(f"{numbers.count_in_words(len(cases))} observations")
    return fill(
        "Observations {}" if len(cases) > 1 else "Observation {}", series(f"{case:,}" for case in cases)
    )
