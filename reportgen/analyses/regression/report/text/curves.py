"""A curve: its shape in words, its slope at a few points, and where it turns."""

from collections.abc import Iterator

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Breakdown, Effect
from reportgen.apa import numbers, wording
from reportgen.apa.sentences import Sentence
from reportgen.document.inlines import joined, run
from reportgen.formula.terms import Term

_FEW_BEYOND = 0.15
_LEAST_BEYOND = 0.01  # of the rows; a turn with fewer beyond it goes unmentioned


def curve(voice: Voice, term: Term, breakdown: Breakdown) -> Iterator[Sentence]:
    model, name = voice.model, breakdown.of
    effect = model.own(model.result.effects[breakdown.effect])
    slopes = [model.own(probe.effect) for probe in breakdown.probes]
    turns = [
        Sentence("curves.turn", peak=turn.is_peak, at=_at(model, name, turn.at))
        for turn in breakdown.inner_turns
    ]
    has_plain_shape = len(slopes) == 2 and bool(
        turns or (term.parts[0].power == 2 and not model.design.bases(name)[0].transform)
    )
    has_plain_shape = has_plain_shape and bool(turns or any(sizes.sign(model, each) for each in slopes))
    yield voice.tell(
        "curves.shape" if has_plain_shape else "curves.curved",
        ", ".join(
            filter(None, [conditions.on_average(model, name, or_else=""), "" if turns else _scale(model)])
        ),
        predictor=wording.in_sentence(model.variable(name).label),
        signs=[sizes.sign(model, each) for each in slopes],
        steeper=abs(slopes[-1].estimate or 0) > abs(slopes[0].estimate or 0),
        steepest=max(range(len(slopes)), key=lambda index: abs(slopes[index].estimate or 0)),
        step=sizes.step_words(model, name, slopes[0].step or 1)
        if model.design.bases(name)[0].transform
        else None,
        turns=turns,
        years=model.context.is_year(name),
        term=model.power_name(term),
        test=model.notation.test(effect.test),
    )
    yield _slopes_along(voice, breakdown, slopes)
    for turn in breakdown.turns:
        beyond = min(turn.share_below, 1 - turn.share_below)
        if beyond >= _LEAST_BEYOND and (beyond <= _FEW_BEYOND or not turn.is_inside):
            at = None if turn.is_inside else _at(model, name, turn.at)
            yield voice.say(
                "curves.outer_turn",
                peak=turn.is_peak,
                at=at,
                upper=turn.share_below > 0.5,
                share=numbers.share(beyond),
                rows=model.context.row.plural,
            )


def _at(model: Model, name: str, value: float) -> str:
    return f"{'in' if model.context.is_year(name) else 'at'} {model.context.setting(name, value)}"


def _scale(model: Model) -> str:
    """A curve that bends one way on the model's scale may bend the other way in the figure."""
    if model.outline.vocabulary.ratio is None:
        return ""
    return "on the log-odds scale" if model.scale_name.startswith("log odds") else "on the log scale"


def _slopes_along(voice: Voice, breakdown: Breakdown, slopes: list[Effect]) -> Sentence:
    model, name = voice.model, breakdown.of
    average = model.own(model.result.effects[name]) if name in model.reported_terms else None
    found = [each.per_step for each in (*slopes, average) if each and each.per_step]
    as_ratios = not model.is_measure or any(sizes.Size(model, each).is_factor for each in found)
    changes = []
    for each in found:
        size = sizes.Size(model, each)
        text = sizes.printed_ratio(model, each) if as_ratios else size.printed(signed=True)
        statistics = joined(", ", [model.notation.ci(text), sizes.tested(model, each, brief=True)])
        changes.append(
            {"size": text.value if as_ratios else size.amount(signed=True), "statistics": statistics}
        )
    points = [
        Sentence("curves.point", at=_at(model, name, probe.values[name]), **change)
        for probe, change in zip(breakdown.probes, changes, strict=False)
    ]
    over = f"{model.context.row.plural}, with equal weights" if model.spec.trials else "sample"
    return voice.say(
        "curves.slopes_along",
        ratio=(model.ratio_symbol if not model.is_measure else run("ratio")) if as_ratios else None,
        step=sizes.step_words(model, name, slopes[0].step or 1),
        points=points,
        average=Sentence("curves.average_change", over=over, **changes[-1]) if average else None,
    )
