"""Coefficients, changes, means and predictions, as templates see them."""

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.results import Coefficient, Contrast, FittedValue, Prediction
from reportgen.apa import numbers
from reportgen.apa.notation import limits_of
from reportgen.apa.statistic_views import Statistic, statistic, view_of_test
from reportgen.apa.views import Phrase, View
from reportgen.document.inlines import Content, fill, joined
from reportgen.document.nodes import Inlines


class CoefficientView(View):
    """Prints as the estimate and its test. Outside linear models the estimate printed is the ratio."""

    def __init__(self, model: Model, found: Coefficient, name: Content, index: int | None = None) -> None:
        notation, printed = model.notation, sizes.printed(model, found)
        self.name = Phrase(name)
        self.estimate = statistic(notation, fill("*b*" if index is None else f"*b*~{index}~"), printed)
        self.value, self.ci = self.estimate.value, self.estimate.ci
        self.se = Statistic(fill("*SE*"), numbers.telling(found.se, printed.decimals)) if found.ci else None
        self.beta = None if found.beta is None else Statistic("β", notation.number(found.beta))
        self.ratio = (
            statistic(notation, model.ratio_symbol, sizes.printed_ratio(model, found))
            if found.ratio
            else None
        )
        self.test = view_of_test(notation, found.test)
        self.p = self.test.p if self.test else None
        self.significant, self.positive = sizes.is_directed(model, found), found.estimate > 0
        self.unexponentiated = Phrase(joined(", ", [self.estimate._content(), sizes.tested(model, found)]))
        self.d = self.adjusted_p = None
        if isinstance(found, Contrast) and found.d is not None:
            self.d = statistic(notation, fill("*d*"), notation.estimate(found.d, limits_of(found.d_ci)))
        if isinstance(found, Contrast) and found.p_adjusted is not None:
            self.adjusted_p = Phrase(notation.adjusted_p(found.p_adjusted))
        shown = self.ratio if self.ratio and not model.is_measure and index != 0 else self.estimate
        self._inlines = joined(", ", [shown._content(), sizes.tested(model, found)])

    def _content(self) -> Inlines:
        return self._inlines


def coefficient_view(model: Model, key: str) -> CoefficientView:
    index = (
        0
        if key == "intercept"
        else 1
        if len(model.coefficients) == 2 and "intercept" in model.coefficients
        else None
    )
    return CoefficientView(model, model.coefficients[key], model.coefficient_name(key), index)


class Change(View):
    """What a step in a predictor, or a level, goes with: an amount, a percentage or a factor."""

    def __init__(
        self, model: Model, found: Coefficient, coefficient: CoefficientView, is_rescaled: bool
    ) -> None:
        size, notation = sizes.Size(model, found), model.notation
        self.coefficient = coefficient
        self.significant, self.positive = coefficient.significant, coefficient.positive
        self.is_factor, self.is_rescaled = size.is_factor, is_rescaled or model.log_outcome
        bare = size.amount(signed=False).removeprefix("a factor of ")
        self.size = Phrase(bare if found.ratio or model.context.unit(model.outcome.id) else f"{bare} units")
        self.signed = Phrase(joined(", ", [size.amount(signed=True), notation.ci(size.printed(signed=True))]))
        rescaled = Phrase(joined(", ", [notation.ci(size.printed(signed=False)), notation.test(found.test)]))
        self.statistics: View = rescaled if self.is_rescaled else coefficient


class GroupDifference(Change):
    def __init__(
        self, model: Model, found: Coefficient, coefficient: CoefficientView, group: str, reference: str
    ) -> None:
        super().__init__(model, found, coefficient, is_rescaled=False)
        self.group, self.reference = Phrase(group), Phrase(reference)


def fitted_view(model: Model, value: FittedValue) -> Statistic:
    return Statistic(
        "",
        sizes.fitted_words(model, value),
        model.notation.ci(sizes.printed_fitted(model, value.estimate, value.ci)),
    )


class PredictionView(View):
    def __init__(self, model: Model, prediction: Prediction) -> None:
        self._estimate = fitted_view(model, prediction)
        self.value, self.ci = self._estimate.value, self._estimate.ci
        interval = conditions.printed_new_value(model, prediction)
        self.prediction_interval = Phrase(model.notation.ci(interval, kind="PI")) if interval else None
        self.extrapolated, self.impossible = prediction.extrapolated, prediction.impossible
        self.setting = Phrase(conditions.setting_words(model, prediction))
        self.category = (
            Phrase(model.level(model.outcome.id, prediction.category).label) if prediction.category else None
        )

    def _content(self) -> Inlines:
        return self._estimate._content()
