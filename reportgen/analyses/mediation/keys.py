"""The keys of a mediation."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Literal

from reportgen.spec.fields import AnalysisSpec, Fault, Keys, Names, Resamples, Text, key

if TYPE_CHECKING:
    from reportgen.spec.schema import Spec

_MOST_PARALLEL, _MOST_SERIAL = 8, 4


class MediationSpec(AnalysisSpec):
    x: Text = key("The predictor: a number, or two levels.")
    mediators: Names = key("The mediators; in order, if 'serial'.", min_length=1, max_length=_MOST_PARALLEL)
    y: Text = key("The outcome.")
    covariates: Names = key("Variables that every path is adjusted for.", [])
    serial: bool = key("Whether each mediator also predicts the later ones.", False)
    moderator: Text | None = key("A number or two levels, with which a path varies.", None)
    moderates: Literal["a", "b"] | None = key(
        "The path to the mediator (a, the default) or from it (b).", None
    )
    bootstrap: Resamples = key("The number of resamples for the limits of indirect effects.", 5000)

    @property
    def moderated_path(self) -> str | None:
        return (self.moderates or "a") if self.moderator else None

    def variables_used(self) -> Iterator[tuple[str, Keys]]:
        yield self.y, ("y",)
        yield self.x, ("x",)
        yield from ((name, ("mediators", index)) for index, name in enumerate(self.mediators))
        yield from ((name, ("covariates", index)) for index, name in enumerate(self.covariates))
        if self.moderator:
            yield self.moderator, ("moderator",)

    def faults(self, spec: "Spec") -> Iterator[Fault]:
        roles: dict[str, Keys] = {}
        for name, keys in self.variables_used():
            if roles.setdefault(name, keys) != keys:
                yield (
                    keys,
                    f"'{name}' is in both '{roles[name][0]}' and '{keys[0]}'.",
                    "Give each variable one role.",
                )
        if self.serial and not 2 <= len(self.mediators) <= _MOST_SERIAL:
            cause = f"'serial' takes 2 to {_MOST_SERIAL} mediators, and there are {len(self.mediators)}."
            yield ("serial",), cause, "Remove 'serial', or change 'mediators'."
        if self.serial and self.moderator:
            yield (
                ("moderator",),
                "A serial mediation cannot have a moderator.",
                "Remove 'serial' or 'moderator'.",
            )
        if self.moderates and not self.moderator:
            yield (
                ("moderates",),
                "'moderates' needs a 'moderator'.",
                "Name the moderator, or remove 'moderates'.",
            )
