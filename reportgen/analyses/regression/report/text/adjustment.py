"""What adjusting for the other predictors changed, and where it goes beyond the data."""

import math
from collections.abc import Collection, Iterator
from itertools import permutations

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import METHOD_NAMES, Model
from reportgen.analyses.regression.report.text import comparing
from reportgen.analyses.regression.report.text.comparing import directed_name
from reportgen.analyses.regression.report.text.main_effects import main_effect
from reportgen.analyses.regression.report.text.overlap import extrapolations
from reportgen.analyses.regression.report.text.simple_effects import brief_statistics
from reportgen.analyses.regression.report.text.slopes import slope
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Effect
from reportgen.apa import wording
from reportgen.apa.group_names import takes_with
from reportgen.apa.level_names import is_yes, level_name
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import joined, run
from reportgen.document.nodes import Inlines
from reportgen.formula.terms import Part, Term
from reportgen.stats.results import Test

_MOST_IN_FULL = 2
_AS_LARGE = 0.9  # of the unadjusted estimate
_FAR = 2  # a ratio of an estimate to the unadjusted one
_CHANCE = 1e-4  # that all rows with one predictor happen to have another
_WIDER = 1.15  # a ratio of standard errors


def adjustment(model: Model, background: Collection[str] = ()) -> list[Sentence]:
    is_first = model.outcome.id == model.spec.outcomes[0]  # the overlap is the same for each outcome
    overlap = extrapolations(model) if is_first else ()
    return [
        *_only_together(model),
        *_reversals(model),
        *_changed_verdicts(model, background),
        *_changed_size(model),
        *_nested(model),
        *_within_and_between(model),
        *_unequal_slopes(model),
        *_omitted_interactions(model),
        *overlap,
    ]


def earlier_steps(steps: list[Model], last_test: Test | None) -> Iterator[Sentence]:
    """What the findings of the last step would hide."""
    first, previous, last = steps[0], steps[-2], steps[-1]
    effects, improved = last.result.effects, last.notation.significant(last_test)
    added = [key for key in effects if key not in previous.result.effects]
    if (
        improved
        and len(added) > 1
        and all(key in last.outline.focus and not sizes.is_directed(last, effects[key]) for key in added)
    ):
        yield Sentence("findings.only_together", step=last.name, two=len(effects) == 2)
    lost = [
        directed_name(last, name)
        for name in last.outline.focus
        if name in first.result.effects.keys() & effects.keys()
        and not last.is_averaged(last.outline.effect_terms[name])
        and sizes.is_directed(last, first.result.effects[name])
        and not sizes.is_directed(last, effects[name])
    ]
    if lost and (improved or len(steps) > 2):
        yield Sentence("findings.lost_in_steps", predictors=lost, first=first.name, last=last.name)
    focus = last.spec.focus if len(last.spec.focus) <= _MOST_IN_FULL else []
    for name in last.outline.focus:
        before, at_first = previous.result.effects.get(name), first.result.effects.get(name)
        is_lost = (
            before
            and sizes.is_directed(last, before)
            and not sizes.is_directed(last, effects.get(name, before))
        )
        is_slope = (
            at_first
            and at_first.per_step
            and at_first.test
            and not first.is_averaged(first.outline.effect_terms[name])
        )
        if before and is_lost and not improved:
            yield from main_effect(Voice(previous, f"in {previous.name}"), name, before)
        elif at_first and is_slope and name in focus and name not in last.result.reversals:
            yield Voice(first).claim([slope(Voice(first), name, at_first)], f"in {first.name}")


def _only_together(model: Model) -> Iterator[Sentence]:
    """Steps say this of the predictors that they add."""
    effects, is_step = (
        model.result.effects,
        any(model.id in each.steps for each in model.context.results.comparisons.values()),
    )
    is_plain = (
        len(effects) > 1
        and all(term.is_main for term in model.outline.focal_terms.values())
        and not model.outline.covariates
    )
    is_null = not any(sizes.is_directed(model, each) for each in effects.values())
    is_significant = model.notation.significant(model.result.test)
    if is_plain and is_null and is_significant and not is_step:
        yield Sentence("findings.only_together", step=None, two=len(effects) == 2)
    is_tested = model.result.test and not (is_step or model.result.random or model.outline.is_experiment)
    if is_plain and is_tested and len(effects) > 2 and not (is_null or is_significant):
        yield Sentence(
            "findings.tentative", several=sum(sizes.is_directed(model, e) for e in effects.values()) > 1
        )


