"""What adjusting for the other predictors changed, and where it goes beyond the data."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.analyses.regression.report.text.slopes import slope
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.apa import wording
from reportgen.apa.sentences import Sentence

_MOST_IN_FULL = 2


def adjustment(model: Model) -> list[Sentence]:
    return [*_changed_verdicts(model), *_reversals(model), *_unequal_slopes(model), *_extrapolations(model)]


def before_adjustment(last: Model, first: Model) -> Iterator[Sentence]:
    """The first step's slope of a number that the spec focuses on, so that a reader sees what later steps did to it."""
    for name in last.spec.focus if len(last.spec.focus) <= _MOST_IN_FULL and not first.result.perfect else ():
        effect = first.result.effects.get(name)
        if effect and effect.per_step and name not in last.result.reversals and not first.is_curved(name):
            yield Voice(first).claim([slope(first, name, effect)], f"in {first.name}")


def _changed_verdicts(model: Model) -> Iterator[Sentence]:
    changed: dict[bool, list[str]] = {True: [], False: []}
    for name, crude in model.result.crude_effects.items():
        before, after = sizes.is_directed(model, crude), sizes.is_directed(model, model.result.effects[name])
        if before != after and name in model.outline.focus and name not in model.result.reversals:
            changed[before].append(wording.in_sentence(model.variable(name).label))
    # Without `crude`, there is one such test and no table has it.
    tests = (
        []
        if model.spec.crude
        else [model.notation.test(each.test) for each in model.result.crude_effects.values()]
    )
    for before, labels in changed.items():
        if labels:
            yield Sentence("findings.unadjusted", predictors=labels, before=before, tests=tests)


def _reversals(model: Model) -> Iterator[Sentence]:
    """Those of significant effects are given in full, and so are the others if they are few."""
    reversals, effects = model.result.reversals, model.result.effects
    in_full = [
        name
        for name in reversals
        if len(reversals) <= _MOST_IN_FULL or sizes.is_directed(model, effects[name])
    ]
    for name in in_full:
        voice, unadjusted = Voice(model), reversals[name]
        significant = sizes.is_directed(model, effects[name])
        if unadjusted.differences:
            adjusted = effects[name].differences or {}
            turned = {
                level: each
                for level, each in unadjusted.differences.items()
                if sizes.sign(model, each) * adjusted[level].estimate < 0
            }
            level = max(turned, key=lambda level: abs(turned[level].estimate))
            significant = significant and sizes.is_directed(model, adjusted[level])
            pair, statistics = (
                (level, model.design.reference(name).key),
                comparing.difference_statistics(model, turned[level]),
            )
            claim = comparing.two_groups(voice, name, pair, turned[level], statistics, None)
        else:
            claim = slope(model, name, unadjusted)
        label = wording.in_sentence(model.variable(name).label)
        yield Sentence(
            "findings.reversed",
            predictor=label,
            unadjusted=voice.claim([claim]),
            significant=significant,
            partly=len(unadjusted.differences or ()) > 1,
        )
    if others := [
        wording.in_sentence(model.variable(name).label) for name in reversals if name not in in_full
    ]:
        yield Sentence("findings.reversed_in_brief", predictors=others)


def _unequal_slopes(model: Model) -> Iterator[Sentence]:
    for name, test in model.result.unequal_slopes.items():
        yield Sentence(
            "findings.unequal_slopes",
            covariate=wording.in_sentence(model.variable(name).label),
            response=wording.in_sentence(model.response),
            factor=wording.in_sentence(model.variable(model.outline.focus[0]).label),
            statistics=model.notation.test(test),
        )


def _extrapolations(model: Model) -> Iterator[Sentence]:
    probed = {(each.of, each.by) for each in model.spec.simple_slopes}
    for factor, names in model.result.poor_overlap.items():
        names = tuple(name for name in names if (factor, name) not in probed)
        apart = {key for name in names for key in model.result.groups_apart[f"{factor},{name}"]}
        levels = [level.key for level in model.variable(factor).levels]
        if names:
            yield Sentence(
                "findings.poor_overlap",
                groups=comparing.groups(model, factor, levels) if len(levels) == 2 else None,
                factor=model.variable(factor).label,
                apart=comparing.in_groups(model, factor, [key for key in levels if key in apart]),
                numbers=[wording.in_sentence(model.variable(name).label) for name in names],
            )
