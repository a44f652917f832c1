"""A model's effects, terms and simple slopes, as templates see them."""

from reportgen.analyses.regression.outline import effect_key
from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.plots.moderation import interaction_figure
from reportgen.analyses.regression.report.text.regions import stretches
from reportgen.analyses.regression.report.views.estimates import (
    Change,
    CoefficientView,
    GroupDifference,
    coefficient_view,
)
from reportgen.analyses.regression.results import Coefficient, SimpleSlopes, rescaled
from reportgen.apa import group_names, numbers, wording
from reportgen.apa.exhibits import Exhibit
from reportgen.apa.statistic_views import Statistic, view_of_test
from reportgen.apa.views import Named, Phrase, View, phrase
from reportgen.document.inlines import fill, series
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import LOG_OF_TWO, LOGARITHMS, Term

_POINTS = {"low": "low", "mean": "average", "high": "high"}


class EffectView(View):
    """Prints as its estimate and test, or as its joint test. A number's estimate is for its step."""

    def __init__(self, model: Model, key: str) -> None:
        effect, term = model.own(model.result.effects[key]), model.outline.effect_terms[key]
        found, self.name = sizes.single(effect), Phrase(model.effect_name(term))
        self.estimate = found and CoefficientView(model, found, model.term_name(term))
        self.test = view_of_test(model.notation, effect.test)
        self.significant = sizes.is_directed(model, effect)
        self.step = Phrase(sizes.step_words(model, key, effect.step)) if effect.step else None
        eta2 = effect.partial_eta2
        self.partial_eta2 = (
            None if eta2 is None else Statistic(sizes.PARTIAL_ETA2, model.notation.bounded(eta2))
        )
        self.differences = Named(
            {level: CoefficientView(model, each, level) for level, each in (effect.differences or {}).items()}
        )

    def _content(self) -> Inlines:
        shown = self.estimate or self.test
        return shown._content() if shown else super()._content()


class Finding(View):
    """One term of the formula, by its coefficients. Its `kind` is slope, groups, interaction, power or term."""

    def __init__(self, model: Model, term: Term) -> None:
        design, part = model.design, term.parts[0]
        self._model, self._term, self._variable = model, term, model.variable(part.variable)
        self._columns = [design.columns[index] for index in design.columns_of(term)]
        self.kind, self.power = _kind(model, term), part.power
        self.name = Phrase(model.term_name(term))
        self.predictor = Phrase(model.part_name(part.base) if part.power > 1 else model.shifted_label(part))
        self.components = [Phrase(model.part_name(each)) for each in term.parts]
        self.coefficient = coefficient_view(model, self._columns[0].key) if len(self._columns) == 1 else None
        self.test = view_of_test(model.notation, model.result.terms[term.key].test)
        self.statistics = self.coefficient.unexponentiated if self.coefficient else self.test
        judged = self.coefficient or self.test
        self.significant = bool(judged and judged.significant)
        self.condition = phrase(conditions.condition(model, design.conditions(term)))
        self.condition_observed = conditions.applies_within_data(model, term)
        self.probed = len(term.parts) == 1 and any(
            asked.of == part.variable for asked in model.spec.simple_slopes
        )
        above = [model.result.terms[other.key].test for other in design.relatives(term)]
        self.stands_alone = bool(self.test and above) and not any(map(model.notation.significant, above))
        self.all_numeric = all(
            not model.variable(each.variable).levels and each.power == 1 for each in term.parts
        )
        self._effect = model.own(model.result.effects[effect_key(term)])

    @property
    def step_kind(self) -> str:
        transform = self._term.parts[0].transform
        return (
            ""
            if self.kind != "slope"
            else "doubling"
            if transform in LOGARITHMS
            else "root"
            if transform
            else "unit"
        )

    @property
    def _step(self) -> float:
        """Of a logarithm it is always a doubling, as `step_kind` says."""
        return LOG_OF_TWO.get(self._term.parts[0].transform or "") or self._effect.step or 1

    @property
    def step(self) -> Phrase | None:
        unit = None if self._term.parts[0].transform else self._model.context.unit(self._variable.id)
        return (
            Phrase(wording.difference(numbers.as_typed(self._step), unit)) if self.kind == "slope" else None
        )

    @property
    def change(self) -> Change | None:
        if self.kind != "slope" or not self.coefficient:
            return None
        step = self._step
        return Change(
            self._model, rescaled(self._model.coefficients[self._term.key], step), self.coefficient, step != 1
        )

    @property
    def differences(self) -> list[GroupDifference]:
        model, variable = self._model, self._variable
        return [
            GroupDifference(
                model,
                model.coefficients[column.key],
                coefficient_view(model, column.key),
                group_names.group_name(variable, column.levels[0] or variable.levels[1]),
                group_names.group_name(variable, model.design.reference(variable.id)),
            )
            for column in self._columns
            if self.kind == "groups"
        ]

    @property
    def at_mean(self) -> CoefficientView | None:
        """A parabola's slope at the mean is its average slope."""
        model, effect = self._model, self._effect
        own = [term for term in model.design.formula.terms if self._variable.id in term.variables]
        parabola = all(len(term.parts) == 1 and term.parts[0].power <= 2 for term in own)
        if self.condition_observed or self.power > 1 or not parabola or effect.estimate is None:
            return None
        found = Coefficient(effect.estimate, effect.se or 0, effect.ci, effect.test, ratio=effect.ratio)
        return CoefficientView(model, found, f"when {self._variable.label} was at its mean")

    @property
    def turning_point(self) -> Phrase | None:
        own = (each for each in self._model.result.breakdowns if each.effect == effect_key(self._term))
        turns = [turn for each in own for turn in each.inner_turns]
        return (
            Phrase(self._model.context.measured(self._variable.id, turns[0].at)) if len(turns) == 1 else None
        )

    @property
    def moderator_groups(self) -> list[Phrase]:
        """For a number crossed with two groups: the number's name, the level's group and the reference group."""
        model, parts = (
            self._model,
            sorted(self._term.parts, key=lambda part: len(self._model.variable(part.variable).levels)),
        )
        if [len(model.variable(part.variable).levels) for part in parts] != [0, 2]:
            return []
        factor = model.variable(parts[1].variable)
        levels = sorted(factor.levels, key=lambda level: level == model.design.reference(factor.id))
        return [
            Phrase(model.part_name(parts[0])),
            *(Phrase(group_names.group_name(factor, level)) for level in levels),
        ]


