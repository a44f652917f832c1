"""Simple slopes, marginal means and predictions."""

from itertools import pairwise

import numpy as np

from reportgen.analysis.results import FittedValue, JohnsonNeyman, Prediction
from reportgen.analysis.slopes import Slope
from reportgen.apa import numbers, wording
from reportgen.apa.conditions import other_moderators
from reportgen.apa.plots.moderation import interaction_figure
from reportgen.apa.subjects import Model
from reportgen.apa.tables import fitted_values, slopes
from reportgen.apa.views.base import Exhibit, Exhibits, Named, Phrase, View, phrase
from reportgen.apa.views.estimates import CoefficientView, Statistic
from reportgen.document.inlines import fill, series
from reportgen.document.nodes import Inlines


class Region(View):
    """A stretch of the moderator's observed range. An open end is None."""

    def __init__(self, low: str | None, high: str | None, sign: int, share: float) -> None:
        self.low, self.high = phrase(low), phrase(high)
        self.significant, self.positive = sign != 0, sign > 0
        self.share = Phrase(numbers.share(share))


class SlopeView(View):
    def __init__(self, model: Model, slope: Slope, exhibits: Exhibits) -> None:
        self._model, self._slope, self._exhibits = model, slope, exhibits
        moderator = model.design.variables[slope.by.variable]
        self.name = Phrase(slopes.slope_name(model, slope))
        self.moderator = Phrase(moderator.label)
        self.condition = phrase(other_moderators(model, slope))
        variable = model.design.variables[slope.of.variable]
        self.group, self.reference = (
            Phrase(wording.group_name(variable, level)) if slope.level and level else None
            for level in (slope.level, slope.level and model.design.reference(variable.id))
        )
        pair = {variable.id, moderator.id}
        tests = [
            model.result.terms[t.key].test for t in model.design.formula.terms if pair <= set(t.variables)
        ]
        self.unsupported = all(test and not model.notation.significant(test) for test in tests)
        self.overlap = phrase(_overlap(model, slope)) if slope.level and not moderator.levels else None
        self.by_group = bool(moderator.levels)
        self.at = Named(
            {
                key: CoefficientView(
                    model,
                    found,
                    wording.group_name(moderator, moderator.levels[int(value)]) if self.by_group else name,
                )
                for key, name, value, found in slopes.probed(model, slope)
            }
        )
        limits = model.result.simple_slopes[slope.key][moderator.id].johnson_neyman
        self.regions = self._regions(limits) if limits else []

    def _regions(self, found: JohnsonNeyman) -> list[Region]:
        limits = (self._model.subject.measured(self._slope.by.variable, limit) for limit in found.limits)
        stretches = zip(pairwise([None, *limits, None]), found.signs, found.shares, strict=True)
        return [Region(low, high, sign, share) for (low, high), sign, share in stretches]

    @property
    def figure(self) -> Exhibit | None:
        name = (self._model.id, "interaction", self._slope.of.variable, self._slope.by.variable)
        return self._exhibits.get(name, lambda: interaction_figure(self._model, self._slope))


def _overlap(model: Model, slope: Slope) -> str | None:
    """Where both groups have values of the moderator, if they are compared beyond that."""
    factor, moderator = (model.design.variables[part.variable] for part in (slope.of, slope.by))
    groups = [
        moderator.values[factor.values == index]
        for index, level in enumerate(factor.levels)
        if level in (slope.level, model.design.reference(factor.id))
    ]
    low, high = max(group.min() for group in groups), min(group.max() for group in groups)
    inside = (value for _, _, value, _ in slopes.probed(model, slope))
    if all(
        low <= value <= high
        for value in np.clip(list(inside), moderator.values.min(), moderator.values.max())
    ):
        return None
    ends = (model.subject.measured(moderator.id, end) for end in (low, high))
    return "only between {} and {}".format(*ends) if low < high else "in no range"


def fitted_view(model: Model, value: FittedValue) -> Statistic:
    printed = fitted_values.printed_fitted(model, value.estimate, value.ci)
    unit = model.outcome.unit if model.result.family == "linear" else None
    return Statistic("", wording.quantity(printed.value, unit), model.notation.ci(printed))


class PredictionView(View):
    def __init__(self, model: Model, prediction: Prediction) -> None:
        self._estimate = fitted_view(model, prediction)
        self.value, self.ci = self._estimate.value, self._estimate.ci
        interval = fitted_values.printed_prediction_interval(model, prediction)
        self.prediction_interval = Phrase(model.notation.ci(interval, kind="PI")) if interval else None
        self.extrapolated, self.impossible = prediction.extrapolated, prediction.impossible
        settings = []
        for name, value in prediction.at.items():
            variable = model.design.variables[name]
            text = wording.quantity(fitted_values.setting_name(model, name, value), variable.unit)
            settings.append(fill("{} was {}", variable.label, text))
        self.setting = Phrase(series(settings))

    def _content(self) -> Inlines:
        return self._estimate._content()
