"""Welch's test and the Greenhouse–Geisser correction, where the model's own df are too many."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.analyses.regression.report.text.changes import effect_name
from reportgen.analyses.regression.report.text.contrasts import sets_of
from reportgen.analyses.regression.results import Sphericity
from reportgen.apa import level_names, wording
from reportgen.apa.sentences import Sentence
from reportgen.apa.views import Count, Phrase
from reportgen.document.inlines import fill, run

_FEW_DF = 30
_MOST_NAMED = 3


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
                among=model.units(next(iter(model.result.random))).counted(found.complete)
                if found.complete
                else None,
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
                has_contrasts=bool(
                    model.result.contrasts or model.result.breakdowns or name in model.result.third_pairs
                ),
            )
            yield from _changed_pairs(model, name, found)
            yield from _changed_levels(model, name, found)
            if (
                found.change_test
                and model.result.breakdowns
                and level_names.are_occasions(variable := model.variable(name))
            ):
                ends = [variable.levels[0].label, variable.levels[-1].label]
                yield Sentence(
                    "cautions.own_change",
                    ends=ends,
                    complete=bool(found.complete),
                    test=notation.test(found.change_test),
                )


def _changed_pairs(model: Model, name: str, found: Sphericity) -> Iterator[Sentence]:
    changed = []
    for key, described in sets_of(model, name, None).items():
        for label, contrast in model.result.contrasts[key].items() if described.p_adjust == "tukey" else ():
            pair = list(described.weights[label])
            p = found.paired_p.get(",".join(pair), found.paired_p.get(",".join(pair[::-1])))
            if p is not None and (gained := p < model.notation.alpha) != sizes.is_directed(model, contrast):
                names = [Phrase(comparing.groups(model, name, [each])) for each in pair]
                changed.append({"groups": names, "gained": gained, "p": Phrase(model.notation.adjusted_p(p))})
    if changed:
        yield Sentence(
            "cautions.own_errors",
            pairs=changed if len(changed) <= _MOST_NAMED else [],
            count=Count(len(changed)),
        )


def _changed_levels(model: Model, name: str, found: Sphericity) -> Iterator[Sentence]:
    """Where the groups' verdict at an occasion is another with that occasion's own error."""
    probes = (
        probe for each in model.result.breakdowns if each.by == (name,) != (each.of,) for probe in each.probes
    )
    changed = [
        {
            "place": Phrase(conditions.where(model, probe)),
            "gained": model.notation.significant(test),
            "p": Phrase(model.notation.p_phrase(test)),
        }
        for probe in probes
        if (test := found.level_tests.get(probe.positions[name]))
        and model.notation.significant(test) != sizes.is_directed(model, probe.effect)
    ]
    if changed:
        yield Sentence("cautions.own_level_errors", levels=changed)