def _changed_verdicts(model: Model, background: Collection[str]) -> Iterator[Sentence]:
    """A verdict can change with the estimate, or with its precision alone."""
    effects = model.result.effects
    unadjusted = model.result.reversals | (model.result.crude_effects or model.result.emerging)
    alike: dict[tuple[bool, bool], list[str]] = {}
    for name, crude in unadjusted.items():
        before, after = sizes.is_directed(model, crude), sizes.is_directed(model, effects[name])
        # A curve's average slope can be null although the curve is not.
        is_told = name in model.outline.focus and not (
            model.is_curved(name) or name in model.result.unmodeled_curves
        )
        is_told = is_told and not (before and name in background)  # the first step has its test
        if before != after and is_told and name not in _told_reversals(model):
            left = (effects[name].estimate or 0) / crude.estimate if crude.estimate else 0
            is_wider = (effects[name].se or 0) > _WIDER * (crude.se or 0)
            alike.setdefault((before, before and left > _AS_LARGE and is_wider), []).append(name)
    for (before, as_large), names in sorted(alike.items(), reverse=True):
        labels = {name: directed_name(model, name) for name in names}
        # With `crude`, a table has them all.
        in_full = len(names) <= (1 if model.spec.crude else _MOST_IN_FULL if before else math.inf)
        by_sign: dict[int, list[str]] = {}
        for name in names:
            is_signed = before and not in_full and unadjusted[name].estimate is not None
            by_sign.setdefault(sizes.sign(model, unadjusted[name]) * is_signed, []).append(labels[name])
        yield Sentence(
            "findings.unadjusted",
            outcome=wording.in_sentence(model.outcome.label) if len(model.spec.formulas) > 1 else None,
            predictors=list(labels.values()),
            associations=[
                Sentence("findings.associations", sign=s, predictors=own) for s, own in by_sign.items()
            ],
            before=before,
            as_large=as_large,
            mutual=before and bool(model.outline.covariates) and len(model.outline.focus) > 1,
            estimates=[_in_brief(model, name, unadjusted[name]) for name in names if in_full],
            turned=[labels[name] for name in names if _has_turned(unadjusted[name], effects[name])],
        )


def _changed_size(model: Model) -> Iterator[Sentence]:
    """Of the one focal predictor, where adjustment makes or takes most of a significant effect."""
    for name, crude in () if model.spec.crude else model.result.crude_effects.items():
        adjusted = model.result.effects[name]
        if (
            crude.estimate
            and adjusted.estimate
            and sizes.sign(model, crude) == sizes.sign(model, adjusted) != 0
        ):
            ratio = crude.estimate / adjusted.estimate
            if not 1 / _FAR < ratio < _FAR:
                yield Sentence(
                    "findings.unadjusted_size",
                    outcome=wording.in_sentence(model.outcome.label)
                    if len(model.spec.formulas) > 1
                    else None,
                    predictor=directed_name(model, name),
                    stronger=ratio > 1,
                    statistics=_in_brief(model, name, crude),
                )


def _has_turned(crude: Effect, adjusted: Effect) -> bool:
    """An estimate within half a standard error of zero has no direction to reverse."""
    is_directed = all(abs(each.estimate or 0) > (each.se or 0) / 2 for each in (crude, adjusted))
    return is_directed and (crude.estimate or 0) * (adjusted.estimate or 0) < 0


def _in_brief(model: Model, name: str, found: Effect) -> Inlines:
    """Overdispersion can give an unadjusted model robust errors that the model itself does not have."""
    methods = {each.ci.method for each in found.contrasts.values() if each.ci}
    robust = " (with robust standard errors)" if "hc3" in methods and model.result.inference != "hc3" else ""
    if found.estimate is None:
        return run(sizes.robust_label(model), model.notation.test(found.test), robust)
    return run(brief_statistics(model, name, found), robust)


def _told_reversals(model: Model) -> dict[str, Effect]:
    """Those that are significant both ways. The others are told with the verdicts that adjustment changed."""
    return {
        name: each
        for name, each in model.result.reversals.items()
        if sizes.is_directed(model, each) and sizes.is_directed(model, model.result.effects[name])
    }


def _reversals(model: Model) -> Iterator[Sentence]:
    for name, unadjusted in _told_reversals(model).items():
        if unadjusted.estimate is None and not unadjusted.equations:
            yield _reordered(model, name, unadjusted)
            continue
        adjusted, label = model.result.effects[name], wording.in_sentence(model.variable(name).label)
        turned = next(
            each
            for each in model.equations
            if sizes.sign(model, each.own(unadjusted)) == -sizes.sign(model, each.own(adjusted)) != 0
        )
        voice, unadjusted = Voice(turned), turned.own(unadjusted)
        if unadjusted.differences:
            ((level, found),) = unadjusted.differences.items()
            pair, statistics = (
                (level, model.design.reference(name).key),
                comparing.difference_statistics(model, found),
            )
            claim = comparing.two_groups(voice, name, pair, found, statistics, None)
        else:
            claim = slope(voice, name, unadjusted)
        yield Sentence(
            "findings.reversed",
            predictor=label,
            partly=bool(turned.equation),
            unadjusted=voice.claim([claim]),
            is_mixed=any(each.terms for each in model.design.formula.random),
        )


