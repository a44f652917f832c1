"""A model's results together with the words for its parts."""

import math
import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from reportgen.analyses.context import Context
from reportgen.analyses.notices import Notice
from reportgen.analyses.regression.keys import ModelSpec
from reportgen.analyses.regression.outline import Outline
from reportgen.analyses.regression.plot_data import PlotData
from reportgen.analyses.regression.results import Breakdown, Coefficient, Effect, ModelResult
from reportgen.apa import level_names, model_names, nouns, numbers, wording
from reportgen.apa.notation import Notation
from reportgen.apa.nouns import Noun
from reportgen.data.dataset import Level, Variable
from reportgen.data.design import Design, DesignColumn
from reportgen.document.inlines import fill, joined, run
from reportgen.document.nodes import Inlines, Span
from reportgen.formula.terms import Part, Term
from reportgen.stats.results import Test

_MOST_IDLE_CELLS = 15
_RANDOM_WALK = 0.9995  # an autocorrelation
_TIME = re.compile("year|month|week|day|hour|minute|second|night|time")
_TIME_SYMBOLS = {"s": "second", "min": "minute", "h": "hour", "hr": "hour", "d": "day", "yr": "year"}
METHOD_NAMES = {
    "wald": "Wald ",
    "profile": "profile-likelihood ",
    "hc3": "heteroscedasticity-consistent (HC3) ",
    "cluster jackknife": "cluster jackknife ",
    "bca": "bias-corrected and accelerated bootstrap ",
}


