"""A loaded spec, with the line of every key."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from reportgen.errors import Place
from reportgen.spec.fields import AnalysisSpec, Keys
from reportgen.spec.schema import DocumentSpec, PaperSpec, Spec
from reportgen.spec.yaml_tree import Positions


@dataclass(frozen=True)
class LoadedSpec:
    spec: DocumentSpec
    folder: Path  # paths in the spec are relative to it
    positions: Positions

    def place(self, *keys: str | int) -> Place:
        return self.positions.place(*keys)


@dataclass(frozen=True)
class Paper(LoadedSpec):
    spec: PaperSpec


@dataclass(frozen=True)
class Study(LoadedSpec):
    spec: Spec

    def analyses(self) -> Iterator[tuple[Keys, AnalysisSpec]]:
        for section, value in self.spec:
            if isinstance(value, AnalysisSpec):
                yield (section,), value
            elif isinstance(value, dict):
                yield from (
                    ((section, name), each) for name, each in value.items() if isinstance(each, AnalysisSpec)
                )

    def analysed_variables(self) -> Iterator[tuple[str, Place]]:
        """Each mention of a variable by an analysis."""
        for owner, analysis in self.analyses():
            yield from ((name, self.place(*owner, *keys)) for name, keys in analysis.variables_used())

    def grouping_columns(self) -> Iterator[tuple[str, Place]]:
        """Each mention of a column whose values only label units."""
        for owner, analysis in self.analyses():
            yield from ((name, self.place(*owner, *keys)) for name, keys in analysis.groupings_used())
