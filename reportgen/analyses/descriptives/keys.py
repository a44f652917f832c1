"""The keys of the table of the sample."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from reportgen.spec.fields import AnalysisSpec, Fault, Keys, Names, key

if TYPE_CHECKING:
    from reportgen.spec.schema import Spec


class DescriptivesSpec(AnalysisSpec):
    by: Names = key("One or two factors: a column for each group or cell.", [], max_length=2)
    variables: Names = key("The rows of the table. Default: every variable.", [])
    tests: bool = key("Adds a test of each variable between the groups.", False)

    def variables_used(self) -> Iterator[tuple[str, Keys]]:
        yield from ((name, ("by", index)) for index, name in enumerate(self.by))
        yield from ((name, ("variables", index)) for index, name in enumerate(self.variables))

    def faults(self, spec: "Spec") -> Iterator[Fault]:
        if self.tests and len(self.by) != 1:
            yield (
                ("tests",),
                "'tests' compares the groups of exactly one factor.",
                "Name one factor in 'by', or test two factors with a model such as y ~ a * b.",
            )
        for name in self.by:
            if name in self.variables:
                yield ("variables",), f"'{name}' makes the columns, so it cannot be a row.", "Remove it here."
