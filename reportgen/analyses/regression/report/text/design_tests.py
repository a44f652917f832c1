"""Welch's test and the Greenhouse–Geisser correction, where the model's own df are too many."""

from collections.abc import Iterator

from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.changes import effect_name
from reportgen.apa import wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, run

_FEW_DF = 30


def welch_tests(models: list[Model]) -> Iterator[Sentence]:
    found = {
        model: test
        for model in models
        if (test := model.result.welch_test) and test.df[-1] < min(_FEW_DF, 0.75 * model.result.n)
    }
    if found:
        tests = [
            run(model.notation.test(test), f", in {model.name}" if len(models) > 1 else "")
            for model, test in found.items()
        ]
        yield Sentence(
            "cautions.welch", tests=tests, is_joint=any(len(test.df) > 1 for test in found.values())
        )


def corrected_tests(model: Model, several: bool) -> Iterator[Sentence]:
    notation, where = model.notation, f"in {model.name}" if several else ""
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
