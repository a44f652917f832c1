"""One entry of `correlations` with its results, as its text, tables and plots need it."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

from reportgen.analyses.context import Context
from reportgen.analyses.correlation.keys import CorrelationSpec
from reportgen.analyses.correlation.pair_data import yes_last
from reportgen.analyses.correlation.results import Pair
from reportgen.analyses.descriptives.labels import as_factor, level_of
from reportgen.analyses.notices import Notice, written_id
from reportgen.apa import group_names, level_names, wording
from reportgen.apa.nouns import Noun
from reportgen.data.dataset import Level, Variable
from reportgen.document.inlines import fill, series
from reportgen.document.nodes import Inlines

SYMBOLS = {"pearson": fill("*r*"), "spearman": fill("*r*~s~"), "kendall": fill("τ~b~"), "phi": fill("φ")}
ADJUSTMENTS = {"holm": "Holm’s method", "fdr": "the Benjamini–Hochberg false discovery rate method"}
_KINDS = {
    "pearson": "Pearson correlations",
    "spearman": "Spearman rank correlations",
    "kendall": "Kendall rank correlations",
    "phi": "phi coefficients",
}


def decisive_p(pair: Pair) -> float | None:
    return pair.test.p if pair.test and pair.p_adjusted is None else pair.p_adjusted


@dataclass(frozen=True, eq=False)
class Entry:
    context: Context
    name: str

    @property
    def spec(self) -> CorrelationSpec:
        return self.context.spec.correlations[self.name]

    @cached_property
    def ids(self) -> list[str]:
        """Of its results: one, or one for each level of `by`."""
        return [key for key in self.context.results.correlations if written_id(key) == self.name]

    def pairs(self, key: str) -> dict[tuple[str, str], Pair]:
        results = self.context.results.correlations[key].pairs.values()
        return dict(zip(combinations(self.spec.variables, 2), results, strict=True))

    @cached_property
    def all_pairs(self) -> list[Pair]:
        return [pair for key in self.ids for pair in self.pairs(key).values()]

    def notices(self, key: str) -> list[Notice]:
        return [notice for notice in self.context.results.notices if notice.correlation == key]

    def variable(self, name: str) -> Variable:
        return yes_last(self.context.variable(name))

    def labels(self, names: list[str] | tuple[str, ...]) -> list[str]:
        return [self.context.variable(name).label for name in names]

    def level(self, key: str) -> tuple[Variable, Level]:
        """The factor of `by`, and a result's level of it."""
        factor = as_factor(self.context.variable(self.spec.by or ""))
        return factor, level_of(factor, self.context.results.correlations[key].level or "")

    def group(self, key: str) -> str:
        """For the control group, or with smoking."""
        return group_names.in_group(*self.level(key))

    def group_heading(self, key: str) -> str:
        return wording.sentence_text(level_names.level_label(*self.level(key)))

    @property
    def units(self) -> Noun | None:
        groupings = self.spec.groupings
        return self.context.units_of(self.context.dataset.clusters[groupings[0]]) if groupings else None

    @property
    def kind(self) -> str:
        if self.spec.within and self.units:
            return f"correlations within {self.units.plural}"
        return "partial correlations" if self.spec.controlling_for else _KINDS[self.spec.method]

    @property
    def is_modelled(self) -> bool:
        """Whether a model has just these variables."""
        own = {name for name, _ in self.spec.variables_used()}
        models = ({name for name, _ in model.variables_used()} for model in self.context.spec.models.values())
        return not self.spec.controlling_for and own in models

    def coding(self, fewest_levels: int = 2) -> Inlines:
        """Says which way each factor runs, since that sets a correlation's sign."""
        factors = (
            each for each in map(self.variable, self.spec.variables) if len(each.levels) >= fewest_levels
        )
        return series(
            f"{each.label} was coded 0 for {each.levels[0].label} and 1 for {each.levels[1].label}"
            if len(each.levels) == 2
            else f"{each.label} was ranked from {each.levels[0].label} up to {each.levels[-1].label}"
            for each in factors
            if not level_names.is_yes_no(each)
        )
