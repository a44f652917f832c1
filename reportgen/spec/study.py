"""A loaded spec, with its parsed formulas and the line of every key."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from reportgen.errors import Place
from reportgen.formula.terms import Formula
from reportgen.spec.schema import Spec
from reportgen.spec.yaml_tree import Positions


@dataclass(frozen=True)
class Study:
    spec: Spec
    folder: Path  # paths in the spec are relative to it
    positions: Positions
    formulas: Mapping[str, Formula]  # by model id

    def place(self, *keys: str | int) -> Place:
        return self.positions.place(*keys)

    @property
    def data_path(self) -> Path:
        return self.folder / self.spec.data.path

    def model_variables(self, name: str) -> list[str]:
        """The outcome, the predictors and any exposure."""
        formula, exposure = self.formulas[name], self.spec.models[name].exposure
        return list(dict.fromkeys([formula.outcome.variable, *formula.predictors, *filter(None, [exposure])]))

    def analysed_variables(self) -> Iterator[tuple[str, Place]]:
        """Each mention of a variable by a correlation or a model. Cluster columns are not variables."""
        for name, correlation in self.spec.correlations.items():
            for index, variable in enumerate(correlation.variables):
                yield variable, self.place("correlations", name, "variables", index)
            for index, variable in enumerate(correlation.controlling_for):
                yield variable, self.place("correlations", name, "controlling_for", index)
        for name, formula in self.formulas.items():
            for variable in (formula.outcome.variable, *formula.predictors):
                yield variable, self.place("models", name, "formula")
            if exposure := self.spec.models[name].exposure:
                yield exposure, self.place("models", name, "exposure")

    def grouping_columns(self) -> Iterator[tuple[str, Place]]:
        """Each mention of a column whose values only label units."""
        for name in self.formulas:
            if cluster := self.spec.models[name].cluster:
                yield cluster, self.place("models", name, "cluster")
