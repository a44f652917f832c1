"""What adjusting for the other predictors changed, and where it goes beyond the data."""

import math
from collections.abc import Collection, Iterator

from reportgen.analyses.descriptives.attrition_text import has_notable_loss
from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.blends import blends
from reportgen.analyses.regression.report.text.comparing import directed_name
from reportgen.analyses.regression.report.text.overlap import extrapolations
from reportgen.analyses.regression.report.text.reversals import reversals, told_reversals
from reportgen.analyses.regression.report.text.selection import last_significant_step
from reportgen.analyses.regression.report.text.simple_effects import brief_statistics
from reportgen.analyses.regression.results import Effect, ModelResult
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import run
from reportgen.document.nodes import Inlines

_MOST_IN_FULL = 3
_AS_LARGE = 0.9  # of the unadjusted estimate
_FAR = 2  # a ratio of an estimate to the unadjusted one
_WIDER = 1.15  # a ratio of standard errors


def adjustment(model: Model, background: Collection[str] = ()) -> list[Sentence]:
    is_first = model.outcome.id == model.spec.outcomes[0]  # the overlap is the same for each outcome
    overlap = extrapolations(model) if is_first else ()
    return [
        *_only_together(model),
        *reversals(model),
        *_changed_verdicts(model, background),
        *_changed_size(model),
        *blends(model),
        *overlap,
    ]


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
    is_tested = model.result.test and not (model.result.random or model.outline.is_experiment)
    is_tested = is_tested and not (is_step and model.result.robust_because)  # that test is not refitted
    if is_plain and is_tested and len(effects) > 2 and not (is_null or is_significant):
        yield Sentence(
            "findings.tentative",
            several=sum(sizes.is_directed(model, e) for e in effects.values()) > 1,
            p=model.notation.p_phrase(model.result.test) if is_step and model.result.test else None,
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
        is_told = is_told and not (before and (name in background or last_significant_step(model, name)))
        is_told = is_told and not _is_of_robust_errors(model, name, before)
        if before != after and is_told and name not in told_reversals(model):
            left = (effects[name].estimate or 0) / crude.estimate if crude.estimate else 0
            is_wider = (effects[name].se or 0) > _WIDER * (crude.se or 0)
            if _AS_LARGE < left < 1 / _AS_LARGE and before and not is_wider:
                continue  # it only slipped across α
            narrowing = (crude.se or 0) / (effects[name].se or math.inf)
            is_narrower = 0 < left < min(narrowing, _WIDER)
            is_of_precision = (is_wider and left > narrowing**0.5) if before else is_narrower
            alike.setdefault((before, is_of_precision), []).append(name)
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
            outcome=model.outcome_among_others,
            predictors=list(labels.values()),
            associations=[
                Sentence("findings.associations", sign=s, predictors=own) for s, own in by_sign.items()
            ],
            before=before,
            in_cases=has_notable_loss(model.context)
            and model.result.n < model.context.results.data.rows_analysed,
            as_large=as_large,
            estimates=[_in_brief(model, name, unadjusted[name]) for name in names if in_full],
            turned=len(names) == 1 and _has_turned(unadjusted[names[0]], effects[names[0]]),
        )


def _is_of_robust_errors(model: Model, name: str, was_significant: bool) -> bool:
    """Whether they, and not adjustment, may have changed a verdict."""
    if model.result.inference != "hc3":
        return False
    if was_significant:  # one wild row inflates them
        refits = model.result.robustness
        return all(
            key in refits and name in refits[key].changed for key in ("classical", "without_influential")
        )
    return bool(model.spec.trials)  # alone, it has what the others explain as overdispersion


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
                    outcome=model.outcome_among_others,
                    predictor=directed_name(model, name),
                    stronger=ratio > 1,
                    statistics=_in_brief(model, name, crude),
                )


def _has_turned(crude: Effect, adjusted: Effect) -> bool:
    """An estimate within half a standard error of zero has no direction to reverse."""
    is_directed = all(abs(each.estimate or 0) > (each.se or 0) / 2 for each in (crude, adjusted))
    return is_directed and (crude.estimate or 0) * (adjusted.estimate or 0) < 0


def _earlier_steps(model: Model) -> Iterator[ModelResult]:
    results = model.context.results
    own = (each for each in results.comparisons.values() if model.id in each.steps)
    steps = (results.models[key] for each in own for key in each.models)
    return (each for each in steps if each.inference == model.result.inference == "bca")


def _in_brief(model: Model, name: str, found: Effect) -> Inlines:
    """Overdispersion can give an unadjusted model robust errors that the model itself does not have."""
    # An earlier step can be this very model, and a second bootstrap would give it other limits.
    found = next(
        (each.effects[name] for each in _earlier_steps(model) if list(each.effects) == [name]), found
    )
    methods = {each.ci.method for each in found.contrasts.values() if each.ci}
    robust = " (with robust standard errors)" if "hc3" in methods and model.result.inference != "hc3" else ""
    if found.estimate is None:
        return run(sizes.robust_label(model), model.notation.test(found.test), robust)
    return run(brief_statistics(model, name, found), robust)
