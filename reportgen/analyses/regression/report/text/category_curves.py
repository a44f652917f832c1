"""A curve in a multinomial model, told by the probabilities of its categories."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from reportgen.analyses.regression.report import conditions, sizes
from reportgen.analyses.regression.report.model import Model
from reportgen.analyses.regression.report.text.curves import at_value
from reportgen.analyses.regression.report.text.voice import Voice
from reportgen.analyses.regression.results import Waypoint
from reportgen.apa import level_names, wording
from reportgen.apa.sentences import Sentence

_FEW_CATEGORIES = 3
_ENTANGLED = 0.7  # a correlation


def of_categories(voice: Voice, key: str) -> Iterator[Sentence]:
    """A curve in a multinomial model. `key` is its highest significant power."""
    model, term = voice.model, voice.model.outline.effect_terms[key]
    name = term.variables[0]
    yield voice.tell(
        "curves.of_categories",
        predictor=wording.in_sentence(model.variable(name).label),
        test=model.notation.test(model.result.curve_tests.get(name)),
        term=model.power_name(term),
        curvature=model.notation.test(model.result.effects[key].test),
    )
    if not (curves := model.result.category_curves.get(name)):
        return
    decimals = model.notation.decimals
    if len(model.result.category_curves) > 1 and len(curves) > _FEW_CATEGORIES:  # the figure has the rest
        curves = dict([max(curves.items(), key=lambda each: _reach(each[1]))])
    courses = [
        {
            "category": level_names.category_name(model.outcome, model.level(model.outcome.id, category)),
            "start": sizes.probability(own[0].probability, decimals),
            "moves": [
                {
                    "rises": after.probability > before.probability,
                    "to": sizes.probability(after.probability, decimals),
                    "at": at_value(model, name, after.at) if after is not own[-1] else "",
                }
                for before, after in pairwise(own)
            ],
        }
        for category, own in curves.items()
    ]
    first, *_, last = next(iter(curves.values()))
    span = conditions.span(model, name, first.at, last.at, named=True)
    yield voice.say("curves.courses", span=span, courses=courses)


def entangled(model: Model) -> Iterator[Sentence]:
    """Once, for the curve whose predictor is most closely tied to another."""
    told = [
        each.of
        for each in model.result.breakdowns
        if each.by == (each.of,) and each.of in model.result.category_curves
    ]
    pairs = ((name, *model.arrays.closest_number(name)) for name in told)
    *names, r = max(pairs, key=lambda each: abs(each[2]), default=("", "", 0.0))
    if abs(r) > _ENTANGLED:
        labels = [wording.in_sentence(model.variable(each).label) for each in names]
        yield Sentence("curves.entangled", labels=labels, r=model.notation.bounded(r))


def _reach(course: Sequence[Waypoint]) -> float:
    return max(each.probability for each in course) - min(each.probability for each in course)
