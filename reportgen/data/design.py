"""A formula and its rows in, design matrices out. The design remembers its coding, for predictions."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from typing import Literal

import numpy as np

from reportgen.data.dataset import Level, Variable
from reportgen.formula.terms import Formula, Part, Term
from reportgen.support.arrays import Floats, Ints

Values = Mapping[str, Floats]
Coding = Literal["as written", "standardized", "centered"]

AVERAGED = np.nan  # as the value of a factor: its levels weighted equally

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


def transformed(part: Part, values: Floats) -> Floats:
    return _FORWARD[part.transform](values + part.shift) if part.transform else values


def untransformed(part: Part, values: Floats) -> Floats:
    return _BACKWARD[part.transform](values) - part.shift if part.transform else values


@dataclass(frozen=True)
class Column:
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

    @cached_property
    def columns(self) -> tuple[Column, ...]:
        return tuple(
            Column(term, levels)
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

    def applies_within_data(self, term: Term) -> bool:
        variables = ((self.variables[part.variable], self.origin(part)) for part in self.conditions(term))
        return all(v.levels or v.values.min() <= zero <= v.values.max() for v, zero in variables)

    def reference(self, name: str) -> Level:
        variable = self.variables[name]
        return variable.levels[(variable.reference or 0) if variable.kind == "categorical" else 0]

    def base_values(self, part: Part) -> Floats:
        return transformed(part, self.variables[part.variable].values)

    @cached_property
    def moments(self) -> dict[Part, tuple[float, float]]:
        """The mean and SD of each transformed predictor, by the part's base."""
        bases = dict.fromkeys(part.base for part in self.formula.parts)
        return {
            base: (float((values := self.base_values(base)).mean()), float(values.std(ddof=1)))
            for base in bases
        }

    @cached_property
    def typical(self) -> dict[str, float]:
        """Where a predictor is held while others vary: numbers at their mean as they enter, factors averaged."""
        held = {}
        for part in self.formula.parts:
            variable = self.variables[part.variable]
            if variable.kind != "numeric":
                held[part.variable] = AVERAGED
            elif part.centered or part.variable not in held:
                held[part.variable] = self.origin(replace(part, centered=True))
        return held

    def origin(self, part: Part) -> float:
        """The value of a variable at which its part is zero."""
        return float(untransformed(part, np.array(self.moments[part.base][0] if part.centered else 0.0)))

    def rows_at(self, settings: Mapping[str, Floats | float]) -> Floats:
        """Design rows for these values, with the other predictors at their typical ones."""
        values = {**self.typical, **settings}
        arrays = np.broadcast_arrays(
            np.zeros(1), *(np.asarray(value, dtype=float) for value in values.values())
        )
        return self._matrix(dict(zip(values, arrays[1:], strict=True)), len(arrays[0]), "as written")

    def matrix(self, coding: Coding = "as written") -> Floats:
        """Without the intercept. Beta standardises numbers, and the VIF centres dummies too."""
        return self._matrix(
            {name: variable.values for name, variable in self.variables.items()}, self.n, coding
        )

    def _contrasted_levels(self, name: str) -> list[Level | None]:
        if self.variables[name].kind != "categorical":
            return [None]
        return [level for level in self.variables[name].levels if level != self.reference(name)]

    def _matrix(self, values: Values, rows: int, coding: Coding) -> Floats:
        matrix = np.ones((rows, len(self.columns)), order="F")
        with np.errstate(over="ignore", invalid="ignore"):  # callers refuse what overflowed
            for index, column in enumerate(self.columns):
                for part, level in zip(column.term.parts, column.levels, strict=True):
                    matrix[:, index] *= self._coded(part, level, values[part.variable], coding)
        return matrix

    def _coded(self, part: Part, level: Level | None, values: Floats, coding: Coding) -> Floats:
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
        dummy = np.where(np.isnan(values), 1 / len(variable.levels), values == index)
        if coding == "centered" or part.centered:
            dummy = dummy - np.mean(variable.values == index)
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
