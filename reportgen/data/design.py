"""A formula and its rows in, design matrices out. The design remembers its coding, for predictions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import product
from typing import Literal

import numpy as np

from reportgen.data.dataset import Level, Variable
from reportgen.formula.terms import Formula, Part, Term
from reportgen.support.arrays import Floats, Ints

Values = Mapping[str, Floats]
Coding = Literal["as written", "standardized", "centered"]

_FORWARD: dict[str, Callable[[Floats], Floats]] = {
    "ln": np.log,
    "log2": np.log2,
    "log10": np.log10,
    "sqrt": np.sqrt,
}
_BACKWARD: dict[str, Callable[[Floats], Floats]] = {
    "ln": np.exp,
    "log2": np.exp2,
    "log10": lambda values: 10.0**values,
    "sqrt": lambda values: np.maximum(values, 0) ** 2,
}
_SLOPES: dict[str, Callable[[Floats], Floats]] = {
    "ln": lambda values: 1 / values,
    "log2": lambda values: 1 / (values * np.log(2)),
    "log10": lambda values: 1 / (values * np.log(10)),
    "sqrt": lambda values: 0.5 / np.sqrt(values),
}


def transform_slope(part: Part, values: Floats) -> Floats:
    return _SLOPES[part.transform](values + part.shift) if part.transform else np.ones_like(values)


def transformed(part: Part, values: Floats) -> Floats:
    return _FORWARD[part.transform](values + part.shift) if part.transform else values


def untransformed(part: Part, values: Floats) -> Floats:
    return _BACKWARD[part.transform](values) - part.shift if part.transform else values


@dataclass(frozen=True)
class DesignColumn:
    term: Term
    levels: tuple[Level | None, ...]  # for each part, the level of a categorical variable

    @property
    def key(self) -> str:
        pairs = zip(self.term.parts, self.levels, strict=True)
        return ":".join(f"{part.key}[{level.key}]" if level else part.key for part, level in pairs)


@dataclass(frozen=True, eq=False)
class Design:
    formula: Formula
    variables: Mapping[str, Variable]  # on the model's rows, with only the levels that occur there
    n: int
    trials: str | None = None  # the variable that says how many cases each row stands for
    averaged: Ints | None = None  # the rows that effects are averaged over, if not all

    @cached_property
    def columns(self) -> tuple[DesignColumn, ...]:
        return tuple(
            DesignColumn(term, levels)
            for term in self.formula.terms
            for levels in product(*(self._contrasted_levels(part.variable) for part in term.parts))
        )

    def columns_of(self, *terms: Term) -> list[int]:
        return [index for index, column in enumerate(self.columns) if column.term in terms]

    def relatives(self, term: Term) -> list[Term]:
        """The interactions that contain a term."""
        return [other for other in self.formula.terms if term.signature < other.signature]

    def conditions(self, term: Term) -> list[Part]:
        """The parts that must be zero for this term's coefficient to be the whole association."""
        found: dict[Part, None] = {}
        for other in self.formula.terms:
            powers = {part.base: part.power for part in other.parts}
            if other != term and all(powers.get(part.base, 0) >= part.power for part in term.parts):
                extra = [part for part in other.parts if replace(part, centered=False) not in term.signature]
                found |= dict.fromkeys(replace(part, power=1) for part in extra)
        return list(found)

    def is_curved(self, name: str) -> bool:
        return any(part.variable == name and part.power > 1 for part in self.formula.parts)

    def bases(self, name: str) -> list[Part]:
        """The scales on which a variable enters."""
        return list(dict.fromkeys(part.base for part in self.formula.parts if part.variable == name))

    def reference(self, name: str) -> Level:
        variable = self.variables[name]
        return variable.levels[(variable.reference or 0) if variable.kind == "categorical" else 0]

    def base_values(self, part: Part) -> Floats:
        return transformed(part, self.variables[part.variable].values)

    @cached_property
    def moments(self) -> dict[Part, tuple[float, float]]:
        """The mean and SD of each transformed predictor, by the part's base."""
        cases, found = self.cases, {}
        for base in dict.fromkeys(part.base for part in self.formula.parts):
            mean = self.mean(values := self.base_values(base))
            found[base] = mean, (self.mean((values - mean) ** 2) * cases / (cases - 1)) ** 0.5
        return found

    @property
    def cases(self) -> float:
        return float(self.variables[self.trials].values.sum()) if self.trials else self.n

    def mean(self, values: Floats) -> float:
        """Over the cases, so that it does not depend on how they were grouped into rows."""
        weights = self.variables[self.trials].values if self.trials and len(values) > 1 else None
        return float(np.average(values, weights=weights))

    def average(self, values: Floats) -> float:
        """As `mean`, but over the `averaged` rows. Centres stay those of all rows."""
        if self.averaged is None or len(values) == 1:
            return self.mean(values)
        weights = self.variables[self.trials].values[self.averaged] if self.trials else None
        return float(np.average(values[self.averaged], weights=weights))

    @cached_property
    def known_means(self) -> dict[object, float]:
        """For those who average its columns, to keep what they have found."""
        return {}

    def origin(self, part: Part) -> float:
        """The value of a variable at which its part is zero."""
        return float(untransformed(part, np.array(self.moments[part.base][0] if part.centered else 0.0)))

    def matrix(self, coding: Coding = "as written") -> Floats:
        """Without the intercept. Beta standardises numbers, and the VIF centres dummies too."""
        values = {name: variable.values for name, variable in self.variables.items()}
        matrix = np.empty((self.n, len(self.columns)), order="F")
        for index, column in enumerate(self.columns):
            matrix[:, index] = self.column_values(column, values, coding)
        return matrix

    def column_values(self, column: DesignColumn, values: Values, coding: Coding = "as written") -> Floats:
        pairs = zip(column.term.parts, column.levels, strict=True)
        with np.errstate(over="ignore", invalid="ignore"):  # callers refuse what overflowed
            return reduce(
                np.multiply, (self.coded(part, level, values[part.variable], coding) for part, level in pairs)
            )

    def _contrasted_levels(self, name: str) -> list[Level | None]:
        if self.variables[name].kind != "categorical":
            return [None]
        return [level for level in self.variables[name].levels if level != self.reference(name)]

    def coded(self, part: Part, level: Level | None, values: Floats, coding: Coding = "as written") -> Floats:
        variable = self.variables[part.variable]
        if variable.kind == "numeric":
            coded = transformed(part, values)
            if coding != "as written":
                mean, sd = self.moments[part.base]
                coded = (coded - mean) / sd
            elif part.centered:
                coded = coded - self.moments[part.base][0]
            return coded if part.power == 1 else coded**part.power
        index = variable.levels.index(level) if level else 1
        dummy = np.asarray(values == index, dtype=float)
        if coding == "centered" or part.centered:
            dummy = dummy - self.mean((variable.values == index).astype(float))
        return dummy


def on_rows(variable: Variable, rows: Ints) -> Variable:
    """The variable on some rows. A factor loses the levels that do not occur there."""
    values = variable.values if len(rows) == len(variable.values) else variable.values[rows]
    if variable.kind != "categorical":
        return replace(variable, values=values)
    present, codes = np.unique(values.astype(int), return_inverse=True)
    kept = present.tolist()
    return replace(
        variable,
        values=codes.astype(float),
        levels=tuple(variable.levels[index] for index in kept),
        reference=kept.index(variable.reference) if variable.reference in kept else None,
    )
