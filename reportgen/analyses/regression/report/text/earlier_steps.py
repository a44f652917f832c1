"""What the findings of the last step would hide."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.comparing import directed_name
from reportgen.analyses.regression.report.text.main_effects import main_effect
from reportgen.analyses.regression.report.text.selection import is_null_curve, last_significant_step
from reportgen.analyses.regression.report.text.slopes import slope
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Effect
from reportgen.apa.sentences import Sentence
from reportgen.stats.results import Test

_MOST_IN_FULL = 2  # focal predictors whose first slope is given


def earlier_steps(steps: list[Model], last_test: Test | None) -> Iterator[Sentence]:
    first, previous, last = steps[0], steps[-2], steps[-1]
    effects, improved = last.result.effects, last.notation.significant(last_test)
    added = [key for key in effects if key not in previous.result.effects]
    if (
        improved
        and len(added) > 1
        and all(key in last.outline.focus and not sizes.is_directed(last, effects[key]) for key in added)
    ):
        yield Sentence("findings.only_together", step=last.name, two=len(effects) == 2)
    lost: dict[tuple[str, bool], list[str]] = {}
    for name in last.outline.focus:
        if name in effects and (
            is_null_curve(last, name) or not last.is_averaged(last.outline.effect_terms[name])
        ):
            step = last_significant_step(last, name)
            # A last step that adds nothing has the earlier finding in full, below.
            if step and not sizes.is_directed(last, effects[name]) and (improved or step != previous.id):
                earlier = last.context.results.models[step].effects[name].estimate
                is_as_large = bool(earlier and (effects[name].estimate or 0) / earlier >= 1)
                lost.setdefault((step, is_as_large), []).append(directed_name(last, name))
    named = {each.id: each.name for each in steps}
    for (step, is_as_large), labels in lost.items():
        yield Sentence(
            "findings.lost_in_steps",
            predictors=labels,
            first=named[step],
            last=last.name,
            as_large=is_as_large,
        )
    focus = last.spec.focus if len(last.spec.focus) <= _MOST_IN_FULL else []
    for name in last.outline.focus:
        before, at_first = previous.result.effects.get(name), first.result.effects.get(name)
        is_lost = before and _is_lost(last, before, effects.get(name, before))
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


def _is_lost(model: Model, before: Effect, after: Effect) -> bool:
    """Whether it is no longer significant, or most of a factor's significant comparisons are not."""
    old, new = (
        sum(sizes.is_directed(model, one) for one in each.contrasts.values()) for each in (before, after)
    )
    return sizes.is_directed(model, before) and (not sizes.is_directed(model, after) or 2 * new < old)
