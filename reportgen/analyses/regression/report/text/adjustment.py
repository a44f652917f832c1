"""What adjusting for the other predictors changed, and where it goes beyond the data."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.analyses.regression.report.text.slopes import slope
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.apa import wording
from reportgen.apa.sentences import Sentence


def adjustment(model: Model) -> list[Sentence]:
    return [*_changed_verdicts(model), *_reversals(model), *_extrapolations(model)]


def _changed_verdicts(model: Model) -> Iterator[Sentence]:
    changed: dict[bool, list[str]] = {True: [], False: []}
    for name, crude in model.result.crude_effects.items():
        before, after = sizes.is_directed(model, crude), sizes.is_directed(model, model.result.effects[name])
        if before != after and name in model.outline.focus and name not in model.result.reversals:
            changed[before].append(wording.in_sentence(model.variable(name).label))
    for before, labels in changed.items():
        if labels:
            yield Sentence("findings.unadjusted", predictors=labels, before=before)


def _reversals(model: Model) -> Iterator[Sentence]:
    for name, unadjusted in model.result.reversals.items():
        variable, found = model.variable(name), sizes.single(unadjusted)
        if found is None:
            yield Sentence("findings.reversed_levels", predictor=variable.label)
            continue
        voice = Voice(model, "without adjustment, however")
        if unadjusted.differences:
            pair = next(iter(unadjusted.differences)), model.design.reference(name).key
            statistics = comparing.difference_statistics(model, found)
            yield voice.claim([comparing.two_groups(voice, name, pair, found, statistics, None)])
        else:
            yield voice.claim([slope(model, name, unadjusted)])


def _extrapolations(model: Model) -> Iterator[Sentence]:
    probed = {(each.of, each.by) for each in model.spec.simple_slopes}
    for factor, names in model.result.poor_overlap.items():
        if labels := [model.variable(name).label for name in names if (factor, name) not in probed]:
            yield Sentence("findings.poor_overlap", factor=model.variable(factor).label, numbers=labels)
