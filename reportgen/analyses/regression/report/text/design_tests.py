"""Welch's test and the Greenhouse–Geisser correction, where the model's own df are too many."""

from collections.abc import Iterator

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.changes import effect_name
from reportgen.apa import wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill

_FEW_DF = 30


def corrected_tests(model: Model, several: bool) -> Iterator[Sentence]:
    notation, welch = model.notation, model.result.welch_test
    where = f"in {model.name}" if several else ""
    if welch and welch.df[-1] < min(_FEW_DF, 0.75 * model.result.n):
        yield Sentence("cautions.welch", where=where, test=notation.test(welch), is_joint=len(welch.df) > 1)
    for name, found in model.result.sphericity.items():
        if notation.significant(found.test) and found.corrected:
            terms = model.outline.effect_terms
            yield Sentence(
                "cautions.sphericity",
                where=where,
                factor=wording.in_sentence(model.variable(name).label),
                p=notation.p_phrase(found.test),
                epsilon=notation.bounded(found.epsilon),
                tests=[
                    fill(
                        "{}{}",
                        notation.test(test),
                        fill(", for the {}", effect_name(model, terms[key]))
                        if len(model.result.effects) > 1
                        else "",
                    )
                    for key, test in found.corrected.items()
                ],
                has_contrasts=bool(model.result.contrasts or model.result.breakdowns),
            )
