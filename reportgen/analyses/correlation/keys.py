"""The keys of a correlation."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import BeforeValidator

from reportgen import limits
from reportgen.spec.fields import AnalysisSpec, Fault, Keys, Names, Resamples, Text, as_list, key

if TYPE_CHECKING:
    from reportgen.spec.schema import Spec

Exhibit = Literal["table", "figure", "figures"]
Exhibits = Annotated[list[Exhibit], BeforeValidator(as_list, json_schema_input_type=list[Exhibit] | Exhibit)]


class CorrelationSpec(AnalysisSpec):
    variables: Names = key("Two or more variables.", min_length=2, max_length=limits.CORRELATED_VARIABLES)
    method: Literal["pearson", "spearman", "kendall", "phi"] = key("The coefficient.", "pearson")
    controlling_for: Names = key("Variables to partial out.", [])
    p_adjust: Literal["none", "holm", "fdr"] = key("Adjustment for the number of pairs.", "none")
    bootstrap: Resamples | None = key("The number of resamples for BCa limits.", None)
    by: Text | None = key("A factor: the correlations at each of its levels.", None)
    cluster: Text | None = key("The column whose rows belong together, for jackknife limits and tests.", None)
    within: Text | None = key("The column within whose units the correlation is taken.", None)
    show: Exhibits = key("Adds the table or the figure to the main text.", [])
    hide: Exhibits = key("Leaves out the table or the figure.", [])

    @property
    def groupings(self) -> list[str]:
        return list(dict.fromkeys(name for name in (self.within, self.cluster) if name))

    def summarised(self) -> list[str]:
        """The variables whose mean and SD its table gives in the main text."""
        tabled = "table" in self.show or (len(self.variables) > 2 and "table" not in self.hide)
        return self.variables if tabled and not self.by and self.method != "phi" else []

    def variables_used(self) -> Iterator[tuple[str, Keys]]:
        yield from ((name, ("variables", index)) for index, name in enumerate(self.variables))
        yield from ((name, ("controlling_for", index)) for index, name in enumerate(self.controlling_for))
        if self.by:
            yield self.by, ("by",)

    def groupings_used(self) -> Iterator[tuple[str, Keys]]:
        yield from ((name, (own,)) for own in ("within", "cluster") if (name := getattr(self, own)))

    def faults(self, spec: "Spec") -> Iterator[Fault]:
        for own in ("controlling_for", "within"):
            if getattr(self, own) and self.method != "pearson":
                cause = f"'{own}' gives a partial Pearson correlation, and the method is {self.method}."
                yield (own,), cause, f"Remove 'method' or '{own}'."
        for name in self.controlling_for:
            if name in self.variables:
                yield (
                    ("controlling_for",),
                    f"'{name}' is both correlated and a control.",
                    "Remove it from one list.",
                )
        for own in ("by", "cluster", "within"):
            if (name := getattr(self, own)) in (*self.variables, *self.controlling_for):
                yield (
                    (own,),
                    f"'{name}' is both a variable of the correlation and its '{own}'.",
                    "Remove it from one.",
                )
        if self.bootstrap and self.groupings:
            cause = "'bootstrap' resamples single rows, so it cannot allow for 'cluster' or 'within'."
            yield ("bootstrap",), cause, "Remove it: with 'cluster', the jackknife already allows for skew."
        if len(self.groupings) > 1:
            yield (
                ("cluster",),
                "'cluster' and 'within' name different columns.",
                "Name the same one, or use only one.",
            )
        if {name.removesuffix("s") for name in self.show} & {name.removesuffix("s") for name in self.hide}:
            yield ("hide",), "The same exhibit is in 'show' and in 'hide'.", "Remove it from one list."