def _reordered(model: Model, name: str, unadjusted: Effect) -> Sentence:
    """One pair if it is significant both ways, unless its test would escape the correction of the contrasts."""
    levels, voice = comparing.levels_of(model, name, unadjusted), Voice(model)
    adjusted, crude = model.result.effects[name].differences or {}, unadjusted.differences or {}
    turned = [key for key in crude if sizes.sign(model, adjusted[key]) * sizes.sign(model, crude[key]) < 0]
    if len(turned) == 1 and all(each.of != name for each in model.result.contrast_sets.values()):
        found, pair = crude[turned[0]], (turned[0], model.design.reference(name).key)
        claim = comparing.two_groups(
            voice, name, pair, found, comparing.difference_statistics(model, found), None
        )
        label = wording.in_sentence(model.variable(name).label)
        return Sentence(
            "findings.reversed",
            predictor=label,
            partly=True,
            unadjusted=voice.claim([claim]),
            is_mixed=False,
        )
    order = sorted(levels, key=lambda key: -levels[key])
    is_evident = (order[0], order[-1]) != comparing.ends(model, name)
    return Sentence(
        "findings.reordered",
        factor=wording.in_sentence(model.variable(name).label),
        response=voice.response,
        plural=voice.plural,
        ends=[comparing.in_groups(model, name, [key]) for key in (order[0], order[-1]) if is_evident],
        order=[level_name(model.variable(name), model.level(name, key)) for key in order],
    )


def _nested(model: Model) -> Iterator[Sentence]:
    """A yes/no predictor that is a special case of another changes what both estimates compare."""
    present = {
        name: model.arrays.values(name) == list(map(is_yes, model.variable(name).levels)).index(True)
        for name in model.outline.focus
        if takes_with(model.variable(name))
    }
    for inner, outer in permutations(present, 2):
        is_likely = present[outer].mean() ** present[inner].sum() > _CHANCE
        if present[outer][present[inner]].all() and not is_likely:
            labels = (wording.as_present(model.variable(name).label) for name in (inner, outer))
            yield Sentence("findings.nested", labels=list(labels))


def _within_and_between(model: Model) -> Iterator[Sentence]:
    """The model's own estimate blends the two."""
    refit = model.result.robustness.get("within_units")
    if not (refit and refit.effects):
        return
    for name, between in refit.between.items():
        within, across = (brief_statistics(model, name, each) for each in (refit.effects[name], between))
        yield Sentence(
            "findings.within_and_between",
            predictor=directed_name(model, name),
            units=model.units(next(iter(refit.means_added or ()))).plural,
            within=within,
            between=across,
        )


def _unequal_slopes(model: Model) -> Iterator[Sentence]:
    for name, test in model.result.unequal_slopes.items():
        factor, slopes = model.outline.focus[0], model.result.group_slopes[name]
        ends = [end(slopes, key=lambda key: slopes[key].estimate or 0) for end in (min, max)]
        yield Sentence(
            "findings.unequal_slopes",
            covariate=wording.in_sentence(model.variable(name).label),
            response=wording.in_sentence(model.response),
            factor=wording.in_sentence(model.variable(factor).label),
            groups=[comparing.in_groups(model, factor, [key]) for key in ends],
            slopes=[
                brief_statistics(model, name, slopes[key]) for key in ends if len(model.spec.formulas) == 1
            ],
            of_two=len(slopes) == 2,
            statistics=_check(model, test),
        )


def _omitted_interactions(model: Model) -> Iterator[Sentence]:
    found = [
        joined(", ", [model.effect_name(Term(tuple(map(Part, key.split(":"))))), _check(model, test)])
        for key, test in model.result.omitted_interactions.items()
    ]
    if found:
        outcome = wording.in_sentence(model.outcome.label) if len(model.spec.formulas) > 1 else None
        yield Sentence("findings.omitted", outcome=outcome, interactions=found)


def _check(model: Model, test: Test) -> Inlines:
    """A bootstrapped model is checked with robust errors too."""
    return run(
        "robust " if model.is_measure and model.result.inference in METHOD_NAMES else "",
        model.notation.test(test),
    )
