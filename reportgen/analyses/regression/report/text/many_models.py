"""For many groups or outcomes: where each focal effect was significant."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.apa import level_names
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill


def in_brief(models: list[Model], places: list[str]) -> Iterator[Sentence]:
    for key, term in models[0].outline.focal_terms.items():
        found: dict[int, list[str]] = {1: [], -1: [], 0: []}
        for model, place in zip(models, places, strict=True):
            effect = model.result.effects[key]
            found[sizes.sign(model, effect)].append(place)
        first, name = models[0], term.variables[0]
        tests = [test for model in models if (test := model.result.effects[key].test)]
        signed = all(model.result.effects[key].estimate is not None for model in models)
        subject = first.effect_name(term)
        if signed and term.is_main and first.variable(name).levels:
            subject = fill(
                "the association with {}",
                level_names.directed_label(first.variable(name), first.design.reference(name)),
            )
        yield Sentence(
            "several.across_models",
            name=subject,
            signed=signed,
            positive=found[1],
            negative=found[-1],
            others=bool(found[0]),
            smallest_p=first.notation.p(min(tests, key=lambda test: test.p)) if tests else None,
            everywhere=len(models) in (len(found[1]), len(found[-1])),
        )
