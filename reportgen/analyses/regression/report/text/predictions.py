"""Sentences about the predictions that a spec asks for."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.voice import MOST_SPELLED_OUT
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import joined


def predictions(model: Model) -> Iterator[Sentence]:
    found = model.result.predictions
    are_few = len(found) < MOST_SPELLED_OUT and not any(each.category for each in found)
    least = max((sizes.printed_fitted(model, each.estimate, each.ci).decimals for each in found), default=0)
    for index, prediction in enumerate(found if are_few else ()):
        text, interval = (
            sizes.printed_fitted(model, prediction.estimate, prediction.ci, least),
            conditions.printed_new_value(model, prediction),
        )
        yield Sentence(
            "findings.prediction",
            again=index > 0,
            setting=conditions.setting_words(model, prediction),
            fitted=model.outcome.label if model.spec.exposure else model.fitted_name,
            geometric=model.log_outcome,
            probability=model.outline.vocabulary.is_probability,
            value=joined(
                ", ",
                [
                    sizes.fitted_words(model, prediction, found),
                    model.notation.ci(text),
                    model.notation.ci(interval, kind="prediction interval") if interval else None,
                ],
            ),
            extrapolated=prediction.extrapolated,
            impossible=prediction.impossible,
        )