def _kind(model: Model, term: Term) -> str:
    part = term.parts[0]
    own = {
        (other.base, other.power) for other in model.design.formula.parts if other.variable == part.variable
    }
    if len(term.parts) > 1:
        return "interaction"
    if model.variable(part.variable).levels:
        return "groups"
    if len(own) > 1 and part.power == max(power for _, power in own) > 1:
        return "power"
    return "slope" if len(own) == 1 and part.power == 1 else "term"


class Region(View):
    """A stretch of the moderator's range. An open end is None."""

    def __init__(self, low: str | None, high: str | None, sign: int, share: str) -> None:
        self.low, self.high, self.share = phrase(low), phrase(high), Phrase(share)
        self.significant, self.positive = sign != 0, sign > 0


class SlopeView(View):
    def __init__(self, model: Model, of: str, level: str, by: str, found: SimpleSlopes) -> None:
        self._model, self._names_shown = (
            model,
            sorted([of, by], key=lambda name: bool(model.variable(name).levels)),
        )
        variable, moderator = model.variable(of), model.variable(by)
        groups = (
            [
                group_names.group_name(variable, each)
                for each in (model.level(of, level), model.design.reference(of))
            ]
            if level
            else []
        )
        self.group = Phrase(groups[0]) if groups else None
        self.reference = Phrase(groups[1]) if groups else None
        self.name = Phrase(
            fill("difference between {} and {}", *groups)
            if groups
            else fill("slope of {}", model.part_name(model.design.bases(of)[0]))
        )
        self.moderator, self.by_group = Phrase(moderator.label), bool(moderator.levels)
        others = conditions.moderators(model, of, by)
        self.condition = Phrase(fill("on average over {}", series(others))) if others else None
        tests = [
            model.result.effects[key].test
            for key, term in model.outline.effect_terms.items()
            if {of, by} <= set(term.variables)
        ]
        self.unsupported = all(test and not model.notation.significant(test) for test in tests)
        self.overlap = None
        if found.overlap:
            low, high = (model.context.measured(by, end) for end in found.overlap)
            self.overlap = Phrase(
                f"only between {low} and {high}" if found.overlap[0] < found.overlap[1] else "in no range"
            )
        values = found.moderator_values or {}
        keys = (
            [key for key in found.at if key not in _POINTS]
            if values and len(values) > len(_POINTS)
            else list(found.at)
        )
        names = {
            key: group_names.group_name(moderator, model.level(by, key))
            if moderator.levels
            else model.context.measured(by, values[key])
            for key in keys
        }
        self.at = Named({key: CoefficientView(model, found.at[key], name) for key, name in names.items()})
        regions = list(stretches(model, by, found.johnson_neyman)) if found.johnson_neyman else []
        self.regions = [
            Region(low if index else None, high if index < len(regions) - 1 else None, sign, share)
            for index, (low, high, sign, share) in enumerate(regions)
        ]

    @property
    def figure(self) -> Exhibit | None:
        model, (x, by) = self._model, self._names_shown
        return model.context.exhibits.figure(
            (model.id, "interaction", x, by), lambda: interaction_figure(model, x, by)
        )
