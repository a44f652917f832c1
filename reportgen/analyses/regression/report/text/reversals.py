"""Findings whose direction is the opposite without adjustment."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.analyses.regression.report.text.slopes import slope
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Effect
from reportgen.apa import wording
from reportgen.apa.level_names import level_name
from reportgen.apa.sentences import Sentence


def told_reversals(model: Model) -> dict[str, Effect]:
    """Those that are significant both ways. The others are told with the verdicts that adjustment changed."""
    return {
        name: each
        for name, each in model.result.reversals.items()
        if sizes.is_directed(model, each)
        and sizes.is_directed(model, model.result.effects[name])
        and not model.is_curved(name)  # its stretches are compared instead
    }


def reversals(model: Model) -> Iterator[Sentence]:
    for name, unadjusted in told_reversals(model).items():
        if unadjusted.estimate is None and not unadjusted.equations:
            yield _reordered(model, name, unadjusted)
            continue
        adjusted = model.result.effects[name]
        turned = next(
            each
            for each in model.equations
            if sizes.sign(model, each.own(unadjusted)) == -sizes.sign(model, each.own(adjusted)) != 0
        )
        own = turned.own(unadjusted)
        yield _reversed(turned, name, own, next(iter(own.differences or ()), None))


def _reversed(model: Model, name: str, unadjusted: Effect, level: str | None) -> Sentence:
    """Of a level's difference from the reference, or of a slope."""
    voice, differences = Voice(model), unadjusted.differences or {}
    if level is None:
        claim = slope(voice, name, unadjusted)
    else:
        found, pair = differences[level], (level, model.design.reference(name).key)
        claim = comparing.two_groups(
            voice, name, pair, found, comparing.difference_statistics(model, found), None
        )
    return Sentence(
        "findings.reversed",
        predictor=wording.in_sentence(model.variable(name).label),
        partly=bool(model.equation) or len(differences) > 1,
        unadjusted=voice.claim([claim]),
        is_mixed=any(each.terms for each in model.design.formula.random),
    )


def _reordered(model: Model, name: str, unadjusted: Effect) -> Sentence:
    """One pair if it is significant both ways, unless its test would escape the correction of the contrasts."""
    levels, voice = comparing.levels_of(model, name, unadjusted), Voice(model)
    adjusted, crude = model.result.effects[name].differences or {}, unadjusted.differences or {}
    turned = [key for key in crude if sizes.sign(model, adjusted[key]) * sizes.sign(model, crude[key]) < 0]
    if len(turned) == 1 and all(each.of != name for each in model.result.contrast_sets.values()):
        return _reversed(model, name, unadjusted, turned[0])
    order = sorted(levels, key=lambda key: -levels[key])
    is_evident = (order[0], order[-1]) != comparing.ends(model, name)
    return Sentence(
        "findings.reordered",
        factor=wording.in_sentence(model.variable(name).label),
        response=voice.response,
        plural=voice.plural,
        is_reweighted=bool((model.result.fit.theta and model.spec.exposure) or model.result.random),
        ends=[comparing.in_groups(model, name, [key]) for key in (order[0], order[-1]) if is_evident],
        order=[level_name(model.variable(name), model.level(name, key)) for key in order],
    )
