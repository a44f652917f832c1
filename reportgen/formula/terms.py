"""What a parsed model formula consists of."""

from dataclasses import dataclass, replace

LOGARITHMS = ("ln", "log2", "log10")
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
    def signature(self) -> frozenset[Part]:
        """The parts regardless of order and centring, which do not change what a term contains."""
        return frozenset(replace(part, centered=False) for part in self.parts)


@dataclass(frozen=True)
class Formula:
    outcome: Part
    terms: tuple[Term, ...]

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for term in self.terms for name in term.variables))

    @property
    def parts(self) -> tuple[Part, ...]:
        return tuple(dict.fromkeys(part for term in self.terms for part in term.parts))

    def __str__(self) -> str:
        return f"{self.outcome.key} ~ {' + '.join(term.key for term in self.terms) or 1}"
