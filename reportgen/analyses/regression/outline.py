"""A model without its numbers: what was asked for, and the labels and levels to report it with."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from reportgen.analyses.regression.keys import ModelSpec
from reportgen.data.dataset import Grouping, Level, Variable
from reportgen.data.design import Design
from reportgen.families.vocabulary import Vocabulary
from reportgen.formula.terms import Formula, Part, Term

# Why models are reported together: comparisons tie them, or they are one formula's outcomes, or the levels of `by`.
Tie = Literal["alone", "compared", "outcomes", "levels"]


@dataclass(frozen=True)
class Plan:
    """One model to fit. A model of the spec has one for each of its outcomes and each level of `by`."""

    id: str
    written_id: str
    spec: ModelSpec
    formula: Formula
    level: Level | None = None


@dataclass(frozen=True)
class PlannedGroup:
    tie: Tie
    plans: tuple[Plan, ...]


def effect_key(term: Term) -> str:
    return ":".join(Part(part.variable, power=part.power).key for part in term.parts)


@dataclass(frozen=True, eq=False)
class Outline:
    plan: Plan
    design: Design  # its variables have the levels that occur in the model's rows
    vocabulary: Vocabulary
    outcome_kind: str
    groupings: Mapping[str, tuple[Grouping, ...]]  # the columns of each random grouping, and of the cluster

    @property
    def outcome(self) -> Variable:
        return self.design.variables[self.design.formula.outcome.variable]

    @property
    def rate_step(self) -> float:
        """How many units of exposure a rate is for."""
        exposure = self.plan.spec.exposure
        return (self.design.variables[exposure].per or 1) if exposure else 1

    @cached_property
    def effect_terms(self) -> dict[str, Term]:
        """x and ln(x) in one formula are one effect."""
        terms: dict[str, Term] = {}
        for term in self.design.formula.terms:
            terms.setdefault(effect_key(term), term)
        return terms

    @property
    def focus(self) -> list[str]:
        spec = self.plan.spec
        asked = {
            *spec.focus,
            *(each.of for each in spec.contrasts),
            *(each.of for each in spec.simple_slopes),
        }
        return [name for name in self.design.formula.predictors if name in asked or not spec.focus]

    @property
    def focal_terms(self) -> dict[str, Term]:
        focus = set(self.focus)
        return {key: term for key, term in self.effect_terms.items() if focus & set(term.variables)}

    @property
    def covariates(self) -> list[str]:
        focal = {name for term in self.focal_terms.values() for name in term.variables}
        return [name for name in self.design.formula.predictors if name not in focal]

    @property
    def is_experiment(self) -> bool:
        """Whether it compares the means of groups, as a t test, an ANOVA or an ANCOVA does."""
        factors = [self.design.variables[name].levels for name in self.focus]
        return self.outcome_kind == "measure" and bool(factors) and all(factors) and not self.plan.spec.crude