@dataclass(frozen=True, eq=False)
class Model:
    context: Context
    outline: Outline
    arrays: PlotData
    name: str  # as in mid-sentence: the linear model, Step 2
    heading: str  # above its column or panel
    equation: str | None = None  # the category, if this stands for one equation of a multinomial model

    @property
    def id(self) -> str:
        return self.outline.plan.id

    @property
    def full_name(self) -> str:
        """For use outside its own section, where Step 1 may be one of several."""
        names = [view._model.name for view in self.context.views["models"]]
        return f"{self.name} ({self.outcome.label})" if names.count(self.name) > 1 else self.name

    @property
    def spec(self) -> ModelSpec:
        return self.outline.plan.spec

    @property
    def result(self) -> ModelResult:
        return self.context.results.models[self.id]

    @property
    def design(self) -> Design:
        return self.outline.design

    @property
    def notation(self) -> Notation:
        return self.context.notation

    @property
    def outcome(self) -> Variable:
        return self.outline.outcome

    @property
    def outcome_among_others(self) -> str | None:
        """For a sentence that could be about any of a formula's several outcomes."""
        return wording.in_sentence(self.outcome.label) if len(self.spec.formulas) > 1 else None

    @property
    def notices(self) -> list[Notice]:
        return [notice for notice in self.context.results.notices if notice.model == self.id]

    def variable(self, name: str) -> Variable:
        return self.design.variables[name]

    def level(self, name: str, key: str) -> Level:
        return next(level for level in self.variable(name).levels if level.key == key)

    @property
    def equations(self) -> list["Model"]:
        """Itself, unless it has several."""
        reference = self.outcome.levels[0].label if self.result.equations else ""
        return [
            replace(
                self,
                equation=key,
                heading=wording.sentence_text(f"{self.level(self.outcome.id, key).label} vs. {reference}"),
            )
            for key in self.result.equations
        ] or [self]

    @property
    def coefficients(self) -> Mapping[str, Coefficient]:
        return self.result.equations[self.equation] if self.equation else self.result.coefficients

    @property
    def tabulated(self) -> Mapping[str, Coefficient]:
        """The coefficients of its table, which applies none of them outside the data if it can."""
        shown = self.result.recentered or self.result
        return shown.equations[self.equation] if self.equation else shown.coefficients

    def is_centered_in_table(self, part: Part) -> bool:
        return part.centered or bool(self.result.recentered and part.variable in self.result.recentered.at)

    def own(self, effect: Effect) -> Effect:
        return effect.equations[self.equation] if self.equation and effect.equations else effect

    @property
    def log_outcome(self) -> bool:
        return self.design.formula.outcome.transform is not None

    @property
    def is_measure(self) -> bool:
        """Whether b is the estimate that tables lead with, rather than a ratio."""
        return self.outline.outcome_kind == "measure" or self.outline.vocabulary.ratio is None

    @property
    def ratio_symbol(self) -> Inlines:
        ratio = self.outline.vocabulary.ratio
        return fill(ratio.symbol) if ratio else ()

    @property
    def event(self) -> str:
        return level_names.event_name(self.outcome) if self.outcome.levels else self.outcome.label

    def _in_words(self, pattern: str, outcome: str) -> str:
        size, levels = self.spec.exposure or self.spec.trials, self.outcome.levels
        if nouns.names_a_category(outcome):
            pattern = pattern.replace("category of {outcome}", "{outcome}")
        return pattern.format(
            outcome=outcome,
            event=wording.as_present(self.event),
            exposure=self.variable(size).label if size else "",
            category=level_names.category_event(self.outcome, self.level(self.outcome.id, self.equation))
            if self.equation
            else "each category",
            reference=level_names.category_name(self.outcome, levels[0]) if levels else "",
        )

    @property
    def response(self) -> str:
        """What the coefficients change."""
        if self.result.equations and not self.equation:
            return self.outcome.label
        label = self.shifted_label(self.design.formula.outcome)
        label = wording.as_count(self.outcome) if self.outline.outcome_kind == "count" else label
        label = f"the rate of {label}" if self._lacks_amount(label) else label
        words = self._in_words(self.outline.vocabulary.response, label)
        return self._per_exposure(words)

    @property
    def fitted_name(self) -> str:
        """What a fitted value is."""
        label = self.outcome.label
        label = f"rate of {label}" if self._lacks_amount(wording.as_count(self.outcome)) else label
        return self._per_exposure(self._in_words(self.outline.vocabulary.fitted, label))

    def _lacks_amount(self, label: str) -> bool:
        """Whether a rate's label names only the event, as death does."""
        return bool(self.spec.exposure) and not (
            label.startswith("number of") or "rate" in label or "count" in label
        )

    def _per_exposure(self, words: str, unit: str = "") -> str:
        if not self.spec.exposure:
            return words
        return words.replace(f"unit of {self.variable(self.spec.exposure).label}", unit or self.rate_unit)

    @property
    def rate_unit(self) -> str:
        """What a rate is per: person, 100,000 people."""
        step, unit, exposure = self.outline.rate_step, self.exposure_unit, self.spec.exposure or ""
        size = unit if step == 1 else wording.total(step, self.variable(exposure).unit or Noun(unit).plural)
        # The same brood, or population, is counted again in each row of its unit.
        is_recounted = self.context.described[exposure].per and not self.is_exposure_time
        return f"{size} per {self.context.row.singular}" if is_recounted else size

    @property
    def is_exposure_time(self) -> bool:
        return bool(_TIME.search(self.exposure_unit))

    @property
    def exposure_unit(self) -> str:
        """Such as policyholder, month of service, unit of area."""
        exposure = self.variable(self.spec.exposure or "")
        label = exposure.label.removeprefix("number of ")
        if exposure.unit or label == "population":
            return wording.singular(_TIME_SYMBOLS.get(exposure.unit or "", exposure.unit) or "people")
        return wording.singular(label) if nouns.is_plural(label) else f"unit of {label}"

    @property
    def trials_noun(self) -> str:
        trials = self.variable(self.spec.trials or "")
        return nouns.trials_noun(trials.label, trials.unit)

    @property
    def scale_name(self) -> str:
        """What the linear predictor is."""
        if self.log_outcome:
            return self.transformed_label(self.design.formula.outcome)
        if self.spec.exposure and self.exposure_unit.startswith("expected "):
            return "the log ratio of the count to its expected value"
        words = self._in_words(self.outline.vocabulary.scale, self.outcome.label)
        return self._per_exposure(words, self.exposure_unit) if self.spec.exposure else words

    @property
    def remark(self) -> Inlines:
        return fill(self.outline.vocabulary.remark.removesuffix("."))

    def shift(self, part: Part) -> str:
        size = numbers.as_typed(abs(part.shift))
        return size.replace(",", "") if self.context.is_year(part.variable) else size

    def shifted_label(self, part: Part) -> str:
        label = self.variable(part.variable).label
        if not part.shift:
            return label
        return f"{label} {'plus' if part.shift > 0 else 'minus'} {self.shift(part)}"

    def transformed_label(self, part: Part) -> str:
        label = self.variable(part.variable).label
        if part.shift:
            label += f" {'+' if part.shift > 0 else numbers.MINUS} {self.shift(part)}"
        return f"{part.transform.replace('sqrt', '√')}({label})" if part.transform else label

    def part_name(self, part: Part) -> Inlines:
        name = self.transformed_label(part)
        if part.power == 1:
            return run(name)
        return run(
            f"({name})" if " " in name and not part.transform else name, (Span("sup", (str(part.power),)),)
        )

    def term_name(self, term: Term) -> Inlines:
        return joined(" × ", map(self.part_name, term.parts))

    def column_name(self, column: DesignColumn) -> Inlines:
        names = []
        for part, level in zip(column.term.parts, column.levels, strict=True):
            variable = self.variable(part.variable)
            if variable.levels:
                name = level_names.level_name(variable, level or variable.levels[1])
                own = {level_names.level_name(variable, each) for each in variable.levels}
                others = (other for other in self.design.variables.values() if other.id != variable.id)
                is_bare = any(map(level_names.is_degree, own)) or any(
                    each.label in own for other in others for each in other.levels
                )
                names.append(run(f"{variable.label} ({name})" if is_bare else name))
            else:
                names.append(self.part_name(part))
        return joined(" × ", names)

    def coefficient_name(self, key: str) -> Inlines:
        columns = {column.key: column for column in self.design.columns}
        return self.column_name(columns[key]) if key in columns else run("intercept")

    def effect_name(self, term: Term) -> Inlines:
        """As in mid-sentence: the association with age, the age × sex interaction."""
        if len(term.parts) > 1:
            return fill(
                "the {} interaction",
                joined(" × ", (self.part_name(Part(p.variable, power=p.power)) for p in term.parts)),
            )
        label = wording.in_sentence(self.variable(term.variables[0]).label)
        if term.parts[0].power == 1:
            return fill("the association with {}", label)
        return fill(
            "the {}{} of {}", "average " if self.is_averaged(term) else "", self.power_name(term), label
        )

    def power_name(self, term: Term) -> str:
        power = term.parts[0].power
        return {2: "quadratic term", 3: "cubic term"}.get(power, f"term of power {power}")

    @property
    def reported_terms(self) -> dict[str, Term]:
        """The focal terms, less those that describe neither side of a turn, or none of the groups' curves."""
        found = self.result.breakdowns
        turning = {each.of for each in found if each.reaches_a_turn or self._runs_both_ways(each)}
        return {
            key: term
            for key, term in self.outline.focal_terms.items()
            if key not in turning
            and (
                any(each.effect == key for each in found)
                or not any(each.speaks_for(term.variables) for each in found)
            )
        }

    def _runs_both_ways(self, found: Breakdown) -> bool:
        slopes = (probe.effect for probe in found.probes if found.by == (found.of,))
        return len({(each.estimate or 0) > 0 for each in slopes if self.notation.significant(each.test)}) > 1

    def is_idle(self, factors: Collection[str]) -> bool:
        """Whether an interaction has too many cells to show for nothing: it is not significant, nor asked about."""
        keys = (key for key, term in self.outline.effect_terms.items() if set(factors) <= set(term.variables))
        is_found = any(self.notation.significant(self.result.effects[key].test) for key in keys)
        asked = [{each.of, each.by} for each in self.spec.contrasts]
        is_asked = set(factors) in asked or bool(self.spec.simple_slopes)
        cells = math.prod(len(self.variable(name).levels) for name in factors)
        return cells > _MOST_IDLE_CELLS and not (is_found or is_asked)

    def is_averaged(self, term: Term) -> bool:
        """Whether a term's effect is an average, and so differs from its coefficient."""
        return bool(self.design.conditions(term)) or any(
            len(self.design.bases(name)) > 1 for name in term.variables
        )

    @property
    def is_paired(self) -> bool:
        """Whether it is a paired t test."""
        differences = (
            each for effect in self.result.effects.values() for each in (effect.differences or {}).values()
        )
        return any(each.d_z is not None for each in differences)

    @property
    def rejected_odds(self) -> dict[str, Test]:
        """By term, the tests of proportional odds that are significant after Bonferroni's correction."""
        tests = self.result.diagnostics.proportional_odds or {}
        return {
            key: test for key, test in tests.items() if test and test.p * len(tests) < self.notation.alpha
        }

    @property
    def row_level(self) -> list[str]:
        """The groupings with a random effect for each row, which allow for overdispersion."""
        return [key for key, found in self.result.random.items() if found.n == self.result.n]

    @property
    def is_random_walk(self) -> bool:
        """Whether its errors never return to a level, so that it has no intercept to speak of."""
        return (self.result.fit.ar1 or 0) > _RANDOM_WALK

    def is_curved(self, name: str) -> bool:
        """Whether its slope changes along it, so that a simple slope is an average."""
        return self.design.is_curved(name)

    def units(self, grouping: str) -> Noun:
        """What one unit of a random grouping or cluster is."""
        if grouping in self.row_level and self.context.stated_row:
            return self.context.row
        groupings = self.outline.groupings
        return self.context.units_of_grouping(
            groupings[grouping], {*self.design.variables, *groupings}, len(groupings) > 1
        )

    @property
    def interval_method(self) -> str:
        return METHOD_NAMES.get(self.result.inference, "")

    @property
    def band_method(self) -> str:
        """Fitted values have no test to agree with, so a profile model gives them Wald limits."""
        return METHOD_NAMES["wald"] if self.result.inference == "profile" else self.interval_method


def names_of(models: list[Model]) -> Inlines:
    return model_names.together([model.name for model in models])
