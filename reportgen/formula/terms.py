"""What a parsed model formula consists of."""

import math
from dataclasses import dataclass, replace

LOG_OF_TWO = {"ln": math.log(2), "log2": 1.0, "log10": math.log10(2)}
LOGARITHMS = tuple(LOG_OF_TWO)
TRANSFORMS = (*LOGARITHMS, "sqrt")


@dataclass(frozen=True)
class Part:
    """One variable as it enters a term: shifted, transformed, centred and raised, in that order."""

    variable: str
    transform: str | None = None
    shift: float = 0.0
    centered: bool = False
    power: int = 1

    @property
    def key(self) -> str:
        text = self.variable
        if self.shift:
            text += f" {'+' if self.shift > 0 else '-'} {abs(self.shift):.15g}"
        if self.transform:
            text = f"{self.transform}({text})"
        if self.centered:
            text = f"center({text})"
        return text if self.power == 1 else f"{text}^{self.power}"

    @property
    def base(self) -> "Part":
        """The transformed variable, before centring and powers."""
        return replace(self, centered=False, power=1)

    @property
    def is_unshifted_log(self) -> bool:
        return self.transform in LOGARITHMS and not self.shift


@dataclass(frozen=True)
class Term:
    """A product of parts, in the order typed."""

    parts: tuple[Part, ...]

    @property
    def key(self) -> str:
        return ":".join(part.key for part in self.parts)

    @property
    def variables(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(part.variable for part in self.parts))

    @property
    def is_main(self) -> bool:
        """Neither a product nor a power."""
        return len(self.parts) == 1 and self.parts[0].power == 1

    @property
    def signature(self) -> frozenset[Part]:
        """The parts regardless of order and centring, which do not change what a term contains."""
        return frozenset(replace(part, centered=False) for part in self.parts)


@dataclass(frozen=True)
class RandomTerm:
    """Effects that vary between units. A unit is one combination of the values of `groups`."""

    groups: tuple[str, ...]
    intercept: bool = True
    terms: tuple[Term, ...] = ()
    correlated: bool = True

    @property
    def key(self) -> str:
        return ":".join(self.groups)

    @property
    def variables(self) -> tuple[str, ...]:
        """The grouping columns, then the variables of the slopes."""
        slopes = (name for term in self.terms for name in term.variables)
        return tuple(dict.fromkeys([*self.groups, *slopes]))

    def __str__(self) -> str:
        effects = " + ".join(["1" if self.intercept else "0", *(term.key for term in self.terms)])
        return f"({effects} {'|' if self.correlated else '||'} {self.key})"


@dataclass(frozen=True)
class Formula:
    """`terms`, `predictors` and `parts` are those of the fixed effects."""

    outcome: Part
    terms: tuple[Term, ...]
    random: tuple[RandomTerm, ...] = ()

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for term in self.terms for name in term.variables))

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(dict.fromkeys(part for term in self.terms for part in term.parts))

    def __str__(self) -> str:
        fixed = [term.key for term in self.terms] or ["1"]
        return f"{self.outcome.key} ~ {' + '.join([*fixed, *map(str, self.random)])}"
