"""Several outcomes by one factor: those with the same finding share a sentence, and a table has the numbers."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.groups import Group
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.tables.outcomes import focal_effect
from reportgen.analyses.regression.report.text import comparing, contrasts
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.apa import group_names, nouns, numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import fill, run, series
from reportgen.document.nodes import Inlines


def _subject(group: Group, models: list[Model]) -> dict[str, object]:
    labels = [wording.in_sentence(model.outcome.label) for model in models]
    is_all = len(models) == len(group.models) > 2
    return {
        "outcomes": run(f"all {numbers.count_in_words(len(models))} outcomes") if is_all else series(labels),
        "plural": len(labels) > 1 or nouns.is_plural(labels[0]),
    }


def overall(group: Group) -> Iterator[Sentence]:
    first = group.first
    factor = first.variable(first.outline.focus[0])
    alike: dict[int, list[Model]] = {}
    for model in group.models:
        alike.setdefault(sizes.sign(model, focal_effect(model)), []).append(model)
    for sign, models in sorted(alike.items(), key=lambda entry: not entry[0]):
        if len(models) == 1 or (len(models) == 2 and (sign or len(group.models) == 2)):
            yield from map(_in_full, models)
            continue
        groups = []
        if len(factor.levels) == 2:
            (level,) = focal_effect(first).differences or {}
            groups = group_names.in_groups(
                factor, first.level(factor.id, level), first.design.reference(factor.id)
            )
        yield Sentence(
            "several.outcomes",
            **_subject(group, models),
            sign=sign,
            every=len(models) == len(group.models),
            groups=groups,
            factor=wording.in_sentence(factor.label),
            span=_span(models, sign),
            p=_nearest_p(models, sign),
        )


def _in_full(model: Model) -> Sentence:
    voice, name, effect = Voice(model), model.outline.focus[0], focal_effect(model)
    if not (found := sizes.single(effect)):
        return comparing.omnibus(voice, name, effect)
    pair = next(iter(effect.differences or ())), model.design.reference(name).key
    statistics = comparing.difference_statistics(model, found)
    return voice.claim([comparing.two_groups(voice, name, pair, found, statistics, {})])


def _span(models: list[Model], sign: int) -> Inlines:
    """Of the effect sizes."""
    notation, effects = models[0].notation, [focal_effect(model) for model in models]
    ds = [each.d for effect in effects for each in (effect.differences or {}).values() if each.d is not None]
    if len(ds) == len(models) and not models[0].log_outcome:
        return _from_to(fill("*d*"), notation.number(min(ds)), notation.number(max(ds)))
    ratios = [found.ratio.estimate for effect in effects if (found := sizes.single(effect)) and found.ratio]
    if len(ratios) == len(models):
        low, high = (notation.estimate(end(ratios), None, null=1).value for end in (min, max))
        return _from_to(run("ratios of geometric means"), low, high)
    if sign and effects[0].estimate is None and not models[0].result.clusters:
        shares = [effect.partial_eta2 or 0 for effect in effects]
        ends = (
            notation.explained(min(shares), extra_digit=True),
            notation.explained(max(shares), extra_digit=True),
        )
        return _from_to(sizes.PARTIAL_ETA2, *ends)
    return ()


def _from_to(symbol: Inlines, low: str, high: str) -> Inlines:
    return (
        fill("each with {} = {}", symbol, low)
        if low == high
        else fill("with {} from {} to {}", symbol, low, high)
    )


def _nearest_p(models: list[Model], sign: int) -> Inlines:
    """To the other verdict."""
    tests = sorted(filter(None, (focal_effect(model).test for model in models)), key=lambda test: test.p)
    if not tests:
        return ()
    p = models[0].notation.p_phrase(tests[-1 if sign else 0])
    extreme = "all" if sign and tests[-1].p < 0.001 else "largest" if sign else "smallest"
    return run(f"{extreme} ", p)


def pairs(group: Group) -> Iterator[Sentence]:
    alike: dict[tuple[Inlines, ...], list[Model]] = {}
    for model in group.models:
        for key, described in model.result.contrast_sets.items():
            if len(found := model.result.contrasts[key]) > 1:
                alike.setdefault(tuple(contrasts.exceeding(model, described, found)), []).append(model)
    for index, (clauses, models) in enumerate(sorted(alike.items(), key=lambda entry: not entry[0])):
        yield Sentence(
            "several.outcome_pairs", **_subject(group, models), clauses=list(clauses), first=not index
        )
